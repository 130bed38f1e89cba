/* Branch and bound, and what it takes to reach infinity or a point of equality with it. */
#include "proof/inequality/cover.h"

#include "algebra/normal.h"
#include "expr/transform.h"
#include "search/inequality/probe.h"
#include "search/inequality/search.h"
#include "search/inequality/shape.h"

#include <math.h>

enum {
    SPLITS_PER_SIDE = 130,
    FAR_BITS = 700,
    SLAB_BITS = 40,
    DIMENSION_LIMIT = 8,
    FINE_PRECISION = 256,
};

typedef struct {
    Search *search;
    Cover *cover;
    GByteArray *tree;
    int64_t cost; /* of a box */
    int splits[COVER_DIMENSION_LIMIT];
    bool lacks_precision;
} Builder;

static double width_of(const Interval *x)
{
    return arf_get_d(x->hi, ARF_RND_CEIL) - arf_get_d(x->lo, ARF_RND_FLOOR);
}

/* A wide side that has been cut least; else the side along which the slope varies most. */
static size_t choose_side(const Builder *builder, const Interval *box, int depth)
{
    const Cover *cover = builder->cover;
    size_t best = 0;
    double highest = -1;
    for (size_t i = 0; i < cover->variables.count; i++) {
        double score = width_of(box + i);
        if (cover_side_is_wide(box + i))
            score = 1e300 / (1 + builder->splits[i]);
        else if (cover->has_slopes && !(cover->conditions && depth % 2))
            score = fmin(score * width_of(cover->slopes + i), 1e290);
        if (score > highest) {
            highest = score;
            best = i;
        }
    }
    return best;
}

/* Whether the last box held a point at which the task fails, or is too close to call. */
static bool meets_obstacle(Builder *builder)
{
    Cover *cover = builder->cover;
    Signs signs = interval_signs(&cover->value);
    if (!cover->has_slopes || signs == SIGNS_POSITIVE || cover->conditions)
        return false;
    builder->lacks_precision = signs == SIGNS_ANY;
    return true;
}

static bool is_out_of_reach(const Interval *side)
{
    return (arf_sgn(side->lo) > 0 && arf_cmpabs_2exp_si(side->lo, FAR_BITS) > 0) ||
           (arf_sgn(side->hi) < 0 && arf_cmpabs_2exp_si(side->hi, FAR_BITS) > 0);
}

static bool build(Builder *builder, Interval *box, int depth)
{
    if (depth > COVER_DEPTH_LIMIT || !search_spend(builder->search, builder->cost))
        return false;
    uint8_t code = 0;
    if (cover_settles(builder->cover, box))
        return g_byte_array_append(builder->tree, &code, 1);
    size_t index = choose_side(builder, box, depth);
    Interval *side = box + index;
    if (meets_obstacle(builder) || builder->splits[index] >= SPLITS_PER_SIDE ||
        is_out_of_reach(side))
        return false;
    code = (uint8_t)(index + 1);
    g_byte_array_append(builder->tree, &code, 1);
    builder->splits[index]++;
    LOCAL_ARF(other);
    cover_cut(other, side);
    arf_swap(other, side->hi);
    bool holds = build(builder, box, depth + 1);
    arf_swap(other, side->hi);
    arf_swap(other, side->lo);
    holds = holds && build(builder, box, depth + 1);
    arf_swap(other, side->lo);
    builder->splits[index]--;
    return holds;
}

/* Whether ranges settle the task wherever one variable is far out. */
static bool has_tame_tails(Search *search, const Task *task, ExprList variables)
{
    g_autoptr(Ranger) ranger = ranger_new(&task->scope);
    LOCAL_INTERVAL(slab);
    for (size_t k = 0; k < 2 * variables.count; k++) {
        interval_set_entire(&slab);
        arf_set_si_2exp_si(k % 2 ? slab.lo : slab.hi, k % 2 ? 1 : -1, SLAB_BITS);
        ranger_set_box(ranger, (ExprList){variables.items + k / 2, 1}, &slab);
        if (!search_spend(search, 2 * evaluation_cost(&task->scope, task->e)))
            return false;
        if (ranger_signs(ranger, variables.items[k / 2]) &&
            !signs_within(ranger_signs(ranger, task->e), task->signs))
            return false;
    }
    return true;
}

static bool suits_cover(const Search *search, ExprList variables)
{
    return variables.count == 1 ||
           (variables.count > 1 && variables.count <= DIMENSION_LIMIT && !search->no_covers);
}

const Proof *by_cover(Search *search, const Task *task)
{
    Dag *dag = search->dag;
    ExprList variables = variables_of(dag, task->e);
    if (!suits_cover(search, variables) ||
        (variables.count > 2 && !has_tame_tails(search, task, variables)))
        return NULL;
    int64_t cost = evaluation_cost(&task->scope, task->e) * (int64_t)(4 + variables.count);
    for (slong precision = RANGE_PRECISION; precision <= FINE_PRECISION; precision *= 4) {
        g_autoptr(Cover) cover = cover_new(task, precision);
        g_autoptr(GByteArray) tree = g_byte_array_new();
        Builder builder = {search, cover, tree, .cost = cost * precision / RANGE_PRECISION};
        if (build(&builder, cover->root, 0)) {
            Proof *proof = proof_new(dag, "cover", EXPR_LIST(dag, expr_integer(dag, precision)));
            proof_set_bytes(dag, proof, tree->data, tree->len);
            return proof;
        }
        if (!builder.lacks_precision)
            break;
    }
    return NULL;
}

static Expr squared_distance(Dag *dag, ExprList variables, ExprList centre)
{
    g_autofree Expr *offsets = g_new(Expr, variables.count);
    for (size_t i = 0; i < variables.count; i++)
        offsets[i] = expr_sub(dag, variables.items[i], centre.items[i]);
    return expr_dot(dag, offsets, offsets, variables.count);
}

/* The case `room` < 0 is proved already, and the other goes to the tactic. */
static const Proof *then_inside(Search *search, const Task *task, Expr room, Tactic *tactic)
{
    Dag *dag = search->dag;
    ExprList hints = EXPR_LIST(dag, room, expr_integer(dag, SIGNS_NEGATIVE),
                               expr_integer(dag, SIGNS_NONNEGATIVE));
    return attempt_then(search, task, "cases", hints, tactic);
}

static const Proof *on_bounded_scope(Search *search, const Task *task)
{
    const Proof *proof = on_share(search, task, around_zero, 70);
    return proof ? proof : by_cover(search, task);
}

/* From e >= k + m |x - c|^2, which other tactics can show, e is positive outside a ball. */
const Proof *by_ball_and_outside(Search *search, const Task *task)
{
    Dag *dag = search->dag;
    ExprList variables = variables_of(dag, task->e);
    if (variables.count < 2 || !suits_cover(search, variables) || expr_has(task->e, HAS_RANDOM) ||
        has_tame_tails(search, task, variables))
        return NULL;
    Minimum minimum = search_minimum(search, &task->scope, task->e);
    if (minimum.value < 0 || !isfinite(minimum.value))
        return NULL;
    Expr distance = squared_distance(dag, variables, minimum_point(dag, &minimum, 0.3));
    for (ulong flatness = 4; flatness <= 1024; flatness *= 16) {
        Expr slope = expr_fraction(dag, 1, flatness);
        Expr flattened = expr_sub(dag, task->e, expr_mul(dag, slope, distance));
        int64_t held_back = search_reserve(search, search->budget->work / 4);
        search->no_covers = true;
        Expr k = prove_bound(search, &task->scope, flattened, SIDE_LOWER, INFINITY).value;
        search->no_covers = false;
        search_release(search, held_back);
        if (!k)
            continue;
        Expr reach = short_below(dag, fmpq_get_d(k->value) * (double)flatness - 0.01, 0.1);
        Expr room = expr_neg(dag, expr_add(dag, reach, distance));
        Expr above = expr_sub(dag, flattened, k);
        Task known = *task, outside = *task;
        known.scope = scope_assume(&task->scope, above, SIGNS_NONNEGATIVE);
        outside.scope = scope_assume(&known.scope, room, SIGNS_NEGATIVE);
        remember(search, &outside, ATTEMPT(search, &outside, "sum", above));
        if (!remember(search, &known, then_inside(search, &known, room, on_bounded_scope)))
            return NULL;
        return ATTEMPT(search, task, "lemma", above, expr_integer(dag, SIGNS_NONNEGATIVE));
    }
    return NULL;
}

/* Where e touches 0, it is convex on a small ball, and boxes cover the rest. */
const Proof *around_zero(Search *search, const Task *task)
{
    Dag *dag = search->dag;
    ExprList variables = variables_of(dag, task->e);
    if (variables.count < 2 || !suits_cover(search, variables) || task->signs == SIGNS_POSITIVE ||
        !has_tame_tails(search, task, variables))
        return NULL;
    Minimum minimum = search_minimum(search, &task->scope, task->e);
    ExprList zero = minimum_point(dag, &minimum, 1e-5);
    if (!(fabs(minimum.value) <= 1e-12 * minimum.typical) ||
        !algebra_is_zero(dag, expr_substitute(dag, task->e, variables, zero)))
        return NULL;
    Expr distance = squared_distance(dag, variables, zero);
    for (ulong smallness = 4; smallness <= 4096; smallness *= 8) {
        Expr beyond = expr_sub(dag, distance, expr_fraction(dag, 1, smallness));
        Task near = *task;
        near.scope = scope_assume(&task->scope, beyond, SIGNS_NEGATIVE);
        int64_t held_back = search_reserve(search, search->budget->work / 6);
        const Proof *proof = remember(search, &near, attempt(search, &near, "tangent", zero));
        search_release(search, held_back);
        if (proof)
            return then_inside(search, task, beyond, on_bounded_scope);
    }
    return NULL;
}
