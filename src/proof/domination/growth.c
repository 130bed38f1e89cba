#include "proof/domination/growth_state.h"

#include "expr/primitive.h"
#include "proof/domination/constant.h"
#include "proof/domination/terms.h"

enum { DEPTH_LIMIT = 100, NODE_WORK = 4, BRANCH_WORK = 60 };

static Majorant structural(Growth *growth, Expr e);
static Majorant remembered(Growth *growth, GHashTable *memo, Majorant (*derive)(Growth *, Expr),
                           Expr e);

static Majorant atom_bound(void *context, Expr atom)
{
    Growth *growth = context;
    Majorant upper = structural(growth, atom);
    if (!majorant_exists(upper))
        return upper;
    return majorant_max(growth->dag, upper, structural(growth, expr_neg(growth->dag, atom)));
}

Growth *growth_new(Cell *cell, Comparisons *general, Budget *budget)
{
    Growth *growth = g_new(Growth, 1);
    *growth = (Growth){.cell = cell,
                       .dag = cell_scope(cell)->dag,
                       .sources = {general, comparisons_new(cell), atom_bound, growth, budget},
                       .uppers = g_hash_table_new_full(NULL, NULL, NULL, g_free),
                       .structurals = g_hash_table_new_full(NULL, NULL, NULL, g_free),
                       .branches = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    return growth;
}

void growth_free(Growth *growth)
{
    comparisons_free(growth->sources.learned);
    g_hash_table_unref(growth->uppers);
    g_hash_table_unref(growth->structurals);
    g_hash_table_unref(growth->branches);
    g_free(growth);
}

void growth_assume(Growth *growth, Expr e, Majorant bound)
{
    comparisons_describe(growth->sources.general, e);
    comparisons_add(growth->sources.learned, e, expr_integer(growth->dag, 1), bound);
    g_hash_table_remove_all(growth->uppers);
    g_hash_table_remove_all(growth->structurals);
}

Majorant growth_size(Growth *growth, Expr e)
{
    Majorant upper = growth_upper(growth, e);
    if (!majorant_exists(upper))
        return upper;
    return majorant_max(growth->dag, upper, growth_upper(growth, expr_neg(growth->dag, e)));
}

static Majorant largest_of(Growth *growth, Expr sign, const Expr *items, size_t count)
{
    Dag *dag = growth->dag;
    Majorant largest = majorant_constant(dag, expr_integer(dag, 0));
    for (size_t i = 0; i < count && majorant_exists(largest); i++)
        if (items[i]->kind != EXPR_UNDEFINED)
            largest =
                majorant_max(dag, largest, growth_upper(growth, expr_mul(dag, sign, items[i])));
    return largest;
}

/* A constant bound on 1 or -1 times a select, from each branch where its test takes it. */
static Majorant of_branches(Growth *growth, Expr e)
{
    Dag *dag = growth->dag;
    ExprParts multiple = expr_factors(dag, e);
    Expr select = multiple.items[0];
    Majorant largest = majorant_constant(dag, expr_integer(dag, 0));
    for (size_t i = 0; i < 3 && majorant_is_constant(largest); i++) {
        if (select->operands[i + 1]->kind == EXPR_UNDEFINED)
            continue;
        Scope taken = scope_assume(cell_scope(growth->cell), select->operands[0], (Signs)(1U << i));
        Expr branch = expr_scale(dag, multiple.constant, select->operands[i + 1]);
        if (!budget_spend(growth->sources.budget, BRANCH_WORK))
            return (Majorant){0};
        g_autoptr(Cell) cell = cell_new(&taken, cell_derived(growth->cell), EXPR_LIST(dag, branch));
        g_autoptr(Comparisons) general = comparisons_new(cell);
        g_autoptr(Growth) inner = growth_new(cell, general, growth->sources.budget);
        inner->depth = growth->depth;
        comparisons_describe(general, select->operands[0]);
        comparisons_describe(general, cell_parts(cell).items[0]);
        largest = majorant_max(dag, largest, growth_upper(inner, cell_parts(cell).items[0]));
    }
    return majorant_is_constant(largest) ? largest : (Majorant){0};
}

static Majorant of_select(Growth *growth, Expr sign, Expr select)
{
    Majorant plain = largest_of(growth, sign, select->operands + 1, 3);
    if (majorant_is_constant(plain))
        return plain;
    Expr e = expr_mul(growth->dag, sign, select);
    return majorant_best(growth->dag, plain, remembered(growth, growth->branches, of_branches, e));
}

/* No eigenvalue is larger in size than the largest sum of sizes along a row. */
static Majorant of_matrix(Growth *growth, Expr node)
{
    Dag *dag = growth->dag;
    const Majorant zero = majorant_constant(dag, expr_integer(dag, 0));
    Majorant largest = zero;
    for (size_t i = 0; i < node->index && majorant_exists(largest); i++) {
        Majorant row = zero;
        for (size_t j = 0; j < node->index && majorant_exists(row); j++)
            row = majorant_add(dag, row, growth_size(growth, node->operands[i * node->index + j]));
        largest = majorant_max(dag, largest, row);
    }
    return largest;
}

/* For a sum of n positive terms, log t <= log(sum) <= log n + the largest log t. */
static Majorant of_logarithm(Growth *growth, Expr sign, Expr sum)
{
    Dag *dag = growth->dag;
    if (sum->kind != EXPR_SUM || sum->count == 0 || fmpq_sgn(sum->value) < 0)
        return (Majorant){0};
    g_autofree Expr *logs = g_new0(Expr, sum->count + 1);
    size_t count = 0;
    for (; count < sum->count; count++) {
        Expr term = expr_scale(dag, sum->weights + count, sum->operands[count]);
        if (!cell_has_signs(growth->cell, term, SIGNS_POSITIVE))
            return (Majorant){0};
        logs[count] = expr_log(dag, term);
    }
    if (!fmpq_is_zero(sum->value))
        logs[count++] = expr_log(dag, expr_rational(dag, sum->value));
    if (!expr_is_one(sign))
        return largest_of(growth, sign, logs + count - 1, 1);
    return majorant_add(dag, growth_upper(growth, expr_log(dag, expr_integer(dag, (slong)count))),
                        largest_of(growth, sign, logs, count));
}

/* Of sign * node. For the functions that are >= 0 the sign is 1, or the range would have served. */
static Majorant of_application(Growth *growth, Expr sign, Expr node)
{
    Dag *dag = growth->dag;
    Expr u = node->operands[0];
    switch (node->primitive->function) {
    case ELEMENTARY_ABS:
        return growth_size(growth, u);
    case ELEMENTARY_RELU:
        return growth_upper(growth, u);
    case ELEMENTARY_SOFTPLUS: /* at most relu(u) + log 2 */
        return majorant_add(dag, growth_upper(growth, u),
                            majorant_constant(dag, expr_fraction(dag, 7, 10)));
    case ELEMENTARY_LOG:
        return of_logarithm(growth, sign, u);
    case ELEMENTARY_EXP: {
        Majorant exponent = u->kind == EXPR_SUM ? structural(growth, u) : (Majorant){0};
        return majorant_is_constant(exponent)
                   ? growth_upper(growth, expr_exp(dag, exponent.constant))
                   : (Majorant){0};
    }
    default:
        return (Majorant){0};
    }
}

/* |t_1 + ... + t_n|^q <= n^max(q - 1, 0) (|t_1|^q + ... + |t_n|^q), for the first sum in the
 * product that has a fractional exponent q > 0. */
static Majorant of_distributed_root(Growth *growth, Expr product)
{
    Dag *dag = growth->dag;
    for (size_t i = 0; product->count > 1 && i < product->count; i++) {
        const fmpq *q = product->weights + i;
        if (product->operands[i]->kind != EXPR_SUM || fmpq_sgn(q) < 0 || rational_is_integer(q))
            continue;
        Expr rest = expr_div(dag, product, expr_power(dag, product->operands[i], q));
        ExprList terms = expr_summands(dag, product->operands[i]);
        Expr zero = expr_integer(dag, 0);
        Majorant total = majorant_constant(dag, zero);
        for (size_t j = 0; j < terms.count && majorant_exists(total); j++) {
            Expr part = expr_mul(dag, rest, expr_power(dag, expr_abs(dag, terms.items[j]), q));
            total = majorant_add(dag, total, growth_size(growth, part));
        }
        Expr excess = expr_sub(dag, expr_rational(dag, q), expr_integer(dag, 1));
        return majorant_scale(dag,
                              constant_power(dag, expr_integer(dag, (slong)terms.count),
                                             constant_max(excess, zero), ROUND_UP),
                              total);
    }
    return (Majorant){0};
}

/* The other factors of a product go inside its first norm, size or select, to meet each entry. */
static Majorant of_distributed_factor(Growth *growth, Expr product)
{
    Dag *dag = growth->dag;
    for (size_t i = 0; i < product->count; i++) {
        Expr node = product->operands[i];
        bool is_size =
            node->kind == EXPR_SPECTRAL || node->kind == EXPR_NORM ||
            (expr_is_application(node, PRIMITIVE(ABS)) && has_several_terms(node->operands[0]));
        const fmpq *exponent = product->weights + i;
        if (!(is_size && fmpq_is_one(exponent)) && node->kind != EXPR_SELECT)
            continue;
        Expr rest = expr_div(dag, product, expr_power(dag, node, exponent));
        g_autofree Expr *entries = g_new(Expr, node->count);
        for (size_t j = 0; j < node->count; j++)
            entries[j] = expr_mul(dag, rest, expr_power(dag, node->operands[j], exponent));
        if (node->kind == EXPR_APPLY)
            return growth_size(growth, entries[0]);
        if (node->kind == EXPR_SELECT)
            entries[0] = node->operands[0];
        return growth_size(growth, expr_rebuild(dag, node, entries));
    }
    return (Majorant){0};
}

/* Multiplying out lets terms cancel, and lets a decaying factor meet each term of a sum. */
static Majorant or_expanded(Growth *growth, Expr e, Majorant known)
{
    if (majorant_is_constant(known))
        return known;
    Expr expanded = expand_within(growth->dag, e, EXPANSION_LIMIT);
    if (expanded == e ||
        !budget_spend(growth->sources.budget, NODE_WORK * (int64_t)expanded->count))
        return known;
    return majorant_best(growth->dag, known,
                         growth_upper_of_terms(growth, expr_summands(growth->dag, expanded)));
}

/* Whether it has a select, or a bounded factor, which may decay. */
static bool gains_by_distributing(Growth *growth, Expr product)
{
    for (size_t i = 0; i < product->count; i++) {
        Expr base = product->operands[i];
        if (base->kind == EXPR_SELECT ||
            (product->count > 1 &&
             majorant_is_constant(
                 growth_size(growth, expr_power(growth->dag, base, product->weights + i)))))
            return true;
    }
    return false;
}

static Majorant of_product(Growth *growth, Expr sign, Expr product)
{
    Dag *dag = growth->dag;
    Majorant bound = {0};
    if (gains_by_distributing(growth, product))
        bound = majorant_best(dag, of_distributed_factor(growth, product),
                              of_distributed_root(growth, product));
    return product->count > 1 ? or_expanded(growth, expr_mul(dag, sign, product), bound) : bound;
}

/* Of sign * node, from bounds on its operands. */
static Majorant of_node(Growth *growth, Expr sign, Expr node)
{
    Dag *dag = growth->dag;
    switch (node->kind) {
    case EXPR_VARIABLE:
        return node->role == ROLE_RANDOM ? majorant_of_random(dag, node) : (Majorant){0};
    case EXPR_PRODUCT:
        return of_product(growth, sign, node);
    case EXPR_APPLY:
        return of_application(growth, sign, node);
    case EXPR_SELECT:
        return of_select(growth, sign, node);
    case EXPR_MAX:
        return expr_is_one(sign) ? largest_of(growth, sign, node->operands, 2)
                                 : majorant_best(dag, largest_of(growth, sign, node->operands, 1),
                                                 largest_of(growth, sign, node->operands + 1, 1));
    case EXPR_LAMBDA_MAX:
    case EXPR_SPECTRAL:
        return of_matrix(growth, node);
    case EXPR_EXPECT:
        return growth_upper_of_mean(growth, expr_mul(dag, sign, node->operands[0]));
    default:
        return (Majorant){0};
    }
}

static Majorant by_structure(Growth *growth, Expr e)
{
    Dag *dag = growth->dag;
    if (e->kind != EXPR_SUM)
        return of_node(growth, expr_integer(dag, 1), e);
    if (has_several_terms(e))
        return or_expanded(growth, e, growth_upper_of_terms(growth, expr_summands(dag, e)));
    Expr sign = expr_integer(dag, fmpq_sgn(e->weights));
    return majorant_scale(dag, expr_scale(dag, e->weights, sign),
                          of_node(growth, sign, e->operands[0]));
}

static Majorant by_any_means(Growth *growth, Expr e)
{
    Majorant compared = comparisons_bound(NULL, &growth->sources, e, (ExprList){0});
    if (majorant_is_constant(compared))
        return compared;
    return majorant_best(growth->dag, compared, structural(growth, e));
}

static Majorant remembered(Growth *growth, GHashTable *memo, Majorant (*derive)(Growth *, Expr),
                           Expr e)
{
    if (!expr_is_valid(e))
        return (Majorant){0};
    if (expr_is_rational(e))
        return majorant_constant(growth->dag, e);
    const Interval *range = cell_range(growth->cell, e);
    if (cell_has_signs(growth->cell, e, SIGNS_NONPOSITIVE))
        return majorant_constant(growth->dag, expr_integer(growth->dag, 0));
    if (arf_is_finite(range->hi))
        return majorant_constant(growth->dag, constant_from_arf(growth->dag, range->hi, ROUND_UP));

    Majorant *slot = g_hash_table_lookup(memo, e);
    if (slot)
        return *slot;
    if (growth->depth >= DEPTH_LIMIT || !budget_spend(growth->sources.budget, NODE_WORK))
        return (Majorant){0};
    slot = g_new0(Majorant, 1);
    g_hash_table_insert(memo, (gpointer)e, slot);
    growth->depth++;
    *slot = derive(growth, e);
    growth->depth--;
    return *slot;
}

static Majorant structural(Growth *growth, Expr e)
{
    return remembered(growth, growth->structurals, by_structure, e);
}

Majorant growth_upper(Growth *growth, Expr e)
{
    return remembered(growth, growth->uppers, by_any_means, e);
}
