/* Global maximisation by branch and bound. */
#pragma once
#include "proof/table/maximand.h"
#include "search/effort.h"

typedef struct {
    /* If set, the search only decides between "supremum <= threshold" and "> threshold". Otherwise
     * it encloses the supremum to the tolerance of its `Effort`. */
    const arf_struct *threshold;
    const arf_struct *ceiling; /* an upper bound that is known already, or NULL */
    ExprList start;            /* a rational point worth trying, or empty */
    const char *task;          /* its name in reports of progress, or NULL */
    uint64_t box_limit;        /* 0 for none. A box costs microseconds; on replay, 100 times more */
} Aim;

/* The DAG owns it. */
typedef struct {
    Interval value;     /* contains the supremum, however the search ended */
    ExprList at;        /* a short rational point where the objective is >= value.lo; or empty */
    const Proof *proof; /* of value.hi, for `check_maximum`. NULL unless `keep_proofs` is set, and
                           if value.hi is infinite or just the ceiling */
    const char *reason; /* why it stopped short of its aim, or NULL */
    uint64_t boxes;
} Maximum;

/* Unless the deadline passes, the result does not depend on the threads or the processor. */
const Maximum *find_maximum(Dag *dag, const Maximand *maximand, const Aim *aim,
                            const Effort *effort);
