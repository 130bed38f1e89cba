#include "proof/table/invariance.h"

#include "algebra/normal.h"
#include "expr/primitive.h"
#include "expr/transform.h"

typedef struct {
    Dag *dag;
    ExprList variables, velocities;
    uint64_t variable_bits;
    size_t hidden;
    bool holds;
} Flow;

static bool is_analytic_operation(Expr node)
{
    return node->kind == EXPR_SUM || node->kind == EXPR_PRODUCT || node->kind == EXPR_VARIABLE ||
           (node->kind == EXPR_APPLY && !node->primitive->pieces);
}

/* `e` must be analytic wherever it is regular, so that it is constant if its derivative is 0. */
static bool has_no_drift(const Flow *flow, Expr e)
{
    Dag *dag = flow->dag;
    ExprList gradient = expr_gradient(dag, e, flow->variables);
    Expr drift = expr_dot(dag, gradient.items, flow->velocities.items, gradient.count);
    return expr_is_valid(drift) && algebra_is_zero(dag, drift);
}

/* A switch or an expectation is constant if its operands are; then a symbol stands for it. */
static Expr hide_constant_node(ExprMap *map, Expr node, void *context)
{
    Flow *flow = context;
    if (!flow->holds || !(node->variables & flow->variable_bits))
        return node;
    if (is_analytic_operation(node))
        return NULL;
    ExprList operands = {node->operands, node->count};
    if (node->kind == EXPR_NORM)
        operands =
            EXPR_LIST(flow->dag, expr_dot(flow->dag, node->operands, node->operands, node->count));
    for (size_t i = 0; flow->holds && i < operands.count; i++) {
        Expr analytic = expr_map_apply(map, operands.items[i]);
        flow->holds = flow->holds && has_no_drift(flow, analytic);
    }
    return expr_variable(flow->dag, ROLE_SYMBOL, flow->hidden++, "(hidden)", node->signs);
}

bool is_constant_along(Dag *dag, Expr e, ExprList variables, ExprList velocities)
{
    Flow flow = {dag, variables, velocities, .holds = true};
    for (size_t i = 0; i < variables.count; i++)
        flow.variable_bits |= variables.items[i]->variables;
    g_autoptr(ExprMap) map = expr_map_new(dag, hide_constant_node, &flow);
    Expr analytic = expr_map_apply(map, e);
    return flow.holds && has_no_drift(&flow, analytic);
}
