/* A large Hessian makes a large quotient over a short step along its top eigenvector. */
#include <float.h>
#include <math.h>

#include "interval/jacobi.h"
#include "search/numeric/vector.h"
#include "search/refutation/scout.h"

enum { MOST_DIRECTION_DIGITS = 9, MOST_STEP_DIGITS = 1000 };

static bool hessian_in_doubles(double *entries, Hunt *hunt, ExprList hessian, const Expr *point)
{
    g_autofree double *x = g_new(double, hunt->count);
    for (size_t i = 0; i < hunt->count; i++)
        x[i] = hunt_double(hunt, point[i], 0);
    g_autoptr(Scout) scout = scout_new(hunt, hunt->model->parameters, hessian);
    return scout_run(scout, hunt, entries, x) && isnormal(vector_length(entries, hessian.count));
}

/* Over its largest entry, so that no size is out of range. */
static bool hessian_on_arb(double *entries, const Hunt *hunt, ExprList hessian, const Expr *point)
{
    ExprList values = {hunt_copy(hunt, point), hunt_value_count(hunt)};
    Interval *ranges = interval_vec_new(hessian.count);
    LOCAL_ARF(largest);
    bool known = true;
    for (size_t i = 0; known && i < hessian.count; i++) {
        known = point_enclose(&ranges[i], hunt->demand, hessian.items[i], values) &&
                interval_is_finite(&ranges[i]);
        if (arf_cmpabs(ranges[i].lo, largest) > 0)
            arf_abs(largest, ranges[i].lo);
    }
    known = known && !arf_is_zero(largest);
    for (size_t i = 0; known && i < hessian.count; i++) {
        arf_div(ranges[i].lo, ranges[i].lo, largest, DBL_MANT_DIG, ARF_RND_NEAR);
        entries[i] = arf_get_d(ranges[i].lo, ARF_RND_NEAR);
    }
    interval_vec_free(ranges, hessian.count);
    return known;
}

/* Its largest entry is 1 or -1. Destroys the matrix. */
static void top_eigenvector(double *v, double *matrix, size_t order)
{
    g_autofree double *vectors = g_new(double, order *order);
    jacobi_diagonalise(matrix, vectors, order);
    size_t top = 0;
    for (size_t k = 1; k < order; k++)
        top = fabs(matrix[k * (order + 1)]) > fabs(matrix[top * (order + 1)]) ? k : top;
    vector_copy(v, vectors + top * order, order);
    vector_scale(v, 1 / vector_largest_size(v, order), order);
}

static void try_steps(Hunt *hunt, const Expr *point, const double *v, slong digits)
{
    Dag *dag = hunt->dag;
    ulong unit = n_pow(10, (ulong)digits);
    for (slong power = 0; power <= MOST_STEP_DIGITS && !hunt_is_over(hunt);
         power += 1 + power / 2) {
        Expr *values = hunt_copy(hunt, point), step = power_of_ten(dag, -power);
        for (size_t i = 0; i < hunt->count; i++) {
            Expr speed = expr_fraction(dag, lround(v[i] * (double)unit), unit);
            values[hunt->count + i] = expr_add(dag, point[i], expr_mul(dag, step, speed));
        }
        try_point(hunt, values);
    }
}

void try_steepest_chords(Hunt *hunt, const Expr *point)
{
    ExprList hessian = derived_hessian(ledger_derived(hunt->demand->ledger))->values;
    g_autofree double *matrix = g_new0(double, hessian.count);
    g_autofree double *v = g_new0(double, hunt->count);
    if (!hessian_in_doubles(matrix, hunt, hessian, point) &&
        !hessian_on_arb(matrix, hunt, hessian, point))
        return;
    top_eigenvector(v, matrix, hunt->count);
    for (slong digits = 1; digits <= MOST_DIRECTION_DIGITS; digits += 2)
        try_steps(hunt, point, v, digits);
}
