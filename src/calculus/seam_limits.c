/* A function of one affine form at a singular point, by its one-sided limits. */
#include "algebra/normal.h"
#include "calculus/pieces.h"
#include "calculus/seam_lemmas.h"
#include "calculus/terms.h"
#include "expr/transform.h"
#include "series/series.h"

enum { NODES_LIMIT = 300, EXPONENT_STEPS = 12, FORMS_LIMIT = 4 };

/* A function of the symbol s, which stands for the form, as s = ±1/t tends to 0. */
typedef struct {
    Dag *dag;
    Expr function, s, t;
    Expander *expander; /* NULL if the expression is no such function */
} Germ;

static void germ_clear(Germ *germ)
{
    if (germ->expander)
        expander_free(germ->expander);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Germ, germ_clear)

/* Whether `form` is c[0] + c[1] x for its first variable x, with a constant c[1] that is not 0. */
static bool is_affine_form(Expr *x, Expr c[2], Dag *dag, Expr form)
{
    ExprList variables = moving_variables(dag, form);
    *x = variables.count ? variables.items[0] : NULL;
    return *x && terms_polynomial(c, dag, form, *x, 1) && !expr_has(c[1], HAS_VARIABLE) &&
           !(c[1]->signs & SIGNS_ZERO);
}

static Germ germ_of(Calculus *calculus, Expr e, Expr form)
{
    Dag *dag = calculus->dag;
    Germ germ = {.dag = dag,
                 .s = calculus_symbol(calculus, "seam", 0, SIGNS_ANY),
                 .t = calculus_symbol(calculus, "nearness", 0, SIGNS_POSITIVE)};
    Expr x, c[2];
    if (!is_small(e, NODES_LIMIT) || !is_affine_form(&x, c, dag, form))
        return germ;
    germ.function = expr_replace(dag, e, x, expr_div(dag, expr_sub(dag, germ.s, c[0]), c[1]));
    ExprList left = expr_free_variables(dag, (ExprList){&germ.function, 1});
    if (left.count == 1 && left.items[0] == germ.s)
        germ.expander = expander_new(dag, germ.t, false);
    return germ;
}

/* Of an expression in s and t, from below for side -1 and from above for side 1. */
static Asymptote approach(const Germ *germ, Expr e, slong side)
{
    Expr step = expr_div(germ->dag, expr_integer(germ->dag, side), germ->t);
    return series_asymptote(germ->expander, expr_replace(germ->dag, e, germ->s, step));
}

static Expr value_at_zero(const Germ *germ)
{
    return expr_replace(germ->dag, germ->function, germ->s, expr_integer(germ->dag, 0));
}

/* The largest h = k/EXPONENT_STEPS found with |slope| <= C |s|^(h - 1) on both sides. */
static Expr exponent_from_slope(const Germ *germ)
{
    Dag *dag = germ->dag;
    Expr slope = expr_derivative(dag, germ->function, germ->s);
    for (slong k = EXPONENT_STEPS; k > 0; k--) {
        Expr weight =
            expr_pow(dag, germ->t, expr_fraction(dag, k - EXPONENT_STEPS, EXPONENT_STEPS));
        Expr scaled = expr_mul(dag, weight, slope);
        if (approach(germ, scaled, -1).bounded && approach(germ, scaled, 1).bounded)
            return expr_fraction(dag, k, EXPONENT_STEPS);
    }
    return expr_integer(dag, 0);
}

typedef enum { NEAR_UNKNOWN, NEAR_BOUNDED, NEAR_CONTINUOUS } Nearness;

/* How the value of `result` behaves where `form` is 0. If it is continuous there, perhaps after
 * mending, this gives `result` that value and its exponent. */
static Nearness examine(Smoothness *result, Analyst *analyst, Expr form)
{
    Dag *dag = analyst->calculus->dag;
    g_auto(Germ) germ = germ_of(analyst->calculus, result->value, form);
    Expr limits[2];
    for (slong i = 0; i < 2; i++) {
        Asymptote side = germ.expander ? approach(&germ, germ.function, 2 * i - 1) : (Asymptote){0};
        if (!side.defined || !side.bounded)
            return NEAR_UNKNOWN;
        limits[i] = side.limit == LIMIT_FINITE ? side.value : NULL;
    }
    bool mends = analyst->mode == ANALYSIS_MENDING;
    Expr value = mends ? limits[1] : value_at_zero(&germ);
    if (!limits[0] || !limits[1] || !expr_is_valid(value) ||
        !algebra_equal(dag, limits[0], limits[1]) || !algebra_equal(dag, limits[1], value))
        return NEAR_BOUNDED;
    Expr holder = expr_mul(dag, exponent_from_slope(&germ), smoothness_of(analyst, form).holder);
    result->holder = rational_min(result->holder, holder);
    if (mends)
        result->value = expr_select(dag, form, result->value, value, result->value);
    return NEAR_CONTINUOUS;
}

/* Adds affine forms, one of which is 0 wherever `seam` is; false if there are no few such. */
static bool add_forms(GPtrArray *forms, Dag *dag, Expr seam, unsigned depth)
{
    Expr x, c[2];
    if (is_affine_form(&x, c, dag, seam)) {
        array_push_new(forms, seam);
        return forms->len <= FORMS_LIMIT;
    }
    if (!(seam->signs & SIGNS_ZERO) || depth == 0 || moving_variables(dag, seam).count != 1)
        return expr_is_valid(seam) && !(seam->signs & SIGNS_ZERO);
    ExprList parts = pieces_tests(dag, seam);
    if (parts.count > 0) {
        parts =
            EXPR_LIST(dag, parts.items[0], pieces_take(dag, seam, parts.items[0], SIGNS_NEGATIVE),
                      pieces_take(dag, seam, parts.items[0], SIGNS_POSITIVE));
    } else {
        ExprParts factors = expr_factors(dag, algebra_factor(dag, seam));
        parts = (ExprList){factors.items, factors.count};
    }
    for (size_t i = 0; i < parts.count; i++) {
        if (!add_forms(forms, dag, parts.items[i], depth - 1))
            return false;
    }
    return parts.count > 0;
}

void close_by_limits(Smoothness *result, Analyst *analyst, Expr seam)
{
    Dag *dag = analyst->calculus->dag;
    g_autoptr(GPtrArray) forms = g_ptr_array_new();
    if (!expr_has(result->value, HAS_SINGULARITY) ||
        expr_has(result->value, HAS_RANDOM | HAS_EXPECT) || !add_forms(forms, dag, seam, 2))
        return;
    Smoothness closed = *result;
    Nearness least = NEAR_CONTINUOUS;
    for (guint i = 0; i < forms->len && least != NEAR_UNKNOWN; i++) {
        Nearness nearness = examine(&closed, analyst, forms->pdata[i]);
        least = MIN(least, nearness);
    }
    if (least == NEAR_CONTINUOUS)
        *result = smoothness_without_seam(dag, closed, seam);
    else if (least == NEAR_BOUNDED)
        *result = smoothness_with_seam(dag, smoothness_without_seam(dag, *result, seam),
                                       (Seam){seam, false});
}

Asymptote one_sided_slope(Calculus *calculus, Expr e, Expr form, int side)
{
    Dag *dag = calculus->dag;
    g_auto(Germ) germ = germ_of(calculus, e, form);
    if (!germ.expander)
        return (Asymptote){0};
    return approach(
        &germ, expr_div(dag, expr_sub(dag, germ.function, value_at_zero(&germ)), germ.s), side);
}
