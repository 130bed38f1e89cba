#include "proof/rules.h"

const Rule *const inequality_rules[] = {NULL};
