#include "proof/inequality/integration.h"

#include "calculus/calculus.h"
#include "enclose/enclose.h"
#include "expr/transform.h"
#include "law/gaussian.h"
#include "proof/ledger.h"

enum {
    QUADRATURE_POINTS = 300,
    QUADRATURE_BITS = 28,
    INTEGRATION_WORK = 300,
    CONSTANT_EFFORT_LIMIT = 1500000
};

static void append_end(GString *key, const arf_t end)
{
    char *text = arf_dump_str(end);
    g_string_append_printf(key, ",%s", text);
    flint_free(text);
}

int64_t mean_effort(const Scope *scope, Expr mean)
{
    Laws laws = scope->model->laws;
    Expr reduced = gaussian_reduce(scope->dag, laws, mean);
    g_autoptr(GPtrArray) nodes = expr_nodes((ExprList){&reduced, 1}, NULL),
                         used = g_ptr_array_new();
    int64_t effort = 1;
    for (guint i = 0; i < nodes->len; i++) {
        Expr x = nodes->pdata[i];
        const Law *law =
            x->kind == EXPR_VARIABLE && x->role == ROLE_RANDOM ? laws_find(laws, x, NULL) : NULL;
        if (!law || g_ptr_array_find(used, law, NULL))
            continue;
        g_ptr_array_add(used, (gpointer)law);
        effort *= law->kind == LAW_TABLE    ? (int64_t)law->table->rows
                  : law->kind == LAW_FINITE ? (int64_t)law->probabilities.count
                                            : QUADRATURE_POINTS;
        effort = MIN(effort, INT32_MAX);
    }
    return effort;
}

bool has_quadrature(const Scope *scope, Expr e)
{
    g_autoptr(GPtrArray) nodes = expr_nodes((ExprList){&e, expr_has(e, HAS_EXPECT)}, NULL);
    for (guint i = 0; i < nodes->len; i++) {
        Expr x = nodes->pdata[i];
        const Law *law = x->kind == EXPR_VARIABLE && x->role == ROLE_RANDOM
                             ? laws_find(scope->model->laws, x, NULL)
                             : NULL;
        if (law && law->kind != LAW_FINITE && law->kind != LAW_TABLE)
            return true;
    }
    return false;
}

bool is_affordable_constant(const Scope *scope, Expr constant)
{
    return !expr_has(constant, HAS_EXPECT) ||
           mean_effort(scope, constant) * (int64_t)size_of(constant) <= CONSTANT_EFFORT_LIMIT;
}

const Interval *integrate_on_box(const Scope *scope, Expr mean, ExprList variables,
                                 const Interval *box)
{
    g_autoptr(GString) key = g_string_new(NULL);
    g_string_printf(key, "%u", (unsigned)mean->id);
    for (size_t i = 0; i < variables.count; i++) {
        append_end(key, box[i].lo);
        append_end(key, box[i].hi);
    }
    Interval *range = g_hash_table_lookup(scope->means, key->str);
    if (range)
        return range;
    range = dag_intervals(scope->dag, 1);
    g_autoptr(Encloser) encloser =
        encloser_new(scope->dag, scope->model->laws, variables, (ExprList){&mean, 1});
    encloser_set_deadline(encloser, scope->deadline);
    encloser_set_accuracy(encloser, QUADRATURE_BITS);
    encloser_run(encloser, range, box, RANGE_PRECISION);
    g_hash_table_insert(scope->means, g_strdup(key->str), range);
    *scope->work += mean->kind == EXPR_EXPECT ? INTEGRATION_WORK : 0;
    return range;
}
