#include "proof/domination/cell.h"

#include "expr/primitive.h"
#include "expr/transform.h"
#include "law/rows.h"
#include "proof/domination/terms.h"

struct Cell {
    Scope scope;
    Derived *derived;
    Ranger *ranger;
    ExprList parts;
    GHashTable *defined; /* Expr -> whether it is */
    GHashTable *product_signs;
    bool may_average;
};

const Scope *cell_scope(const Cell *cell) { return &cell->scope; }
Derived *cell_derived(const Cell *cell) { return cell->derived; }
ExprList cell_parts(const Cell *cell) { return cell->parts; }
bool cell_is_empty(Cell *cell) { return ranger_is_empty(cell->ranger); }
bool cell_may_average(const Cell *cell) { return cell->may_average; }

const Interval *cell_range(Cell *cell, Expr e) { return &ranger_extent(cell->ranger, e)->interval; }

/* Whether `product` is `part` times further powers. */
static bool contains_factors(Expr product, Expr part)
{
    if (product->kind != EXPR_PRODUCT || part->kind != EXPR_PRODUCT || product == part)
        return false;
    size_t found = 0;
    for (size_t i = 0; i < part->count; i++)
        for (size_t j = 0; j < product->count; j++)
            found += part->operands[i] == product->operands[j] && fmpq_sgn(part->weights + i) > 0 &&
                     fmpq_cmp(part->weights + i, product->weights + j) <= 0;
    return found == part->count;
}

/* The sign of x y sigmoid(x y) follows from a fact about x y. */
static Signs signs_by_facts(Cell *cell, Expr product)
{
    Signs signs = SIGNS_ANY;
    for (const Fact *fact = cell->scope.facts; fact; fact = fact->next) {
        Expr part = fact->value->kind == EXPR_SUM ? fact->value->operands[0] : fact->value;
        if (!contains_factors(product, part))
            continue;
        Expr rest = expr_div(cell->scope.dag, product, part);
        if (cell_defines(cell, rest) && cell_defines(cell, part))
            signs &= signs_multiply(ranger_extent(cell->ranger, part)->signs,
                                    ranger_extent(cell->ranger, rest)->signs);
    }
    return signs;
}

/* The sign of u sign(u) or u relu(u) follows once a stand-in for u takes each sign in turn. */
static Signs signs_by_switch(Cell *cell, Expr product, Expr u)
{
    Dag *dag = cell->scope.dag;
    Expr size = scope_fresh_variables(&cell->scope, product, 1).items[0];
    size = expr_variable(dag, size->role, size->index, size->name, SIGNS_POSITIVE);
    const Expr stand_ins[] = {expr_neg(dag, size), expr_integer(dag, 0), size};
    Signs signs = SIGNS_NONE;
    for (size_t i = 0; i < G_N_ELEMENTS(stand_ins); i++)
        signs |= ranger_extent(cell->ranger, expr_replace(dag, product, u, stand_ins[i]))->signs;
    return signs;
}

static Signs signs_of_product(Cell *cell, Expr product)
{
    Signs signs = ranger_extent(cell->ranger, product)->signs & signs_by_facts(cell, product);
    bool may_substitute = !expr_has(product, HAS_EXPECT);
    for (size_t i = 0; may_substitute && i < product->count; i++) {
        Expr factor = product->operands[i];
        bool is_switch =
            factor->kind == EXPR_SELECT || expr_is_application(factor, PRIMITIVE(RELU));
        if (is_switch && (signs & SIGNS_NONZERO) == SIGNS_NONZERO)
            signs &= signs_by_switch(cell, product, factor->operands[0]);
    }
    return signs;
}

Signs cell_signs(Cell *cell, Expr e)
{
    Signs signs = ranger_extent(cell->ranger, e)->signs;
    bool is_multiple = e->kind == EXPR_SUM && !has_several_terms(e);
    Expr product = is_multiple ? e->operands[0] : e;
    if (product->kind != EXPR_PRODUCT || (signs & SIGNS_NONZERO) != SIGNS_NONZERO)
        return signs;
    gpointer known = NULL;
    if (!g_hash_table_lookup_extended(cell->product_signs, product, NULL, &known)) {
        known = GUINT_TO_POINTER(signs_of_product(cell, product));
        g_hash_table_insert(cell->product_signs, (gpointer)product, known);
    }
    return signs & signs_multiply(is_multiple ? signs_of(fmpq_sgn(e->weights)) : SIGNS_POSITIVE,
                                  (Signs)GPOINTER_TO_UINT(known));
}

/* The signs that operand `i` must have for `node` to be defined. */
static Signs required_signs(Expr node, size_t i)
{
    if (node->kind == EXPR_APPLY)
        return node->primitive->domain;
    if (node->kind != EXPR_PRODUCT)
        return SIGNS_ANY;
    return (rational_is_integer(node->weights + i) ? SIGNS_ANY : SIGNS_NONNEGATIVE) &
           (fmpq_sgn(node->weights + i) < 0 ? SIGNS_NONZERO : SIGNS_ANY);
}

static bool operands_define(Cell *cell, Expr e)
{
    if (e->kind == EXPR_EXPECT && !(cell->may_average && cell_table_of(cell, e->operands[0])))
        return false;
    for (size_t i = 0; i < e->count; i++) {
        Signs required = required_signs(e, i);
        if (!cell_defines(cell, e->operands[i]) ||
            (required != SIGNS_ANY &&
             !signs_within(ranger_extent(cell->ranger, e->operands[i])->signs, required)))
            return false;
    }
    return true;
}

bool cell_defines(Cell *cell, Expr e)
{
    if (!expr_has(e, HAS_SINGULARITY | HAS_EXPECT | HAS_PENDING))
        return true;
    gpointer known = NULL;
    if (g_hash_table_lookup_extended(cell->defined, e, NULL, &known))
        return known != NULL;
    bool defined = expr_is_valid(e) && !expr_has(e, HAS_PENDING) && operands_define(cell, e);
    g_hash_table_insert(cell->defined, (gpointer)e, GINT_TO_POINTER(defined));
    return defined;
}

static bool guards_its_operands(Expr e) { return e->kind == EXPR_SELECT || e->kind == EXPR_EXPECT; }

static void renew_ranger(Cell *cell)
{
    ranger_free(cell->ranger);
    cell->ranger = ranger_new(&cell->scope);
    g_hash_table_remove_all(cell->product_signs);
}

/* What follows from `roots` being defined: outside of branches and expectations, so is every node,
 * and there is no division by zero and no root or log out of range. */
static void assume_defined(Cell *cell, ExprList roots)
{
    g_autoptr(GPtrArray) nodes = expr_nodes(roots, guards_its_operands);
    for (size_t i = 0; i < nodes->len; i++) {
        Expr node = nodes->pdata[i];
        if (!expr_is_valid(node) || expr_has(node, HAS_PENDING))
            continue;
        g_hash_table_insert(cell->defined, (gpointer)node, GINT_TO_POINTER(true));
        for (size_t j = 0; j < node->count; j++) {
            Signs required = required_signs(node, j);
            if (required != SIGNS_ANY && !cell_has_signs(cell, node->operands[j], required))
                cell->scope = scope_assume(&cell->scope, node->operands[j], required);
        }
    }
    renew_ranger(cell);
}

static bool involves_outcomes(const Scope *scope, ExprList parts)
{
    for (size_t i = 0; i < parts.count; i++)
        if (expr_has(parts.items[i], HAS_RANDOM))
            return true;
    for (const Fact *fact = scope->facts; fact; fact = fact->next)
        if (expr_has(fact->value, HAS_RANDOM))
            return true;
    return false;
}

Cell *cell_new(const Scope *scope, Derived *derived, ExprList parts)
{
    Cell *cell = g_new(Cell, 1);
    *cell = (Cell){.scope = *scope,
                   .derived = derived,
                   .ranger = ranger_new(scope),
                   .defined = g_hash_table_new(NULL, NULL),
                   .product_signs = g_hash_table_new(NULL, NULL),
                   .may_average = !involves_outcomes(scope, parts)};

    /* The parts will meet the facts in simplified form. */
    for (const Fact *fact = scope->facts; fact; fact = fact->next) {
        Expr simpler = cell_simplify(cell, fact->value);
        if (simpler != fact->value)
            cell->scope = scope_assume(&cell->scope, simpler, fact->signs);
    }
    renew_ranger(cell);
    Expr *simplified = DAG_NEW(scope->dag, Expr, parts.count);
    for (size_t i = 0; i < parts.count; i++)
        simplified[i] = cell_simplify(cell, parts.items[i]);
    cell->parts = (ExprList){simplified, parts.count};

    /* log cosh has become a sum of terms with kinks, whose means are not smooth one by one. */
    for (size_t i = 0; i < parts.count; i++)
        if (simplified[i] != parts.items[i] && expr_has(simplified[i], HAS_SWITCH))
            cell->scope.smooth_means = false;
    assume_defined(cell, cell->parts);
    return cell;
}

void cell_free(Cell *cell)
{
    ranger_free(cell->ranger);
    g_hash_table_unref(cell->defined);
    g_hash_table_unref(cell->product_signs);
    g_free(cell);
}

const Table *cell_table_of(const Cell *cell, Expr e)
{
    const Law *law = laws_table_of(cell->scope.dag, cell->scope.model->laws, e);
    return law ? law->table : NULL;
}
