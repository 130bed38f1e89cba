#include "proof/rows/ridge.h"

#include "algebra/normal.h"
#include "expr/transform.h"
#include "proof/table/problem.h"

enum { FORM_LIMIT = 4096 };

/* Finds the linear forms of a sum of terms, and writes the sum in a symbol for each. */
typedef struct {
    Dag *dag;
    GPtrArray *forms; /* as expressions; the j-th has symbol j */
} Extraction;

static Expr form_symbol(Dag *dag, size_t index)
{
    return expr_variable(dag, ROLE_SYMBOL, index, dag_printf(dag, "u%zu", index + 1), SIGNS_ANY);
}

static Expr in_symbol(Extraction *extraction, Expr linear)
{
    LOCAL_FMPQ(content);
    Expr form = expr_primitive_part(extraction->dag, content, linear, false);
    guint index = extraction->forms->len;
    if (!g_ptr_array_find(extraction->forms, form, &index))
        g_ptr_array_add(extraction->forms, (gpointer)form);
    return expr_scale(extraction->dag, content, form_symbol(extraction->dag, index));
}

/* A term such as y x_1 w_1, alone, is y x_1 times the form w_1, which other terms may share. */
static Expr extract(ExprMap *map, Expr node, void *context)
{
    Extraction *extraction = context;
    Dag *dag = extraction->dag;
    if (!expr_has(node, HAS_PARAMETER))
        return node;
    if (node->kind == EXPR_VARIABLE)
        return in_symbol(extraction, node);
    if (node->kind != EXPR_SUM)
        return NULL;

    g_autofree Expr *linear = g_new(Expr, node->count);
    g_autofree Expr *others = g_new(Expr, node->count);
    Expr zero = expr_integer(dag, 0);
    for (size_t i = 0; i < node->count; i++) {
        bool is_linear = sole_parameter(node->operands[i]);
        linear[i] = is_linear ? node->operands[i] : zero;
        others[i] = is_linear ? zero : expr_map_apply(map, node->operands[i]);
    }
    Expr form = expr_sum(dag, linear, node->weights, node->count);
    Expr rest = expr_rebuild(dag, node, others);
    return expr_has(form, HAS_PARAMETER) ? expr_add(dag, in_symbol(extraction, form), rest) : rest;
}

static Design design_of_form(const Rows *rows, Expr form, const DesignArithmetic *arithmetic)
{
    const Model *model = rows->model;
    Dag *dag = model->dag;
    ExprParts terms = expr_terms(dag, form);
    g_autofree Expr *by_parameter = g_new0(Expr, model->parameters.count);
    for (size_t i = 0; i < terms.count; i++) {
        Expr parameter = sole_parameter(terms.items[i]);
        Expr part = expr_scale(dag, terms.weights + i, expr_div(dag, terms.items[i], parameter));
        Expr *coefficient = &by_parameter[parameter->index];
        *coefficient = *coefficient ? expr_add(dag, *coefficient, part) : part;
    }
    size_t *parameters = DAG_NEW(dag, size_t, terms.count), count = 0;
    for (size_t j = 0; j < model->parameters.count; j++) {
        if (by_parameter[j]) {
            by_parameter[count] = by_parameter[j];
            parameters[count++] = j;
        }
    }
    return design_new(rows, parameters, (ExprList){by_parameter, count}, arithmetic);
}

/* Puts each form in the first group above all that hold one of its parameters. */
static size_t count_groups(const Ridge *ridge)
{
    g_autofree size_t *highest = g_new0(size_t, ridge->rows.model->parameters.count);
    size_t groups = 1;
    for (size_t j = 0; j < ridge->symbols.count; j++) {
        const Design *design = &ridge->designs[j];
        size_t group = 1;
        for (size_t k = 0; k < design->count; k++)
            group = MAX(group, highest[design->parameters[k]] + 1);
        for (size_t k = 0; k < design->count; k++)
            highest[design->parameters[k]] = group;
        groups = MAX(groups, group);
    }
    return groups;
}

static Expr outer_function(Dag *dag, GPtrArray *forms, Expr e)
{
    Extraction extraction = {dag, forms};
    g_autoptr(ExprMap) map = expr_map_new(dag, extract, &extraction);
    return expr_map_apply(map, e);
}

static bool add_ridge(GArray *ridges, Rows rows, Expr e, const DesignArithmetic *arithmetic)
{
    Dag *dag = rows.model->dag;
    if (expr_is_zero(e))
        return true;
    g_autoptr(GPtrArray) forms = g_ptr_array_new();
    Ridge ridge = {.rows = rows, .outer = outer_function(dag, forms, e)};
    if (!expr_is_valid(ridge.outer) || forms->len > FORM_LIMIT)
        return false;
    Expr *symbols = DAG_NEW(dag, Expr, forms->len);
    Design *designs = DAG_NEW(dag, Design, forms->len);
    for (guint j = 0; j < forms->len; j++) {
        if (!expr_is_valid(forms->pdata[j]))
            return false;
        symbols[j] = form_symbol(dag, j);
        designs[j] = design_of_form(&rows, forms->pdata[j], arithmetic);
    }
    ridge.symbols = (ExprList){symbols, forms->len};
    ridge.designs = designs;
    ridge.overlap = count_groups(&ridge);
    g_array_append_val(ridges, ridge);
    return true;
}

/* The terms of the integrand are summed by key: the form, for a fixed term that has just one. */
typedef struct {
    GPtrArray *keys, *members;
} Groups;

static void join_group(Groups *groups, gconstpointer key, Expr term)
{
    guint index = groups->keys->len;
    if (!g_ptr_array_find(groups->keys, key, &index)) {
        g_ptr_array_add(groups->keys, (gpointer)key);
        g_ptr_array_add(groups->members, g_ptr_array_new());
    }
    g_ptr_array_add(groups->members->pdata[index], (gpointer)term);
}

static void group_terms(Groups *groups, Dag *dag, Expr integrand)
{
    static const char random = 0, several_forms = 0;
    ExprParts terms = expr_terms(dag, integrand);
    join_group(groups, &random, expr_integer(dag, 0));
    join_group(groups, &several_forms, expr_rational(dag, terms.constant));
    for (size_t i = 0; i < terms.count; i++) {
        Expr term = terms.items[i];
        gconstpointer key = &random;
        /* A bare parameter may be the intercept of a random form. */
        if (!expr_has(term, HAS_RANDOM) &&
            !(sole_parameter(term) && expr_has(integrand, HAS_RANDOM))) {
            g_autoptr(GPtrArray) forms = g_ptr_array_new();
            outer_function(dag, forms, term);
            key = forms->len == 1 ? forms->pdata[0] : (gconstpointer)&several_forms;
        }
        join_group(groups, key, expr_scale(dag, terms.weights + i, term));
    }
}

const Ridges *ridges_new(const Model *model, Expr integrand, const DesignArithmetic *arithmetic)
{
    Dag *dag = model->dag;
    Rows single = rows_single(model), rows = single;
    if (!expr_is_valid(integrand) || expr_has(integrand, HAS_EXPECT | HAS_PENDING | HAS_SYMBOL) ||
        (expr_has(integrand, HAS_RANDOM) && !rows_of_model(&rows, model)))
        return NULL;

    g_autoptr(GPtrArray) keys = g_ptr_array_new();
    g_autoptr(GPtrArray) members =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    group_terms(&(Groups){keys, members}, dag, integrand);
    GArray *items =
        dag_adopt(dag, g_array_new(FALSE, FALSE, sizeof(Ridge)), (GDestroyNotify)g_array_unref);
    for (guint i = 0; i < members->len; i++) {
        const GPtrArray *terms = members->pdata[i];
        Expr sum = expr_sum(dag, (const Expr *)terms->pdata, NULL, terms->len);
        if (!add_ridge(items, i == 0 ? rows : single, sum, arithmetic))
            return NULL;
    }
    Ridges *ridges = DAG_NEW(dag, Ridges, 1);
    *ridges = (Ridges){model, (const Ridge *)(void *)items->data, items->len};
    return ridges;
}

Expr quantity_integrand(Dag *dag, const Quantity *quantity)
{
    if (!quantity_is_global(quantity))
        return NULL;
    Expr integrand = algebra_under_one_expectation(dag, quantity->values.items[0]);
    return expr_has(integrand, HAS_EXPECT) ? NULL : integrand;
}
