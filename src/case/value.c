#include "case/value.h"

#include "case/limits.h"
#include "expr/transform.h"

bool site_spend(const Site *site, size_t operations)
{
    *site->operations -= (int64_t)MIN(operations, (size_t)CASE_OPERATION_LIMIT + 1);
    if (deadline_passed(site->deadline))
        return SITE_FAIL(site, "the time limit was reached while this was read");
    if (*site->operations >= 0)
        return true;
    SITE_FAIL(site, "written out, the case is past the size limit of %d operations",
              CASE_OPERATION_LIMIT);
    return suggest(site->error, "average over data with 'random', not with a long sum");
}

Value *value_new(const Site *site, size_t rows, size_t columns)
{
    if (!site_spend(site, rows * columns))
        return NULL;
    Value *value = dag_alloc(site->dag, sizeof(Value) + rows * columns * sizeof(Scalar));
    value->rows = rows;
    value->columns = columns;
    return value;
}

Value *value_of_scalar(const Site *site, Scalar scalar)
{
    Value *value = value_new(site, 1, 1);
    if (value)
        value->items[0] = scalar;
    return value;
}

Value *value_of_expr(const Site *site, Expr e) { return value_of_scalar(site, scalar_of(e)); }

Value *value_of_list(const Site *site, ExprList list)
{
    Value *value = value_new(site, list.count, 1);
    for (size_t i = 0; value && i < list.count; i++)
        value->items[i].value = list.items[i];
    return value;
}

Value *value_broadcast(const Site *site, const Value *const *operands, size_t count)
{
    const Value *shape = operands[0];
    for (size_t i = 1; i < count; i++) {
        if (value_is_scalar(shape))
            shape = operands[i];
        else if (!value_is_scalar(operands[i]) && !value_same_shape(shape, operands[i]))
            return SITE_FAIL(site, "the shapes in %s do not match: %s and %s",
                             place_brief(site->dag, site->place),
                             value_shape_text(site->dag, shape),
                             value_shape_text(site->dag, operands[i]));
    }
    if (!site_spend(site, value_count(shape) * (count - 1)))
        return NULL;
    return value_new(site, shape->rows, shape->columns);
}

const char *value_shape_text(Dag *dag, const Value *value)
{
    if (value_is_matrix(value))
        return dag_printf(dag, "a %zu×%zu matrix", value->rows, value->columns);
    return value_is_scalar(value) ? "a scalar"
                                  : dag_printf(dag, "a vector of length %zu", value->rows);
}

ExprList value_expressions(Dag *dag, const Value *value)
{
    Expr *items = DAG_NEW(dag, Expr, value_count(value));
    for (size_t i = 0; i < value_count(value); i++)
        items[i] = value->items[i].value;
    return (ExprList){items, value_count(value)};
}

static guint requirement_hash(gconstpointer item) { return ((const Requirement *)item)->value->id; }

static gboolean requirement_equal(gconstpointer first, gconstpointer second)
{
    const Requirement *a = first, *b = second;
    return a->value == b->value && a->signs == b->signs && a->failure == b->failure;
}

/* Takes time linear in the distinct domains, where a chain of domain_join would be quadratic. */
static bool unite(const Site *site, Domain *united, const Scalar *operands, size_t count)
{
    g_autoptr(GHashTable) domains = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) seen = g_hash_table_new(requirement_hash, requirement_equal);
    g_autoptr(GArray) kept = g_array_new(false, false, sizeof(Requirement));
    for (size_t i = 0; i < count; i++) {
        Domain domain = operands[i].domain;
        if (domain.count == 0 || !g_hash_table_add(domains, (void *)domain.items))
            continue;
        if (!site_spend(site, domain.count))
            return false;
        for (size_t j = 0; j < domain.count; j++)
            if (g_hash_table_add(seen, (void *)&domain.items[j]))
                g_array_append_val(kept, domain.items[j]);
    }
    if (kept->len > united->count) {
        Requirement *items = DAG_NEW(site->dag, Requirement, kept->len);
        memcpy(items, kept->data, kept->len * sizeof *items);
        *united = (Domain){items, kept->len};
    }
    return true;
}

Scalar scalar_from(const Site *site, Expr value, const Scalar *operands, size_t count)
{
    Scalar result = scalar_of(value);
    for (size_t i = 0; i < count; i++)
        result.averaged |= operands[i].averaged;
    for (size_t i = 0; i < count; i++) {
        Domain domain = operands[i].domain;
        if (result.domain.count == 0) {
            result.domain = domain;
        } else if (domain.count > 0 && domain.items != result.domain.items) {
            if (!unite(site, &result.domain, operands, count))
                result.value = expr_failed(site->dag);
            break;
        }
    }
    return result;
}

static Scalar with_requirement(const Site *site, Scalar scalar, Requirement requirement)
{
    if (requirement.value->kind == EXPR_FAILED)
        return scalar_of(requirement.value);
    Requirement *item = DAG_NEW(site->dag, Requirement, 1);
    *item = requirement;
    return scalar_from(site, scalar.value, (Scalar[]){scalar, {.domain = {item, 1}}}, 2);
}

Scalar scalar_require(const Site *site, Scalar scalar, Expr test, Signs signs, Place subject,
                      const char *condition)
{
    /* A test that is itself undefined has already failed an earlier requirement. */
    if (test->kind == EXPR_UNDEFINED || (expr_is_valid(test) && signs_within(test->signs, signs)))
        return scalar;
    const char *reason =
        dag_printf(site->dag, "%s needs %s %s", place_brief(site->dag, site->place),
                   place_brief(site->dag, subject), condition);
    return with_requirement(site, scalar, (Requirement){test, signs, FAILURE_UNDEFINED, reason});
}

Scalar scalar_partial(const Site *site, Scalar scalar)
{
    if (!expr_has(scalar.value, HAS_EXPECT | HAS_PENDING))
        return scalar;
    Requirement exists = {scalar.value, SIGNS_ANY, FAILURE_UNKNOWN,
                          "an expectation or a derivative that cancels must still exist"};
    return with_requirement(site, scalar, exists);
}

/* What the values hold, and so what is checked to exist when they are resolved. */
static GHashTable *nodes_of(const Scalar *scalars, size_t count)
{
    g_autofree Expr *roots = g_new(Expr, count);
    for (size_t i = 0; i < count; i++)
        roots[i] = scalars[i].value;
    g_autoptr(GPtrArray) nodes = expr_nodes((ExprList){roots, count}, NULL);
    GHashTable *set = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < nodes->len; i++)
        g_hash_table_add(set, nodes->pdata[i]);
    return set;
}

bool value_domain(const Site *site, Domain *domain, const Value *const *values, size_t count)
{
    g_autoptr(GArray) all = g_array_new(false, false, sizeof(Scalar));
    for (size_t i = 0; i < count; i++)
        g_array_append_vals(all, values[i]->items, (guint)value_count(values[i]));
    const Scalar *scalars = (const Scalar *)(void *)all->data;
    Domain united = {0};
    if (!unite(site, &united, scalars, all->len))
        return false;

    g_autoptr(GHashTable) present = NULL;
    Requirement *items = DAG_NEW(site->dag, Requirement, united.count);
    *domain = (Domain){items, 0};
    for (size_t i = 0; i < united.count; i++) {
        Requirement item = united.items[i];
        if (item.signs == SIGNS_ANY && !present)
            present = nodes_of(scalars, all->len);
        if (item.signs != SIGNS_ANY || !g_hash_table_contains(present, item.value))
            items[domain->count++] = item;
    }
    if (domain->count > CASE_REQUIREMENT_LIMIT)
        return SITE_FAIL(site,
                         "this is past the limit of %d logarithms, divisions and roots that "
                         "may be undefined",
                         CASE_REQUIREMENT_LIMIT);
    return true;
}
