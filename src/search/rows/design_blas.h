/* The products with a design matrix through BLAS, with rigorous bounds on their error. */
#pragma once
#include "proof/rows/design.h"

extern const DesignArithmetic design_on_blas;

/* Without error bounds, for a design that uses it: by_row_i = a_i . point, and total += sum w_i
 * a_i. `point` and `total` run over all the parameters. */
void design_approximate_apply(double *by_row, const Design *design, const double *point);
void design_approximate_add_sum(double *total, const Design *design, const double *weights);
