/* Rules that pose several problems are written once, for the search and for the check. */
#pragma once
#include "proof/domination/problem.h"

/* Answers problems by search, or from the premises of a proof. */
typedef struct {
    const Expr *(*solve)(void *context, const Problem *problem); /* as `check_problem` */
    void *context;
} Solver;

static inline const Expr *solver_answer(Solver solver, const Problem *problem)
{
    return solver.solve(solver.context, problem);
}

/* A rational >= 0 that is at least `e` throughout the problem's scope, or NULL. */
Expr solver_bound(Solver solver, const Problem *problem, Expr e);

/* Takes the premises of `proof` in turn. One that is no proof answers NULL. */
typedef struct {
    const Proof *proof;
    size_t next;
} Replay;
Solver solver_replaying(Replay *replay);
