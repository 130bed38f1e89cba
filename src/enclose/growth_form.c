#include "enclose/growth_form.h"
#include "expr/primitive.h"
#include "expr/transform.h"

typedef struct {
    Dag *dag;
    Unknowns *unknowns;
    Expr s, zero, one;
    GrowthKind kind;
    GHashTable *known;
} Growth;

static GrowthForm form(Growth *growth, Expr e);

/* An unknown in [lowest, 1]. */
static Expr fraction(Growth *growth, slong lowest)
{
    Values *values = growth->unknowns->frame->values;
    Value range = value_of(values, OP_HULL, value_fraction(values, lowest, 1), values->one);
    return unknown_new(growth->unknowns, range, lowest < 0 ? SIGNS_ANY : SIGNS_NONNEGATIVE);
}

static GrowthForm as_it_is(Growth *growth, Expr e)
{
    bool firm = !(e->signs & SIGNS_ZERO) && !expr_has(e, HAS_RANDOM);
    return (GrowthForm){e, growth->zero, growth->zero, growth->zero, firm};
}

static bool is_power_law(GrowthForm x) { return expr_is_zero(x.rate) && expr_is_zero(x.curvature); }
static bool grows(GrowthForm x) { return !is_power_law(x) || fmpq_sgn(x.power->value) > 0; }

/* Only a failed construction leaves a power that is not rational. */
static GrowthForm checked(Growth *growth, GrowthForm x)
{
    return expr_is_rational(x.power) ? x : as_it_is(growth, expr_failed(growth->dag));
}

static GrowthForm times(Growth *growth, GrowthForm x, GrowthForm y)
{
    Dag *dag = growth->dag;
    return checked(growth,
                   (GrowthForm){expr_mul(dag, x.factor, y.factor), expr_add(dag, x.power, y.power),
                                expr_add(dag, x.rate, y.rate),
                                expr_add(dag, x.curvature, y.curvature), x.firm && y.firm});
}

static GrowthForm times_fraction(Growth *growth, slong lowest, GrowthForm x)
{
    return times(growth, as_it_is(growth, fraction(growth, lowest)), x);
}

static GrowthForm raised(Growth *growth, GrowthForm x, const fmpq_t exponent)
{
    Dag *dag = growth->dag;
    return checked(growth, (GrowthForm){expr_power(dag, x.factor, exponent),
                                        expr_scale(dag, exponent, x.power),
                                        expr_scale(dag, exponent, x.rate),
                                        expr_scale(dag, exponent, x.curvature), x.firm});
}

/* Writes parts[i] as factors[i] times one scale, that of the result, which has no factor yet. */
static GrowthForm align(Growth *growth, Expr *factors, const GrowthForm *parts, size_t count)
{
    Dag *dag = growth->dag;
    GrowthForm scale = parts[0];
    for (size_t i = 1; i < count; i++) {
        if (fmpq_cmp(parts[i].power->value, scale.power->value) > 0)
            scale.power = parts[i].power;
        scale.rate = expr_max(dag, scale.rate, parts[i].rate);
        scale.curvature = expr_max(dag, scale.curvature, parts[i].curvature);
    }
    size_t leading = 0, firm = 0;
    for (size_t i = 0; i < count; i++) {
        Expr deficit = expr_pow(dag, growth->s, expr_sub(dag, parts[i].power, scale.power));
        factors[i] = expr_mul(dag, parts[i].factor, deficit);
        if (parts[i].rate != scale.rate || parts[i].curvature != scale.curvature) {
            factors[i] = expr_mul(dag, factors[i], fraction(growth, 0));
        } else if (parts[i].power == scale.power) {
            leading++;
            firm += parts[i].firm;
        }
    }
    scale.firm = leading > 0 && firm == leading;
    return scale;
}

static GrowthForm sum_of(Growth *growth, const GrowthForm *parts, const fmpq *weights, size_t count)
{
    g_autofree Expr *factors = g_new(Expr, count);
    GrowthForm sum = align(growth, factors, parts, count);
    sum.factor = expr_sum(growth->dag, factors, weights, count);
    return sum;
}

static GrowthForm of_sum(Growth *growth, Expr e)
{
    g_autofree GrowthForm *parts = g_new(GrowthForm, e->count);
    for (size_t i = 0; i < e->count; i++)
        parts[i] = form(growth, e->operands[i]);
    GrowthForm both[2] = {sum_of(growth, parts, e->weights, e->count),
                          as_it_is(growth, expr_rational(growth->dag, e->value))};
    return fmpq_is_zero(e->value) ? both[0] : sum_of(growth, both, NULL, 2);
}

/* For a node that scales with its operands from `first` on. */
static GrowthForm of_homogeneous(Growth *growth, Expr e, size_t first)
{
    g_autofree GrowthForm *parts = g_new0(GrowthForm, e->count);
    g_autofree Expr *factors = g_memdup2(e->operands, e->count * sizeof(Expr));
    for (size_t i = first; i < e->count; i++)
        parts[i] = form(growth, e->operands[i]);
    GrowthForm whole = align(growth, factors + first, parts + first, e->count - first);
    whole.factor = expr_rebuild(growth->dag, e, factors);
    whole.firm &= e->kind == EXPR_NORM || expr_is_application(e, PRIMITIVE(ABS));
    return whole;
}

/* Of a sum of terms that are not negative, a firm one, which the sum is at least; or NULL. */
static Expr firm_term(Growth *growth, Expr sum)
{
    Expr term = fmpq_sgn(sum->value) > 0 ? expr_rational(growth->dag, sum->value) : NULL;
    for (size_t i = 0; i < sum->count; i++) {
        Expr candidate = expr_scale(growth->dag, sum->weights + i, sum->operands[i]);
        if (!signs_within(candidate->signs, SIGNS_NONNEGATIVE) || fmpq_sgn(sum->value) < 0)
            return NULL;
        if (!term && candidate->signs == SIGNS_POSITIVE && form(growth, candidate).firm)
            term = candidate;
    }
    return term;
}

/* For base = k + l u^2 with k, l > 0 and u = a s + b: as a^2 s^2 <= 2 u^2 + 2 b^2, its inverse is
 * at most s^-2 times (2/l + 2 b^2/k)/a^2. Returns that, or NULL for another base. */
static Expr inverse_square_factor(Growth *growth, Expr base)
{
    Dag *dag = growth->dag;
    if (base->kind != EXPR_SUM || base->count != 1 || fmpq_sgn(base->value) <= 0 ||
        fmpq_sgn(base->weights) <= 0)
        return NULL;
    Expr square = base->operands[0];
    if (square->kind != EXPR_PRODUCT || square->count != 1 || fmpq_cmp_si(square->weights, 2) != 0)
        return NULL;
    Expr u = square->operands[0], a = expr_derivative(dag, u, growth->s);
    Expr b = expr_sub(dag, u, expr_mul(dag, a, growth->s));
    if (!expr_is_rational(a) || expr_is_zero(a) || expr_depends_on(b, growth->s))
        return NULL;
    Expr sum = expr_add(dag, expr_power_si(dag, expr_rational(dag, base->weights), -1),
                        expr_div(dag, expr_power_si(dag, b, 2), expr_rational(dag, base->value)));
    return expr_div(dag, expr_add(dag, sum, sum), expr_power_si(dag, a, 2));
}

/* base^exponent for a negative exponent. 1/softplus(u) <= 1/sigmoid(u) = 1 + exp(-u). */
static GrowthForm of_negative_power(Growth *growth, Expr base, const fmpq_t exponent)
{
    Dag *dag = growth->dag;
    GrowthForm x = form(growth, base);
    if (x.firm && (growth->kind.far || base == growth->s ||
                   expr_is_application(base, PRIMITIVE(EXP)) || !expr_has(x.factor, HAS_RANDOM)))
        return raised(growth, x, exponent);
    LOCAL_FMPQ(size);
    fmpq_neg(size, exponent);
    Expr factor = growth->kind.needs_decay ? inverse_square_factor(growth, base) : NULL;
    if (factor) {
        GrowthForm inverse = {factor, expr_integer(dag, -2), growth->zero, growth->zero, false};
        return times_fraction(growth, 0, raised(growth, inverse, size));
    }
    Expr term = base->kind == EXPR_SUM ? firm_term(growth, base) : NULL;
    if (term)
        return times_fraction(growth, 0, raised(growth, form(growth, term), exponent));
    if (!expr_is_application(base, PRIMITIVE(SIGMOID)) &&
        !expr_is_application(base, PRIMITIVE(SOFTPLUS)))
        return as_it_is(growth, expr_power(dag, base, exponent));
    Expr inverse = expr_add(dag, growth->one, expr_exp(dag, expr_neg(dag, base->operands[0])));
    return times_fraction(growth, 0, raised(growth, form(growth, inverse), size));
}

static GrowthForm of_product(Growth *growth, Expr e)
{
    GrowthForm product = as_it_is(growth, growth->one);
    for (size_t i = 0; i < e->count; i++) {
        const fmpq *exponent = e->weights + i;
        GrowthForm factor = fmpq_sgn(exponent) < 0
                                ? of_negative_power(growth, e->operands[i], exponent)
                                : raised(growth, form(growth, e->operands[i]), exponent);
        product = times(growth, product, factor);
    }
    return product;
}

/* A function of u that is at most exp(-|u|) <= (n/|u|)^n in size, for n = 8. */
static GrowthForm of_decay(Growth *growth, Expr e, Expr u)
{
    GrowthForm x = form(growth, u);
    if (growth->kind.degree > 0 || !growth->kind.far || !x.firm || !grows(x))
        return as_it_is(growth, e);
    x.factor = expr_scale(growth->dag, (fmpq[]){{1, 8}}, x.factor);
    return times_fraction(growth, -1, raised(growth, x, (fmpq[]){{-8, 1}}));
}

static GrowthForm of_exponential_term(Growth *growth, Expr term)
{
    Dag *dag = growth->dag;
    GrowthForm x = form(growth, term), result = as_it_is(growth, expr_exp(dag, term));
    if (!grows(x)) {
        result.firm = true;
        return result;
    }
    if (!is_power_law(x) || fmpq_cmp_si(x.power->value, growth->kind.degree) > 0)
        return signs_within(term->signs, SIGNS_NONPOSITIVE) ? of_decay(growth, result.factor, term)
                                                            : result;
    slong degree = fmpq_cmp_si(x.power->value, 1) > 0 ? 2 : 1;
    Expr deficit = expr_pow(dag, growth->s, expr_sub(dag, x.power, expr_integer(dag, degree)));
    Expr coefficient = expr_mul(dag, x.factor, deficit);
    return (GrowthForm){growth->one, growth->zero, degree == 1 ? coefficient : growth->zero,
                        degree == 2 ? coefficient : growth->zero, true};
}

static GrowthForm of_exponential(Growth *growth, Expr u)
{
    Dag *dag = growth->dag;
    ExprParts terms = expr_terms(dag, u);
    GrowthForm product = as_it_is(growth, expr_exp(dag, expr_rational(dag, terms.constant)));
    for (size_t i = 0; i < terms.count; i++) {
        Expr term = expr_scale(dag, terms.weights + i, terms.items[i]);
        product = times(growth, product, of_exponential_term(growth, term));
    }
    return product;
}

/* max(log x, 0), with log s <= 6 s^(1/16). */
static GrowthForm of_positive_log(Growth *growth, GrowthForm x)
{
    Dag *dag = growth->dag;
    Expr sizes[] = {expr_log(dag, expr_max(dag, expr_abs(dag, x.factor), growth->one)),
                    expr_mul(dag, expr_integer(dag, 6), expr_relu(dag, x.power)),
                    expr_relu(dag, x.rate), expr_relu(dag, x.curvature)};
    Expr powers[] = {growth->zero, expr_fraction(dag, 1, 16), growth->one, expr_integer(dag, 2)};
    GrowthForm parts[G_N_ELEMENTS(sizes)];
    size_t count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        if (i == 0 || !expr_is_zero(sizes[i]))
            parts[count++] = (GrowthForm){sizes[i], powers[i], growth->zero, growth->zero, false};
    }
    return times_fraction(growth, 0, sum_of(growth, parts, NULL, count));
}

static GrowthForm of_log(Growth *growth, Expr u)
{
    static const fmpq signs[] = {{1, 1}, {-1, 1}};
    GrowthForm above = form(growth, u);
    GrowthForm below = form(growth, expr_power_si(growth->dag, u, -1));
    GrowthForm parts[] = {of_positive_log(growth, above), of_positive_log(growth, below)};
    return sum_of(growth, parts, signs, 2);
}

static GrowthForm of_application(Growth *growth, Expr e)
{
    Dag *dag = growth->dag;
    Expr u = e->operands[0];
    switch (e->primitive->function) {
    case ELEMENTARY_EXP:
        return of_exponential(growth, u);
    case ELEMENTARY_LOG:
        return of_log(growth, u);
    case ELEMENTARY_ABS:
    case ELEMENTARY_RELU:
        return of_homogeneous(growth, e, 0);
    case ELEMENTARY_SOFTPLUS:
        return form(growth, expr_add(dag, expr_relu(dag, u), fraction(growth, 0)));
    case ELEMENTARY_SINH:
    case ELEMENTARY_COSH:
        return times_fraction(growth, -1, of_exponential(growth, expr_abs(dag, u)));
    default:
        return e->primitive->logistic > 1 ? of_decay(growth, e, u) : as_it_is(growth, e);
    }
}

/* A guess, from the top few levels: whether `e` is bounded above, or for a negative `side` below.
 */
static bool looks_bounded(const Growth *growth, Expr e, int side, int levels)
{
    if (!expr_depends_on(e, growth->s) || !(e->signs & signs_of(side)))
        return true;
    if (levels == 0 || (e->kind != EXPR_SUM && e->kind != EXPR_MAX))
        return false;
    size_t bounded = 0;
    for (size_t i = 0; i < e->count; i++)
        bounded += looks_bounded(growth, e->operands[i],
                                 e->weights ? side * fmpq_sgn(e->weights + i) : side, levels - 1);
    return bounded == e->count || (e->kind == EXPR_MAX && side < 0 && bounded > 0);
}

/* A clipped value does not grow with its argument. The shift shows that s - 1 has a sign. */
static GrowthForm of_max(Growth *growth, Expr e)
{
    enum { LEVELS = 4 };
    Expr from_zero =
        expr_replace(growth->dag, e, growth->s, expr_add(growth->dag, growth->s, growth->one));
    bool is_clipped =
        looks_bounded(growth, from_zero, 1, LEVELS) && looks_bounded(growth, from_zero, -1, LEVELS);
    return is_clipped ? as_it_is(growth, e) : of_homogeneous(growth, e, 0);
}

static GrowthForm form_anew(Growth *growth, Expr e)
{
    switch (e->kind) {
    case EXPR_SUM:
        return of_sum(growth, e);
    case EXPR_PRODUCT:
        return of_product(growth, e);
    case EXPR_APPLY:
        return of_application(growth, e);
    case EXPR_SELECT:
        return of_homogeneous(growth, e, 1);
    case EXPR_MAX:
        return of_max(growth, e);
    case EXPR_NORM:
    case EXPR_LAMBDA_MAX:
    case EXPR_SPECTRAL:
        return of_homogeneous(growth, e, 0);
    default:
        return as_it_is(growth, e);
    }
}

static GrowthForm form(Growth *growth, Expr e)
{
    if (e == growth->s)
        return (GrowthForm){growth->one, growth->one, growth->zero, growth->zero, true};
    const GrowthForm *known = g_hash_table_lookup(growth->known, e);
    if (known)
        return *known;
    GrowthForm x = expr_depends_on(e, growth->s) ? form_anew(growth, e) : as_it_is(growth, e);
    if (!expr_is_valid(x.rate) || !expr_is_valid(x.curvature))
        x = as_it_is(growth, e);
    g_hash_table_insert(growth->known, (gpointer)e, g_memdup2(&x, sizeof x));
    return x;
}

GrowthForm growth_form_of(Unknowns *unknowns, Expr e, Expr s, GrowthKind kind)
{
    Dag *dag = unknowns->frame->values->dag;
    g_autoptr(GHashTable) known = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    Growth growth = {dag, unknowns, s, expr_integer(dag, 0), expr_integer(dag, 1), kind, known};
    return form(&growth, e);
}
