/* What the rules of this folder share. */
#pragma once
#include "proof/refutation/refutation.h"

/* A proof's bytes are the number of its demand, low byte first, and one flag. */
const Proof *refutation_proof(const Demand *demand, const char *rule, ExprList first,
                              ExprList second, bool flag);

/* The demand of such a proof, and its hints, split after one for each variable; or NULL. */
const Demand *refutation_read(ExprList *first, ExprList *second, bool *flag, Ledger *ledger,
                              const Statement *statement, const Proof *proof);

/* `with_closed_means`, unless the case has a table, for which that gains nothing. */
Expr with_means_closed(Ledger *ledger, Expr e);

/* `e` at these values, where its expectations may have closed forms that they lack elsewhere. It is
 * right where the demand's domain holds. */
Expr demand_value_at(const Demand *demand, Expr e, ExprList values);

/* The signs of a term with which no constant helps the demand's lhs. */
static inline Signs unhelpful_signs(const Demand *demand)
{
    return demand->relation == SIGNS_ZERO ? SIGNS_ZERO : SIGNS_NONPOSITIVE;
}

/* Sets the verdict, the place of the witness, and the steps that lead to the demand. */
void refutation_begin(Conclusion *conclusion, const Demand *demand, ExprList values);

const char *place_text(const Demand *demand, ExprList values); /* "θ = [t, 0], φ = [t, 1]" */
const char *interval_text(Dag *dag, const Interval *x);        /* "2", or "in [1.5, 1.50001]" */

const char *curve_reason(const Demand *demand); /* "‖∇²F‖ is unbounded" */
Expr largest_radius(Dag *dag, ExprList radii);
