/* The products with a design matrix, on Arb. Rows are formed as they are needed. */
#include "proof/rows/design.h"
#include "proof/rows/scratch.h"

enum { BLOCK_ROWS = 512 };

static void load_row(arb_ptr entries, const Design *design, size_t row)
{
    for (size_t j = 0; j < design->count; j++)
        design_column_entry(entries + j, &design->columns[j], row);
}

/* With the row itself, if there is no `x`. */
static void apply(arb_ptr by_row, const Design *design, arb_srcptr x)
{
    LOCAL_VECTOR(entries, design->count);
    for (size_t i = 0; i < design->rows; i++) {
        load_row(entries, design, i);
        arb_dot(by_row + i, NULL, 0, entries, 1, x ? x : entries, 1, (slong)design->count,
                ROWS_PRECISION);
    }
}

static void squares(arb_ptr by_row, const Design *design) { apply(by_row, design, NULL); }

static void sum(arb_ptr by_column, const Design *design, arb_srcptr weights)
{
    LOCAL_VECTOR(entries, design->count);
    _arb_vec_zero(by_column, (slong)design->count);
    for (size_t i = 0; i < design->rows; i++) {
        load_row(entries, design, i);
        _arb_vec_scalar_addmul(by_column, entries, (slong)design->count, weights + i,
                               ROWS_SUM_PRECISION);
    }
}

static void gram(arb_mat_t total, const Design *design, arb_srcptr weights)
{
    LOCAL_MATRIX(product, design->count, design->count);
    arb_mat_zero(total);
    for (size_t first = 0; first < design->rows; first += BLOCK_ROWS) {
        size_t count = MIN(BLOCK_ROWS, design->rows - first);
        LOCAL_MATRIX(block, count, design->count);
        LOCAL_MATRIX(weighted, design->count, count);
        for (size_t i = 0; i < count; i++) {
            load_row(matrix_at(block, i, 0), design, first + i);
            for (size_t j = 0; j < design->count; j++)
                arb_mul(matrix_at(weighted, j, i), matrix_at(block, i, j), weights + first + i,
                        ROWS_PRECISION);
        }
        arb_mat_mul(product, weighted, block, ROWS_PRECISION);
        arb_mat_add(total, total, product, ROWS_SUM_PRECISION);
    }
}

const DesignArithmetic design_on_arb = {NULL, apply, squares, sum, gram};
