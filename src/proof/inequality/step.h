/* One step of a proof reduces a task to others. Search and the checker take the same steps: the
 * one chooses the hints, the other reads them. */
#pragma once
#include "proof/inequality/range.h"
#include "proof/ledger.h"

/* `e` has one of `signs` at each point of the scope where it is defined. Or, if `convex_in` is not
 * empty: `e` is convex in these variables, in that Jensen's inequality holds at any three points in
 * line at which it is defined; the scope is then a box in them. */
typedef struct {
    Scope scope;
    Expr e;
    Signs signs; /* never SIGNS_NEGATIVE or SIGNS_NONPOSITIVE: e is negated instead */
    ExprList convex_in;
} Task;

Task task_sign(const Scope *scope, Expr e, Signs signs);
Task task_convex(const Scope *scope, Expr e, ExprList variables);

static inline bool task_is_one_sided(const Task *task)
{
    return task->signs == SIGNS_POSITIVE || task->signs == SIGNS_NONNEGATIVE;
}

typedef struct {
    Task task;
    const Scope *scope; /* these three repeat parts of the task */
    Dag *dag;
    Expr e;
    const Proof *proof;  /* the rule, hints and bytes */
    ExprList hints;      /* valid, with nothing pending */
    Conclusion *account; /* or NULL */
    GArray *premises;    /* of Task, all valid */
} Step;

/* Returns the tasks that together establish `task` by the rule and hints of `proof`, whose premises
 * it ignores; NULL if the rule does not apply. Free with g_array_unref. */
GArray *step_premises(const Task *task, const Proof *proof, Conclusion *account);

bool check_task(const Task *task, const Proof *proof, Conclusion *account);

/* For rules. */
void step_require(Step *step, const Scope *scope, Expr e, Signs signs);
void step_require_task(Step *step, Task task);
bool step_hint_integer(slong *value, const Step *step, size_t index, slong least, slong most);
bool step_hint_signs(Signs *signs, const Step *step, size_t index);

/* The scope with a fresh variable, `name`, that has the range of `value`. */
Scope scope_with_name(const Scope *scope, Ranger *ranger, Expr name, Expr value);

/* Checks the hints of `step_substitute`, and gives the pattern's scope and variables. */
bool step_read_pattern(Step *step, Scope *scope, ExprList *names);

/* Arguments are evaluated only if the line is wanted. */
enum { ACCOUNT_LINE_LIMIT = 14 };
#define STEP_EXPLAIN(step, ...)                                                                    \
    do {                                                                                           \
        if ((step)->account && (step)->account->step_count < ACCOUNT_LINE_LIMIT)                   \
            conclusion_add_step((step)->account, (step)->dag,                                      \
                                dag_printf((step)->dag, __VA_ARGS__));                             \
    } while (0)
const char *relation_text(Dag *dag, Expr e, Signs signs); /* "x - 1 ≥ 0" */
const char *ends_text(Dag *dag, const End ends[2]);       /* "[0, ∞)" */

/* Flags of `step_monotone`. */
enum { START_BY_LIMIT = 1, START_STRICTLY = 2 };

/* The rules. Each says above its definition what its hints are, and why it is sound. */
typedef bool StepRule(Step *step);

/* logic.c, substitution.c and cases.c */
StepRule step_range, step_zero, step_both, step_forget, step_rewrite, step_expand, step_factor,
    step_fraction, step_lemma, step_sum, step_substitute, step_reparametrise, step_cases,
    step_resolve;

/* analysis.c, curvature.c and gap.c */
StepRule step_monotone, step_concave, step_tangent, step_remainder, step_saturation, step_curvature,
    step_strong_convexity, step_descent, step_modulus;

/* roots.c, algebraic.c and eigenvalue.c */
StepRule step_roots, step_square, step_logarithm, step_mixture, step_means, step_gram, step_form,
    step_minors, step_discs, step_rayleigh, step_order_two;

/* expectation.c, cover.c and maximum.c */
StepRule step_expectation, step_outcomes, step_cover, step_maximum;

/* convex.c */
StepRule step_composition, step_convex_sum, step_hessian, step_ridge, step_breakpoint;
