#include "series/split.h"

#include "algebra/normal.h"
#include "expr/primitive.h"
#include "expr/transform.h"

static const Split *split_new(Splitter *splitter, Expr scale, Expr rest)
{
    if (!scale || !rest || !expr_is_valid(scale) || !expr_is_valid(rest))
        return NULL;
    Split *result = EXPANDER_NEW(splitter->expander, Split, 1);
    *result = (Split){scale, rest};
    return result;
}

static Expr stand_in(Splitter *splitter, Expr function)
{
    if (!expr_has(function, HAS_SYMBOL))
        return function;
    guint index;
    if (!g_ptr_array_find(splitter->functions, function, &index)) {
        index = splitter->functions->len;
        g_ptr_array_add(splitter->functions, (void *)function);
        g_ptr_array_add(splitter->stand_ins,
                        (void *)expr_variable(splitter->dag, ROLE_SYMBOL, index, "stand-in",
                                              function->signs | SIGNS_ZERO));
    }
    return splitter->stand_ins->pdata[index];
}

/* The sign of the exponent of growth of a scale. */
static Signs growth_of(Splitter *splitter, Expr scale)
{
    const Estimate *estimate = estimate_of(splitter->expander, scale);
    return estimate ? scales_compare(splitter->expander, estimate->scale, NULL) : SIGNS_ANY;
}

static Expr whole(Splitter *splitter, const Split *part, Expr scale)
{
    Dag *dag = splitter->dag;
    return expr_mul(dag, stand_in(splitter, expr_div(dag, part->scale, scale)), part->rest);
}

static const Split *split_function(Splitter *splitter, Expr function)
{
    Expander *expander = splitter->expander;
    const Estimate *estimate = estimate_of(expander, function);
    if (!estimate)
        return NULL;
    Expr scale = scale_expr(expander, estimate->scale);
    Expr quotient = expr_div(splitter->dag, form_of(expander, function)->expr, scale);
    return split_new(splitter, scale,
                     estimate->zero ? expander->zero : stand_in(splitter, quotient));
}

/* Writes each of the items as (the result) * rests[i]. */
static Expr split_together(Expr *rests, Splitter *splitter, const Expr *items, size_t count)
{
    Expr top = NULL;
    for (size_t i = 0; i < count; i++) {
        const Split *part = split_integrand(splitter, items[i]);
        if (!part)
            return NULL;
        if (expr_is_zero(part->rest))
            continue;
        Signs order =
            top ? growth_of(splitter, expr_div(splitter->dag, part->scale, top)) : SIGNS_POSITIVE;
        if (order == SIGNS_ANY)
            return NULL;
        top = order == SIGNS_POSITIVE ? part->scale : top;
    }
    top = top ? top : splitter->expander->one;
    for (size_t i = 0; i < count; i++)
        rests[i] = whole(splitter, split_integrand(splitter, items[i]), top);
    return top;
}

static const Split *split_sum(Splitter *splitter, Expr e)
{
    Dag *dag = splitter->dag;
    g_autofree Expr *terms = g_new(Expr, e->count + 1);
    g_autofree Expr *rests = g_new(Expr, e->count + 1);
    for (size_t i = 0; i < e->count; i++)
        terms[i] = e->operands[i];
    terms[e->count] = expr_rational(dag, e->value);
    Expr top = split_together(rests, splitter, terms, e->count + 1);
    return top ? split_new(
                     splitter, top,
                     expr_add(dag, expr_sum(dag, rests, e->weights, e->count), rests[e->count]))
               : NULL;
}

static const Split *split_product(Splitter *splitter, Expr e)
{
    g_autofree Expr *scales = g_new(Expr, e->count);
    g_autofree Expr *rests = g_new(Expr, e->count);
    for (size_t i = 0; i < e->count; i++) {
        const Split *part = split_integrand(splitter, e->operands[i]);
        if (!part)
            return NULL;
        scales[i] = part->scale;
        rests[i] = part->rest;
        splitter->doubtful |= fmpq_sgn(&e->weights[i]) < 0 && expr_has(e->operands[i], HAS_SYMBOL);
    }
    return split_new(splitter, expr_product(splitter->dag, scales, e->weights, e->count),
                     expr_product(splitter->dag, rests, e->weights, e->count));
}

/* For f(s x) = s f(x), s > 0. The test of a select needs only its sign. */
static const Split *split_homogeneous(Splitter *splitter, Expr e)
{
    g_autofree Expr *rests = g_new(Expr, e->count);
    size_t first = e->kind == EXPR_SELECT;
    const Split *test = split_integrand(splitter, e->operands[0]);
    if (!test)
        return NULL;
    rests[0] = test->rest;
    Expr top = split_together(rests + first, splitter, e->operands + first, e->count - first);
    return top ? split_new(splitter, top, expr_rebuild(splitter->dag, e, rests)) : NULL;
}

/* The sum of the terms of `u` that are not random. */
static Expr fixed_terms(Dag *dag, Expr u)
{
    ExprParts terms = expr_terms(dag, u);
    Expr sum = expr_integer(dag, 0);
    for (size_t i = 0; i < terms.count; i++)
        if (!expr_has(terms.items[i], HAS_RANDOM))
            sum = expr_add(dag, sum, expr_scale(dag, &terms.weights[i], terms.items[i]));
    return sum;
}

/* exp(a s + b), with s -> inf, b bounded, and a a polynomial in the columns of a table, is
 * exp(s max a) times exp(b) in the rows with the largest a, and times o(1) in the others. */
static const Split *split_peak(Splitter *splitter, Expr u, Expr s)
{
    Dag *dag = splitter->dag;
    Expr zero = splitter->expander->zero;

    ExprList stand_ins = {(const Expr *)splitter->stand_ins->pdata, splitter->stand_ins->len};
    g_autofree Expr *zeros = g_new(Expr, stand_ins.count + 1);
    for (size_t i = 0; i < stand_ins.count; i++)
        zeros[i] = zero;
    Expr a = expr_substitute(dag, split_integrand(splitter, u)->rest, stand_ins,
                             (ExprList){zeros, stand_ins.count});
    const Peak *peak = rows_peak(splitter->expander, a);
    if (!peak)
        return NULL;
    const Split *b =
        split_integrand(splitter, algebra_expand(dag, expr_sub(dag, u, expr_mul(dag, a, s))));
    if (!b || !signs_within(growth_of(splitter, b->scale), SIGNS_NONPOSITIVE) || splitter->doubtful)
        return NULL;

    g_array_append_val(splitter->peaks, peak->row);
    Expr vanishing = stand_in(splitter, expr_abs(dag, atom_between(splitter->expander, 0, 0)));
    Expr rest = expr_if(dag, expr_sub(dag, a, peak->threshold), SIGNS_POSITIVE,
                        expr_exp(dag, whole(splitter, b, splitter->expander->one)), vanishing);
    return split_new(splitter, expr_exp(dag, expr_mul(dag, peak->maximum, s)), rest);
}

static const Split *split_exponential(Splitter *splitter, Expr e)
{
    Dag *dag = splitter->dag;
    Expr u = e->operands[0], fixed = fixed_terms(dag, u);
    u = expr_sub(dag, u, fixed);
    const Split *factor = split_integrand(splitter, expr_exp(dag, fixed));
    const Split *argument = split_integrand(splitter, u);
    if (!factor || !argument)
        return NULL;
    Signs growth = growth_of(splitter, argument->scale);
    const Split *random =
        growth == SIGNS_POSITIVE ? split_peak(splitter, u, argument->scale) : NULL;
    if (!random) {
        splitter->doubtful |= !signs_within(growth, SIGNS_NONPOSITIVE);
        Expr one = splitter->expander->one;
        random = split_new(splitter, one, expr_exp(dag, whole(splitter, argument, one)));
    }
    return random ? split_new(splitter, expr_mul(dag, factor->scale, random->scale),
                              expr_mul(dag, factor->rest, random->rest))
                  : NULL;
}

static const Split *split_logarithm(Splitter *splitter, Expr u)
{
    Dag *dag = splitter->dag;
    if (expr_is_application(u, PRIMITIVE(COSH)))
        return split_integrand(splitter, expr_log_cosh_as_softplus(dag, u->operands[0]));
    const Split *argument = split_integrand(splitter, u);
    const Split *shift =
        argument ? split_integrand(splitter, expr_log(dag, argument->scale)) : NULL;
    if (!shift)
        return NULL;
    splitter->doubtful = true;
    Split rest = {splitter->expander->one, expr_log(dag, argument->rest)};
    Expr top = shift->scale;
    return split_new(splitter, top,
                     expr_add(dag, whole(splitter, shift, top), whole(splitter, &rest, top)));
}

static const Split *split_application(Splitter *splitter, Expr e)
{
    Dag *dag = splitter->dag;
    Expr one = splitter->expander->one;
    if (e->primitive == PRIMITIVE(EXP))
        return split_exponential(splitter, e);
    if (e->primitive == PRIMITIVE(LOG))
        return split_logarithm(splitter, e->operands[0]);
    const Split *u = split_integrand(splitter, e->operands[0]);
    if (!u)
        return NULL;
    bool grows = !signs_within(growth_of(splitter, u->scale), SIGNS_NONPOSITIVE);
    Expr argument = whole(splitter, u, one);
    if (e->primitive == PRIMITIVE(SOFTPLUS) && grows) { /* relu(u) + softplus(-|u|) */
        Split excess = {one, expr_apply(dag, e->primitive, expr_neg(dag, expr_abs(dag, argument)))};
        return split_new(splitter, u->scale,
                         expr_add(dag, expr_apply(dag, PRIMITIVE(RELU), u->rest),
                                  whole(splitter, &excess, u->scale)));
    }
    splitter->doubtful |=
        e->primitive->domain != SIGNS_ANY || (grows && !(e->primitive->shape & SHAPE_BOUNDED));
    return split_new(splitter, one, expr_apply(dag, e->primitive, argument));
}

static const Split *split_node(Splitter *splitter, Expr e)
{
    if (!expr_is_valid(e) || !expander_spend(splitter->expander, 1 + e->count))
        return NULL;
    if (!expr_has(e, HAS_SYMBOL))
        return split_new(splitter, splitter->expander->one, e);
    if (!expr_has(e, HAS_RANDOM))
        return split_function(splitter, e);
    if (e->kind == EXPR_SUM)
        return split_sum(splitter, e);
    if (e->kind == EXPR_PRODUCT)
        return split_product(splitter, e);
    if (e->kind == EXPR_APPLY && !e->primitive->pieces)
        return split_application(splitter, e);
    return split_homogeneous(splitter, e);
}

const Split *split_integrand(Splitter *splitter, Expr e)
{
    void *known;
    if (!g_hash_table_lookup_extended(splitter->splits, e, NULL, &known)) {
        known = (void *)split_node(splitter, e);
        g_hash_table_insert(splitter->splits, (void *)e, known);
    }
    return known;
}
