/* Branches, absolute values, maxima, norms and eigenvalues, for large t. */
#include "expr/primitive.h"
#include "series/expander.h"

static const Level *fastest_operand(Expander *expander, Expr e)
{
    const Level *level = NULL;
    for (size_t i = 0; i < e->count; i++) {
        const Level *own = form_of(expander, e->operands[i])->level;
        level = level_rank(own) > level_rank(level) ? own : level;
    }
    return level;
}

/* For a continuous function with f(s x) = s f(x) whenever s > 0. */
static Expr resolve_homogeneous(Expander *expander, Expr e)
{
    if (!fastest_operand(expander, e))
        return e;
    const Scale *top;
    g_autofree Expr *coefficients = g_new(Expr, e->count);
    if (!common_scale(&top, coefficients, expander, e->operands, e->count))
        return NULL;
    return estimate_expr(expander, top, expr_rebuild(expander->dag, e, coefficients));
}

static Expr resolve_select(Expander *expander, Expr e)
{
    static const Signs cases[] = {SIGNS_NEGATIVE, SIGNS_ZERO, SIGNS_POSITIVE};
    if (!form_of(expander, e->operands[0]))
        return NULL;
    Signs signs = eventual_signs(expander, e->operands[0]);
    Expr branches[3] = {0}, coefficients[3];
    size_t count = 0;
    for (size_t i = 0; i < 3; i++)
        if (signs & cases[i] && (count == 0 || branches[count - 1] != e->operands[i + 1]))
            branches[count++] = e->operands[i + 1];
    if (count == 1)
        return branches[0];

    const Scale *top;
    if (!common_scale(&top, coefficients, expander, branches, count))
        return NULL;
    LOCAL_INTERVAL(hull);
    LOCAL_INTERVAL(range);
    for (size_t i = 0; i < count; i++) {
        coefficient_range(&range, expander, coefficients[i]);
        interval_hull(&hull, i == 0 ? &range : &hull, &range);
    }
    return expr_mul(expander->dag, scale_expr(expander, top), atom_new(expander, &hull));
}

static Expr resolve_larger(Expander *expander, Expr e, Expr a, Expr b)
{
    Signs signs = eventual_signs(expander, expr_sub(expander->dag, a, b));
    if (signs_within(signs, SIGNS_NONNEGATIVE))
        return a;
    return signs_within(signs, SIGNS_NONPOSITIVE) ? b : resolve_homogeneous(expander, e);
}

/* A norm stays, to be expanded as a root, if its square has an exact leading term. */
static Expr resolve_norm(Expander *expander, Expr e)
{
    const Level *level = fastest_operand(expander, e);
    const Scale *top;
    g_autofree Expr *coefficients = g_new(Expr, e->count);
    if (!level)
        return e;
    if (!common_scale(&top, coefficients, expander, e->operands, e->count))
        return NULL;
    for (size_t i = 0; i < e->count; i++)
        if (expr_has(coefficients[i], HAS_SYMBOL))
            return resolve_homogeneous(expander, e);

    Expr square = expr_dot(expander->dag, e->operands, e->operands, e->count);
    const Estimate *estimate = estimate_of(expander, square);
    if (estimate && estimate->zero)
        return expander->zero;
    if (!estimate_is_sharp(expander, estimate))
        return resolve_homogeneous(expander, e);
    const Form *form = form_of(expander, square);
    return form->level == level ? e : expr_sqrt(expander->dag, form->expr);
}

/* NULL unless the matrix is diagonal. */
static Expr largest_on_diagonal(Dag *dag, Expr e)
{
    Expr largest = NULL;
    for (size_t k = 0; k < e->count; k++) {
        Expr entry = e->kind == EXPR_SPECTRAL ? expr_abs(dag, e->operands[k]) : e->operands[k];
        if (k % (e->index + 1) == 0)
            largest = largest ? expr_max(dag, largest, entry) : entry;
        else if (!expr_is_zero(entry))
            return NULL;
    }
    return largest;
}

/* The eigenvalues of [[a, b], [b, d]] are (a + d)/2 +- |((a - d)/2, b)|. */
static Expr resolve_eigenvalue(Expander *expander, Expr e)
{
    Dag *dag = expander->dag;
    Expr diagonal = largest_on_diagonal(dag, e);
    if (diagonal)
        return diagonal;
    if (e->index != 2)
        return resolve_homogeneous(expander, e);
    Expr half = expr_fraction(dag, 1, 2), a = e->operands[0], d = e->operands[3];
    Expr mean = expr_mul(dag, half, expr_add(dag, a, d));
    Expr spread = expr_norm(dag, (Expr[]){expr_sub(dag, a, mean), e->operands[1]}, 2);
    return expr_add(dag, e->kind == EXPR_SPECTRAL ? expr_abs(dag, mean) : mean, spread);
}

/* Then only leading terms are known, and asking for a sign would cost an enclosure. */
static bool leads_with_mean(Expander *expander, Expr e)
{
    for (size_t i = 0; i < e->count; i++) {
        const Estimate *estimate = estimate_of(expander, e->operands[i]);
        if (estimate && has_deferred_atom(expander, estimate->coefficient))
            return true;
    }
    return false;
}

Expr resolve_switch(Expander *expander, Expr e)
{
    Expr first = e->operands[0];
    if (e->kind != EXPR_SELECT && e->kind != EXPR_MAX && !expr_is_application(e, PRIMITIVE(RELU)) &&
        leads_with_mean(expander, e))
        return resolve_homogeneous(expander, e);
    switch (e->kind) {
    case EXPR_SELECT:
        return resolve_select(expander, e);
    case EXPR_MAX:
        return resolve_larger(expander, e, first, e->operands[1]);
    case EXPR_NORM:
        return resolve_norm(expander, e);
    case EXPR_LAMBDA_MAX:
    case EXPR_SPECTRAL:
        return resolve_eigenvalue(expander, e);
    default:
        if (expr_is_application(e, PRIMITIVE(ABS)))
            return resolve_larger(expander, e, first, expr_neg(expander->dag, first));
        if (expr_is_application(e, PRIMITIVE(RELU)))
            return resolve_larger(expander, e, first, expander->zero);
        return NULL;
    }
}
