/* The form of a proof by rows, for table entries and verdicts alike. */
#pragma once
#include "proof/rows/problem.h"

enum { PIECES_LIMIT = 256 };

typedef struct {
    ExprList claims; /* the constants that a verdict states */
    size_t pieces;   /* 0 if the upper bound holds on all of space */
    Place place;
    ExprList multipliers; /* for the oracle */
    const Proof *caps;    /* hints: ridge, order, side (-1 or 1), bound; a premise for each four */
} Evidence;

const Proof *evidence_to_proof(Dag *dag, const char *rule, const Evidence *evidence);
bool evidence_of_proof(Evidence *evidence, const Proof *proof); /* false if it is malformed */

/* The ball about the model's centre, or all of space without a `radius` or pieces. It has those of
 * the caps that their premises prove. */
Ball evidence_ball(const RidgeProblem *problem, const Evidence *evidence, Expr radius);

#define ROWS_ENTRY_RULE "rows.entry"

/* As `check_entry`, for a proof with this rule. */
bool check_entry_by_rows(Ledger *ledger, const Entry *entry);
