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

/* Sets one interval for each output, and returns the least regularity among them. The box has one
 * interval for each input, and may be unbounded. */
Regularity encloser_run(Encloser *encloser, Interval *outputs, const Interval *box, slong prec);

/* The range of `e` over all values of its variables, by one run. Encloses constants too. */
Regularity enclose_range(Interval *range, Dag *dag, Laws laws, Expr e, slong prec);

/* The signs that `e` can take, from its range; for a constant, at rising precision and with an
 * exact test for zero. SIGNS_ANY unless `e` is shown to be defined throughout. */
Signs enclose_signs(Dag *dag, Laws laws, Expr e);
