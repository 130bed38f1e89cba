#include "proof/rows/quadratic.h"

#include "proof/rows/rows.h"
#include "proof/rows/scratch.h"

static void read_hints(Oracle *oracle, arf_t mu, arf_t tau, const arb_mat_t form, bool is_affine)
{
    (void)form;
    (void)is_affine;
    arf_ptr guesses[] = {mu, tau};
    for (size_t i = 0; i < G_N_ELEMENTS(guesses) && oracle->hints.count; i++) {
        Expr hint = *oracle->hints.items++;
        oracle->hints.count--;
        if (expr_is_rational(hint))
            arf_set_fmpq(guesses[i], hint->value, ROWS_PRECISION, ARF_RND_CEIL);
    }
}

Oracle oracle_of_hints(ExprList hints) { return (Oracle){read_hints, hints}; }

/* An approximate Cholesky factor of the midpoints. A column whose pivot is not positive stays 0. */
static void approximate_factor(arb_mat_t factor, const arb_mat_t s)
{
    size_t order = (size_t)arb_mat_nrows(s);
    LOCAL_ARB(rest);
    for (size_t i = 0; i < order; i++) {
        for (size_t j = 0; j <= i; j++) {
            arb_approx_dot(rest, matrix_at(s, i, j), 1, matrix_at(factor, i, 0), 1,
                           matrix_at(factor, j, 0), 1, (slong)j, ROWS_PRECISION);
            arf_ptr entry = arb_midref(matrix_at(factor, i, j));
            arf_srcptr pivot = arb_midref(matrix_at(factor, j, j));
            if (i == j && arf_sgn(arb_midref(rest)) > 0)
                arf_sqrt(entry, arb_midref(rest), ROWS_PRECISION, ARF_RND_NEAR);
            else if (i > j && !arf_is_zero(pivot))
                arf_div(entry, arb_midref(rest), pivot, ROWS_PRECISION, ARF_RND_NEAR);
        }
    }
}

static bool is_finite(const arb_mat_t matrix)
{
    for (size_t i = 0; i < (size_t)arb_mat_nrows(matrix); i++) {
        if (!_arb_vec_is_finite(matrix_at(matrix, i, 0), arb_mat_ncols(matrix)))
            return false;
    }
    return true;
}

/* Sets `defect` so that every symmetric matrix in `s` is at least -defect I.
 * For any matrix C, s >= s - C C^T, and no eigenvalue of that is larger in size than its largest
 * row sum. */
static void semidefinite_defect(mag_t defect, const arb_mat_t s)
{
    mag_inf(defect);
    if (!is_finite(s))
        return;
    slong order = arb_mat_nrows(s);
    LOCAL_MATRIX(factor, order, order);
    LOCAL_MATRIX(transposed, order, order);
    LOCAL_MATRIX(residual, order, order);
    approximate_factor(factor, s);
    arb_mat_transpose(transposed, factor);
    arb_mat_mul(residual, factor, transposed, ROWS_PRECISION);
    arb_mat_sub(residual, s, residual, ROWS_PRECISION);
    arb_mat_bound_inf_norm(defect, residual);
}

/* If diag(mu, ..., mu, tau) - form >= -d I, the form at (z, 1) is <= (mu + d) |z|^2 + tau + d. */
static void maximum(arf_t hi, const arb_mat_t form, Oracle *oracle, bool is_affine)
{
    size_t order = (size_t)arb_mat_nrows(form);
    arf_pos_inf(hi);
    if (!is_finite(form))
        return;
    LOCAL_ARF(mu);
    LOCAL_ARF(tau);
    oracle->guess(oracle, mu, tau, form, is_affine);
    LOCAL_MATRIX(gap, order, order);
    arb_mat_neg(gap, form);
    for (size_t i = 0; i < order; i++)
        arb_add_arf(matrix_at(gap, i, i), matrix_at(gap, i, i),
                    is_affine && i + 1 == order ? tau : mu, ROWS_SUM_PRECISION);
    LOCAL_MAG(defect);
    LOCAL_ARF(slack);
    semidefinite_defect(defect, gap);
    arf_set_mag(slack, defect);
    arf_add(hi, mu, slack, ROWS_PRECISION, ARF_RND_CEIL);
    if (!is_affine)
        return;
    if (arf_sgn(hi) < 0)
        arf_zero(hi);
    arf_add(tau, tau, slack, ROWS_PRECISION, ARF_RND_CEIL);
    arf_add(hi, hi, tau, ROWS_PRECISION, ARF_RND_CEIL);
}

void eigenvalue_maximum(arf_t hi, const arb_mat_t form, Oracle *oracle)
{
    maximum(hi, form, oracle, false);
}

void quadratic_maximum(arf_t hi, const arb_mat_t form, const arb_t radius, Oracle *oracle)
{
    size_t order = (size_t)arb_mat_nrows(form);
    LOCAL_MATRIX(scaled, order, order); /* for z = x / radius */
    for (size_t j = 0; j < order; j++) {
        arb_ptr row = matrix_at(scaled, j, 0);
        _arb_vec_set(row, matrix_at(form, j, 0), (slong)order);
        _arb_vec_scalar_mul(row, row, (slong)order - 1, radius, ROWS_SUM_PRECISION);
        if (j + 1 < order)
            _arb_vec_scalar_mul(row, row, (slong)order, radius, ROWS_SUM_PRECISION);
    }
    maximum(hi, scaled, oracle, true);
}

/* Scaled by powers of two to a diagonal near 1, s - margin I has a defect below the margin. */
bool is_positive_definite(const arb_mat_t s)
{
    enum { ROUNDING_EXPONENT = -54 };
    size_t order = (size_t)arb_mat_nrows(s);
    LOCAL_MATRIX(scaled, order, order);
    LOCAL_FMPZ(shift);
    arb_mat_set(scaled, s);
    for (size_t i = 0; i < order; i++) {
        if (!arb_is_finite(matrix_at(s, i, i)) || !arb_is_positive(matrix_at(s, i, i)))
            return false;
        fmpz_fdiv_q_si(shift, ARF_EXPREF(arb_midref(matrix_at(s, i, i))), -2);
        for (size_t j = 0; j < order; j++) {
            arb_mul_2exp_fmpz(matrix_at(scaled, i, j), matrix_at(scaled, i, j), shift);
            arb_mul_2exp_fmpz(matrix_at(scaled, j, i), matrix_at(scaled, j, i), shift);
        }
    }
    LOCAL_MAG(margin);
    LOCAL_MAG(defect);
    LOCAL_ARF(lowering);
    for (size_t i = 0; i < order * order; i++)
        mag_max(margin, margin, arb_radref(matrix_at(scaled, i / order, i % order)));
    mag_add_ui_2exp_si(margin, margin, 1, ROUNDING_EXPONENT);
    mag_mul_ui(margin, margin, 2 * order);
    arf_set_mag(lowering, margin);
    for (size_t i = 0; i < order; i++)
        arb_sub_arf(matrix_at(scaled, i, i), matrix_at(scaled, i, i), lowering, ROWS_SUM_PRECISION);
    semidefinite_defect(defect, scaled);
    return mag_cmp(defect, margin) < 0;
}
