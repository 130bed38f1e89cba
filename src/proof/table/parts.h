/* Objectives that are the largest of several simpler ones. */
#pragma once
#include "proof/table/maximand.h"

/* An objective as weight * matrix + rest, where `matrix` is a spectral norm or a top eigenvalue and
 * the weight is positive; or as `rest` alone, with a NULL matrix. */
typedef struct {
    Expr matrix, weight, rest;
} MatrixPart;

MatrixPart matrix_part(Dag *dag, Expr objective);

/* Expressions whose largest is `objective`: one for each distinct diagonal block of its matrix. */
ExprList objective_parts(Dag *dag, Expr objective);

/* Equal to `objective`, with no diagonal block twice. */
Expr objective_without_repeats(Dag *dag, Expr objective);

/* One part of a maximand. Symmetries of the whole need not be those of a part. */
Maximand maximand_part(const Maximand *whole, Expr part);
