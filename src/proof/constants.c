#include "proof/constants.h"

bool constant_is_lower_bound(const Statement *statement, const Constant *constant)
{
    return statement->kind < STATEMENT_CONDITION && g_str_equal(constant->name, "F_lb");
}

bool constant_may_worsen(const Statement *statement, const Constant *constant)
{
    if (statement->kind == STATEMENT_A5)
        return *constant->name == 'C' || constant_is_lower_bound(statement, constant);
    return statement->kind != STATEMENT_CONDITION;
}

int constant_compare(const Statement *statement, const Constant *constant, Expr other)
{
    int order = fmpq_cmp(other->value, constant->value->value);
    return constant_is_lower_bound(statement, constant) ? -order : order;
}
