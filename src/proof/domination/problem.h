/* The question that all rules of this family come down to, and the check of its answers. */
#pragma once
#include "proof/inequality/scope.h"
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

Expr problem_lower_end(const Problem *problem, Expr e); /* a rational below `e` there, or invalid */

ExprList problem_sides(const Problem *problem); /* the terms, and then lhs */
ExprList problem_variables(const Problem *problem);

/* The forms of a proof. */
#define PROOF_CONSTANTS "constants" /* hints: the constants; premise: for `check_sign` */
#define PROOF_GROWTH "growth"       /* hints: a weight for each term; premise: see growth_proof.h */
#define PROOF_MOVED "moved"         /* hints: constants; premise: for `problem_after_moving` */

bool proof_has_form(const Proof *proof, const char *rule, size_t hints, size_t premises);

/* The rational constants that `proof` establishes, one for each term; NULL if it is no proof, or is
 * NULL. The main steps are added to `account`, unless that is NULL. The DAG owns the result. */
const Expr *check_problem(const Problem *problem, const Proof *proof, Conclusion *account);

/* How a sound proof argues, in a few words. */
const char *problem_proof_method(Dag *dag, const Proof *proof);

/* lhs - sum of constants[i] terms[i]. */
Expr problem_excess(const Problem *problem, const Expr *constants);

/* That excess against the one term `unit`. It serves where a term is not bounded below. */
Problem problem_after_moving(const Problem *problem, const Expr *constants, size_t unit);

/* The first term that is shown to stay above a positive number; else the count of terms. */
size_t problem_unit(const Problem *problem);
