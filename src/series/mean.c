/* Expectations that have no closed form: by the limit of the integrand, or by splitting it. Each
 * stand-in of the split integrand gets a range that holds it for all large t; so one enclosure of
 * the rest's mean holds for all large t. */
#include "expr/transform.h"
#include "law/rows.h"
#include "series/limit.h"
#include "series/split.h"

enum { MARGIN_BITS = 128, QUADRATURE_WORK = 4000, NODES_PER_WORK = 8 };
enum { FEW_ROWS = 200, MANY_ROWS = 1000 };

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

/* The work of enclosing `mean` once. */
static size_t enclosure_work(Expr mean, const Law *table)
{
    if (!table)
        return QUADRATURE_WORK;
    g_autoptr(GPtrArray) nodes = expr_nodes((ExprList){&mean, 1}, NULL);
    return table->table->rows * nodes->len / NODES_PER_WORK;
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
    Deferred deferred = {expr_expect(dag, rest), NULL, expr_list_of(dag, splitter->stand_ins), box,
                         enclosure_work(rest, table)};
    if (table && table->table->rows > MANY_ROWS && (rest->signs & SIGNS_NONZERO) != SIGNS_NONZERO)
        deferred.part = rows_part(expander, table, rest, splitter->peaks);
    Expr atom = atom_deferred(expander, deferred);
    if (!known)
        return NULL;
    if (!splitter->doubtful && (table || weight_is_integrable(tail_weight(expander, rest))))
        return atom;

    LOCAL_INTERVAL(range);
    coefficient_range(&range, expander, atom);
    return interval_is_finite(&range) ? atom : NULL;
}

static Expr mean_by_limit(Expander *expander, const Limit *limit, const Law *table)
{
    if (limit->value && !expr_has(limit->value, HAS_EXPECT))
        return estimate_expr(expander, limit->scale, limit->value);
    LOCAL_INTERVAL(unknown);
    interval_set_entire(&unknown);
    Expr atom =
        limit->value
            ? atom_deferred(expander,
                            (Deferred){limit->value, .work = enclosure_work(limit->value, table)})
            : atom_new(expander, &unknown);
    return expr_mul(expander->dag, scale_expr(expander, limit->scale), atom);
}

/* Over a table, a split says as much as a limit of the same scale, and may need only a few rows. */
static bool says_more(Expander *expander, const Limit *limit, const Split *split, const Law *table)
{
    const Estimate *scale = limit ? estimate_of(expander, split->scale) : NULL;
    Signs order = scale ? scales_compare(expander, limit->scale, scale->scale) : SIGNS_ANY;
    return order == SIGNS_NEGATIVE ||
           (order == SIGNS_ZERO && limit->value && (!table || expr_is_zero(limit->value)));
}

/* Or by `limit`, which may be NULL, if that says more. */
static Expr mean_by_split(Expander *expander, Expr body, const Law *table, const Limit *limit)
{
    g_autoptr(GHashTable) splits = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) functions = g_ptr_array_new();
    g_autoptr(GPtrArray) stand_ins = g_ptr_array_new();
    g_autoptr(GArray) peaks = g_array_new(false, false, sizeof(size_t));
    Splitter splitter = {expander, expander->dag, splits, functions, stand_ins, peaks, false};
    const Split *parts = split_integrand(&splitter, body);
    if (parts && says_more(expander, limit, parts, table))
        return mean_by_limit(expander, limit, table);
    Expr mean = parts ? bounded_mean(&splitter, parts->rest, table) : NULL;
    return mean ? expr_mul(expander->dag, parts->scale, mean) : NULL;
}

Expr resolve_mean(Expander *expander, Expr e)
{
    const Law *table = laws_table_of(expander->dag, expander->laws, e->operands[0]);
    const Limit *limit = limit_of(expander, e);
    Expr mean = mean_by_split(expander, e->operands[0], table, limit);
    if (mean && (!table || table->table->rows > FEW_ROWS ||
                 estimate_is_sharp(expander, estimate_of(expander, mean))))
        return mean;
    Expr sum = table ? rows_written_out(expander, table, e->operands[0]) : NULL;
    if (sum && form_of(expander, sum))
        return sum;
    return mean || !limit ? mean : mean_by_limit(expander, limit, table);
}
