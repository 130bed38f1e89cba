/* Ranges that hold on a ball and not on the box around it. */
#pragma once
#include "proof/table/problem.h"

/* Contains the values of `e` in the problem's region, from its form alone: its signs, and the exact
 * range of a monomial, an affine function, a weighted sum of squares or a term's share of a sum.
 * NULL if that says nothing. The DAG owns it. */
const Interval *clamp_of(Dag *dag, const Problem *problem, Expr e);

/* The same for numerator / norm, where the numerator is a factor of one of the norm's items. */
const Interval *clamp_of_ratio(Dag *dag, const Problem *problem, Expr numerator, Expr norm);
