/* The question that all rules of this family come down to, and the check of its answers. */
#pragma once
#include "proof/domination/growth.h"
#include "proof/ledger.h"

/* Wanted: constants C_i >= 0 with lhs <= sum of C_i terms[i] at each point of the scope where all
 * of these are defined; almost surely, if they are random. */
typedef struct {
    Derived *derived;
    Scope scope;
    Expr lhs;
    ExprList terms;
    Expr gap; /* F - F_lb, which is then defined and >= 0 throughout the scope; or NULL */
} Problem;

/* The scope, with that fact about the gap if it bears on a term. */
Scope problem_scope(const Problem *problem);

/* The forms of a proof. Only the first two stand at its root; PROOF_CONSTANTS may
 * also settle a case, as an answer to `growth_case_problem`. */
#define PROOF_CONSTANTS "constants" /* hints: the constants; premise: for `check_sign` */
#define PROOF_GROWTH "growth"       /* hints: a weight for each term; premise: a case or a split */
#define PROOF_SPLIT                                                                                \
    "split"               /* hints: a test and signs; premises: where it has them, and has not     \
                           */
#define PROOF_CASE "case" /* premises: relations */
#define PROOF_RELATION "relation" /* hints: terms with a sum >= 0; premise: why, unless it is 0 */

/* The rational constants that `proof` establishes, one for each term; NULL if it is no proof, or is
 * NULL. The main steps are added to `account`, unless that is NULL. The DAG owns the result. */
const Expr *check_problem(const Problem *problem, const Proof *proof, Conclusion *account);

/* How a sound proof argues, in a few words. */
const char *problem_proof_method(Dag *dag, const Proof *proof);

/* lhs - sum of constants[i] terms[i]. */
Expr problem_excess(const Problem *problem, const Expr *constants);

/* The first term that is shown to stay above a positive number; else the count of terms. */
size_t problem_unit(const Problem *problem);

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

/* Answers problems for the rules that pose several: by search, or from the premises of a proof. */
typedef struct {
    const Expr *(*solve)(void *context, const Problem *problem); /* as `check_problem` */
    void *context;
} Solver;

/* Takes the premises of `proof` in turn, from `next` on. A premise that is no proof answers NULL.
 */
typedef struct {
    const Proof *proof;
    size_t next;
} Replay;
Solver solver_replaying(Replay *replay);
