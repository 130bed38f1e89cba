/* Turns expressions into the steps of a plan. */
#pragma once
#include "proof/table/plan.h"

typedef struct Compiler Compiler;

/* For a plan that has only its problem and dimension. */
Compiler *compiler_new(Dag *dag, Plan *plan);

/* The step that computes `e`, an expression in the problem's coordinates. */
size_t compile(Compiler *compiler, Expr e);

/* Hands the steps to the plan, and frees the compiler. False, and the plan is useless, if it is too
 * large or an expression had failed. */
bool compiler_finish(Compiler *compiler);

static inline Expr sum_of_squares(Dag *dag, Expr norm)
{
    return expr_dot(dag, norm->operands, norm->operands, norm->count);
}
