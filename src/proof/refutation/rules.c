#include "proof/rules.h"

const Rule *const refutation_rules[] = {NULL};
