/* Steps that give names to parts of an expression. */
#include "algebra/normal.h"
#include "expr/print.h"
#include "expr/transform.h"
#include "proof/inequality/defined.h"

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

bool step_read_pattern(Step *step, Scope *scope, ExprList *names)
{
    Dag *dag = step->dag;
    if (step->hints.count < 2)
        return false;
    Expr pattern = step->hints.items[0];
    ExprList values = {step->hints.items + 1, step->hints.count - 1};
    *names = scope_fresh_variables(step->scope, step->e, values.count);
    *scope = *step->scope;
    g_autoptr(Ranger) ranger = ranger_new(step->scope);
    for (size_t i = 0; i < values.count; i++) {
        if (expr_depends_on_any(values.items[i], *names) || !require_defined(step, values.items[i]))
            return false;
        *scope = scope_with_name(scope, ranger, names->items[i], values.items[i]);
    }
    STEP_EXPLAIN(step, "Write %s for %s, to get %s.", expr_list_text(dag, *names),
                 expr_list_text(dag, values), expr_text(dag, pattern));
    Expr instance = expr_substitute(dag, pattern, *names, values);
    return (instance == step->e || algebra_equal(dag, instance, step->e)) &&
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
