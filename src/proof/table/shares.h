/* Quotients by a sum of exponentials, written in the shares of its terms: the softmax.
 *
 * Numerator and denominator vary by many orders of magnitude across a box where their quotient
 * hardly does, so separate enclosures of them are poor. A share is a product of sigmoids of
 * differences of the exponents; it lies in [0, 1], and a shift of all the exponents cancels in it.
 */
#pragma once
#include "expr/expr.h"

/* Equal to `e` wherever that is defined. Expectations stay as they are. */
Expr in_shares(Dag *dag, Expr e);
