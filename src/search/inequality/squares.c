/* Polynomials as s_0 + sum of s_k g_k, with sums of squares s_k, and quadratics g_k that the scope
 * keeps nonnegative. The Gram matrices of the s_k are the blocks of one matrix. Each monomial has
 * one entry of the first block that makes its coefficient right; the other entries are free. */
#include "algebra/normal.h"
#include "expr/transform.h"
#include "proof/inequality/matrix.h"
#include "search/inequality/monomials.h"
#include "search/inequality/search.h"
#include "search/inequality/semidefinite.h"
#include "search/inequality/shape.h"
#include "search/short_numbers.h"

#include <math.h>

enum { FREE_ENTRY_LIMIT = 500, SEARCHED_ORDER_LIMIT = 64, CONSTRAINT_LIMIT = 6 };

/* A zero is sought only with so much work left, and in so few variables. */
enum { ZERO_WORK = 4000, ZERO_DIMENSION_LIMIT = 6 };

typedef struct {
    Expr constraint, multiplier; /* g_k, in the variables and in the offsets */
    ExprList basis;
    size_t offset;
} Block;

typedef struct {
    size_t row, column;
    Expr value;
} Entry;

typedef struct {
    Search *search;
    Dag *dag;
    ExprList variables, offsets; /* the blocks are in the offsets from a point, under these names */
    Block blocks[CONSTRAINT_LIMIT + 1];
    size_t block_count, order;
    GHashTable *places;    /* monomial -> its Entry of the first block */
    GArray *base;          /* of Entry */
    GPtrArray *directions; /* an array of Entry for each free entry */
} Gram;

static GArray *entries_new(void) { return g_array_new(FALSE, FALSE, sizeof(Entry)); }

static void gram_clear(Gram *gram)
{
    g_hash_table_destroy(gram->places);
    g_array_unref(gram->base);
    g_ptr_array_unref(gram->directions);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Gram, gram_clear)

/* Appends the entries of the first block that give the expanded polynomial; false if it cannot. */
static bool place(const Gram *gram, GArray *entries, Expr polynomial)
{
    Dag *dag = gram->dag;
    ExprParts terms = expr_terms(dag, polynomial);
    for (size_t i = 0; i < terms.count + !fmpq_is_zero(terms.constant); i++) {
        const Entry *entry = g_hash_table_lookup(
            gram->places, i < terms.count ? terms.items[i] : expr_integer(dag, 1));
        if (!entry)
            return false;
        Expr value = expr_scale(dag, i < terms.count ? terms.weights + i : terms.constant,
                                expr_fraction(dag, 1, entry->row == entry->column ? 1 : 2));
        if (entries)
            g_array_append_val(entries, ((Entry){entry->row, entry->column, value}));
    }
    return true;
}

static void add_entries(Gram *gram, const Block *block)
{
    Dag *dag = gram->dag;
    for (size_t i = 0; i < block->basis.count; i++) {
        for (size_t j = 0; j <= i && gram->directions->len <= FREE_ENTRY_LIMIT; j++) {
            Expr monomial = expr_mul(dag, block->basis.items[i], block->basis.items[j]);
            Entry entry = {block->offset + i, block->offset + j, expr_integer(dag, 1)};
            if (block == gram->blocks && !g_hash_table_contains(gram->places, monomial)) {
                g_hash_table_insert(gram->places, (gpointer)monomial,
                                    g_memdup2(&entry, sizeof entry));
                continue;
            }
            Expr factors[] = {expr_integer(dag, i == j ? -1 : -2), monomial, block->multiplier};
            g_autoptr(GArray) direction = entries_new();
            g_array_append_val(direction, entry);
            if (place(gram, direction, algebra_expand(dag, expr_product(dag, factors, NULL, 3))))
                g_ptr_array_add(gram->directions, g_steal_pointer(&direction));
        }
    }
}

static void add_block(Gram *gram, Expr constraint, Expr multiplier, ExprList candidates)
{
    Dag *dag = gram->dag;
    g_autoptr(GPtrArray) basis = g_ptr_array_new();
    for (size_t i = 0; i < candidates.count; i++) {
        Expr square = expr_mul(dag, multiplier, expr_power_si(dag, candidates.items[i], 2));
        if (gram->block_count == 0 || place(gram, NULL, algebra_expand(dag, square)))
            array_push(basis, candidates.items[i]);
    }
    if (basis->len == 0)
        return;
    Block *block = &gram->blocks[gram->block_count++];
    *block = (Block){constraint, multiplier, expr_list_of(dag, basis), gram->order};
    gram->order += basis->len;
    add_entries(gram, block);
}

static void add_multiple(fmpq_mat_t matrix, const GArray *entries, const fmpq_t factor)
{
    for (guint i = 0; i < entries->len; i++) {
        Entry entry = g_array_index(entries, Entry, i);
        fmpq *cell = fmpq_mat_entry(matrix, (slong)entry.row, (slong)entry.column);
        fmpq_addmul(cell, factor, entry.value->value);
        fmpq_set(fmpq_mat_entry(matrix, (slong)entry.column, (slong)entry.row), cell);
    }
}

/* With each free entry the simplest number within `distance` of its numerical value. */
static bool rounds_to_semidefinite(fmpq_mat_t matrix, const Gram *gram, const double *y, Expr scale,
                                   double distance)
{
    fmpq_mat_zero(matrix);
    add_multiple(matrix, gram->base, &(fmpq){1, 1});
    for (guint k = 0; k < gram->directions->len; k++) {
        Expr value = expr_mul(gram->dag, scale, simplest_near(gram->dag, y[k], distance));
        add_multiple(matrix, gram->directions->pdata[k], value->value);
    }
    int64_t order = (int64_t)gram->order;
    return search_spend(gram->search, order * order * order / 30) && matrix_is_semidefinite(matrix);
}

static GArray *in_doubles(const GArray *entries)
{
    GArray *approximate = g_array_new(FALSE, FALSE, sizeof(SparseEntry));
    for (guint i = 0; i < entries->len; i++) {
        Entry entry = g_array_index(entries, Entry, i);
        SparseEntry near = {entry.row, entry.column, fmpq_get_d(entry.value->value)};
        g_array_append_val(approximate, near);
    }
    return approximate;
}

static Expr largest_entry(const Gram *gram)
{
    Expr largest = expr_integer(gram->dag, 0);
    for (guint i = 0; i < gram->base->len; i++)
        largest =
            rational_max(largest, expr_abs(gram->dag, g_array_index(gram->base, Entry, i).value));
    return largest;
}

static bool solve(fmpq_mat_t matrix, const Gram *gram)
{
    size_t n = gram->order;
    if (gram->directions->len == 0)
        return rounds_to_semidefinite(matrix, gram, NULL, NULL, 0);
    if (n > SEARCHED_ORDER_LIMIT || gram->directions->len > FREE_ENTRY_LIMIT)
        return false;
    Expr scale = largest_entry(gram);
    g_autofree double *base = g_new0(double, n *n), *y = g_new(double, gram->directions->len);
    for (guint i = 0; i < gram->base->len; i++) {
        Entry entry = g_array_index(gram->base, Entry, i);
        base[entry.row * n + entry.column] = base[entry.column * n + entry.row] =
            fmpq_get_d(expr_div(gram->dag, entry.value, scale)->value);
    }
    g_autoptr(GPtrArray) directions = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint k = 0; k < gram->directions->len; k++)
        g_ptr_array_add(directions, in_doubles(gram->directions->pdata[k]));
    double least = raise_least_eigenvalue(y, base, n, directions, gram->search->budget);

    /* On the boundary, only a matrix of simple numbers can be found again exactly. */
    bool holds =
        least > 0 && rounds_to_semidefinite(matrix, gram, y, scale, least / (double)(8 * n));
    for (int digits = 2; digits <= 8 && least > -1e-7 && !holds; digits += 2)
        holds = rounds_to_semidefinite(matrix, gram, y, scale, pow(10, -digits));
    return holds;
}

/* The hints of "gram" for a block. */
static ExprList block_hints(const Gram *gram, const Block *block, const fmpq_mat_t matrix)
{
    Dag *dag = gram->dag;
    size_t n = block->basis.count;
    Expr *hints = DAG_NEW(dag, Expr, 1 + n + n * n);
    hints[0] = expr_integer(dag, (slong)n);
    for (size_t i = 0; i < n; i++) {
        hints[1 + i] = expr_substitute(dag, block->basis.items[i], gram->variables, gram->offsets);
        for (size_t j = 0; j < n; j++)
            hints[1 + n + i * n + j] =
                expr_rational(dag, fmpq_mat_entry(matrix, (slong)(block->offset + i),
                                                  (slong)(block->offset + j)));
    }
    return (ExprList){hints, 1 + n + n * n};
}

static const Proof *assemble(const Gram *gram, const Task *task, const fmpq_mat_t matrix)
{
    Dag *dag = gram->dag;
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    for (size_t k = 1; k < gram->block_count; k++) {
        const Block *block = &gram->blocks[k];
        ExprList hints = block_hints(gram, block, matrix);
        Expr squares = quadratic_form(dag, hints.items + 1 + block->basis.count,
                                      (ExprList){hints.items + 1, block->basis.count});
        Task lemma = task_sign(&task->scope, squares, SIGNS_NONNEGATIVE);
        remember(gram->search, &lemma, attempt(gram->search, &lemma, "gram", hints));
        Expr part = proved_product(gram->search, &task->scope, squares, block->constraint);
        if (!part)
            return NULL;
        array_push(parts, part);
    }
    Task rest = *task;
    rest.e = expr_sub(dag, task->e, sum_of_array(dag, parts));
    const Proof *proof =
        attempt(gram->search, &rest, "gram", block_hints(gram, gram->blocks, matrix));
    return parts->len && remember(gram->search, &rest, proof)
               ? attempt(gram->search, task, "sum", expr_list_of(dag, parts))
               : proof;
}

/* Polynomial facts about these variables; then the bounded ranges of those that are in none. */
static ExprList constraints_of(const Scope *scope, ExprList variables)
{
    Dag *dag = scope->dag;
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    ExprList rooms = one_sided_ties(scope, variables);
    for (size_t i = 0; i < rooms.count; i++) {
        if (is_polynomial(rooms.items[i]))
            array_push(found, rooms.items[i]);
    }
    ExprList tied = expr_free_variables(dag, expr_list_of(dag, found));
    for (size_t i = 0; i < variables.count; i++) {
        Expr x = variables.items[i];
        End ends[2];
        scope_ends(ends, scope, x);
        if (ends[0].value && ends[1].value && !expr_list_contains(tied, x))
            array_push(found, expr_mul(dag, expr_sub(dag, x, ends[SIDE_LOWER].value),
                                       expr_sub(dag, ends[SIDE_UPPER].value, x)));
    }
    return expr_list_of(dag, found);
}

/* The variables of the constraints, and then the others of the polynomial. */
static ExprList all_variables(Dag *dag, Expr polynomial, ExprList tied)
{
    ExprList own = variables_of(dag, polynomial);
    g_autoptr(GPtrArray) variables = g_ptr_array_new();
    for (size_t i = 0; i < tied.count + own.count; i++)
        array_push_new(variables, i < tied.count ? tied.items[i] : own.items[i - tied.count]);
    return expr_list_of(dag, variables);
}

static ExprList shifted(Dag *dag, ExprList variables, ExprList point, slong direction)
{
    Expr *items = DAG_NEW(dag, Expr, point.count);
    for (size_t i = 0; i < point.count; i++)
        items[i] = expr_add(dag, variables.items[i],
                            expr_mul(dag, expr_integer(dag, direction), point.items[i]));
    return (ExprList){items, point.count};
}

/* `zero` is empty, or a point inside the scope at which the polynomial vanishes. Each square must
 * vanish there too, and without the monomial 1 the Gram matrix can be definite. */
static const Proof *with_constraints(Search *search, const Task *task, Expr polynomial,
                                     ExprList constraints, ExprList zero)
{
    Dag *dag = search->dag;
    ExprList moved = zero.count ? variables_of(dag, task->e) : NO_HINTS,
             places = shifted(dag, moved, zero, 1);
    polynomial = algebra_expand(dag, expr_substitute(dag, polynomial, moved, places));
    ExprList tied = expr_free_variables(dag, constraints);
    ExprList basis =
        half_monomials(dag, polynomial, all_variables(dag, polynomial, tied), tied.count);
    if (zero.count && basis.count && expr_is_one(basis.items[0]))
        basis = (ExprList){basis.items + 1, basis.count - 1};
    if (basis.count == 0 || !search_spend(search, (int64_t)(basis.count * basis.count)))
        return NULL;
    g_auto(Gram)
        gram = {search,
                dag,
                moved,
                shifted(dag, moved, zero, -1),
                .places = g_hash_table_new_full(NULL, NULL, NULL, g_free),
                .base = entries_new(),
                .directions = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref)};
    for (size_t k = 0; k <= constraints.count; k++) {
        Expr constraint = k ? constraints.items[k - 1] : expr_integer(dag, 1);
        add_block(&gram, constraint, expr_substitute(dag, constraint, moved, places), basis);
    }
    if (!place(&gram, gram.base, polynomial))
        return NULL;
    fmpq_mat_t matrix;
    fmpq_mat_init(matrix, (slong)gram.order, (slong)gram.order);
    const Proof *proof = solve(matrix, &gram) ? assemble(&gram, task, matrix) : NULL;
    fmpq_mat_clear(matrix);
    return proof;
}

/* A rational point at which e seems to touch 0, or none. */
static ExprList rational_zero(Search *search, const Task *task)
{
    if (search->budget->work < ZERO_WORK ||
        variables_of(search->dag, task->e).count > ZERO_DIMENSION_LIMIT)
        return NO_HINTS;
    Minimum minimum = search_minimum(search, &task->scope, task->e);
    ExprList point =
        minimum_is_zero(&minimum) ? minimum_exact_point(search->dag, &minimum) : NO_HINTS;
    return expr_list_is_rational(point) ? point : NO_HINTS;
}

const Proof *by_squares(Search *search, const Task *task)
{
    if (!is_polynomial(task->e) || !search_affords_algebra(search, task->e))
        return NULL;
    if (task->signs == SIGNS_POSITIVE)
        return by_margin(search, task);
    Expr polynomial = algebra_expand(search->dag, task->e);
    if (!expr_is_valid(polynomial) || !search_spend(search, (int64_t)polynomial->count))
        return NULL;
    if (!expr_has(polynomial, HAS_VARIABLE))
        return attempt(search, task, "expand", NO_HINTS);
    const Proof *proof = with_constraints(search, task, polynomial, NO_HINTS, NO_HINTS);
    if (proof)
        return proof;
    ExprList constraints = constraints_of(&task->scope, variables_of(search->dag, polynomial));
    constraints.count = constraints.count > CONSTRAINT_LIMIT ? 0 : constraints.count;
    ExprList zero = rational_zero(search, task);
    proof = zero.count ? with_constraints(search, task, polynomial, constraints, zero) : NULL;
    return proof || constraints.count == 0
               ? proof
               : with_constraints(search, task, polynomial, constraints, NO_HINTS);
}
