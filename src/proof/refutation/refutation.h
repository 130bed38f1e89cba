/* The ways in which a demand can fail. The search asks these same questions before it submits.
 *
 * `values` has one item for each variable of the demand. Nothing about it is assumed. */
#pragma once
#include "proof/refutation/demand.h"
#include "series/series.h"

extern const Rule rule_point, rule_curve, rule_root, rule_limit;

/* Whether the demand fails at these constants, whatever its own constants are. */
bool point_refutes(const Demand *demand, ExprList values);
const Proof *point_proof(const Demand *demand, ExprList values);

/* Encloses `e` at such a point, at a precision that rises until the enclosure is tight; an integral
 * only to a few digits. False if `e` is not shown to be defined there. */
bool point_enclose(Interval *range, const Demand *demand, Expr e, ExprList values);

/* Encloses the two sides of a demand that `point_refutes`, until the enclosures show it: they are
 * disjoint, unless the sides are equal. False if the precision runs out first. */
bool point_separate(Interval *left, Interval *right, const Demand *demand, ExprList values);

/* `text`, followed by the values of the demand's random variables, if it has any. */
const char *demand_with_outcome(const Demand *demand, const char *text, ExprList values);

/* A witness with only its place filled in. */
Witness demand_witness_at(const Demand *demand, ExprList values);

/* Whether, along these functions of the model's t, no constants satisfy the demand for large t. */
bool curve_refutes(const Demand *demand, Expander *expander, ExprList values);
Expander *curve_expander(Ledger *ledger, bool integers);
/* `direction` is for `demand_in_direction`, or empty. */
const Proof *curve_proof(const Demand *demand, ExprList values, ExprList direction, bool integers);

/* Equations whose common zeros are zeros of every term; empty if no such are seen. Of the factors
 * of a product, one that may vanish on `box` is chosen, or the first if `box` is NULL. */
ExprList root_equations(const Demand *demand, const Interval *box);

/* Whether the box center +- radii holds a point where every term is 0 and the demand fails. As many
 * radii must be positive as there are equations. */
bool root_refutes(const Demand *demand, ExprList center, ExprList radii);
const Proof *root_proof(const Demand *demand, ExprList center, ExprList radii);

/* `family` is a curve in t for each value of the parameters. The result is the demand on those
 * values that is left when this one is divided by `scale` and t grows; NULL if that is not found.
 */
const Demand *demand_in_limit(Expr *scale, const Demand *demand, Expander *expander,
                              ExprList family);
/* `in_limit` is a proof by a point or a root, for that demand. */
const Proof *limit_proof(const Demand *demand, ExprList family, const Proof *in_limit);
