#include "search/pairs/extremum.h"

#include "proof/pairs/pairs.h"
#include "search/inequality/prove.h"
#include "search/rows/extremum.h"
#include "search/table/maximum.h"

enum {
    PRECISION = 128,
    SCOUTING_BOXES = 200,
    SCOUTING_HALVINGS = 8,
    NEAR_BOXES = 20000,
    MOST_HALVINGS = 1000,
    MOST_SEMINORM_HALVINGS = 24
};
#define WORTHWHILE_SHARE 0.97 /* of the bound so far, for which a shorter reach is taken */
#define NEAR_TOLERANCE 0.02   /* it only sets the reach, unless it is constant */

typedef struct {
    Ledger *ledger;
    const Model *model;
    Dag *dag;
    const Effort *effort;
    Entry *entry;
    NearWay way;
    const Maximum *fixed; /* of the near maximand, if that is the same for every reach */
} Task;

/* A bound on the pairs within `reach`. */
typedef struct {
    Expr reach, bound, factor;
    const Proof *proof;
} Near;

static const Maximum *maximise_near(const Task *task, const Maximand *near, double tolerance)
{
    Effort effort = *task->effort;
    effort.tolerance = tolerance;
    const Maximum *found =
        expr_is_valid(near->objective)
            ? find_maximum(task->dag, near, &(Aim){.box_limit = NEAR_BOXES}, &effort)
            : NULL;
    task->entry->boxes += found ? found->boxes : 0;
    return found && arf_is_finite(found->value.hi) ? found : NULL;
}

/* The diameter, halved this many times. */
static Expr reach_after(const Task *task, slong halvings)
{
    return expr_mul(task->dag, task->entry->radius,
                    expr_power_si(task->dag, expr_integer(task->dag, 2), 1 - halvings));
}

/* Sets `hi` to what it gives, or to +inf. */
static Near bound_near_pairs(arf_t hi, const Task *task, slong halvings)
{
    Near near = {.reach = reach_after(task, halvings)};
    Maximand maximand =
        near_maximand(&near.factor, task->ledger, task->entry->radius, near.reach, task->way);
    const Maximum *found =
        task->fixed ? task->fixed
                    : maximise_near(task, &maximand,
                                    halvings ? NEAR_TOLERANCE : task->effort->tolerance / 10);
    near.bound = found ? expr_from_arf(task->dag, found->value.hi) : expr_failed(task->dag);
    near.proof = found ? found->proof : NULL;
    near_bound(hi, task->model, near.bound, near.factor);
    return near;
}

/* The longest reach at which near pairs stay below the best far pair; failing that, the last that
 * lowered their bound by much. */
static Near choose_reach(arf_t hi, const Task *task)
{
    slong most = task->fixed ? MOST_HALVINGS : MOST_SEMINORM_HALVINGS;
    Near best = bound_near_pairs(hi, task, 1);
    LOCAL_ARF(next);
    LOCAL_ARF(worthwhile);
    for (slong halvings = 2; halvings <= most && arf_cmp(hi, task->entry->value.lo) > 0 &&
                             !deadline_passed(task->effort->deadline);
         halvings += 1 + halvings / 8) {
        Near near = bound_near_pairs(next, task, halvings);
        arf_set_d(worthwhile, task->fixed ? 1 : WORTHWHILE_SHARE);
        arf_mul(worthwhile, worthwhile, hi, PRECISION, ARF_RND_NEAR);
        if (arf_cmp(next, worthwhile) < 0 || arf_cmp(next, task->entry->value.lo) <= 0) {
            best = near;
            arf_set(hi, next);
        }
    }
    return best;
}

/* Sets `hi` to the bound on them. */
static const Maximum *search_far_pairs(arf_t hi, const Task *task, Expr reach, ExprList start,
                                       uint64_t box_limit)
{
    Entry *entry = task->entry;
    size_t dimension = task->model->parameters.count;
    Maximand far = far_maximand(task->ledger, entry->radius, reach);
    LOCAL_INTERVAL(root);
    arf_mul(root.hi, entry->value.hi, entry->value.hi, PRECISION, ARF_RND_CEIL);
    Aim aim = {.ceiling = arf_is_finite(root.hi) ? root.hi : NULL,
               .start = start,
               .box_limit = box_limit,
               .task = "L"};
    const Maximum *found = find_maximum(task->dag, &far, &aim, task->effort);
    entry->boxes += found->boxes;
    interval_pow(&root, &found->value, &(fmpq){1, 2}, PRECISION);
    arf_set(hi, root.hi);
    if (found->at.count && arf_cmp(root.lo, entry->value.lo) > 0) {
        arf_set(entry->value.lo, root.lo);
        entry->at = (ExprList){found->at.items, dimension};
        entry->to = (ExprList){found->at.items + dimension, dimension};
    }
    return found;
}

/* Takes the upper end `hi`, with its proof, if it is the lowest so far. */
static void offer(const Task *task, const arf_t hi, const Proof *domain, const Near *near,
                  const Proof *far)
{
    Entry *entry = task->entry;
    if (entry->proof && arf_cmp(hi, entry->value.hi) >= 0)
        return;
    arf_set(entry->value.hi, hi);
    Proof *proof = proof_new(task->dag, pairs_rules[task->way],
                             near ? EXPR_LIST(task->dag, near->reach, near->bound) : (ExprList){0});
    proof_set_premises(task->dag, proof, (const Proof *[]){domain, near ? near->proof : NULL, far},
                       PAIRS_PREMISES);
    entry->proof = proof;
}

/* The first way that gives a bound. With one parameter the seminorm is as sharp as the powers, and
 * it has no direction to search. */
static void choose_way(Task *task)
{
    Expr factor = NULL, radius = task->entry->radius;
    for (task->way = 0; task->way < NEAR_WAYS; task->way++) {
        if (task->way == NEAR_BY_POWERS && task->model->parameters.count == 1)
            continue;
        Maximand near = near_maximand(&factor, task->ledger, radius, radius, task->way);
        bool is_fixed = task->way == NEAR_BY_HESSIAN || task->way == NEAR_BY_WEIGHT;
        task->fixed = is_fixed ? maximise_near(task, &near, NEAR_TOLERANCE) : NULL;
        if (is_fixed ? task->fixed != NULL : expr_is_valid(near.objective))
            return;
    }
    task->way = NEAR_BY_SEMINORM;
}

static void enclose(Task *task, const Proof *domain)
{
    Entry *entry = task->entry;
    LOCAL_ARF(hi);
    global_holder_bound(hi, task->ledger);
    offer(task, hi, domain, NULL, NULL);

    if (is_beyond_boxes(task->model)) {
        entry->reason = "too many parameters to search pairs of points";
        return;
    }
    choose_way(task);
    Near near = bound_near_pairs(hi, task, 0);
    offer(task, hi, domain, &near, NULL);

    const Maximum *scouted = search_far_pairs(hi, task, reach_after(task, SCOUTING_HALVINGS),
                                              (ExprList){0}, SCOUTING_BOXES);
    if (is_within_tolerance(&entry->value, task->effort->tolerance) || arf_is_zero(entry->value.hi))
        return;
    near = choose_reach(hi, task);
    entry->reason = "no bound was found for pairs of points that are close together";
    if (!arf_is_finite(hi))
        return;
    bool is_near_below = arf_cmp(hi, entry->value.lo) <= 0;
    LOCAL_ARF(far_hi);
    const Maximum *far =
        search_far_pairs(far_hi, task, near.reach, scouted->at, is_near_below ? 0 : NEAR_BOXES);
    arf_max(hi, hi, far_hi);
    offer(task, hi, domain, &near, far->proof);
    entry->reason = is_near_below || is_within_tolerance(&entry->value, 2 * task->effort->tolerance)
                        ? far->reason
                        : "the bound for pairs of points that are close together leaves this gap";
}

const Entry *find_extremum_by_pairs(Ledger *ledger, Expr radius, const Effort *effort)
{
    const Model *model = ledger_model(ledger);
    Scope scope = scope_new(model, (Region){.radius = radius}, effort->deadline);
    Budget budget = {WORK_THOROUGH, effort->deadline};
    Domain domain;
    if (!pairs_domain(&domain, ledger))
        return NULL;
    const Proof *inside = find_domain(&scope, domain, &budget);
    if (!check_domain(&scope, domain, inside))
        return NULL;
    Task task = {
        ledger,           model, model->dag, effort, entry_new(model->dag, ENTRY_L, radius),
        NEAR_BY_SEMINORM, NULL};
    enclose(&task, inside);
    return task.entry;
}
