/* An expression as a function of affine forms in the parameters. */
#pragma once
#include "case/model.h"

/* The expression is `outer` with forms[i] for the i-th name, wherever it is defined. The forms are
 * as large as they can be, and may be random; so may `outer`. */
typedef struct {
    Expr outer; /* EXPR_FAILED if there are too few names, or a mean depends on the parameters */
    ExprList forms;
} Pattern;

Pattern pattern_of(const Model *model, Expr e, ExprList names);
