/* Tactics that give an expression another form. */
#include "algebra/normal.h"
#include "expr/transform.h"
#include "proof/inequality/defined.h"
#include "search/inequality/search.h"
#include "search/inequality/shape.h"

enum { GROWTH_LIMIT = 8, ATOM_LIMIT = 6, DIAGONAL_DIMENSION_LIMIT = 4 };

/* The sign that samples suggest for a factor, as far as the task needs it; SIGNS_NONE if it has
 * none, and SIGNS_ANY if it needs none. */
static Signs wanted_of_factor(Search *search, const Task *task, Expr base, const fmpq_t exponent)
{
    bool may_vanish = task->signs & SIGNS_ZERO || fmpq_sgn(exponent) < 0;
    bool is_unsigned = task->signs == SIGNS_NONZERO || !rational_is_integer(exponent) ||
                       fmpz_is_even(fmpq_numref(exponent));
    Signs known = scope_signs(&task->scope, base), zero = may_vanish ? SIGNS_ZERO : SIGNS_NONE;
    if (is_unsigned)
        return signs_within(known, SIGNS_NONZERO | zero) ? SIGNS_ANY : SIGNS_NONZERO;
    if (signs_within(known, SIGNS_POSITIVE | zero) || signs_within(known, SIGNS_NEGATIVE | zero))
        return SIGNS_ANY;
    Signs seen = sampled_signs(search, &task->scope, base) & SIGNS_NONZERO;
    return seen == SIGNS_NONZERO ? SIGNS_NONE : (seen ? seen : SIGNS_POSITIVE) | zero;
}

/* A product has the sign that its factors give it. */
const Proof *by_factors(Search *search, const Task *task)
{
    Dag *dag = search->dag;
    ExprParts factors = expr_factors(dag, task->e);
    if (task->signs == SIGNS_ZERO || (factors.count == 1 && fmpq_is_one(factors.weights)))
        return NULL;
    g_autoptr(GPtrArray) hints = g_ptr_array_new();
    for (size_t i = 0; i < factors.count; i++) {
        Signs wanted = wanted_of_factor(search, task, factors.items[i], factors.weights + i);
        if (wanted == SIGNS_NONE)
            return affine_variable(factors.items[i])
                       ? attempt_cases(search, task, factors.items[i], SIGNS_NEGATIVE,
                                       SIGNS_NONNEGATIVE, prove)
                       : NULL;
        if (wanted == SIGNS_ANY)
            continue;
        array_push(hints, factors.items[i]);
        array_push(hints, expr_integer(dag, wanted));
    }
    return hints->len ? decisively(search, attempt_then(search, task, "lemma",
                                                        expr_list_of(dag, hints), by_range))
                      : NULL;
}

/* Names the part that leaves the fewest variables, if that is fewer than before. */
const Proof *by_inner_form(Search *search, const Task *task)
{
    Dag *dag = search->dag;
    ExprList variables = variables_of(dag, task->e);
    Expr name = scope_fresh_variable(&task->scope, task->e);
    if (variables.count == 1 && variables.items[0]->role == ROLE_RANDOM) {
        Expr x = variables.items[0];
        return ATTEMPT(search, task, "substitute", abstracted(dag, task->e, x, name), x);
    }
    ExprList forms = variables.count > 1 ? inner_forms(dag, task->e) : NO_HINTS;
    size_t fewest = variables.count;
    Expr best = NULL, pattern = NULL;
    for (size_t i = 0; i < forms.count && search_spend(search, (int64_t)size_of(task->e)); i++) {
        Expr candidate = abstracted(dag, task->e, forms.items[i], name);
        size_t count = variables_of(dag, candidate).count;
        if (count < fewest || (best && count == fewest && forms.items[i]->depth < best->depth)) {
            fewest = count;
            best = forms.items[i];
            pattern = candidate;
        }
    }
    return best ? ATTEMPT(search, task, "substitute", pattern, best) : NULL;
}

static void collect_atoms(GPtrArray *atoms, Expr e)
{
    if (!expr_has(e, HAS_VARIABLE) || e->kind == EXPR_VARIABLE || atoms->len > ATOM_LIMIT)
        return;
    if (e->kind != EXPR_SUM && e->kind != EXPR_PRODUCT)
        array_push_new(atoms, e);
    for (size_t i = 0; e->weights && i < e->count; i++)
        collect_atoms(atoms, e->operands[i]);
}

/* Forgets all about each function value but its range. */
const Proof *by_atoms(Search *search, const Task *task)
{
    Dag *dag = search->dag;
    g_autoptr(GPtrArray) hints = g_ptr_array_new();
    collect_atoms(hints, task->e);
    if (hints->len == 0 || hints->len > ATOM_LIMIT)
        return NULL;
    ExprList atoms = expr_list_of(dag, hints);
    ExprList names = scope_fresh_variables(&task->scope, task->e, atoms.count);
    g_ptr_array_insert(hints, 0, (gpointer)expr_substitute(dag, task->e, atoms, names));
    return attempt(search, task, "substitute", expr_list_of(dag, hints));
}

static const Proof *by_simple_tactics(Search *search, const Task *task)
{
    return IN_TURN(search, task, {by_range, 100}, {by_inner_form, 100}, {by_components, 100});
}

/* Terms may cancel once products are multiplied out. If they do, all tactics start again. */
const Proof *by_expanding(Search *search, const Task *task)
{
    if (!search_affords_algebra(search, task->e))
        return NULL;
    Expr expanded = algebra_expand(search->dag, task->e);
    if (expanded == task->e || !expr_is_valid(expanded))
        return NULL;
    bool is_simpler = size_of(expanded) < size_of(task->e);
    return attempt_then(search, task, "expand", NO_HINTS, is_simpler ? prove : by_simple_tactics);
}

const Proof *by_factoring(Search *search, const Task *task)
{
    if (!search_affords_algebra(search, task->e))
        return NULL;
    Expr factored = algebra_factor(search->dag, task->e);
    ExprParts factors = expr_factors(search->dag, factored);
    if (factored == task->e || size_of(factored) > GROWTH_LIMIT * (size_of(task->e) + 8) ||
        (factors.count == 1 && fmpq_is_one(factors.weights) && factors.items[0]->kind == EXPR_SUM))
        return NULL;
    return attempt(search, task, "factor", NO_HINTS);
}

/* The multiple of `fact` that shares a term with e, if it is positive; else NULL. */
static Expr matching_multiple(Dag *dag, Expr e, Expr fact)
{
    ExprParts own = expr_terms(dag, e), given = expr_terms(dag, fact);
    LOCAL_FMPQ(ratio);
    LOCAL_FMPQ(largest);
    for (size_t i = 0; i < given.count; i++) {
        for (size_t j = 0; j < own.count; j++) {
            if (own.items[j] != given.items[i] || !expr_has(own.items[j], HAS_VARIABLE))
                continue;
            fmpq_div(ratio, own.weights + j, given.weights + i);
            if (fmpq_cmp(ratio, largest) > 0)
                fmpq_set(largest, ratio);
        }
    }
    return fmpq_is_zero(largest) ? NULL : expr_scale(dag, largest, fact);
}

/* Takes away a multiple of a fact that ties variables together. */
const Proof *by_fact(Search *search, const Task *task)
{
    Dag *dag = search->dag;
    const Proof *proof = NULL;
    ExprList rooms = one_sided_ties(&task->scope, variables_of(dag, task->e));
    for (size_t i = 0; i < rooms.count && !proof; i++) {
        Expr part = matching_multiple(dag, task->e, rooms.items[i]);
        if (part && size_of(expr_sub(dag, task->e, part)) < size_of(task->e))
            proof = ATTEMPT(search, task, "sum", part);
    }
    return proof;
}

/* Where e vanishes on x = y, the difference or the ratio of the two is the natural variable. */
const Proof *by_diagonal(Search *search, const Task *task)
{
    Dag *dag = search->dag;
    ExprList variables = variables_of(dag, task->e);
    Expr name = scope_fresh_variable(&task->scope, task->e);
    for (size_t i = 0; i < variables.count && variables.count <= DIAGONAL_DIMENSION_LIMIT; i++) {
        for (size_t j = i + 1; j < variables.count; j++) {
            Expr x = variables.items[i], y = variables.items[j];
            if (!is_movable(x) || !search_affords_algebra(search, task->e) ||
                !algebra_is_zero(dag, expr_replace(dag, task->e, x, y)))
                continue;
            bool by_ratio = scope_signs(&task->scope, y) == SIGNS_POSITIVE;
            Expr moved = by_ratio ? expr_mul(dag, name, y) : expr_add(dag, name, y);
            return ATTEMPT(search, task, "substitute", expr_replace(dag, task->e, x, moved),
                           by_ratio ? expr_div(dag, x, y) : expr_sub(dag, x, y));
        }
    }
    return NULL;
}

static const Proof *by_terms_or_squares(Search *search, const Task *task)
{
    const Proof *proof = attempt_then(search, task, "expand", NO_HINTS, by_range);
    return proof ? proof : by_squares(search, task);
}

/* A variable on a half-line is its end plus or minus a square. */
const Proof *by_half_lines(Search *search, const Task *task)
{
    Dag *dag = search->dag;
    if (!is_polynomial(task->e))
        return NULL;
    ExprList variables = variables_of(dag, task->e);
    ExprList names = scope_fresh_variables(&task->scope, task->e, variables.count);
    g_autoptr(GPtrArray) hints = g_ptr_array_new();
    array_push(hints, task->e);
    for (size_t i = 0; i < variables.count; i++) {
        Expr x = variables.items[i];
        End ends[2];
        scope_ends(ends, &task->scope, x);
        if (!ends[SIDE_LOWER].value == !ends[SIDE_UPPER].value)
            continue;
        Side side = ends[SIDE_LOWER].value ? SIDE_LOWER : SIDE_UPPER;
        Expr inward = expr_integer(dag, side_inward(side)), end = ends[side].value;
        Expr square = expr_power_si(dag, names.items[hints->len - 1], 2);
        hints->pdata[0] = (gpointer)expr_replace(dag, hints->pdata[0], x,
                                                 expr_add(dag, end, expr_mul(dag, inward, square)));
        array_push(hints, expr_sqrt(dag, expr_mul(dag, inward, expr_sub(dag, x, end))));
    }
    return hints->len > 1 ? attempt_then(search, task, "substitute", expr_list_of(dag, hints),
                                         by_terms_or_squares)
                          : NULL;
}
