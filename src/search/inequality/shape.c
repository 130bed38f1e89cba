#include "search/inequality/shape.h"

#include "expr/transform.h"

enum { DISTRIBUTED_LIMIT = 4000, FORM_LIMIT = 24 };

static bool is_mean(Expr e) { return e->kind == EXPR_EXPECT; }

GPtrArray *outer_nodes(Expr e) { return expr_nodes((ExprList){&e, 1}, is_mean); }

static void distribute(Dag *dag, GPtrArray *done, Expr e, int *steps_left)
{
    ExprList summands = expr_summands(dag, e);
    for (size_t i = 0; i < summands.count; i++) {
        ExprParts factors = expr_factors(dag, summands.items[i]);
        size_t place = 0;
        while (place < factors.count &&
               !(factors.items[place]->kind == EXPR_SUM && fmpq_is_one(factors.weights + place)))
            place++;
        if (place == factors.count || *steps_left <= 0) {
            array_push(done, summands.items[i]);
            continue;
        }
        Expr rest = without_factor(dag, summands.items[i], place);
        ExprList inner = expr_summands(dag, factors.items[place]);
        *steps_left -= (int)inner.count;
        for (size_t j = 0; j < inner.count; j++)
            distribute(dag, done, expr_mul(dag, rest, inner.items[j]), steps_left);
    }
}

ExprList distributed(Dag *dag, Expr e)
{
    g_autoptr(GPtrArray) done = g_ptr_array_new();
    int steps_left = DISTRIBUTED_LIMIT;
    distribute(dag, done, e, &steps_left);
    return expr_summands(dag, sum_of_array(dag, done));
}

static bool is_constant(Expr e) { return !expr_has(e, HAS_VARIABLE); }

bool is_polynomial(Expr e)
{
    g_autoptr(GPtrArray) nodes = expr_nodes((ExprList){&e, 1}, is_constant);
    for (guint i = 0; i < nodes->len; i++) {
        Expr node = nodes->pdata[i];
        if (is_constant(node) || node->kind == EXPR_VARIABLE || node->kind == EXPR_SUM)
            continue;
        if (node->kind != EXPR_PRODUCT)
            return false;
        for (size_t j = 0; j < node->count; j++) {
            if (!is_constant(node->operands[j]) &&
                (fmpq_sgn(node->weights + j) < 0 || !rational_is_integer(node->weights + j)))
                return false;
        }
    }
    return true;
}

typedef struct {
    Dag *dag;
    Expr inner, name;
} Abstraction;

/* Whether each operand of `part` is one of `whole`, with weights in one ratio. */
static bool holds_multiple(fmpq_t ratio, Expr whole, Expr part)
{
    LOCAL_FMPQ(quotient);
    for (size_t i = 0, j = 0; i < part->count; i++) {
        while (j < whole->count && whole->operands[j] != part->operands[i])
            j++;
        if (j == whole->count)
            return false;
        fmpq_div(quotient, whole->weights + j, part->weights + i);
        if (i > 0 && !fmpq_equal(quotient, ratio))
            return false;
        fmpq_set(ratio, quotient);
    }
    return true;
}

static Expr abstract_node(ExprMap *map, Expr node, void *context)
{
    const Abstraction *abstraction = context;
    Dag *dag = abstraction->dag;
    Expr inner = abstraction->inner, name = abstraction->name;
    if (node == inner)
        return name;
    if (!(node->variables & inner->variables) || node->kind == EXPR_EXPECT)
        return node;
    if (node->kind == EXPR_NORM && inner->kind == EXPR_SUM) {
        Expr square = expr_power_si(dag, node, 2), mapped = expr_map_apply(map, square);
        return mapped == square ? NULL : expr_sqrt(dag, mapped);
    }
    LOCAL_FMPQ(ratio);
    if (node->kind != inner->kind || !node->weights || !holds_multiple(ratio, node, inner))
        return NULL;
    if (node->kind == EXPR_SUM) {
        Expr rest = expr_sub(dag, node, expr_scale(dag, ratio, inner));
        return expr_add(dag, expr_map_apply(map, rest), expr_scale(dag, ratio, name));
    }
    if (!rational_is_integer(ratio))
        return NULL;
    Expr rest = expr_div(dag, node, expr_power(dag, inner, ratio));
    return expr_mul(dag, expr_map_apply(map, rest), expr_power(dag, name, ratio));
}

Expr abstracted(Dag *dag, Expr e, Expr inner, Expr name)
{
    g_autoptr(ExprMap) map = expr_map_new(dag, abstract_node, &(Abstraction){dag, inner, name});
    return expr_map_apply(map, e);
}

static void add_form(Dag *dag, GPtrArray *forms, Expr form)
{
    LOCAL_FMPQ(content);
    if (form->kind == EXPR_SUM && form->count == 1)
        form = form->operands[0];
    if (form->kind == EXPR_SUM) /* without its constant term */
        form = expr_sum(dag, form->operands, form->weights, form->count);
    form = expr_primitive_part(dag, content, form, false);
    if (expr_has(form, HAS_VARIABLE) && forms->len < FORM_LIMIT)
        array_push_new(forms, form);
}

ExprList inner_forms(Dag *dag, Expr e)
{
    g_autoptr(GPtrArray) nodes = outer_nodes(e), forms = g_ptr_array_new();
    for (guint i = nodes->len; i-- > 0;) {
        Expr node = nodes->pdata[i];
        if (node->kind == EXPR_NORM)
            add_form(dag, forms, expr_power_si(dag, node, 2));
        size_t count = node->kind == EXPR_SUM || node->kind == EXPR_EXPECT ? 0 : node->count;
        for (size_t j = 0; j < count; j++) {
            if (node->operands[j]->kind != EXPR_VARIABLE)
                add_form(dag, forms, node->operands[j]);
        }
    }
    return expr_list_of(dag, forms);
}

Expr sole_argument(const Scope *scope, Expr e)
{
    Dag *dag = scope->dag;
    ExprList variables = variables_of(dag, e);
    if (variables.count <= 1)
        return variables.count ? variables.items[0] : NULL;
    ExprList forms = inner_forms(dag, e);
    Expr name = scope_fresh_variable(scope, e), sole = NULL;
    for (size_t i = 0; i < forms.count; i++) {
        Expr form = forms.items[i];
        if (form->variables == e->variables && (!sole || form->depth < sole->depth) &&
            !expr_depends_on_any(abstracted(dag, e, form, name), variables))
            sole = form;
    }
    return sole;
}

ExprList one_sided_ties(const Scope *scope, ExprList variables)
{
    Ties ties = scope_ties(scope, variables);
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    for (size_t i = 0; i < ties.values.count; i++) {
        Expr value = ties.values.items[i];
        if (!has_both_sides(ties.signs[i]))
            array_push(found, ties.signs[i] & SIGNS_NEGATIVE ? expr_neg(scope->dag, value) : value);
    }
    return expr_list_of(scope->dag, found);
}

Groups groups_new(void)
{
    return (Groups){g_ptr_array_new(),
                    g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref),
                    g_hash_table_new(NULL, NULL)};
}

void groups_clear(Groups *groups)
{
    g_ptr_array_unref(groups->keys);
    g_ptr_array_unref(groups->members);
    g_hash_table_destroy(groups->places);
}

void groups_add(Groups *groups, Expr key, Expr member)
{
    GPtrArray *members = g_hash_table_lookup(groups->places, key);
    if (!members) {
        members = g_ptr_array_new();
        g_hash_table_insert(groups->places, (gpointer)key, members);
        array_push(groups->keys, key);
        g_ptr_array_add(groups->members, members);
    }
    array_push(members, member);
}

Expr groups_sum(Dag *dag, const Groups *groups, guint index)
{
    return sum_of_array(dag, groups->members->pdata[index]);
}
