/* Refutations by a kink of F at one point. */
#include "calculus/requirement.h"
#include "expr/print.h"
#include "expr/transform.h"
#include "proof/regularity/regularity.h"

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

static const char *kink_reason(Dag *dag, Kink kink, Expr alpha)
{
    if (kink >= KINK_CORNER)
        return kink == KINK_JUMP ? "F jumps at this point" : "F has no gradient at this point";
    return dag_printf(dag, "∇F is not Hölder with exponent %s %s this point", expr_text(dag, alpha),
                      kink == KINK_STEEP ? "at" : "near");
}

/* What F does on the line. */
static const char *kink_finding(Kink kink)
{
    switch (kink) {
    case KINK_JUMP:
        return "it does not tend to its value at 0";
    case KINK_CORNER:
        return "a second difference with step h, divided by h, does not tend to 0";
    case KINK_STEEP:
        return "its slopes near 0 spread by more than any multiple of |h| to that power";
    default:
        return "its slopes at two points that tend to 0 differ by more than any multiple of their "
               "distance to that power";
    }
}

static bool check_kink_rule(Conclusion *conclusion, Ledger *ledger, const Statement *statement,
                            const Proof *proof)
{
    Dag *dag = ledger_dag(ledger);
    Expr alpha;
    ExprList point, direction;
    Kink least = refuting_kink(&alpha, ledger_model(ledger), statement);
    if (least == KINK_NONE || !read_two_points(&point, &direction, ledger, proof))
        return false;
    if (statement->kind >= STATEMENT_CONDITION &&
        !is_in_reach(derived_calculus(ledger_derived(ledger)), ledger_model(ledger), statement,
                     point, direction))
        return false;
    Kink kink = check_kink(ledger_derived(ledger), point, direction, alpha);
    if (kink < least)
        return false;
    refute_at(conclusion, kink_reason(dag, kink, alpha), point);
    conclusion_add_step(conclusion, dag,
                        dag_printf(dag, "Consider F at %s + h·%s. As h → 0, %s.",
                                   expr_list_text(dag, point), expr_list_text(dag, direction),
                                   kink_finding(kink)));
    conclusion_add_step(
        conclusion, dag,
        statement->kind == STATEMENT_CONVEX
            ? "A finite convex function is continuous."
            : dag_printf(dag, "So %s, which the statement rules out.", conclusion->reason));
    suggest_alpha(conclusion, ledger, statement);
    return true;
}

const Rule rule_kink = {"kink", check_kink_rule};
