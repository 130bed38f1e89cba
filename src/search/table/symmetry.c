#include "search/table/symmetry.h"

#include "enclose/fast.h"
#include "search/table/axes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    SCREEN_COST_LIMIT = 30000000, /* instructions, for all runs together */
    RUN_LIMIT = 4000,
    REJECTION_LIMIT = 4,
    PERMUTED_DIMENSION_LIMIT = 24,
};

/* Compares enclosures of the invariant. An interval about 0 stands for a coordinate whose image is
 * not yet chosen, so a wrong choice shows at once. */
typedef struct {
    Reduction *reduction;
    const Deadline *deadline;
    size_t dimension;
    FastEncloser *encloser;
    Lanes *boxes, *value;
    double *point, blur;
    int64_t runs; /* left */
    int rejections;
} Screen;

typedef struct {
    double lo, hi;
} Ends;

static bool can_go_on(const Screen *s)
{
    return s->runs > 0 && s->rejections < REJECTION_LIMIT && !deadline_passed(s->deadline);
}

static void set_lane(Screen *s, size_t lane, size_t coordinate, double lo, double hi)
{
    s->boxes[coordinate].lo[lane] = lo;
    s->boxes[coordinate].hi[lane] = hi;
}

static void run(Screen *s)
{
    s->runs--;
    fast_encloser_run(s->encloser, s->value, s->boxes);
}

static Ends value_in(const Screen *s, size_t lane)
{
    return (Ends){s->value->lo[lane], s->value->hi[lane]};
}

static bool is_near(double a, double b, double size)
{
    return a == b || fabs(a - b) <= 1e-8 * size;
}

static bool matches(const Screen *s, Ends a, Ends b)
{
    double size = fmax(isfinite(a.lo) ? fabs(a.lo) : 0, isfinite(a.hi) ? fabs(a.hi) : 0);
    return (is_near(a.lo, b.lo, size) && is_near(a.hi, b.hi, size)) ||
           (s->reduction->up_to_sign && is_near(a.lo, -b.hi, size) && is_near(a.hi, -b.lo, size));
}

static bool submit(Screen *s, const char *rule, const int *numbers, size_t count)
{
    Dag *dag = s->reduction->dag;
    Expr *hints = DAG_NEW(dag, Expr, count);
    for (size_t i = 0; i < count; i++)
        hints[i] = expr_integer(dag, numbers[i]);
    bool holds = reduction_apply(s->reduction, proof_new(dag, rule, (ExprList){hints, count}));
    s->rejections += !holds;
    return holds;
}

/* `axes` holds `count` indices, two for each plane. */
static bool try_rotation(Screen *s, const int *axes, size_t count)
{
    for (size_t i = 0; i < s->dimension; i++)
        lanes_fill(&s->boxes[i], s->point[i], s->point[i]);
    for (size_t i = 0; i < count; i++) {
        double turned = 0.6 * s->point[axes[i]] + (i % 2 ? 0.8 : -0.8) * s->point[axes[i ^ 1]];
        set_lane(s, 1, (size_t)axes[i], turned, turned);
    }
    run(s);
    return matches(s, value_in(s, 0), value_in(s, 1)) && submit(s, RULE_ROTATION, axes, count);
}

static void find_plane_rotations(Screen *s)
{
    const bool *dropped = s->reduction->dropped;
    const int *balls = s->reduction->problem.balls;
    for (int j = 1; j < (int)s->dimension; j++) {
        for (int i = 0; i < j && !dropped[j] && can_go_on(s); i++) {
            if (!dropped[i] && balls[i] != NO_BALL && balls[i] == balls[j])
                try_rotation(s, (int[]){i, j}, 2);
        }
    }
}

/* A signed permutation that is chosen up to some coordinate, in the form of its hints. */
typedef struct {
    int images[PERMUTED_DIMENSION_LIMIT];
    Ends expected[PERMUTED_DIMENSION_LIMIT]; /* with coordinates up to this one at the point */
} Partial;

static void set_partial(Screen *s, size_t lane, const int *images, size_t count)
{
    for (size_t i = 0; i < s->dimension; i++)
        set_lane(s, lane, i, -s->blur, s->blur);
    for (size_t i = 0; i < count; i++) {
        double x = images[i] < 0 ? -s->point[i] : s->point[i];
        set_lane(s, lane, (size_t)abs(images[i]) - 1, x, x);
    }
}

/* The images of coordinate `depth` that pass the screen; its own comes first. */
static size_t list_images(Screen *s, int *options, Partial *partial, size_t depth)
{
    const Reduction *reduction = s->reduction;
    size_t count = 0, kept = 0;
    for (size_t shift = 0; shift < s->dimension; shift++) {
        size_t j = (depth + shift) % s->dimension;
        bool is_free = reduction->dropped[j] == reduction->dropped[depth] &&
                       (reduction->problem.balls[j] == NO_BALL) ==
                           (reduction->problem.balls[depth] == NO_BALL);
        for (size_t i = 0; i < depth; i++)
            is_free = is_free && (size_t)abs(partial->images[i]) != j + 1;
        for (int sign = 1; is_free && sign >= -1; sign -= 2)
            options[count++] = sign * ((int)j + 1);
    }
    for (size_t first = 0; first < count; first += LANES) {
        for (size_t lane = 0; lane < LANES; lane++) {
            partial->images[depth] = options[MIN(first + lane, count - 1)];
            set_partial(s, lane, partial->images, depth + 1);
        }
        run(s);
        for (size_t i = first; i < MIN(first + LANES, count); i++) {
            if (matches(s, partial->expected[depth], value_in(s, i - first)))
                options[kept++] = options[i];
        }
    }
    return kept;
}

static bool complete(Screen *s, Partial *partial, size_t depth)
{
    if (depth == s->dimension)
        return true;
    int options[2 * PERMUTED_DIMENSION_LIMIT];
    size_t count = list_images(s, options, partial, depth);
    for (size_t i = 0; i < count && can_go_on(s); i++) {
        partial->images[depth] = options[i];
        if (complete(s, partial, depth + 1))
            return true;
    }
    return false;
}

static void set_identity(Partial *partial, size_t count)
{
    for (size_t i = 0; i < count; i++)
        partial->images[i] = (int)i + 1;
}

/* An exchange of several pairs, such as of two hidden units, may be part of a rotation. */
static bool try_exchange_as_rotation(Screen *s, const int *images)
{
    int axes[PERMUTED_DIMENSION_LIMIT];
    size_t count = 0;
    for (int i = 0; i < (int)s->dimension; i++) {
        int j = abs(images[i]) - 1;
        if (abs(images[j]) != i + 1 || (i != j && s->reduction->dropped[i]))
            return false;
        if (i < j) {
            axes[count++] = i;
            axes[count++] = j;
        }
    }
    return count > 2 && try_rotation(s, axes, count);
}

/* Generators of the stabiliser of the first coordinates, for ever fewer of them. Returns true, with
 * none submitted, if one has led to a rotation. */
static bool find_permutations(Screen *s, bool for_rotations)
{
    Partial partial;
    set_identity(&partial, s->dimension);
    for (size_t depth = 0; depth < s->dimension; depth++) {
        set_partial(s, 0, partial.images, depth + 1);
        run(s);
        partial.expected[depth] = value_in(s, 0);
    }
    for (size_t base = s->dimension; base-- > 0 && can_go_on(s);) {
        int options[2 * PERMUTED_DIMENSION_LIMIT];
        set_identity(&partial, base);
        size_t count = s->reduction->dropped[base] ? 0 : list_images(s, options, &partial, base);
        for (size_t i = 0; i < count && can_go_on(s); i++) {
            bool reached[2 * PERMUTED_DIMENSION_LIMIT];
            reduction_orbit(s->reduction, reached, base);
            partial.images[base] = options[i];
            if (reached[2 * (abs(options[i]) - 1) + (options[i] < 0)] ||
                (for_rotations && options[i] < 0) || !complete(s, &partial, base + 1))
                continue;
            if (!for_rotations)
                submit(s, RULE_PERMUTATION, partial.images, s->dimension);
            else if (try_exchange_as_rotation(s, partial.images))
                return true;
        }
    }
    return false;
}

static size_t count_kept(const Reduction *reduction)
{
    size_t count = 0;
    for (size_t i = 0; i < reduction->problem.variables.count; i++)
        count += !reduction->dropped[i];
    return count;
}

/* Far from the centre, functions that saturate would hide the difference between coordinates. */
static double screening_scale(const Maximand *maximand)
{
    double most = 0;
    for (size_t i = 0; i < maximand->radii.count; i++)
        most = fmax(most, fmpq_get_d(maximand->radii.items[i]->value));
    return fmax(fmin(1.5 / most, 2 / sqrt((double)maximand->radii.count + 3)), 1e-100);
}

static void screen_symmetries(Reduction *reduction, double scale, const Deadline *deadline)
{
    Dag *dag = reduction->dag;
    ExprList variables = reduction->problem.variables;
    size_t n = variables.count;
    g_autoptr(FastTape) tape = fast_tape_new(dag, reduction->problem.laws, variables,
                                             EXPR_LIST(dag, reduction->invariant));
    g_autoptr(FastEncloser) encloser = fast_encloser_new(tape, isa_best());
    fast_encloser_set_deadline(encloser, deadline);
    g_autofree double *point = g_new(double, n);
    for (size_t i = 0; i < n; i++)
        point[i] = scale * (0.3 + 0.5 * fmod((double)(i + 1) * 0.6180339887, 1));
    int64_t runs = (int64_t)MIN(RUN_LIMIT, SCREEN_COST_LIMIT / (fast_tape_cost(tape) + 1));
    Screen s = {reduction, deadline,     n,    encloser, lanes_new(n), lanes_new(1),
                point,     scale * 0.55, runs, 0};

    find_plane_rotations(&s);
    s.rejections = 0;
    if (n <= PERMUTED_DIMENSION_LIMIT && count_kept(reduction) > 1) {
        while (count_kept(reduction) >= 4 && find_permutations(&s, true))
            continue;
        s.rejections = 0;
        find_permutations(&s, false);
    }
    free(s.boxes);
    free(s.value);
}

/* A basis hides permutations, so it must save a coordinate: in shares, that of the common shift.
 * Otherwise one is kept for the length of the rest, unless there is a single form. */
static void find_basis(Reduction *reduction, bool is_in_shares)
{
    Dag *dag = reduction->dag;
    size_t form_count = 0;
    Expr e = is_in_shares ? reduction->problem.objective : reduction->invariant;
    ExprList axes = suggest_axes(dag, &reduction->problem, e, &form_count);
    size_t needed = form_count + (!is_in_shares && form_count != 1);
    if (axes.count > 0 && needed < count_kept(reduction))
        reduction_apply(reduction, proof_new(dag, RULE_BASIS, axes));
}

static bool may_shrink(const Reduction *reduction)
{
    return count_kept(reduction) > 1 && expr_is_valid(reduction->invariant);
}

void find_reductions(Reduction *reduction, const Maximand *maximand, const Deadline *deadline)
{

    bool is_in_shares =
        reduction_apply(reduction, proof_new(reduction->dag, RULE_SHARES, (ExprList){0}));
    if (may_shrink(reduction))
        find_basis(reduction, is_in_shares);
    if (may_shrink(reduction))
        screen_symmetries(reduction, screening_scale(maximand), deadline);
}
