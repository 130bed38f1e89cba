/* The places of which a statement speaks. */
#pragma once
#include "calculus/derived.h"

/* The parameters, and then the statement's own variables in the order of its ranges. */
ExprList place_variables(const Model *model, const Statement *statement);

/* radius^2 - |point - centre|^2 */
Expr room_in_ball(const Model *model, Expr radius, ExprList point);

/* Requirements that hold exactly on the region. */
Domain region_domain(const Model *model, Region region);

/* Where a quantity without an obstacle exists and equals its values. */
Domain domain_of_values(Dag *dag, const Quantity *quantity);
