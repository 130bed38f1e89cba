/* The best constant of a statement, from both sides. */
#pragma once
#include "search/inequality/bound.h"

/* Where the ratio is low, with a coordinate for each variable that is asked for. */
typedef struct {
    ExprList point; /* or curve; empty if none was found */
    Expr value;     /* the constant that the ratio has there, if it may well be the infimum */
    double level;   /* about the value there */
} Valley;

/* The point lies in `scope`, which is that of the ratio without a thin set. */
Valley find_valley(Search *search, const Ratio *ratio, const Scope *scope, ExprList variables);
