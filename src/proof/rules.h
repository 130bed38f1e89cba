/* Every rule that can make a verdict, by family. Each list ends with NULL. */
#pragma once
#include "proof/ledger.h"

extern const Rule *const regularity_rules[];
extern const Rule *const rows_rules[];
extern const Rule *const inequality_rules[];
extern const Rule *const domination_rules[];
extern const Rule *const refutation_rules[];
extern const Rule *const steps_rules[];
