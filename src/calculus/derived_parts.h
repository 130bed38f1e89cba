/* What the files that implement calculus/derived.h share. */
#pragma once
#include "calculus/quantity.h"

/* The g of a case without a `gradient` line. `loss` is what `typed` resolves to. */
const Quantity *default_gradient(Calculus *calculus, const Quantity *loss, Expr typed);

/* The mean of `h` at the batch mean of g. `h` is not random, and `symbols` stand in it for the
 * components of g. It is defined on `domain`, which is settled. */
const Quantity *batch_mean(Derived *derived, Expr h, ExprList symbols, Domain domain);

/* One symbol for each component of g. */
ExprList batch_symbols(Derived *derived);

const Quantity *make_second_moment(Derived *derived);
const Quantity *make_moment(Derived *derived);
const Quantity *make_variance(Derived *derived);

/* As `derived_resolve`, with grad(f) meaning the default g. */
const Quantity *resolve_gradient_line(Derived *derived);
