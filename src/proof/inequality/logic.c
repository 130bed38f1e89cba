/* Steps that close a task, rewrite it, or cut it into lemmas. */
#include "algebra/normal.h"
#include "expr/print.h"
#include "proof/inequality/defined.h"

/* The range of e has the signs, or the scope is empty. */
bool step_range(Step *step)
{
    if (signs_within(step->e->signs, step->task.signs))
        return true;
    g_autoptr(Ranger) ranger = ranger_new(step->scope);
    return signs_within(ranger_signs(ranger, step->e), step->task.signs) || ranger_is_empty(ranger);
}

bool step_zero(Step *step)
{
    STEP_EXPLAIN(step, "%s simplifies to 0.", expr_text(step->dag, step->e));
    return step->task.signs & SIGNS_ZERO && algebra_is_zero(step->dag, step->e);
}

/* Hints: sets of signs, which have only wanted ones in common. */
bool step_both(Step *step)
{
    Signs common = SIGNS_ANY, signs;
    for (size_t i = 0; i < step->hints.count; i++) {
        if (!step_hint_signs(&signs, step, i))
            return false;
        step_require(step, step->scope, step->e, signs);
        common &= signs;
    }
    return signs_within(common, step->task.signs);
}

/* Hint: how many of the newest facts are not needed. */
bool step_forget(Step *step)
{
    slong count;
    if (!step_hint_integer(&count, step, 0, 1, WORD_MAX))
        return false;
    Scope scope = *step->scope;
    for (; count > 0 && scope.facts; count--)
        scope.facts = scope.facts->next;
    step_require(step, &scope, step->e, step->task.signs);
    return true;
}

static bool continue_with(Step *step, Expr same)
{
    STEP_EXPLAIN(step, "It is enough that %s.", relation_text(step->dag, same, step->task.signs));
    step_require(step, step->scope, same, step->task.signs);
    return true;
}

/* Hint: another form of e. */
bool step_rewrite(Step *step)
{
    return step->hints.count == 1 && algebra_equal(step->dag, step->e, step->hints.items[0]) &&
           require_defined(step, step->hints.items[0]) && continue_with(step, step->hints.items[0]);
}

bool step_expand(Step *step)
{
    step_require(step, step->scope, algebra_expand(step->dag, step->e), step->task.signs);
    return true;
}

bool step_factor(Step *step) { return continue_with(step, algebra_factor(step->dag, step->e)); }

/* As one fraction in exponentials and logarithms. */
bool step_fraction(Step *step)
{
    Dag *dag = step->dag;
    g_autoptr(Fractions) fraction = fractions_new(dag, (ExprList){&step->e, 1}, ATOMS_ELEMENTARY);
    if (!fraction)
        return false;
    Expr numerator = fractions_to_expr(dag, fraction, fraction->numerators);
    Expr denominator = fractions_to_expr(dag, fraction, fraction->denominators);
    Signs signs = expr_is_valid(denominator) ? scope_signs(step->scope, denominator) : SIGNS_ANY;
    if (!(signs & SIGNS_NEGATIVE))
        return continue_with(step, numerator);
    return continue_with(step, signs & SIGNS_POSITIVE ? expr_mul(dag, numerator, denominator)
                                                      : expr_neg(dag, numerator));
}

/* Hints: pairs of an expression and its signs. Each is proved, and then assumed for the task. */
bool step_lemma(Step *step)
{
    Scope scope = *step->scope;
    for (size_t i = 0; i < step->hints.count; i += 2) {
        Expr lemma = step->hints.items[i];
        Signs signs;
        if (!step_hint_signs(&signs, step, i + 1) || !require_defined(step, lemma))
            return false;
        STEP_EXPLAIN(step, "Use that %s.", relation_text(step->dag, lemma, signs));
        step_require(step, step->scope, lemma, signs);
        scope = scope_assume(&scope, lemma, signs);
    }
    step_require(step, &scope, step->e, step->task.signs);
    return true;
}

/* Hints: nonnegative parts of e. What is left has the signs. */
bool step_sum(Step *step)
{
    Dag *dag = step->dag;
    for (size_t i = 0; i < step->hints.count; i++) {
        if (!require_defined(step, step->hints.items[i]))
            return false;
        step_require(step, step->scope, step->hints.items[i], SIGNS_NONNEGATIVE);
    }
    Expr parts = expr_sum(dag, step->hints.items, NULL, step->hints.count);
    STEP_EXPLAIN(step, "Set aside what is not negative: %s.", expr_list_text(dag, step->hints));
    step_require(step, step->scope, expr_sub(dag, step->e, parts), step->task.signs);
    return true;
}
