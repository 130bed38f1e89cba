/* Where an expression means what it says. */
#pragma once
#include "expr/expr.h"

/* What is known at a point where a requirement fails and all earlier ones hold. */
typedef enum {
    FAILURE_UNKNOWN,   /* nothing: only the formula stops being valid */
    FAILURE_UNDEFINED, /* the quantity does not exist */
    FAILURE_INFINITE,  /* it is +inf */
    FAILURE_DIVERGENT, /* one of these two: a mean diverges, and its integrand's sign is open */
} Failure;

/* `value` has one of `signs`; almost surely, if it is random. A requirement that arises in a branch
 * is a select that is harmless in the others. */
typedef struct {
    Expr value;
    Signs signs;
    Failure failure;
    const char *reason; /* for users: "log(x + 5) needs x + 5 > 0" */
} Requirement;

/* All of them, in order: each value is defined where the earlier ones hold. {0} is everywhere. */
typedef struct {
    const Requirement *items;
    size_t count;
} Domain;

/* Both leave out repeats, and what the structure of the value already guarantees. */
Domain domain_require(Dag *dag, Domain domain, Requirement requirement);
Domain domain_join(Dag *dag, Domain first, Domain second);

/* The domain of a branch that is taken only where `test` has one of `signs`. */
Domain domain_in_branch(Dag *dag, Domain domain, Expr test, Signs signs);
Domain domain_substitute(Dag *dag, Domain domain, ExprList from, ExprList to);
