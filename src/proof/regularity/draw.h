/* Moments of g bounded through one draw, whatever their closed form. */
#pragma once
#include "proof/ledger.h"

/* Each component of g (for the variance, of its random part) is one of `shapes` times a factor
 * that is free of the parameters. */
typedef struct {
    ExprList shapes;  /* distinct; empty if the rule does not apply to the statement */
    ExprList weights; /* for each shape, the sum of the squares of its factors */
} DrawParts;

DrawParts draw_parts(Ledger *ledger, const Statement *statement);

/* For `bounded_moment` and `bounded_variance`. The hints are a lower and an upper bound on each
 * shape, and the premises their proofs for `check_sign`. */
extern const Rule rule_bounded_draw;
