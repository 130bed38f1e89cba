/* Models on seeded data. */
#pragma once
#include "case/model.h"

/* `parameters`, then `random (y, x)` with y = +-1 and this many features, then `rest`. */
const Model *model_on_data(const char *parameters, size_t rows, size_t features, const char *rest);
