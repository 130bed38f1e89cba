/* What the user asks of a search. */
#pragma once
#include "base/budget.h"
#include "interval/lanes.h"

/* How boxes are bounded. Every choice is rigorous; all but the first exist to test one another. */
typedef enum { ARITHMETIC_FASTEST, ARITHMETIC_PORTABLE, ARITHMETIC_ARB } Arithmetic;

/* The instruction set for whatever is done in doubles. */
static inline Isa arithmetic_isa(Arithmetic arithmetic)
{
    return arithmetic == ARITHMETIC_PORTABLE ? ISA_PORTABLE : isa_best();
}

typedef struct {
    Arithmetic arithmetic;
    double tolerance;
    unsigned threads;
    const Deadline *deadline;
    bool keep_proofs; /* of table entries, for a certificate */
    /* Called now and then on the calling thread, with the relative gap or NAN. May be NULL. */
    void (*progress)(void *context, const char *task, double gap);
    void *progress_context;
} Effort;
