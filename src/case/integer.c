#include "case/integer.h"

#include "case/statement.h"
#include "law/distribution.h"

enum { VISIT_BUDGET = 10000 };

static bool is_integer(Laws laws, Expr e, int *budget)
{
    if (--*budget < 0)
        return false;
    if (e->kind == EXPR_VARIABLE) {
        size_t column = 0;
        const Law *law = laws_find(laws, e, &column);
        if (!law)
            return e->role == ROLE_SYMBOL && e->index == SYMBOL_K;
        if (law->kind == LAW_TABLE)
            return fmpz_is_one(law->table->denominators + column);
        for (size_t i = column; i < law->outcomes.count; i += law->variables.count)
            if (!is_integer(laws, law->outcomes.items[i], budget))
                return false;
        return law->kind == LAW_FINITE || (law->kind == LAW_NAMED && law->distribution->discrete);
    }
    bool integer = e->kind == EXPR_PRODUCT || ((e->kind == EXPR_RATIONAL || e->kind == EXPR_SUM) &&
                                               rational_is_integer(e->value));
    for (size_t i = 0; integer && i < e->count; i++)
        integer = rational_is_integer(e->weights + i) &&
                  (e->kind == EXPR_SUM || fmpq_sgn(e->weights + i) > 0) &&
                  is_integer(laws, e->operands[i], budget);
    return integer;
}

bool is_surely_integer(Laws laws, Expr e)
{
    int budget = VISIT_BUDGET;
    return is_integer(laws, e, &budget);
}
