#include "enclose/taylor.h"
#include "expr/primitive.h"
#include "expr/transform.h"

Taylor taylor_along(Frame *frame, Expr variable, Value step)
{
    return (Taylor){frame, variable, step, g_hash_table_new_full(NULL, NULL, NULL, g_free)};
}

void taylor_clear(Taylor *taylor) { g_hash_table_unref(taylor->jets); }

static bool is_constant(const Jet *jet)
{
    for (size_t k = 1; k <= TAYLOR_ORDER; k++) {
        if (jet->coefficients[k] != VALUE_ZERO)
            return false;
    }
    return true;
}

Jet jet_mul(Values *values, const Jet *a, const Jet *b)
{
    Jet product = {0};
    for (size_t k = 0; k <= TAYLOR_ORDER; k++) {
        for (size_t j = 0; j <= k; j++) {
            Value term = value_mul(values, a->coefficients[j], b->coefficients[k - j]);
            product.coefficients[k] = value_add(values, product.coefficients[k], term);
        }
    }
    return product;
}

static Jet jet_times(Values *values, Value factor, const Jet *a)
{
    return jet_mul(values, &(Jet){{factor}}, a);
}

/* The sum of outer[j] d^j, where d is `inner` without its constant term. */
static Jet compose(Values *values, const Jet *outer, Jet inner)
{
    inner.coefficients[0] = VALUE_ZERO;
    Jet sum = {{outer->coefficients[0]}}, power = inner;
    for (size_t j = 1; j <= TAYLOR_ORDER; j++) {
        for (size_t k = j; k <= TAYLOR_ORDER; k++) {
            Value term = value_mul(values, outer->coefficients[j], power.coefficients[k]);
            sum.coefficients[k] = value_add(values, sum.coefficients[k], term);
        }
        power = jet_mul(values, &power, &inner);
    }
    return sum;
}

/* u/u_0. Powers and logarithms are expanded in it, as u_0^-k alone may overflow. */
static Jet relative(Values *values, const Jet *u)
{
    return jet_times(values, value_power(values, u->coefficients[0], (fmpq[]){{-1, 1}}, SIGNS_ANY),
                     u);
}

static Jet jet_power(Values *values, const Jet *u, const fmpq_t exponent)
{
    Value base = u->coefficients[0], power = value_power(values, base, exponent, SIGNS_ANY);
    bool is_polynomial = rational_is_integer(exponent) && fmpq_sgn(exponent) > 0;
    Jet outer = {{power}};
    Value slope = VALUE_ZERO;
    LOCAL_FMPQ(binomial);
    LOCAL_FMPQ(rest);
    fmpq_one(binomial);
    fmpq_set(rest, exponent);
    for (slong j = 1; j <= TAYLOR_ORDER && !fmpq_is_zero(rest); j++) {
        fmpq_mul(binomial, binomial, rest);
        fmpq_mul(binomial, binomial, (fmpq[]){{1, j}});
        fmpq_sub_si(rest, rest, 1);
        Value term = value_scale(values, binomial, value_power(values, base, rest, SIGNS_ANY));
        slope = j == 1 ? term : slope;
        outer.coefficients[j] = is_polynomial ? term : value_scale(values, binomial, power);
    }
    Jet jet = compose(values, &outer, is_polynomial ? *u : relative(values, u));
    if (fmpq_sgn(exponent) > 0)
        jet.coefficients[1] = value_mul(values, slope, u->coefficients[1]);
    return jet;
}

static Jet jet_log(Values *values, const Jet *u)
{
    Jet outer = {0};
    for (slong j = 1; j <= TAYLOR_ORDER; j++)
        outer.coefficients[j] = value_fraction(values, j % 2 ? 1 : -1, (ulong)j);
    return compose(values, &outer, relative(values, u));
}

/* Of a constant multiple v of exp(u), from v' = u' v. */
static Jet jet_exp(Values *values, const Jet *u, Value value)
{
    Jet jet = {{value}};
    for (slong k = 1; k <= TAYLOR_ORDER; k++) {
        Value sum = VALUE_ZERO;
        for (slong j = 1; j <= k; j++) {
            Value slope = value_scale(values, (fmpq[]){{j, 1}}, u->coefficients[j]);
            sum = value_add(values, sum, value_mul(values, slope, jet.coefficients[k - j]));
        }
        jet.coefficients[k] = value_scale(values, (fmpq[]){{1, k}}, sum);
    }
    return jet;
}

static Jet jet_of_sum(Taylor *taylor, Expr e)
{
    Jet sum = {0};
    for (size_t i = 0; i < e->count; i++) {
        Jet term = taylor_jet(taylor, e->operands[i]);
        for (size_t k = 1; k <= TAYLOR_ORDER; k++)
            sum.coefficients[k] = value_add_scaled(taylor->frame->values, sum.coefficients[k],
                                                   e->weights + i, term.coefficients[k]);
    }
    return sum;
}

/* Constant factors join the exponential, if there is one: see `lower_gamma_quotient`. */
static Jet jet_of_product(Taylor *taylor, Expr e)
{
    Values *values = taylor->frame->values;
    Dag *dag = values->dag;
    Jet product = {{values->one}}, exponent = {0};
    Expr lump = expr_integer(dag, 1);
    for (size_t i = 0; i < e->count; i++) {
        Expr base = e->operands[i];
        Jet factor = taylor_jet(taylor, base);
        bool is_exponential = expr_is_application(base, PRIMITIVE(EXP)) &&
                              fmpq_is_one(e->weights + i) && is_constant(&exponent);
        if (is_exponential)
            exponent = taylor_jet(taylor, base->operands[0]);
        if (is_exponential || is_constant(&factor)) {
            lump = expr_mul(dag, lump, expr_power(dag, base, e->weights + i));
            continue;
        }
        factor = jet_power(values, &factor, e->weights + i);
        product = jet_mul(values, &product, &factor);
    }
    Jet rest = jet_exp(values, &exponent, lower(taylor->frame, lump));
    return jet_mul(values, &product, &rest);
}

static Jet jet_of_application(Taylor *taylor, Expr e)
{
    Values *values = taylor->frame->values;
    Dag *dag = values->dag;
    Jet u = taylor_jet(taylor, e->operands[0]), outer = {0};
    if (e->primitive == PRIMITIVE(EXP))
        return jet_exp(values, &u, lower(taylor->frame, e));
    if (e->primitive == PRIMITIVE(LOG))
        return jet_log(values, &u);
    Expr x = expr_variable(dag, ROLE_SYMBOL, 0, "argument of a function", SIGNS_ANY);
    Expr derivative = expr_apply(dag, e->primitive, x);
    for (ulong j = 1; j <= TAYLOR_ORDER; j++) {
        derivative = expr_mul(dag, expr_fraction(dag, 1, j), expr_derivative(dag, derivative, x));
        outer.coefficients[j] =
            lower(taylor->frame, expr_replace(dag, derivative, x, e->operands[0]));
    }
    return compose(values, &outer, u);
}

static Jet jet_of_choice(Taylor *taylor, Value test, const Jet branches[3])
{
    Jet jet = {0};
    for (size_t k = 1; k <= TAYLOR_ORDER; k++) {
        Value terms[3] = {branches[0].coefficients[k], branches[1].coefficients[k],
                          branches[2].coefficients[k]};
        bool same = terms[0] == terms[1] && terms[1] == terms[2];
        jet.coefficients[k] = same ? terms[0] : value_select(taylor->frame->values, test, terms);
    }
    return jet;
}

static Jet jet_of_select(Taylor *taylor, Expr e)
{
    Jet branches[3];
    for (size_t i = 0; i < 3; i++)
        branches[i] = taylor_jet(taylor, e->operands[1 + i]);
    return jet_of_choice(taylor, lower(taylor->frame, e->operands[0]), branches);
}

/* abs, relu and max as the larger of a and b. At a tie either slope may hold. */
static Jet jet_of_larger(Taylor *taylor, Expr a, Expr b)
{
    Values *values = taylor->frame->values;
    Jet branches[3] = {taylor_jet(taylor, b), {{0}}, taylor_jet(taylor, a)};
    for (size_t k = 1; k <= TAYLOR_ORDER; k++) {
        Value first = branches[0].coefficients[k], second = branches[2].coefficients[k];
        branches[1].coefficients[k] =
            first == second ? first : value_of(values, OP_HULL, first, second);
    }
    Value gap = value_sub(values, branches[2].coefficients[0], branches[0].coefficients[0]);
    return jet_of_choice(taylor, gap, branches);
}

/* Where the norm may vanish, its slope is still at most the norm of the slopes. */
static Jet jet_of_norm(Taylor *taylor, Expr e)
{
    Values *values = taylor->frame->values;
    Jet square = taylor_jet(taylor, expr_dot(values->dag, e->operands, e->operands, e->count));
    Jet jet = jet_power(values, &square, (fmpq[]){{1, 2}});
    Value steepest = VALUE_ZERO;
    for (size_t i = 0; i < e->count; i++) {
        Value slope = taylor_jet(taylor, e->operands[i]).coefficients[1];
        steepest = value_add(values, steepest, value_of(values, OP_SQUARE, slope, 0));
    }
    steepest = value_power(values, steepest, (fmpq[]){{1, 2}}, SIGNS_ANY);
    Value slopes = value_of(values, OP_HULL, steepest, value_sub(values, VALUE_ZERO, steepest));
    jet.coefficients[1] = value_of(values, OP_INTERSECT, jet.coefficients[1], slopes);
    return jet;
}

static Jet jet_anew(Taylor *taylor, Expr e)
{
    Dag *dag = taylor->frame->values->dag;
    if (e->kind == EXPR_SUM)
        return jet_of_sum(taylor, e);
    if (e->kind == EXPR_PRODUCT)
        return jet_of_product(taylor, e);
    if (e->kind == EXPR_SELECT)
        return jet_of_select(taylor, e);
    if (e->kind == EXPR_NORM)
        return jet_of_norm(taylor, e);
    if (e->kind == EXPR_MAX)
        return jet_of_larger(taylor, e->operands[0], e->operands[1]);
    if (expr_is_application(e, PRIMITIVE(ABS)))
        return jet_of_larger(taylor, e->operands[0], expr_neg(dag, e->operands[0]));
    if (expr_is_application(e, PRIMITIVE(RELU)))
        return jet_of_larger(taylor, e->operands[0], expr_integer(dag, 0));
    if (e->kind == EXPR_APPLY)
        return jet_of_application(taylor, e);
    Jet unknown;
    for (size_t k = 0; k <= TAYLOR_ORDER; k++)
        unknown.coefficients[k] = value_entire(taylor->frame->values);
    return unknown;
}

static bool varies(Taylor *taylor, Expr e)
{
    for (size_t i = 0; i < e->count; i++) {
        Jet operand = taylor_jet(taylor, e->operands[i]);
        if (!is_constant(&operand))
            return true;
    }
    return false;
}

Jet taylor_jet(Taylor *taylor, Expr e)
{
    Value value = lower(taylor->frame, e);
    if (e == taylor->variable)
        return (Jet){{value, taylor->step}};
    if (e->kind == EXPR_FAILED)
        return jet_anew(taylor, e);
    if (!expr_has(e, HAS_RANDOM) || !(e->variables & taylor->variable->variables))
        return (Jet){{value}};
    const Jet *known = g_hash_table_lookup(taylor->jets, e);
    if (known)
        return *known;
    Jet jet = varies(taylor, e) ? jet_anew(taylor, e) : (Jet){{0}};
    jet.coefficients[0] = value;
    g_hash_table_insert(taylor->jets, (gpointer)e, g_memdup2(&jet, sizeof jet));
    return jet;
}
