/* The rules for A2, A3 and A4, and for statements about what does not exist. */
#pragma once
#include "calculus/kink.h"
#include "proof/ledger.h"
#include "proof/regularity/region.h"

/* No hints. An optional premise, for `check_domain`, shows that `assumed_domain` is everywhere. */
extern const Rule rule_holder_gradient, rule_unbiased, rule_bounded_moment;

/* What the proof of A2, A3 or A4 still needs to hold everywhere; NULL if there is no such proof. */
const Domain *assumed_domain(Ledger *ledger, const Statement *statement);

/* The hints are a point and then a direction, for `check_kink`. */
extern const Rule rule_kink;

/* The hints are two points, between which F has a corner or a jump. */
extern const Rule rule_kink_between;

/* The weakest kink that refutes the statement, and the exponent it is meant for; or KINK_NONE. */
Kink refuting_kink(Expr *alpha, const Model *model, const Statement *statement);

/* The hints are a point at which E g is not the gradient. */
extern const Rule rule_bias;

/* The hints are a point and a direction from which G tends to infinity. */
extern const Rule rule_unbounded_moment;

/* The hints are a place: a point, and values of a statement's own variables. Then come either
 * values of the random variables of one requirement, or a second place between which and the first
 * the requirement changes sign. The bytes are the referent, and the requirement's index. */
extern const Rule rule_nonexistent, rule_sign_change;

/* Something that a statement speaks of, and that must be finite throughout its region. */
typedef struct {
    const char *name; /* "F" */
    Domain domain;
} Referent;

/* False if the statement has no referent of this number. They are numbered from 0. */
bool referent_of(Referent *referent, Ledger *ledger, const Statement *statement, size_t index);

const Proof *nonexistence_proof(Dag *dag, const Rule *rule, ExprList hints, size_t referent,
                                size_t requirement);

/* Adds to a refutation of A2 or A4 the exponents for which it holds, if any is known. */
void suggest_alpha(Conclusion *conclusion, Ledger *ledger, const Statement *statement);

/* Sets the verdict, the reason and the witness's point. */
void refute_at(Conclusion *conclusion, const char *reason, ExprList point);

/* False unless the hints are two constants for each parameter. */
bool read_two_points(ExprList *first, ExprList *second, Ledger *ledger, const Proof *proof);

/* Whether E |g|^2, and so the variance, is shown to be +inf at these constants. */
bool second_moment_is_infinite(Ledger *ledger, ExprList point);
