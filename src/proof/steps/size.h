/* The size of a sequence for large k, and what that says of its sum and its limit. */
#pragma once
#include "proof/steps/schedule.h"

/* For large t the sequence is defined, has one of `signs`, and for some constants 0 < c and C has a
 * size between c exp(lower) and C exp(upper). Either exponent may be NULL. */
typedef struct {
    Signs signs;
    Expr lower, upper;
    const char *text; /* "~ 1/k^2", "= O(1/k)" */
} Size;

Size schedule_size(const Schedule *schedule, Expr e, ResidueClass indices);

/* What is proved of the sum over large t of exp(exponent), which may be NULL. */
typedef enum { SUM_UNKNOWN, SUM_CONVERGES, SUM_DIVERGES } SumKind;
SumKind scale_sum(const Schedule *schedule, Expr exponent);
