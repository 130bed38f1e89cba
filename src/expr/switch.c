/* Nodes that choose among their operands: selects, maxima, norms and eigenvalues. */
#include "expr/node.h"

#include <stdlib.h>

static Expr compound(Dag *dag, ExprKind kind, const Expr *operands, size_t count, size_t index)
{
    Expr invalid = first_invalid(operands, count);
    struct ExprNode node = {.kind = kind, .operands = operands, .count = count, .index = index};
    return invalid ? invalid : dag_intern(dag, &node);
}

Expr expr_select(Dag *dag, Expr test, Expr if_negative, Expr if_zero, Expr if_positive)
{
    LOCAL_FMPQ(content);
    test = expr_primitive_part(dag, content, test, false);
    if (!expr_is_valid(test))
        return test;
    bool flips = fmpq_sgn(content) < 0;
    Expr branches[] = {flips ? if_positive : if_negative, if_zero,
                       flips ? if_negative : if_positive};
    if (expr_is_application(test, PRIMITIVE(ABS)))
        return expr_select(dag, test->operands[0], branches[2], branches[1], branches[2]);

    /* A branch that is never taken repeats one that is, so that it hides no simplification. */
    size_t taken = test->signs & SIGNS_ZERO ? 1 : test->signs & SIGNS_POSITIVE ? 2 : 0;
    for (size_t i = 0; i < 3; i++) {
        if (branches[i]->kind == EXPR_SELECT && branches[i]->operands[0] == test)
            branches[i] = branches[i]->operands[i + 1];
    }
    for (size_t i = 0; i < 3; i++) {
        if (!(test->signs & 1U << i))
            branches[i] = branches[taken];
    }
    Expr invalid = first_invalid(branches, 3);
    if (invalid && invalid->kind == EXPR_FAILED)
        return invalid;
    if (branches[0] == branches[1] && branches[1] == branches[2])
        return branches[0];
    Expr operands[] = {test, branches[0], branches[1], branches[2]};
    return dag_intern(dag,
                      &(struct ExprNode){.kind = EXPR_SELECT, .operands = operands, .count = 4});
}

Expr expr_if(Dag *dag, Expr test, Signs signs, Expr then, Expr otherwise)
{
    return expr_select(dag, test, signs & SIGNS_NEGATIVE ? then : otherwise,
                       signs & SIGNS_ZERO ? then : otherwise,
                       signs & SIGNS_POSITIVE ? then : otherwise);
}

Expr expr_sign(Dag *dag, Expr a)
{
    return expr_select(dag, a, expr_integer(dag, -1), expr_integer(dag, 0), expr_integer(dag, 1));
}

Expr expr_max(Dag *dag, Expr a, Expr b)
{
    Expr difference = expr_sub(dag, a, b);
    if (!expr_is_valid(difference))
        return difference;
    if (keeps_sign_smoothly(difference))
        return difference->signs & SIGNS_POSITIVE ? a : b;
    bool in_order = expr_compare(a, b) < 0;
    return compound(dag, EXPR_MAX, (Expr[]){in_order ? a : b, in_order ? b : a}, 2, 0);
}

Expr expr_min(Dag *dag, Expr a, Expr b)
{
    return expr_neg(dag, expr_max(dag, expr_neg(dag, a), expr_neg(dag, b)));
}

static int compare_items(const void *a, const void *b)
{
    return expr_compare(*(const Expr *)a, *(const Expr *)b);
}

Expr expr_norm(Dag *dag, const Expr *items, size_t count)
{
    g_autofree Expr *kept = g_new(Expr, count + 1);
    size_t length = 0;
    bool never_zero = false;
    for (size_t i = 0; i < count; i++) {
        Expr item = items[i];
        if (expr_is_zero(item))
            continue;
        never_zero = never_zero || !(item->signs & SIGNS_ZERO);
        bool leads_negative = item->kind == EXPR_SUM && fmpq_sgn(item->weights) < 0;
        kept[length++] = leads_negative ? expr_neg(dag, item) : item;
    }
    if (length <= 1)
        return length ? expr_abs(dag, kept[0]) : expr_integer(dag, 0);
    if (never_zero) { /* then it has no kink */
        Expr square = expr_dot(dag, kept, kept, length);
        if (square->signs == SIGNS_POSITIVE)
            return expr_sqrt(dag, square);
    }
    qsort(kept, length, sizeof(Expr), compare_items);
    return compound(dag, EXPR_NORM, kept, length, 0);
}

static Expr of_matrix(Dag *dag, ExprKind kind, const Expr *symmetric, size_t order)
{
    for (size_t i = 0; i < order * order; i++) {
        if (!expr_is_zero(symmetric[i]))
            return compound(dag, kind, symmetric, order * order, order);
    }
    return expr_integer(dag, 0);
}

Expr expr_lambda_max(Dag *dag, const Expr *symmetric, size_t order)
{
    return order == 1 ? symmetric[0] : of_matrix(dag, EXPR_LAMBDA_MAX, symmetric, order);
}

Expr expr_spectral(Dag *dag, const Expr *symmetric, size_t order)
{
    return order == 1 ? expr_abs(dag, symmetric[0])
                      : of_matrix(dag, EXPR_SPECTRAL, symmetric, order);
}
