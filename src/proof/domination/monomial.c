#include "proof/domination/monomial.h"

#include "expr/primitive.h"
#include "proof/domination/constant.h"
#include "proof/domination/terms.h"

enum { EXPONENT_TERM_LIMIT = 128, PRECISION = 64 };

typedef struct {
    Dag *dag;
    GArray *factors;
    Expr least, most;
} Builder;

static Builder builder_new(Dag *dag)
{
    Expr one = expr_integer(dag, 1);
    return (Builder){dag, g_array_new(false, false, sizeof(Factor)), one, one};
}

static Monomial builder_finish(Builder *builder)
{
    size_t count = builder->factors->len;
    Factor *factors = DAG_NEW(builder->dag, Factor, count + 1);
    for (size_t i = 0; i < count; i++)
        factors[i] = g_array_index(builder->factors, Factor, i);
    g_array_unref(builder->factors);
    for (size_t i = 0; i < count; i++)
        if (!expr_is_valid(factors[i].atom) || !expr_is_rational(factors[i].exponent))
            return (Monomial){NULL, 0, expr_failed(builder->dag), expr_failed(builder->dag)};
    return (Monomial){factors, count, builder->least, builder->most};
}

static void multiply_atom(Builder *builder, Expr atom, Expr exponent)
{
    for (guint i = 0; i < builder->factors->len; i++) {
        Factor *factor = &g_array_index(builder->factors, Factor, i);
        if (factor->atom != atom)
            continue;
        factor->exponent = expr_add(builder->dag, factor->exponent, exponent);
        if (expr_is_zero(factor->exponent))
            g_array_remove_index(builder->factors, i);
        return;
    }
    Factor factor = {atom, exponent};
    g_array_append_val(builder->factors, factor);
}

static void multiply_between(Builder *builder, Expr least, Expr most, Expr exponent)
{
    Dag *dag = builder->dag;
    bool inverts = exponent->signs == SIGNS_NEGATIVE;
    builder->least = expr_mul(dag, builder->least,
                              constant_power(dag, inverts ? most : least, exponent, ROUND_DOWN));
    builder->most = expr_mul(dag, builder->most,
                             constant_power(dag, inverts ? least : most, exponent, ROUND_UP));
}

static void multiply_constant(Builder *builder, Cell *cell, Expr constant, Expr exponent)
{
    Dag *dag = builder->dag;
    if (expr_is_rational(constant)) {
        Expr size = constant->signs == SIGNS_NEGATIVE ? expr_neg(dag, constant) : constant;
        multiply_between(builder, size, size, exponent);
        return;
    }
    LOCAL_INTERVAL(size);
    interval_apply(&size, ELEMENTARY_ABS, cell_range(cell, constant), PRECISION);
    multiply_between(builder, constant_from_arf(dag, size.lo, ROUND_DOWN),
                     constant_from_arf(dag, size.hi, ROUND_UP), exponent);
}

static void multiply(Builder *builder, Cell *cell, Expr e, Expr exponent);

static void multiply_exponential(Builder *builder, Cell *cell, Expr argument, Expr exponent)
{
    Dag *dag = builder->dag;
    ExprParts terms = expr_terms(dag, expand_within(dag, argument, EXPONENT_TERM_LIMIT));
    multiply_constant(builder, cell, expr_exp(dag, expr_rational(dag, terms.constant)), exponent);
    for (size_t i = 0; i < terms.count; i++) {
        Expr base = expr_exp(dag, terms.items[i]);
        Expr power = expr_scale(dag, terms.weights + i, exponent);
        if (expr_is_application(base, PRIMITIVE(EXP)) && expr_has(base, HAS_VARIABLE))
            multiply_atom(builder, base, power);
        else
            multiply(builder, cell, base, power);
    }
}

static void multiply(Builder *builder, Cell *cell, Expr e, Expr exponent)
{
    Dag *dag = builder->dag;
    if (!expr_has(e, HAS_VARIABLE)) {
        multiply_constant(builder, cell, e, exponent);
    } else if (e->kind == EXPR_SUM) {
        LOCAL_FMPQ(content);
        Expr part = expr_primitive_part(dag, content, e, false);
        multiply_constant(builder, cell, expr_rational(dag, content), exponent);
        if (part->kind == EXPR_SUM)
            multiply_atom(builder, part, exponent);
        else
            multiply(builder, cell, part, exponent);
    } else if (e->kind == EXPR_PRODUCT) {
        for (size_t i = 0; i < e->count; i++)
            multiply(builder, cell, e->operands[i], expr_scale(dag, e->weights + i, exponent));
    } else if (e->kind == EXPR_NORM) {
        multiply(builder, cell, expr_dot(dag, e->operands, e->operands, e->count),
                 expr_mul(dag, exponent, expr_fraction(dag, 1, 2)));
    } else if (expr_is_application(e, PRIMITIVE(ABS))) {
        multiply(builder, cell, e->operands[0], exponent);
    } else if (expr_is_application(e, PRIMITIVE(EXP))) {
        multiply_exponential(builder, cell, e->operands[0], exponent);
    } else {
        multiply_atom(builder, e, exponent);
    }
}

Monomial monomial_of(Cell *cell, Expr e)
{
    Builder builder = builder_new(cell_scope(cell)->dag);
    multiply(&builder, cell, e, expr_integer(builder.dag, 1));
    return builder_finish(&builder);
}

Monomial monomial_divide(Dag *dag, Monomial a, Monomial b)
{
    Builder builder = builder_new(dag);
    g_array_append_vals(builder.factors, a.factors, (guint)a.count);
    builder.least = a.least;
    builder.most = a.most;
    multiply_between(&builder, b.least, b.most, expr_integer(dag, -1));
    for (size_t i = 0; i < b.count; i++)
        multiply_atom(&builder, b.factors[i].atom, expr_neg(dag, b.factors[i].exponent));
    return builder_finish(&builder);
}
