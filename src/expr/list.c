/* Lists of expressions. */
#include "expr/expr.h"

ExprList expr_list_join(Dag *dag, ExprList first, ExprList second)
{
    Expr *items = DAG_NEW(dag, Expr, first.count + second.count);
    for (size_t i = 0; i < first.count + second.count; i++)
        items[i] = i < first.count ? first.items[i] : second.items[i - first.count];
    return (ExprList){items, first.count + second.count};
}

ExprList expr_list(Dag *dag, const Expr *items, size_t count)
{
    return expr_list_join(dag, (ExprList){items, count}, (ExprList){0});
}

ExprList expr_list_of(Dag *dag, const GPtrArray *expressions)
{
    return expr_list(dag, (const Expr *)expressions->pdata, expressions->len);
}

bool expr_list_is_rational(ExprList list)
{
    for (size_t i = 0; i < list.count; i++) {
        if (!expr_is_rational(list.items[i]))
            return false;
    }
    return true;
}

bool expr_list_contains(ExprList list, Expr e)
{
    for (size_t i = 0; i < list.count; i++) {
        if (list.items[i] == e)
            return true;
    }
    return false;
}
