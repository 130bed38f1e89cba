/* What the constructors of this folder share. Other folders use expr/expr.h. */
#pragma once
#include "expr/primitive.h"

/* The one node with the structure of `prototype`, whose derived fields are ignored. Simplifies
 * nothing, but a node that can have no sign is undefined. */
Expr dag_intern(Dag *dag, const struct ExprNode *prototype);

/* Fills in traits, signs, depth and variables from the structure. */
void node_describe(struct ExprNode *node);

/* The operand that spoils an operation on all of them, a failed one first; or NULL. */
Expr first_invalid(const Expr *operands, size_t count);

/* A slot in which the derivative of `e` in `variable` is remembered; NULL at first. */
Expr *dag_derivative_slot(Dag *dag, Expr e, Expr variable);

/* Whether the kink of |u| at 0 is beside the point: u keeps one sign, and has slope 0 wherever it
 * touches 0, so dropping the kink changes neither a value nor a formal derivative. */
bool keeps_sign_smoothly(Expr u);

/* A growing list of expressions with rational weights. Starts as {0}. */
typedef struct {
    Expr expr;
    fmpq weight;
} Weighted;

typedef struct {
    Weighted *items;
    size_t count, capacity;
} WeightedList;

void weighted_push(WeightedList *list, Expr e, const fmpq_t weight);
void weighted_merge(WeightedList *list); /* sorts, adds the weights of equals, and drops zeros */
void weighted_clear(WeightedList *list);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WeightedList, weighted_clear)
Expr weighted_intern(Dag *dag, ExprKind kind, const WeightedList *list, const fmpq_t value);

/* Appends integers n_i > 1 with weights w_i for which value^exponent is the product of n_i^w_i.
 * They are small primes, and cofactors that are no perfect powers. Needs value > 0. */
void weighted_push_factors(Dag *dag, WeightedList *list, const fmpq_t value, const fmpq_t exponent);
