#include "proof/steps/size.h"

#include "enclose/enclose.h"
#include "expr/print.h"
#include "expr/transform.h"

enum { LOGARITHM_DEPTH = 5, FAR_START_BITS = 256 };

static const char *text_in_k(const Schedule *schedule, Expr e)
{
    Dag *dag = schedule->dag;
    Expr k = expr_variable(dag, ROLE_SYMBOL, schedule->model->k->index, "k", SIGNS_POSITIVE);
    return expr_text(dag, expr_replace(dag, e, schedule->model->t, k));
}

/* For what has no leading term, as (2 + sin t) / t has none. */
static void bound_on_ray(Size *size, const Schedule *schedule, Expr along)
{
    LOCAL_FMPZ(start);
    fmpz_setbit(start, FAR_START_BITS);
    g_autoptr(Ray) ray = ray_new(schedule->dag, schedule->real, schedule->model->t, start);
    const RayBound *bound = ray_bound(ray, along);
    if (!bound)
        return;
    size->signs &= interval_signs(&bound->ratio);
    if (!(interval_signs(&bound->ratio) & SIGNS_ZERO))
        size->lower = bound->exponent;
    if (interval_is_finite(&bound->ratio) && (size->lower || !size->upper))
        size->upper = bound->exponent;
}

/* NULL if the scale holds an atom of the integer expander, which the real one would misread. */
static Expr exponent_in_t(const Schedule *schedule, Expr scale)
{
    ExprList free = expr_free_variables(schedule->dag, (ExprList){&scale, 1});
    bool has_atom = free.count > 1 || (free.count == 1 && free.items[0] != schedule->model->t);
    return has_atom ? NULL : scale_exponent(schedule->dag, scale);
}

Size schedule_size(const Schedule *schedule, Expr e, ResidueClass indices)
{
    Dag *dag = schedule->dag;
    Expr along = schedule_along(schedule, e, indices);
    Asymptote asymptote = series_asymptote(schedule->integer, along);
    Size size = {asymptote.defined ? asymptote.signs : SIGNS_ANY, NULL, NULL, "is eventually 0"};
    if (size.signs == SIGNS_ZERO)
        return size;
    if (asymptote.defined && asymptote.leading) {
        size.lower = size.upper = exponent_in_t(schedule, asymptote.scale);
        size.text = dag_printf(dag, "~ %s", text_in_k(schedule, asymptote.leading));
    } else {
        if (asymptote.defined && asymptote.envelope)
            size.upper = exponent_in_t(schedule, asymptote.envelope);
        bound_on_ray(&size, schedule, along);
    }
    Expr order = size.upper ? size.upper : size.lower;
    if (order && (!asymptote.leading || indices.modulus > 1))
        size.text = dag_printf(dag, "= %s(%s)",
                               !size.lower  ? "O"
                               : size.upper ? "Θ"
                                            : "Ω",
                               text_in_k(schedule, expr_exp(dag, order)));
    return size;
}

/* The signs of the limit, which may be infinite. */
static Signs limit_signs(const Schedule *schedule, Expr e)
{
    Asymptote asymptote = series_asymptote(schedule->real, e);
    if (asymptote.limit == LIMIT_FINITE)
        return enclose_signs(schedule->dag, (Laws){0}, asymptote.value);
    return asymptote.limit == LIMIT_UNKNOWN    ? SIGNS_ANY
           : asymptote.limit == LIMIT_PLUS_INF ? SIGNS_POSITIVE
                                               : SIGNS_NEGATIVE;
}

/* Bertrand's series. With l_0 = t and l_(n+1) = log l_n, write the term as r / (l_0 ... l_n). The
 * sum diverges if r stays above a constant, and converges if r <= l_n^-c for some c > 0. */
SumKind scale_sum(const Schedule *schedule, Expr exponent)
{
    Dag *dag = schedule->dag;
    Expr logarithm = schedule->model->t;
    for (int depth = 0; exponent && depth < LOGARITHM_DEPTH; depth++) {
        logarithm = expr_log(dag, logarithm);
        exponent = expr_add(dag, exponent, logarithm);
        Asymptote asymptote = series_asymptote(schedule->real, exponent);
        if (asymptote.defined && (asymptote.bounded || asymptote.limit == LIMIT_PLUS_INF))
            return SUM_DIVERGES;
        if (limit_signs(schedule, expr_div(dag, exponent, logarithm)) == SIGNS_NEGATIVE)
            return SUM_CONVERGES;
    }
    return SUM_UNKNOWN;
}
