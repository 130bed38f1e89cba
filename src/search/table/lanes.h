/* The back end on SIMD doubles. */
#pragma once
#include "interval/lanes.h"
#include "proof/table/bounder.h"

/* Only if `isa_rounds_outward` are its bounds rigorous. */
KERNEL_DECLARE(BackEnd, back_end_lanes, (void));
