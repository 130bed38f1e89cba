/* The argument of each function is x + i y. Where the function may have a singularity, its formula
 * takes a real power or logarithm that may have one, and that gives the defect. */
#include "enclose/continuation.h"
#include "expr/primitive.h"

Continuation continuation_along(Frame *frame, Expr variable, Rectangle region)
{
    return (Continuation){frame, variable, region, g_hash_table_new_full(NULL, NULL, NULL, g_free)};
}

void continuation_clear(Continuation *continuation) { g_hash_table_unref(continuation->known); }

static Rectangle real(Value x) { return (Rectangle){x, VALUE_ZERO}; }
static bool is_real(Rectangle z) { return z.im == VALUE_ZERO; }

static Value square(Values *values, Value x) { return value_of(values, OP_SQUARE, x, 0); }

static Value inverse(Values *values, Value x)
{
    return value_power(values, x, (fmpq[]){{-1, 1}}, SIGNS_ANY);
}

/* sum + factor x */
static Value plus_multiple(Values *values, Value sum, slong factor, Value x)
{
    return value_add_scaled(values, sum, (fmpq[]){{factor, 1}}, x);
}

/* Encloses g(t) for each g that lies between 0 and t, and is at most top/bottom in size. */
static Value saturated(Values *values, Value t, slong top, ulong bottom)
{
    return value_of(values, OP_INTERSECT, t,
                    value_plus_or_minus(values, value_fraction(values, top, bottom)));
}

static Value sine(Values *values, Value angle) { return saturated(values, angle, 1, 1); }

/* 1 - t^2/2 <= cos t <= 1, and an angle holds 0. */
static Value cosine(Values *values, Value angle)
{
    Value parabola =
        value_add_scaled(values, values->one, (fmpq[]){{-1, 2}}, square(values, angle));
    return value_of(values, OP_INTERSECT, parabola, value_plus_or_minus(values, values->one));
}

static Rectangle polar(Values *values, Value modulus, Value angle)
{
    return (Rectangle){value_mul(values, modulus, cosine(values, angle)),
                       value_mul(values, modulus, sine(values, angle))};
}

static Rectangle add_scaled(Values *values, Rectangle sum, const fmpq_t factor, Rectangle z)
{
    return (Rectangle){value_add_scaled(values, sum.re, factor, z.re),
                       value_add_scaled(values, sum.im, factor, z.im)};
}

/* 1 + factor z */
static Rectangle one_plus(Values *values, slong factor, Rectangle z)
{
    return add_scaled(values, real(values->one), (fmpq[]){{factor, 1}}, z);
}

static Rectangle multiple(Values *values, slong factor, Rectangle z)
{
    return add_scaled(values, real(VALUE_ZERO), (fmpq[]){{factor, 1}}, z);
}

Rectangle rectangle_mul(Values *values, Rectangle a, Rectangle b)
{
    return (Rectangle){
        value_sub(values, value_mul(values, a.re, b.re), value_mul(values, a.im, b.im)),
        value_add(values, value_mul(values, a.re, b.im), value_mul(values, a.im, b.re))};
}

static Rectangle rectangle_square(Values *values, Rectangle z)
{
    return (Rectangle){value_sub(values, square(values, z.re), square(values, z.im)),
                       plus_multiple(values, VALUE_ZERO, 2, value_mul(values, z.re, z.im))};
}

/* z = x (1 + i t). As y holds 0, z stays away from 0 exactly if x does. */
typedef struct {
    Value t, stretch; /* the second is 1 + t^2 */
} Tilt;

static Tilt tilt_of(Values *values, Rectangle z)
{
    Value t = value_mul(values, z.im, inverse(values, z.re));
    return (Tilt){t, value_add(values, values->one, square(values, t))};
}

/* |atan t| < pi/2 < 11/7 */
static Value angle_of(Values *values, Tilt tilt) { return saturated(values, tilt.t, 11, 7); }

/* 1/(1 + i t) = (1 - i t)/(1 + t^2) */
static Rectangle rectangle_inverse(Values *values, Rectangle z)
{
    Tilt tilt = tilt_of(values, z);
    Rectangle unit = {inverse(values, tilt.stretch),
                      value_sub(values, VALUE_ZERO, saturated(values, tilt.t, 1, 2))};
    return rectangle_mul(values, real(inverse(values, z.re)), unit);
}

static Rectangle positive_power(Values *values, Rectangle z, ulong count)
{
    if (count == 1)
        return z;
    Rectangle even = rectangle_square(values, positive_power(values, z, count / 2));
    return count % 2 ? rectangle_mul(values, even, z) : even;
}

static Rectangle rectangle_power(Values *values, Rectangle z, const fmpq_t exponent)
{
    if (fmpz_is_one(fmpq_denref(exponent))) {
        slong count = fmpz_get_si(fmpq_numref(exponent));
        return positive_power(values, count < 0 ? rectangle_inverse(values, z) : z,
                              (ulong)FLINT_ABS(count));
    }
    Tilt tilt = tilt_of(values, z);
    LOCAL_FMPQ(half);
    fmpq_div_2exp(half, exponent, 1);
    Value modulus = value_mul(values, value_power(values, z.re, exponent, SIGNS_ANY),
                              value_power(values, tilt.stretch, half, SIGNS_ANY));
    return polar(values, modulus, value_scale(values, exponent, angle_of(values, tilt)));
}

static Value apply(Values *values, Elementary function, Value x)
{
    Value exponential =
        elementary_exponential(function) ? apply(values, ELEMENTARY_EXP, x) : VALUE_ZERO;
    return value_apply(values, function, x, exponential, 0);
}

static Rectangle rectangle_exp(Values *values, Rectangle z)
{
    return polar(values, apply(values, ELEMENTARY_EXP, z.re), z.im);
}

static Rectangle rectangle_log(Values *values, Rectangle z)
{
    Tilt tilt = tilt_of(values, z);
    return (Rectangle){value_add_scaled(values, apply(values, ELEMENTARY_LOG, z.re),
                                        (fmpq[]){{1, 2}},
                                        apply(values, ELEMENTARY_LOG, tilt.stretch)),
                       angle_of(values, tilt)};
}

/* With the sigmoid S, p = S'(x) and s = sin(y/2)^2, |1 + exp(-z)|^2 is (1 + exp(-x))^2 d for
 * d = 1 - 4 p s. So the poles are where d = 0, and
 *     S(z) = (S(x) - 2 p s + i p sin y)/d,    S'(z) = (p (d - 2 s + 8 p s) + i S''(x) sin y)/d^2.
 */
typedef struct {
    Rectangle value, slope;
} Sigmoid;

static Sigmoid sigmoid_at(Values *values, Rectangle z)
{
    Value p = apply(values, ELEMENTARY_SIGMOID_1, z.re), sin_y = sine(values, z.im);
    Value s =
        square(values, apply(values, ELEMENTARY_SIN, value_scale(values, (fmpq[]){{1, 2}}, z.im)));
    Value ps = value_mul(values, p, s);
    Value scale = inverse(values, plus_multiple(values, values->one, -4, ps));
    Rectangle value = {plus_multiple(values, apply(values, ELEMENTARY_SIGMOID, z.re), -2, ps),
                       value_mul(values, p, sin_y)};
    Value dip = value_mul(values, s, plus_multiple(values, values->one, -2, p));
    Rectangle slope = {value_mul(values, p, plus_multiple(values, values->one, -2, dip)),
                       value_mul(values, apply(values, ELEMENTARY_SIGMOID_2, z.re), sin_y)};
    return (Sigmoid){rectangle_mul(values, real(scale), value),
                     rectangle_mul(values, real(square(values, scale)), slope)};
}

/* S'' = S' (1 - 2 S), S''' = S' (1 - 6 S') and S'''' = S'' (1 - 12 S'). */
static Rectangle sigmoid_derivative(Values *values, Rectangle z, int order)
{
    Sigmoid sigmoid = sigmoid_at(values, z);
    Rectangle result = sigmoid.slope;
    if (order % 2 == 0)
        result = rectangle_mul(values, result, one_plus(values, -2, sigmoid.value));
    if (order > 2)
        result =
            rectangle_mul(values, result, one_plus(values, order == 3 ? -6 : -12, sigmoid.slope));
    return result;
}

/* f(z) is f(x) plus i y times a mean of f' over the rectangle. */
static Rectangle by_slopes(Values *values, Elementary function, Rectangle z, Rectangle slopes)
{
    return add_scaled(values, real(apply(values, function, z.re)), (fmpq[]){{1, 1}},
                      rectangle_mul(values, (Rectangle){VALUE_ZERO, z.im}, slopes));
}

/* erf' = 2/sqrt(pi) exp(-z^2) */
static Rectangle slopes_of_erf(Values *values, Rectangle z)
{
    Value root = value_power(values, value_number(values, expr_pi(values->dag)), (fmpq[]){{-1, 2}},
                             SIGNS_POSITIVE);
    return rectangle_mul(values, multiple(values, 2, real(root)),
                         rectangle_exp(values, multiple(values, -1, rectangle_square(values, z))));
}

/* f(x) even + i f'(x) odd */
static Rectangle by_addition_theorem(Values *values, Elementary function, Value x, Value slope,
                                     Value even, Value odd)
{
    return (Rectangle){value_mul(values, apply(values, function, x), even),
                       value_mul(values, slope, odd)};
}

static Rectangle circular(Values *values, Elementary function, Rectangle z)
{
    Value slope = function == ELEMENTARY_SIN
                      ? apply(values, ELEMENTARY_COS, z.re)
                      : value_sub(values, VALUE_ZERO, apply(values, ELEMENTARY_SIN, z.re));
    return by_addition_theorem(values, function, z.re, slope, apply(values, ELEMENTARY_COSH, z.im),
                               apply(values, ELEMENTARY_SINH, z.im));
}

static Rectangle hyperbolic(Values *values, Elementary function, Rectangle z)
{
    Value slope =
        apply(values, function == ELEMENTARY_SINH ? ELEMENTARY_COSH : ELEMENTARY_SINH, z.re);
    return by_addition_theorem(values, function, z.re, slope, cosine(values, z.im),
                               sine(values, z.im));
}

/* It has every defect. */
static Rectangle not_continued(Values *values)
{
    Value unknown = value_number(values, expr_failed(values->dag));
    return (Rectangle){unknown, unknown};
}

static Rectangle rectangle_apply(Values *values, Elementary function, Rectangle z)
{
    switch (function) {
    case ELEMENTARY_EXP:
        return rectangle_exp(values, z);
    case ELEMENTARY_LOG:
        return rectangle_log(values, z);
    case ELEMENTARY_SIN:
    case ELEMENTARY_COS:
        return circular(values, function, z);
    case ELEMENTARY_SINH:
    case ELEMENTARY_COSH:
        return hyperbolic(values, function, z);
    case ELEMENTARY_TANH: /* 1 - 2 S(-2 z) */
        return one_plus(values, -2, sigmoid_at(values, multiple(values, -2, z)).value);
    case ELEMENTARY_ATAN:
        return by_slopes(
            values, function, z,
            rectangle_inverse(values, one_plus(values, 1, rectangle_square(values, z))));
    case ELEMENTARY_ERF:
        return by_slopes(values, function, z, slopes_of_erf(values, z));
    case ELEMENTARY_SOFTPLUS:
        return by_slopes(values, function, z, sigmoid_at(values, z).value);
    case ELEMENTARY_SIGMOID:
        return sigmoid_at(values, z).value;
    case ELEMENTARY_SIGMOID_1:
    case ELEMENTARY_SIGMOID_2:
    case ELEMENTARY_SIGMOID_3:
    case ELEMENTARY_SIGMOID_4:
        return sigmoid_derivative(values, z, (int)(function - ELEMENTARY_SIGMOID));
    default:
        return not_continued(values);
    }
}

static Rectangle of_sum(Continuation *continuation, Expr e)
{
    Values *values = continuation->frame->values;
    Rectangle sum = real(value_number(values, expr_rational(values->dag, e->value)));
    for (size_t i = 0; i < e->count; i++)
        sum =
            add_scaled(values, sum, e->weights + i, continuation_of(continuation, e->operands[i]));
    return sum;
}

/* The modulus of an exponential is lowered together with the real factors, as it may overflow on
 * its own: see `lower_gamma_quotient`. */
static Rectangle of_product(Continuation *continuation, Expr e)
{
    Frame *frame = continuation->frame;
    Values *values = frame->values;
    Dag *dag = values->dag;
    Rectangle product = real(values->one);
    g_autofree Expr *real_bases = g_new(Expr, e->count);
    for (size_t i = 0; i < e->count; i++) {
        Expr base = real_bases[i] = e->operands[i];
        Rectangle factor = continuation_of(continuation, base);
        if (is_real(factor))
            continue;
        if (expr_is_application(base, PRIMITIVE(EXP))) {
            Rectangle exponent = continuation_of(continuation, base->operands[0]);
            Expr x = expr_variable(dag, ROLE_RANDOM, exponent.re, "real part", SIGNS_ANY);
            frame_bind(frame, x, exponent.re);
            real_bases[i] = expr_exp(dag, x);
            factor = polar(values, values->one, value_scale(values, e->weights + i, exponent.im));
        } else {
            real_bases[i] = expr_integer(dag, 1);
            factor = rectangle_power(values, factor, e->weights + i);
        }
        product = rectangle_mul(values, product, factor);
    }
    Value rest = lower(frame, expr_product(dag, real_bases, e->weights, e->count));
    return rectangle_mul(values, real(rest), product);
}

static Rectangle chosen(Values *values, Value test, const Rectangle branches[3], Defects exempt)
{
    Value re[] = {branches[0].re, branches[1].re, branches[2].re};
    Value im[] = {branches[0].im, branches[1].im, branches[2].im};
    return (Rectangle){value_select(values, test, re, exempt),
                       value_select(values, test, im, exempt)};
}

static Rectangle of_select(Continuation *continuation, Expr e)
{
    Rectangle branches[3];
    for (size_t i = 0; i < 3; i++)
        branches[i] = continuation_of(continuation, e->operands[1 + i]);
    return chosen(continuation->frame->values, lower(continuation->frame, e->operands[0]), branches,
                  0);
}

/* `e` is the larger of a and b. A tie that the cell only touches is no kink. So the branch for a
 * tie is the real value of `e`, which has a kink if a - b may change its sign. */
static Rectangle of_larger(Continuation *continuation, Expr e, Expr a, Expr b)
{
    Frame *frame = continuation->frame;
    Value first = lower(frame, a), gap = value_sub(frame->values, first, lower(frame, b));
    Rectangle branches[3] = {continuation_of(continuation, b), real(lower(frame, e))};
    branches[2] = continuation_of(continuation, a);
    return chosen(frame->values, gap, branches, DEFECTS_FROM(DEFECT_NOWHERE));
}

static Rectangle of_application(Continuation *continuation, Expr e)
{
    Values *values = continuation->frame->values;
    Expr u = e->operands[0];
    if (e->primitive == PRIMITIVE(ABS))
        return of_larger(continuation, e, u, expr_neg(values->dag, u));
    if (e->primitive == PRIMITIVE(RELU))
        return of_larger(continuation, e, u, expr_integer(values->dag, 0));
    return rectangle_apply(values, e->primitive->function, continuation_of(continuation, u));
}

static Rectangle of_norm(Continuation *continuation, Expr e)
{
    Values *values = continuation->frame->values;
    Expr sum = expr_dot(values->dag, e->operands, e->operands, e->count);
    return rectangle_power(values, continuation_of(continuation, sum), (fmpq[]){{1, 2}});
}

static Rectangle continue_anew(Continuation *continuation, Expr e)
{
    switch (e->kind) {
    case EXPR_SUM:
        return of_sum(continuation, e);
    case EXPR_PRODUCT:
        return of_product(continuation, e);
    case EXPR_APPLY:
        return of_application(continuation, e);
    case EXPR_SELECT:
        return of_select(continuation, e);
    case EXPR_MAX:
        return of_larger(continuation, e, e->operands[0], e->operands[1]);
    case EXPR_NORM:
        return of_norm(continuation, e);
    default:
        return not_continued(continuation->frame->values);
    }
}

static bool has_complex_operand(Continuation *continuation, Expr e)
{
    for (size_t i = 0; i < e->count; i++) {
        if (!is_real(continuation_of(continuation, e->operands[i])))
            return true;
    }
    return false;
}

Rectangle continuation_of(Continuation *continuation, Expr e)
{
    if (e == continuation->variable)
        return continuation->region;
    if (!expr_has(e, HAS_RANDOM))
        return real(lower(continuation->frame, e));
    const Rectangle *known = g_hash_table_lookup(continuation->known, e);
    if (known)
        return *known;
    Rectangle z = has_complex_operand(continuation, e) ? continue_anew(continuation, e)
                                                       : real(lower(continuation->frame, e));
    g_hash_table_insert(continuation->known, (gpointer)e, g_memdup2(&z, sizeof z));
    return z;
}
