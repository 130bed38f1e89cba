/* Proof objects: what search hands to the checkers, and what a certificate stores. */
#pragma once
#include "expr/expr.h"

/* Nothing in it is trusted: it may come from a damaged file. Its rule checks the number and form
 * of hints, premises and bytes, and derives from the case whatever is to be proved. */
typedef struct Proof {
    const char *rule;
    ExprList hints; /* points, curves, constants, multipliers */
    const struct Proof *const *premises;
    size_t premise_count;
    const uint8_t *bytes; /* a split tree and the like, in a byte order that the rule fixes */
    size_t byte_count;
} Proof;

/* The DAG owns proofs, and copies of the premise array and the bytes. */
Proof *proof_new(Dag *dag, const char *rule, ExprList hints);
void proof_set_premises(Dag *dag, Proof *proof, const Proof *const *premises, size_t count);
void proof_set_bytes(Dag *dag, Proof *proof, const void *bytes, size_t count);
