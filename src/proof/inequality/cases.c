#include "proof/inequality/cases.h"

#include "expr/print.h"
#include "expr/transform.h"
#include "proof/inequality/defined.h"

/* Hints: a test, and sets of signs that together hold every sign that it can have. */
bool step_cases(Step *step)
{
    if (step->hints.count < 2 || !require_defined(step, step->hints.items[0]))
        return false;
    Expr test = step->hints.items[0];
    Signs covered = SIGNS_NONE, signs;
    for (size_t i = 1; i < step->hints.count; i++) {
        if (!step_hint_signs(&signs, step, i))
            return false;
        Scope scope = scope_assume(step->scope, test, signs);
        step_require(step, &scope, step->e, step->task.signs);
        covered |= signs;
    }
    STEP_EXPLAIN(step, "Take cases by the sign of %s.", expr_text(step->dag, test));
    return covered == SIGNS_ANY || signs_within(scope_signs(step->scope, test), covered);
}

typedef struct {
    Dag *dag;
    Ranger *ranger;
} Resolver;

/* The operand of `select` that has its value for all of `signs`, or NULL. At a kink, as opposed to
 * a jump, either side has the value at 0 too. */
static Expr branch_for(Expr select, Signs signs, bool is_kink)
{
    if (is_kink && signs != SIGNS_ZERO)
        signs &= SIGNS_NONZERO;
    Expr branch = NULL;
    for (unsigned i = 0; i < 3; i++) {
        if (!(signs & 1U << i))
            continue;
        if (branch && branch != select->operands[i + 1])
            return NULL;
        branch = select->operands[i + 1];
    }
    return branch;
}

static Expr resolve_node(ExprMap *map, Expr node, void *context)
{
    const Resolver *resolver = context;
    if (!expr_has(node, HAS_SWITCH) || node->kind == EXPR_EXPECT)
        return node;
    Expr select = expr_as_select(resolver->dag, node);
    if (select->kind != EXPR_SELECT)
        return select == node ? NULL : expr_map_apply(map, select);
    Expr test = select->operands[0];
    Signs signs = ranger_signs(resolver->ranger, test) &
                  ranger_signs(resolver->ranger, expr_map_apply(map, test));
    Expr branch = branch_for(select, signs, select != node);
    return branch ? expr_map_apply(map, branch) : NULL;
}

/* `e` without one variable that the equation `zero` = 0 can be solved for. Its means
 * must stay as smooth as the scope says. */
static Expr eliminate(Dag *dag, Expr e, Expr zero)
{
    ExprParts terms = expr_terms(dag, zero);
    for (size_t i = 0; i < terms.count; i++) {
        Expr variable = terms.items[i];
        if (variable->kind != EXPR_VARIABLE)
            continue;
        Expr step = expr_div(dag, zero, expr_rational(dag, terms.weights + i));
        Expr value = expr_sub(dag, variable, step);
        bool roughens_mean =
            expr_has(e, HAS_EXPECT) && expr_has(value, HAS_SWITCH | HAS_SINGULARITY);
        if (roughens_mean || expr_depends_on(value, variable))
            continue;
        Expr reduced = expr_replace(dag, e, variable, value);
        return expr_is_valid(reduced) ? reduced : e;
    }
    return e;
}

/* The oldest equation comes first, and is applied to the later ones too. */
static void apply_equations(Dag *dag, Ranger *ranger, const Fact *facts, Expr *e)
{
    g_autoptr(GPtrArray) zeros = g_ptr_array_new();
    for (const Fact *fact = facts; fact; fact = fact->next) {
        if (fact->signs == SIGNS_ZERO ||
            (affine_variable(fact->value) && ranger_signs(ranger, fact->value) == SIGNS_ZERO))
            g_ptr_array_add(zeros, (gpointer)fact->value);
    }
    for (guint i = zeros->len; i-- > 0;) {
        *e = eliminate(dag, *e, zeros->pdata[i]);
        for (guint j = 0; j < i; j++)
            zeros->pdata[j] = (gpointer)eliminate(dag, zeros->pdata[j], zeros->pdata[i]);
    }
}

Expr scope_resolve(const Scope *scope, Expr e)
{
    g_autoptr(Ranger) ranger = ranger_new(scope);
    Resolver resolver = {scope->dag, ranger};
    g_autoptr(ExprMap) map = expr_map_new(scope->dag, resolve_node, &resolver);
    e = expr_map_apply(map, e);
    apply_equations(scope->dag, ranger, scope->facts, &e);
    return expr_is_valid(e) ? expr_map_apply(map, e) : e;
}

bool step_resolve(Step *step)
{
    step_require(step, step->scope, scope_resolve(step->scope, step->e), step->task.signs);
    return true;
}
