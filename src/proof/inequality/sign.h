/* The checker for "e has these signs throughout a scope". Its rules are in docs/rules/. */
#pragma once
#include "proof/inequality/scope.h"
#include "proof/ledger.h"

/* True only if `proof` shows that `e` has one of `signs` at each point of the scope where `e` is
 * defined (almost surely, if it is random). That `e` is defined is for `check_domain` to show. An
 * expectation counts as defined where it converges absolutely. `proof` may be NULL or damaged.
 * The main steps are added to `account`, unless that is NULL. */
bool check_sign(const Scope *scope, Expr e, Signs signs, const Proof *proof, Conclusion *account);

/* True only if `proof` shows that every requirement holds throughout the scope. */
bool check_domain(const Scope *scope, Domain domain, const Proof *proof);

/* What an accepted proof rests on: "monotonicity and interval arithmetic". */
const char *sign_proof_methods(Dag *dag, const Proof *proof);
