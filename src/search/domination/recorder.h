/* A solver that searches, and keeps its proofs as the premises of a rule. */
#pragma once
#include "proof/domination/solver.h"
#include "search/strategy.h"

typedef struct {
    Ledger *ledger;
    Stage stage;
    Budget budget;
    bool sharpens; /* whether constants of several terms are worth improving; false at first */
    GPtrArray *premises; /* one for each problem posed, answered or not */
} Recorder;

/* The work that the search for one statement may take at this stage. */
int64_t stage_work(Stage stage);

/* With that much work, and the ledger's deadline. The DAG owns it. */
Recorder *recorder_new(Ledger *ledger, Stage stage);
Solver recorder_solver(Recorder *recorder);

const Proof *recorder_proof(const Recorder *recorder, const Rule *rule, ExprList hints);
