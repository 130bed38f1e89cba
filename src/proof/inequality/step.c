#include "proof/inequality/step.h"

#include "expr/print.h"
#include "proof/inequality/sign.h"

enum { PROOF_DEPTH_LIMIT = 400, METHODS_SHOWN = 3 };

typedef enum { FOR_ANY_SIGNS, FOR_ONE_SIDE, FOR_CONVEXITY } Purpose;

/* In the order in which methods are worth naming. */
static const struct {
    const char *name;
    StepRule *reduce;
    Purpose purpose;
    const char *method; /* NULL for bookkeeping */
} rules[] = {
    {"composition", step_composition, FOR_CONVEXITY, "the composition rules"},
    {"hessian", step_hessian, FOR_CONVEXITY, "second derivatives"},
    {"breakpoint", step_breakpoint, FOR_CONVEXITY, "the slopes at the kinks"},
    {"convex sum", step_convex_sum, FOR_CONVEXITY, NULL},
    {"ridge", step_ridge, FOR_CONVEXITY, NULL},
    {"expectation", step_expectation, FOR_ONE_SIDE, "a bound for each sample"},
    {"curvature", step_curvature, FOR_ONE_SIDE, "convexity and the curvature at its minimum"},
    {"strong convexity", step_strong_convexity, FOR_ONE_SIDE, "strong convexity"},
    {"modulus", step_modulus, FOR_ONE_SIDE, NULL},
    {"descent", step_descent, FOR_ONE_SIDE, "the descent lemma"},
    {"reparametrise", step_reparametrise, FOR_ONE_SIDE, "a change of parameters"},
    {"tangent", step_tangent, FOR_ONE_SIDE, "a tangent plane"},
    {"means", step_means, FOR_ONE_SIDE, "the AM-GM inequality"},
    {"mixture", step_mixture, FOR_ONE_SIDE, "Jensen's inequality"},
    {"gram", step_gram, FOR_ONE_SIDE, "a sum of squares"},
    {"remainder", step_remainder, FOR_ANY_SIGNS, "Taylor's theorem"},
    {"saturation", step_saturation, FOR_ANY_SIGNS, "a bound on Gaussian tails"},
    {"monotone", step_monotone, FOR_ONE_SIDE, "monotonicity"},
    {"concave", step_concave, FOR_ONE_SIDE, "concavity"},
    {"cover", step_cover, FOR_ONE_SIDE, "branch and bound"},
    {"maximum", step_maximum, FOR_ONE_SIDE, "branch and bound"},
    {"roots", step_roots, FOR_ONE_SIDE, "counting real roots"},
    {"minors", step_minors, FOR_ONE_SIDE, "principal minors"},
    {"discs", step_discs, FOR_ONE_SIDE, "Gershgorin's discs"},
    {"rayleigh", step_rayleigh, FOR_ONE_SIDE, "a Rayleigh quotient"},
    {"cases", step_cases, FOR_ANY_SIGNS, "cases"},
    {"outcomes", step_outcomes, FOR_ANY_SIGNS, "each outcome in turn"},
    {"square", step_square, FOR_ONE_SIDE, "squaring"},
    {"logarithm", step_logarithm, FOR_ANY_SIGNS, "taking exponentials"},
    {"factor", step_factor, FOR_ANY_SIGNS, "factoring"},
    {"fraction", step_fraction, FOR_ANY_SIGNS, "clearing denominators"},
    {"zero", step_zero, FOR_ANY_SIGNS, "exact algebra"},
    {"range", step_range, FOR_ANY_SIGNS, NULL},
    {"both", step_both, FOR_ANY_SIGNS, NULL},
    {"forget", step_forget, FOR_ANY_SIGNS, NULL},
    {"rewrite", step_rewrite, FOR_ANY_SIGNS, NULL},
    {"expand", step_expand, FOR_ANY_SIGNS, NULL},
    {"lemma", step_lemma, FOR_ANY_SIGNS, NULL},
    {"sum", step_sum, FOR_ONE_SIDE, NULL},
    {"substitute", step_substitute, FOR_ANY_SIGNS, NULL},
    {"resolve", step_resolve, FOR_ANY_SIGNS, NULL},
    {"form", step_form, FOR_ONE_SIDE, NULL},
    {"order two", step_order_two, FOR_ANY_SIGNS, NULL},
};
enum { RULE_COUNT = G_N_ELEMENTS(rules) };

/* RULE_COUNT if there is none. */
static size_t rule_index(const Proof *proof)
{
    size_t index = 0;
    while (index < RULE_COUNT && g_strcmp0(rules[index].name, proof->rule) != 0)
        index++;
    return index;
}

Task task_sign(const Scope *scope, Expr e, Signs signs)
{
    if (signs == SIGNS_NEGATIVE || signs == SIGNS_NONPOSITIVE)
        return (Task){*scope, expr_neg(scope->dag, e), .signs = signs_negate(signs)};
    return (Task){*scope, e, .signs = signs};
}

Task task_convex(const Scope *scope, Expr e, ExprList variables)
{
    return (Task){scope_box(scope, variables), e, .convex_in = variables};
}

void step_require_task(Step *step, Task task) { g_array_append_val(step->premises, task); }

void step_require(Step *step, const Scope *scope, Expr e, Signs signs)
{
    step_require_task(step, task_sign(scope, e, signs));
}

bool step_hint_integer(slong *value, const Step *step, size_t index, slong least, slong most)
{
    return index < step->hints.count &&
           expr_get_integer(value, step->hints.items[index], least, most);
}

bool step_hint_signs(Signs *signs, const Step *step, size_t index)
{
    slong value = 0;
    bool is_signs = step_hint_integer(&value, step, index, SIGNS_NEGATIVE, SIGNS_ANY);
    *signs = (Signs)value;
    return is_signs;
}

static bool is_usable(Expr e) { return e && expr_is_valid(e) && !expr_has(e, HAS_PENDING); }

static bool serves(Purpose purpose, const Task *task)
{
    if (task->convex_in.count || purpose == FOR_CONVEXITY)
        return task->convex_in.count && purpose == FOR_CONVEXITY;
    return purpose == FOR_ANY_SIGNS || task_is_one_sided(task);
}

GArray *step_premises(const Task *task, const Proof *proof, Conclusion *account)
{
    size_t index = rule_index(proof);
    if (index == RULE_COUNT || !serves(rules[index].purpose, task) || !is_usable(task->e) ||
        deadline_passed(task->scope.deadline))
        return NULL;
    for (size_t i = 0; i < proof->hints.count; i++) {
        if (!is_usable(proof->hints.items[i]))
            return NULL;
    }
    g_autoptr(GArray) premises = g_array_new(FALSE, FALSE, sizeof(Task));
    Step step = {*task, &task->scope, task->scope.dag, task->e,
                 proof, proof->hints, account,         premises};
    if (!rules[index].reduce(&step))
        return NULL;
    for (guint i = 0; i < premises->len; i++) {
        if (!is_usable(g_array_index(premises, Task, i).e))
            return NULL;
    }
    return g_steal_pointer(&premises);
}

static bool check_at_depth(const Task *task, const Proof *proof, Conclusion *account, int depth)
{
    if (!proof || depth > PROOF_DEPTH_LIMIT)
        return false;
    g_autoptr(GArray) premises = step_premises(task, proof, account);
    if (!premises)
        return false;
    bool has_table_proof = rules[rule_index(proof)].reduce == step_maximum; /* which it checks */
    if (premises->len + has_table_proof != proof->premise_count)
        return false;
    for (guint i = 0; i < premises->len; i++) {
        const Task *premise = &g_array_index(premises, Task, i);
        if (!check_at_depth(premise, proof->premises[i], account, depth + 1))
            return false;
    }
    return true;
}

bool check_task(const Task *task, const Proof *proof, Conclusion *account)
{
    return check_at_depth(task, proof, account, 0);
}

bool check_sign(const Scope *scope, Expr e, Signs signs, const Proof *proof, Conclusion *account)
{
    Task task = task_sign(scope, e, signs);
    return check_task(&task, proof, account);
}

bool check_domain(const Scope *scope, Domain domain, const Proof *proof)
{
    if (!proof || g_strcmp0(proof->rule, "domain") != 0 || proof->premise_count != domain.count)
        return false;
    for (size_t i = 0; i < domain.count; i++) {
        const Requirement *need = &domain.items[i];
        if (!check_sign(scope, need->value, need->signs, proof->premises[i], NULL))
            return false;
    }
    return true;
}

static void mark_rules(bool used[RULE_COUNT + 1], const Proof *proof)
{
    used[rule_index(proof)] = true;
    for (size_t i = 0; i < proof->premise_count; i++)
        mark_rules(used, proof->premises[i]);
}

const char *sign_proof_methods(Dag *dag, const Proof *proof)
{
    bool used[RULE_COUNT + 1] = {0};
    mark_rules(used, proof);
    const char *methods[METHODS_SHOWN] = {"the ranges of its terms"};
    size_t count = 0;
    for (size_t i = 0; i < RULE_COUNT && count < METHODS_SHOWN; i++) {
        if (used[i] && rules[i].method)
            methods[count++] = rules[i].method;
    }
    return dag_words(dag, methods, MAX(count, 1));
}

const char *relation_text(Dag *dag, Expr e, Signs signs)
{
    static const char *const symbols[] = {"∉ ℝ", "< 0", "= 0", "≤ 0", "> 0", "≠ 0", "≥ 0", "∈ ℝ"};
    return dag_printf(dag, "%s %s", expr_text(dag, e), symbols[signs]);
}

const char *ends_text(Dag *dag, const End ends[2])
{
    End lo = ends[SIDE_LOWER], hi = ends[SIDE_UPPER];
    return dag_printf(dag, "%c%s, %s%c", lo.value && !lo.open ? '[' : '(',
                      lo.value ? expr_text(dag, lo.value) : "-∞",
                      hi.value ? expr_text(dag, hi.value) : "∞", hi.value && !hi.open ? ']' : ')');
}
