/* Analytic primitives where they have no Taylor series: at infinity, and log and gamma at 0. */
#include "expr/primitive.h"
#include "series/expander.h"

enum { TAIL_TERMS = 8, PHASE_TERMS = 6 };

/* sin(n pi/12) where that is 0, 1/2, 1 or the root of a rational; NULL for other arguments. */
static Expr exact_sine(Dag *dag, Expr angle)
{
    static const int four_squares[] = {0, -1, 1, 2, 3, -1, 4};
    Expr twelfths = expr_div(dag, expr_mul(dag, expr_integer(dag, 12), angle), expr_pi(dag));
    if (!expr_is_integer(twelfths))
        return NULL;
    ulong n = fmpz_fdiv_ui(fmpq_numref(twelfths->value), 24);
    int square = four_squares[n % 12 <= 6 ? n % 12 : 12 - n % 12];
    if (square < 0)
        return NULL;
    return expr_mul(dag, expr_fraction(dag, n < 12 ? 1 : -1, 2),
                    expr_sqrt(dag, expr_integer(dag, square)));
}

/* sin(atan v) = v / sqrt(1 + v^2), and cos(atan v) = 1 / sqrt(1 + v^2); NULL for other arguments.
 */
static Expr exact_at_arctangent(Dag *dag, bool sine, Expr angle)
{
    if (!expr_is_application(angle, PRIMITIVE(ATAN)))
        return NULL;
    Expr v = angle->operands[0], one = expr_integer(dag, 1);
    return expr_div(dag, sine ? v : one, expr_sqrt(dag, expr_add(dag, one, expr_mul(dag, v, v))));
}

/* Whether an unbounded leading term is a multiple of 2 pi at every t that is considered. */
static bool is_whole_turns(Expander *expander, const Estimate *term)
{
    Dag *dag = expander->dag;
    const Scale *scale = term->scale;
    Expr turn = expr_mul(dag, expr_integer(dag, 2), expr_pi(dag));
    return expander->integers && scale->level->base == expander->t && !scale->slower &&
           expr_is_integer(scale->exponent) &&
           expr_is_integer(expr_div(dag, term->coefficient, turn));
}

/* Writes `u` as phase + rest, up to whole turns, with the rest bounded. */
static bool split_phase(Expr *phase, Expr *rest, Expander *expander, Expr u)
{
    Dag *dag = expander->dag;
    *phase = expander->zero;
    *rest = u;
    for (int i = 0; i < PHASE_TERMS; i++) {
        const Estimate *term = estimate_of(expander, *rest);
        if (!term)
            return false;
        bool exact = !expr_has(term->coefficient, HAS_SYMBOL) && estimate_is_sharp(expander, term);
        bool bounded = estimate_is_bounded(expander, term);
        if (term->zero)
            *rest = expander->zero;
        if (!exact || (bounded && term->scale))
            return bounded;
        Expr value = expr_mul(dag, term->coefficient, scale_expr(expander, term->scale));
        *rest = expr_sub(dag, *rest, value);
        if (bounded || !is_whole_turns(expander, term))
            *phase = expr_add(dag, *phase, value);
    }
    return false;
}

static Expr resolve_periodic(Expander *expander, Expr e)
{
    Dag *dag = expander->dag;
    bool sine = e->primitive == PRIMITIVE(SIN);
    Expr u = e->operands[0], phase, rest;
    if (!expr_has(u, HAS_SYMBOL)) {
        Expr quarter = expr_mul(dag, expr_fraction(dag, 1, 2), expr_pi(dag));
        Expr value = exact_sine(dag, sine ? u : expr_add(dag, u, quarter));
        value = value ? value : exact_at_arctangent(dag, sine, u);
        return value ? value : e;
    }
    if (estimate_is_bounded(expander, estimate_of(expander, u)))
        return e;
    if (!split_phase(&phase, &rest, expander, u) || phase == u)
        return NULL;

    /* The addition theorem. */
    Expr same = expr_apply(dag, e->primitive, phase);
    Expr slope = e->primitive->derivative(dag, phase);
    return expr_add(dag, expr_mul(dag, same, expr_apply(dag, PRIMITIVE(COS), rest)),
                    expr_mul(dag, slope, expr_apply(dag, PRIMITIVE(SIN), rest)));
}

/* For u -> inf: sum of coefficients[k] / u^(2k + 1), where the last one is right up to o(1). */
static Expr odd_tail(Expander *expander, Expr u, const Expr *coefficients)
{
    Dag *dag = expander->dag;
    Expr sum = expander->zero;
    for (slong k = 0; k < TAIL_TERMS; k++) {
        Expr c =
            k + 1 < TAIL_TERMS ? coefficients[k] : estimate_expr(expander, NULL, coefficients[k]);
        sum = expr_add(dag, sum, expr_mul(dag, c, expr_power_si(dag, u, -2 * k - 1)));
    }
    return sum;
}

/* 1 - erf(u) ~ exp(-u^2) / sqrt(pi) * sum of (-1/2)^k (2k - 1)!! / u^(2k + 1). */
static Expr erf_at_infinity(Expander *expander, Expr u)
{
    Dag *dag = expander->dag;
    Expr coefficients[TAIL_TERMS] = {expander->one};
    for (slong k = 1; k < TAIL_TERMS; k++)
        coefficients[k] = expr_mul(dag, coefficients[k - 1], expr_fraction(dag, 1 - 2 * k, 2));
    Expr density = expr_div(dag, expr_exp(dag, expr_neg(dag, expr_mul(dag, u, u))),
                            expr_sqrt(dag, expr_pi(dag)));
    return expr_sub(dag, expander->one,
                    expr_mul(dag, density, odd_tail(expander, u, coefficients)));
}

static Expr atan_at_infinity(Expander *expander, Expr u)
{
    Dag *dag = expander->dag;
    return expr_sub(dag, expr_mul(dag, expr_fraction(dag, 1, 2), expr_pi(dag)),
                    expr_apply(dag, PRIMITIVE(ATAN), expr_power_si(dag, u, -1)));
}

/* Stirling: log gamma(u) ~ (u - 1/2) log u - u + log(2 pi)/2 + sum of B_n / (n (n - 1) u^(n - 1)),
 * over n = 2, 4, ... */
static Expr gamma_at_infinity(Expander *expander, Expr u)
{
    Dag *dag = expander->dag;
    Expr coefficients[TAIL_TERMS];
    LOCAL_FMPQ(bernoulli);
    for (ulong k = 0, n = 2; k < TAIL_TERMS; k++, n += 2) {
        arith_bernoulli_number(bernoulli, n);
        coefficients[k] = expr_scale(dag, bernoulli, expr_fraction(dag, 1, n * (n - 1)));
    }
    Expr main = expr_mul(dag, expr_sub(dag, u, expr_fraction(dag, 1, 2)), expr_log(dag, u));
    Expr exponent = expr_add(dag, expr_sub(dag, main, u), odd_tail(expander, u, coefficients));
    return expr_mul(dag, expr_sqrt(dag, expr_mul(dag, expr_integer(dag, 2), expr_pi(dag))),
                    expr_exp(dag, exponent));
}

/* Where the argument has a finite limit, only the leading term is given. */
static Expr resolve_gamma(Expander *expander, Expr e, const Estimate *u)
{
    if (!form_of(expander, e->operands[0])->level)
        return e;
    switch (scales_compare(expander, u->scale, NULL)) {
    case SIGNS_POSITIVE:
        return gamma_at_infinity(expander, e->operands[0]);
    case SIGNS_ZERO:
        return estimate_expr(expander, NULL, expr_rebuild(expander->dag, e, &u->coefficient));
    case SIGNS_NEGATIVE:
        return expr_div(expander->dag, estimate_expr(expander, NULL, expander->one),
                        e->operands[0]);
    default:
        return NULL;
    }
}

static Expr resolve_odd(Expander *expander, Expr e, Expr (*at_infinity)(Expander *, Expr))
{
    Dag *dag = expander->dag;
    Expr u = e->operands[0];
    const Estimate *estimate = estimate_of(expander, u);
    if (estimate_is_bounded(expander, estimate))
        return e;
    if (!estimate_is_sharp(expander, estimate))
        return NULL;
    if (coefficient_signs(expander, estimate->coefficient) == SIGNS_POSITIVE)
        return at_infinity(expander, u);
    return expr_neg(dag, at_infinity(expander, expr_neg(dag, u)));
}

Expr resolve_primitive(Expander *expander, Expr e)
{
    if (e->primitive->domain != SIGNS_ANY) {
        const Estimate *u = estimate_of(expander, e->operands[0]);
        if (!u || coefficient_signs(expander, u->coefficient) != SIGNS_POSITIVE)
            return NULL;
        return e->primitive == PRIMITIVE(GAMMA) ? resolve_gamma(expander, e, u) : e;
    }
    if (e->primitive == PRIMITIVE(ERF))
        return resolve_odd(expander, e, erf_at_infinity);
    if (e->primitive == PRIMITIVE(ATAN))
        return resolve_odd(expander, e, atan_at_infinity);
    return e->primitive->shape & SHAPE_PERIODIC ? resolve_periodic(expander, e) : e;
}
