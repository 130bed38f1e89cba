/* Moments of g bounded through one draw, whatever their closed form. */
#pragma once
#include "proof/ledger.h"

/* shape times factor, where the factor is free of the parameters and defined everywhere */
typedef struct {
    Expr shape, factor;
} Shaped;

Shaped draw_split(Dag *dag, Expr e);

/* A rational bound on the size of each shape, or NULL. The hints of `proof` are a lower and an
 * upper bound on each shape, and the premises their proofs for `check_sign`. */
const Expr *draw_sizes(Ledger *ledger, ExprList shapes, const Proof *proof);

/* Each component of g (for the variance, of its random part) is one of `shapes` times a factor
 * that is free of the parameters. */
typedef struct {
    ExprList shapes;  /* distinct; empty if the rule does not apply to the statement */
    ExprList weights; /* for each shape, the sum of the squares of its factors */
} DrawParts;

DrawParts draw_parts(Ledger *ledger, const Statement *statement);

/* For `bounded_moment` and `bounded_variance`. The proof is for `draw_sizes`. */
extern const Rule rule_bounded_draw;
