/* Proofs of problems by the growth calculus, case by case. */
#pragma once
#include "proof/domination/growth.h"
#include "proof/domination/problem.h"

/* The premise of PROOF_GROWTH is a split or a case; or PROOF_CONSTANTS, as an answer to
 * `growth_case_problem`. */
#define PROOF_SPLIT "split"       /* hints: a test and signs; premises: with them, and without */
#define PROOF_CASE "case"         /* premises: relations */
#define PROOF_RELATION "relation" /* hints: terms with a sum >= 0; premise: why, unless it is 0 */

/* As `check_problem`, for a proof of that form; but a constant may have failed to be rational. */
const Expr *check_growth(const Problem *problem, const Proof *proof, Conclusion *account);

/* The growth calculus, set up for one case of a problem. The gauge W is the sum of the cell's
 * parts after the first, which is lhs. */
typedef struct {
    Cell *cell;
    Comparisons *general;
    Growth *growth;
    bool has_unit; /* whether the problem has a term that can take up a constant */
} GrowthCase;

/* lhs, and then weights[i] (terms[i] + s_i) for each weight > 0, where the least s_i >= 0 that
 * ranges allow makes that >= 0. Empty if a term has no such s_i, or a weight is no rational >= 0.
 */
ExprList problem_parts(const Problem *problem, ExprList weights);

GrowthCase growth_case_new(const Problem *problem, const Scope *scope, ExprList parts,
                           Budget *budget);
void growth_case_clear(GrowthCase *growth_case);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GrowthCase, growth_case_clear)

/* The bound a + b W on lhs, if the calculus has one so far; without a unit, a is 0. */
Majorant growth_case_bound(const GrowthCase *growth_case);

/* lhs <= a on the cell; or without a unit, lhs <= b W. */
Problem growth_case_problem(const GrowthCase *growth_case);

/* What a relation's premise must show to be >= 0. */
Expr relation_sum(Dag *dag, ExprList terms);
