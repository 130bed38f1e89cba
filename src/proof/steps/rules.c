#include "proof/rules.h"

const Rule *const steps_rules[] = {NULL};
