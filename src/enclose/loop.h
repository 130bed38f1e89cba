/* One loop of a tape. */
#pragma once
#include "enclose/integral.h"
#include "enclose/lower.h"

/* Sets one value, outside the loop, for the mean of each body. */
void lower_integral(Value *means, Frame *outside, const Integral *integral);
