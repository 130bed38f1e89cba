/* Polynomial minorants. The terms of e are sorted into products s q, where q is a polynomial, or a
 * function of the random variables, and s is bounded; then each s gives way to a bound. */
#include "algebra/normal.h"
#include "calculus/terms.h"
#include "expr/transform.h"
#include "proof/inequality/expectation.h"
#include "search/inequality/bound.h"
#include "search/inequality/probe.h"
#include "search/inequality/shape.h"
#include "search/short_numbers.h"

#include <math.h>

enum { PRODUCT_LIMIT = 600, FAR_BITS = 30, BALANCE_LIMIT = 4096 };

typedef struct {
    Search *search;
    const Scope *scope;
    ExprList coordinates; /* variables of a quadratic form, which always belong to q */
    bool by_sample;       /* so do functions of random variables alone */
    Expr balance;         /* k in 2 |a b| <= k a^2 + b^2 / k */
    bool is_balanced;     /* whether that was used */
    bool is_greedy;       /* q takes each polynomial factor, even from a bounded term */
    bool opens_squares;   /* terms are expanded even if they are bounded below as they stand */
    GPtrArray *parts;     /* nonnegative */
    GPtrArray *minorant;  /* with the parts, these add up to e */
} Relaxation;

/* The symbols that are free of the scope, and in which each term is a monomial. */
static ExprList coordinates_of(const Scope *scope, Expr e, ExprList terms)
{
    Dag *dag = scope->dag;
    ExprList variables = variables_of(dag, e);
    g_autoptr(GPtrArray) inner = g_ptr_array_new(), found = g_ptr_array_new();
    for (size_t i = 0; i < terms.count; i++) {
        ExprParts factors = expr_factors(dag, terms.items[i]);
        for (size_t j = 0; j < factors.count; j++) {
            if (factors.items[j]->kind != EXPR_VARIABLE && expr_has(factors.items[j], HAS_SYMBOL))
                array_push(inner, factors.items[j]);
        }
    }
    ExprList nested = expr_free_variables(dag, expr_list_of(dag, inner));
    for (size_t i = 0; i < variables.count; i++) {
        Expr x = variables.items[i];
        if (x->role == ROLE_SYMBOL && !expr_list_contains(nested, x) && !scope_mentions(scope, x))
            array_push(found, x);
    }
    return expr_list_of(dag, found);
}

static bool is_plain(const Relaxation *relaxation, Expr factor, bool takes_polynomials)
{
    if (relaxation->by_sample && (factor->traits & HAS_VARIABLE) == HAS_RANDOM)
        return true;
    return expr_has(factor, HAS_VARIABLE) && is_polynomial(factor) &&
           (takes_polynomials || expr_depends_on_any(factor, relaxation->coordinates));
}

static Expr plain_part(const Relaxation *relaxation, Expr term, bool takes_polynomials)
{
    Dag *dag = relaxation->search->dag;
    ExprParts factors = expr_factors(dag, term);
    Expr plain = expr_rational(dag, factors.constant);
    for (size_t i = 0; i < factors.count; i++) {
        Expr factor = expr_power(dag, factors.items[i], factors.weights + i);
        if (is_plain(relaxation, factor, takes_polynomials))
            plain = expr_mul(dag, plain, factor);
    }
    return plain;
}

/* Sums q for each s, and then s for each q. */
static void sort_terms(Groups *by_plain, const Relaxation *relaxation, ExprList terms)
{
    Dag *dag = relaxation->search->dag;
    g_autoptr(Ranger) ranger = ranger_new(relaxation->scope);
    g_auto(Groups) by_rest = groups_new();
    for (size_t i = 0; i < terms.count; i++) {
        Expr term = terms.items[i], plain = plain_part(relaxation, term, false);
        Expr rest = expr_div(dag, term, plain);
        if (relaxation->is_greedy || !interval_is_finite(ranger_interval(ranger, rest)) ||
            (is_polynomial(rest) && relaxation->coordinates.count == 0))
            plain = plain_part(relaxation, term, true);
        groups_add(&by_rest, expr_div(dag, term, plain), plain);
    }
    LOCAL_FMPQ(content);
    for (guint i = 0; i < by_rest.keys->len; i++) {
        Expr rest = by_rest.keys->pdata[i], plain = groups_sum(dag, &by_rest, i);
        if (expr_is_one(rest)) {
            array_push(relaxation->minorant, plain);
            continue;
        }
        plain = expr_primitive_part(dag, content, plain, false);
        groups_add(by_plain, plain, expr_scale(dag, content, rest));
    }
}

/* At least |monomial|. It is split as a b, with parameters going to b first. */
static Expr majorant_of_monomial(Relaxation *relaxation, Expr monomial)
{
    Dag *dag = relaxation->search->dag;
    if (relaxation->by_sample && !expr_has(monomial, HAS_PARAMETER | HAS_SYMBOL))
        return expr_abs(dag, monomial);
    ExprParts factors = expr_factors(dag, monomial);
    Expr even = expr_abs(dag, expr_rational(dag, factors.constant));
    Expr halves[] = {expr_integer(dag, 1), expr_integer(dag, 1)};
    size_t odd_count = 0;
    for (size_t i = 0; i < factors.count; i++) {
        Expr base = factors.items[i], factor = expr_power(dag, base, factors.weights + i);
        bool is_random = relaxation->by_sample && !expr_has(base, HAS_PARAMETER | HAS_SYMBOL);
        if (!(scope_signs(relaxation->scope, factor) & SIGNS_NEGATIVE)) {
            even = expr_mul(dag, even, factor);
            continue;
        }
        even = expr_mul(dag, even, expr_div(dag, factor, base));
        size_t half = is_random ? 0 : ++odd_count % 2;
        halves[half] = expr_mul(dag, halves[half], base);
    }
    if (odd_count == 0)
        return expr_mul(dag, even, expr_abs(dag, halves[0]));
    relaxation->is_balanced |= odd_count % 2;
    Expr k = odd_count % 2 ? relaxation->balance : expr_integer(dag, 1);
    Expr squares = expr_add(dag, expr_mul(dag, k, expr_power_si(dag, halves[0], 2)),
                            expr_div(dag, expr_power_si(dag, halves[1], 2), k));
    return expr_mul(dag, even, expr_div(dag, squares, expr_integer(dag, 2)));
}

/* Each summand of D +- q is a square times a factor that is not negative, or |r| +- r. */
static void prove_majorant(Relaxation *relaxation, ExprList terms, const Expr *sizes, int sign)
{
    Search *search = relaxation->search;
    Dag *dag = search->dag;
    Expr *parts = DAG_NEW(dag, Expr, terms.count);
    for (size_t i = 0; i < terms.count; i++) {
        parts[i] = expr_add(dag, sizes[i], expr_mul(dag, expr_integer(dag, sign), terms.items[i]));
        Task part = task_sign(relaxation->scope, parts[i], SIGNS_NONNEGATIVE);
        if (!search_memo(search, &part)->proof && !remember(search, &part, by_range(search, &part)))
            remember(search, &part, attempt_then(search, &part, "factor", NO_HINTS, by_range));
    }
    Task whole =
        task_sign(relaxation->scope, expr_sum(dag, parts, NULL, terms.count), SIGNS_NONNEGATIVE);
    if (terms.count > 1)
        remember(search, &whole, attempt(search, &whole, "sum", (ExprList){parts, terms.count}));
}

/* A D for which D + q >= 0 and D - q >= 0 are remembered. */
static Expr majorant_of(Relaxation *relaxation, Expr q)
{
    Dag *dag = relaxation->search->dag;
    ExprList terms = expr_summands(dag, q);
    Expr *sizes = DAG_NEW(dag, Expr, terms.count);
    for (size_t i = 0; i < terms.count; i++)
        sizes[i] = majorant_of_monomial(relaxation, terms.items[i]);
    prove_majorant(relaxation, terms, sizes, 1);
    prove_majorant(relaxation, terms, sizes, -1);
    return expr_sum(dag, sizes, NULL, terms.count);
}

static Expr least_of(const Relaxation *relaxation, Expr s)
{
    double tolerance = sole_argument(relaxation->scope, s) ? 1e-7 : (double)INFINITY;
    return least_on_share(relaxation->search, relaxation->scope, s, tolerance, 50);
}

/* A short b for which s - b |u| looks bounded below, where s is a function of u; or NULL. */
static Expr rate_of_growth(const Scope *scope, Expr s, Expr u)
{
    Dag *dag = scope->dag;
    Expr name = scope_fresh_variable(scope, s), pattern = abstracted(dag, s, u, name);
    double rate = 1, far = exp2(FAR_BITS);
    for (int side = -1; side <= 1; side += 2) {
        Expr value = expr_replace(dag, pattern, name, expr_from_double(dag, side * far));
        rate = fmin(rate, approximate(scope, value) / far);
    }
    return rate > -1e6 ? shortest_near(dag, rate - fmax(fabs(rate) / 7, 0.01), fabs(rate) / 8)
                       : NULL;
}

/* c + rate |u|, with the proof remembered that s is at least that; or NULL. */
static Expr cone_below(Search *search, const Scope *scope, Expr s, Expr u, Expr rate)
{
    Dag *dag = search->dag;
    Expr name = scope_fresh_variable(scope, s);
    Expr pattern =
        expr_sub(dag, abstracted(dag, s, u, name), expr_mul(dag, rate, expr_abs(dag, name)));
    g_autoptr(Ranger) ranger = ranger_new(scope);
    Scope named = scope_with_name(scope, ranger, name, u);
    Expr least = prove_bound(search, &named, pattern, SIDE_LOWER, 0.1).value;
    if (!least)
        return NULL;
    Expr cone = expr_add(dag, least, expr_mul(dag, rate, expr_abs(dag, u)));
    Task above = task_sign(scope, expr_sub(dag, s, cone), SIGNS_NONNEGATIVE);
    return remember(search, &above,
                    ATTEMPT(search, &above, "substitute", expr_sub(dag, pattern, least), u))
               ? cone
               : NULL;
}

/* For an s that falls at most linearly in a polynomial u: s >= c - b |u| >= c - b D. Returns that,
 * or NULL. */
static Expr sloping_floor(Relaxation *relaxation, Expr s)
{
    Search *search = relaxation->search;
    Dag *dag = search->dag;
    Expr u = sole_argument(relaxation->scope, s);
    Expr rate = u && is_polynomial(u) && !expr_has(s, HAS_EXPECT)
                    ? rate_of_growth(relaxation->scope, s, u)
                    : NULL;
    Expr cone = rate && rate->signs == SIGNS_NEGATIVE
                    ? cone_below(search, relaxation->scope, s, u, rate)
                    : NULL;
    if (!cone)
        return NULL;
    Expr floor =
        expr_add(dag, cone,
                 expr_mul(dag, rate, expr_sub(dag, majorant_of(relaxation, u), expr_abs(dag, u))));
    Task whole = task_sign(relaxation->scope, expr_sub(dag, s, floor), SIGNS_NONNEGATIVE);
    return remember(search, &whole, ATTEMPT(search, &whole, "sum", expr_sub(dag, s, cone))) ? floor
                                                                                            : NULL;
}

/* Uses (s - floor) q >= 0, for q >= 0. */
static bool relax_product(Relaxation *relaxation, Expr s, Expr q)
{
    Dag *dag = relaxation->search->dag;
    Expr floor = least_of(relaxation, s);
    floor = floor ? floor : sloping_floor(relaxation, s);
    Expr part =
        floor ? proved_product(relaxation->search, relaxation->scope, expr_sub(dag, s, floor), q)
              : NULL;
    if (!part)
        return false;
    array_push(relaxation->parts, part);
    array_push(relaxation->minorant, expr_mul(dag, floor, q));
    return true;
}

static bool relax_group(Relaxation *relaxation, Expr s, Expr q)
{
    Search *search = relaxation->search;
    Dag *dag = search->dag;
    Signs seen = sampled_signs(search, relaxation->scope, q) & SIGNS_NONZERO;
    if (seen == SIGNS_NEGATIVE) {
        s = expr_neg(dag, s);
        q = expr_neg(dag, q);
    }
    bool has_sign = seen != SIGNS_NONZERO &&
                    prove_on_share(search, relaxation->scope, q, SIGNS_NONNEGATIVE, 25);
    if (has_sign || relaxation->is_greedy)
        return has_sign && relax_product(relaxation, s, q);

    /* s q = s (D + q) / 2 - s (D - q) / 2. */
    Expr size = majorant_of(relaxation, q), half = expr_div(dag, s, expr_integer(dag, 2));
    return relax_product(relaxation, half, expr_add(dag, size, q)) &&
           relax_product(relaxation, expr_neg(dag, half), expr_sub(dag, size, q));
}

/* `e` with each unbounded term expanded in which a power of a sum may hide a polynomial factor. */
static Expr opened(const Relaxation *relaxation, Expr e)
{
    Dag *dag = relaxation->search->dag;
    ExprList terms = distributed(dag, e);
    g_autoptr(Ranger) ranger = ranger_new(relaxation->scope);
    Expr *items = DAG_NEW(dag, Expr, terms.count);
    for (size_t i = 0; i < terms.count; i++) {
        Expr term = terms.items[i], rest = expr_div(dag, term, plain_part(relaxation, term, true));
        bool is_hiding =
            !interval_is_finite(ranger_interval(ranger, rest)) &&
            (relaxation->opens_squares || arf_is_inf(ranger_interval(ranger, term)->lo));
        items[i] = is_hiding && search_affords_algebra(relaxation->search, term)
                       ? algebra_expand(dag, term)
                       : term;
    }
    return expr_sum(dag, items, NULL, terms.count);
}

/* A minorant of e, with e - minorant >= 0 remembered; or NULL. */
static Expr minorant_of(Relaxation *relaxation, Expr e)
{
    Search *search = relaxation->search;
    Dag *dag = search->dag;
    g_autoptr(GPtrArray) parts = relaxation->parts = g_ptr_array_new();
    g_autoptr(GPtrArray) minorant = relaxation->minorant = g_ptr_array_new();
    ExprList terms = distributed(dag, opened(relaxation, e));
    if (!search_spend(search, 10 * (int64_t)terms.count))
        return NULL;
    relaxation->coordinates = coordinates_of(relaxation->scope, e, terms);
    g_auto(Groups) groups = groups_new();
    sort_terms(&groups, relaxation, terms);
    if (groups.keys->len == 0 || groups.keys->len > PRODUCT_LIMIT)
        return NULL;
    for (guint i = 0; i < groups.keys->len; i++) {
        Expr s = groups_sum(dag, &groups, i), q = groups.keys->pdata[i];
        bool is_everything = !relaxation->by_sample && groups.keys->len == 1 && expr_is_one(q) &&
                             !expr_has(sum_of_array(dag, minorant), HAS_VARIABLE) &&
                             expr_has(s, HAS_VARIABLE);
        if (is_everything || !relax_group(relaxation, s, q))
            return NULL;
    }
    Expr result = algebra_expand(dag, sum_of_array(dag, minorant));
    Task sum = task_sign(relaxation->scope, sum_of_array(dag, parts), SIGNS_NONNEGATIVE);
    Task excess = task_sign(relaxation->scope, expr_sub(dag, e, result), SIGNS_NONNEGATIVE);
    if (parts->len > 1)
        remember(search, &sum, attempt(search, &sum, "sum", expr_list_of(dag, parts)));
    if (!search_affords_algebra(search, sum.e))
        return NULL;
    return sum.e == excess.e ||
                   remember(search, &excess, ATTEMPT(search, &excess, "rewrite", sum.e))
               ? result
               : NULL;
}

static const Proof *by_minorant(const Task *task, Relaxation relaxation)
{
    Search *search = relaxation.search;
    Dag *dag = search->dag;
    Expr e = relaxation.by_sample ? integrand_of(dag, task->e) : task->e;
    const Proof *proof = NULL;
    relaxation.is_balanced = true;
    for (slong k = 1; k <= BALANCE_LIMIT && relaxation.is_balanced && !proof; k *= 8) {
        relaxation.balance = expr_integer(dag, k);
        relaxation.is_balanced = false;
        Expr minorant = minorant_of(&relaxation, e);
        if (!minorant)
            return NULL;
        proof = relaxation.by_sample ? ATTEMPT(search, task, "expectation", minorant)
                                     : ATTEMPT(search, task, "sum", expr_sub(dag, e, minorant));
    }
    return proof;
}

const Proof *by_relaxing(Search *search, const Task *task)
{
    Relaxation closed = {search, &task->scope, .opens_squares = false},
               open = {search, &task->scope, .opens_squares = true};
    const Proof *proof = by_minorant(task, closed);
    return proof || search_is_spent(search) || opened(&open, task->e) == opened(&closed, task->e)
               ? proof
               : by_minorant(task, open);
}

const Proof *by_relaxing_greedily(Search *search, const Task *task)
{
    return by_minorant(task, (Relaxation){search, &task->scope, .is_greedy = true});
}

const Proof *by_random_minorant(Search *search, const Task *task)
{
    Scope scope = scope_without_random(&task->scope);
    return by_minorant(task, (Relaxation){search, &scope, .by_sample = true});
}

/* A random part that grows with its one argument u is at least c + b |u|, whose mean may be known.
 */
const Proof *by_linear_growth(Search *search, const Task *task)
{
    Dag *dag = search->dag;
    Scope scope = scope_without_random(&task->scope);
    Expr integrand = integrand_of(dag, task->e), s = random_part(dag, integrand);
    Expr u = expr_has(s, HAS_EXPECT) ? NULL : sole_argument(&scope, s);
    Expr rate = u ? rate_of_growth(&scope, s, u) : NULL;
    Expr cone =
        rate && rate->signs == SIGNS_POSITIVE ? cone_below(search, &scope, s, u, rate) : NULL;
    return cone ? ATTEMPT(search, task, "expectation",
                          expr_add(dag, expr_sub(dag, integrand, s), cone))
                : NULL;
}
