/* Where a ratio is least. */
#pragma once
#include "search/inequality/bound.h"

/* Where e / weight is least, among the points at which the weight is positive. */
Minimum ratio_minimum(Search *search, const Ratio *ratio);

/* For a function of one form, the value is found along that form, and so is the point. */
Minimum minimum_along_form(Search *search, const Scope *scope, Expr e);

/* Where the ratio is low, with a coordinate for each variable that is asked for. */
typedef struct {
    ExprList point; /* or curve; empty if none was found */
    Expr value;     /* the constant that the ratio has there, if it may well be the infimum */
    double level;   /* about the value there */
} Valley;

/* The point lies in `scope`, which is that of the ratio without a thin set. */
Valley find_valley(Search *search, const Ratio *ratio, const Scope *scope, ExprList variables);

/* The valley's own value, if that is proved to be a bound. It may be irrational. */
Bound bound_at_valley(Search *search, const Ratio *ratio, Valley valley);
