/* Refutations by a kink at a point that has no closed form.
 *
 * On a segment, let one test change sign with a slope that is never 0, and let F be
 * a smooth A on one side and a smooth B on the other. If the slope of A - B is never 0, F either
 * jumps or has a corner where the test is 0. */
#include "calculus/pieces.h"
#include "calculus/singular.h"
#include "enclose/enclose.h"
#include "expr/print.h"
#include "expr/transform.h"
#include "proof/regularity/regularity.h"

enum { PRECISION = 128 };

/* The one strict sign of `e` for s in [0, 1], on which it is smooth; else SIGNS_NONE. */
static Signs sign_throughout(Calculus *calculus, Expr e, Expr s)
{
    if (!expr_is_valid(e))
        return SIGNS_NONE;
    LOCAL_INTERVAL(unit);
    LOCAL_INTERVAL(range);
    interval_set_doubles(&unit, 0, 1);
    g_autoptr(Encloser) encloser =
        encloser_new(calculus->dag, calculus->laws, (ExprList){&s, 1}, (ExprList){&e, 1});
    bool is_smooth = encloser_run(encloser, &range, &unit, PRECISION) == REGULARITY_SMOOTH;
    return is_smooth && !(interval_signs(&range) & SIGNS_ZERO) ? interval_signs(&range)
                                                               : SIGNS_NONE;
}

static bool is_smooth_throughout(Calculus *calculus, Expr e, Expr s)
{
    ExprList arguments = singular_arguments(calculus->dag, e);
    for (size_t i = 0; i < arguments.count; i++) {
        if (!sign_throughout(calculus, arguments.items[i], s))
            return false;
    }
    return expr_is_valid(e);
}

static bool breaks_across(Calculus *calculus, Expr u, Expr test, Expr s)
{
    Dag *dag = calculus->dag;
    Expr ends = expr_mul(dag, expr_replace(dag, test, s, expr_integer(dag, 0)),
                         expr_replace(dag, test, s, expr_integer(dag, 1)));
    Expr below = pieces_take(dag, u, test, SIGNS_NEGATIVE),
         above = pieces_take(dag, u, test, SIGNS_POSITIVE);
    return holds_given(calculus, NULL, ends, SIGNS_NEGATIVE) &&
           is_smooth_throughout(calculus, test, s) &&
           sign_throughout(calculus, expr_derivative(dag, test, s), s) &&
           is_smooth_throughout(calculus, below, s) && is_smooth_throughout(calculus, above, s) &&
           sign_throughout(calculus, expr_derivative(dag, expr_sub(dag, above, below), s), s);
}

static bool check_kink_between(Conclusion *conclusion, Ledger *ledger, const Statement *statement,
                               const Proof *proof)
{
    Calculus *calculus = derived_calculus(ledger_derived(ledger));
    Dag *dag = calculus->dag;
    ExprList from, to;
    Expr alpha, s = calculus_symbol(calculus, "s", 0, SIGNS_ANY);
    Kink least = refuting_kink(&alpha, ledger_model(ledger), statement);
    const Quantity *objective = derived_objective(ledger_derived(ledger));
    if (least == KINK_NONE || statement->kind >= STATEMENT_CONDITION || least > KINK_CORNER ||
        !quantity_is_global(objective) || expr_has(objective->values.items[0], HAS_EXPECT) ||
        !read_two_points(&from, &to, ledger, proof))
        return false;
    ExprList segment = point_along(dag, from, point_along(dag, to, from, expr_integer(dag, -1)), s);
    Expr u = expr_substitute(dag, objective->values.items[0], calculus->parameters, segment);
    ExprList tests = pieces_tests(dag, u);
    for (size_t i = 0; i < tests.count; i++) {
        if (!breaks_across(calculus, u, tests.items[i], s))
            continue;
        refute_at(conclusion, "F has no gradient somewhere between these points", from);
        conclusion->witness.to = to;
        conclusion_add_step(
            conclusion, dag,
            dag_printf(dag, "On the segment %s, 0 ≤ s ≤ 1, the test %s changes sign once.",
                       expr_list_text(dag, segment), expr_text(dag, tests.items[i])));
        conclusion_add_step(
            conclusion, dag,
            "The two pieces of F are smooth there, and their slopes differ throughout.");
        return true;
    }
    return false;
}

const Rule rule_kink_between = {"kink-between", check_kink_between};
