/* How searches share the time. */
#pragma once
#include "base/budget.h"

#include <glib.h>

/* For the first of `count` searches: twice its fair share, as most need far less. */
static inline Deadline turn_among(const Deadline *whole, size_t count)
{
    return deadline_share(whole, 2.0 / (double)(count + 1));
}

/* In microseconds, and never 0. */
static inline int64_t time_allowed(const Deadline *turn)
{
    return MAX(turn->end - g_get_monotonic_time(), 1);
}

/* A search starts afresh, so it needs much more than the time after which it was cut short. */
static inline bool is_worth_retrying(int64_t cut_after, const Deadline *turn)
{
    return !deadline_passed(turn) && time_allowed(turn) >= 3 * cut_after / 2;
}
