/* The lists from which sums and products are made. */
#include "expr/node.h"

#include <stdlib.h>

enum { TRIAL_DIVISION_LIMIT = 100, PERFECT_POWER_BITS = 4096 };

void weighted_push(WeightedList *list, Expr e, const fmpq_t weight)
{
    if (list->count == list->capacity) {
        list->capacity = 2 * list->capacity + 8;
        list->items = g_renew(Weighted, list->items, list->capacity);
    }
    Weighted *item = &list->items[list->count++];
    item->expr = e;
    fmpq_init(&item->weight);
    fmpq_set(&item->weight, weight);
}

static int compare_weighted(const void *a, const void *b)
{
    return expr_compare(((const Weighted *)a)->expr, ((const Weighted *)b)->expr);
}

void weighted_merge(WeightedList *list)
{
    if (list->count > 1)
        qsort(list->items, list->count, sizeof(Weighted), compare_weighted);
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        Weighted *item = &list->items[i];
        bool repeats = i + 1 < list->count && item[1].expr == item->expr;
        if (repeats)
            fmpq_add(&item[1].weight, &item[1].weight, &item->weight);
        if (repeats || fmpq_is_zero(&item->weight))
            fmpq_clear(&item->weight);
        else
            list->items[kept++] = *item;
    }
    list->count = kept;
}

void weighted_clear(WeightedList *list)
{
    for (size_t i = 0; i < list->count; i++)
        fmpq_clear(&list->items[i].weight);
    g_free(list->items);
    *list = (WeightedList){0};
}

Expr weighted_intern(Dag *dag, ExprKind kind, const WeightedList *list, const fmpq_t value)
{
    g_autofree Expr *operands = g_new(Expr, list->count);
    g_autofree fmpq *weights = g_new(fmpq, list->count); /* borrowed from the list */
    for (size_t i = 0; i < list->count; i++) {
        operands[i] = list->items[i].expr;
        weights[i] = list->items[i].weight;
    }
    struct ExprNode node = {
        .kind = kind, .count = list->count, .operands = operands, .weights = weights};
    if (value)
        *node.value = *value;
    return dag_intern(dag, &node);
}

static void push_power(Dag *dag, WeightedList *list, const fmpz_t base, slong multiplicity,
                       const fmpq_t exponent)
{
    LOCAL_FMPQ(number);
    fmpz_set(fmpq_numref(number), base);
    Expr e = expr_rational(dag, number);
    fmpq_mul_si(number, exponent, multiplicity);
    weighted_push(list, e, number);
}

static void push_integer_factors(Dag *dag, WeightedList *list, const fmpz_t n, slong sign,
                                 const fmpq_t exponent)
{
    LOCAL_FMPZ(rest);
    LOCAL_FMPZ(factor);
    fmpz_set(rest, n);
    for (ulong p = 2; p < TRIAL_DIVISION_LIMIT && !fmpz_is_one(rest); p = n_nextprime(p, 1)) {
        fmpz_set_ui(factor, p);
        slong multiplicity = fmpz_remove(rest, rest, factor);
        if (multiplicity)
            push_power(dag, list, factor, sign * multiplicity, exponent);
    }
    if (fmpz_is_one(rest))
        return;
    while (fmpz_bits(rest) < PERFECT_POWER_BITS) {
        int power = fmpz_is_perfect_power(factor, rest);
        if (power < 2)
            break;
        fmpz_swap(rest, factor);
        sign *= power;
    }
    push_power(dag, list, rest, sign, exponent);
}

void weighted_push_factors(Dag *dag, WeightedList *list, const fmpq_t value, const fmpq_t exponent)
{
    push_integer_factors(dag, list, fmpq_numref(value), 1, exponent);
    push_integer_factors(dag, list, fmpq_denref(value), -1, exponent);
}
