#include "proof/rules.h"

const Rule *const rows_rules[] = {NULL};
