/* Exact algebra: expressions as quotients of polynomials in their non-polynomial parts, the atoms.
 *
 * Exponentials of commensurable arguments become powers of one atom. On request the sigmoid, its
 * derivatives, softplus and the hyperbolic functions are written through exp and log first. Every
 * result equals its input wherever the input is defined. Work is capped by a count of terms. */
#pragma once
#include "expr/expr.h"

/* True only if `e` is 0 wherever it is defined; false means "not shown". Splits no cases. */
bool algebra_is_zero(Dag *dag, Expr e);
bool algebra_equal(Dag *dag, Expr a, Expr b);

/* Products and positive integer powers of sums multiplied out, at the top level only: arguments of
 * functions stay as they are. EXPR_FAILED if that has too many terms. */
Expr algebra_expand(Dag *dag, Expr e);

/* As one fraction in lowest terms, with both parts factored. `e` itself if that is too large. */
Expr algebra_factor(Dag *dag, Expr e);

/* The coefficients of 1, x, x^2, ... in `e`, where x is a variable or another atom. They are free
 * of x. Empty if `e` is not such a polynomial or is too large; the zero polynomial gives {0}. */
ExprList algebra_coefficients(Dag *dag, Expr e, Expr x);

/* An expression whose mean is `e`, which is not random and has only finite means: a linear
 * combination of means is the mean of the combination. */
Expr algebra_under_one_expectation(Dag *dag, Expr e);

typedef enum {
    ATOMS_PLAIN,      /* each function value, root and negative power of a sum is an atom */
    ATOMS_ELEMENTARY, /* through exp and log where possible, and with denominators */
} AtomChoice;

/* roots[i] = numerators[i] / denominators[i], with variable j of `context` standing for atoms[j].
 * Atoms may be algebraically related. A denominator is not zero where its root is defined. */
typedef struct {
    fmpq_mpoly_ctx_t context;
    ExprList atoms;
    size_t count;
    fmpq_mpoly_struct *numerators, *denominators;
} Fractions;

Fractions *fractions_new(Dag *dag, ExprList roots, AtomChoice choice); /* NULL if too large */
void fractions_free(Fractions *fractions);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Fractions, fractions_free)
Expr fractions_to_expr(Dag *dag, const Fractions *fractions, const fmpq_mpoly_t polynomial);
