/* Means of functions of the mean of a batch. */
#include "calculus/derived_parts.h"
#include "calculus/requirement.h"
#include "calculus/terms.h"
#include "expr/transform.h"
#include "law/distribution.h"

enum { TALLIES_LIMIT = 3000, OUTCOMES_LIMIT = 64 };

ExprList batch_symbols(Derived *derived)
{
    Calculus *calculus = derived_calculus(derived);
    size_t count = calculus->parameters.count;
    Expr *symbols = DAG_NEW(calculus->dag, Expr, count);
    for (size_t i = 0; i < count; i++)
        symbols[i] = calculus_symbol(calculus, "batch mean", i, SIGNS_ANY);
    return (ExprList){symbols, count};
}

static bool is_quadratic(Dag *dag, Expr h, ExprList symbols)
{
    Expr scale = expr_variable(dag, ROLE_SYMBOL, 0, "batch scale", SIGNS_ANY), c[3];
    g_autofree Expr *scaled = g_new(Expr, symbols.count);
    for (size_t i = 0; i < symbols.count; i++)
        scaled[i] = expr_mul(dag, scale, symbols.items[i]);
    g_autoptr(GPtrArray) nodes = expr_nodes((ExprList){&h, 1}, NULL);
    for (guint i = 0; i < nodes->len; i++) {
        Expr node = nodes->pdata[i];
        for (size_t j = 0; j < node->count; j++) {
            if (node->kind != EXPR_SUM && !is_whole_power(node, j) &&
                expr_depends_on_any(node->operands[j], symbols))
                return false;
        }
    }
    return terms_polynomial(
        c, dag, expr_substitute(dag, h, symbols, (ExprList){scaled, symbols.count}), scale, 2);
}

/* One draw whose deviation from the mean is shrunk by sqrt(batch) has the batch mean's first two
 * moments; if g is Gaussian it has its law. */
static ExprList shrunk(Calculus *calculus, ExprList g, ExprList means, ulong batch)
{
    Dag *dag = calculus->dag;
    Expr factor = expr_sqrt(dag, expr_fraction(dag, 1, batch));
    Expr *items = DAG_NEW(dag, Expr, g.count);
    for (size_t i = 0; i < g.count; i++)
        items[i] = expr_add(dag, means.items[i],
                            expr_mul(dag, factor, expr_sub(dag, g.items[i], means.items[i])));
    return (ExprList){items, g.count};
}

static bool is_gaussian(Calculus *calculus, Expr e)
{
    for (size_t i = calculus->laws.count; i-- > 0;) {
        const Law *law = calculus->laws.items + i;
        Expr c[2];
        if (!calculus_uses(calculus, e, law))
            continue;
        if (law->distribution != DISTRIBUTION(NORMAL) ||
            expr_has(law->arguments.items[1], HAS_RANDOM) ||
            !terms_polynomial(c, calculus->dag, e, law->variables.items[0], 1) ||
            expr_has(c[1], HAS_RANDOM) || !is_gaussian(calculus, law->arguments.items[0]))
            return false;
    }
    return true;
}

typedef struct {
    Expr probability;
    ExprList values;
} Outcome;

/* Appends the outcomes of `partial` over the laws before `end`; false if they are not few. */
static bool list_outcomes(GArray *outcomes, Calculus *calculus, Outcome partial, size_t end)
{
    Dag *dag = calculus->dag;
    while (end-- > 0) {
        const Law *law = calculus->laws.items + end;
        bool is_used = calculus_uses(calculus, partial.probability, law);
        for (size_t i = 0; i < partial.values.count; i++)
            is_used = is_used || calculus_uses(calculus, partial.values.items[i], law);
        if (!is_used)
            continue;
        for (size_t i = 0; i < law->probabilities.count; i++) {
            Expr probability =
                expr_substitute(dag, partial.probability, law->variables, law_outcome(law, i));
            Outcome next = {
                expr_mul(dag, probability, law->probabilities.items[i]),
                expr_substitute_all(dag, partial.values, law->variables, law_outcome(law, i))};
            if (!list_outcomes(outcomes, calculus, next, end))
                return false;
        }
        return law->kind == LAW_FINITE;
    }
    if (!expr_is_zero(partial.probability))
        g_array_append_val(outcomes, partial);
    return outcomes->len <= OUTCOMES_LIMIT;
}

typedef struct {
    Dag *dag;
    const GArray *outcomes;
    Expr h;
    ExprList symbols;
    ulong batch;
    GPtrArray *terms;
} Multinomial;

/* Adds a term for each way to share `left` more draws among the outcomes from `index` on. */
static void add_tallies(const Multinomial *sum, Outcome so_far, guint index, ulong left)
{
    Dag *dag = sum->dag;
    if (left == 0) {
        array_push(sum->terms, expr_mul(dag, so_far.probability,
                                        expr_substitute(dag, sum->h, sum->symbols, so_far.values)));
        return;
    }
    Outcome outcome = g_array_index(sum->outcomes, Outcome, index);
    g_autofree Expr *values = g_new(Expr, outcome.values.count);
    LOCAL_FMPQ(ways);
    for (ulong count = index + 1 == sum->outcomes->len ? left : 0; count <= left; count++) {
        fmpz_bin_uiui(fmpq_numref(ways), left, count);
        Expr share = expr_fraction(dag, (slong)count, sum->batch);
        for (size_t i = 0; i < outcome.values.count; i++)
            values[i] = expr_add(dag, so_far.values.items[i],
                                 expr_mul(dag, share, outcome.values.items[i]));
        Expr chance = expr_scale(dag, ways, expr_power_si(dag, outcome.probability, (slong)count));
        add_tallies(
            sum,
            (Outcome){expr_mul(dag, so_far.probability, chance), {values, outcome.values.count}},
            index + 1, left - count);
    }
}

static Expr multinomial_mean(Calculus *calculus, Expr h, ExprList symbols, ExprList g, ulong batch)
{
    Dag *dag = calculus->dag;
    g_autoptr(GArray) outcomes = g_array_new(false, false, sizeof(Outcome));
    if (batch > TALLIES_LIMIT ||
        !list_outcomes(outcomes, calculus, (Outcome){expr_integer(dag, 1), g},
                       calculus->laws.count) ||
        outcomes->len == 0)
        return NULL;
    LOCAL_FMPZ(tallies);
    fmpz_bin_uiui(tallies, batch + outcomes->len - 1, batch);
    if (fmpz_cmp_ui(tallies, TALLIES_LIMIT) > 0)
        return NULL;
    g_autoptr(GPtrArray) terms = g_ptr_array_new();
    g_autofree Expr *zeros = g_new(Expr, g.count);
    for (size_t i = 0; i < g.count; i++)
        zeros[i] = expr_integer(dag, 0);
    add_tallies(&(Multinomial){dag, outcomes, h, symbols, batch, terms},
                (Outcome){expr_integer(dag, 1), {zeros, g.count}}, 0, batch);
    return sum_of_array(dag, terms);
}

const Quantity *batch_mean(Derived *derived, Expr h, ExprList symbols, Domain domain)
{
    Calculus *calculus = derived_calculus(derived);
    Dag *dag = calculus->dag;
    ulong batch = derived_model(derived)->batch;
    const Quantity *g = derived_sample_gradient(derived), *mean = derived_mean_gradient(derived);
    if (mean->obstacle)
        return quantity_obstacle(dag, mean->obstacle, domain);
    /* A bounded h has a mean even where g has none. */
    Domain of_mean = domain_reread(dag, mean->domain, FAILURE_INFINITE, FAILURE_UNKNOWN);
    domain =
        domain_join(dag, domain, domain_reread(dag, of_mean, FAILURE_UNDEFINED, FAILURE_UNKNOWN));
    bool has_its_law = true;
    for (size_t i = 0; i < g->values.count; i++)
        has_its_law = has_its_law && is_gaussian(calculus, g->values.items[i]);
    if (has_its_law || is_quadratic(dag, h, symbols)) {
        Expr integrand =
            expr_substitute(dag, h, symbols, shrunk(calculus, g->values, mean->values, batch));
        return quantity_of_means(calculus, means_of(calculus, EXPR_LIST(dag, integrand), domain,
                                                    "the mean over a batch"));
    }
    Expr value = multinomial_mean(calculus, h, symbols, g->values, batch);
    return value ? quantity_new(calculus, EXPR_LIST(dag, value), domain)
                 : quantity_obstacle(
                       dag, "the law of the mean of a batch is not derived for this g", domain);
}
