/* The operators of the case language: their shapes, and where they are defined.
 * An operand's place is for the reasons of requirements. */
#pragma once
#include "case/lexer.h"
#include "case/value.h"

const Value *value_sum(const Site *site, const Value *const *terms, const bool *negated,
                       size_t count); /* `negated` may be NULL */

const Value *value_difference(const Site *site, const Value *a,
                              const Value *b); /* passes NULL on */

/* For the tokens * / .* ./ and the centre dot. */
const Value *value_product(const Site *site, TokenKind operation, const Value *a, const Value *b,
                           Place b_place);

const Value *value_raised(const Site *site, const Value *base, const Value *exponent,
                          Place base_place); /* by elements */
const Value *value_dot(const Site *site, const Value *a, const Value *b);
const Value *value_transpose(const Site *site, const Value *a);

typedef Expr Reduction(Dag *dag, const Expr *items, size_t count);
Reduction reduction_sum, reduction_product, reduction_min, reduction_max;

/* Reduces all elements, each passed through `function` if there is one. */
Value *value_reduce(const Site *site, const Value *value, Expr (*function)(Dag *, Expr),
                    Reduction *reduction);

/* Reduces the operands, element by element. */
const Value *value_combine(const Site *site, const Value *const *operands, size_t count,
                           Reduction *reduction);

/* A scalar that is needed only where `test` has one of `signs`. */
Scalar scalar_in_branch(const Site *site, Scalar branch, Expr test, Signs signs);

/* By elements: `then` where `test` has one of `signs`, and elsewhere `otherwise`. */
const Value *value_if(const Site *site, const Value *test, Signs signs, const Value *then,
                      const Value *otherwise);

/* The signs of a - b for which a comparison holds. */
Signs comparison_signs(TokenKind comparison);
