/* Steps that give names to parts of an expression. */
#include "algebra/normal.h"
#include "expr/print.h"
#include "expr/transform.h"
#include "proof/inequality/defined.h"
#include "proof/inequality/matrix.h"

enum { END_BITS = 40, END_EXPONENT_LIMIT = 1000 };

/* A short rational end outside `extent`, or none. */
static End end_of_extent(Dag *dag, const Extent *extent, Side side)
{
    LOCAL_ARF(end);
    arf_set_round(end, interval_end(&extent->interval, side), END_BITS,
                  side == SIDE_LOWER ? ARF_RND_FLOOR : ARF_RND_CEIL);
    if (!arf_is_zero(end) && arf_cmpabs_2exp_si(end, -END_EXPONENT_LIMIT) < 0)
        return arf_sgn(end) == side_inward(side) ? (End){expr_integer(dag, 0), true} : (End){0};
    if (arf_cmpabs_2exp_si(end, END_EXPONENT_LIMIT) > 0)
        return (End){0};
    return (End){expr_from_arf(dag, end), extent->open[side]};
}

Scope scope_with_name(const Scope *scope, Ranger *ranger, Expr name, Expr value)
{
    Dag *dag = scope->dag;
    const Extent *extent = ranger_extent(ranger, value);
    End ends[] = {end_of_extent(dag, extent, SIDE_LOWER), end_of_extent(dag, extent, SIDE_UPPER)};
    Scope named = scope_with_ends(scope, name, ends);
    LOCAL_FMPQ(slope);
    for (const Fact *fact = scope->facts; fact; fact = fact->next) {
        Expr offset = affine_offset(slope, dag, fact->value, value);
        if (offset)
            named = scope_assume(&named, expr_add(dag, expr_scale(dag, slope, name), offset),
                                 fact->signs);
    }
    return named;
}

/* Gives each value a fresh name, and `scope` the ranges of these. */
static bool name_values(Step *step, Scope *scope, ExprList *names, ExprList values)
{
    *names = scope_fresh_variables(step->scope, step->e, values.count);
    *scope = *step->scope;
    g_autoptr(Ranger) ranger = ranger_new(step->scope);
    for (size_t i = 0; i < values.count; i++) {
        if (expr_depends_on_any(values.items[i], *names) || !require_defined(step, values.items[i]))
            return false;
        *scope = scope_with_name(scope, ranger, names->items[i], values.items[i]);
    }
    return true;
}

/* Whether `instance` equals e. To the algebra an eigenvalue is an atom, so the outermost ones of
 * the two are matched entry by entry. */
static bool is_form_of_task(Step *step, Expr instance)
{
    Dag *dag = step->dag;
    Expr own = eigenvalue_in(step->e), other = own ? eigenvalue_in(instance) : NULL;
    bool matches = other && other != own && other->kind == own->kind && other->count == own->count;
    for (size_t i = 0; matches && i < own->count; i++)
        matches = algebra_equal(dag, own->operands[i], other->operands[i]);
    if (matches && !require_defined(step, own))
        return false;
    instance = matches ? expr_replace(dag, instance, other, own) : instance;
    return instance == step->e || algebra_equal(dag, instance, step->e);
}

bool step_read_pattern(Step *step, Scope *scope, ExprList *names)
{
    Dag *dag = step->dag;
    if (step->hints.count < 2)
        return false;
    Expr pattern = step->hints.items[0];
    ExprList values = {step->hints.items + 1, step->hints.count - 1};
    if (!name_values(step, scope, names, values))
        return false;
    STEP_EXPLAIN(step, "Write %s for %s, to get %s.", expr_list_text(dag, *names),
                 expr_list_text(dag, values), expr_text(dag, pattern));
    return is_form_of_task(step, expr_substitute(dag, pattern, *names, values)) &&
           require_pattern_defined(step, scope, pattern, *names, values);
}

/* Hints: a pattern in the scope's next fresh variables, and the values of these that make it e.
 * The pattern has the signs as each variable runs through the range of its value. */
bool step_substitute(Step *step)
{
    Scope scope;
    ExprList names;
    if (!step_read_pattern(step, &scope, &names))
        return false;
    step_require(step, &scope, step->hints.items[0], step->task.signs);
    return true;
}

static Expr expand_throughout(ExprMap *map, Expr node, void *dag)
{
    Expr rebuilt = node->count ? expr_map_operands(map, node) : node;
    return rebuilt->kind == EXPR_PRODUCT ? algebra_expand(dag, rebuilt) : rebuilt;
}

/* Hints: n parts of e, n formulas for them in the scope's next fresh variables, and the n values of
 * these. None is random, so they may change inside expectations too. All is then multiplied out. */
bool step_reparametrise(Step *step)
{
    Dag *dag = step->dag;
    size_t count = step->hints.count / 3;
    if (count == 0 || step->hints.count != 3 * count)
        return false;
    ExprList parts = {step->hints.items, count}, formulas = {parts.items + count, count};
    ExprList values = {formulas.items + count, count}, names;
    Scope scope;
    if (!name_values(step, &scope, &names, values))
        return false;
    for (size_t i = 0; i < count; i++) {
        Expr part = parts.items[i], formula = formulas.items[i];
        if ((part->traits | formula->traits | values.items[i]->traits) & HAS_RANDOM ||
            expr_depends_on_any(part, names) || !require_defined(step, part) ||
            !require_pattern_defined(step, &scope, formula, names, values) ||
            !algebra_equal(dag, part, expr_substitute(dag, formula, names, values)))
            return false;
    }
    g_autoptr(ExprMap) map = expr_map_new(dag, expand_throughout, dag);
    Expr changed = expr_map_apply(map, expr_substitute(dag, step->e, parts, formulas));
    STEP_EXPLAIN(step, "Change to the parameters %s = %s, to get %s.", expr_list_text(dag, names),
                 expr_list_text(dag, values), expr_text(dag, changed));
    scope.smooth_means = false;
    step_require(step, &scope, changed, step->task.signs);
    return true;
}
