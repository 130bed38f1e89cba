/* The form of a proof that a supremum is at most some number.
 *
 * A proof "parts" has one premise for each of `objective_parts`. Each is a proof "cover": its
 * premises are those of reduction.h, its hints are the two numbers of an Accuracy, and its bytes
 * are the nodes of a split tree, parents first. The checker rebuilds the boxes, so they cover the
 * region whatever the bytes are. With no bytes, one run of interval arithmetic must do. */
#pragma once

#define RULE_PARTS "parts"
#define RULE_COVER "cover"

enum { COVER_PRECISION_LEAST = 64, COVER_PRECISION_MOST = 1 << 14, QUADRATURE_BITS_MOST = 100 };
