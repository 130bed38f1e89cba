/* Sums whose parts are bounded one at a time. */
#include "expr/transform.h"
#include "search/inequality/bound.h"
#include "search/inequality/probe.h"
#include "search/inequality/search.h"
#include "search/inequality/shape.h"
#include "search/inequality/system.h"
#include "search/short_numbers.h"

#include <math.h>

enum { GROUP_LIMIT = 400, BALANCE_SIZE_LIMIT = 4000 };

static const double PART_TOLERANCE = 1e-7;

/* Sets aside each group less its lower bound, but for the one at `kept`. */
static const Proof *by_bounding(Search *search, const Task *task, const Groups *groups, guint kept)
{
    Dag *dag = search->dag;
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    for (guint i = 0; i < groups->keys->len; i++) {
        Expr sum = groups_sum(dag, groups, i);
        if (i == kept || !expr_has(sum, HAS_VARIABLE))
            continue;
        int percent = 200 / (int)MIN(groups->keys->len - i + 1, 4);
        Expr least = least_on_share(search, &task->scope, sum, PART_TOLERANCE, percent);
        if (!least)
            return NULL;
        array_push(parts, expr_sub(dag, sum, least));
    }
    return parts->len ? attempt(search, task, "sum", expr_list_of(dag, parts)) : NULL;
}

static Expr representative(GHashTable *parents, Expr variable)
{
    for (Expr parent; (parent = g_hash_table_lookup(parents, variable));)
        variable = parent;
    return variable;
}

/* Parts that share no variable lose nothing by being bounded apart. */
const Proof *by_components(Search *search, const Task *task)
{
    Dag *dag = search->dag;
    ExprList summands = expr_summands(dag, task->e);
    g_autoptr(GHashTable) parents = g_hash_table_new(NULL, NULL);
    g_autofree Expr *members = g_new0(Expr, summands.count + 1);
    for (size_t i = 0; i < summands.count; i++) {
        ExprList variables = variables_of(dag, summands.items[i]);
        for (size_t j = 0; j < variables.count; j++) {
            Expr root = representative(parents, variables.items[j]);
            if (members[i] && root != members[i])
                g_hash_table_insert(parents, (gpointer)root, (gpointer)members[i]);
            members[i] = members[i] ? members[i] : root;
        }
    }
    g_auto(Groups) groups = groups_new();
    for (size_t i = 0; i < summands.count; i++) {
        if (members[i])
            groups_add(&groups, representative(parents, members[i]), summands.items[i]);
    }
    if (groups.keys->len < 2 || groups.keys->len > GROUP_LIMIT)
        return NULL;
    guint largest = 0;
    for (guint i = 1; i < groups.keys->len; i++) {
        if (size_of(groups_sum(dag, &groups, i)) > size_of(groups_sum(dag, &groups, largest)))
            largest = i;
    }
    return by_bounding(search, task, &groups, largest);
}

/* A group h(u), for a linear form u in several variables, and its derivatives where e is least. */
typedef struct {
    Expr form, slope;
    double curvature;
} Ridge;

static bool is_linear_form(Expr e)
{
    for (size_t i = 0; e->kind == EXPR_SUM && i < e->count; i++) {
        if (e->operands[i]->kind != EXPR_VARIABLE)
            return false;
    }
    return e->kind == EXPR_SUM;
}

static Ridge ridge_at(const Scope *scope, Expr form, Expr group, const Minimum *minimum,
                      ExprList point)
{
    Dag *dag = scope->dag;
    Expr name = scope_fresh_variable(scope, group);
    Expr at = expr_substitute(dag, form, minimum->variables, point);
    Expr first = expr_derivative(dag, abstracted(dag, group, form, name), name);
    double slope = approximate(scope, expr_replace(dag, first, name, at));
    double curvature =
        approximate(scope, expr_replace(dag, expr_derivative(dag, first, name), name, at));
    Expr near = simplest_near(dag, slope, 1e-7 * fmax(fabs(slope), 0.01));
    return (Ridge){form, expr_is_valid(near) ? near : expr_integer(dag, 0), fabs(curvature)};
}

static int by_falling_curvature(gconstpointer a, gconstpointer b)
{
    double x = ((const Ridge *)a)->curvature, y = ((const Ridge *)b)->curvature;
    return (x < y) - (x > y);
}

/* Changes the slopes of the most curved ridges so that `linear`, plus each slope times its form, is
 * free of the variables `flat`. */
static void balance(Dag *dag, GArray *ridges, Expr linear, ExprList flat)
{
    slong columns = (slong)ridges->len;
    for (slong j = 0; j < columns; j++) {
        const Ridge *ridge = &g_array_index(ridges, Ridge, j);
        linear = expr_add(dag, linear, expr_mul(dag, ridge->slope, ridge->form));
    }
    fmpq_mat_t system;
    fmpq_mat_init(system, (slong)flat.count, columns + 1);
    for (size_t i = 0; i < flat.count; i++) {
        for (slong j = 0; j <= columns; j++) {
            Expr form = j < columns ? g_array_index(ridges, Ridge, j).form : linear;
            fmpq_set(fmpq_mat_entry(system, (slong)i, j),
                     expr_derivative(dag, form, flat.items[i])->value);
        }
    }
    ExprList changes = basic_solution(dag, system);
    fmpq_mat_clear(system);
    for (guint j = 0; j < ridges->len; j++) {
        Ridge *ridge = &g_array_index(ridges, Ridge, j);
        ridge->slope = expr_sub(dag, ridge->slope, changes.items[j]);
    }
}

static void add_by_variable(Dag *dag, Groups *groups, Expr linear)
{
    ExprParts terms = expr_terms(dag, linear);
    for (size_t i = 0; i < terms.count; i++)
        groups_add(groups, terms.items[i], expr_scale(dag, terms.weights + i, terms.items[i]));
}

/* Moves linear terms between the groups so that all are least at one point. For a convex sum this
 * is Fenchel's duality, and loses nothing. */
static void align_minima(Search *search, const Task *task, Groups *groups)
{
    Dag *dag = search->dag;
    bool has_ridge = false;
    for (guint i = 0; i < groups->keys->len; i++)
        has_ridge = has_ridge || is_linear_form(groups->keys->pdata[i]);
    if (!has_ridge)
        return;
    Minimum minimum = search_minimum(search, &task->scope, task->e);
    ExprList point = minimum_point(dag, &minimum, 1e-12);
    g_autoptr(GArray) ridges = g_array_new(FALSE, FALSE, sizeof(Ridge));
    g_autoptr(GPtrArray) flat = g_ptr_array_new(), linear = g_ptr_array_new();
    for (size_t i = 0; i < minimum.variables.count; i++)
        array_push(flat, minimum.variables.items[i]);
    for (guint i = 0; i < groups->keys->len; i++) {
        Expr key = groups->keys->pdata[i], sum = groups_sum(dag, groups, i);
        if (is_linear_form(key))
            g_array_append_vals(ridges,
                                (Ridge[]){ridge_at(&task->scope, key, sum, &minimum, point)}, 1);
        else if (affine_variable(sum) && !scope_mentions(&task->scope, key))
            array_push(linear, sum);
        else
            g_ptr_array_remove(flat, (gpointer)key);
    }
    g_array_sort(ridges, by_falling_curvature);
    if (flat->len && flat->len * ridges->len <= BALANCE_SIZE_LIMIT)
        balance(dag, ridges, sum_of_array(dag, linear), expr_list_of(dag, flat));
    for (guint j = 0; j < ridges->len; j++) {
        const Ridge *ridge = &g_array_index(ridges, Ridge, j);
        Expr moved = expr_mul(dag, ridge->slope, ridge->form);
        groups_add(groups, ridge->form, expr_neg(dag, moved));
        add_by_variable(dag, groups, moved);
    }
}

static const Proof *by_ridge_groups(Search *search, const Task *task)
{
    ExprList summands = expr_summands(search->dag, task->e);
    g_auto(Groups) groups = groups_new();
    for (size_t i = 0;
         i < summands.count && search_spend(search, 4 * (int64_t)size_of(summands.items[i])); i++) {
        Expr term = summands.items[i], key = sole_argument(&task->scope, term);
        if (expr_has(term, HAS_VARIABLE))
            groups_add(&groups, key ? key : term, term);
    }
    if (groups.keys->len < 2 || groups.keys->len > GROUP_LIMIT || search_is_spent(search))
        return NULL;
    align_minima(search, task, &groups);
    return by_bounding(search, task, &groups, groups.keys->len);
}

/* Groups the terms by the one form that each depends on. */
const Proof *by_ridges(Search *search, const Task *task)
{
    Dag *dag = search->dag;
    if (variables_of(dag, task->e).count < 2)
        return NULL;
    ExprList terms = distributed(dag, task->e);
    Expr sum = expr_sum(dag, terms.items, NULL, terms.count);
    const Proof *proof = sum == task->e ? NULL
                                        : attempt_then(search, task, "rewrite", EXPR_LIST(dag, sum),
                                                       by_ridge_groups);
    return proof ? proof : by_ridge_groups(search, task);
}
