#include "proof/rules.h"

const Rule *const domination_rules[] = {NULL};
