/* The searches for verdicts. Each may guess as it likes, and submits proofs to the ledger. */
#pragma once
#include "proof/ledger.h"
#include "search/effort.h"

typedef enum {
    STAGE_QUICK,    /* a few milliseconds */
    STAGE_THOROUGH, /* for what is still open after every quick search */
    STAGE_POLISH,   /* for what is proved: better constants, and the best one */
} Stage;

/* Called once a stage for each statement that is open (for STAGE_POLISH, proved). It returns at
 * once if the statement is not of its kind, and gives up by a count of work. */
typedef void Strategy(Ledger *ledger, const Statement *statement, Stage stage,
                      const Effort *effort);

Strategy find_implication; /* from other verdicts; cheap, and called again when they change */
Strategy find_regularity;  /* A2 to A4, and statements about what does not exist */
Strategy find_by_rows;     /* from the structure of a loss on data */
Strategy find_inequality;  /* claims, A1, convexity, bounds by one constant */
Strategy find_domination;  /* bounds by several terms, `holder` and A5 */
Strategy find_refutation;  /* points, pairs and curves */
Strategy find_step_property;
Strategy find_inequality_at_length; /* last, on what a user has asked for and is still open */
