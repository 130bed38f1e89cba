/* Expectations that have no closed form. Each stand-in of the split integrand gets a range that
 * holds it for all large t; so one enclosure of the rest's mean holds for all large t. */
#include "expr/primitive.h"
#include "expr/transform.h"
#include "law/distribution.h"
#include "law/rows.h"
#include "series/split.h"

enum { MARGIN_BITS = 128, FADING_DEPTH = 4, QUADRATURE_WORK = 4000 };
enum { NODES_PER_WORK = 8, FEW_ROWS = 200, MANY_ROWS = 1000 };

/* Sets a range that holds `function` for all large t. */
static bool set_eventual_range(Interval *range, Expander *expander, Expr function)
{
    const Estimate *estimate = estimate_of(expander, function);
    if (!estimate)
        return false;
    LOCAL_INTERVAL(margin);
    arf_set_si_2exp_si(margin.hi, 1, -MARGIN_BITS);
    arf_neg(margin.lo, margin.hi);
    Signs growth = scales_compare(expander, estimate->scale, NULL);
    Signs signs = eventual_signs(expander, function);
    if (growth == SIGNS_ZERO)
        coefficient_range(range, expander, estimate->coefficient);
    else if (growth != SIGNS_NEGATIVE)
        interval_set_entire(range);
    interval_add(range, range, &margin, RANGE_PRECISION);

    bool large = growth == SIGNS_POSITIVE && estimate_is_sharp(expander, estimate);
    if (!(signs & SIGNS_NEGATIVE) && arf_sgn(range->lo) < 0)
        arf_set_si_2exp_si(range->lo, large, MARGIN_BITS);
    if (!(signs & SIGNS_POSITIVE) && arf_sgn(range->hi) > 0)
        arf_set_si_2exp_si(range->hi, -(slong)large, MARGIN_BITS);
    return true;
}

/* Whether the variable has every moment, whatever the outcomes of earlier laws are. */
static bool has_light_tails(Expander *expander, Expr variable)
{
    const Law *law = laws_find(expander->laws, variable, NULL);
    if (!law || law->kind == LAW_MOMENTS)
        return false;
    if (law->kind == LAW_TABLE)
        return true;
    ExprList inputs = law->kind == LAW_NAMED ? law->arguments : law->outcomes;
    ExprList earlier = expr_free_variables(expander->dag, inputs);
    for (size_t i = 0; i < earlier.count; i++) {
        const Law *source = laws_find(expander->laws, earlier.items[i], NULL);
        if (!source || source->kind == LAW_NAMED || source->kind == LAW_MOMENTS ||
            expr_free_variables(expander->dag, source->outcomes).count > 0)
            return false;
    }
    return law->kind == LAW_FINITE || law->distribution->tail != TAIL_POWER;
}

static bool is_tame_factor(Expr e)
{
    return !expr_has(e, HAS_RANDOM) ||
           (e->kind == EXPR_APPLY && e->primitive->shape & SHAPE_BOUNDED);
}

/* Whether a rest that is not doubtful is below one polynomial in variables with every moment. */
static bool is_dominated(Expander *expander, Expr rest)
{
    g_autoptr(GPtrArray) nodes = expr_nodes((ExprList){&rest, 1}, is_tame_factor);
    for (guint i = 0; i < nodes->len; i++) {
        Expr node = nodes->pdata[i];
        if (is_tame_factor(node))
            continue;
        if (node->kind == EXPR_VARIABLE && !has_light_tails(expander, node))
            return false;
        if (node->kind == EXPR_APPLY && !node->primitive->pieces &&
            node->primitive != PRIMITIVE(SOFTPLUS))
            return false;
        for (size_t k = 0; node->kind == EXPR_PRODUCT && k < node->count; k++)
            if (fmpq_sgn(&node->weights[k]) < 0 && expr_has(node->operands[k], HAS_RANDOM))
                return false;
    }
    return true;
}

/* A finite sum of bounded terms is bounded, and so is a dominated mean: their enclosures can wait.
 * Any other mean is shown to be bounded by its enclosure. */
static Expr bounded_mean(Splitter *splitter, Expr rest, const Law *table)
{
    Expander *expander = splitter->expander;
    Dag *dag = splitter->dag;
    size_t count = splitter->functions->len;
    Interval *box = interval_vec_new(count);
    bool known = true;
    for (size_t i = 0; known && i < count; i++)
        known = set_eventual_range(&box[i], expander, splitter->functions->pdata[i]);
    ExprList inputs = expr_list(dag, (const Expr *)splitter->stand_ins->pdata, count);
    Deferred deferred = {expr_expect(dag, rest), NULL, inputs, box, QUADRATURE_WORK};
    if (table) {
        g_autoptr(GPtrArray) nodes = expr_nodes((ExprList){&rest, 1}, NULL);
        deferred.work = table->table->rows * nodes->len / NODES_PER_WORK;
        if (table->table->rows > MANY_ROWS && (rest->signs & SIGNS_NONZERO) != SIGNS_NONZERO)
            deferred.part = rows_part(expander, table, rest, splitter->peaks);
    }
    Expr atom = atom_deferred(expander, deferred);
    if (!known)
        return NULL;
    if (!splitter->doubtful && (table || is_dominated(expander, rest)))
        return atom;

    LOCAL_INTERVAL(range);
    coefficient_range(&range, expander, atom);
    return interval_is_finite(&range) ? atom : NULL;
}

/* Whether `e` stands for a function whose size tends to 0 (negative) or to infinity (positive). */
static Signs stand_in_growth(Splitter *splitter, Expr e)
{
    guint index;
    if (!g_ptr_array_find(splitter->stand_ins, e, &index))
        return SIGNS_ANY;
    const Estimate *estimate = estimate_of(splitter->expander, splitter->functions->pdata[index]);
    return estimate_is_sharp(splitter->expander, estimate)
               ? scales_compare(splitter->expander, estimate->scale, NULL)
               : SIGNS_ANY;
}

/* Whether `e` tends to a linear form that is almost surely not 0: its last variable has a density.
 */
static bool avoids_zero(Splitter *splitter, Expr e)
{
    Expander *expander = splitter->expander;
    ExprParts terms = expr_terms(splitter->dag, e);
    const Law *last = NULL;
    for (size_t i = 0; i < terms.count; i++) {
        Expr term = terms.items[i];
        if (stand_in_growth(splitter, term) == SIGNS_NEGATIVE)
            continue;
        const Law *law = term->kind == EXPR_VARIABLE && term->role == ROLE_RANDOM
                             ? laws_find(expander->laws, term, NULL)
                             : NULL;
        if (!law)
            return false;
        last = !last || law > last ? law : last;
    }
    return last && last->kind == LAW_NAMED && !last->distribution->discrete;
}

/* Whether `e` is a derivative of the sigmoid whose argument almost surely grows without bound. */
static bool is_fading_bell(Splitter *splitter, Expr e)
{
    if (e->kind != EXPR_APPLY || e->primitive->logistic < 2)
        return false;
    ExprParts factors = expr_factors(splitter->dag, e->operands[0]);
    if (factors.count != 2 || !fmpq_is_one(&factors.weights[0]) ||
        !fmpq_is_one(&factors.weights[1]))
        return false;
    size_t large = stand_in_growth(splitter, factors.items[1]) == SIGNS_POSITIVE;
    return stand_in_growth(splitter, factors.items[large]) == SIGNS_POSITIVE &&
           avoids_zero(splitter, factors.items[1 - large]);
}

/* Whether a dominated rest tends to 0 almost surely; then so does its mean. */
static bool fades(Splitter *splitter, Expr e, int depth)
{
    if (e->kind != EXPR_SUM && e->kind != EXPR_PRODUCT)
        return is_fading_bell(splitter, e);
    size_t fading = 0;
    for (size_t i = 0; depth > 0 && i < e->count; i++)
        fading += (e->kind == EXPR_SUM || fmpq_sgn(&e->weights[i]) > 0) &&
                  fades(splitter, e->operands[i], depth - 1);
    return e->kind == EXPR_SUM ? fading == e->count && fmpq_is_zero(e->value) : fading > 0;
}

static Expr mean_by_enclosure(Expander *expander, Expr body, const Law *table, bool cautious)
{
    g_autoptr(GHashTable) splits = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) functions = g_ptr_array_new();
    g_autoptr(GPtrArray) stand_ins = g_ptr_array_new();
    g_autoptr(GArray) peaks = g_array_new(false, false, sizeof(size_t));
    Splitter splitter = {expander, expander->dag,       splits, functions, stand_ins,
                         peaks,    .cautious = cautious};
    const Split *parts = split_integrand(&splitter, body);
    if (parts && !splitter.doubtful && fades(&splitter, parts->rest, FADING_DEPTH) &&
        is_dominated(expander, parts->rest))
        return expr_mul(expander->dag, parts->scale, atom_between(expander, 0, 0));
    Expr mean = parts ? bounded_mean(&splitter, parts->rest, table) : NULL;
    if (mean)
        return expr_mul(expander->dag, parts->scale, mean);
    return splitter.divided && !cautious ? mean_by_enclosure(expander, body, table, true) : NULL;
}

Expr resolve_mean(Expander *expander, Expr e)
{
    const Law *table = laws_table_of(expander->dag, expander->laws, e->operands[0]);
    Expr mean = mean_by_enclosure(expander, e->operands[0], table, false);
    if (!table || (mean && (table->table->rows > FEW_ROWS ||
                            estimate_is_sharp(expander, estimate_of(expander, mean)))))
        return mean;
    Expr sum = rows_written_out(expander, table, e->operands[0]);
    return sum && form_of(expander, sum) ? sum : mean;
}
