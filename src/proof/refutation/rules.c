#include "proof/rules.h"

#include "proof/refutation/refutation.h"

const Rule *const refutation_rules[] = {&rule_point, &rule_curve, &rule_root, &rule_limit, NULL};
