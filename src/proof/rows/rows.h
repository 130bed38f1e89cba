/* The outcomes of a model's one finite law, as rows, and functions evaluated row by row. */
#pragma once
#include "case/model.h"
#include "enclose/enclose.h"

enum { ROWS_PRECISION = 64, ROWS_SUM_PRECISION = 128 };

typedef struct {
    const Model *model;
    const Law *law; /* NULL stands for a single row, without variables */
    size_t count;
    arb_srcptr probabilities;
} Rows;

/* False unless the model has at most one law, with finitely many constant outcomes. */
bool rows_of_model(Rows *rows, const Model *model);
Rows rows_single(const Model *model);

/* The value of the law's variable number `column` in a row. */
void rows_cell(Interval *cell, const Rows *rows, size_t row, size_t column);

static inline void interval_get_mag(mag_t size, const Interval *x)
{
    arf_get_mag(size, arf_cmpabs(x->lo, x->hi) > 0 ? x->lo : x->hi);
}

/* A vector of zeros that the DAG owns. */
arb_ptr owned_vector(Dag *dag, size_t count);

/* Expressions in some symbols and the variables of the rows. */
typedef struct {
    const Rows *rows;
    Encloser *encloser;
    Interval *inputs; /* the symbols, which the caller sets, and then the cells that are used */
    Interval *outputs;
    size_t *columns;
    size_t symbol_count, column_count, output_count;
} RowFunction;

RowFunction row_function_new(const Rows *rows, ExprList symbols, ExprList outputs);
void row_function_clear(RowFunction *function);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RowFunction, row_function_clear)

/* Sets the cells to their hull over rows first..last-1. */
void row_function_load(RowFunction *function, size_t first, size_t last);

/* Sets the outputs; to the whole line unless they are defined throughout. */
Regularity row_function_run(RowFunction *function);

/* Whether a loop that has come to this row should stop. */
static inline bool rows_interrupted(size_t row, const Deadline *deadline)
{
    return row % 256 == 0 && deadline_passed(deadline);
}
