#include "proof/regularity/region.h"

#include "calculus/kink.h"

ExprList place_variables(const Model *model, const Statement *statement)
{
    g_autoptr(GPtrArray) variables = g_ptr_array_new();
    for (size_t i = 0; i < model->parameters.count; i++)
        array_push(variables, model->parameters.items[i]);
    for (size_t i = 0; i < statement->region.range_count; i++) {
        if (statement->region.ranges[i].variable->role == ROLE_SYMBOL)
            array_push_new(variables, statement->region.ranges[i].variable);
    }
    return expr_list_of(model->dag, variables);
}

Expr room_in_ball(const Model *model, Expr radius, ExprList point)
{
    Dag *dag = model->dag;
    ExprList offset = point_along(dag, point, model->center, expr_integer(dag, -1));
    return expr_sub(dag, expr_power_si(dag, radius, 2),
                    expr_dot(dag, offset.items, offset.items, offset.count));
}

static Domain with_room(Dag *dag, Domain domain, Expr room)
{
    return domain_require(
        dag, domain, (Requirement){room, SIGNS_NONNEGATIVE, FAILURE_UNKNOWN, "outside the region"});
}

Domain region_domain(const Model *model, Region region)
{
    Dag *dag = model->dag;
    Domain domain = {0};
    for (size_t i = 0; i < region.range_count; i++) {
        Range range = region.ranges[i];
        if (range.lo)
            domain = with_room(dag, domain, expr_sub(dag, range.variable, range.lo));
        if (range.hi)
            domain = with_room(dag, domain, expr_sub(dag, range.hi, range.variable));
    }
    return region.radius
               ? with_room(dag, domain, room_in_ball(model, region.radius, model->parameters))
               : domain;
}

Domain domain_of_values(Dag *dag, const Quantity *quantity)
{
    return quantity->off_switches ? domain_join(dag, quantity->domain, quantity->switches)
                                  : quantity->domain;
}
