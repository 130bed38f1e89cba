/* Expectations as loops of a tape. Those over the same laws share one loop. */
#pragma once
#include "enclose/lower.h"

/* Sorts the expectations inside `roots` into loops. */
Expectations *expectations_new(Dag *dag, Laws laws, ExprList roots);
void expectations_free(Expectations *expectations);

/* Compiles the loop of `e`, and binds all its expectations in `outside`. */
Value lower_expectation(Frame *outside, Expr e);
