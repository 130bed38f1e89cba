/* Eigenvalues in forms that can be differentiated. */
#pragma once
#include "calculus/calculus.h"

/* Equal to `e`. A matrix whose diagonal blocks, in some order of its rows, have order 1 or 2 gives
 * way to norms and maxima; eigenvalues of other matrices stay. */
Expr with_eigenvalues_written_out(Dag *dag, Expr e);

/* Whether an eigenvalue in `values` varies. */
bool has_eigenvalue(ExprList values);
