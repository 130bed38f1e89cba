/* A loop under construction. Private to loop.c, loop_ends.c and loop_quadrature.c. */
#pragma once
#include "enclose/loop.h"

typedef struct {
    Values *values;
    Frame *frame;
    const Integral *integral;
    Loop *loop;
    Value weight;         /* of the current outcomes of the listed laws, */
    fmpq_t common_weight; /* without the factor that all outcomes share */
    Value corners[AXES_LIMIT], widths[AXES_LIMIT];
    Value *integrands;
    Dependence dependence; /* of all that the loop computes */
} LoopCompiler;

/* The block that computes `roots` inside the loop. */
Block loop_schedule(LoopCompiler *compiler, const Value *roots, size_t count);

/* The weight, times the densities of the first `count` dimensions. */
Value loop_density(LoopCompiler *compiler, size_t count);

/* These follow the integrands. They fill in the loop's ends, and what its continuous axes need. */
void loop_compile_ends(LoopCompiler *compiler);
void loop_compile_quadrature(LoopCompiler *compiler);
