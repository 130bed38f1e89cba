/* Global maximisation by branch and bound. */
#pragma once
#include "proof/table/maximand.h"
#include "search/effort.h"
#include "search/table/aim.h"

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
