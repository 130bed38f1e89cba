/* Small questions about expressions that need neither laws nor assumptions. */
#pragma once
#include "expr/expr.h"

/* |log u| <= C (u^e + u^-e) for every e > 0; this is the 1/e used. */
enum { LOG_ROOT = 4096 };

/* Whether `e` is a function of something other than the random variables, and of what. */
static inline bool varies(Expr e) { return expr_has(e, HAS_PARAMETER | HAS_SYMBOL); }
ExprList moving_variables(Dag *dag, Expr e);

bool has_node_where(ExprList roots, bool (*holds)(Expr));
bool is_logarithm(Expr node);

/* Whether `e` has at most `limit` nodes; the cost is bounded by the limit. */
bool is_small(Expr e, size_t limit);
size_t size_of(Expr e); /* the operands of its distinct nodes */

static inline bool signs_are_single(Signs signs) { return (signs & (signs - 1)) == 0; }

/* Whether the signs are all >= 0 or all <= 0. If they are those of a sum, so are its terms'. */
static inline bool signs_keep_a_side(Signs signs)
{
    return (signs & SIGNS_NONZERO) != SIGNS_NONZERO;
}

/* Whether `q` is an integer from 0 to `limit`; if so it goes to `n`. */
bool is_natural(ulong *n, const fmpq_t q, ulong limit);

/* Whether `node` is a product in which this operand has a positive integer exponent. */
bool is_whole_power(Expr node, size_t index);

/* Whether `node` divides by this operand, or takes its root or logarithm. */
bool is_singular_operand(Expr node, size_t index);

/* `e` without a rational factor or an absolute value. */
Expr without_abs(Dag *dag, Expr e);

/* For log(1 + v) or a multiple of exp(v) - 1: that multiple of v, which has its sign, and near 0
 * its size. Else NULL. */
Expr of_like_sign(Dag *dag, Expr e);

/* u, if `e` is a multiple of 1 + erf(u) or 1 - erf(u); else NULL. */
Expr normal_tail_argument(Expr e);

/* `algebra_factor`, unless `e` has so many variables that this is slow and rarely succeeds. */
Expr factored_if_cheap(Dag *dag, Expr e);

/* The lesser and the greater of two rational expressions. */
Expr rational_min(Expr a, Expr b);
Expr rational_max(Expr a, Expr b);

Expr sum_of_array(Dag *dag, const GPtrArray *terms);
static inline void array_push(GPtrArray *array, Expr e) { g_ptr_array_add(array, (gpointer)e); }
void array_push_new(GPtrArray *array, Expr e); /* unless it is there */
