/* When a search for a supremum has done enough. */
#pragma once
#include "expr/expr.h"
#include "interval/interval.h"

typedef struct {
    /* If set, the search only decides between "supremum <= threshold" and "> threshold". Otherwise
     * it encloses the supremum to the tolerance of its `Effort`. */
    const arf_struct *threshold;
    const arf_struct *ceiling; /* an upper bound that is known already, or NULL */
    ExprList start;            /* a rational point worth trying, or empty */
    const char *task;          /* its name in reports of progress, or NULL */
    uint64_t box_limit;        /* 0 for none. A box costs microseconds; on replay, 100 times more */
} Aim;

/* The bound at which a search has done enough, given the lower bound `lo`. */
void aim_target(arf_t target, const Aim *aim, const arf_t lo, double tolerance);

/* Adds share * |x| to x, rounding up. Leaves an infinite x alone. */
void add_share(arf_t x, double share);

/* Whether the enclosure is finite, and narrow enough to be within the tolerance once printed. */
bool is_within_tolerance(const Interval *value, double tolerance);
