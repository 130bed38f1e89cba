/* Axes that suit an expression which depends on few linear forms. */
#pragma once
#include "proof/table/problem.h"

/* Orthogonal rational vectors, one after another, of which the first few span the linear forms in
 * `e`. Empty unless that leaves fewer coordinates, or fewer with the length of the rest. */
ExprList suggest_axes(Dag *dag, const Problem *problem, Expr e, size_t *form_count);
