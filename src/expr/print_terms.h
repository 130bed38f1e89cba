/* Sums and products taken apart, in the order in which people write them. */
#pragma once
#include "expr/expr.h"

/* A term is weight * body, or just the weight if there is no body. A factor is body^weight. */
typedef struct {
    fmpq weight;
    Expr body;
    int group;
    double degree;
    Expr first_variable; /* or NULL */
} Piece;

/* The terms of `e` or of -e: functions, then falling powers, then the constant; but a positive one
 * first. Zero has none. The array clears its pieces. */
GArray *pieces_of_sum(Expr e, bool negate);

/* The factors of `e`, which may be NULL for 1: constants, variables, sums, functions. */
GArray *pieces_of_product(Expr e);

/* Whether max(a, b) reads better as -min(-a, -b). */
bool reads_as_min(Expr e);
