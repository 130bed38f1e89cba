#include "proof/rows/affine.h"

#include "proof/rows/curvature.h"
#include "proof/rows/scratch.h"

static void affine_gradient_clear(void *pointer)
{
    AffineGradient *affine = pointer;
    arb_mat_clear(affine->random_mean);
    arb_mat_clear(affine->fixed);
    arb_mat_clear(affine->random_square);
    mag_clear(affine->random_error);
    mag_clear(affine->random_size);
    mag_clear(affine->fixed_error);
}

static void multiply_rows(arb_ptr z, arb_srcptr x, arb_srcptr y, size_t rows)
{
    for (size_t i = 0; i < rows; i++)
        arb_mul(z + i, x + i, y + i, ROWS_PRECISION);
}

/* Adds the mean of rate_i a a^T to the leading block, and of level_i a to the last column. */
static void add_moments(arb_mat_t total, const Ridge *ridge, arb_srcptr rate, arb_srcptr level)
{
    size_t dimension = ridge->rows.model->parameters.count, rows = ridge->rows.count;
    LOCAL_VECTOR(weights, rows);
    LOCAL_VECTOR(column, dimension);
    ridge_add_gram(total, ridge, rate, false);
    multiply_rows(weights, level, ridge->rows.probabilities, rows);
    design_add_sum(column, ridge->designs, weights);
    for (size_t j = 0; j < dimension; j++)
        arb_add(matrix_at(total, j, dimension), matrix_at(total, j, dimension), column + j,
                ROWS_SUM_PRECISION);
}

/* The mean of |a|^2 (rate a . x + level)^2. */
static void set_square(arb_mat_t square, const Ridge *ridge, const Slopes *slopes)
{
    size_t dimension = ridge->rows.model->parameters.count, rows = ridge->rows.count;
    LOCAL_VECTOR(quadratic, rows);
    LOCAL_VECTOR(linear, rows);
    multiply_rows(quadratic, ridge->designs->squares, slopes->rate, rows);
    multiply_rows(linear, quadratic, slopes->level, rows);
    multiply_rows(quadratic, quadratic, slopes->rate, rows);
    add_moments(square, ridge, quadratic, linear);
    for (size_t j = 0; j < dimension; j++)
        arb_set(matrix_at(square, dimension, j), matrix_at(square, j, dimension));
    multiply_rows(linear, ridge->designs->squares, slopes->level, rows);
    multiply_rows(linear, linear, slopes->level, rows);
    arb_dot(matrix_at(square, dimension, dimension), NULL, 0, linear, 1, ridge->rows.probabilities,
            1, (slong)rows, ROWS_SUM_PRECISION);
}

static void root_mean_square(mag_t z, arb_srcptr x, const Rows *rows)
{
    LOCAL_ARB(total);
    LOCAL_ARB(square);
    for (size_t i = 0; i < rows->count; i++) {
        arb_sqr(square, x + i, ROWS_PRECISION);
        arb_addmul(total, square, rows->probabilities + i, ROWS_PRECISION);
    }
    arb_get_mag(z, total);
    mag_sqrt(z, z);
}

/* A combination of the a / |a| is at most sqrt(overlap) times as long as its coefficients. */
static void stretch(mag_t z, const mag_t x, const Ridge *ridge)
{
    LOCAL_MAG(factor);
    mag_set_ui(factor, ridge ? ridge->overlap : 0);
    mag_sqrt(factor, factor);
    mag_mul(z, x, factor);
}

/* Errors in single parameters are orthogonal, so they go to `by_parameter`. */
static void add_fixed_error(AffineGradient *affine, arb_ptr by_parameter, const Ridge *ridge,
                            const arb_t error)
{
    if (ridge->symbols.count == 1 && ridge->designs->count == 1) {
        arb_ptr total = by_parameter + ridge->designs->parameters[0];
        arb_add(total, total, error, ROWS_PRECISION);
        return;
    }
    LOCAL_MAG(size);
    arb_get_mag(size, error);
    stretch(size, size, ridge);
    mag_add(affine->fixed_error, affine->fixed_error, size);
}

static bool add_ridge(AffineGradient *affine, arb_ptr errors, const Ball *ball, const Ridge *ridge)
{
    size_t rows = ridge->rows.count;
    LOCAL_VECTOR(store, 4 * rows);
    Slopes slopes = {store, store + rows, store + 2 * rows, store + 3 * rows};
    if (!sweep_slopes(&slopes, ball, ridge))
        return false;
    bool is_random = ridge->rows.law, has_model = ridge->symbols.count == 1;
    if (has_model)
        add_moments(is_random ? affine->random_mean : affine->fixed, ridge, slopes.rate,
                    slopes.level);
    if (!is_random) {
        add_fixed_error(affine, errors, ridge, slopes.error);
        return true;
    }
    affine->random = ridge;
    if (has_model)
        set_square(affine->random_square, ridge, &slopes);
    root_mean_square(affine->random_error, slopes.error, &ridge->rows);
    root_mean_square(affine->random_size, slopes.size, &ridge->rows);
    return true;
}

const AffineGradient *affine_gradient_new(const Ball *ball)
{
    const Model *model = ball->ridges->model;
    slong dimension = (slong)model->parameters.count;
    AffineGradient *affine =
        dag_adopt(model->dag, DAG_NEW(model->dag, AffineGradient, 1), affine_gradient_clear);
    arb_mat_init(affine->random_mean, dimension, dimension + 1);
    arb_mat_init(affine->fixed, dimension, dimension + 1);
    arb_mat_init(affine->random_square, dimension + 1, dimension + 1);
    LOCAL_VECTOR(errors, model->parameters.count);
    for (size_t r = 0; r < ball->ridges->count; r++) {
        if (!add_ridge(affine, errors, ball, &ball->ridges->items[r]))
            return NULL;
    }
    LOCAL_ARB(square);
    LOCAL_MAG(length);
    arb_dot(square, NULL, 0, errors, 1, errors, 1, dimension, ROWS_PRECISION);
    arb_get_mag(length, square);
    mag_sqrt(length, length);
    mag_add(affine->fixed_error, affine->fixed_error, length);
    return affine;
}

static void square_of(arb_mat_t form, const arb_mat_t map)
{
    LOCAL_MATRIX(transposed, arb_mat_ncols(map), arb_mat_nrows(map));
    arb_mat_transpose(transposed, map);
    arb_mat_mul(form, transposed, map, ROWS_PRECISION);
}

void affine_mean_square(arb_mat_t form, const AffineGradient *affine)
{
    LOCAL_MATRIX(mean, arb_mat_nrows(affine->fixed), arb_mat_ncols(affine->fixed));
    arb_mat_add(mean, affine->random_mean, affine->fixed, ROWS_SUM_PRECISION);
    square_of(form, mean);
}

void affine_variance(arb_mat_t form, const AffineGradient *affine, ulong batch)
{
    square_of(form, affine->random_mean);
    arb_mat_sub(form, affine->random_square, form, ROWS_SUM_PRECISION);
    arb_mat_scalar_div_si(form, form, (slong)batch, ROWS_SUM_PRECISION);
}

void affine_second_moment(arb_mat_t form, const AffineGradient *affine, ulong batch)
{
    LOCAL_MATRIX(variance, arb_mat_nrows(form), arb_mat_ncols(form));
    affine_variance(variance, affine, batch);
    affine_mean_square(form, affine);
    arb_mat_add(form, form, variance, ROWS_SUM_PRECISION);
}

void affine_random_error(mag_t error, const AffineGradient *affine)
{
    stretch(error, affine->random_error, affine->random);
}

void affine_total_error(mag_t error, const AffineGradient *affine)
{
    affine_random_error(error, affine);
    mag_add(error, error, affine->fixed_error);
}

/* sqrt(the maximum of the form on the ball) + error: Minkowski's inequality. */
static void root_with_error(arf_t hi, const arb_mat_t form, const mag_t error, const Ball *ball,
                            Oracle *oracle)
{
    LOCAL_ARF(term);
    quadratic_maximum(hi, form, ball->radius, oracle);
    arf_max(hi, hi, term);
    arf_sqrt(hi, hi, ROWS_PRECISION, ARF_RND_CEIL);
    arf_set_mag(term, error);
    arf_add(hi, hi, term, ROWS_PRECISION, ARF_RND_CEIL);
}

/* Lowers `hi` to the bound that has the random part, of this size, as all error. */
static void lower_by_size(arf_t hi, const mag_t size, const Ball *ball,
                          const AffineGradient *affine, Oracle *oracle)
{
    if (!affine->random || mag_is_inf(size))
        return;
    slong order = arb_mat_ncols(affine->fixed);
    LOCAL_MATRIX(form, order, order);
    LOCAL_MAG(error);
    LOCAL_ARF(other);
    square_of(form, affine->fixed);
    mag_add(error, size, affine->fixed_error);
    root_with_error(other, form, error, ball, oracle);
    arf_min(hi, hi, other);
}

/* By Cauchy-Schwarz, a mean of combinations of the a / |a| is at most this factor times the root
 * mean square of their coefficients: the root of the top eigenvalue of E a a^T / |a|^2. */
static void averaging_factor(mag_t factor, const AffineGradient *affine, Oracle *oracle)
{
    const Ridge *ridge = affine->random;
    mag_one(factor);
    if (!ridge || mag_is_zero(affine->random_error))
        return;
    slong dimension = arb_mat_nrows(affine->fixed);
    LOCAL_MATRIX(gram, dimension, dimension);
    LOCAL_VECTOR(ones, ridge->rows.count);
    LOCAL_ARF(top);
    for (size_t i = 0; i < ridge->rows.count; i++)
        arb_one(ones + i);
    ridge_add_gram(gram, ridge, ones, true);
    eigenvalue_maximum(top, gram, oracle);
    arf_get_mag(factor, top);
    mag_sqrt(factor, factor);
}

void bound_gradient_norm(arf_t hi, const Ball *ball, const AffineGradient *affine, Oracle *oracle)
{
    slong order = arb_mat_ncols(affine->fixed);
    LOCAL_MATRIX(form, order, order);
    LOCAL_MAG(factor);
    LOCAL_MAG(error);
    averaging_factor(factor, affine, oracle);
    mag_mul(error, factor, affine->random_error);
    mag_add(error, error, affine->fixed_error);
    affine_mean_square(form, affine);
    root_with_error(hi, form, error, ball, oracle);
    mag_mul(error, factor, affine->random_size);
    if (!mag_is_zero(affine->random_error))
        lower_by_size(hi, error, ball, affine, oracle);
}

void bound_variance(arf_t hi, const Ball *ball, const AffineGradient *affine, Oracle *oracle)
{
    slong order = arb_mat_ncols(affine->fixed);
    LOCAL_MATRIX(form, order, order);
    LOCAL_MAG(error);
    LOCAL_ARF(size);
    affine_variance(form, affine, 1);
    affine_random_error(error, affine);
    root_with_error(hi, form, error, ball, oracle);
    stretch(error, affine->random_size, affine->random);
    arf_set_mag(size, error);
    arf_min(hi, hi, size);
    arf_mul(hi, hi, hi, ROWS_PRECISION, ARF_RND_CEIL);
    arf_div_ui(hi, hi, ball->ridges->model->batch, ROWS_PRECISION, ARF_RND_CEIL);
}

void bound_second_moment(arf_t hi, const Ball *ball, const AffineGradient *affine, Oracle *oracle)
{
    slong order = arb_mat_ncols(affine->fixed);
    LOCAL_MATRIX(form, order, order);
    LOCAL_MAG(error);
    affine_second_moment(form, affine, ball->ridges->model->batch);
    affine_total_error(error, affine);
    root_with_error(hi, form, error, ball, oracle);
    stretch(error, affine->random_size, affine->random);
    lower_by_size(hi, error, ball, affine, oracle);
    arf_mul(hi, hi, hi, ROWS_PRECISION, ARF_RND_CEIL);
}
