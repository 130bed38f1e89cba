/* Sums in which the terms that are <= 0, the absorbers, outweigh others. */
#include "proof/domination/growth_state.h"

#include "proof/domination/constant.h"

enum { ABSORBER_LIMIT = 24 }; /* offered to one term */

/* A sum, sorted by what becomes of its terms. */
typedef struct {
    Growth *growth;
    GPtrArray *absorbers;
    GArray *absorbed;   /* of Absorbed */
    GPtrArray *unbound; /* the terms with no bound at all */
    size_t *users;      /* for each absorber, how many terms lean on it */
    Majorant rest;      /* of the other terms */
    Expr constant;
} Sum;

/* |t|^(1 + sum of powers) <= bound * product of |absorber|^power, as in `comparisons_bound`. */
typedef struct {
    Majorant bound;
    const Expr *powers;
} Absorbed;

static void sum_clear(Sum *sum)
{
    g_ptr_array_unref(sum->absorbers);
    g_array_unref(sum->absorbed);
    g_ptr_array_unref(sum->unbound);
    g_free(sum->users);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sum, sum_clear)

/* Tries the absorbers that share a variable with the term. */
static bool absorb(Sum *sum, Expr term, Majorant alone)
{
    Dag *dag = sum->growth->dag;
    Expr offered[ABSORBER_LIMIT], found[ABSORBER_LIMIT];
    size_t places[ABSORBER_LIMIT], count = 0;
    for (size_t j = 0; j < sum->absorbers->len && count < ABSORBER_LIMIT; j++) {
        offered[count] = sum->absorbers->pdata[j];
        places[count] = j;
        count += (offered[count]->variables & term->variables) != 0;
    }
    if (count == 0)
        return false;
    Majorant bound =
        comparisons_bound(found, &sum->growth->sources, term, (ExprList){offered, count});
    if (!majorant_is_slower(bound, alone))
        return false;

    Expr *powers = DAG_NEW(dag, Expr, sum->absorbers->len);
    for (size_t i = 0; i < count; i++) {
        if (expr_is_zero(found[i]))
            continue;
        powers[places[i]] = found[i];
        sum->users[places[i]]++;
    }
    Absorbed absorbed = {bound, powers};
    g_array_append_val(sum->absorbed, absorbed);
    return true;
}

static bool is_absorber(Growth *growth, Expr term)
{
    return expr_has(term, HAS_VARIABLE) && cell_defines(growth->cell, term) &&
           cell_has_signs(growth->cell, term, SIGNS_NONPOSITIVE);
}

static Sum sum_new(Growth *growth, ExprList terms)
{
    Expr zero = expr_integer(growth->dag, 0);
    Sum sum = {.growth = growth,
               .absorbers = g_ptr_array_new(),
               .absorbed = g_array_new(false, false, sizeof(Absorbed)),
               .unbound = g_ptr_array_new(),
               .users = g_new0(size_t, terms.count + 1),
               .rest = majorant_constant(growth->dag, zero),
               .constant = zero};
    for (size_t i = 0; i < terms.count; i++) {
        if (!is_absorber(growth, terms.items[i]))
            continue;
        comparisons_describe(growth->sources.general, terms.items[i]);
        g_ptr_array_add(sum.absorbers, (gpointer)terms.items[i]);
    }
    return sum;
}

static void sum_add(Sum *sum, Expr term)
{
    Dag *dag = sum->growth->dag;
    if (expr_is_rational(term)) {
        sum->constant = expr_add(dag, sum->constant, term);
        return;
    }
    Majorant alone = growth_upper(sum->growth, term);
    if (!majorant_is_constant(alone) && absorb(sum, term, alone))
        return;
    if (majorant_exists(alone))
        sum->rest = majorant_add(dag, sum->rest, alone);
    else
        g_ptr_array_add(sum->unbound, (gpointer)term);
}

/* With T = 1 + sum of m_j and any e_j > 0, the inequality of the means gives
 *
 *     |t| <= sum of (m_j/T) e_j |absorber_j| + (bound/T) product of e_j^(-m_j).
 *
 * Returns the last term, for the e_j at which all terms together take `share` of each absorber. */
static Majorant remainder_of(const Sum *sum, const Absorbed *absorbed, Expr share)
{
    Dag *dag = sum->growth->dag;
    Expr total = expr_integer(dag, 1);
    for (size_t j = 0; j < sum->absorbers->len; j++)
        if (absorbed->powers[j])
            total = expr_add(dag, total, absorbed->powers[j]);
    Expr factor = expr_power_si(dag, total, -1);
    for (size_t j = 0; j < sum->absorbers->len; j++) {
        Expr power = absorbed->powers[j];
        if (!power)
            continue;
        Expr inverse = expr_div(dag, expr_mul(dag, power, expr_integer(dag, (slong)sum->users[j])),
                                expr_mul(dag, share, total));
        factor = expr_mul(dag, factor, constant_power(dag, inverse, power, ROUND_UP));
    }
    return majorant_scale(dag, factor, absorbed->bound);
}

/* A bound on the terms that have one, less `share` of each absorber that is leant on. */
static Majorant sum_bound(const Sum *sum, Expr share, Majorant extra)
{
    Dag *dag = sum->growth->dag;
    Majorant bound = majorant_add(dag, sum->rest, extra);
    for (size_t i = 0; i < sum->absorbed->len; i++)
        bound = majorant_add(dag, bound,
                             remainder_of(sum, &g_array_index(sum->absorbed, Absorbed, i), share));
    if (!majorant_exists(bound))
        return bound;
    if (sum->constant->signs == SIGNS_NEGATIVE && expr_is_zero(bound.noise))
        bound.constant =
            constant_max(expr_add(dag, bound.constant, sum->constant), expr_integer(dag, 0));
    return majorant_add(dag, bound, majorant_constant(dag, sum->constant));
}

Majorant growth_upper_of_terms(Growth *growth, ExprList terms)
{
    Dag *dag = growth->dag;
    g_auto(Sum) sum = sum_new(growth, terms);
    for (size_t i = 0; i < terms.count; i++) {
        sum_add(&sum, terms.items[i]);
        if (sum.unbound->len > 0)
            return (Majorant){0};
    }
    return sum_bound(&sum, expr_integer(dag, 1), majorant_constant(dag, expr_integer(dag, 0)));
}

/* Bounds the unbound terms with the absorbers' total V as the gauge, which sees inside functions
 * and expectations. For d < 1, b V^d <= share V + (1 - d) b (b d/share)^(d/(1 - d)). Returns what
 * is left of them after share V. */
static Majorant absorb_by_total(const Sum *sum, Expr share)
{
    Growth *outer = sum->growth;
    Dag *dag = outer->dag;
    Expr zero = expr_integer(dag, 0), one = expr_integer(dag, 1);
    Majorant total = majorant_constant(dag, zero);
    if (sum->unbound->len == 0)
        return total;
    g_autoptr(Growth) inner =
        growth_new(outer->cell, outer->sources.general, outer->sources.budget);
    for (size_t j = 0; j < sum->absorbers->len; j++) {
        Expr absorber = sum->absorbers->pdata[j];
        inner->gauge_is_random = inner->gauge_is_random || expr_has(absorber, HAS_RANDOM);
        growth_assume(inner, absorber, majorant_linear(dag, zero, one));
    }
    for (size_t i = 0; i < sum->unbound->len && majorant_exists(total); i++)
        total = majorant_add(dag, total, growth_upper(inner, sum->unbound->pdata[i]));
    if (!majorant_exists(majorant_linearise(dag, total)) || expr_is_one(total.degree))
        return (Majorant){0};

    Expr gap = expr_sub(dag, one, total.degree);
    Expr base = expr_div(dag, expr_mul(dag, total.slope, total.degree), share);
    Expr left = expr_mul(dag, expr_mul(dag, gap, total.slope),
                         constant_power(dag, base, expr_div(dag, total.degree, gap), ROUND_UP));
    return majorant_constant(dag, expr_add(dag, total.constant, left));
}

Lesson growth_learn(Growth *growth, ExprList terms)
{
    Dag *dag = growth->dag;
    g_auto(Sum) sum = sum_new(growth, terms);
    g_autofree Majorant *known = g_new(Majorant, sum.absorbers->len + 1);
    bool all_bounded = true;
    for (size_t j = 0; j < sum.absorbers->len; j++) {
        known[j] = growth_size(growth, sum.absorbers->pdata[j]);
        all_bounded = all_bounded && majorant_is_constant(known[j]);
    }
    Lesson lesson = {0};
    if (all_bounded)
        return lesson;
    for (size_t i = 0; i < terms.count; i++)
        sum_add(&sum, terms.items[i]);

    /* An absorber gives half of itself to the terms that lean on it, and a quarter to the unbound.
     */
    Expr half = expr_fraction(dag, 1, 2), quarter = expr_fraction(dag, 1, 4);
    Majorant bound = sum_bound(&sum, half, absorb_by_total(&sum, quarter));
    for (size_t j = 0; j < sum.absorbers->len; j++) {
        if (!majorant_is_slower(bound, known[j]))
            continue;
        Expr kept = sum.users[j] > 0 ? half : expr_integer(dag, 1);
        kept = sum.unbound->len > 0 ? expr_sub(dag, kept, quarter) : kept;
        lesson = (Lesson){expr_neg(dag, expr_mul(dag, kept, sum.absorbers->pdata[j])), bound};
        growth_assume(growth, lesson.term, bound);
    }
    return lesson;
}
