/* Linear combinations in canonical form. */
#include "expr/node.h"

enum { INTEGER_CONTENT_BITS = 32 };

static const fmpq zero = {0, 1}, one = {1, 1}, minus_one = {-1, 1};

static void collect(WeightedList *terms, fmpq_t constant, Expr e, const fmpq_t weight)
{
    if (e->kind != EXPR_RATIONAL && e->kind != EXPR_SUM) {
        weighted_push(terms, e, weight);
        return;
    }
    fmpq_addmul(constant, e->value, weight);
    for (size_t i = 0; i < e->count; i++) {
        weighted_push(terms, e->operands[i], e->weights + i);
        fmpq *pushed = &terms->items[terms->count - 1].weight;
        if (!fmpq_is_one(weight))
            fmpq_mul(pushed, pushed, weight);
    }
}

/* c - c sigmoid(u) = c sigmoid(-u), which does not cancel for large u. NULL for other sums. */
static Expr complement_of_sigmoid(Dag *dag, const Weighted *term, const fmpq_t constant)
{
    if (!expr_is_application(term->expr, PRIMITIVE(SIGMOID)))
        return NULL;
    LOCAL_FMPQ(total);
    fmpq_add(total, constant, &term->weight);
    if (!fmpq_is_zero(total))
        return NULL;
    Expr reflected = expr_neg(dag, term->expr->operands[0]);
    return expr_scale(dag, constant, expr_apply(dag, PRIMITIVE(SIGMOID), reflected));
}

Expr expr_sum(Dag *dag, const Expr *terms, const fmpq *weights, size_t count)
{
    Expr invalid = first_invalid(terms, count);
    if (invalid)
        return invalid;
    g_auto(WeightedList) list = {0};
    LOCAL_FMPQ(constant);
    for (size_t i = 0; i < count; i++)
        collect(&list, constant, terms[i], weights ? weights + i : &one);
    weighted_merge(&list);

    if (list.count == 0)
        return expr_rational(dag, constant);
    if (list.count == 1 && fmpq_is_zero(constant) && fmpq_is_one(&list.items->weight))
        return list.items->expr;
    Expr better = list.count == 1 ? complement_of_sigmoid(dag, list.items, constant) : NULL;
    return better ? better : weighted_intern(dag, EXPR_SUM, &list, constant);
}

Expr expr_add(Dag *dag, Expr a, Expr b) { return expr_sum(dag, (Expr[]){a, b}, NULL, 2); }

Expr expr_sub(Dag *dag, Expr a, Expr b)
{
    return expr_sum(dag, (Expr[]){a, b}, (fmpq[]){one, minus_one}, 2);
}

Expr expr_scale(Dag *dag, const fmpq_t factor, Expr a)
{
    return fmpq_is_one(factor) ? a : expr_sum(dag, &a, factor, 1);
}

Expr expr_neg(Dag *dag, Expr a) { return expr_scale(dag, &minus_one, a); }

Expr expr_dot(Dag *dag, const Expr *a, const Expr *b, size_t count)
{
    g_autofree Expr *products = g_new(Expr, count);
    for (size_t i = 0; i < count; i++)
        products[i] = expr_mul(dag, a[i], b[i]);
    return expr_sum(dag, products, NULL, count);
}

/* The gcd of the coefficients, which leaves coprime integers; or, where those would be long and
 * overflow a double when raised to a power, the largest coefficient of a term. */
static void positive_content(fmpq_t content, Expr sum)
{
    LOCAL_FMPQ(largest);
    LOCAL_FMPQ(size);
    fmpq_abs(content, sum->value);
    for (size_t i = 0; i < sum->count; i++) {
        fmpq_abs(size, sum->weights + i);
        fmpq_gcd(content, content, size);
        if (fmpq_cmp(size, largest) > 0)
            fmpq_set(largest, size);
    }
    fmpq_div(size, largest, content);
    if (fmpz_bits(fmpq_numref(size)) > INTEGER_CONTENT_BITS)
        fmpq_set(content, largest);
}

Expr expr_primitive_part(Dag *dag, fmpq_t content, Expr e, bool keep_sign)
{
    fmpq_one(content);
    if (e->kind == EXPR_SUM)
        positive_content(content, e);
    else if (expr_is_rational(e) && !expr_is_zero(e))
        fmpq_abs(content, e->value);
    else
        return e;
    if (!keep_sign && fmpq_sgn(e->count ? e->weights : e->value) < 0)
        fmpq_neg(content, content);
    LOCAL_FMPQ(inverse);
    fmpq_inv(inverse, content);
    return expr_scale(dag, inverse, e);
}

ExprParts expr_terms(Dag *dag, Expr e)
{
    if (e->kind == EXPR_SUM || e->kind == EXPR_RATIONAL)
        return (ExprParts){e->operands, e->weights, e->count, e->value};
    return (ExprParts){expr_list(dag, &e, 1).items, &one, 1, &zero};
}

ExprParts expr_factors(Dag *dag, Expr e)
{
    if (expr_is_rational(e))
        return (ExprParts){NULL, NULL, 0, e->value};
    const fmpq *constant = &one;
    if (e->kind == EXPR_SUM && e->count == 1 && fmpq_is_zero(e->value)) {
        constant = e->weights;
        e = e->operands[0];
    }
    if (e->kind == EXPR_PRODUCT)
        return (ExprParts){e->operands, e->weights, e->count, constant};
    return (ExprParts){expr_list(dag, &e, 1).items, &one, 1, constant};
}

ExprList expr_summands(Dag *dag, Expr e)
{
    ExprParts parts = expr_terms(dag, e);
    Expr *terms = DAG_NEW(dag, Expr, parts.count + 1);
    for (size_t i = 0; i < parts.count; i++)
        terms[i] = expr_scale(dag, parts.weights + i, parts.items[i]);
    terms[parts.count] = expr_rational(dag, parts.constant);
    return (ExprList){terms, parts.count + !fmpq_is_zero(parts.constant)};
}
