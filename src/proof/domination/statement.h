/* Statements as problems, and the rule that proves them so. */
#pragma once
#include "proof/domination/problem.h"
#include "proof/goal.h"

/* An inequality holds if `domain` does throughout the problem's scope, and the problem
 * has an answer. */
typedef struct {
    const Goal *goal;
    Problem problem;
    Domain domain;
} Posed;

/* False if the statement has no such form. */
bool pose_statement(Posed *posed, Ledger *ledger, const Statement *statement);

/* Premises: that the goal's domain holds, and the proof of its problem, which for a claim is
 * PROOF_KNOWN. With one constant, the hints may be a value for each of `problem_variables`, where
 * the best constant is approached. */
extern const Rule rule_domination;
