/* Whether a requirement that is free of the parameters fails, where that has a meaning. */
#pragma once
#include "calculus/calculus.h"

/* At every outcome. */
bool fails_surely(Calculus *calculus, Requirement requirement);

/* At one outcome, or about it where there is a density. `choices` has one item for each law that
 * the requirement uses: a value of a named law, or else the number of an outcome or a row. */
bool fails_with_positive_probability(Calculus *calculus, Requirement requirement, ExprList choices);
