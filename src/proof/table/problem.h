/* A maximand in unit coordinates. */
#pragma once
#include "proof/table/maximand.h"

enum {
    DIMENSION_LIMIT = 64, /* of a problem that is searched box by box */
    NO_BALL = -1,
};

/* x[larger] >= sign * x[smaller]. With one index twice and sign -1, it says x >= 0. */
typedef struct {
    size_t larger, smaller;
    int sign;
} Cut;

/* The supremum of `objective` where each |x_i| <= 1, the coordinates of each ball have a sum of
 * squares <= 1, and the cuts hold. */
typedef struct {
    Laws laws;
    Expr objective;
    ExprList variables;
    const int *balls; /* for each coordinate, its ball or NO_BALL */
    size_t ball_count;
    const Cut *cuts;
    size_t cut_count;
    bool almost_everywhere;
    ExprList originals; /* the maximand's variables, as affine functions of these */
} Problem;

/* The same supremum, with a coordinate for each variable and no cuts. */
Problem problem_of(Dag *dag, const Maximand *maximand);

/* Puts values[i] for coordinate i in the objective and the originals. */
void problem_substitute(Problem *problem, Dag *dag, ExprList values);

/* The index of a variable of the problem, or -1 for any other expression. */
int problem_coordinate(const Problem *problem, Expr e);

/* The parameter or coordinate, if `term` is one of them times factors without any; else NULL. */
Expr sole_parameter(Expr term);

/* Whether the set on which `test` is 0 is shown to have no volume. */
bool problem_is_thin(Dag *dag, const Problem *problem, Expr test);

/* Sets `range` to contain the objective on the whole box, by one run of interval arithmetic. */
Regularity problem_enclose(Interval *range, Dag *dag, const Problem *problem, slong precision,
                           const Deadline *deadline);
