/* Shows each node to be eventually defined, resolves its switches, and finds its level. */
#include "expr/primitive.h"
#include "expr/transform.h"
#include "series/expander.h"

static const Form *form_new(Expander *expander, Expr e, const Level *level)
{
    Form *form = EXPANDER_NEW(expander, Form, 1);
    *form = (Form){e, level};
    return form;
}

static const Form *form_of_equivalent(Expander *expander, Expr equivalent)
{
    return equivalent ? form_of(expander, equivalent) : NULL;
}

/* Whether base^exponent is eventually defined, and either has an expansion or is bounded by a power
 * of the base's scale. */
static bool power_is_tame(Expander *expander, Expr base, const fmpq_t exponent)
{
    const Estimate *estimate = estimate_of(expander, base);
    if (!estimate || (fmpq_sgn(exponent) < 0 && !estimate_is_sharp(expander, estimate)))
        return false;
    return rational_is_integer(exponent) ||
           signs_within(eventual_signs(expander, base), SIGNS_NONNEGATIVE);
}

/* A root of a base that is not sharp is a root of its scale, times a bounded function. */
static Expr resolve_power(Expander *expander, Expr base, const fmpq_t exponent)
{
    Dag *dag = expander->dag;
    const Estimate *estimate = estimate_of(expander, base);
    if (estimate->zero)
        return expander->zero;
    if (estimate_is_sharp(expander, estimate) || !form_of(expander, base)->level)
        return NULL;
    Expr bounded = expr_abs(dag, estimate_expr(expander, NULL, estimate->coefficient));
    return expr_mul(dag, expr_power(dag, scale_expr(expander, estimate->scale), exponent),
                    expr_power(dag, bounded, exponent));
}

static bool is_positive_integer(const fmpq_t x)
{
    return rational_is_integer(x) && fmpq_sgn(x) > 0;
}

static Expr resolve_product(Expander *expander, Expr e)
{
    for (size_t i = 0; i < e->count; i++)
        if (!is_positive_integer(&e->weights[i]) &&
            !power_is_tame(expander, e->operands[i], &e->weights[i]))
            return NULL;
    for (size_t i = 0; i < e->count; i++) {
        const fmpq *exponent = &e->weights[i];
        Expr power = is_positive_integer(exponent)
                         ? NULL
                         : resolve_power(expander, e->operands[i], exponent);
        if (power) {
            g_autofree Expr *others = g_memdup2(e->operands, e->count * sizeof(Expr));
            others[i] = expander->one;
            return expr_mul(expander->dag, power, expr_rebuild(expander->dag, e, others));
        }
    }
    return e;
}

/* For a node whose operands have forms: `e` itself if it is defined and can be expanded. */
static Expr resolve(Expander *expander, Expr e)
{
    switch (e->kind) {
    case EXPR_SUM:
        return e;
    case EXPR_PRODUCT:
        return resolve_product(expander, e);
    case EXPR_APPLY:
        return e->primitive->pieces ? resolve_switch(expander, e) : resolve_primitive(expander, e);
    default:
        return resolve_switch(expander, e);
    }
}

static bool grows_exponentially(const Primitive *primitive)
{
    static const Elementary functions[] = {ELEMENTARY_EXP, ELEMENTARY_TANH, ELEMENTARY_SINH,
                                           ELEMENTARY_COSH, ELEMENTARY_SOFTPLUS};
    for (size_t i = 0; i < G_N_ELEMENTS(functions); i++)
        if (primitive->function == functions[i])
            return true;
    return primitive->logistic > 0;
}

/* Whether `e` is a function of t alone that is defined everywhere. */
static bool is_total(Expander *expander, Expr e)
{
    if (expr_has(e, HAS_SINGULARITY | HAS_EXPECT))
        return false;
    g_autoptr(GPtrArray) nodes = expr_nodes((ExprList){&e, 1}, NULL);
    for (guint i = 0; i < nodes->len; i++) {
        Expr node = nodes->pdata[i];
        if (!expr_is_valid(node) || (node->kind == EXPR_VARIABLE && node != expander->t))
            return false;
    }
    return true;
}

/* A bounded function of an argument of which nothing is known. */
static const Form *form_of_bounded(Expander *expander, Expr e)
{
    Expr argument = e->operands[0];
    if (expr_is_application(e, PRIMITIVE(SOFTPLUS))) /* softplus(u) - relu(u) is in [0, log 2] */
        return form_of(expander, expr_add(expander->dag, atom_between(expander, 0, 1),
                                          expr_apply(expander->dag, PRIMITIVE(RELU), argument)));
    if (!(e->primitive->shape & SHAPE_BOUNDED))
        return NULL;
    LOCAL_INTERVAL(range);
    interval_set_entire(&range);
    interval_apply(&range, e->primitive->function, &range, RANGE_PRECISION);
    return form_of(expander, atom_new(expander, &range));
}

static const Form *form_of_compound(Expander *expander, Expr e)
{
    g_autofree Expr *operands = g_new(Expr, e->count);
    const Level *level = NULL;
    bool changed = false;
    for (size_t i = 0; i < e->count; i++) {
        const Form *form = form_of(expander, e->operands[i]);
        if (!form)
            return e->kind == EXPR_APPLY && is_total(expander, e) ? form_of_bounded(expander, e)
                                                                  : NULL;
        operands[i] = form->expr;
        changed |= form->expr != e->operands[i];
        level = level_rank(form->level) > level_rank(level) ? form->level : level;
    }

    /* First `resolve`, since simplification may widen the domain. */
    Expr resolved = resolve(expander, e);
    if (!resolved && e->kind == EXPR_APPLY && e->primitive->domain == SIGNS_ANY)
        return form_of_bounded(expander, e);
    if (resolved != e)
        return form_of_equivalent(expander, resolved);
    if (changed)
        return form_of(expander, expr_rebuild(expander->dag, e, operands));
    if (!level || e->kind != EXPR_APPLY)
        return form_new(expander, e, level);

    const Level *own = grows_exponentially(e->primitive)
                           ? level_of_exponential(expander, form_of(expander, operands[0]))
                           : level;
    if (e->primitive == PRIMITIVE(LOG) && operands[0] == level->base)
        return form_of(expander, level->logarithm);
    return own ? form_new(expander, e, own) : form_of_bounded(expander, e);
}

static const void *compute_form(Expander *expander, Expr e)
{
    if (expr_has(e, HAS_PARAMETER | HAS_RANDOM | HAS_PENDING))
        return NULL;
    switch (e->kind) {
    case EXPR_RATIONAL:
    case EXPR_PI:
        return form_new(expander, e, NULL);
    case EXPR_VARIABLE: {
        const Level *level = level_iterated(expander, e);
        return level || g_hash_table_contains(expander->atoms, e) ? form_new(expander, e, level)
                                                                  : NULL;
    }
    case EXPR_SELECT:
        return form_of_equivalent(expander, resolve_switch(expander, e));
    case EXPR_EXPECT:
        if (expander->laws.count == 0)
            return NULL;
        return expr_has(e, HAS_SYMBOL) ? form_of_equivalent(expander, resolve_mean(expander, e))
                                       : form_new(expander, e, NULL);
    default:
        return form_of_compound(expander, e);
    }
}

const Form *form_of(Expander *expander, Expr e)
{
    return expander_recall(expander, MEMO_FORM, e, compute_form);
}
