#include "proof/inequality/cover.h"

#include "expr/transform.h"

enum { PRECISION_LIMIT = 1024, WIDE_RATIO_BITS = 3, CUT_BITS = 2048, MAGNITUDE_LIMIT = 1 << 24 };

/* The accuracy of quadrature. */
enum { VALUE_BITS = 22, SLOPE_BITS = 12 };

static Encloser *compile(const Cover *cover, ExprList outputs, int bits)
{
    const Scope *scope = &cover->task.scope;
    Encloser *encloser = encloser_new(scope->dag, scope->model->laws, cover->variables, outputs);
    encloser_set_deadline(encloser, scope->deadline);
    encloser_set_accuracy(encloser, bits);
    return encloser;
}

static void add_gradient(Cover *cover)
{
    const Scope *scope = &cover->task.scope;
    if (expr_has(cover->task.e, HAS_EXPECT) &&
        (!scope->smooth_means || expr_has(cover->task.e, HAS_RANDOM)))
        return;
    ExprList gradient = expr_gradient(scope->dag, cover->task.e, cover->variables);
    for (size_t i = 0; i < gradient.count; i++) {
        if (!expr_is_valid(gradient.items[i]) || cover->variables.items[i]->signs == SIGNS_NONZERO)
            return;
    }
    cover->gradient = compile(cover, gradient, SLOPE_BITS);
}

Cover *cover_new(const Task *task, slong precision)
{
    Dag *dag = task->scope.dag;
    ExprList e = EXPR_LIST(dag, task->e), variables = expr_free_variables(dag, e);
    if (variables.count == 0 || variables.count > COVER_DIMENSION_LIMIT)
        return NULL;
    Cover *cover = g_new(Cover, 1);
    *cover = (Cover){
        .task = *task,
        .variables = variables,
        .root = interval_vec_new(variables.count),
        .slopes = interval_vec_new(variables.count),
        .point = interval_vec_new(variables.count),
        .ranger = ranger_new(&task->scope),
        .ties = scope_ties(&task->scope, variables),
        .has_quadrature = has_quadrature(&task->scope, task->e),
        .precision = precision,
    };
    interval_init(&cover->value);
    arf_init(cover->floor);
    for (size_t i = 0; i < variables.count; i++)
        interval_set(cover->root + i, ranger_interval(cover->ranger, variables.items[i]));
    cover->function = compile(cover, e, VALUE_BITS);
    if (cover->ties.values.count)
        cover->conditions = compile(cover, cover->ties.values, SLOPE_BITS);
    add_gradient(cover);
    return cover;
}

void cover_free(Cover *cover)
{
    if (!cover)
        return;
    interval_vec_free(cover->root, cover->variables.count);
    interval_vec_free(cover->slopes, cover->variables.count);
    interval_vec_free(cover->point, cover->variables.count);
    interval_clear(&cover->value);
    arf_clear(cover->floor);
    ranger_free(cover->ranger);
    encloser_free(cover->function);
    encloser_free(cover->gradient);
    encloser_free(cover->conditions);
    g_free(cover);
}

static bool misses_scope(Cover *cover, const Interval *box)
{
    if (!cover->conditions)
        return false;
    size_t count = cover->ties.values.count;
    Interval *values = interval_vec_new(count);
    encloser_run(cover->conditions, values, box, cover->precision);
    bool misses = false;
    for (size_t i = 0; i < count; i++)
        misses |= !(interval_signs(values + i) & cover->ties.signs[i]);
    interval_vec_free(values, count);
    return misses;
}

static bool is_enough(Cover *cover, const Interval *range)
{
    arf_max(cover->floor, cover->floor, range->lo);
    return signs_within(interval_signs(range), cover->task.signs);
}

/* The point of the side that makes the mean value form's lower end greatest: with the slope in
 * [-a, b], it divides the side in the ratio a : b. False if that point is not finite. */
static bool choose_centre(arf_t centre, const Interval *side, const Interval *slope, slong prec)
{
    Signs signs = interval_signs(slope);
    if (!(signs & SIGNS_NEGATIVE) || !(signs & SIGNS_POSITIVE)) {
        arf_set(centre, signs & SIGNS_NEGATIVE ? side->hi : side->lo);
        return arf_is_finite(centre);
    }
    if (!interval_is_finite(side) || !interval_is_finite(slope))
        return false;
    LOCAL_ARF(width);
    arf_sub(width, slope->lo, slope->hi, prec, ARF_RND_UP);
    arf_div(centre, slope->lo, width, prec, ARF_RND_DOWN);
    arf_sub(width, side->hi, side->lo, prec, ARF_RND_DOWN);
    arf_mul(centre, centre, width, prec, ARF_RND_DOWN);
    arf_add(centre, centre, side->lo, prec, ARF_RND_NEAR);
    arf_max(centre, centre, side->lo);
    arf_min(centre, centre, side->hi);
    return true;
}

/* e(x) is in e(c) + gradient(box) (x - c), as e is locally Lipschitz on the box. */
static bool settles_by_slopes(Cover *cover, const Interval *box)
{
    slong prec = cover->precision;
    size_t count = cover->variables.count;
    if (encloser_run(cover->gradient, cover->slopes, box, prec) < REGULARITY_DEFINED)
        return false;
    for (size_t i = 0; i < count; i++) {
        if (!choose_centre(cover->point[i].lo, box + i, cover->slopes + i, prec))
            return false;
        arf_set(cover->point[i].hi, cover->point[i].lo);
    }
    cover->has_slopes = true;
    encloser_run(cover->function, &cover->value, cover->point, prec);
    LOCAL_INTERVAL(range);
    LOCAL_INTERVAL(change);
    interval_set(&range, &cover->value);
    for (size_t i = 0; i < count; i++) {
        interval_sub(&change, box + i, cover->point + i, prec);
        interval_mul(&change, &change, cover->slopes + i, prec);
        interval_add(&range, &range, &change, prec);
    }
    return is_enough(cover, &range);
}

static bool settles_by_ranges(Cover *cover, const Interval *box)
{
    ranger_set_box(cover->ranger, cover->variables, box);
    const Extent *extent = ranger_extent(cover->ranger, cover->task.e);
    return is_enough(cover, &extent->interval) || signs_within(extent->signs, cover->task.signs);
}

/* Ranges are slow, so they wait for a box that is wide or not smooth. Quadrature is slower still,
 * and says little on a wide box. */
bool cover_settles(Cover *cover, const Interval *box)
{
    cover->has_slopes = cover->has_integrated = false;
    arf_neg_inf(cover->floor);
    if (misses_scope(cover, box) || (cover->has_quadrature && settles_by_ranges(cover, box)))
        return true;
    bool is_wide = false;
    for (size_t i = 0; i < cover->variables.count; i++)
        is_wide = is_wide || cover_side_is_wide(box + i);
    if (is_wide && cover->has_quadrature)
        return false;
    cover->has_integrated = cover->has_quadrature;
    LOCAL_INTERVAL(range);
    bool is_lipschitz =
        encloser_run(cover->function, &range, box, cover->precision) >= REGULARITY_LIPSCHITZ;
    return is_enough(cover, &range) ||
           (is_lipschitz && cover->gradient && settles_by_slopes(cover, box)) ||
           ((is_wide || !is_lipschitz) && !cover->has_quadrature && settles_by_ranges(cover, box));
}

/* About log2 of the size, from 0 up. */
static slong magnitude(const arf_t x)
{
    return arf_is_inf(x) ? MAGNITUDE_LIMIT
                         : CLAMP(arf_abs_bound_lt_2exp_si(x), 0, MAGNITUDE_LIMIT - 1);
}

static bool straddles_zero(const Interval *side)
{
    return arf_sgn(side->lo) < 0 && arf_sgn(side->hi) > 0;
}

bool cover_side_is_wide(const Interval *side)
{
    slong lo = magnitude(side->lo), hi = magnitude(side->hi);
    return !interval_is_finite(side) ||
           (straddles_zero(side) ? MAX(lo, hi) : ABS(hi - lo)) > WIDE_RATIO_BITS;
}

void cover_cut(arf_t cut, const Interval *side)
{
    if (!cover_side_is_wide(side)) {
        arf_add(cut, side->lo, side->hi, CUT_BITS, ARF_RND_NEAR);
        arf_mul_2exp_si(cut, cut, -1);
    } else if (straddles_zero(side)) {
        arf_zero(cut);
    } else {
        slong near = MIN(magnitude(side->lo), magnitude(side->hi));
        slong far = MAX(magnitude(side->lo), magnitude(side->hi));
        arf_set_si_2exp_si(cut, arf_sgn(side->hi) > 0 ? 1 : -1,
                           MIN(near + near / 2, (near + far) / 2));
    }
    arf_max(cut, cut, side->lo);
    arf_min(cut, cut, side->hi);
}

static bool walk_box(Cover *cover, Interval *box, int depth, CoverGuide *guide, void *context)
{
    int code = depth > COVER_DEPTH_LIMIT ? COVER_GIVE_UP : guide(context, box, depth);
    if (code == COVER_GIVE_UP || code == COVER_LEAF)
        return code == COVER_LEAF;
    size_t index = (size_t)code - 1;
    LOCAL_ARF(other);
    cover_cut(other, box + index);
    cover->cuts[index]++;
    bool holds = true;
    for (Side half = SIDE_LOWER; holds && half <= SIDE_UPPER; half++) {
        arf_ptr end = half == SIDE_LOWER ? box[index].hi : box[index].lo;
        arf_swap(other, end);
        holds = walk_box(cover, box, depth + 1, guide, context);
        arf_swap(other, end);
    }
    cover->cuts[index]--;
    return holds;
}

bool cover_walk(Cover *cover, CoverGuide *guide, void *context)
{
    return walk_box(cover, cover->root, 0, guide, context);
}

typedef struct {
    Cover *cover;
    const uint8_t *next, *end;
    size_t leaves;
} Replay;

static int follow_tree(void *context, const Interval *box, G_GNUC_UNUSED int depth)
{
    Replay *replay = context;
    Cover *cover = replay->cover;
    if (replay->next == replay->end || *replay->next > cover->variables.count ||
        deadline_passed(cover->task.scope.deadline))
        return COVER_GIVE_UP;
    int code = *replay->next++;
    replay->leaves += code == COVER_LEAF;
    return code != COVER_LEAF || cover_settles(cover, box) ? code : COVER_GIVE_UP;
}

/* Hint: the precision. Bytes: the tree. */
bool step_cover(Step *step)
{
    slong precision;
    if (!step_hint_integer(&precision, step, 0, RANGE_PRECISION, PRECISION_LIMIT) ||
        !step->proof->byte_count)
        return false;
    g_autoptr(Cover) cover = cover_new(&step->task, precision);
    Replay replay = {cover, step->proof->bytes, step->proof->bytes + step->proof->byte_count, 0};
    if (!cover || !cover_walk(cover, follow_tree, &replay) || replay.next != replay.end)
        return false;
    STEP_EXPLAIN(step, "Interval arithmetic on %zu boxes shows that %s.", replay.leaves,
                 relation_text(step->dag, step->e, step->task.signs));
    return true;
}
