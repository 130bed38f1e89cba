#include "base/budget.h"

#include <glib.h>

Deadline deadline_in(double seconds, const atomic_bool *cancelled)
{
    const double century = 3.2e9; /* keeps the microseconds within 64 bits */
    return (Deadline){g_get_monotonic_time() + (int64_t)(MIN(seconds, century) * 1e6), cancelled};
}

Deadline deadline_share(const Deadline *whole, double share)
{
    double seconds_left = (double)(whole->end - g_get_monotonic_time()) / 1e6;
    return deadline_in(share * seconds_left, whole->cancelled);
}

bool deadline_passed(const Deadline *deadline)
{
    return deadline && ((deadline->cancelled && atomic_load(deadline->cancelled)) ||
                        g_get_monotonic_time() >= deadline->end);
}

bool budget_spend(Budget *budget, int64_t work)
{
    budget->work -= work;
    return budget->work >= 0 && !deadline_passed(budget->deadline);
}

Budget budget_borrow(Budget *whole, int percent)
{
    Budget part = {MAX(whole->work, 0) / 100 * percent, whole->deadline};
    whole->work -= part.work;
    return part;
}

void budget_return(Budget *whole, const Budget *part) { whole->work += MAX(part->work, 0); }
