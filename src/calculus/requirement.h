/* Domains in their simplest form. */
#pragma once
#include "calculus/assumption.h"

/* The domain with random requirements replaced by what they ask of the parameters, where that can
 * be said, and without those that provably hold given `known` and the earlier ones. It may lose
 * boundary points, through requirements whose failure says nothing. */
Domain domain_settle(Calculus *calculus, const Assumption *known, Domain domain);

/* Whether every requirement provably holds given `known`. */
bool domain_follows(Calculus *calculus, const Assumption *known, Domain domain);

/* Likewise for one, which is tried in each branch of its guards too. */
bool follows_by_cases(Calculus *calculus, const Assumption *known, Requirement requirement);

/* What `result` needs to be defined and is not shown to have where `known` holds and `source` is
 * defined. A rewriting that moves a term out of its branch may lose points, and at those any claim
 * about the formula would hold vacuously. */
Domain domain_lost(Calculus *calculus, const Assumption *known, Expr source, Expr result);

/* The same requirements, with each failure of kind `from` now of kind `to`. A divergence
 * counts as FAILURE_INFINITE, which it may be. */
Domain domain_reread(Dag *dag, Domain domain, Failure from, Failure to);

/* Where every division, root and logarithm that `e` evaluates is defined. */
Domain domain_of(Dag *dag, Expr e);
