/* What the files that implement calculus/envelope.h share. */
#pragma once
#include "calculus/envelope.h"

/* The envelope of `e` in `table`, computed on first use. One that is finitely valued is bounded. */
Envelope gauge_recall(Gauge *gauge, GHashTable *table, Expr e, Envelope (*compute)(Gauge *, Expr));

/* Whether a fact keeps |e| below a level or, with `from_below`, above a positive one. */
bool gauge_confines(const Gauge *gauge, Expr e, bool from_below);

Envelope envelope_of_size(Calculus *calculus, SizeKind kind, const Law *law);
bool envelope_has_pole(Envelope a);               /* a SIZE_NEAR_ZERO */
Envelope envelope_better(Envelope a, Envelope b); /* of two for the same expression */

Envelope envelope_of_one_plus(Gauge *gauge, Expr e);       /* of 1 + |e| */
Envelope envelope_of_side(Gauge *gauge, Expr e, int side); /* of max(side e, 0), for side 1 or -1 */
Envelope envelope_of_cosh(Gauge *gauge, Expr u);
Envelope envelope_of_log(Gauge *gauge, Expr u);
Envelope envelope_of_power(Gauge *gauge, Expr base, Expr exponent);
Envelope envelope_of_product(Gauge *gauge, Expr product);
