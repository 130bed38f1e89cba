/* Bounds by guessing the infimum, and proving ever looser or tighter numbers below it. */
#include "search/inequality/bound.h"
#include "search/inequality/extreme.h"
#include "search/inequality/shape.h"
#include "search/short_numbers.h"

enum { SIMPLE_DENOMINATOR = 1000, REFINEMENTS = 16, RANGE_BITS_LIMIT = 4000 };

static const double QUADRATURE_GAP = 1e-4;

/* A gap is a distance below the ceiling, in units of the scale. */
typedef struct {
    Search *search;
    const Ratio *ratio;
    Bound best;
    double floor, ceiling; /* what is proved, and what a point attains */
    double scale;
    bool is_eager; /* for the best bound, and not just any */
    bool is_line;  /* one variable and no mean, where sharp bounds are cheap */
    bool zero_failed;
    Tactic *winner;    /* of the last proof */
    Tactic *tactic;    /* if set, no other is tried */
    int64_t last_cost; /* of the last proof */
} Ladder;

static int64_t share(const Ladder *ladder, int percent)
{
    return search_share(ladder->search, percent);
}

static Expr within_limit(const Ladder *ladder, Expr value)
{
    return ladder->ratio->limit && expr_is_rational(value)
               ? rational_min(value, ladder->ratio->limit)
               : value;
}

static bool is_better(const Ladder *ladder, Expr value)
{
    return !ladder->best.value || fmpq_cmp(value->value, ladder->best.value->value) > 0;
}

static bool adopt(Ladder *ladder, Bound bound)
{
    if (!bound.proof || !is_better(ladder, bound.value))
        return false;
    ladder->best = bound;
    ladder->floor = fmpq_get_d(bound.value->value);
    return true;
}

static bool try_value(Ladder *ladder, Expr value, int64_t work)
{
    Search *search = ladder->search;
    value = within_limit(ladder, value);
    if (!expr_is_rational(value) || !is_reportable(ladder->ratio, value) ||
        search_is_spent(search) || !is_better(ladder, value))
        return false;
    RESERVE(search, work);
    int64_t before = search->budget->work;
    Task task = ratio_task(ladder->ratio, value);
    search->winner = NULL;
    const Proof *proof = NULL;
    if (!ladder->tactic)
        proof = prove(search, &task);
    else if (ladder->tactic == by_gap || is_plausible(search, &task)) /* as in the portfolio */
        proof = remember(search, &task, ladder->tactic(search, &task));
    ladder->winner = proof && !ladder->tactic ? search->winner : ladder->winner;
    ladder->last_cost = proof ? before - search->budget->work : ladder->last_cost;
    return adopt(ladder, (Bound){value, proof});
}

/* A short number below the guess by between `near` and `far` times its size; 0 if that is nearer.
 */
static bool try_between(Ladder *ladder, double near, double far, int64_t work)
{
    Dag *dag = ladder->search->dag;
    double highest = ladder->ceiling - near * ladder->scale, slack = (far - near) * ladder->scale;
    if (ladder->ceiling > 0 && highest - slack < 0 && ladder->floor < 0 && !ladder->zero_failed) {
        if (try_value(ladder, expr_integer(dag, 0), work / 2))
            return true;
        ladder->zero_failed = true;
    }
    return try_value(ladder, shortest_near(dag, highest - slack / 2, slack / 2), work);
}

static bool try_gap(Ladder *ladder, double gap, int64_t work)
{
    return try_between(ladder, gap / 3, gap, work);
}

/* The end of the range: itself if it is short, and else a little below. */
static void try_range(Ladder *ladder)
{
    Dag *dag = ladder->search->dag;
    g_autoptr(Ranger) ranger = ranger_new(&ladder->ratio->scope);
    arf_srcptr lo =
        ranger_extent(ranger, expr_div(dag, ladder->ratio->e, ladder->ratio->weight))->interval.lo;
    if (arf_cmpabs_2exp_si(lo, RANGE_BITS_LIMIT) > 0)
        return;
    double end = arf_get_d(lo, ARF_RND_FLOOR);
    Expr candidates[] = {
        simplest_near(dag, end, 1e-15 * fabs(end)),
        shortest_near(dag, end - 5e-8 * fabs(end), 4.99999e-8 * fabs(end)),
        expr_from_arf(dag, lo),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(candidates) && !ladder->best.value; i++) {
        Expr value = within_limit(ladder, candidates[i]);
        if (!expr_is_rational(value) ||
            (i == 0 && fmpz_cmp_ui(fmpq_denref(value->value), SIMPLE_DENOMINATOR) > 0))
            continue;
        Task task = ratio_task(ladder->ratio, value);
        const Proof *proof = remember(ladder->search, &task, by_range(ladder->search, &task));
        adopt(ladder, (Bound){value, proof});
    }
}

static double gap_left(const Ladder *ladder)
{
    return (ladder->ceiling - ladder->floor) / ladder->scale;
}

/* Bisects between the proved gap and one that failed, with the tactic that gave the proof. */
static void refine(Ladder *ladder, double precision)
{
    double failed = 0;
    ladder->tactic = ladder->winner;
    for (int round = 0; round < REFINEMENTS && gap_left(ladder) - failed > precision * (1 + failed);
         round++) {
        double proved = gap_left(ladder), near = fmax(failed, 0.1);
        double gap = proved > 4 * near ? sqrt(proved * near) : (proved + failed) / 2;
        double slack = (gap - failed) / 4;
        if (!try_between(ladder, gap - slack, gap + slack,
                         2 * ladder->last_cost + share(ladder, 10)))
            failed = gap;
    }
    ladder->tactic = NULL;
}

/* Whether boxes improve on the bound. */
static bool try_boxes(Ladder *ladder, double gap)
{
    Search *search = ladder->search;
    const Ratio *ratio = ladder->ratio;
    if (!expr_is_one(ratio->weight) || ratio->signs != SIGNS_NONNEGATIVE || search->no_covers)
        return false;
    double distance = gap * ladder->scale;
    Expr target = shortest_near(search->dag, ladder->ceiling - distance * 2 / 3, distance / 3);
    return adopt(ladder, bound_by_boxes(search, ratio, within_limit(ladder, target)));
}

/* Boxes in several variables cost the same whether they fail or not, so they wait for `try_boxes`.
 */
static bool try_sharp(Ladder *ladder, double gap)
{
    Search *search = ladder->search;
    Expr simple = simplest_near(search->dag, ladder->ceiling, 1e-10 * ladder->scale);
    bool is_simple = expr_is_rational(simple) && ladder->scale < 1e6 &&
                     fmpz_cmp_ui(fmpq_denref(simple->value), SIMPLE_DENOMINATOR) <= 0;
    bool no_covers = search->no_covers;
    search->no_covers = true;
    bool is_done = (is_simple && (simple == ladder->best.value ||
                                  try_value(ladder, simple, share(ladder, 15)))) ||
                   gap_left(ladder) <= 2 * gap ||
                   ((ladder->is_eager || ladder->is_line) &&
                    try_gap(ladder, gap, share(ladder, ladder->is_line ? 70 : 35)));
    search->no_covers = no_covers;
    return is_done;
}

static void close_in(Ladder *ladder, double tolerance)
{
    static const double loose[] = {60, 1e6, 1e100}; /* the last for a spike that doubles miss */
    double tight = ladder->is_eager ? tolerance / 2 : 0.01;
    /* Under quadrature nothing but boxes comes near the infimum. */
    bool is_dear = has_quadrature(&ladder->ratio->scope, ladder->ratio->e);
    if (!is_dear && try_sharp(ladder, tight))
        return;
    if (ladder->is_eager && !ladder->is_line && gap_left(ladder) > 2 * tight &&
        try_boxes(ladder, is_dear ? fmax(tight, QUADRATURE_GAP) : tight) && gap_left(ladder) < 0.1)
        return;
    if (is_dear && try_sharp(ladder, tight))
        return;
    if (ladder->is_eager && !ladder->is_line && !expr_has(ladder->ratio->e, HAS_EXPECT) &&
        try_gap(ladder, 1.01 * tight, share(ladder, 50)))
        return;
    if (ladder->best.value && gap_left(ladder) > tight)
        try_between(ladder, 0.8 * gap_left(ladder), 0.95 * gap_left(ladder), share(ladder, 50));
    for (size_t i = 0; i < G_N_ELEMENTS(loose) - !ladder->is_line && !ladder->best.value; i++)
        try_gap(ladder, loose[i], share(ladder, 60));
    if (ladder->best.value && (ladder->winner || ladder->is_line))
        refine(ladder, ladder->is_eager ? 0.004 : 0.1);
}

/* Without a guess: the first of 0, -1, -16, ... that works, and then numbers between. */
static void feel_the_way(Ladder *ladder)
{
    static const double depths[] = {0, 1, 16, 4096, 1e9};
    Dag *dag = ladder->search->dag;
    for (size_t i = 0; i < G_N_ELEMENTS(depths) && ladder->floor < -depths[i]; i++) {
        if (!try_value(ladder, expr_from_double(dag, -depths[i]), share(ladder, 30)))
            ladder->ceiling = -depths[i];
    }
    for (int round = 0; round < REFINEMENTS / (ladder->is_eager ? 1 : 2) &&
                        ladder->floor < ladder->ceiling && ladder->best.value;
         round++) {
        double gap = ladder->ceiling - ladder->floor,
               middle = ladder->ceiling - gap / (gap > -8 * ladder->ceiling ? 8 : 2);
        if (!try_value(ladder, shortest_near(dag, middle - gap / 8, gap / 8),
                       2 * ladder->last_cost))
            ladder->ceiling = middle - gap / 8;
    }
}

Bound prove_ratio(Search *search, const Ratio *ratio, double tolerance)
{
    Ladder ladder = {search, ratio, .floor = -INFINITY, .is_eager = isfinite(tolerance)};
    bool is_plain = expr_is_one(ratio->weight);
    if (is_plain && expr_is_rational(ratio->e) && try_value(&ladder, ratio->e, INT64_MAX))
        return ladder.best;
    if (!expr_has(ratio->weight, HAS_VARIABLE))
        try_range(&ladder);
    if ((ladder.best.value && (!ladder.is_eager || ladder.best.value == ratio->limit)) ||
        search_is_spent(search))
        return ladder.best;
    Minimum minimum = is_plain ? minimum_along_form(search, &ratio->scope, ratio->e)
                               : ratio_minimum(search, ratio);
    if (!isfinite(minimum.value) && (ratio->e->traits | ratio->weight->traits) & HAS_EXPECT)
        feel_the_way(&ladder);
    if (minimum.is_unbounded || !isfinite(minimum.value))
        return ladder.best;
    if (ratio->limit)
        minimum.value = fmin(minimum.value, fmpq_get_d(ratio->limit->value));
    ladder.ceiling = minimum.value;
    ladder.scale =
        fabs(minimum.value) > 1e-9 * minimum.typical ? fabs(minimum.value) : minimum.typical;
    ladder.is_line = minimum.variables.count <= 1 && !expr_has(ratio->e, HAS_EXPECT);
    close_in(&ladder, tolerance);
    return ladder.best;
}
