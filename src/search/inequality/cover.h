/* Branch and bound over a scope, which may be unbounded. */
#pragma once
#include "search/inequality/search.h"

/* Whether boxes may be tried in so many variables. */
bool suits_cover(const Search *search, ExprList variables);

bool is_bounded_in(const Scope *scope, ExprList variables);

/* Whether ranges settle the task wherever one variable is far out. */
bool has_tame_tails(Search *search, const Task *task, ExprList variables);

/* The best bound that boxes give with the budget, up to `target`; else none. */
Bound bound_by_cover(Search *search, const Scope *scope, Expr e, Expr target);

/* The same by the table's branch and bound: on a ball or a box, and for a function of a softmax. */
Bound bound_by_maximum(Search *search, const Scope *scope, Expr e, Expr target);
Bound bound_on_simplex(Search *search, const Scope *scope, Expr e, Expr target);

/* The same where only a quadratic minorant settles what is far from the minimum. */
Bound bound_by_ball_and_outside(Search *search, const Scope *scope, Expr e, Expr target);
