/* Proofs by the growth calculus, in as many cases as it takes. */
#pragma once
#include "proof/domination/problem.h"

/* A proof of the form PROOF_GROWTH with these weights, or NULL. */
const Proof *find_growth(const Problem *problem, ExprList weights, Budget *budget);
