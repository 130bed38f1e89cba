/* Case splitting on switches: selects, abs, relu and max.
 *
 * A switch inside an expectation counts only if its test is not random. */
#pragma once
#include "calculus/assumption.h"

/* What `node` switches on, with no rational factor; NULL if it is no such switch. */
Expr switch_test(Dag *dag, Expr node);

/* Whether `e` has a select whose test holds a parameter. */
bool may_jump(Expr e);

/* The distinct tests in `e`, each after those inside it. All are defined wherever `e` is, so their
 * signs cover every case: one such as log(x) in a branch shows only once that branch is taken. */
ExprList pieces_tests(Dag *dag, Expr e);

/* `e` where `test` has the single sign `sign`: each switch on it gives way to its branch. */
Expr pieces_take(Dag *dag, Expr e, Expr test, Signs sign);

/* Equal to `e` under the assumptions, without the switches that they, or enclosing selects, decide.
 */
Expr pieces_simplify(Calculus *calculus, const Assumption *known, Expr e);

/* True only if `e` is 0 wherever it is defined and the assumptions hold. */
bool pieces_is_zero(Calculus *calculus, const Assumption *known, Expr e);

/* The same, on the set where `test` is 0. */
bool pieces_vanishes_on(Calculus *calculus, const Assumption *known, Expr e, Expr test);
