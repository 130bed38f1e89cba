/* Refutations at one point: a kink of F, a bias of g, or a pole of G. */
#include "calculus/expectation.h"
#include "calculus/requirement.h"
#include "expr/print.h"
#include "expr/transform.h"
#include "proof/regularity/regularity.h"
#include "series/series.h"

static bool guards_operands(Expr e)
{
    return !expr_has(e, HAS_PENDING) || e->kind == EXPR_SELECT || e->kind == EXPR_AT;
}

/* Whether a user's statement evaluates the derivative of F in this parameter, or with NULL in any,
 * at every point of its region. */
static bool differentiates_objective(const Model *model, const Statement *statement, Expr parameter)
{
    for (size_t side = 0; side < 2; side++) {
        g_autoptr(GPtrArray) nodes =
            expr_nodes(side ? statement->rhs : statement->lhs, guards_operands);
        for (guint i = 0; i < nodes->len; i++) {
            Expr node = nodes->pdata[i];
            if (node->kind == EXPR_DERIVATIVE &&
                node->operands[0] == expr_expect(model->dag, model->loss) &&
                (!parameter || node->operands[1] == parameter))
                return true;
        }
    }
    return false;
}

/* Whether a corner on this line is one of a derivative that the user's statement needs. */
static bool is_in_reach(Calculus *calculus, const Model *model, const Statement *statement,
                        ExprList point, ExprList direction)
{
    Expr moved = NULL;
    for (size_t i = 0; i < direction.count; i++) {
        if (moved && !expr_is_zero(direction.items[i]))
            return false;
        moved = expr_is_zero(direction.items[i]) ? moved : model->parameters.items[i];
    }
    Domain region = domain_substitute(model->dag, region_domain(model, statement->region),
                                      model->parameters, point);
    return moved && differentiates_objective(model, statement, moved) &&
           domain_follows(calculus, NULL, region);
}

Kink refuting_kink(Expr *alpha, const Model *model, const Statement *statement)
{
    static const Kink least[STATEMENT_CLAIM + 1] = {
        [STATEMENT_A2] = KINK_NOT_HOLDER,
        [STATEMENT_A3] = KINK_CORNER,
        [STATEMENT_A5] = KINK_STEEP,
        [STATEMENT_LIPSCHITZ] = KINK_NOT_HOLDER,
        [STATEMENT_HOLDER] = KINK_NOT_HOLDER,
        [STATEMENT_L0_L1] = KINK_NOT_HOLDER,
        [STATEMENT_AFFINE_VARIANCE] = KINK_CORNER,
        [STATEMENT_EXPECTED_SMOOTHNESS] = KINK_CORNER,
        [STATEMENT_CONVEX] = KINK_JUMP,
    };
    bool is_lipschitz =
        statement->kind == STATEMENT_LIPSCHITZ || statement->kind == STATEMENT_L0_L1;
    *alpha = is_lipschitz ? expr_integer(model->dag, 1) : model->alpha;
    if (statement->kind >= STATEMENT_CONDITION && differentiates_objective(model, statement, NULL))
        return KINK_CORNER;
    return least[statement->kind];
}

static bool read_line(ExprList *point, ExprList *direction, Ledger *ledger, const Proof *proof)
{
    Calculus *calculus = derived_calculus(ledger_derived(ledger));
    size_t count = calculus->parameters.count;
    if (!are_constants(calculus, proof->hints, 2 * count))
        return false;
    *point = (ExprList){proof->hints.items, count};
    *direction = (ExprList){proof->hints.items + count, count};
    return true;
}

static bool check_kink_rule(Conclusion *conclusion, Ledger *ledger, const Statement *statement,
                            const Proof *proof)
{
    static const char *const findings[][2] = {
        [KINK_NOT_HOLDER] = {"∇F is not Hölder with exponent %s near this point",
                             "its slopes at two points that tend to 0 differ by more than any "
                             "multiple of their distance to that power"},
        [KINK_STEEP] = {"∇F is not Hölder with exponent %s at this point",
                        "its slopes near 0 spread by more than any multiple of |h| to that power"},
        [KINK_CORNER] = {"F has no gradient at this point",
                         "a second difference with step h, divided by h, does not tend to 0"},
        [KINK_JUMP] = {"F jumps at this point", "it does not tend to its value at 0"},
    };
    Dag *dag = ledger_dag(ledger);
    Expr alpha;
    ExprList point, direction;
    Kink least = refuting_kink(&alpha, ledger_model(ledger), statement);
    if (least == KINK_NONE || !read_line(&point, &direction, ledger, proof))
        return false;
    if (statement->kind >= STATEMENT_CONDITION &&
        !is_in_reach(derived_calculus(ledger_derived(ledger)), ledger_model(ledger), statement,
                     point, direction))
        return false;
    Kink kink = check_kink(ledger_derived(ledger), point, direction, alpha);
    if (kink < least)
        return false;
    g_autoptr(GString) reason = g_string_new(findings[kink][0]);
    g_string_replace(reason, "%s", expr_text(dag, alpha), 1);
    refute_at(conclusion, dag_printf(dag, "%s", reason->str), point);
    conclusion_add_step(conclusion, dag,
                        dag_printf(dag, "Consider F at %s + h·%s. As h → 0, %s.",
                                   expr_list_text(dag, point), expr_list_text(dag, direction),
                                   findings[kink][1]));
    conclusion_add_step(
        conclusion, dag,
        statement->kind == STATEMENT_CONVEX
            ? "A finite convex function is continuous."
            : dag_printf(dag, "So %s, which the statement rules out.", conclusion->reason));
    suggest_alpha(conclusion, ledger, statement);
    return true;
}

/* Its values at a place, if they are shown to be right there. */
static bool values_at(ExprList *values, Calculus *calculus, const Quantity *quantity,
                      ExprList place)
{
    Dag *dag = calculus->dag;
    Domain domain = quantity->off_switches ? domain_join(dag, quantity->domain, quantity->switches)
                                           : quantity->domain;
    if (quantity->obstacle ||
        !domain_follows(calculus, NULL,
                        domain_substitute(dag, domain, calculus->parameters, place)))
        return false;
    *values = expr_substitute_all(dag, quantity->values, calculus->parameters, place);
    return true;
}

static bool check_bias(Conclusion *conclusion, Ledger *ledger, const Statement *statement,
                       const Proof *proof)
{
    Derived *derived = ledger_derived(ledger);
    Calculus *calculus = derived_calculus(derived);
    Dag *dag = calculus->dag;
    ExprList means, slopes;
    if (statement->kind != STATEMENT_A3 ||
        !are_constants(calculus, proof->hints, calculus->parameters.count) ||
        !values_at(&means, calculus, derived_mean_gradient(derived), proof->hints) ||
        !values_at(&slopes, calculus, derived_gradient(derived), proof->hints))
        return false;
    for (size_t i = 0; i < means.count; i++) {
        if (!holds_given(calculus, NULL, expr_sub(dag, means.items[i], slopes.items[i]),
                         SIGNS_NONZERO))
            continue;
        refute_at(conclusion, "g is biased: E g ≠ ∇F at this point", proof->hints);
        conclusion_add_step(
            conclusion, dag,
            dag_printf(
                dag, "At θ = %s, the component for %s is %s in E g and %s in ∇F, and these differ.",
                expr_list_text(dag, proof->hints), calculus->parameters.items[i]->name,
                expr_text(dag, means.items[i]), expr_text(dag, slopes.items[i])));
        return true;
    }
    return false;
}

static bool check_unbounded_moment(Conclusion *conclusion, Ledger *ledger,
                                   const Statement *statement, const Proof *proof)
{
    const Model *model = ledger_model(ledger);
    Calculus *calculus = derived_calculus(ledger_derived(ledger));
    Dag *dag = model->dag;
    ExprList point, direction, values;
    if (statement->kind != STATEMENT_A4 || !read_line(&point, &direction, ledger, proof))
        return false;
    ExprList curve = point_along(dag, point, direction, expr_power_si(dag, model->t, -1));
    Quantity moment = *derived_moment(ledger_derived(ledger));
    Domain domain = domain_settle(calculus, NULL,
                                  domain_substitute(dag, moment.domain, model->parameters, curve));
    moment.domain = (Domain){0};
    g_autoptr(Expander) expander = expander_new(dag, model->t, false);
    if (!values_at(&values, calculus, &moment, curve) || !series_domain_holds(expander, domain) ||
        series_asymptote(expander, with_closed_means(calculus, values.items[0])).limit !=
            LIMIT_PLUS_INF)
        return false;
    refute_at(conclusion, "G is unbounded near a point", curve);
    conclusion->witness.is_curve = true;
    conclusion->witness.limit = "inf";
    conclusion_add_step(conclusion, dag,
                        dag_printf(dag, "Along θ = %s, which stays in a ball, G = %s tends to ∞.",
                                   expr_list_text(dag, curve), expr_list_text(dag, values)));
    return true;
}

const Rule rule_kink = {"kink", check_kink_rule};
const Rule rule_bias = {"bias", check_bias};
const Rule rule_unbounded_moment = {"unbounded-moment", check_unbounded_moment};
