#include "enclose/unknowns.h"
#include "expr/transform.h"

#include <string.h>

static const char unknown_name[] = "unknown in a range";

Expr unknown_new(Unknowns *unknowns, Value range, Signs signs)
{
    Dag *dag = unknowns->frame->values->dag;
    Expr unknown = expr_variable(dag, ROLE_RANDOM, unknowns->count++, unknown_name, signs);
    frame_bind(unknowns->frame, unknown, range);
    return unknown;
}

static Expr renew_rule(ExprMap *map, Expr node, void *context)
{
    (void)map;
    Unknowns *unknowns = context;
    if (node->kind == EXPR_VARIABLE && strcmp(node->name, unknown_name) == 0)
        return unknown_new(unknowns, lower(unknowns->frame, node), node->signs);
    return expr_has(node, HAS_RANDOM) && node->count > 0 ? NULL : node;
}

Expr unknowns_renew(Unknowns *unknowns, Expr e)
{
    g_autoptr(ExprMap) map = expr_map_new(unknowns->frame->values->dag, renew_rule, unknowns);
    return expr_map_apply(map, e);
}
