/* Exact linear systems. */
#pragma once
#include "expr/expr.h"

/* For the system [A b], which it overwrites: a solution of A x = b in which each unknown is 0
 * unless its column is independent of those before it. Equations that contradict the others are
 * left out. */
ExprList basic_solution(Dag *dag, fmpq_mat_t system);
