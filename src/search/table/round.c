#include "search/table/round.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { TASK_COST = 1000000, TASK_PARENTS_MOST = 128 };

typedef struct {
    GArray *opens; /* NULL if the task was not done */
    uint64_t boxes;
    arf_t closed, stuck;
    BoxBound *best; /* the promising one, then the highest */
} Outcome;

typedef struct {
    const Progress *progress;
    const arf_struct *threshold;
    size_t first, count, task_size; /* of the parents among the open boxes */
    Outcome *outcomes;
} Round;

static void bound_set(BoxBound *z, const BoxBound *x, size_t dimension)
{
    arf_set(z->hi, x->hi);
    arf_set(z->estimate, x->estimate);
    memcpy(z->peak, x->peak, dimension * sizeof(double));
}

static void bound_forget(BoxBound *z)
{
    arf_neg_inf(z->hi);
    arf_neg_inf(z->estimate);
}

static void note_best(BoxBound *promising, BoxBound *highest, const BoxBound *first,
                      const BoxBound *second, size_t dimension)
{
    if (arf_cmp(first->estimate, promising->estimate) > 0)
        bound_set(promising, first, dimension);
    if (arf_cmp(second->hi, highest->hi) > 0)
        bound_set(highest, second, dimension);
}

static void outcome_start(Outcome *outcome, const BoxShape *shape, size_t reserved)
{
    *outcome = (Outcome){.opens = opens_new(shape, reserved), .best = box_bounds_new(2)};
    arf_init(outcome->closed);
    arf_init(outcome->stuck);
    arf_neg_inf(outcome->closed);
    arf_neg_inf(outcome->stuck);
    bound_forget(&outcome->best[0]);
    bound_forget(&outcome->best[1]);
}

/* Bounds the outcome's boxes, whose `hi` is not yet set, and keeps those that stay open. */
static void sift(Outcome *outcome, const Crew *crew, Bounder *bounder, const arf_t threshold)
{
    const BoxShape *shape = &crew->plan->shape;
    GArray *opens = outcome->opens;
    size_t lanes = crew->back_end.lanes, kept = 0;
    BoxBound *bounds = box_bounds_new(lanes);
    for (size_t first = 0; first < opens->len; first += lanes) {
        size_t count = MIN(lanes, opens->len - first);
        Box boxes[LANE_LIMIT];
        for (size_t i = 0; i < count; i++)
            boxes[i] = box_at(shape, open_at(opens, first + i)->box);
        crew->back_end.run(bounder, bounds, boxes, count, threshold);
        for (size_t i = 0; i < count; i++) {
            const BoxBound *bound = &bounds[i];
            note_best(&outcome->best[0], &outcome->best[1], bound, bound, shape->dimension);
            bool is_low = arf_cmp(bound->hi, threshold) <= 0;
            Split split = is_low ? SPLIT_NONE : box_next_split(shape, boxes[i], bound);
            if (split == SPLIT_NONE) {
                arf_struct *most = is_low ? outcome->closed : outcome->stuck;
                arf_max(most, most, bound->hi);
                continue;
            }
            Open *open = open_at(opens, kept++);
            memmove(open, open_at(opens, first + i), g_array_get_element_size(opens));
            open->split = split;
            arf_init(&open->hi);
            arf_set(&open->hi, bound->hi);
        }
    }
    outcome->boxes = opens->len;
    g_array_set_size(opens, (guint)kept);
    box_bounds_free(bounds, lanes);
}

/* A part's `node` counts from the task's first part, until the merge. */
static void run_task(void *context, size_t task, Bounder *bounder)
{
    const Round *round = context;
    const Crew *crew = round->progress->crew;
    const BoxShape *shape = &crew->plan->shape;
    Outcome *outcome = &round->outcomes[task];
    size_t first = task * round->task_size, end = MIN(first + round->task_size, round->count);
    if (deadline_passed(crew->accuracy.deadline))
        return;
    outcome_start(outcome, shape, 2 * (end - first));
    uint32_t node = 0;
    for (size_t i = first; i < end; i++) {
        Open *parent = open_at(round->progress->opens, round->first + i);
        if (arf_cmp(&parent->hi, round->threshold) <= 0) {
            arf_max(outcome->closed, outcome->closed, &parent->hi);
            continue;
        }
        Box box = box_at(shape, parent->box);
        for (size_t index = 0; index < box_part_count(shape, box, parent->split); index++) {
            guint place = outcome->opens->len;
            Open *part = open_at(g_array_set_size(outcome->opens, place + 1), place);
            part->node = node++;
            if (!box_set_part(shape, box_at(shape, part->box), box, parent->split, index))
                g_array_set_size(outcome->opens, place);
        }
    }
    sift(outcome, crew, bounder, round->threshold);
}

static float float_above(const arf_t x)
{
    double value = arf_get_d(x, ARF_RND_CEIL);
    return value < FLT_MAX ? nextafterf((float)fmax(value, -FLT_MAX), INFINITY) : INFINITY;
}

/* Enters the task's splits in the tree, and is done with its parents. */
static void retire_parents(Progress *progress, const Round *round, size_t task)
{
    const BoxShape *shape = &progress->crew->plan->shape;
    GArray *nodes = progress->nodes, *parts = round->outcomes[task].opens;
    for (size_t i = 0; nodes && i < parts->len; i++)
        open_at(parts, i)->node += nodes->len;
    size_t first = task * round->task_size, end = MIN(first + round->task_size, round->count);
    for (size_t i = first; i < end; i++) {
        Open *parent = open_at(progress->opens, round->first + i);
        if (nodes && arf_cmp(&parent->hi, round->threshold) > 0) {
            size_t count = box_part_count(shape, box_at(shape, parent->box), parent->split);
            g_array_index(nodes, Node, parent->node) =
                (Node){nodes->len, float_above(&parent->hi), parent->split, (uint8_t)count};
            g_array_set_size(nodes, nodes->len + (guint)count);
        }
        arf_clear(&parent->hi);
    }
}

static void merge(Progress *progress, Outcome *outcome)
{
    g_array_append_vals(progress->opens, outcome->opens->data, outcome->opens->len);
    progress->boxes += outcome->boxes;
    arf_max(progress->stuck, progress->stuck, outcome->stuck);
    arf_max(progress->closed, progress->closed, outcome->closed);
    arf_max(progress->closed, progress->closed, outcome->stuck);
    note_best(progress->promising, progress->highest, &outcome->best[0], &outcome->best[1],
              progress->crew->plan->shape.dimension);
    g_array_unref(outcome->opens);
    arf_clear(outcome->closed);
    arf_clear(outcome->stuck);
    box_bounds_free(outcome->best, 2);
}

void round_run(Progress *progress, size_t count, const arf_t threshold, unsigned threads)
{
    Crew *crew = progress->crew;
    GArray *opens = progress->opens;
    size_t group = (crew->back_end.lanes + 1) / 2;
    size_t size =
        CLAMP(TASK_COST / 2 / crew_box_cost(crew), group, TASK_PARENTS_MOST) / group * group;
    size_t tasks = (count + size - 1) / size;
    g_autofree Outcome *outcomes = g_new0(Outcome, tasks);
    Round round = {progress, threshold, opens->len - count, count, size, outcomes};
    crew_share(crew, run_task, &round, tasks, 2 * count * crew_box_cost(crew), threads);

    size_t kept = round.first;
    for (size_t task = 0; task < tasks; task++) {
        size_t length = MIN(size, count - task * size);
        if (outcomes[task].opens) {
            retire_parents(progress, &round, task);
            continue;
        }
        memmove(open_at(opens, kept), open_at(opens, round.first + task * size),
                length * g_array_get_element_size(opens));
        kept += length;
    }
    g_array_set_size(opens, (guint)kept);
    bound_forget(progress->promising);
    bound_forget(progress->highest);
    for (size_t task = 0; task < tasks; task++) {
        if (outcomes[task].opens)
            merge(progress, &outcomes[task]);
    }
}

static void run_first_task(void *context, size_t task, Bounder *bounder)
{
    const Round *round = context;
    sift(&round->outcomes[task], round->progress->crew, bounder, round->threshold);
}

void round_start(Progress *progress, const arf_t threshold)
{
    const BoxShape *shape = &progress->crew->plan->shape;
    Outcome outcome;
    outcome_start(&outcome, shape, 1);
    Open *whole = open_at(g_array_set_size(outcome.opens, 1), 0);
    whole->node = 0;
    box_set_whole(shape, box_at(shape, whole->box));
    Round round = {.progress = progress, .threshold = threshold, .outcomes = &outcome};
    crew_share(progress->crew, run_first_task, &round, 1, 0, 1);
    merge(progress, &outcome);
}

void progress_init(Progress *progress, Crew *crew, bool keep_tree)
{
    *progress = (Progress){
        .crew = crew, .opens = opens_new(&crew->plan->shape, 0), .promising = box_bounds_new(2)};
    progress->highest = progress->promising + 1;
    if (keep_tree)
        progress->nodes = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(Node)), 1);
    arf_init(progress->closed);
    arf_init(progress->stuck);
    arf_neg_inf(progress->closed);
    arf_neg_inf(progress->stuck);
    bound_forget(progress->promising);
    bound_forget(progress->highest);
}

void progress_clear(Progress *progress)
{
    opens_free(progress->opens);
    if (progress->nodes)
        g_array_unref(progress->nodes);
    arf_clear(progress->closed);
    arf_clear(progress->stuck);
    box_bounds_free(progress->promising, 2);
}
