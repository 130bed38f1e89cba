#include "search/table/branch.h"

#include "search/table/precision.h"
#include "search/table/round.h"

#include <math.h>
#include <string.h>

#define POINT_SHARE 0.05    /* of the tolerance, that rounding the best point may lose */
#define LEAST_PROGRESS 0.03 /* the share of the gap that four times the boxes must remove */

enum {
    OPEN_BYTES_LIMIT = 40 << 20,
    TREE_NODE_LIMIT = 8 << 20,
    DIVE_SIZE = 2048,
    STALL_BOXES = 5000, /* doubled for each coordinate: no fewer can show that the gap is stuck */
    FULL_SEARCH_DIMENSION = 12,
    PROBE_LIMIT = 3, /* of vain tries at a higher precision */
    FIRST_CHECKPOINT = 256,
    LONG_FRONTIER = 4096, /* of these many open boxes a quarter is divided at once; else half */
    PEAK_PERIOD = 4,      /* rounds */
    QUADRATIC_PRECISION = 192,
};

static const uint64_t LARGE_PROBLEM_COST = 1000000000;

typedef struct {
    Cover *cover;
    const Record *record;
    const Aim *aim;
    const Effort *effort;
    Progress progress;
    Summit summit;
    arf_t lo, threshold;
    size_t tree_size;            /* when the tree showed cover->hi */
    uint64_t rounds, checkpoint; /* the count of boxes at which the gap is next noted */
    arf_t gaps[2];               /* at the last two checkpoints, the older first */
    int failed_probes;
    bool is_hopeless; /* the free variables carry a single point above the threshold */
} Search;

static void update_threshold(Search *s)
{
    arf_max(s->lo, s->record->lo, s->summit.value);
    aim_target(s->threshold, s->aim, s->lo, s->effort->tolerance);
    arf_max(s->threshold, s->threshold, s->progress.stuck);
}

static const Problem *problem_in(const Search *s) { return s->progress.crew->plan->shape.problem; }

/* Finds a rational point that is about as good as the summit; or, if `eager`, the best near it. */
static void record_summit(Search *s, bool eager)
{
    if (!s->summit.is_new)
        return;
    s->summit.is_new = false;
    LOCAL_ARF(enough);
    arf_set(enough, s->summit.value);
    add_share(enough, -POINT_SHARE * s->effort->tolerance);
    if (s->aim->threshold && arf_cmp(s->summit.value, s->aim->threshold) > 0)
        arf_max(enough, enough, s->aim->threshold);
    if (eager)
        arf_pos_inf(enough);
    if (arf_cmp(s->record->lo, enough) < 0)
        record_try_near(s->record, problem_in(s), &s->summit.point, enough);
}

static Point peak_of(const BoxBound *bound)
{
    Point point;
    memcpy(point.x, bound->peak, sizeof(point.x));
    return point;
}

/* A supremum that is reached only on a switch needs an exact point there. */
static void record_on_switch(const Search *s)
{
    const BoxBound *highest = s->progress.highest;
    Point peak = peak_of(highest);
    if (s->progress.crew->plan->shape.switch_count > 0 && !problem_in(s)->almost_everywhere &&
        arf_is_finite(highest->hi))
        record_try_near(s->record, problem_in(s), &peak, highest->hi);
}

/* Tries the last round's peaks: now and then, and whenever one promises a gain. */
static void try_peaks(Search *s)
{
    Crew *crew = s->progress.crew;
    LOCAL_ARF(worthwhile);
    arf_set(worthwhile, s->lo);
    add_share(worthwhile, POINT_SHARE * s->effort->tolerance);
    if (arf_cmp(s->progress.promising->estimate, worthwhile) <= 0 && s->rounds % PEAK_PERIOD != 0)
        return;
    Point peaks[] = {peak_of(s->progress.promising), peak_of(s->progress.highest)};
    summit_try(&s->summit, crew, peaks, G_N_ELEMENTS(peaks));
    if (arf_cmp(s->summit.value, worthwhile) > 0 && crew->plan->shape.dimension > 1)
        summit_polish(&s->summit, crew, s->effort->tolerance);
    update_threshold(s);
}

static void set_gap(arf_t gap, const Search *s)
{
    arf_sub(gap, s->cover->hi, s->aim->threshold ? s->aim->threshold : s->lo, 32, ARF_RND_CEIL);
    if (arf_is_nan(gap))
        arf_pos_inf(gap);
}

static void raise_precision(Search *s, const Standing *standing)
{
    Crew *finer = sharper_crew(s->progress.crew, &s->summit, standing);
    if (!finer) {
        s->failed_probes++;
        s->is_hopeless = s->aim->threshold && s->progress.crew->plan->has_free_variables &&
                         arf_cmp(s->summit.highest_hi, s->aim->threshold) > 0;
        return;
    }
    crew_free(s->progress.crew);
    s->progress.crew = finer;
    Point points[] = {s->summit.highest, s->summit.point};
    summit_try(&s->summit, finer, points, G_N_ELEMENTS(points));
    summit_explore(&s->summit, finer, s->effort->tolerance);
}

/* An exact point may settle what precision would not, as at a minimum of 0. */
static void watch_rounding(Search *s)
{
    Summit *summit = &s->summit;
    Standing standing = {s->aim, s->effort, s->lo};
    LOCAL_ARF(gap);
    set_gap(gap, s);
    if (s->failed_probes < PROBE_LIMIT && !arf_is_neg_inf(summit->highest_hi) &&
        is_blurred(summit, &standing, gap)) {
        if (arf_is_finite(gap))
            record_summit(s, true);
        update_threshold(s);
        if (arf_cmp(s->cover->hi, s->threshold) > 0)
            raise_precision(s, &standing);
    }
    arf_neg_inf(summit->highest_hi);
}

/* Parts may have looser bounds than their parent, so the best tree so far is remembered. */
static void update_bound(Search *s)
{
    Progress *progress = &s->progress;
    const arf_struct *hi = progress->closed;
    if (progress->opens->len > 0) {
        const arf_struct *top = &open_at(progress->opens, opens_top(progress->opens))->hi;
        hi = arf_cmp(top, hi) > 0 ? top : hi;
    }
    if (arf_cmp(hi, s->cover->hi) <= 0) {
        arf_set(s->cover->hi, hi);
        s->tree_size = progress->nodes ? progress->nodes->len : 0;
    }
}

static bool has_stalled(Search *s)
{
    if (s->progress.boxes < s->checkpoint)
        return false;
    size_t dimension = problem_in(s)->variables.count;
    s->checkpoint = 2 * s->progress.boxes;
    record_summit(s, false);
    if (s->progress.boxes < STALL_BOXES)
        record_on_switch(s);
    update_threshold(s);
    LOCAL_ARF(gap);
    set_gap(gap, s);
    add_share(s->gaps[0], -LEAST_PROGRESS);
    bool stalled =
        s->progress.boxes >> MIN(dimension, 40) > STALL_BOXES && arf_cmp(gap, s->gaps[0]) >= 0;
    arf_swap(s->gaps[0], s->gaps[1]);
    arf_swap(s->gaps[1], gap);
    return stalled;
}

static uint64_t box_limit(const Search *s)
{
    const Problem *problem = problem_in(s);
    uint64_t limit = s->aim->box_limit ? s->aim->box_limit : UINT64_MAX;
    if (problem->variables.count > FULL_SEARCH_DIMENSION &&
        problem->cut_count < problem->variables.count)
        limit = MIN(limit, LARGE_PROBLEM_COST / crew_box_cost(s->progress.crew));
    return limit;
}

static bool is_tree_full(const Search *s)
{
    return s->progress.nodes && s->progress.nodes->len > TREE_NODE_LIMIT;
}

static bool is_done(const Search *s)
{
    return s->progress.opens->len == 0 || arf_cmp(s->cover->hi, s->threshold) <= 0 ||
           (s->aim->ceiling && arf_cmp(s->aim->ceiling, s->threshold) <= 0) ||
           (s->aim->threshold &&
            (arf_cmp(s->lo, s->aim->threshold) > 0 || !arf_is_neg_inf(s->progress.stuck)));
}

static const char *reason_to_stop(Search *s)
{
    if (deadline_passed(s->effort->deadline))
        return "time ran out";
    if (s->is_hopeless)
        return "the other variables leave it open";
    if (s->progress.boxes >= box_limit(s))
        return s->aim->box_limit ? "the budget of boxes ran out"
                                 : "too many parameters to search box by box";
    if (is_tree_full(s))
        return "the certificate would be too large";
    return has_stalled(s) ? "the bound stopped improving" : NULL;
}

static void run_round(Search *s, size_t count)
{
    round_run(&s->progress, count, s->threshold, s->effort->threads);
    s->rounds++;
    try_peaks(s);
}

/* Makes room by finishing off the boxes with the lowest bounds, depth first. None of that work is
 * wasted: they would have to be finished in the end. */
static void dive(Search *s)
{
    GArray *opens = s->progress.opens;
    size_t floor = opens->len - opens_gather(opens, opens->len / 3, false);
    while (opens->len > floor && !deadline_passed(s->effort->deadline) &&
           s->progress.boxes < box_limit(s) && !is_tree_full(s))
        run_round(s, MIN(opens->len - floor, DIVE_SIZE));
}

static void advance(Search *s)
{
    GArray *opens = s->progress.opens;
    size_t group = (s->progress.crew->back_end.lanes + 1) / 2;
    size_t count =
        opens->len <= 2 * group
            ? opens->len
            : (opens->len / (opens->len > LONG_FRONTIER ? 4 : 2) + group - 1) / group * group;
    run_round(s, opens_gather(opens, MIN(count, (box_limit(s) - s->progress.boxes) / 2 + 1), true));
    if ((size_t)opens->len * g_array_get_element_size(opens) > OPEN_BYTES_LIMIT)
        dive(s);
    update_bound(s);
}

static void report_progress(const Search *s)
{
    LOCAL_ARF(gap);
    if (!s->effort->progress || s->aim->threshold)
        return;
    set_gap(gap, s);
    arf_div(gap, gap, s->lo, 32, ARF_RND_NEAR);
    s->effort->progress(s->effort->progress_context, s->aim->task ? s->aim->task : "a maximum",
                        arf_is_finite(gap) ? fabs(arf_get_d(gap, ARF_RND_NEAR)) : NAN);
}

/* The first bound on a quadratic is exact, so only rounding can have left a gap. */
static void restart_on_arb(Search *s)
{
    Crew *crew = s->progress.crew;
    Accuracy accuracy = crew->accuracy;
    accuracy.precision = QUADRATIC_PRECISION;
    progress_clear(&s->progress);
    progress_init(&s->progress, crew_new(crew->dag, crew->plan, accuracy, s->effort->arithmetic),
                  s->effort->keep_proofs);
    crew_free(crew);
    round_start(&s->progress, s->threshold);
    update_bound(s);
    try_peaks(s);
}

static void search(Search *s, const Plan *plan)
{
    update_threshold(s);
    round_start(&s->progress, s->threshold);
    update_bound(s);
    if (!is_done(s)) {
        try_peaks(s);
        if (!is_done(s))
            summit_explore(&s->summit, s->progress.crew, s->effort->tolerance);
        update_threshold(s);
    }
    if (!is_done(s) && plan->is_quadratic && !plan->has_free_variables)
        restart_on_arb(s);
    for (;;) {
        update_threshold(s);
        if (!is_done(s))
            watch_rounding(s);
        update_threshold(s);
        if (is_done(s) || (s->cover->reason = reason_to_stop(s)))
            break;
        advance(s);
        report_progress(s);
    }
    bool is_stuck = !arf_is_neg_inf(s->progress.stuck);
    if (!s->aim->threshold || arf_cmp(s->cover->hi, s->aim->threshold) > 0)
        record_summit(s, is_stuck);
    if (is_stuck || s->cover->reason)
        record_on_switch(s);
}

void branch_and_bound(Cover *cover, const Plan *plan, const Record *record, const Aim *aim,
                      const Effort *effort)
{
    Search s = {.cover = cover,
                .record = record,
                .aim = aim,
                .effort = effort,
                .checkpoint = FIRST_CHECKPOINT};
    arf_struct *numbers[] = {s.lo, s.threshold, s.gaps[0], s.gaps[1]};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        arf_init(numbers[i]);
        arf_pos_inf(numbers[i]);
    }
    progress_init(&s.progress,
                  crew_new(record->dag, plan, first_accuracy(effort), effort->arithmetic),
                  effort->keep_proofs);
    summit_init(&s.summit);
    arf_pos_inf(cover->hi);

    search(&s, plan);
    cover->boxes = s.progress.boxes;
    cover->accuracy = s.progress.crew->accuracy;
    cover->tree = s.progress.nodes ? tree_bytes(s.progress.nodes, s.tree_size, cover->hi) : NULL;

    summit_clear(&s.summit);
    crew_free(s.progress.crew);
    progress_clear(&s.progress);
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        arf_clear(numbers[i]);
}
