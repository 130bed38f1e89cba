/* Enclosures of expressions over LANES boxes at a time, in outward-rounded doubles. They mean what
 * those of enclose/enclose.h mean, and are as rigorous; overflow gives an infinite end. */
#pragma once
#include "interval/lanes.h"
#include "law/law.h"

/* Compiled expressions, with constants folded on Arb. Compiling builds in the DAG; after that the
 * tape is immutable, and threads may share it. It must not outlive the DAG. */
typedef struct FastTape FastTape;
FastTape *fast_tape_new(Dag *dag, Laws laws, ExprList inputs, ExprList outputs);
void fast_tape_free(FastTape *tape);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FastTape, fast_tape_free)

/* Roughly how many instructions one run takes, loops included. */
uint64_t fast_tape_cost(const FastTape *tape);

/* The scratch space of one thread. If the self-test of `isa` fails, it encloses nothing. */
typedef struct FastEncloser FastEncloser;
FastEncloser *fast_encloser_new(const FastTape *tape, Isa isa);
void fast_encloser_free(FastEncloser *encloser);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FastEncloser, fast_encloser_free)

/* As `encloser_set_deadline` and `encloser_set_accuracy`. */
void fast_encloser_set_deadline(FastEncloser *encloser, const Deadline *deadline);
void fast_encloser_set_accuracy(FastEncloser *encloser, int bits);

/* `boxes` has one Lanes for each input, and `outputs` one for each output. Every lane must hold a
 * valid box: repeat one to fill them. Sets and restores the rounding mode. Lanes share the cells of
 * a quadrature, so there one box's bounds depend a little on the others. */
void fast_encloser_run(FastEncloser *encloser, Lanes *outputs, const Lanes *boxes);

/* After a run: the least regularity of outputs first, ..., first + count - 1, in each lane. */
void fast_encloser_regularity(const FastEncloser *encloser, Regularity regularity[LANES],
                              size_t first, size_t count);
