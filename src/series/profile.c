/* The limit of f(u), for a function f of one variable that is bounded on bounded sets. The series
 * engine finds how f behaves at 0 and at infinity, which then bounds it on the whole line. */
#include "enclose/enclose.h"
#include "expr/primitive.h"
#include "expr/transform.h"
#include "series/limit.h"

/* A function that vanishes to a higher order at 0 counts as a 0 of this order. */
enum { FLATTEST_ORDER = 6 };

/* A function that is strictly monotone on the whole line does not reach the ends of its range. */
static Signs signs_on_line(Expander *expander, Expr e, Expr v)
{
    Dag *dag = expander->dag;
    if (!(e->signs & SIGNS_ZERO) || v->signs != SIGNS_ANY || expr_has(e, HAS_SWITCH))
        return e->signs;
    Expr slope = expr_derivative(dag, e, v);
    LOCAL_INTERVAL(range);
    if (!expr_is_valid(slope) ||
        (slope->signs != SIGNS_POSITIVE && slope->signs != SIGNS_NEGATIVE) ||
        enclose_range(&range, dag, (Laws){0}, e, RANGE_PRECISION) < REGULARITY_DEFINED)
        return e->signs;
    Signs signs = interval_signs(&range) & SIGNS_NONZERO;
    return signs == SIGNS_NONZERO ? e->signs : signs;
}

/* Whether every part of it is defined at every argument. Then it is bounded on bounded sets, and
 * continuous where no select has a test of 0. */
static bool is_total(Expander *expander, const Composite *f)
{
    if (!expr_has(f->outer, HAS_SINGULARITY))
        return true;
    g_autoptr(GPtrArray) nodes = expr_nodes((ExprList){&f->outer, 1}, NULL);
    for (guint i = 0; i < nodes->len; i++) {
        Expr node = nodes->pdata[i];
        for (size_t k = 0; k < node->count; k++) {
            Signs allowed = node->kind == EXPR_APPLY ? node->primitive->domain : SIGNS_ANY;
            if (node->kind == EXPR_PRODUCT && fmpq_sgn(&node->weights[k]) < 0)
                allowed &= SIGNS_NONZERO;
            if (node->kind == EXPR_PRODUCT && !rational_is_integer(&node->weights[k]))
                allowed &= SIGNS_NONNEGATIVE;
            if (allowed != SIGNS_ANY &&
                !signs_within(signs_on_line(expander, node->operands[k], f->argument), allowed))
                return false;
        }
        if (!expr_is_valid(node))
            return false;
    }
    return true;
}

/* f(-x) and f(x) are t^power (log t)^logarithms (coefficients[i] + o(1)), for x = t or 1/t. */
typedef struct {
    Expr power, logarithms; /* rational, and the second is not negative */
    Expr coefficients[2];   /* constants; NULL where f oscillates */
} Profile;

static bool read_scale(Profile *profile, Expander *expander, const Scale *scale)
{
    const Level *level_of_t = level_iterated(expander, expander->t);
    profile->power = profile->logarithms = expander->zero;
    for (; scale; scale = scale->slower) {
        if (!level_of_t || !expr_is_rational(scale->exponent))
            return false;
        if (scale->level == level_of_t)
            profile->power = scale->exponent;
        else if (scale->level->base == level_of_t->logarithm &&
                 scale->exponent->signs == SIGNS_POSITIVE)
            profile->logarithms = scale->exponent;
        else
            return false;
    }
    return true;
}

/* The scale is at least that of `floor`. */
static bool find_profile(Profile *profile, Expander *expander, Expr f, Expr v, Expr x, Expr floor)
{
    Dag *dag = expander->dag;
    Expr items[] = {
        v->signs & SIGNS_NEGATIVE ? expr_replace(dag, f, v, expr_neg(dag, x)) : expander->zero,
        v->signs & SIGNS_POSITIVE ? expr_replace(dag, f, v, x) : expander->zero,
        floor,
    };
    Expr coefficients[G_N_ELEMENTS(items)];
    const Scale *top;
    if (!common_scale(&top, coefficients, expander, items, G_N_ELEMENTS(items)))
        return false;
    for (size_t side = 0; side < 2; side++)
        profile->coefficients[side] =
            expr_has(coefficients[side], HAS_SYMBOL) ? NULL : coefficients[side];
    return read_scale(profile, expander, top);
}

/* |u|^order times the coefficient on the side of u; without a switch if that is a monomial. With
 * the order 0, it is right only where u is not 0. */
static Expr two_sided_power(Dag *dag, const Profile *profile, Expr u, Expr order)
{
    Expr left = profile->coefficients[0], right = profile->coefficients[1];
    if (!u || !left || !right)
        return NULL;
    if (expr_is_zero(order))
        return expr_if(dag, u, SIGNS_POSITIVE, right, left);
    if (expr_is_integer(order) &&
        left == expr_mul(dag, right, expr_power(dag, expr_integer(dag, -1), order->value)))
        return expr_mul(dag, right, expr_power(dag, u, order->value));
    if (left == right)
        return expr_mul(dag, right, expr_power(dag, expr_abs(dag, u), order->value));
    return expr_add(
        dag, expr_mul(dag, left, expr_power(dag, expr_relu(dag, expr_neg(dag, u)), order->value)),
        expr_mul(dag, right, expr_power(dag, expr_relu(dag, u), order->value)));
}

/* u = s (u0 + o(1)) with s -> inf. As |f(v)| <= K (1 + |v|)^k log(2 + |v|)^m, the quotient of f(u)
 * by s^k (log s)^m is dominated. If k > 0 it tends to 0 where u0 = 0. */
static const Limit *limit_far(Expander *expander, const Profile *far, const Limit *u, Expr weight)
{
    Dag *dag = expander->dag;
    Expr s = scale_expr(expander, u->scale);
    const Estimate *size =
        estimate_of(expander, expr_mul(dag, expr_power(dag, s, far->power->value),
                                       expr_power(dag, expr_log(dag, s), far->logarithms->value)));
    if (!size || expr_has(size->coefficient, HAS_SYMBOL) || !estimate_is_sharp(expander, size))
        return NULL;
    bool has_limit = u->value && (!expr_is_zero(far->power) || avoids_zero(expander, u->value));
    Expr value = has_limit ? two_sided_power(dag, far, u->value, far->power) : NULL;
    return limit_new(expander, size->scale, value ? expr_mul(dag, size->coefficient, value) : NULL,
                     weight);
}

/* u = s (u0 + o(1)) with s -> 0. If f(v) - f(0) is of order k > 0 at 0, and f(0) = 0, then |f(v)|
 * <= K |v|^k up to |v| = 1, and the bound at infinity takes over from there. */
static const Limit *limit_near(Expander *expander, const Composite *f, const Limit *u, Expr weight)
{
    Dag *dag = expander->dag;
    Expr center = expr_replace(dag, f->outer, f->argument, expander->zero);
    Profile near;
    if (!find_profile(&near, expander, expr_sub(dag, f->outer, center), f->argument,
                      expr_power_si(dag, expander->t, -1),
                      expr_power_si(dag, expander->t, -FLATTEST_ORDER)) ||
        near.power->signs != SIGNS_NEGATIVE)
        return limit_new(expander, NULL, NULL, weight);
    if (!expr_is_zero(center) || !expr_is_zero(near.logarithms))
        return limit_new(expander, NULL, center, weight);
    Expr order = expr_neg(dag, near.power), least = expr_mul(dag, order, u->weight);
    const Scale *scale;
    if (!expr_is_rational(least) || !scale_multiply(&scale, expander, NULL, u->scale, order))
        return NULL;
    return limit_new(expander, scale, two_sided_power(dag, &near, u->value, order),
                     weight_max(weight, least));
}

/* f(u0), if f is almost surely continuous there. */
static Expr value_at(Expander *expander, const Composite *f, Expr u0)
{
    Dag *dag = expander->dag;
    g_autoptr(GPtrArray) nodes = expr_nodes((ExprList){&f->outer, 1}, NULL);
    for (guint i = 0; u0 && i < nodes->len; i++) {
        Expr node = nodes->pdata[i];
        if (node->kind == EXPR_SELECT &&
            !avoids_zero(expander, expr_replace(dag, node->operands[0], f->argument, u0)))
            return NULL;
    }
    return u0 ? expr_replace(dag, f->outer, f->argument, u0) : NULL;
}

/* Of (1 + |u|)^k log(2 + |u|)^m. */
static Expr weight_of_growth(Expander *expander, const Profile *far, Expr weight)
{
    Dag *dag = expander->dag;
    Expr sum = expr_add(dag, expr_mul(dag, far->power, weight),
                        expr_mul(dag, far->logarithms, weight_of_logarithm(expander, weight)));
    return expr_is_rational(sum) ? sum : NULL;
}

static bool has_period(Expr e)
{
    g_autoptr(GPtrArray) nodes = expr_nodes((ExprList){&e, 1}, NULL);
    for (guint i = 0; i < nodes->len; i++) {
        Expr node = nodes->pdata[i];
        if (node->kind == EXPR_APPLY && node->primitive->shape & SHAPE_PERIODIC)
            return true;
    }
    return false;
}

const Limit *limit_of_composite(Expander *expander, const Composite *f)
{
    /* A profile must hold at all real arguments, and cos(2 pi t) is 1 only at the integers. */
    if (!is_total(expander, f) || (expander->integers && has_period(f->outer)))
        return NULL;
    Profile far;
    bool is_tame = find_profile(&far, expander, f->outer, f->argument, expander->t, expander->one);
    const Limit *u = limit_of(expander, f->inner);
    Signs growth = u ? scales_compare(expander, u->scale, NULL) : SIGNS_ANY;
    if (growth == SIGNS_ANY) {
        bool is_bounded = is_tame && expr_is_zero(far.power) && expr_is_zero(far.logarithms);
        return is_bounded ? limit_new(expander, NULL, NULL, expander->zero) : NULL;
    }
    if (!is_tame && (growth == SIGNS_POSITIVE || !expr_is_zero(u->weight)))
        return NULL;
    Expr weight = is_tame ? weight_of_growth(expander, &far, u->weight) : expander->zero;
    if (growth == SIGNS_ZERO)
        return limit_new(expander, NULL, value_at(expander, f, u->value), weight);
    return growth == SIGNS_POSITIVE ? limit_far(expander, &far, u, weight)
                                    : limit_near(expander, f, u, weight);
}
