/* The operators of the case language: their shapes, and where they are defined.
 * An operand's place is for the reasons of requirements. */
#pragma once
#include "case/lexer.h"
#include "case/value.h"

const Value *value_sum(const Site *site, const Value *const *terms, const bool *negated,
                       size_t count); /* `negated` may be NULL */

/* For the tokens * / .* ./ and the centre dot. */
const Value *value_product(const Site *site, TokenKind operation, const Value *a, const Value *b,
                           Place b_place);

const Value *value_raised(const Site *site, const Value *base, const Value *exponent,
                          Place base_place); /* by elements */
const Value *value_root(const Site *site, const Value *base, Place base_place);
const Value *value_dot(const Site *site, const Value *a, const Value *b);
const Value *value_transpose(const Site *site, const Value *a);

/* A scalar that is needed only where `test` has one of `signs`. */
Scalar scalar_in_branch(const Site *site, Scalar branch, Expr test, Signs signs);

/* By elements: `then` where `test` has one of `signs`, and elsewhere `otherwise`. */
const Value *value_if(const Site *site, const Value *test, Signs signs, const Value *then,
                      const Value *otherwise);

/* The signs of a - b for which a comparison holds. */
Signs comparison_signs(TokenKind comparison);
