/* Inequalities that a statement implies. To break one of them is to refute the statement. */
#pragma once
#include "proof/ledger.h"

/* For some constants C_i >= 0, lhs - (sum of C_i terms[i]) has a sign in `relation` at all values
 * of `variables` that satisfy `domain`. */
typedef struct {
    Ledger *ledger;
    const Statement *statement;
    uint16_t index; /* among the demands of the statement */

    /* The parameters, the statement's own variables, random variables, and then, for a demand on
     * pairs, a second copy of the parameters. */
    ExprList variables;
    size_t own_count, partner_count;
    const char *outcome; /* "y = 1", for random variables that were set; or NULL */
    bool discrete;       /* some random variable takes only whole values */

    Expr lhs;
    ExprList terms;
    const char *const *names; /* of the constants */
    Signs relation;
    Domain domain;           /* free of random variables that are not among `variables` */
    bool local;              /* the constants may depend on a ball, so a curve must stay in one */
    const Interval *infimum; /* contains F_star, if that occurs; else NULL */

    Expr left, right;                 /* a user's two sides, with their constants; else NULL */
    const char *lhs_text, *rhs_text;  /* "‖∇²F‖" and "L0 + L1 ‖∇F‖" */
    const char *const *justification; /* why the statement implies it; ended by NULL */
} Demand;

/* Demands are numbered from 0, the simplest first. `demand_of` gives NULL for a number whose demand
 * cannot be formed for this case. The DAG owns the result. */
size_t demand_count(Ledger *ledger, const Statement *statement);
const Demand *demand_of(Ledger *ledger, const Statement *statement, size_t index);

bool demand_is_on_pairs(const Statement *statement, size_t index); /* without forming it */
void demand_name_sides(Demand *demand, StatementKind built_in);    /* as in its first demand */
Expr points_distance(Dag *dag, ExprList a, ExprList b);

static inline size_t demand_base_count(const Demand *demand)
{
    return demand->variables.count - demand->partner_count;
}

/* The matrix whose top eigenvalue or norm is a term of the demand's lhs, or of minus one of its
 * terms; NULL if there is none. */
Expr demand_eigenvalue(const Demand *demand);

/* A weaker demand, in which that eigenvalue is replaced by the Rayleigh quotient of `direction`.
 * NULL unless there is one and the direction fits: rational, and not zero. */
const Demand *demand_in_direction(const Demand *demand, ExprList direction);
