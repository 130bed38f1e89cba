/* Values in plain doubles, paid for from a hunt's budget. */
#pragma once
#include "search/refutation/hunt.h"

typedef struct Scout Scout;
Scout *scout_new(Hunt *hunt, ExprList inputs, ExprList outputs);
void scout_free(Scout *scout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scout, scout_free)

/* False, with nothing computed, if the hunt cannot pay. Outputs may be infinite or NaN. */
bool scout_run(Scout *scout, Hunt *hunt, double *outputs, const double *point);
