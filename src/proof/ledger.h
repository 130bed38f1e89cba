/* The record of what has been checked. A verdict comes into being only in `ledger_submit`. */
#pragma once
#include "calculus/derived.h"
#include "interval/interval.h"
#include "proof/proof.h"

/* How a refuted statement fails. */
typedef struct {
    ExprList at;    /* the parameters: a point, or a curve in the model's t, as t grows */
    ExprList to;    /* the other end, if it takes a pair; else empty */
    ExprList extra; /* values of a statement's own variables, in the order of its ranges */
    bool is_curve;
    bool integers;                 /* t runs through the integers only */
    const char *limit;             /* of a curve: "inf" for the ratio of the sides, "-inf" for F */
    Expr lhs, rhs;                 /* the sides along the curve, with every constant 1; or NULL */
    Expr lhs_leading, rhs_leading; /* their leading terms; or NULL */
} Witness;

typedef struct {
    const char *name;
    Expr value; /* rational. A statement stays true if F_lb is lowered or another constant raised */
} Constant;

/* All pointers are owned by the DAG. Text is plain UTF-8. */
typedef struct {
    Verdict verdict;
    const char *reason; /* one short sentence, without the constants; for unknown, what is known */
    const char *const *steps; /* the argument as a mathematician would write it */
    size_t step_count;
    const Constant *constants; /* in the order of the statement */
    size_t constant_count;
    const Interval *best; /* the best constant; inf F for A1; S for P2; or NULL */
    Expr best_exact;      /* a constant expression equal to it, or NULL */
    Witness witness;
} Conclusion;

typedef struct Ledger Ledger;

/* Returns true, having filled `conclusion` (zero at first), only if `proof` establishes it for
 * `statement`. It may rely on the ledger's earlier conclusions, and never on search or doubles. It
 * gives the same answer when a certificate is replayed. */
typedef struct {
    const char *name;
    bool (*check)(Conclusion *conclusion, Ledger *ledger, const Statement *statement,
                  const Proof *proof);
} Rule;

/* Lives as long as the model's DAG. */
Ledger *ledger_new(Derived *derived, const Deadline *deadline);
Derived *ledger_derived(const Ledger *ledger);
const Model *ledger_model(const Ledger *ledger);
Dag *ledger_dag(const Ledger *ledger);
const Deadline *ledger_deadline(const Ledger *ledger);

/* Checks the proof, and records its conclusion if it holds. A further proof of a proved statement
 * narrows `best`, and replaces the constants if its own are nowhere worse. Of refutations, the
 * first is kept. */
bool ledger_submit(Ledger *ledger, const Statement *statement, const Proof *proof);

/* Adds to the reason of a statement that is still unknown: "holds on the ball of radius 64". */
void ledger_note(Ledger *ledger, const Statement *statement, const char *note);

const Conclusion *ledger_conclusion(const Ledger *ledger, const Statement *statement);
Verdict ledger_verdict(const Ledger *ledger, StatementKind built_in);
Expr ledger_constant(const Ledger *ledger, StatementKind built_in, const char *name); /* or NULL */

/* Whether a statement was both proved and refuted. That is a fault of the program; the statement is
 * then unknown, and says so. */
bool ledger_is_contradicted(const Ledger *ledger);

/* A slot, NULL at first, in which its user may keep work between statements. `key` is the address
 * of something of the user's own. What a rule keeps here must depend on the case alone. */
void **ledger_memo(Ledger *ledger, const void *key);

/* The accepted proofs, in order. */
typedef struct {
    const Statement *statement;
    const Proof *proof;
} LedgerEntry;
const LedgerEntry *ledger_entries(const Ledger *ledger, size_t *count);

/* For rules. */
Interval *dag_intervals(Dag *dag, size_t count); /* initialised, and owned by the DAG */
void conclusion_add_step(Conclusion *conclusion, Dag *dag, const char *step);
void conclusion_add_constant(Conclusion *conclusion, Dag *dag, const char *name, Expr value);
void conclusion_set_best(Conclusion *conclusion, Dag *dag, const Interval *best);
