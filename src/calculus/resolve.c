/* Evaluating what a case leaves pending: g, expectations, true derivatives and `at`. */
#include "calculus/derived_parts.h"
#include "calculus/requirement.h"
#include "expr/transform.h"

typedef struct {
    Derived *derived;
    Calculus *calculus;
    bool in_gradient_line;
    Quantity sources;        /* gathers the obstacle, domain and switches of all that is used */
    GPtrArray *partial;      /* the nodes that are not finite everywhere */
    GHashTable *derivatives; /* from a pending derivative's body to its Quantity */
} Resolver;

static const Quantity *resolve(Derived *derived, ExprList expressions, Domain domain,
                               bool in_gradient_line);

static bool is_resolved(Expr e) { return !expr_has(e, HAS_PENDING | HAS_EXPECT); }

static Expr value_from(Resolver *resolver, Expr node, const Quantity *source, size_t index)
{
    Dag *dag = resolver->calculus->dag;
    Quantity *sources = &resolver->sources;
    if (!sources->obstacle) {
        sources->domain = domain_join(dag, sources->domain, source->domain);
        sources->obstacle = source->obstacle;
    }
    if (source->obstacle || source->domain.count > 0)
        array_push(resolver->partial, node);
    quantity_rely_on(dag, sources, source);
    return source->obstacle ? expr_failed(dag) : source->values.items[index];
}

static Expr stand_in_for_g(ExprMap *map, Expr node, void *context)
{
    (void)map;
    const ExprList *symbols = context;
    if (node->kind == EXPR_VARIABLE && node->role == ROLE_GRADIENT)
        return symbols->items[node->index];
    bool binds_g =
        node->kind == EXPR_EXPECT || node->kind == EXPR_DERIVATIVE || node->kind == EXPR_AT;
    return binds_g || !expr_has(node, HAS_PENDING) ? node : NULL;
}

static const Quantity *resolve_mean(Resolver *resolver, Expr body)
{
    Derived *derived = resolver->derived;
    Calculus *calculus = resolver->calculus;
    Dag *dag = calculus->dag;
    ExprList symbols = batch_symbols(derived);
    g_autoptr(ExprMap) map = expr_map_new(dag, stand_in_for_g, &symbols);
    Expr h = derived_model(derived)->batch > 1 ? expr_map_apply(map, body) : body;
    Quantity inner = *quantity_off_its_switches(
        calculus, resolve(derived, EXPR_LIST(dag, h), (Domain){0}, resolver->in_gradient_line));
    Domain domain =
        domain_join(dag, resolver->sources.domain,
                    domain_reread(dag, inner.domain, FAILURE_INFINITE, FAILURE_UNKNOWN));
    if (inner.obstacle)
        return quantity_obstacle(dag, inner.obstacle, domain);
    if (h == body)
        return quantity_of_means(calculus,
                                 means_of(calculus, inner.values, domain, "the expectation"));
    if (expr_has(h, HAS_RANDOM))
        return quantity_obstacle(dag, "a batch's g shares no draw with other random variables",
                                 domain);
    return batch_mean(derived, inner.values.items[0], symbols, domain);
}

/* |g|^2, or with `centred` |g - E g|^2, as the language builds them; NULL if `body` has no g. */
static Expr squared_gradient(Dag *dag, Expr body, size_t count, bool centred)
{
    ExprList variables = expr_free_variables(dag, (ExprList){&body, 1});
    g_autoptr(GPtrArray) squares = g_ptr_array_new();
    for (size_t i = 0; i < variables.count; i++) {
        Expr g = variables.items[i];
        if (g->role == ROLE_GRADIENT)
            array_push(squares,
                       expr_power_si(dag, centred ? expr_sub(dag, g, expr_expect(dag, g)) : g, 2));
    }
    return squares->len == count ? sum_of_array(dag, squares) : NULL;
}

static Expr resolve_expectation(Resolver *resolver, Expr node)
{
    Expr body = node->operands[0];
    if (body == derived_model(resolver->derived)->loss)
        return value_from(resolver, node, derived_objective(resolver->derived), 0);
    if (body->kind == EXPR_VARIABLE && body->role == ROLE_GRADIENT)
        return value_from(resolver, node, derived_mean_gradient(resolver->derived), body->index);
    Dag *dag = resolver->calculus->dag;
    size_t count = resolver->calculus->parameters.count;
    if (body == squared_gradient(dag, body, count, false))
        return value_from(resolver, node, derived_second_moment(resolver->derived), 0);
    if (body == squared_gradient(dag, body, count, true))
        return value_from(resolver, node, derived_variance(resolver->derived), 0);
    return value_from(resolver, node, resolve_mean(resolver, body), 0);
}

static Expr resolve_derivative(Resolver *resolver, Expr node)
{
    Derived *derived = resolver->derived;
    const Model *model = derived_model(derived);
    Expr body = node->operands[0], objective = expr_expect(model->dag, model->loss);
    size_t column = node->operands[1]->index;
    if (resolver->in_gradient_line && body == model->loss)
        return value_from(resolver, node, derived_loss_gradient(derived), column);
    if (body == objective)
        return value_from(resolver, node, derived_gradient(derived), column);
    if (body->kind == EXPR_DERIVATIVE && body->operands[0] == objective)
        return value_from(resolver, node, derived_hessian(derived),
                          body->operands[1]->index * model->parameters.count + column);
    const Quantity *derivative = g_hash_table_lookup(resolver->derivatives, body);
    if (!derivative) {
        const Quantity *inner = resolve(derived, EXPR_LIST(model->dag, body),
                                        resolver->sources.domain, resolver->in_gradient_line);
        derivative = quantity_derivative(resolver->calculus, inner, false);
        g_hash_table_insert(resolver->derivatives, (gpointer)body, (gpointer)derivative);
    }
    return value_from(resolver, node, derivative, column);
}

static Expr resolve_at(Resolver *resolver, ExprMap *map, Expr node)
{
    Calculus *calculus = resolver->calculus;
    Dag *dag = calculus->dag;
    g_autofree Expr *coordinates = g_new(Expr, node->count);
    for (size_t i = 1; i < node->count; i++)
        coordinates[i - 1] = expr_map_apply(map, node->operands[i]);
    ExprList point = {coordinates, node->count - 1};
    Quantity there = *quantity_off_its_switches(
        calculus, resolve(resolver->derived, EXPR_LIST(dag, node->operands[0]), (Domain){0},
                          resolver->in_gradient_line));
    there.domain = domain_settle(calculus, NULL,
                                 domain_substitute(dag, there.domain, calculus->parameters, point));
    there.values = expr_substitute_all(dag, there.values, calculus->parameters, point);
    return value_from(resolver, node, &there, 0);
}

static Expr resolve_draw(Resolver *resolver, Expr node)
{
    const Quantity *g =
        derived_model(resolver->derived)->batch > 1
            ? quantity_obstacle(resolver->calculus->dag,
                                "with a batch, g is known only under E and Var", (Domain){0})
            : derived_sample_gradient(resolver->derived);
    return value_from(resolver, node, g, node->index);
}

static Expr resolve_node(ExprMap *map, Expr node, void *context)
{
    Resolver *resolver = context;
    if (is_resolved(node))
        return node;
    switch (node->kind) {
    case EXPR_VARIABLE:
        return resolve_draw(resolver, node);
    case EXPR_EXPECT:
        return resolve_expectation(resolver, node);
    case EXPR_DERIVATIVE:
        return resolve_derivative(resolver, node);
    case EXPR_AT:
        return resolve_at(resolver, map, node);
    default:
        return NULL;
    }
}

static bool ends_search(Expr e)
{
    return is_resolved(e) || e->kind == EXPR_EXPECT || e->kind == EXPR_DERIVATIVE ||
           e->kind == EXPR_AT;
}

static bool has_partial(const Resolver *resolver, ExprList roots)
{
    g_autoptr(GPtrArray) nodes = expr_nodes(roots, ends_search);
    for (guint i = 0; i < nodes->len; i++) {
        if (g_ptr_array_find(resolver->partial, nodes->pdata[i], NULL))
            return true;
    }
    return false;
}

/* A branch that is not taken need not be defined. */
static bool has_partial_branch(const Resolver *resolver, ExprList roots)
{
    g_autoptr(GPtrArray) nodes = expr_nodes(roots, is_resolved);
    for (guint i = 0; i < nodes->len; i++) {
        Expr node = nodes->pdata[i];
        if (node->kind == EXPR_SELECT && has_partial(resolver, (ExprList){node->operands + 1, 3}))
            return true;
    }
    return false;
}

/* Whether an infinite mean makes the first expression +inf, and leaves the others finite. */
static bool passes_infinity_on(const Resolver *resolver, ExprList expressions)
{
    if (expressions.count == 0 ||
        has_partial(resolver, (ExprList){expressions.items + 1, expressions.count - 1}))
        return false;
    ExprParts terms = expr_terms(resolver->calculus->dag, expressions.items[0]);
    for (size_t i = 0; i < terms.count; i++) {
        bool is_added = fmpq_sgn(terms.weights + i) > 0 && ends_search(terms.items[i]);
        if (!is_added && has_partial(resolver, (ExprList){terms.items + i, 1}))
            return false;
    }
    return true;
}

static void resolve_domain(Resolver *resolver, ExprMap *map, Domain domain)
{
    Calculus *calculus = resolver->calculus;
    Quantity *sources = &resolver->sources;
    for (size_t i = 0; i < domain.count && !sources->obstacle;) {
        size_t end = i + 1;
        while (end < domain.count && is_resolved(domain.items[i].value) &&
               is_resolved(domain.items[end].value))
            end++;
        g_autofree Requirement *run = g_memdup2(domain.items + i, (end - i) * sizeof(Requirement));
        run->value = expr_map_apply(map, run->value);
        Domain settled = domain_settle(calculus, assume_domain(calculus, NULL, sources->domain),
                                       (Domain){run, end - i});
        if (!sources->obstacle)
            sources->domain = domain_join(calculus->dag, sources->domain, settled);
        i = end;
    }
}

static ExprList with_domain_values(Dag *dag, ExprList expressions, Domain domain)
{
    Expr *items = DAG_NEW(dag, Expr, expressions.count + domain.count);
    for (size_t i = 0; i < expressions.count + domain.count; i++)
        items[i] = i < expressions.count ? expressions.items[i]
                                         : domain.items[i - expressions.count].value;
    return (ExprList){items, expressions.count + domain.count};
}

static const Quantity *resolve(Derived *derived, ExprList expressions, Domain domain,
                               bool in_gradient_line)
{
    Calculus *calculus = derived_calculus(derived);
    Dag *dag = calculus->dag;
    g_autoptr(GPtrArray) partial = g_ptr_array_new();
    g_autoptr(GHashTable) derivatives = g_hash_table_new(NULL, NULL);
    Resolver resolver = {derived, calculus, in_gradient_line, {0}, partial, derivatives};
    g_autoptr(ExprMap) map = expr_map_new(dag, resolve_node, &resolver);
    resolve_domain(&resolver, map, domain);
    Expr *values = DAG_NEW(dag, Expr, expressions.count);
    for (size_t i = 0; i < expressions.count; i++)
        values[i] = expr_map_apply(map, expressions.items[i]);

    Domain whole = resolver.sources.domain;
    bool is_guarded = partial->len > 0 &&
                      has_partial_branch(&resolver, with_domain_values(dag, expressions, domain));
    if (is_guarded)
        whole = domain_reread(dag, whole, FAILURE_UNDEFINED, FAILURE_UNKNOWN);
    if (partial->len > 0 && (is_guarded || !passes_infinity_on(&resolver, expressions)))
        whole = domain_reread(dag, whole, FAILURE_INFINITE, FAILURE_UNKNOWN);
    if (resolver.sources.obstacle)
        return quantity_obstacle(dag, resolver.sources.obstacle, whole);
    Quantity *quantity = quantity_new(calculus, (ExprList){values, expressions.count}, whole);
    quantity_rely_on(dag, quantity, &resolver.sources);
    return quantity;
}

const Quantity *derived_resolve(Derived *derived, ExprList expressions, Domain domain)
{
    return resolve(derived, expressions, domain, false);
}

const Quantity *resolve_gradient_line(Derived *derived)
{
    const Model *model = derived_model(derived);
    Quantity *g = quantity_off_its_switches(
        derived_calculus(derived), resolve(derived, model->gradient, model->gradient_domain, true));
    g->domain = domain_reread(model->dag, g->domain, FAILURE_INFINITE, FAILURE_UNDEFINED);
    return g;
}
