#include "calculus/gauge.h"
#include "calculus/pieces.h"
#include "expr/primitive.h"
#include "law/distribution.h"

/* Selects nested deeper than this add no assumptions, so that their work is shared. */
enum { NESTING_LIMIT = 3 };

Gauge *gauge_new(Calculus *calculus, const Assumption *known, bool across_roots)
{
    Gauge *gauge = g_new(Gauge, 1);
    *gauge = (Gauge){calculus,
                     known,
                     across_roots,
                     0,
                     g_hash_table_new_full(NULL, NULL, NULL, g_free),
                     g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    return gauge;
}

void gauge_ignore_tests(Gauge *gauge) { gauge->nesting = NESTING_LIMIT; }

void gauge_free(Gauge *gauge)
{
    g_hash_table_unref(gauge->envelopes);
    g_hash_table_unref(gauge->reciprocals);
    g_free(gauge);
}

enum { SIZE_KINDS = SIZE_NEAR_ZERO + 1 };
SizeKind size_kind(Expr symbol) { return (SizeKind)(symbol->index % SIZE_KINDS); }

const Law *size_law(const Calculus *calculus, Expr symbol)
{
    return calculus->laws.items + symbol->index / SIZE_KINDS;
}

Envelope envelope_of_size(Calculus *calculus, SizeKind kind, const Law *law)
{
    size_t index = kind + (law ? (size_t)(law - calculus->laws.items) * SIZE_KINDS : 0);
    return envelope_monomial(calculus->dag,
                             calculus_symbol(calculus, "size", index, SIGNS_POSITIVE),
                             expr_integer(calculus->dag, 0));
}

Envelope envelope_better(Envelope a, Envelope b)
{
    return a.culprit || envelope_is_bounded(b) ? b : a;
}

static Envelope of_all(Gauge *gauge, const Expr *items, size_t count)
{
    Envelope sum = {0};
    for (size_t i = 0; i < count; i++)
        sum = envelope_add(gauge->calculus->dag, sum, envelope_of(gauge, items[i]));
    return sum;
}

/* What the variable is, at most, in units of its standard form. */
static Envelope spread_of(Gauge *gauge, const Law *law)
{
    Dag *dag = gauge->calculus->dag;
    const Distribution *distribution = law->distribution;
    const Expr *arguments = law->arguments.items;
    if (distribution == DISTRIBUTION(GAMMA))
        return envelope_multiply(
            dag, envelope_add(dag, envelope_one(dag), envelope_of(gauge, arguments[0])),
            envelope_of_reciprocal(gauge, arguments[1]));
    if (distribution->standard)
        return envelope_of(gauge, distribution->standard(dag, arguments).scale);
    Expr mean = distribution_moment(dag, distribution, arguments, 1);
    return envelope_add(dag, envelope_one(dag), envelope_of(gauge, mean));
}

static Envelope of_variable(Gauge *gauge, Expr variable)
{
    Calculus *calculus = gauge->calculus;
    Dag *dag = calculus->dag;
    const Law *law = laws_find(calculus->laws, variable, NULL);
    if (!law)
        return (Envelope){.culprit = variable};
    if (law->kind == LAW_FINITE)
        return of_all(gauge, law->outcomes.items, law->outcomes.count);
    if (law->kind == LAW_MOMENTS)
        return envelope_of_size(calculus, SIZE_HEAVY, law);
    const Distribution *distribution = law->distribution;
    if (distribution->tail == TAIL_BOUNDED) {
        Support support = distribution->support(dag, law->arguments.items);
        return of_all(gauge, (Expr[]){support.lo, support.hi}, 2);
    }
    Envelope unit = distribution->tail == TAIL_POWER ? envelope_of_size(calculus, SIZE_HEAVY, law)
                                                     : envelope_of_size(calculus, SIZE_LIGHT, NULL);
    Envelope result = envelope_multiply(dag, spread_of(gauge, law), unit);
    if (!distribution->standard)
        return result;
    Expr location = distribution->standard(dag, law->arguments.items).location;
    return expr_is_zero(location) ? result
                                  : envelope_add(dag, result, envelope_of(gauge, location));
}

/* Reads a fact as a bound on its part that is not finitely valued: *part - *level has the signs
 * returned. SIGNS_ANY if there is no such part, or the level may not be continuous. */
static Signs read_bound(Expr *part, Expr *level, Calculus *calculus, const Assumption *fact)
{
    Dag *dag = calculus->dag;
    ExprParts terms = expr_terms(dag, fact->value);
    *part = expr_integer(dag, 0);
    for (size_t i = 0; i < terms.count; i++) {
        if (!calculus_is_finitely_valued(calculus, terms.items[i]))
            *part = expr_add(dag, *part, expr_scale(dag, terms.weights + i, terms.items[i]));
    }
    *level = expr_sub(dag, *part, fact->value);
    if (expr_is_zero(*part) || !expr_is_valid(*level) || may_jump(*level) ||
        (expr_has(*level, HAS_PARAMETER) && expr_has(*level, HAS_SINGULARITY)))
        return SIGNS_ANY;
    if (!signs_within((*part)->signs, SIGNS_NONPOSITIVE))
        return fact->signs;
    *part = expr_neg(dag, *part);
    *level = expr_neg(dag, *level);
    return signs_negate(fact->signs);
}

bool gauge_confines(const Gauge *gauge, Expr e, bool from_below)
{
    Calculus *calculus = gauge->calculus;
    for (const Assumption *fact = gauge->known; fact; fact = fact->next) {
        Expr part, level;
        Signs signs = expr_has(fact->value, HAS_RANDOM) ? read_bound(&part, &level, calculus, fact)
                                                        : SIGNS_ANY;
        if (from_below && signs_within(signs, SIGNS_NONNEGATIVE) &&
            level->signs == SIGNS_POSITIVE && order_within(calculus, part, e))
            return true;
        if (!from_below && signs_within(signs, SIGNS_NONPOSITIVE) &&
            signs_within(part->signs, SIGNS_NONNEGATIVE) && order_within(calculus, e, part))
            return true;
    }
    return false;
}

static Envelope logarithm_of(Gauge *gauge, Envelope m, Expr argument);

/* The one factor of a product that is not finitely valued, if its exponent is 1 and the others are
 * nonnegative; else NULL. */
static Expr sole_random_factor(Calculus *calculus, Expr product)
{
    Expr found = NULL;
    for (size_t i = 0; i < product->count; i++) {
        Expr base = product->operands[i];
        if (signs_within(base->signs, SIGNS_NONNEGATIVE) &&
            calculus_is_finitely_valued(calculus, base))
            continue;
        if (found || !fmpq_is_one(product->weights + i))
            return NULL;
        found = base;
    }
    return found;
}

/* An envelope of max(e, 0) for side 1, and of max(-e, 0) for side -1. */
static Envelope of_side(Gauge *gauge, Expr e, int side, unsigned depth)
{
    Dag *dag = gauge->calculus->dag;
    if (!(e->signs & signs_of(side)))
        return envelope_one(dag);
    if (depth > 0 && !calculus_is_finitely_valued(gauge->calculus, e)) {
        Expr factor = e->kind == EXPR_PRODUCT ? sole_random_factor(gauge->calculus, e) : NULL;
        if (factor)
            return envelope_better(of_side(gauge, factor, side, depth - 1), envelope_of(gauge, e));
        if (expr_is_application(e, PRIMITIVE(LOG))) {
            Expr u = e->operands[0];
            Envelope size = side > 0 ? envelope_of(gauge, u) : envelope_of_reciprocal(gauge, u);
            return envelope_better(logarithm_of(gauge, size, u), envelope_of(gauge, e));
        }
    }
    if (depth == 0 || (e->kind != EXPR_SUM && e->kind != EXPR_MAX))
        return envelope_of(gauge, e);
    Envelope result =
        e->kind == EXPR_SUM || side > 0 ? envelope_one(dag) : (Envelope){.culprit = e};
    for (size_t i = 0; i < e->count; i++) {
        int inner = e->kind == EXPR_SUM ? side * fmpq_sgn(e->weights + i) : side;
        Envelope part = of_side(gauge, e->operands[i], inner, depth - 1);
        result = e->kind == EXPR_SUM || side > 0 ? envelope_add(dag, result, part)
                                                 : envelope_better(result, part);
    }
    return result;
}

enum { SIDE_DEPTH = 5 };

/* Whether exp(C light^degree) has every moment for each C, as far as the laws of `e` go. */
static bool tails_absorb(Calculus *calculus, Expr e, const fmpq_t degree)
{
    for (size_t i = 0; i < calculus->laws.count; i++) {
        const Law *law = calculus->laws.items + i;
        if (law->kind != LAW_NAMED || !calculus_involves(calculus, e, law))
            continue;
        Tail tail = law->distribution->tail;
        if ((tail == TAIL_GAUSSIAN && fmpq_cmp_ui(degree, 2) >= 0) ||
            (tail == TAIL_FACTORIAL && fmpq_cmp_ui(degree, 1) > 0) ||
            (tail == TAIL_EXPONENTIAL && fmpq_cmp_ui(degree, 1) >= 0))
            return false;
    }
    return true;
}

static bool is_tame_exponent(Calculus *calculus, Expr exponent, Envelope above)
{
    if (above.culprit || above.count != 1 || !expr_is_zero(above.items->exponent))
        return false;
    ExprParts sizes = expr_factors(calculus->dag, above.items->sizes);
    return sizes.count == 1 && size_kind(sizes.items[0]) == SIZE_LIGHT &&
           tails_absorb(calculus, exponent, sizes.weights);
}

/* Terms that are bounded above are dropped, tame ones lumped, and the others kept exactly. */
Envelope envelope_of_exp(Gauge *gauge, Expr exponent)
{
    Calculus *calculus = gauge->calculus;
    Dag *dag = calculus->dag;
    Envelope result = envelope_one(dag);
    ExprParts terms = expr_terms(dag, exponent);
    for (size_t i = 0; i < terms.count; i++) {
        Expr term = expr_scale(dag, terms.weights + i, terms.items[i]);
        Envelope above = of_side(gauge, term, 1, SIDE_DEPTH);
        if (!envelope_is_bounded(above))
            result = envelope_multiply(dag, result,
                                       is_tame_exponent(calculus, term, above)
                                           ? envelope_of_size(calculus, SIZE_TAME, NULL)
                                           : envelope_monomial(dag, expr_integer(dag, 1), term));
    }
    return result;
}

/* Of 1 + log m, for an envelope m. */
static Envelope logarithm_of(Gauge *gauge, Envelope m, Expr argument)
{
    Dag *dag = gauge->calculus->dag;
    if (m.culprit)
        return m;
    Envelope result = envelope_one(dag);
    for (size_t i = 0; i < m.count; i++) {
        Envelope sizes = envelope_monomial(dag, m.items[i].sizes, expr_integer(dag, 0));
        result =
            envelope_add(dag, result, envelope_power(dag, sizes, expr_fraction(dag, 1, LOG_ROOT)));
        result = envelope_add(dag, result, envelope_of(gauge, m.items[i].exponent));
    }
    bool is_cosh = expr_is_application(argument, PRIMITIVE(COSH));
    return is_cosh ? envelope_add(dag, envelope_one(dag), envelope_of(gauge, argument->operands[0]))
                   : result;
}

Envelope envelope_of_cosh(Gauge *gauge, Expr u)
{
    Dag *dag = gauge->calculus->dag;
    return envelope_add(dag, envelope_of_exp(gauge, u), envelope_of_exp(gauge, expr_neg(dag, u)));
}

static Envelope of_application(Gauge *gauge, Expr e)
{
    Dag *dag = gauge->calculus->dag;
    Expr u = e->operands[0];
    if (e->primitive->shape & SHAPE_BOUNDED)
        return envelope_one(dag);
    switch (e->primitive->function) {
    case ELEMENTARY_EXP:
        return envelope_of_exp(gauge, u);
    case ELEMENTARY_SINH:
    case ELEMENTARY_COSH:
        return envelope_of_cosh(gauge, u);
    case ELEMENTARY_LOG:
        return logarithm_of(
            gauge, envelope_add(dag, envelope_of(gauge, u), envelope_of_reciprocal(gauge, u)), u);
    case ELEMENTARY_ABS:
        return envelope_of(gauge, u);
    case ELEMENTARY_RELU:
    case ELEMENTARY_SOFTPLUS:
        return envelope_add(dag, envelope_one(dag), of_side(gauge, u, 1, SIDE_DEPTH));
    default:
        return (Envelope){.culprit = e};
    }
}

/* Whether `factor` is bounded and falls faster than every power of `u`. */
static bool damps(Calculus *calculus, Expr factor, Expr u)
{
    if (factor->kind != EXPR_APPLY)
        return false;
    Expr argument = factor->operands[0];
    bool falls =
        factor->primitive->logistic > 1 ||
        (factor->primitive == PRIMITIVE(EXP) && signs_within(argument->signs, SIGNS_NONPOSITIVE));
    return falls && order_within(calculus, u, argument);
}

/* Lowers the positive exponents that the factor at `index` makes up for, and raises its own. */
static void cancel_against(Calculus *calculus, Expr product, Expr *exponents, size_t index)
{
    Dag *dag = calculus->dag;
    Expr base = product->operands[index];
    for (size_t i = 0; i < product->count; i++) {
        if (i == index || exponents[i]->signs != SIGNS_POSITIVE)
            continue;
        if (exponents[index]->signs == SIGNS_POSITIVE &&
            damps(calculus, base, product->operands[i]))
            exponents[i] = expr_integer(dag, 0);
        Expr order = exponents[index]->signs == SIGNS_NEGATIVE
                         ? order_within(calculus, product->operands[i], base)
                         : NULL;
        if (!order)
            continue;
        Expr used =
            rational_min(expr_neg(dag, exponents[index]), expr_mul(dag, exponents[i], order));
        exponents[index] = expr_add(dag, exponents[index], used);
        exponents[i] = expr_sub(dag, exponents[i], expr_div(dag, used, order));
    }
}

Envelope envelope_of_power(Gauge *gauge, Expr base, Expr exponent)
{
    Dag *dag = gauge->calculus->dag;
    if (!expr_is_rational(exponent))
        return (Envelope){.culprit = base};
    if (exponent->signs != SIGNS_NEGATIVE)
        return envelope_power(dag, envelope_of(gauge, base), exponent);
    Envelope reciprocal = envelope_of_reciprocal(gauge, base);
    if (reciprocal.culprit && gauge->across_roots && expr_has(base, HAS_PARAMETER | HAS_SYMBOL) &&
        !holds_given(gauge->calculus, NULL, base, SIGNS_NONZERO))
        return envelope_one(dag);
    return envelope_power(dag, reciprocal, expr_neg(dag, exponent));
}

/* A factor T^-k, for a normal tail T in u, gives way to (1 + |u|)^k exp(k u^2), which a normal
 * density among the other factors then cancels. */
static Envelope of_hazard(Gauge *gauge, Expr product)
{
    Dag *dag = gauge->calculus->dag;
    for (size_t i = 0; i < product->count; i++) {
        Expr u = normal_tail_argument(product->operands[i]);
        if (!u || fmpq_sgn(product->weights + i) > 0 ||
            calculus_is_finitely_valued(gauge->calculus, u))
            continue;
        Expr k = expr_neg(dag, expr_rational(dag, product->weights + i));
        g_autofree Expr *bases = g_memdup2(product->operands, product->count * sizeof(Expr));
        bases[i] = expr_exp(dag, expr_neg(dag, expr_mul(dag, u, u)));
        Expr rest = expr_product(dag, bases, product->weights, product->count);
        Envelope size = envelope_add(dag, envelope_one(dag), envelope_of(gauge, u));
        if (expr_is_valid(rest))
            return envelope_multiply(dag, envelope_power(dag, size, k), envelope_of(gauge, rest));
    }
    return (Envelope){.culprit = product};
}

static Envelope of_product(Gauge *gauge, Expr product)
{
    Dag *dag = gauge->calculus->dag;
    Envelope hazard = of_hazard(gauge, product);
    if (!hazard.culprit)
        return hazard;
    g_autofree Expr *exponents = g_new(Expr, product->count);
    for (size_t i = 0; i < product->count; i++)
        exponents[i] = expr_rational(dag, product->weights + i);
    for (size_t i = 0; i < product->count; i++)
        cancel_against(gauge->calculus, product, exponents, i);
    Envelope result = envelope_one(dag);
    for (size_t i = 0; i < product->count; i++)
        result = envelope_multiply(dag, result,
                                   envelope_of_power(gauge, product->operands[i], exponents[i]));
    return result;
}

static Envelope of_select(Gauge *gauge, Expr select)
{
    Calculus *calculus = gauge->calculus;
    if (gauge->nesting >= NESTING_LIMIT)
        return of_all(gauge, select->operands + 1, 3);
    Envelope sum = {0};
    for (unsigned i = 0; i < 3; i++) {
        g_autoptr(Gauge) inner =
            gauge_new(calculus, assume(calculus, gauge->known, select->operands[0], 1U << i),
                      gauge->across_roots);
        inner->nesting = gauge->nesting + 1;
        sum = envelope_add(calculus->dag, sum, envelope_of(inner, select->operands[i + 1]));
    }
    return sum;
}

static Envelope of_structure(Gauge *gauge, Expr e)
{
    Dag *dag = gauge->calculus->dag;
    if (gauge_confines(gauge, e, false))
        return envelope_one(dag);
    switch (e->kind) {
    case EXPR_VARIABLE:
        return of_variable(gauge, e);
    case EXPR_SUM:
        return envelope_add(dag, fmpq_is_zero(e->value) ? (Envelope){0} : envelope_one(dag),
                            of_all(gauge, e->operands, e->count));
    case EXPR_PRODUCT:
        return of_product(gauge, e);
    case EXPR_APPLY:
        return of_application(gauge, e);
    case EXPR_SELECT:
        return of_select(gauge, e);
    case EXPR_MAX:
        return envelope_add(dag, of_side(gauge, e, 1, SIDE_DEPTH),
                            of_side(gauge, e, -1, SIDE_DEPTH));
    case EXPR_NORM:
    case EXPR_LAMBDA_MAX:
    case EXPR_SPECTRAL:
        return of_all(gauge, e->operands, e->count);
    default:
        return (Envelope){.culprit = e};
    }
}

Envelope gauge_recall(Gauge *gauge, GHashTable *table, Expr e, Envelope (*compute)(Gauge *, Expr))
{
    const Envelope *found = g_hash_table_lookup(table, e);
    if (found)
        return *found;
    Envelope result = calculus_is_finitely_valued(gauge->calculus, e)
                          ? envelope_one(gauge->calculus->dag)
                          : compute(gauge, e);
    g_hash_table_insert(table, (gpointer)e, g_memdup2(&result, sizeof result));
    return result;
}

Envelope envelope_of(Gauge *gauge, Expr e)
{
    return gauge_recall(gauge, gauge->envelopes, e, of_structure);
}
