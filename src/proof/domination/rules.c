#include "proof/rules.h"

#include "proof/domination/implication.h"

const Rule *const domination_rules[] = {
    &rule_implication,
    &rule_contraposition,
    &rule_no_lower_bound,
    NULL,
};
