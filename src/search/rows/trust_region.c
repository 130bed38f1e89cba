#include "search/rows/trust_region.h"

#include "proof/rows/scratch.h"

#include <math.h>

/* LAPACK's Fortran interface; the trailing arguments are the lengths of the strings. */
void dsyev_(const char *job, const char *triangle, const int *order, double *a, const int *stride,
            double *eigenvalues, double *work, const int *work_size, int *status, size_t, size_t);
void dsygv_(const int *type, const char *job, const char *triangle, const int *order, double *a,
            const int *a_stride, double *b, const int *b_stride, double *eigenvalues, double *work,
            const int *work_size, int *status, size_t, size_t);

enum { WORK_PER_ROW = 66, BISECTIONS = 200 };

/* Relative to the largest entry. It keeps the checked matrix definite in spite of rounding. */
#define MARGIN 2e-11

/* The midpoints of a leading block, over 2^exponent, which this sets to bring them below 1. */
static double *scaled_block(fmpz_t exponent, const arb_mat_t matrix, size_t order)
{
    LOCAL_MAG(largest);
    LOCAL_MAG(size);
    for (size_t i = 0; i < order; i++) {
        _arb_vec_get_mag(size, matrix_at(matrix, i, 0), (slong)order);
        mag_max(largest, largest, size);
    }
    if (mag_is_special(largest))
        return NULL;
    double *entries = g_new(double, order *order);
    LOCAL_ARF(entry);
    fmpz_neg(exponent, MAG_EXPREF(largest));
    for (size_t i = 0; i < order * order; i++) {
        arf_mul_2exp_fmpz(entry, arb_midref(matrix_at(matrix, i / order, i % order)), exponent);
        entries[i] = arf_get_d(entry, ARF_RND_NEAR);
    }
    fmpz_neg(exponent, exponent);
    return entries;
}

/* The quadratic in the eigenbasis of its matrix: sum of values_k y_k^2 + 2 slopes_k y_k. */
typedef struct {
    size_t order;
    const double *values, *slopes; /* the values ascend */
} Spectrum;

/* The sum of slopes_k^2 / (mu - values_k)^power. */
static double secular(const Spectrum *spectrum, double mu, int power)
{
    double total = 0;
    for (size_t k = 0; k < spectrum->order; k++) {
        double gap = mu - spectrum->values[k];
        total += spectrum->slopes[k] * spectrum->slopes[k] / (power == 2 ? gap * gap : gap);
    }
    return total;
}

/* The least mu above 0 and every eigenvalue for which the maximiser lies in the unit ball. */
static double best_multiplier(const Spectrum *spectrum)
{
    double lo = fmax(spectrum->values[spectrum->order - 1] + MARGIN, 0);
    double hi = lo + (double)spectrum->order + 1;
    if (secular(spectrum, lo, 2) <= 1)
        return lo;
    for (int i = 0; i < BISECTIONS; i++) {
        double middle = (lo + hi) / 2;
        *(secular(spectrum, middle, 2) > 1 ? &lo : &hi) = middle;
    }
    return hi;
}

/* If that falls short of the sphere though mu > 0, the top eigenvector makes up the rest. */
static void find_maximiser(double *z, const Spectrum *spectrum, const double *vectors,
                           size_t stride, double mu)
{
    size_t top = spectrum->order - 1;
    double rest = 1;
    for (size_t k = 0; k <= top; k++) {
        double y = spectrum->slopes[k] / (mu - spectrum->values[k]);
        if (k == top && mu > 0)
            y = copysign(sqrt(fmax(rest, 0)), y);
        rest -= y * y;
        for (size_t j = 0; j <= top; j++)
            z[j] += y * vectors[k * stride + j];
    }
}

/* Overwrites the leading block of `entries` with its eigenvectors. */
static bool solve(double guesses[2], double *z, double *entries, size_t stride, bool is_affine)
{
    size_t order = stride - is_affine;
    int rows = (int)order, leading = (int)stride, work_size = WORK_PER_ROW * rows, status = 0;
    g_autofree double *values = g_new0(double, (WORK_PER_ROW + 2) * order);
    double *slopes = values + order;
    dsyev_("V", "U", &rows, entries, &leading, values, slopes + order, &work_size, &status, 1, 1);
    if (status != 0)
        return false;
    for (size_t k = 0; is_affine && k < order; k++) {
        for (size_t j = 0; j < order; j++)
            slopes[k] += entries[k * stride + j] * entries[order * stride + j];
    }
    Spectrum spectrum = {order, values, slopes};
    guesses[0] = is_affine ? best_multiplier(&spectrum) : values[order - 1] + MARGIN;
    if (is_affine)
        guesses[1] = entries[stride * stride - 1] + secular(&spectrum, guesses[0], 1) + MARGIN;
    find_maximiser(z, &spectrum, entries, stride, is_affine ? guesses[0] : HUGE_VAL);
    return isfinite(guesses[0]) && isfinite(guesses[1]);
}

static void guess(Oracle *oracle, arf_t mu, arf_t tau, const arb_mat_t form, bool is_affine)
{
    Solver *solver = (Solver *)oracle;
    size_t stride = (size_t)arb_mat_nrows(form);
    LOCAL_FMPZ(exponent);
    g_autofree double *entries = scaled_block(exponent, form, stride);
    double guesses[2] = {0}, *z = g_new0(double, stride);
    bool is_solved = entries && solve(guesses, z, entries, stride, is_affine);
    g_ptr_array_add(solver->maximisers, z);
    arf_ptr results[] = {mu, tau};
    for (size_t i = 0; i < G_N_ELEMENTS(results); i++) {
        arf_set_d(results[i], is_solved ? guesses[i] : 0);
        arf_mul_2exp_fmpz(results[i], results[i], exponent);
        if (!expr_is_valid(expr_from_arf(solver->dag, results[i])))
            arf_zero(results[i]);
        g_ptr_array_add(solver->multipliers, (gpointer)expr_from_arf(solver->dag, results[i]));
    }
}

Solver solver_new(Dag *dag)
{
    return (Solver){{guess, {0}}, dag, g_ptr_array_new(), g_ptr_array_new_with_free_func(g_free)};
}

void solver_clear(Solver *solver)
{
    g_ptr_array_unref(solver->multipliers);
    g_ptr_array_unref(solver->maximisers);
}

ExprList solver_hints(const Solver *solver)
{
    return expr_list_of(solver->dag, solver->multipliers);
}

double largest_ratio(const arb_mat_t a, const arb_mat_t b, size_t order)
{
    LOCAL_FMPZ(above);
    LOCAL_FMPZ(below);
    g_autofree double *numerator = scaled_block(above, a, order);
    g_autofree double *denominator = scaled_block(below, b, order);
    if (!numerator || !denominator)
        return NAN;
    int type = 1, rows = (int)order, work_size = WORK_PER_ROW * rows, status = 0;
    g_autofree double *values = g_new(double, (WORK_PER_ROW + 1) * order);
    dsygv_(&type, "N", "U", &rows, numerator, &rows, denominator, &rows, values, values + order,
           &work_size, &status, 1, 1);
    return status ? NAN : values[order - 1] * exp2(fmpz_get_d(above) - fmpz_get_d(below));
}
