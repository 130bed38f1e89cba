/* The search for symmetries. Numbers suggest them, and `reduction_apply` decides. */
#pragma once
#include "proof/table/reduction.h"

void find_symmetries(Reduction *reduction, const Maximand *maximand, const Deadline *deadline);
