#include "calculus/majorant.h"
#include "calculus/terms.h"
#include "enclose/enclose.h"
#include "expr/primitive.h"
#include "law/distribution.h"

/* Selects nested deeper than this add no assumptions, so that their work is shared. */
enum { NESTING_LIMIT = 3, RANGE_PRECISION = 64, RANGE_NODES_LIMIT = 200 };

/* |log u| <= C (u^e + u^-e) for every e > 0; this is the 1/e used. */
enum { LOG_ROOT = 4096 };

struct Growth {
    Calculus *calculus;
    const Assumption *known;
    bool across_roots;
    unsigned nesting;
    GHashTable *majorants, *reciprocals;
};

Growth *growth_new(Calculus *calculus, const Assumption *known, bool across_roots)
{
    Growth *growth = g_new(Growth, 1);
    *growth = (Growth){calculus,
                       known,
                       across_roots,
                       0,
                       g_hash_table_new_full(NULL, NULL, NULL, g_free),
                       g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    return growth;
}

void growth_free(Growth *growth)
{
    g_hash_table_unref(growth->majorants);
    g_hash_table_unref(growth->reciprocals);
    g_free(growth);
}

enum { SIZE_KINDS = SIZE_NEAR_ZERO + 1 };
SizeKind size_kind(Expr symbol) { return (SizeKind)(symbol->index % SIZE_KINDS); }

const Law *size_law(const Calculus *calculus, Expr symbol)
{
    return calculus->laws.items + symbol->index / SIZE_KINDS;
}

static Majorant size(Calculus *calculus, SizeKind kind, const Law *law)
{
    size_t index = kind + (law ? (size_t)(law - calculus->laws.items) * SIZE_KINDS : 0);
    return majorant_monomial(calculus->dag,
                             calculus_symbol(calculus, "size", index, SIGNS_POSITIVE),
                             expr_integer(calculus->dag, 0));
}

static Majorant better(Majorant a, Majorant b)
{
    return a.culprit || majorant_is_bounded(b) ? b : a;
}

static Majorant of_all(Growth *growth, const Expr *items, size_t count)
{
    Majorant sum = {0};
    for (size_t i = 0; i < count; i++)
        sum = majorant_add(growth->calculus->dag, sum, majorant_of(growth, items[i]));
    return sum;
}

/* What the variable is, at most, in units of its standard form. */
static Majorant spread_of(Growth *growth, const Law *law)
{
    Dag *dag = growth->calculus->dag;
    const Distribution *distribution = law->distribution;
    const Expr *arguments = law->arguments.items;
    if (distribution == DISTRIBUTION(GAMMA))
        return majorant_multiply(
            dag, majorant_add(dag, majorant_one(dag), majorant_of(growth, arguments[0])),
            majorant_of_reciprocal(growth, arguments[1]));
    if (distribution->standard)
        return majorant_of(growth, distribution->standard(dag, arguments).scale);
    Expr mean = distribution_moment(dag, distribution, arguments, 1);
    return majorant_add(dag, majorant_one(dag), majorant_of(growth, mean));
}

static Majorant of_variable(Growth *growth, Expr variable)
{
    Calculus *calculus = growth->calculus;
    Dag *dag = calculus->dag;
    const Law *law = laws_find(calculus->laws, variable, NULL);
    if (!law)
        return (Majorant){.culprit = variable};
    if (law->kind == LAW_FINITE)
        return of_all(growth, law->outcomes.items, law->outcomes.count);
    if (law->kind == LAW_MOMENTS)
        return size(calculus, SIZE_HEAVY, law);
    const Distribution *distribution = law->distribution;
    if (distribution->tail == TAIL_BOUNDED) {
        Support support = distribution->support(dag, law->arguments.items);
        return of_all(growth, (Expr[]){support.lo, support.hi}, 2);
    }
    Majorant unit = distribution->tail == TAIL_POWER ? size(calculus, SIZE_HEAVY, law)
                                                     : size(calculus, SIZE_LIGHT, NULL);
    Majorant result = majorant_multiply(dag, spread_of(growth, law), unit);
    if (!distribution->standard)
        return result;
    Expr location = distribution->standard(dag, law->arguments.items).location;
    return expr_is_zero(location) ? result
                                  : majorant_add(dag, result, majorant_of(growth, location));
}

/* Reads a fact as a bound on its part that is not finitely valued: *part - *level has the signs
 * returned. SIGNS_ANY if there is no such part. */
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
    if (expr_is_zero(*part) || !expr_is_valid(*level))
        return SIGNS_ANY;
    if (!signs_within((*part)->signs, SIGNS_NONPOSITIVE))
        return fact->signs;
    *part = expr_neg(dag, *part);
    *level = expr_neg(dag, *level);
    return signs_negate(fact->signs);
}

/* Whether a fact keeps |e| below a level or, with `from_below`, above a positive one. */
static bool is_confined(const Growth *growth, Expr e, bool from_below)
{
    Calculus *calculus = growth->calculus;
    for (const Assumption *fact = growth->known; fact; fact = fact->next) {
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

/* A majorant of max(e, 0) for side 1, and of max(-e, 0) for side -1. */
static Majorant of_side(Growth *growth, Expr e, int side, unsigned depth)
{
    Dag *dag = growth->calculus->dag;
    if (!(e->signs & signs_of(side)))
        return majorant_one(dag);
    if (depth == 0 || (e->kind != EXPR_SUM && e->kind != EXPR_MAX))
        return majorant_of(growth, e);
    Majorant result =
        e->kind == EXPR_SUM || side > 0 ? majorant_one(dag) : (Majorant){.culprit = e};
    for (size_t i = 0; i < e->count; i++) {
        int inner = e->kind == EXPR_SUM ? side * fmpq_sgn(e->weights + i) : side;
        Majorant part = of_side(growth, e->operands[i], inner, depth - 1);
        result = e->kind == EXPR_SUM || side > 0 ? majorant_add(dag, result, part)
                                                 : better(result, part);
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

static bool is_tame_exponent(Calculus *calculus, Expr exponent, Majorant above)
{
    if (above.culprit || above.count != 1 || !expr_is_zero(above.items->exponent))
        return false;
    ExprParts sizes = expr_factors(calculus->dag, above.items->sizes);
    return sizes.count == 1 && size_kind(sizes.items[0]) == SIZE_LIGHT &&
           tails_absorb(calculus, exponent, sizes.weights);
}

/* Terms that are bounded above are dropped, tame ones lumped, and the others kept exactly. */
Majorant majorant_of_exp(Growth *growth, Expr exponent)
{
    Calculus *calculus = growth->calculus;
    Dag *dag = calculus->dag;
    Majorant result = majorant_one(dag);
    ExprParts terms = expr_terms(dag, exponent);
    for (size_t i = 0; i < terms.count; i++) {
        Expr term = expr_scale(dag, terms.weights + i, terms.items[i]);
        Majorant above = of_side(growth, term, 1, SIDE_DEPTH);
        if (!majorant_is_bounded(above))
            result = majorant_multiply(dag, result,
                                       is_tame_exponent(calculus, term, above)
                                           ? size(calculus, SIZE_TAME, NULL)
                                           : majorant_monomial(dag, expr_integer(dag, 1), term));
    }
    return result;
}

/* Of 1 + log m, for a majorant m. */
static Majorant logarithm_of(Growth *growth, Majorant m, Expr argument)
{
    Dag *dag = growth->calculus->dag;
    if (m.culprit)
        return m;
    Majorant result = majorant_one(dag);
    for (size_t i = 0; i < m.count; i++) {
        Majorant sizes = majorant_monomial(dag, m.items[i].sizes, expr_integer(dag, 0));
        result =
            majorant_add(dag, result, majorant_power(dag, sizes, expr_fraction(dag, 1, LOG_ROOT)));
        result = majorant_add(dag, result, majorant_of(growth, m.items[i].exponent));
    }
    bool is_cosh = expr_is_application(argument, PRIMITIVE(COSH));
    return is_cosh
               ? majorant_add(dag, majorant_one(dag), majorant_of(growth, argument->operands[0]))
               : result;
}

static Majorant of_both_exps(Growth *growth, Expr u)
{
    Dag *dag = growth->calculus->dag;
    return majorant_add(dag, majorant_of_exp(growth, u), majorant_of_exp(growth, expr_neg(dag, u)));
}

static Majorant of_application(Growth *growth, Expr e)
{
    Dag *dag = growth->calculus->dag;
    Expr u = e->operands[0];
    if (e->primitive->shape & SHAPE_BOUNDED)
        return majorant_one(dag);
    switch (e->primitive->function) {
    case ELEMENTARY_EXP:
        return majorant_of_exp(growth, u);
    case ELEMENTARY_SINH:
    case ELEMENTARY_COSH:
        return of_both_exps(growth, u);
    case ELEMENTARY_LOG:
        return logarithm_of(
            growth, majorant_add(dag, majorant_of(growth, u), majorant_of_reciprocal(growth, u)),
            u);
    case ELEMENTARY_ABS:
        return majorant_of(growth, u);
    case ELEMENTARY_RELU:
    case ELEMENTARY_SOFTPLUS:
        return majorant_add(dag, majorant_one(dag), of_side(growth, u, 1, SIDE_DEPTH));
    default:
        return (Majorant){.culprit = e};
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

static Majorant of_power(Growth *growth, Expr base, Expr exponent)
{
    Dag *dag = growth->calculus->dag;
    if (!expr_is_rational(exponent))
        return (Majorant){.culprit = base};
    if (exponent->signs != SIGNS_NEGATIVE)
        return majorant_power(dag, majorant_of(growth, base), exponent);
    Majorant reciprocal = majorant_of_reciprocal(growth, base);
    if (reciprocal.culprit && growth->across_roots)
        return majorant_one(dag);
    return majorant_power(dag, reciprocal, expr_neg(dag, exponent));
}

static Majorant of_product(Growth *growth, Expr product)
{
    Dag *dag = growth->calculus->dag;
    g_autofree Expr *exponents = g_new(Expr, product->count);
    for (size_t i = 0; i < product->count; i++)
        exponents[i] = expr_rational(dag, product->weights + i);
    for (size_t i = 0; i < product->count; i++)
        cancel_against(growth->calculus, product, exponents, i);
    Majorant result = majorant_one(dag);
    for (size_t i = 0; i < product->count; i++)
        result =
            majorant_multiply(dag, result, of_power(growth, product->operands[i], exponents[i]));
    return result;
}

static Majorant of_select(Growth *growth, Expr select)
{
    Calculus *calculus = growth->calculus;
    if (growth->nesting >= NESTING_LIMIT)
        return of_all(growth, select->operands + 1, 3);
    Majorant sum = {0};
    for (unsigned i = 0; i < 3; i++) {
        g_autoptr(Growth) inner =
            growth_new(calculus, assume(calculus, growth->known, select->operands[0], 1U << i),
                       growth->across_roots);
        inner->nesting = growth->nesting + 1;
        sum = majorant_add(calculus->dag, sum, majorant_of(inner, select->operands[i + 1]));
    }
    return sum;
}

static Majorant of_structure(Growth *growth, Expr e)
{
    Dag *dag = growth->calculus->dag;
    if (is_confined(growth, e, false))
        return majorant_one(dag);
    switch (e->kind) {
    case EXPR_VARIABLE:
        return of_variable(growth, e);
    case EXPR_SUM:
        return majorant_add(dag, fmpq_is_zero(e->value) ? (Majorant){0} : majorant_one(dag),
                            of_all(growth, e->operands, e->count));
    case EXPR_PRODUCT:
        return of_product(growth, e);
    case EXPR_APPLY:
        return of_application(growth, e);
    case EXPR_SELECT:
        return of_select(growth, e);
    case EXPR_MAX:
        return majorant_add(dag, of_side(growth, e, 1, SIDE_DEPTH),
                            of_side(growth, e, -1, SIDE_DEPTH));
    case EXPR_NORM:
    case EXPR_LAMBDA_MAX:
    case EXPR_SPECTRAL:
        return of_all(growth, e->operands, e->count);
    default:
        return (Majorant){.culprit = e};
    }
}

static Majorant remembered(Growth *growth, GHashTable *table, Expr e,
                           Majorant (*compute)(Growth *, Expr))
{
    const Majorant *found = g_hash_table_lookup(table, e);
    if (found)
        return *found;
    Majorant result = calculus_is_finitely_valued(growth->calculus, e)
                          ? majorant_one(growth->calculus->dag)
                          : compute(growth, e);
    g_hash_table_insert(table, (gpointer)e, g_memdup2(&result, sizeof result));
    return result;
}

Majorant majorant_of(Growth *growth, Expr e)
{
    return remembered(growth, growth->majorants, e, of_structure);
}

static Majorant reciprocal_of_variable(Growth *growth, Expr variable)
{
    Calculus *calculus = growth->calculus;
    Dag *dag = calculus->dag;
    const Law *law = laws_find(calculus->laws, variable, NULL);
    if (!law || law->kind != LAW_NAMED || law->distribution->discrete)
        return (Majorant){.culprit = variable};
    Expr lo = law->distribution->support(dag, law->arguments.items).lo;
    if (lo && holds_given(calculus, NULL, lo, SIGNS_POSITIVE))
        return majorant_of_reciprocal(growth, lo);
    if (!lo || !expr_is_zero(lo))
        return (Majorant){.culprit = variable};
    Expr scale = law->distribution->standard(dag, law->arguments.items).scale;
    return majorant_multiply(dag, majorant_of_reciprocal(growth, scale),
                             size(calculus, SIZE_NEAR_ZERO, law));
}

static Majorant reciprocal_of_application(Growth *growth, Expr e)
{
    Dag *dag = growth->calculus->dag;
    Expr u = e->operands[0];
    switch (e->primitive->function) {
    case ELEMENTARY_EXP:
        return majorant_of_exp(growth, expr_neg(dag, u));
    case ELEMENTARY_COSH:
        return majorant_one(dag);
    case ELEMENTARY_ABS:
        return majorant_of_reciprocal(growth, u);
    case ELEMENTARY_SIGMOID:
    case ELEMENTARY_SOFTPLUS:
        return majorant_add(dag, majorant_one(dag), majorant_of_exp(growth, expr_neg(dag, u)));
    case ELEMENTARY_SIGMOID_1:
        return of_both_exps(growth, u);
    default:
        return (Majorant){.culprit = e};
    }
}

/* For a sum of terms of one sign, a norm or a maximum: by an operand that is never zero. */
static Majorant reciprocal_by_operand(Growth *growth, Expr e)
{
    Calculus *calculus = growth->calculus;
    Majorant best = {.culprit = e};
    if (e->kind == EXPR_SUM && (e->signs & SIGNS_NONZERO) == SIGNS_NONZERO &&
        (e->count > 1 || !fmpq_is_zero(e->value)))
        return best;
    if (e->kind == EXPR_SUM && !fmpq_is_zero(e->value))
        return majorant_one(calculus->dag);
    for (size_t i = 0; i < e->count && !majorant_is_bounded(best); i++) {
        Expr operand = e->operands[i];
        if (e->kind == EXPR_MAX && !signs_within(operand->signs, SIGNS_NONNEGATIVE))
            continue;
        if (!calculus_is_finitely_valued(calculus, operand) ||
            holds_given(calculus, growth->known, operand, SIGNS_NONZERO))
            best = better(best, majorant_of_reciprocal(growth, operand));
    }
    return best.culprit ? (Majorant){.culprit = e} : best;
}

/* For a product that is not zero, each finitely valued factor is not. */
static Majorant reciprocal_of_product(Growth *growth, Expr product)
{
    Calculus *calculus = growth->calculus;
    Dag *dag = calculus->dag;
    Majorant result = majorant_one(dag);
    for (size_t i = 0; i < product->count; i++) {
        Expr base = product->operands[i];
        if (fmpq_sgn(product->weights + i) > 0 && calculus_is_finitely_valued(calculus, base) &&
            !holds_given(calculus, growth->known, base, SIGNS_NONZERO))
            return (Majorant){.culprit = product};
        result = majorant_multiply(
            dag, result,
            of_power(growth, base, expr_neg(dag, expr_rational(dag, product->weights + i))));
    }
    return result;
}

/* Whether `e` is affine in a uniform variable, and has one strict sign at both ends. */
static bool keeps_sign_between_ends(Growth *growth, Expr e)
{
    Calculus *calculus = growth->calculus;
    Dag *dag = calculus->dag;
    for (size_t i = 0; i < calculus->laws.count; i++) {
        const Law *law = calculus->laws.items + i;
        Expr c[2];
        if (law->distribution != DISTRIBUTION(UNIFORM) || !calculus_uses(calculus, e, law) ||
            !terms_polynomial(c, dag, e, law->variables.items[0], 1))
            continue;
        Signs signs = SIGNS_NONE;
        for (size_t j = 0; j < 2; j++) {
            Expr end = expr_add(dag, c[0], expr_mul(dag, c[1], law->arguments.items[j]));
            signs |= calculus_is_finitely_valued(calculus, end)
                         ? signs_given(calculus, growth->known, end)
                         : SIGNS_ANY;
        }
        return signs == SIGNS_POSITIVE || signs == SIGNS_NEGATIVE;
    }
    return false;
}

static bool range_avoids_zero(Calculus *calculus, Expr e)
{
    LOCAL_INTERVAL(range);
    return is_small(e, RANGE_NODES_LIMIT) && !expr_has(e, HAS_EXPECT) &&
           enclose_range(&range, calculus->dag, calculus->laws, e, RANGE_PRECISION) >=
               REGULARITY_DEFINED &&
           !(interval_signs(&range) & SIGNS_ZERO);
}

static Majorant reciprocal_of_structure(Growth *growth, Expr e)
{
    Majorant result = {.culprit = e};
    if (e->kind == EXPR_VARIABLE)
        result = reciprocal_of_variable(growth, e);
    else if (e->kind == EXPR_PRODUCT)
        result = reciprocal_of_product(growth, e);
    else if (e->kind == EXPR_APPLY)
        result = reciprocal_of_application(growth, e);
    else if (e->kind == EXPR_SUM || e->kind == EXPR_NORM || e->kind == EXPR_MAX)
        result = reciprocal_by_operand(growth, e);
    if (result.culprit && (is_confined(growth, e, true) || keeps_sign_between_ends(growth, e) ||
                           range_avoids_zero(growth->calculus, e)))
        return majorant_one(growth->calculus->dag);
    return result;
}

Majorant majorant_of_reciprocal(Growth *growth, Expr e)
{
    return remembered(growth, growth->reciprocals, e, reciprocal_of_structure);
}
