/* What follows when each draw of the gradient is Lipschitz, in the parameters or in the data. */
#pragma once
#include "proof/ledger.h"

/* The expressions that must be bounded; none if the rule does not apply to the statement. */
ExprList slope_shapes(Ledger *ledger, const Statement *statement);

/* For `lipschitz` and `bounded_variance`. The proof is for `draw_sizes`, on `slope_shapes`. */
extern const Rule rule_bounded_slopes;
