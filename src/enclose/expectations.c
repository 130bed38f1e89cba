#include "enclose/expectations.h"

Expectations *expectations_new(Dag *dag, Laws laws, ExprList roots)
{
    (void)dag, (void)laws, (void)roots;
    return NULL;
}

void expectations_free(Expectations *expectations) { (void)expectations; }

Value lower_expectation(Frame *outside, Expr e) { return value_number(outside->values, e); }
