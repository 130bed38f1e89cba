#include "proof/rules.h"
#include "proof/regularity/draw.h"
#include "proof/regularity/regularity.h"
#include "proof/regularity/slopes.h"

const Rule *const regularity_rules[] = {
    &rule_holder_gradient,  &rule_unbiased,     &rule_bounded_moment, &rule_kink,
    &rule_kink_between,     &rule_bounded_draw, &rule_bounded_slopes, &rule_bias,
    &rule_unbounded_moment, &rule_nonexistent,  &rule_sign_change,    NULL,
};
