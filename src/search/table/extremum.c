#include "search/table/extremum.h"

#include "expr/print.h"
#include "proof/table/ceiling.h"
#include "search/regularity/kink.h"
#include "search/table/domain.h"
#include "search/table/maximum.h"

#include <string.h>

typedef struct {
    Ledger *ledger;
    Dag *dag;
    Entry *entry;
    Subject subject;
    const Effort *effort;
} Task;

/* Makes the entry infinite if the checker agrees. */
static bool submit_infinite(const Task *task, const Proof *proof, const char *what, ExprList point)
{
    Entry *entry = entry_new(task->dag, task->entry->key, task->entry->radius);
    arf_pos_inf(entry->value.lo);
    if (entry->key == ENTRY_F_MIN)
        interval_neg(&entry->value, &entry->value);
    entry->proof = proof;
    if (!check_entry(task->ledger, entry))
        return false;
    interval_set(&task->entry->value, &entry->value);
    task->entry->proof = task->effort->keep_proofs ? proof : NULL;
    task->entry->at = maximand_contains(&task->subject.maximand, point) ? point : (ExprList){0};
    task->entry->reason =
        dag_printf(task->dag, "%s θ = %s", what, expr_list_text(task->dag, point));
    return true;
}

static bool try_kink(const Task *task)
{
    static const char *const descriptions[] = {
        [KINK_NOT_HOLDER] = "∇F is not Lipschitz near",
        [KINK_STEEP] = "∇F is not Lipschitz at",
        [KINK_CORNER] = "F has a kink at",
        [KINK_JUMP] = "F jumps at",
    };
    if (task->entry->key != ENTRY_L)
        return false;
    FoundKink kink = find_kink(ledger_derived(task->ledger), task->entry->radius,
                               ledger_model(task->ledger)->alpha, KINK_NOT_HOLDER);
    return kink.kind != KINK_NONE &&
           submit_infinite(task,
                           proof_new(task->dag, RULE_KINK,
                                     expr_list_join(task->dag, kink.point, kink.direction)),
                           descriptions[kink.kind], kink.point);
}

/* An end of an axis of the ball: the upper one for an even index, the lower for an odd. */
static ExprList axis_end(Dag *dag, const Maximand *ball, size_t index)
{
    size_t count = ball->center.count, axis = index / 2;
    Expr *end = DAG_NEW(dag, Expr, count);
    memcpy(end, ball->center.items, count * sizeof(Expr));
    end[axis] = (index % 2 ? expr_sub : expr_add)(dag, end[axis], ball->radii.items[axis]);
    return (ExprList){end, count};
}

/* Approaches the simplest point near `near`, from the ends of some axes and from `near` itself. */
static bool try_unbounded(const Task *task, ExprList near)
{
    enum { AXES_TRIED = 4 };
    Dag *dag = task->dag;
    const Maximand *ball = &task->subject.maximand;
    g_autoptr(GPtrArray) premises = g_ptr_array_new();
    Domain domain = derived_objective(ledger_derived(task->ledger))->domain;
    if (near.count == 0 ||
        find_domain_on_ball(premises, task->ledger, &task->subject, domain, task->effort))
        return false;
    ExprList end = simplest_point_near(dag, ball, near);
    size_t ends = 2 * MIN(near.count, AXES_TRIED);
    for (size_t trial = 0; trial <= ends; trial++) {
        ExprList start = trial < ends ? axis_end(dag, ball, trial) : near;
        Proof *proof = proof_new(dag, RULE_UNBOUNDED, expr_list_join(dag, end, start));
        proof_set_premises(dag, proof, (const Proof *const *)premises->pdata, premises->len);
        if (submit_infinite(task, proof, "it is unbounded near", end))
            return true;
    }
    return false;
}

static void explain_domain(const Task *task, const Requirement *suspect)
{
    Dag *dag = task->dag;
    ExprList point = find_failure(dag, &task->subject, suspect, task->effort);
    const Requirement *failure = failure_at(dag, &task->subject, point);
    bool is_outside = failure && failure->failure != FAILURE_UNKNOWN;
    const char *what = dag_printf(dag, "%s, which fails at", (failure ? failure : suspect)->reason);
    if ((failure && submit_infinite(task, proof_new(dag, RULE_INFINITE, point), what, point)) ||
        (!is_outside && try_kink(task)) || try_unbounded(task, point))
        return;
    if (deadline_passed(task->effort->deadline))
        task->entry->reason = "time ran out";
    else if (is_outside)
        task->entry->reason = dag_printf(dag, "%s θ = %s", what, expr_list_text(dag, point));
    else
        task->entry->reason = dag_printf(dag, "the ball is not shown to avoid %s %s 0: %s",
                                         expr_text(dag, suspect->value),
                                         suspect->signs == SIGNS_NONZERO   ? "="
                                         : suspect->signs & SIGNS_POSITIVE ? "≤"
                                                                           : "≥",
                                         suspect->reason);
}

/* The best point of the largest ball inside this one. */
static ExprList inherited_point(const Entry *entry, const Entry *const *known, size_t count)
{
    const Entry *best = NULL;
    for (size_t i = 0; i < count; i++) {
        if (known[i]->key == entry->key && known[i]->at.count > 0 &&
            fmpq_cmp(known[i]->radius->value, entry->radius->value) <= 0 &&
            (!best || fmpq_cmp(known[i]->radius->value, best->radius->value) >= 0))
            best = known[i];
    }
    return best ? best->at : (ExprList){0};
}

static void enclose_entry(const Task *task, GPtrArray *premises, ExprList start)
{
    Dag *dag = task->dag;
    Entry *entry = task->entry;
    LOCAL_ARF(ceiling);
    LOCAL_ARF(floor);
    global_ceiling(ceiling, task->ledger, entry->key);
    natural_floor(floor, entry->key);
    Aim aim = {.ceiling = arf_is_finite(ceiling) ? ceiling : NULL,
               .start = start,
               .task = dag_printf(dag, "%s at radius %s", entry_names[entry->key],
                                  expr_text(dag, entry->radius))};
    const Maximum *found = find_maximum(dag, &task->subject.maximand, &aim, task->effort);
    interval_set(&entry->value, &found->value);
    arf_max(entry->value.lo, entry->value.lo, floor);
    if (entry->key == ENTRY_F_MIN)
        interval_neg(&entry->value, &entry->value);
    entry->at = found->at;
    entry->boxes = found->boxes;
    entry->reason = found->reason && task->subject.missing ? task->subject.missing : found->reason;
    if (found->proof)
        g_ptr_array_add(premises, (gpointer)found->proof);
    if (task->effort->keep_proofs) {
        Proof *proof = proof_new(dag, RULE_TABLE, (ExprList){0});
        proof_set_premises(dag, proof, (const Proof *const *)premises->pdata, premises->len);
        entry->proof = proof;
    }
    if (arf_is_pos_inf(found->value.hi) && !deadline_passed(task->effort->deadline))
        try_unbounded(task, found->at);
}

const Entry *find_extremum(Ledger *ledger, EntryKey key, Expr radius, const Entry *const *known,
                           size_t known_count, const Effort *effort)
{
    Dag *dag = ledger_dag(ledger);
    Task task = {ledger, dag, entry_new(dag, key, radius), entry_subject(ledger, key, radius),
                 effort};
    g_autoptr(GPtrArray) premises = g_ptr_array_new();
    const Requirement *suspect =
        find_domain_on_ball(premises, ledger, &task.subject, task.subject.domain, effort);
    if (suspect)
        explain_domain(&task, suspect);
    else if (try_kink(&task))
        return task.entry;
    else if (task.subject.obstacle)
        task.entry->reason = task.subject.obstacle;
    else
        enclose_entry(&task, premises, inherited_point(task.entry, known, known_count));
    return task.entry;
}
