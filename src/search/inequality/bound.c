/* Bounds by guessing the infimum, and proving ever looser or tighter numbers below it. */
#include "base/decimal.h"
#include "search/inequality/probe.h"
#include "search/inequality/search.h"
#include "search/inequality/shape.h"

#include <math.h>

enum { SIMPLE_BITS = 17, REFINEMENTS = 7, RANGE_BITS_LIMIT = 4000 };

typedef struct {
    Search *search;
    const Ratio *ratio;
    Bound best;
    double floor, ceiling; /* what is proved, and what a point attains */
    double scale;
    int64_t last_cost; /* of the last proof */
} Ladder;

static Task task_for(const Ladder *ladder, Expr value)
{
    const Ratio *ratio = ladder->ratio;
    Dag *dag = ladder->search->dag;
    return task_sign(&ratio->scope, expr_sub(dag, ratio->e, expr_mul(dag, value, ratio->weight)),
                     ratio->signs);
}

bool is_reportable(const Ratio *ratio, Expr value)
{
    LOCAL_DECIMAL(decimal);
    return !(ratio->weight->signs & SIGNS_NEGATIVE) ||
           (expr_is_rational(value) && decimal_set_exact(&decimal, value->value));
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
    int64_t held_back = search_reserve(search, work), before = search->budget->work;
    Task task = task_for(ladder, value);
    const Proof *proof = prove(search, &task);
    int64_t cost = before - search->budget->work;
    search_release(search, held_back);
    ladder->last_cost = proof ? cost : ladder->last_cost;
    return adopt(ladder, (Bound){value, proof});
}

/* A short number about `gap` below the guess, as a share of its size. */
static bool try_gap(Ladder *ladder, double gap, int64_t work)
{
    double distance = gap * ladder->scale, value = ladder->ceiling - distance / 3;
    if (ladder->ceiling > 0 && value - distance * 2 / 3 < 0 && ladder->floor < 0 && gap < 3)
        value = 0;
    return try_value(ladder, short_below(ladder->search->dag, value, distance * 2 / 3), work);
}

static int64_t share(const Ladder *ladder, int percent)
{
    return ladder->search->budget->work / 100 * percent;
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
        short_below(dag, end - 1e-14 * fabs(end), 1e-7 * fabs(end)),
        expr_from_arf(dag, lo),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(candidates) && !ladder->best.value; i++) {
        Expr value = within_limit(ladder, candidates[i]);
        if (!expr_is_rational(value) || (i == 0 && fmpq_height_bits(value->value) > SIMPLE_BITS))
            continue;
        Task task = task_for(ladder, value);
        const Proof *proof = remember(ladder->search, &task, by_range(ladder->search, &task));
        adopt(ladder, (Bound){value, proof});
    }
}

static double gap_left(const Ladder *ladder)
{
    return (ladder->ceiling - ladder->floor) / ladder->scale;
}

/* Halves the logarithm of the gap, at a cost near that of the proof in hand. */
static void refine(Ladder *ladder, double failed_gap, bool is_eager)
{
    for (int round = 0; round < REFINEMENTS && gap_left(ladder) > 1.6 * failed_gap; round++) {
        double gap = fmax(sqrt(gap_left(ladder) * failed_gap), gap_left(ladder) / 30);
        int64_t work = 2 * ladder->last_cost + (is_eager ? share(ladder, 30) : 0);
        if (!try_gap(ladder, gap, work))
            failed_gap = gap;
    }
}

/* Whether boxes improve on the bound. */
static bool try_boxes(Ladder *ladder, double gap)
{
    Search *search = ladder->search;
    const Ratio *ratio = ladder->ratio;
    double distance = gap * ladder->scale;
    if (!expr_is_one(ratio->weight) || ratio->signs != SIGNS_NONNEGATIVE || search->no_covers)
        return false;
    Expr target = short_below(search->dag, ladder->ceiling - distance / 3, distance * 2 / 3);
    int64_t held_back = search_reserve(search, share(ladder, 85));
    Bound bound = bound_by_cover(search, &ratio->scope, ratio->e, within_limit(ladder, target));
    search_release(search, held_back);
    return adopt(ladder, bound);
}

/* Boxes in several variables cost the same whether they fail or not, so they wait for `try_boxes`.
 */
static bool try_sharp(Ladder *ladder, double gap, bool is_eager, bool is_line)
{
    Search *search = ladder->search;
    Expr simple = simplest_near(search->dag, ladder->ceiling, 1e-10 * ladder->scale);
    bool is_simple = expr_is_rational(simple) && fmpq_height_bits(simple->value) <= SIMPLE_BITS;
    bool no_covers = search->no_covers;
    search->no_covers = true;
    bool is_done =
        (is_simple &&
         (simple == ladder->best.value || try_value(ladder, simple, share(ladder, 15)))) ||
        gap_left(ladder) <= 2 * gap ||
        ((is_eager || is_line) && try_gap(ladder, gap, share(ladder, is_line ? 70 : 35)));
    search->no_covers = no_covers;
    return is_done;
}

static void close_in(Ladder *ladder, double tolerance, bool is_line)
{
    static const double loose[] = {2, 100, 1e5};
    bool is_eager = isfinite(tolerance);
    double tight = is_eager ? tolerance / 2 : 0.01;
    if (try_sharp(ladder, tight, is_eager, is_line))
        return;
    if (is_eager && !is_line &&
        (try_boxes(ladder, tight) ? gap_left(ladder) < 0.1
                                  : try_gap(ladder, 1.01 * tight, share(ladder, 60))))
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(loose) && !ladder->best.value; i++)
        try_gap(ladder, loose[i], share(ladder, 50));
    if (ladder->best.value)
        refine(ladder, is_eager ? tight : 0.1, is_eager);
}

/* A function of one form is explored along that form. */
static Minimum explore(Search *search, const Scope *scope, Expr e)
{
    Expr form = sole_argument(scope, e);
    if (!form || form->kind == EXPR_VARIABLE)
        return search_minimum(search, scope, e);
    Expr name = scope_fresh_variables(scope, e, 1).items[0];
    g_autoptr(Ranger) ranger = ranger_new(scope);
    Scope named = scope_with_name(scope, ranger, name, form);
    return search_minimum(search, &named, abstracted(search->dag, e, form, name));
}

Minimum ratio_minimum(Search *search, const Ratio *ratio)
{
    Scope scope = ratio->weight->signs & SIGNS_NEGATIVE
                      ? scope_assume(&ratio->scope, ratio->weight, SIGNS_POSITIVE)
                      : ratio->scope;
    return search_minimum(search, &scope, expr_div(search->dag, ratio->e, ratio->weight));
}

Bound prove_ratio(Search *search, const Ratio *ratio, double tolerance)
{
    Ladder ladder = {search, ratio, .floor = -INFINITY};
    bool is_plain = expr_is_one(ratio->weight);
    if (is_plain && expr_is_rational(ratio->e) && try_value(&ladder, ratio->e, INT64_MAX))
        return ladder.best;
    if (!expr_has(ratio->weight, HAS_VARIABLE))
        try_range(&ladder);
    if ((ladder.best.value && (!isfinite(tolerance) || ladder.best.value == ratio->limit)) ||
        search_is_spent(search))
        return ladder.best;
    Minimum minimum =
        is_plain ? explore(search, &ratio->scope, ratio->e) : ratio_minimum(search, ratio);
    if (ratio->limit && minimum.value >= fmpq_get_d(ratio->limit->value))
        minimum.value = fmpq_get_d(ratio->limit->value);
    if (minimum.is_unbounded || !isfinite(minimum.value))
        return ladder.best;
    ladder.ceiling = minimum.value;
    ladder.scale =
        fabs(minimum.value) > 1e-9 * minimum.typical ? fabs(minimum.value) : minimum.typical;
    close_in(&ladder, tolerance, minimum.variables.count <= 1);
    return ladder.best;
}

Bound prove_bound(Search *search, const Scope *scope, Expr e, Side side, double tolerance)
{
    Dag *dag = search->dag;
    e = side == SIDE_LOWER ? e : expr_neg(dag, e);
    if (!expr_is_valid(e) || expr_has(e, HAS_PENDING))
        return (Bound){0};
    Memo *memo = search_memo(search, &(Task){*scope, e, .signs = SIGNS_ANY});
    int64_t work = search->budget->work;
    if (!memo->is_bounded || (!memo->bound.proof && work / 3 > memo->failed_with)) {
        memo->is_bounded = true;
        memo->failed_with = INT64_MAX;
        Ratio ratio = {*scope, e, expr_integer(dag, 1), SIGNS_NONNEGATIVE, NULL};
        memo->bound = prove_ratio(search, &ratio, tolerance);
        memo->failed_with = work;
    }
    if (!memo->bound.proof)
        return (Bound){0};
    Expr value = memo->bound.value;
    return (Bound){side == SIDE_LOWER ? value : expr_neg(dag, value), memo->bound.proof};
}
