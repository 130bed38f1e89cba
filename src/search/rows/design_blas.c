/* Every column, and every vector that meets the matrix, is scaled by a power of two to entries of
 * at most 1, so nothing overflows. Let u = 2^-52, which covers every rounding mode.
 *
 * An entry of the matrix is within `entry_error` of the scaled truth, and one of a vector within
 * its radius + u times its size.
 *
 * A sum of n products of up to three such factors, in any order, with or without fused
 * multiply-adds, is off by at most (n + 2) u (1 + o(1)) times the sum of their sizes. We allow
 * twice that. This presumes that BLAS forms each entry as such a sum, as all but Strassen's methods
 * do.
 *
 * Underflow adds at most 2^-1022 an operation, far below the rest, since a vector's largest entry
 * is >= 1/4. */
#include "search/rows/design_blas.h"

#include "proof/rows/scratch.h"

#include <cblas.h>
#include <math.h>

enum { BLOCK_ROWS = 512, LONG_INTEGER_BITS = 900, UNIT_EXPONENT = -52 };

typedef struct {
    double *entries; /* row by row */
    fmpz *exponents; /* of the columns */
    mag_t entry_error;
    size_t count;
} Matrix;

static void matrix_clear(void *pointer)
{
    Matrix *matrix = pointer;
    g_free(matrix->entries);
    _fmpz_vec_clear(matrix->exponents, (slong)matrix->count + 1);
    mag_clear(matrix->entry_error);
}

/* x / 2^exponent as a double; `error` grows by its distance from every point of the scaled ball. */
static double scaled_double(mag_t error, const arb_t x, const fmpz_t exponent)
{
    if (!arb_is_finite(x)) {
        mag_inf(error);
        return 0;
    }
    LOCAL_ARB(scaled);
    LOCAL_FMPZ(shift);
    fmpz_neg(shift, exponent);
    arb_mul_2exp_fmpz(scaled, x, shift);
    double value = arf_get_d(arb_midref(scaled), ARF_RND_DOWN);
    LOCAL_MAG(rounding);
    mag_set_d(rounding, value);
    mag_mul_2exp_si(rounding, rounding, UNIT_EXPONENT);
    mag_add(error, error, rounding);
    mag_add(error, error, arb_radref(scaled));
    return value;
}

static void exponent_above(fmpz_t exponent, const mag_t size)
{
    fmpz_zero(exponent);
    if (!mag_is_special(size))
        fmpz_set(exponent, MAG_EXPREF(size));
}

static void fill_by_entries(Matrix *matrix, const Design *design, size_t j)
{
    LOCAL_VECTOR(values, design->rows);
    LOCAL_MAG(error);
    for (size_t i = 0; i < design->rows; i++)
        design_column_entry(values + i, &design->columns[j], i);
    _arb_vec_get_mag(error, values, (slong)design->rows);
    exponent_above(matrix->exponents + j, error);
    for (size_t i = 0; i < design->rows; i++) {
        mag_zero(error);
        matrix->entries[i * design->count + j] =
            scaled_double(error, values + i, matrix->exponents + j);
        mag_max(matrix->entry_error, matrix->entry_error, error);
    }
}

/* scale * n + shift in doubles, with n in units of 2^bits: three roundings of terms below 1. */
static void fill_from_integers(Matrix *matrix, const Design *design, size_t j, slong bits)
{
    const DesignColumn *column = &design->columns[j];
    LOCAL_ARB(scale);
    LOCAL_MAG(error);
    LOCAL_MAG(size);
    arb_mul_2exp_si(scale, column->scale, bits);
    arb_get_mag(error, scale);
    arb_get_mag(size, column->shift);
    mag_add(size, size, error);
    exponent_above(matrix->exponents + j, size);

    mag_set_ui_2exp_si(error, 3, UNIT_EXPONENT);
    double factor = scaled_double(error, scale, matrix->exponents + j), unit = ldexp(1, (int)-bits);
    double shift = scaled_double(error, column->shift, matrix->exponents + j);
    LOCAL_FMPZ(integer);
    for (size_t i = 0; i < design->rows; i++) {
        numerators_get(integer, column->integers, i);
        matrix->entries[i * design->count + j] = factor * (unit * fmpz_get_d(integer)) + shift;
    }
    mag_max(matrix->entry_error, matrix->entry_error, error);
}

static void *prepare(Dag *dag, const Design *design)
{
    Matrix *matrix = dag_adopt(dag, DAG_NEW(dag, Matrix, 1), matrix_clear);
    matrix->entries = g_new(double, design->rows * design->count);
    matrix->exponents = _fmpz_vec_init((slong)design->count + 1);
    matrix->count = design->count;
    for (size_t j = 0; j < design->count; j++) {
        const Numerators *integers = design->columns[j].integers;
        if (integers && integers->bits <= LONG_INTEGER_BITS)
            fill_from_integers(matrix, design, j, integers->bits);
        else
            fill_by_entries(matrix, design, j);
    }
    return matrix;
}

/* A vector of balls as doubles of at most 1, times 2^exponent. */
typedef struct {
    double *values;
    fmpz_t exponent;
    mag_t error; /* of a sum over it of products with one or two entries of the matrix */
} Operand;

static void operand_clear(Operand *operand)
{
    g_free(operand->values);
    fmpz_clear(operand->exponent);
    mag_clear(operand->error);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Operand, operand_clear)

/* For sums whose longest chain of additions has `additions`. The true entries are at most 1 and the
 * doubles at most 1 + e, so a product of two is off by at most e (2 + e). */
static void product_error(mag_t error, const Matrix *matrix, size_t additions)
{
    LOCAL_MAG(rounding);
    mag_add_ui(error, matrix->entry_error, 2);
    mag_mul(error, error, matrix->entry_error);
    mag_add_ui(rounding, error, 1);
    mag_mul_ui(rounding, rounding, 2 * (additions + 2));
    mag_mul_2exp_si(rounding, rounding, UNIT_EXPONENT);
    mag_add(error, error, rounding);
}

static void operand_init(Operand *operand, arb_srcptr x, size_t count, const Matrix *matrix,
                         size_t additions)
{
    *operand = (Operand){.values = g_new(double, count + 1)};
    LOCAL_MAG(size);
    LOCAL_MAG(total);
    _arb_vec_get_mag(size, x, (slong)count);
    exponent_above(operand->exponent, size);
    for (size_t i = 0; i < count; i++) {
        operand->values[i] = scaled_double(operand->error, x + i, operand->exponent);
        mag_set_d(size, operand->values[i]);
        mag_add(total, total, size);
    }
    product_error(size, matrix, additions);
    mag_addmul(operand->error, total, size);
}

static void set_result(arb_t z, double value, const mag_t error, const fmpz_t exponent)
{
    arb_set_d(z, value);
    mag_set(arb_radref(z), error);
    arb_mul_2exp_fmpz(z, z, exponent);
}

static void apply(arb_ptr by_row, const Design *design, arb_srcptr x)
{
    const Matrix *matrix = design->state;
    int rows = (int)design->rows, count = (int)design->count;
    LOCAL_VECTOR(scaled, design->count);
    for (size_t j = 0; j < design->count; j++)
        arb_mul_2exp_fmpz(scaled + j, x + j, matrix->exponents + j);
    g_auto(Operand) operand;
    operand_init(&operand, scaled, design->count, matrix, design->count);
    g_autofree double *products = g_new(double, design->rows);
    cblas_dgemv(CblasRowMajor, CblasNoTrans, rows, count, 1, matrix->entries, count, operand.values,
                1, 0, products, 1);
    for (size_t i = 0; i < design->rows; i++)
        set_result(by_row + i, products[i], operand.error, operand.exponent);
}

static void squares(arb_ptr by_row, const Design *design)
{
    const Matrix *matrix = design->state;
    LOCAL_VECTOR(units, design->count);
    for (size_t j = 0; j < design->count; j++) {
        arb_one(units + j);
        arb_mul_2exp_fmpz(units + j, units + j, matrix->exponents + j);
        arb_sqr(units + j, units + j, ROWS_PRECISION);
    }
    g_auto(Operand) operand;
    operand_init(&operand, units, design->count, matrix, design->count);
    for (size_t i = 0; i < design->rows; i++) {
        const double *row = matrix->entries + i * design->count;
        double total = 0;
        for (size_t j = 0; j < design->count; j++)
            total += operand.values[j] * row[j] * row[j];
        set_result(by_row + i, total, operand.error, operand.exponent);
    }
}

/* Sums over the rows are formed in blocks, which keeps their chains of additions short. */
static size_t additions_over_rows(const Design *design)
{
    return MIN(design->rows, BLOCK_ROWS) + design->rows / BLOCK_ROWS + 1;
}

static void add_vector(double *total, const double *part, size_t count)
{
    for (size_t j = 0; j < count; j++)
        total[j] += part[j];
}

static void sum(arb_ptr by_column, const Design *design, arb_srcptr weights)
{
    const Matrix *matrix = design->state;
    size_t count = design->count;
    g_auto(Operand) operand;
    operand_init(&operand, weights, design->rows, matrix, additions_over_rows(design));
    g_autofree double *total = g_new0(double, 2 * count);
    for (size_t first = 0; first < design->rows; first += BLOCK_ROWS) {
        cblas_dgemv(CblasRowMajor, CblasTrans, (int)MIN(BLOCK_ROWS, design->rows - first),
                    (int)count, 1, matrix->entries + first * count, (int)count,
                    operand.values + first, 1, 0, total + count, 1);
        add_vector(total, total + count, count);
    }
    for (size_t j = 0; j < count; j++) {
        set_result(by_column + j, total[j], operand.error, operand.exponent);
        arb_mul_2exp_fmpz(by_column + j, by_column + j, matrix->exponents + j);
    }
}

static void gram(arb_mat_t result, const Design *design, arb_srcptr weights)
{
    const Matrix *matrix = design->state;
    size_t count = design->count, area = count * count;
    int order = (int)count;
    g_auto(Operand) operand;
    operand_init(&operand, weights, design->rows, matrix, additions_over_rows(design));
    g_autofree double *total = g_new0(double, 2 * area);
    g_autofree double *weighted = g_new(double, MIN(BLOCK_ROWS, design->rows) * count);
    for (size_t first = 0; first < design->rows; first += BLOCK_ROWS) {
        size_t rows = MIN(BLOCK_ROWS, design->rows - first);
        const double *block = matrix->entries + first * count;
        for (size_t i = 0; i < rows; i++) {
            for (size_t j = 0; j < count; j++)
                weighted[i * count + j] = operand.values[first + i] * block[i * count + j];
        }
        cblas_dgemm(CblasRowMajor, CblasTrans, CblasNoTrans, order, order, (int)rows, 1, weighted,
                    order, block, order, 0, total + area, order);
        add_vector(total, total + area, area);
    }
    for (size_t j = 0; j < count; j++) {
        for (size_t k = 0; k <= j; k++) {
            arb_ptr entry = matrix_at(result, j, k);
            set_result(entry, total[j * count + k], operand.error, operand.exponent);
            arb_mul_2exp_fmpz(entry, entry, matrix->exponents + j);
            arb_mul_2exp_fmpz(entry, entry, matrix->exponents + k);
            arb_set(matrix_at(result, k, j), entry);
        }
    }
}

const DesignArithmetic design_on_blas = {prepare, apply, squares, sum, gram};

static double column_unit(const Matrix *matrix, size_t j)
{
    return exp2(fmpz_get_d(matrix->exponents + j));
}

void design_approximate_apply(double *by_row, const Design *design, const double *point)
{
    const Matrix *matrix = design->state;
    g_autofree double *x = g_new(double, design->count);
    for (size_t j = 0; j < design->count; j++)
        x[j] = point[design->parameters[j]] * column_unit(matrix, j);
    cblas_dgemv(CblasRowMajor, CblasNoTrans, (int)design->rows, (int)design->count, 1,
                matrix->entries, (int)design->count, x, 1, 0, by_row, 1);
}

void design_approximate_add_sum(double *total, const Design *design, const double *weights)
{
    const Matrix *matrix = design->state;
    g_autofree double *x = g_new(double, design->count);
    cblas_dgemv(CblasRowMajor, CblasTrans, (int)design->rows, (int)design->count, 1,
                matrix->entries, (int)design->count, weights, 1, 0, x, 1);
    for (size_t j = 0; j < design->count; j++)
        total[design->parameters[j]] += x[j] * column_unit(matrix, j);
}
