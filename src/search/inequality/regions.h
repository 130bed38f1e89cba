/* A small ball about a point of equality, where boxes cannot succeed, and what lies outside it. */
#pragma once
#include "search/inequality/search.h"

typedef struct {
    Expr distance, radius; /* both squared */
} Ball;

Ball ball_new(Dag *dag, ExprList variables, ExprList centre, Expr radius);
Task task_in_ball(const Task *task, Ball ball);

/* Proves the task, given that it is remembered in the ball. */
const Proof *beyond_ball(Search *search, const Task *task, Ball ball);
