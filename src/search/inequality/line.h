/* A task in one variable. An end of its range is hard if boxes cannot reach it: e vanishes or is
 * undefined there, or it is infinite and ranges do not settle the tail. */
#pragma once
#include "search/inequality/search.h"

typedef struct {
    Search *search;
    const Task *task;
    Expr x;
    End ends[2];
} Line;

Line line_of(Search *search, const Task *task);

/* The cases in which x - cut has the first signs and the second. */
const Proof *line_cut(const Line *line, Expr cut, Signs first, Signs second, Tactic *last);

/* Whether e is zero or undefined at the point, or too near zero to tell. */
bool line_is_delicate(const Line *line, Expr point);
bool line_has_inside(const Line *line, Expr point);

/* For an e that is monotone throughout. */
Tactic by_descent;

bool line_end_is_hard(const Line *line, Side side);
const Proof *by_hard_end(const Line *line, Side side);
