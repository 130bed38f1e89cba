/* The search for better forms and symmetries. Numbers suggest them, and `reduction_apply` decides.
 */
#pragma once
#include "proof/table/reduction.h"

void find_reductions(Reduction *reduction, const Maximand *maximand, const Deadline *deadline);
