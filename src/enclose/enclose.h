/* Enclosures of expressions over boxes, on Arb. */
#pragma once
#include "interval/interval.h"
#include "law/law.h"

/* Compiled expressions with their scratch space, for one thread. Any free variable that is not an
 * input ranges over all it can be: a random one over its support. Expectations are enclosed by
 * summation or quadrature; what cannot be enclosed is the whole line, with REGULARITY_UNKNOWN. */
typedef struct Encloser Encloser;
Encloser *encloser_new(Dag *dag, Laws laws, ExprList inputs, ExprList outputs);
void encloser_free(Encloser *encloser);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Encloser, encloser_free)

/* Once it has passed, expectations are cut short. Kept by pointer; NULL for the DAG's. */
void encloser_set_deadline(Encloser *encloser, const Deadline *deadline);

/* Quadrature aims at a relative error of 2^-bits, or at less work if the box is wide. The default,
 * 0, follows the precision: about 1e-9 at 64 bits and in doubles, and 1e-11 at 128. */
void encloser_set_accuracy(Encloser *encloser, int bits);

/* Sets one interval for each output, and returns the least regularity among them. The box has one
 * interval for each input, and may be unbounded.
 *
 * A bounded enclosure shows that an expectation exists, unless it has several normal variables:
 * their odd terms are dropped unchecked.
 *
 * For an expectation over an unbounded or singular law, a regularity above REGULARITY_CONTINUOUS is
 * that of its integrand. The mean value theorem then holds with the formal derivative if that has a
 * finite enclosure on the box too; otherwise it need not (E cos(t Z) = exp(-|t|) for Cauchy's Z).
 */
Regularity encloser_run(Encloser *encloser, Interval *outputs, const Interval *box, slong prec);

/* After a run: the least regularity of outputs first, ..., first + count - 1. */
Regularity encloser_regularity(const Encloser *encloser, size_t first, size_t count);

/* The range of `e` over all values of its variables, by one run. Encloses constants too. */
Regularity enclose_range(Interval *range, Dag *dag, Laws laws, Expr e, slong prec);

/* The signs that `e` can take, from its range; for a constant, at rising precision and with an
 * exact test for zero. SIGNS_ANY unless `e` is shown to be defined throughout. */
Signs enclose_signs(Dag *dag, Laws laws, Expr e);
