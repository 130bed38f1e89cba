#include "proof/rows/curvature.h"

#include "proof/rows/scratch.h"

void ridge_add_gram(arb_mat_t total, const Ridge *ridge, arb_srcptr weights, bool unit_length)
{
    size_t rows = ridge->rows.count;
    LOCAL_VECTOR(weighted, rows);
    for (size_t j = 0; j < ridge->symbols.count; j++) {
        for (size_t i = 0; i < rows; i++)
            arb_mul(weighted + i, weights + i, ridge->rows.probabilities + i, ROWS_PRECISION);
        if (unit_length)
            divide_by_squares(weighted, weighted, &ridge->designs[j]);
        design_add_gram(total, &ridge->designs[j], weighted);
    }
}

/* Sets above[0] >= Hessian and above[1] >= -Hessian on the ball; either may be NULL. `is_convex`
 * says whether every row is. */
static bool enclose_hessian(arb_mat_struct *const above[2], bool *is_convex, const Ball *ball)
{
    *is_convex = true;
    for (const Ridge *ridge = ball->ridges->items;
         ridge < ball->ridges->items + ball->ridges->count; ridge++) {
        size_t rows = ridge->rows.count;
        LOCAL_VECTOR(lo, rows);
        LOCAL_VECTOR(hi, rows);
        if (!sweep_curvatures(lo, hi, ball, ridge))
            return false;
        for (size_t i = 0; i < rows; i++)
            *is_convex = *is_convex && arb_is_nonnegative(lo + i);
        _arb_vec_neg(lo, lo, (slong)rows);
        for (size_t side = 0; side < 2; side++) {
            if (above[side])
                ridge_add_gram(above[side], ridge, side ? lo : hi, ridge->symbols.count != 1);
        }
    }
    return true;
}

void bound_hessian_norm(arf_t hi, const Ball *ball, Oracle *oracle)
{
    size_t dimension = ball->ridges->model->parameters.count;
    LOCAL_MATRIX(upper, dimension, dimension);
    LOCAL_MATRIX(lower, dimension, dimension);
    LOCAL_ARF(other);
    bool is_convex = false;
    arf_pos_inf(hi);
    if (!enclose_hessian((arb_mat_struct *[]){upper, lower}, &is_convex, ball))
        return;
    eigenvalue_maximum(hi, upper, oracle);
    if (!is_convex)
        eigenvalue_maximum(other, lower, oracle);
    arf_max(hi, hi, other);
}

void bound_value_by_ranges(arf_t hi, const Ball *ball, int sign)
{
    LOCAL_ARB(total);
    arf_pos_inf(hi);
    for (size_t r = 0; r < ball->ridges->count; r++) {
        const Ridge *ridge = &ball->ridges->items[r];
        LOCAL_VECTOR(least, ridge->rows.count);
        LOCAL_VECTOR(most, ridge->rows.count);
        if (!sweep_values(least, most, ball, ridge))
            return;
        arb_dot(total, total, sign < 0, sign < 0 ? least : most, 1, ridge->rows.probabilities, 1,
                (slong)ridge->rows.count, ROWS_SUM_PRECISION);
    }
    arb_get_ubound_arf(hi, total, ROWS_PRECISION);
}

/* With d = theta - point = (theta - c) + (c - point), twice the function is at most
 * 2 value + 2 gradient . d + d^T H d. */
void bound_value_by_expansion(arf_t hi, const Ball *ball, int sign, arb_srcptr point,
                              const arb_t value, arb_srcptr gradient, Oracle *oracle)
{
    size_t dimension = ball->ridges->model->parameters.count;
    slong length = (slong)dimension;
    LOCAL_MATRIX(hessian, dimension, dimension);
    bool is_convex = false;
    arf_pos_inf(hi);
    if (!enclose_hessian((arb_mat_struct *[]){sign > 0 ? hessian : NULL, sign > 0 ? NULL : hessian},
                         &is_convex, ball))
        return;

    LOCAL_VECTOR(shift, dimension);
    LOCAL_VECTOR(slope, dimension); /* at the centre */
    LOCAL_MATRIX(form, dimension + 1, dimension + 1);
    _arb_vec_sub(shift, ball->center, point, length, ROWS_SUM_PRECISION);
    arb_ptr corner = matrix_at(form, dimension, dimension);
    arb_mul_2exp_si(corner, value, 1);
    arb_dot(corner, corner, 0, gradient, 1, shift, 1, length, ROWS_SUM_PRECISION);
    arb_mul_si(corner, corner, sign, ROWS_SUM_PRECISION);
    for (size_t j = 0; j < dimension; j++) {
        arb_mul_si(slope + j, gradient + j, sign, ROWS_SUM_PRECISION);
        arb_dot(slope + j, slope + j, 0, matrix_at(hessian, j, 0), 1, shift, 1, length,
                ROWS_SUM_PRECISION);
        _arb_vec_set(matrix_at(form, j, 0), matrix_at(hessian, j, 0), length);
        arb_set(matrix_at(form, j, dimension), slope + j);
        arb_set(matrix_at(form, dimension, j), slope + j);
    }
    arb_dot(corner, corner, 0, slope, 1, shift, 1, length, ROWS_SUM_PRECISION);
    quadratic_maximum(hi, form, ball->radius, oracle);
    arf_mul_2exp_si(hi, hi, -1);
}
