/* Arithmetic on envelopes. */
#include "calculus/gauge.h"

enum { MONOMIALS_LIMIT = 48 };

Envelope envelope_monomial(Dag *dag, Expr sizes, Expr exponent)
{
    if (!expr_is_valid(sizes) || !expr_is_valid(exponent))
        return (Envelope){.culprit = expr_failed(dag)};
    Monomial *monomial = DAG_NEW(dag, Monomial, 1);
    *monomial = (Monomial){sizes, exponent};
    return (Envelope){monomial, 1, NULL};
}

Envelope envelope_one(Dag *dag)
{
    return envelope_monomial(dag, expr_integer(dag, 1), expr_integer(dag, 0));
}

bool envelope_is_bounded(Envelope a)
{
    return !a.culprit && a.count == 1 && expr_is_one(a.items->sizes) &&
           expr_is_zero(a.items->exponent);
}

enum { SIZE_KINDS = SIZE_NEAR_ZERO + 1 };
SizeKind size_kind(Expr symbol) { return (SizeKind)(symbol->index % SIZE_KINDS); }

const Law *size_law(const Calculus *calculus, Expr symbol)
{
    return calculus->laws.items + symbol->index / SIZE_KINDS;
}

Envelope envelope_of_size(Calculus *calculus, SizeKind kind, const Law *law)
{
    size_t index = kind + (law ? (size_t)(law - calculus->laws.items) * SIZE_KINDS : 0);
    return envelope_monomial(calculus->dag,
                             calculus_symbol(calculus, "size", index, SIGNS_POSITIVE),
                             expr_integer(calculus->dag, 0));
}

static bool is_pole(Expr node)
{
    return node->kind == EXPR_VARIABLE && size_kind(node) == SIZE_NEAR_ZERO;
}

bool envelope_has_pole(Envelope a)
{
    for (size_t i = 0; i < a.count; i++) {
        if (has_node_where((ExprList){&a.items[i].sizes, 1}, is_pole))
            return true;
    }
    return false;
}

Envelope envelope_better(Envelope a, Envelope b)
{
    bool loses_pole = envelope_has_pole(a) && !b.culprit && !envelope_has_pole(b);
    return a.culprit || envelope_is_bounded(b) || loses_pole ? b : a;
}

/* The greater power of each symbol. Nothing is lost, as each is integrated on its own. */
static Expr merge_sizes(Dag *dag, Expr a, Expr b)
{
    if (a == b || expr_is_one(b))
        return a;
    ExprParts excess = expr_factors(dag, expr_div(dag, b, a));
    for (size_t i = 0; i < excess.count; i++) {
        if (fmpq_sgn(excess.weights + i) > 0)
            a = expr_mul(dag, a, expr_power(dag, excess.items[i], excess.weights + i));
    }
    return a;
}

Envelope envelope_add(Dag *dag, Envelope a, Envelope b)
{
    if (a.culprit || b.culprit)
        return a.culprit ? a : b;
    if (a.count == 1 && b.count == 1 && a.items->sizes == b.items->sizes &&
        a.items->exponent == b.items->exponent)
        return a;
    Monomial *items = DAG_NEW(dag, Monomial, a.count + b.count);
    size_t count = 0;
    for (size_t i = 0; i < a.count + b.count; i++) {
        Monomial next = i < a.count ? a.items[i] : b.items[i - a.count];
        size_t j = 0;
        while (j < count && items[j].exponent != next.exponent)
            j++;
        if (j == count)
            items[count++] = next;
        else
            items[j].sizes = merge_sizes(dag, items[j].sizes, next.sizes);
        if (count > MONOMIALS_LIMIT || !expr_is_valid(items[j].sizes))
            return (Envelope){.culprit = expr_exp(dag, next.exponent)};
    }
    return (Envelope){items, count, NULL};
}

Envelope envelope_multiply(Dag *dag, Envelope a, Envelope b)
{
    if (a.culprit || envelope_is_bounded(b))
        return a;
    if (b.culprit || envelope_is_bounded(a))
        return b;
    Envelope product = {0};
    for (size_t i = 0; i < a.count * b.count; i++) {
        Monomial left = a.items[i / b.count], right = b.items[i % b.count];
        product = envelope_add(dag, product,
                               envelope_monomial(dag, expr_mul(dag, left.sizes, right.sizes),
                                                 expr_add(dag, left.exponent, right.exponent)));
    }
    return product;
}

/* (a + b)^q <= 2^q (a^q + b^q). */
Envelope envelope_power(Dag *dag, Envelope a, Expr power)
{
    if (expr_is_zero(power))
        return envelope_one(dag);
    if (a.culprit || expr_is_one(power))
        return a;
    Envelope result = {0};
    for (size_t i = 0; i < a.count; i++)
        result = envelope_add(dag, result,
                              envelope_monomial(dag, expr_pow(dag, a.items[i].sizes, power),
                                                expr_mul(dag, a.items[i].exponent, power)));
    return result;
}

bool has_every_moment(Dag *dag, Envelope envelope)
{
    for (size_t i = 0; i < envelope.count; i++) {
        ExprParts sizes = expr_factors(dag, envelope.items[i].sizes);
        for (size_t j = 0; j < sizes.count; j++) {
            if (size_kind(sizes.items[j]) > SIZE_TAME)
                return false;
        }
        if (!expr_is_zero(envelope.items[i].exponent))
            return false;
    }
    return !envelope.culprit;
}
