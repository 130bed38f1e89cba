/* Points at which a statement fails with given constants: what `verify witness` prints. */
#pragma once
#include "proof/ledger.h"

/* The statement asks for lhs <= rhs (or <, or ==), and the enclosures show that this fails. The DAG
 * owns everything. */
typedef struct {
    ExprList at;    /* the parameters, all rational */
    ExprList to;    /* the other point of a pair; else empty */
    ExprList extra; /* values of the statement's own variables, in the order of its ranges */
    const Interval *lhs, *rhs;
    const char *lhs_text, *rhs_text; /* what is enclosed: "‖∇²F‖", "L0 + L1 ‖∇F‖" */
    const Constant *constants;       /* all that were used, defaults included */
    size_t constant_count;
} Counterexample;

/* Call it after the statement has been decided, and A1 too if it speaks of F_lb or F_star: it
 * starts from their conclusions. A constant that is left out is 0, except F_lb, which is then the
 * ledger's. Returns NULL with `error` set on bad input (a statement without constants, an unknown
 * name, a negative value), and NULL alone if no point was found. */
const Counterexample *find_counterexample(Ledger *ledger, const Statement *statement,
                                          const Constant *constants, size_t count, Error *error);
