#include "proof/inequality/attained.h"

#include "calculus/expectation.h"
#include "enclose/enclose.h"
#include "expr/transform.h"
#include "proof/inequality/defined.h"
#include "series/series.h"

enum { FIRST_PRECISION = 64, LAST_PRECISION = 1024, GOOD_BITS = 40, QUADRATURE_BITS = 26 };

/* Whether `e` has no variable but an F_star that the scope takes for inf F. */
static bool is_fixed(const Scope *scope, Expr e)
{
    ExprList variables = variables_of(scope->dag, e);
    return variables.count == 0 ||
           (variables.count == 1 && variables.items[0] == scope_infimum(scope));
}

/* False unless `e` is fixed and defined. */
static bool enclose_sharply(Interval *value, const Scope *scope, Expr e)
{
    if (!is_fixed(scope, e))
        return false;
    ExprList f_star = variables_of(scope->dag, e);
    const Interval *infimum =
        f_star.count
            ? ledger_conclusion(scope->ledger, &scope->model->statements[STATEMENT_A1])->best
            : NULL;
    if (f_star.count && !infimum)
        return false;
    g_autoptr(Encloser) encloser =
        encloser_new(scope->dag, scope->model->laws, f_star, (ExprList){&e, 1});
    encloser_set_deadline(encloser, scope->deadline);
    encloser_set_accuracy(encloser, QUADRATURE_BITS);
    LOCAL_ARB(ball);
    bool is_defined = false;
    for (slong prec = FIRST_PRECISION; prec <= LAST_PRECISION; prec *= 4) {
        is_defined = encloser_run(encloser, value, infimum, prec) >= REGULARITY_DEFINED;
        interval_get_arb(ball, value, prec);
        if (expr_has(e, HAS_EXPECT | HAS_VARIABLE) ||
            (is_defined && arb_rel_accuracy_bits(ball) >= GOOD_BITS))
            break;
    }
    return is_defined;
}

static bool has_signs_eventually(const Scope *scope, Expander *expander, Expr e, Signs signs)
{
    if (signs == SIGNS_ANY)
        return true;
    LOCAL_INTERVAL(value);
    if (expr_depends_on(e, scope->model->f_star))
        return is_affordable_constant(scope, e) && enclose_sharply(&value, scope, e) &&
               signs_within(interval_signs(&value), signs);
    Signs shown = expr_has(e, HAS_VARIABLE) ? series_signs(expander, e)
                                            : enclose_signs(scope->dag, scope->model->laws, e);
    return signs_within(shown, signs);
}

/* A fact with other variables fails the test. */
static bool lies_in_scope(const Scope *scope, Expander *expander, ExprList variables,
                          ExprList point)
{
    for (size_t i = 0; i < variables.count; i++) {
        Expr x = variables.items[i];
        if (x->role == ROLE_RANDOM || x == scope->model->f_star ||
            !has_signs_eventually(scope, expander, point.items[i], x->signs))
            return false;
    }
    bool is_given = false; /* the gap and the older ends of F_star hold for inf F */
    for (const Fact *fact = scope->facts; fact; fact = fact->next) {
        is_given = is_given || fact == scope->gap;
        if (fact == scope->gap ||
            (is_given && affine_variable(fact->value) == scope->model->f_star))
            continue;
        Expr value = expr_substitute(scope->dag, fact->value, variables, point);
        if (!has_signs_eventually(scope, expander, value, fact->signs))
            return false;
    }
    return true;
}

Expr attained_value(Interval *value, const Scope *scope, Expr e, ExprList variables, ExprList point)
{
    Dag *dag = scope->dag;
    Expr t = scope->model->t;
    g_autoptr(Expander) expander = expander_new(dag, t, false);
    bool is_curve = false;
    for (size_t i = 0; i < point.count; i++) {
        Expr x = point.items[i];
        is_curve = is_curve || expr_depends_on(x, t);
        if (expr_has(x, HAS_VARIABLE) ? !series_asymptote(expander, x).defined
                                      : !constant_is_defined(scope, x))
            return NULL;
    }
    if (point.count != variables.count || !lies_in_scope(scope, expander, variables, point))
        return NULL;
    Expr instance = expr_substitute(dag, e, variables, point);
    if (!is_curve && expr_has(instance, HAS_EXPECT))
        instance = with_closed_means(
            calculus_new(dag, scope->model->laws, scope->model->parameters), instance);
    if (!is_curve)
        return is_affordable_constant(scope, instance) && enclose_sharply(value, scope, instance)
                   ? instance
                   : NULL;
    Asymptote asymptote = series_asymptote(expander, instance);
    return asymptote.defined && asymptote.limit == LIMIT_FINITE &&
                   enclose_sharply(value, scope, asymptote.value)
               ? asymptote.value
               : NULL;
}
