#include "search/table/aim.h"

#include <math.h>

#define SEARCH_SHARE 0.5  /* of the tolerance; the rest is for replay, and for printing outward */
#define NEAR_ZERO 0.4e-30 /* an entry has converged if both its ends are within 1e-30 of 0 */

void add_share(arf_t x, double share)
{
    LOCAL_ARF(part);
    if (!arf_is_finite(x))
        return;
    arf_set_d(part, arf_sgn(x) < 0 ? -share : share);
    arf_addmul(x, x, part, 64 - ilogb(share), ARF_RND_CEIL);
}

void aim_target(arf_t target, const Aim *aim, const arf_t lo, double tolerance)
{
    arf_set(target, aim->threshold ? aim->threshold : lo);
    if (aim->threshold)
        return;
    LOCAL_ARF(small);
    arf_set_d(small, NEAR_ZERO);
    add_share(target, SEARCH_SHARE * MIN(tolerance, 1));
    if (arf_cmpabs(lo, small) <= 0)
        arf_max(target, target, small);
}

bool is_within_tolerance(const Interval *value, double tolerance)
{
    LOCAL_ARF(width);
    LOCAL_ARF(allowed);
    arf_sub(width, value->hi, value->lo, 64, ARF_RND_CEIL);
    arf_set_d(allowed, SEARCH_SHARE * tolerance);
    arf_mul(allowed, allowed, value->hi, 64, ARF_RND_DOWN);
    return interval_is_finite(value) && arf_cmpabs(width, allowed) <= 0;
}
