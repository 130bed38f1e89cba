#include "proof/domination/solver.h"

Expr solver_bound(Solver solver, const Problem *problem, Expr e)
{
    Dag *dag = problem->scope.dag;
    Problem plain = *problem;
    plain.lhs = e;
    plain.terms = EXPR_LIST(dag, expr_integer(dag, 1));
    const Expr *bound = solver_answer(solver, &plain);
    return bound ? bound[0] : NULL;
}

static const Expr *replay_next(void *context, const Problem *problem)
{
    Replay *replay = context;
    if (replay->next >= replay->proof->premise_count)
        return NULL;
    return check_problem(problem, replay->proof->premises[replay->next++], NULL);
}

Solver solver_replaying(Replay *replay) { return (Solver){replay_next, replay}; }
