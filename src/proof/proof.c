#include "proof/proof.h"

#include <string.h>

Proof *proof_new(Dag *dag, const char *rule, ExprList hints)
{
    Proof *proof = DAG_NEW(dag, Proof, 1);
    *proof = (Proof){.rule = rule, .hints = expr_list(dag, hints.items, hints.count)};
    return proof;
}

void proof_set_premises(Dag *dag, Proof *proof, const Proof *const *premises, size_t count)
{
    const Proof **copy = DAG_NEW(dag, const Proof *, count);
    for (size_t i = 0; i < count; i++)
        copy[i] = premises[i];
    proof->premises = copy;
    proof->premise_count = count;
}

void proof_set_bytes(Dag *dag, Proof *proof, const void *bytes, size_t count)
{
    proof->bytes = count ? memcpy(dag_alloc(dag, count), bytes, count) : NULL;
    proof->byte_count = count;
}
