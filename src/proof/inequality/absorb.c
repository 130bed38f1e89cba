#include "proof/inequality/absorb.h"

#include "expr/primitive.h"

enum { PREC = RANGE_PRECISION };

/* |base|^exponent, or exp(exponent * base). */
typedef struct {
    Expr base;
    bool exponential;
    fmpq exponent;
} Power;

/* A size: a number in `scale` times the powers. */
typedef struct {
    Dag *dag;
    Ranger *ranger;
    Interval scale;
    GArray *powers;
} Monomial;

static Power *power_at(const Monomial *m, guint i) { return &g_array_index(m->powers, Power, i); }

static void monomial_clear(Monomial *m)
{
    for (guint i = 0; i < m->powers->len; i++)
        fmpq_clear(&power_at(m, i)->exponent);
    g_array_unref(m->powers);
    interval_clear(&m->scale);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Monomial, monomial_clear)

static void enclose_size(Interval *z, Ranger *ranger, Expr e)
{
    interval_apply(z, ELEMENTARY_ABS, ranger_interval(ranger, e), PREC);
}

static void scale_by_power(Monomial *m, Expr base, bool exponential, const fmpq_t exponent)
{
    LOCAL_INTERVAL(value);
    if (fmpq_is_zero(exponent))
        return;
    if (exponential) {
        interval_set_fmpq(&value, exponent, PREC);
        interval_mul(&value, &value, ranger_interval(m->ranger, base), PREC);
        interval_apply(&value, ELEMENTARY_EXP, &value, PREC);
    } else {
        enclose_size(&value, m->ranger, base);
        interval_pow(&value, &value, exponent, PREC);
    }
    interval_mul(&m->scale, &m->scale, &value, PREC);
}

static Power *find_power(const Monomial *m, Expr base, bool exponential)
{
    for (guint i = 0; i < m->powers->len; i++) {
        if (power_at(m, i)->base == base && power_at(m, i)->exponential == exponential)
            return power_at(m, i);
    }
    return NULL;
}

static void multiply(Monomial *m, Expr base, bool exponential, const fmpq_t exponent)
{
    if (!expr_has(base, HAS_VARIABLE)) {
        scale_by_power(m, base, exponential, exponent);
        return;
    }
    if (!find_power(m, base, exponential))
        g_array_append_val(m->powers, ((Power){base, exponential, {0, 1}}));
    Power *power = find_power(m, base, exponential);
    fmpq_add(&power->exponent, &power->exponent, exponent);
}

/* |e|. An exponential in a product has the exponent 1. */
static Monomial monomial_of(Ranger *ranger, Expr e)
{
    static const fmpq one = {1, 1};
    Dag *dag = ranger_dag(ranger);
    Monomial m = {dag, ranger, .powers = g_array_new(FALSE, FALSE, sizeof(Power))};
    LOCAL_FMPQ(content);
    e = expr_primitive_part(dag, content, e, false);
    fmpq_abs(content, content);
    interval_init(&m.scale);
    interval_set_fmpq(&m.scale, content, PREC);
    bool is_product = e->kind == EXPR_PRODUCT;
    for (size_t i = 0; i < (is_product ? e->count : 1); i++) {
        Expr base = is_product ? e->operands[i] : e;
        const fmpq *exponent = is_product ? e->weights + i : &one;
        if (!expr_is_application(base, PRIMITIVE(EXP)) || !fmpq_is_one(exponent)) {
            bool is_abs = expr_is_application(base, PRIMITIVE(ABS));
            multiply(&m, is_abs ? base->operands[0] : base, false, exponent);
            continue;
        }
        ExprParts terms = expr_terms(dag, base->operands[0]);
        multiply(&m, expr_integer(dag, 1), true, terms.constant);
        for (size_t j = 0; j < terms.count; j++)
            multiply(&m, terms.items[j], true, terms.weights + j);
    }
    return m;
}

/* Encloses |x / b|, if x is an affine function u of b, or softplus(u) <= |u| + 1, and b is not 0.
 */
static bool bound_quotient(Interval *z, const Monomial *m, Expr x, Expr b)
{
    bool is_softplus = expr_is_application(x, PRIMITIVE(SOFTPLUS));
    LOCAL_FMPQ(slope);
    Expr offset = affine_offset(slope, m->dag, is_softplus ? x->operands[0] : x, b);
    const Interval *range = offset ? ranger_interval(m->ranger, b) : NULL;
    if (!range || interval_signs(range) & SIGNS_ZERO)
        return false;
    LOCAL_INTERVAL(term);
    interval_div(z, ranger_interval(m->ranger, offset), range, PREC);
    interval_set_fmpq(&term, slope, PREC);
    interval_add(z, z, &term, PREC);
    interval_apply(z, ELEMENTARY_ABS, z, PREC);
    if (is_softplus) {
        interval_apply(&term, ELEMENTARY_ABS, range, PREC);
        interval_pow(&term, &term, &(fmpq){-1, 1}, PREC);
        interval_add(z, z, &term, PREC);
        arf_zero(z->lo);
    }
    return true;
}

/* Writes the unbounded factors of m, but for `kept`, through the one base of `part`, if they grow
 * like it. */
static void rebase(Monomial *m, const Monomial *part, const Power *kept)
{
    if (part->powers->len != 1 || power_at(part, 0)->exponential)
        return;
    Expr base = power_at(part, 0)->base;
    LOCAL_INTERVAL(quotient);
    for (guint i = 0; i < m->powers->len; i++) {
        Power *power = power_at(m, i);
        if (power == kept || power->exponential || power->base == base ||
            fmpq_sgn(&power->exponent) <= 0 ||
            interval_is_finite(ranger_interval(m->ranger, power->base)) ||
            !bound_quotient(&quotient, m, power->base, base))
            continue;
        interval_pow(&quotient, &quotient, &power->exponent, PREC);
        interval_mul(&m->scale, &m->scale, &quotient, PREC);
        Power *same = find_power(m, base, false);
        if (same) {
            fmpq_add(&same->exponent, &same->exponent, &power->exponent);
            fmpq_zero(&power->exponent);
        } else {
            power->base = base;
        }
    }
}

/* Sets `share` to the largest number for which part^share divides m; false unless it is positive.
 * No exponent of m changes its sign by the division, so no zero moves to a denominator. */
static bool find_share(fmpq_t share, const Monomial *m, const Monomial *part)
{
    LOCAL_FMPQ(ratio);
    fmpq_zero(share);
    for (guint i = 0; i < part->powers->len; i++) {
        const Power *divisor = power_at(part, i);
        const Power *power = find_power(m, divisor->base, divisor->exponential);
        int sign = fmpq_sgn(&divisor->exponent);
        if (!power || sign * fmpq_sgn(&power->exponent) <= 0 || (sign < 0 && !divisor->exponential))
            return false;
        fmpq_div(ratio, &power->exponent, &divisor->exponent);
        if (i == 0 || fmpq_cmp(ratio, share) < 0)
            fmpq_set(share, ratio);
    }
    return !fmpq_is_zero(share) && interval_signs(&part->scale) == SIGNS_POSITIVE;
}

/* Divides m by part^share. */
static void take_share(Monomial *m, const Monomial *part, const fmpq_t share)
{
    for (guint i = 0; i < part->powers->len; i++) {
        const Power *divisor = power_at(part, i);
        Power *power = find_power(m, divisor->base, divisor->exponential);
        fmpq_submul(&power->exponent, share, &divisor->exponent);
    }
    LOCAL_INTERVAL(factor);
    interval_pow(&factor, &part->scale, share, PREC);
    interval_div(&m->scale, &m->scale, &factor, PREC);
}

static bool has_terms_of_one_sign(Ranger *ranger, Expr sum)
{
    Signs signs = signs_of(fmpq_sgn(sum->value));
    for (size_t i = 0; i < sum->count; i++)
        signs |= signs_multiply(signs_of(fmpq_sgn(sum->weights + i)),
                                ranger_extent(ranger, sum->operands[i])->signs);
    return !has_both_sides(signs);
}

/* For a term t of a sum D whose terms have one sign, |t/D| = 1 / (1 + |D - t| / |t|), or t = 0. */
static void bound_ratio(Interval *ratio, const Monomial *m, Expr whole, Expr term)
{
    LOCAL_INTERVAL(size);
    LOCAL_INTERVAL(unit);
    interval_set_doubles(ratio, 0, 1);
    LOCAL_INTERVAL(quotient);
    enclose_size(&size, m->ranger, term);
    enclose_size(&quotient, m->ranger, expr_sub(m->dag, whole, term));
    if (arf_is_zero(size.hi))
        return;
    interval_div(&quotient, &quotient, &size, PREC);
    interval_set_si(&unit, 1);
    interval_add(&quotient, &quotient, &unit, PREC);
    interval_div(&quotient, &unit, &quotient, PREC);
    if (interval_intersect(&quotient, &quotient, ratio))
        interval_set(ratio, &quotient);
    if (arf_is_zero(size.lo))
        arf_zero(ratio->lo);
}

/* Multiplies `z` by s^(sign s). */
static void multiply_by_self_power(Interval *z, const fmpq_t s, int sign)
{
    LOCAL_INTERVAL(power);
    LOCAL_FMPQ(exponent);
    fmpq_mul_si(exponent, s, sign);
    interval_set_fmpq(&power, s, PREC);
    interval_pow(&power, &power, exponent, PREC);
    interval_mul(z, z, &power, PREC);
}

/* Takes the share of `term`, which is at most the denominator in size, out of both; false if m has
 * none. What is taken is the power `share` of their ratio. */
static bool cancel_term(fmpq_t share, Monomial *m, Power *denominator, Expr term)
{
    if (!expr_has(term, HAS_VARIABLE) || fmpq_sgn(&denominator->exponent) >= 0)
        return false;
    g_auto(Monomial) part = monomial_of(m->ranger, term);
    rebase(m, &part, denominator);
    if (!find_share(share, m, &part))
        return false;
    LOCAL_FMPQ(available);
    fmpq_neg(available, &denominator->exponent);
    if (fmpq_cmp(share, available) > 0)
        fmpq_set(share, available);
    take_share(m, &part, share);
    fmpq_add(&denominator->exponent, &denominator->exponent, share);
    return true;
}

/* `whole` is at most the denominator in size. If it is a multiple of a norm or a maximum, so is
 * that multiple of each entry, or of each operand that is not negative. */
static bool absorb_in_largest(Monomial *m, Power *denominator, Expr whole)
{
    LOCAL_FMPQ(content);
    LOCAL_FMPQ(share);
    Expr node = expr_primitive_part(m->dag, content, whole, false);
    bool absorbed = false;
    for (size_t i = 0; (node->kind == EXPR_NORM || node->kind == EXPR_MAX) && i < node->count;
         i++) {
        if (node->kind == EXPR_MAX &&
            ranger_extent(m->ranger, node->operands[i])->signs & SIGNS_NEGATIVE)
            continue;
        Expr term = expr_scale(m->dag, content, node->operands[i]);
        absorbed |= cancel_term(share, m, denominator, term);
        absorbed |= absorb_in_largest(m, denominator, term);
    }
    if (absorbed)
        arf_zero(m->scale.lo);
    return absorbed;
}

/* t^s / D^s is the s-th power of a ratio in [0, 1]. The ratios of a sum add up to at most 1, so by
 * AM-GM the product of these powers is at most that of the (s / S)^s, where S is the sum of the s.
 */
static bool absorb_in_denominator(Monomial *m, Power *denominator)
{
    Expr whole = denominator->base;
    if (whole->kind != EXPR_SUM)
        return absorb_in_largest(m, denominator, whole);
    if (!has_terms_of_one_sign(m->ranger, whole))
        return false;
    LOCAL_FMPQ(share);
    LOCAL_FMPQ(total);
    LOCAL_INTERVAL(ratio);
    LOCAL_INTERVAL(powers);
    LOCAL_INTERVAL(ceiling);
    interval_set_si(&powers, 1);
    interval_set_si(&ceiling, 1);
    bool absorbed = false;
    for (size_t i = 0; i < whole->count; i++) {
        Expr term = expr_scale(m->dag, whole->weights + i, whole->operands[i]);
        if (!cancel_term(share, m, denominator, term)) {
            absorbed |= absorb_in_largest(m, denominator, term);
            continue;
        }
        bound_ratio(&ratio, m, whole, term);
        interval_pow(&ratio, &ratio, share, PREC);
        interval_mul(&powers, &powers, &ratio, PREC);
        multiply_by_self_power(&ceiling, share, 1);
        fmpq_add(total, total, share);
    }
    if (fmpq_is_zero(total))
        return absorbed;
    multiply_by_self_power(&ceiling, total, -1);
    if (arf_cmp(powers.lo, ceiling.hi) <= 0)
        arf_min(powers.hi, powers.hi, ceiling.hi);
    interval_mul(&m->scale, &m->scale, &powers, PREC);
    return true;
}

/* s, if the power is at most c^exponent exp(-|s|) with c = 1, or c = 2 for the fourth derivative of
 * the sigmoid; else NULL. The derivatives are b, b (1 - 2 sigmoid), b (1 - 6 b) and
 * b (1 - 2 sigmoid) (1 - 12 b), where b = sigmoid' <= min(1/4, exp(-|u|)). */
static Expr decay_rate(const Monomial *m, const Power *power)
{
    Expr base = power->base;
    if (!power->exponential && (base->kind != EXPR_APPLY || fmpq_sgn(&power->exponent) <= 0))
        return NULL;
    Expr rate = expr_scale(m->dag, &power->exponent, power->exponential ? base : base->operands[0]);
    if (!power->exponential && base->primitive->logistic > 1)
        return rate;
    bool is_below_exp = power->exponential || base->primitive == PRIMITIVE(SIGMOID) ||
                        base->primitive == PRIMITIVE(SOFTPLUS);
    return is_below_exp && !(ranger_extent(m->ranger, rate)->signs & SIGNS_POSITIVE) ? rate : NULL;
}

/* s^q exp(-s) rises on [0, q] and falls after. */
static bool absorb_in_decay(Monomial *m, Power *decaying)
{
    Expr rate = decay_rate(m, decaying);
    if (!rate || !expr_has(rate, HAS_VARIABLE))
        return false;
    LOCAL_FMPQ(share);
    g_auto(Monomial) part = monomial_of(m->ranger, rate);
    rebase(m, &part, decaying);
    if (find_power(&part, decaying->base, decaying->exponential) || !find_share(share, m, &part))
        return false;
    LOCAL_INTERVAL(s);
    LOCAL_INTERVAL(peak);
    enclose_size(&s, m->ranger, rate);
    interval_set_fmpq(&peak, share, PREC);
    arf_max(peak.lo, peak.lo, s.lo);
    arf_max(peak.hi, peak.hi, s.lo);
    arf_min(peak.lo, peak.lo, s.hi);
    arf_min(peak.hi, peak.hi, s.hi);
    interval_neg(&s, &peak);
    interval_apply(&s, ELEMENTARY_EXP, &s, PREC);
    interval_pow(&peak, &peak, share, PREC);
    interval_mul(&peak, &peak, &s, PREC);
    arf_zero(peak.lo);
    take_share(m, &part, share);
    interval_mul(&m->scale, &m->scale, &peak, PREC);
    if (!decaying->exponential && decaying->base->primitive == PRIMITIVE(SIGMOID_4))
        scale_by_power(m, expr_integer(m->dag, 2), false, &decaying->exponent);
    fmpq_zero(&decaying->exponent);
    return true;
}

bool has_absorbing_factor(Expr product)
{
    for (size_t i = 0; i < product->count; i++) {
        Expr base = product->operands[i];
        if (fmpq_sgn(product->weights + i) < 0 || expr_is_application(base, PRIMITIVE(EXP)) ||
            expr_is_application(base, PRIMITIVE(SOFTPLUS)) ||
            (base->kind == EXPR_APPLY && base->primitive->logistic))
            return true;
    }
    return false;
}

bool absorbed_size(Interval *size, Ranger *ranger, Expr product)
{
    g_auto(Monomial) m = monomial_of(ranger, product);
    bool absorbed = false;
    for (guint i = 0; i < m.powers->len; i++) {
        Power *power = power_at(&m, i);
        bool is_denominator = !power->exponential && fmpq_sgn(&power->exponent) < 0;
        absorbed |= fmpq_is_zero(&power->exponent); /* as in x/|x| */
        absorbed |= is_denominator ? absorb_in_denominator(&m, power) : absorb_in_decay(&m, power);
    }
    if (!absorbed)
        return false;
    for (guint i = 0; i < m.powers->len; i++) {
        const Power *power = power_at(&m, i);
        scale_by_power(&m, power->base, power->exponential, &power->exponent);
    }
    interval_apply(size, ELEMENTARY_ABS, &m.scale, PREC);
    return true;
}
