/* Limits on effort. Counts of work decide when a strategy gives up, so results do not depend on
 * the machine; the clock and cancellation only stop. */
#pragma once
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    int64_t end;                  /* monotonic microseconds */
    const atomic_bool *cancelled; /* may be NULL */
} Deadline;

Deadline deadline_in(double seconds, const atomic_bool *cancelled);

/* A deadline after `share` (0 to 1) of the time that `whole` has left. */
Deadline deadline_share(const Deadline *whole, double share);

/* Threads may share a deadline. NULL never passes. */
bool deadline_passed(const Deadline *deadline);

typedef struct {
    int64_t work; /* left, in the strategy's own unit */
    const Deadline *deadline;
} Budget;

/* Takes `work` from the budget; false once it is used up or the deadline has passed. */
bool budget_spend(Budget *budget, int64_t work);

/* Takes `percent` of the work out of `whole` for one attempt, and gives back what that left. */
Budget budget_borrow(Budget *whole, int percent);
void budget_return(Budget *whole, const Budget *part);
