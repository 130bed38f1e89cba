#include "calculus/terms.h"
#include "expr/primitive.h"
#include "expr/transform.h"

enum { PRODUCTS_LIMIT = 20000, POWER_LIMIT = 64 };

typedef struct {
    Dag *dag;
    Expr variable;
    GHashTable *results; /* from nodes to Terms */
    long work;           /* below 0 once the attempt has failed */
} Collector;

/* Terms being added up: for each kernel, in order of appearance, a list of coefficients. */
typedef struct {
    GPtrArray *kernels;
    GHashTable *coefficients;
} Tally;

static Tally tally_new(void)
{
    return (Tally){g_ptr_array_new(),
                   g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref)};
}

static void tally_add(Tally *tally, Expr kernel, Expr coefficient)
{
    GPtrArray *list = g_hash_table_lookup(tally->coefficients, kernel);
    if (!list) {
        list = g_ptr_array_new();
        g_hash_table_insert(tally->coefficients, (gpointer)kernel, list);
        array_push(tally->kernels, kernel);
    }
    array_push(list, coefficient);
}

static Terms tally_finish(Collector *collector, Tally *tally)
{
    Term *items = DAG_NEW(collector->dag, Term, tally->kernels->len);
    size_t count = 0;
    for (guint i = 0; i < tally->kernels->len; i++) {
        Expr kernel = tally->kernels->pdata[i];
        Expr sum = sum_of_array(collector->dag, g_hash_table_lookup(tally->coefficients, kernel));
        if (!expr_is_valid(sum) || !expr_is_valid(kernel))
            collector->work = -1;
        if (!expr_is_zero(sum))
            items[count++] = (Term){kernel, sum};
    }
    g_ptr_array_unref(tally->kernels);
    g_hash_table_unref(tally->coefficients);
    return (Terms){items, count};
}

static Terms single(Dag *dag, Expr kernel, Expr coefficient)
{
    Term *term = DAG_NEW(dag, Term, 1);
    *term = (Term){kernel, coefficient};
    return (Terms){term, !expr_is_zero(coefficient)};
}

static Terms collect(Collector *collector, Expr e);

static void tally_add_terms(Dag *dag, Tally *tally, Terms terms, Expr factor)
{
    for (size_t i = 0; i < terms.count; i++)
        tally_add(tally, terms.items[i].kernel, expr_mul(dag, factor, terms.items[i].coefficient));
}

static Terms multiply(Collector *collector, Terms a, Terms b)
{
    Dag *dag = collector->dag;
    collector->work -= (long)(a.count * b.count);
    Tally tally = tally_new();
    for (size_t i = 0; collector->work >= 0 && i < a.count * b.count; i++) {
        Term left = a.items[i / b.count], right = b.items[i % b.count];
        Expr kernel = expr_mul(dag, left.kernel, right.kernel);
        Expr coefficient = expr_mul(dag, left.coefficient, right.coefficient);
        if (kernel->kind == EXPR_SUM || !expr_depends_on(kernel, collector->variable))
            tally_add_terms(dag, &tally, collect(collector, kernel), coefficient);
        else
            tally_add(&tally, kernel, coefficient);
    }
    return tally_finish(collector, &tally);
}

static Terms collect_sum(Collector *collector, Expr sum)
{
    Dag *dag = collector->dag;
    Tally tally = tally_new();
    tally_add(&tally, expr_integer(dag, 1), expr_rational(dag, sum->value));
    for (size_t i = 0; i < sum->count; i++)
        tally_add_terms(dag, &tally, collect(collector, sum->operands[i]),
                        expr_rational(dag, sum->weights + i));
    return tally_finish(collector, &tally);
}

static Terms collect_product(Collector *collector, Expr product)
{
    Dag *dag = collector->dag;
    Expr one = expr_integer(dag, 1);
    Terms result = single(dag, one, one);
    for (size_t i = 0; i < product->count && collector->work >= 0; i++) {
        Expr base = product->operands[i];
        Terms terms;
        ulong count = 1;
        if (!expr_depends_on(base, collector->variable))
            terms = single(dag, one, expr_power(dag, base, product->weights + i));
        else if (!is_natural(&count, product->weights + i, POWER_LIMIT))
            terms = single(dag, expr_power(dag, base, product->weights + i), one);
        else
            terms = collect(collector, base);
        while (count-- > 0)
            result = multiply(collector, result, terms);
    }
    return result;
}

static Terms collect_exp(Collector *collector, Expr argument)
{
    Dag *dag = collector->dag;
    Terms terms = collect(collector, argument);
    Expr parts[] = {expr_integer(dag, 0), expr_integer(dag, 0)};
    for (size_t i = 0; i < terms.count; i++) {
        Expr *part = parts + expr_is_one(terms.items[i].kernel);
        *part =
            expr_add(dag, *part, expr_mul(dag, terms.items[i].kernel, terms.items[i].coefficient));
    }
    return single(dag, expr_exp(dag, parts[0]), expr_exp(dag, parts[1]));
}

static Terms collect_application(Collector *collector, Expr e)
{
    Dag *dag = collector->dag;
    if (e->primitive == PRIMITIVE(EXP))
        return collect_exp(collector, e->operands[0]);
    Expr exponentials = expr_as_exponentials(dag, e);
    return exponentials == e ? single(dag, e, expr_integer(dag, 1))
                             : collect(collector, exponentials);
}

static Terms collect_dependent(Collector *collector, Expr e)
{
    switch (e->kind) {
    case EXPR_SUM:
        return collect_sum(collector, e);
    case EXPR_PRODUCT:
        return collect_product(collector, e);
    case EXPR_APPLY:
        return collect_application(collector, e);
    default:
        return single(collector->dag, e, expr_integer(collector->dag, 1));
    }
}

static Terms collect(Collector *collector, Expr e)
{
    Dag *dag = collector->dag;
    Terms *terms = g_hash_table_lookup(collector->results, e);
    if (terms)
        return *terms;
    Terms result = expr_depends_on(e, collector->variable) ? collect_dependent(collector, e)
                                                           : single(dag, expr_integer(dag, 1), e);
    g_hash_table_insert(collector->results, (gpointer)e, g_memdup2(&result, sizeof result));
    return result;
}

bool terms_in(Terms *terms, Dag *dag, Expr e, Expr variable)
{
    g_autoptr(GHashTable) results = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    Collector collector = {dag, variable, results, PRODUCTS_LIMIT};
    *terms = collect(&collector, e);
    return collector.work >= 0 && expr_is_valid(e);
}

/* The exponent of `variable` in a kernel that is a power of it; else NULL. */
static Expr pure_power(Dag *dag, Expr kernel, Expr variable)
{
    if (kernel == variable || expr_is_one(kernel))
        return expr_integer(dag, kernel == variable);
    bool is_power =
        kernel->kind == EXPR_PRODUCT && kernel->count == 1 && kernel->operands[0] == variable;
    return is_power ? expr_rational(dag, kernel->weights) : NULL;
}

bool terms_polynomial(Expr *coefficients, Dag *dag, Expr e, Expr variable, ulong degree)
{
    Terms terms;
    if (!terms_in(&terms, dag, e, variable))
        return false;
    for (ulong k = 0; k <= degree; k++)
        coefficients[k] = expr_integer(dag, 0);
    for (size_t i = 0; i < terms.count; i++) {
        Expr power = pure_power(dag, terms.items[i].kernel, variable);
        ulong k;
        if (!power || !is_natural(&k, power->value, degree))
            return false;
        coefficients[k] = terms.items[i].coefficient;
    }
    return true;
}

Expr affine_root(Dag *dag, const Expr c[2])
{
    Expr root = expr_neg(dag, expr_div(dag, c[0], c[1]));
    Expr lowest = expr_has(root, HAS_SINGULARITY) ? factored_if_cheap(dag, root) : root;
    return expr_has(lowest, HAS_SINGULARITY) ? root : lowest;
}

KernelParts kernel_parts(Dag *dag, Expr kernel, Expr z)
{
    Expr zero = expr_integer(dag, 0), c[3];
    ExprParts factors = expr_factors(dag, kernel);
    KernelParts parts = {zero, zero, zero, expr_rational(dag, factors.constant)};
    for (size_t i = 0; i < factors.count; i++) {
        Expr factor = expr_power(dag, factors.items[i], factors.weights + i);
        if (factors.items[i] == z) {
            parts.power = expr_rational(dag, factors.weights + i);
        } else if (expr_is_application(factor, PRIMITIVE(EXP)) &&
                   terms_polynomial(c, dag, factor->operands[0], z, 2) && expr_is_zero(c[0])) {
            parts.linear = expr_add(dag, parts.linear, c[1]);
            parts.quadratic = expr_add(dag, parts.quadratic, c[2]);
        } else {
            parts.rest = expr_mul(dag, parts.rest, factor);
        }
    }
    return parts;
}

Expr random_part(Dag *dag, Expr e)
{
    ExprParts terms = expr_terms(dag, e);
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    for (size_t i = 0; i < terms.count; i++) {
        if (expr_has(terms.items[i], HAS_RANDOM))
            array_push(kept, expr_scale(dag, terms.weights + i, terms.items[i]));
    }
    return sum_of_array(dag, kept);
}
