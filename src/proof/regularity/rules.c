#include "proof/rules.h"

const Rule *const regularity_rules[] = {NULL};
