#include "search/inequality/monomials.h"

#include "calculus/calculus.h"

enum { MONOMIAL_LIMIT = 256, PRUNING_LIMIT = 130, DEGREE_LIMIT = 24 };

/* Bounds on the degree in each variable, and on the total in the constrained and the free ones. */
typedef struct {
    Dag *dag;
    ExprList variables;
    size_t constrained;
    slong *most, least_total[2], most_total[2];
    GPtrArray *found;
} Window;

static bool measure(Window *window, Expr monomial)
{
    ExprParts factors = expr_factors(window->dag, monomial);
    slong total[2] = {0, 0};
    for (size_t j = 0; j < factors.count; j++) {
        size_t i = 0;
        while (i < window->variables.count && window->variables.items[i] != factors.items[j])
            i++;
        ulong degree;
        if (i == window->variables.count || !is_natural(&degree, factors.weights + j, DEGREE_LIMIT))
            return false;
        window->most[i] = MAX(window->most[i], (slong)degree);
        total[i >= window->constrained] += (slong)degree;
    }
    for (int kind = 0; kind < 2; kind++) {
        window->least_total[kind] = MIN(window->least_total[kind], total[kind]);
        window->most_total[kind] = MAX(window->most_total[kind], total[kind]);
    }
    return true;
}

/* Degrees are doubled, so that they compare with those of the polynomial. */
static void enumerate(Window *window, size_t first, Expr monomial, slong constrained, slong free)
{
    if (window->found->len > MONOMIAL_LIMIT || constrained > window->most_total[0] ||
        free > window->most_total[1])
        return;
    if (free >= window->least_total[1])
        array_push(window->found, monomial);
    for (size_t i = first; i < window->variables.count; i++) {
        bool is_free = i >= window->constrained;
        if ((is_free ? free : constrained) + 2 > window->most_total[is_free])
            continue;
        Expr longer = monomial;
        for (slong degree = 2; degree <= (is_free ? window->most[i] : window->most_total[0]);
             degree += 2) {
            longer = expr_mul(window->dag, longer, window->variables.items[i]);
            enumerate(window, i + 1, longer, constrained + (is_free ? 0 : degree),
                      free + (is_free ? degree : 0));
        }
    }
}

/* A monomial whose square is no term, and no product of two others, has a zero row. */
static bool prune(Dag *dag, GPtrArray *found, ExprParts terms)
{
    g_autoptr(GHashTable) reachable = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < terms.count; i++)
        g_hash_table_add(reachable, (gpointer)terms.items[i]);
    if (!fmpq_is_zero(terms.constant))
        g_hash_table_add(reachable, (gpointer)expr_integer(dag, 1));
    for (guint i = 0; i < found->len; i++) {
        for (guint j = 0; j < i; j++)
            g_hash_table_add(reachable, (gpointer)expr_mul(dag, found->pdata[i], found->pdata[j]));
    }
    guint before = found->len;
    for (guint i = before; i-- > 0;) {
        if (!g_hash_table_contains(reachable, expr_power_si(dag, found->pdata[i], 2)))
            g_ptr_array_remove_index(found, i);
    }
    return found->len < before;
}

ExprList half_monomials(Dag *dag, Expr polynomial, ExprList variables, size_t constrained)
{
    g_autofree slong *most = g_new0(slong, variables.count + 1);
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    Window window = {dag, variables, constrained, most, {WORD_MAX, WORD_MAX}, {0, 0}, found};
    ExprParts terms = expr_terms(dag, polynomial);
    for (size_t i = 0; i < terms.count + !fmpq_is_zero(terms.constant); i++) {
        if (!measure(&window, i < terms.count ? terms.items[i] : expr_integer(dag, 1)))
            return (ExprList){0};
    }
    window.most_total[0] += window.most_total[0] % 2;
    enumerate(&window, 0, expr_integer(dag, 1), 0, 0);
    bool may_prune = constrained == 0 && window.most_total[1] > 2;
    if (found->len > (may_prune ? PRUNING_LIMIT : MONOMIAL_LIMIT))
        return (ExprList){0};
    while (may_prune)
        may_prune = prune(dag, found, terms);
    return expr_list_of(dag, found);
}
