/* The forms of an entry's proof.
 *
 * "table": a premise for each requirement of the subject's domain; then, unless the outer end is
 * infinite or the ledger's, one for `check_maximum`.
 *
 * "margin": a requirement holds, as s * value <= b throughout. The hints are s = +-1 and the
 * rational b, and the premise is for `check_maximum`. Any other proof of a requirement is for
 * `check_domain`.
 *
 * "infinite": the hints are a point of the ball at which a requirement fails, so the entry is +inf.
 *
 * "kink": the hints are a point of the ball and a direction, for `check_kink`, so L is +inf.
 *
 * "unbounded": the hints are two points of the ball. From the second towards the first, the
 * maximand tends to +inf. The premises are as in "table", for the domain of F. */
#pragma once
#include "proof/inequality/scope.h"
#include "proof/table/subject.h"

#define RULE_TABLE "table"
#define RULE_MARGIN "margin"
#define RULE_INFINITE "infinite"
#define RULE_KINK "kink"
#define RULE_UNBOUNDED "unbounded"

/* The maximand for a proof "margin". */
Maximand margin_maximand(Dag *dag, const Subject *subject, Expr value, slong side);

/* Whether side * value <= bound gives the value one of `signs`. */
bool margin_suffices(slong side, const arf_t bound, Signs signs);

Scope scope_of_ball(Ledger *ledger, const Subject *subject, const Deadline *deadline);
