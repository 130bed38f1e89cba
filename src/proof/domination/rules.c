#include "proof/rules.h"

#include "proof/domination/holder.h"
#include "proof/domination/implication.h"
#include "proof/domination/local_constant.h"
#include "proof/domination/samplewise.h"
#include "proof/domination/shift.h"
#include "proof/domination/slopes.h"
#include "proof/domination/statement.h"

const Rule *const domination_rules[] = {
    &rule_implication,
    &rule_contraposition,
    &rule_no_lower_bound,
    &rule_domination,
    &rule_samplewise,
    &rule_holder,
    &rule_local_constant,
    &rule_slopes,
    &rule_curvatures,
    &rule_shift,
    NULL,
};
