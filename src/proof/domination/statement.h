/* Statements as problems, and the rules that prove them so. */
#pragma once
#include "proof/domination/problem.h"
#include "proof/goal.h"

/* A statement with constants holds if `domain` does throughout the problem's scope, and the problem
 * has an answer. */
typedef struct {
    const Goal *goal;
    Problem problem;
    Domain domain;
} Posed;

/* False if the statement has no such form. */
bool pose_statement(Posed *posed, Ledger *ledger, const Statement *statement);

/* The variables of lhs and the terms. */
ExprList problem_variables(const Problem *problem);

/* Premises: that the goal's domain holds, and the proof of its problem. With one constant, the
 * hints may be a value for each of `problem_variables`, where the best constant is approached. */
extern const Rule rule_domination;

/* Expected smoothness, one draw at a time. Premises: the answers for `bound_samplewise`. */
extern const Rule rule_samplewise;

/* Sets C0 and C1 for E |g|^2 <= C0 + C1 F, given that F is finite. C0 may be negative. Returns how
 * it argues, or NULL if it fails. */
const char *bound_samplewise(Expr constants[2], Ledger *ledger, Solver solver);
