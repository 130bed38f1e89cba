/* Whether a ball lies in the domain of a quantity. */
#pragma once
#include "proof/table/entry_rules.h"
#include "search/effort.h"

/* Appends a proof for each requirement, up to the first that is not shown to hold throughout the
 * ball. Returns that one, or NULL. */
const Requirement *find_domain_on_ball(GPtrArray *proofs, Ledger *ledger, const Subject *subject,
                                       Domain domain, const Effort *effort);

/* A point for which `failure_at` gives a requirement, sought where `suspect` is nearest to failing;
 * or empty. */
ExprList find_failure(Dag *dag, const Subject *subject, const Requirement *suspect,
                      const Effort *effort);

/* The point with the simplest fractions near `point`. */
ExprList simplest_point_near(Dag *dag, const Maximand *ball, ExprList point);
