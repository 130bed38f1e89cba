#include "search/inequality/probe.h"

#include "expr/transform.h"
#include "proof/inequality/defined.h"

#include <math.h>

enum {
    PREC = RANGE_PRECISION,
    SETUP_WORK = 10,
    QUADRATURE_WORK = 300, /* for each node of an integrand */
    SAMPLES = 12,
    SAMPLES_PER_VARIABLE = 8,
    SAMPLE_LIMIT = 48,
    SCREEN_SHARE = 6, /* a screen may take this part of the budget */
    LANDMARK_LIMIT = 6,
    GRID_STRIDE = 1009, /* a prime above the length of any grid */
};

static const double LARGEST = 1e300;

double approximate(const Scope *scope, Expr constant)
{
    if (expr_is_rational(constant))
        return fmpq_get_d(constant->value);
    LOCAL_INTERVAL(range);
    enclose_range(&range, scope->dag, scope->model->laws, constant, PREC);
    return (arf_get_d(range.lo, ARF_RND_NEAR) + arf_get_d(range.hi, ARF_RND_NEAR)) / 2;
}

static int64_t outcomes_of(const Scope *scope, Expr body)
{
    int64_t outcomes = 1;
    ExprList variables = expr_free_variables(scope->dag, (ExprList){&body, 1});
    const Law *previous = NULL;
    for (size_t i = 0; i < variables.count && outcomes < INT32_MAX; i++) {
        Expr x = variables.items[i];
        const Law *law = x->role == ROLE_RANDOM ? laws_find(scope->model->laws, x, NULL) : NULL;
        if (law && law != previous)
            outcomes *= law->kind == LAW_TABLE    ? (int64_t)law->table->rows
                        : law->kind == LAW_FINITE ? (int64_t)law->probabilities.count
                                                  : QUADRATURE_WORK;
        previous = law;
    }
    return MIN(outcomes, INT32_MAX);
}

int64_t evaluation_cost(const Scope *scope, Expr e)
{
    g_autoptr(GPtrArray) nodes = expr_nodes((ExprList){&e, 1}, NULL);
    int64_t quarters = 4;
    for (guint i = 0; i < nodes->len; i++) {
        Expr node = nodes->pdata[i];
        quarters += node->kind == EXPR_APPLY ? 6 : (int64_t)node->count;
        if (node->kind == EXPR_LAMBDA_MAX || node->kind == EXPR_SPECTRAL)
            quarters += 8 * (int64_t)(node->count * node->index);
        if (node->kind == EXPR_EXPECT)
            quarters += 2 * (int64_t)size_of(node) * outcomes_of(scope, node->operands[0]);
    }
    return quarters / 4;
}

/* The facts that tie variables of e to each other. */
static void add_conditions(Probe *probe, ExprList own)
{
    Dag *dag = probe->scope.dag;
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    for (const Fact *fact = probe->scope.facts; fact; fact = fact->next) {
        if (affine_variable(fact->value) || !depends_on_any(fact->value, own))
            continue;
        array_push(values, fact->value);
        g_array_append_val(probe->condition_signs, fact->signs);
        probe->cost += evaluation_cost(&probe->scope, fact->value);
    }
    probe->variables = own;
    if (values->len == 0)
        return;
    ExprList conditions = list_of_array(dag, values), tied = expr_free_variables(dag, conditions);
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    for (size_t i = 0; i < own.count + tied.count; i++)
        array_push_new(all, i < own.count ? own.items[i] : tied.items[i - own.count]);
    probe->variables = list_of_array(dag, all);
    probe->conditions = encloser_new(dag, probe->scope.model->laws, probe->variables, conditions);
}

Probe *probe_new(const Scope *scope, Expr e, Budget *budget)
{
    ExprList outputs = EXPR_LIST(scope->dag, e), own = expr_free_variables(scope->dag, outputs);
    Probe *probe = g_new(Probe, 1);
    *probe = (Probe){*scope,
                     e,
                     budget,
                     .own_count = own.count,
                     .cost = evaluation_cost(scope, e),
                     .condition_signs = g_array_new(FALSE, FALSE, sizeof(Signs))};
    add_conditions(probe, own);
    size_t count = probe->variables.count;
    probe->function = encloser_new(scope->dag, scope->model->laws, probe->variables, outputs);
    probe->box = interval_vec_new(count);
    probe->lo = g_new(double, count + 1);
    probe->hi = g_new(double, count + 1);
    g_autoptr(Ranger) ranger = ranger_new(scope);
    for (size_t i = 0; i < count; i++) {
        const Extent *extent = ranger_extent(ranger, probe->variables.items[i]);
        double lo = arf_get_d(extent->interval.lo, ARF_RND_CEIL);
        double hi = arf_get_d(extent->interval.hi, ARF_RND_FLOOR);
        double inset = fmin(1e-12 * fmax(fmin(fabs(lo), fabs(hi)), 1), (hi - lo) * 1e-12);
        probe->lo[i] = extent->open[SIDE_LOWER] && isfinite(lo) ? lo + inset : lo;
        probe->hi[i] = extent->open[SIDE_UPPER] && isfinite(hi) ? hi - inset : hi;
    }
    budget_spend(budget, SETUP_WORK + (int64_t)size_of(e));
    return probe;
}

void probe_free(Probe *probe)
{
    if (!probe)
        return;
    encloser_free(probe->function);
    encloser_free(probe->conditions);
    g_array_unref(probe->condition_signs);
    interval_vec_free(probe->box, probe->variables.count);
    g_free(probe->lo);
    g_free(probe->hi);
    g_free(probe);
}

bool probe_contains(Probe *probe, const double *point)
{
    for (size_t i = 0; i < probe->variables.count; i++) {
        if (!(probe->lo[i] <= point[i] && point[i] <= probe->hi[i] && isfinite(point[i])))
            return false;
        interval_set_doubles(probe->box + i, point[i], point[i]);
    }
    if (!probe->conditions)
        return true;
    guint count = probe->condition_signs->len;
    Interval *values = interval_vec_new(count);
    bool holds = encloser_run(probe->conditions, values, probe->box, PREC) >= REGULARITY_DEFINED;
    for (guint i = 0; holds && i < count; i++)
        holds = signs_within(interval_signs(values + i),
                             g_array_index(probe->condition_signs, Signs, i));
    interval_vec_free(values, count);
    return holds;
}

static bool enclose_at(Interval *value, Probe *probe, const double *point)
{
    return budget_spend(probe->budget, probe->cost) && probe_contains(probe, point) &&
           encloser_run(probe->function, value, probe->box, PREC) >= REGULARITY_DEFINED;
}

double probe_value(Probe *probe, const double *point)
{
    LOCAL_INTERVAL(value);
    if (!enclose_at(&value, probe, point))
        return (double)NAN;
    return CLAMP(arf_get_d(value.hi, ARF_RND_CEIL), -LARGEST, LARGEST);
}

/* Uniform in [0, 1), by the finaliser of SplitMix64. */
static double noise(uint64_t index, uint64_t stream)
{
    uint64_t z = (index + 1) * UINT64_C(0x9e3779b97f4a7c15) + stream * UINT64_C(0xd1b54a32d192ed03);
    z = (z ^ z >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    z = (z ^ z >> 27) * UINT64_C(0x94d049bb133111eb);
    return ldexp((double)((z ^ z >> 31) >> 11), -53);
}

void probe_sample(const Probe *probe, double *point, size_t index)
{
    static const double sizes[] = {1, 2, 0.5, 4, 0.1, 1.5, 12, 3, 0.005, 100, 1, 1e5};
    for (size_t i = 0; i < probe->variables.count; i++) {
        double lo = probe->lo[i], hi = probe->hi[i], u = noise(index, 2 * i);
        bool is_mixed = index % 3 == 2;
        size_t choice = is_mixed ? (size_t)(noise(index, 2 * i + 1) * 64) : index;
        double size = sizes[choice % G_N_ELEMENTS(sizes)];
        if (index == 0)
            point[i] = lo < 0 && hi > 0 ? 0 : fabs(lo) < fabs(hi) ? lo : hi;
        else if (isfinite(lo) && isfinite(hi))
            point[i] = lo + (hi - lo) * (is_mixed ? CLAMP(2 * u - 0.5, 0, 1) : u);
        else if (isfinite(lo) || isfinite(hi))
            point[i] = isfinite(lo) ? lo + u * size * fmax(1, lo) : hi - u * size * fmax(1, -hi);
        else
            point[i] = (2 * u - 1) * size;
    }
}

ExprList landmarks_of(Dag *dag, Expr e, Expr variable)
{
    g_autoptr(GPtrArray) nodes = expr_nodes((ExprList){&e, 1}, NULL);
    g_autoptr(GPtrArray) zeros = g_ptr_array_new();
    array_push(zeros, expr_integer(dag, 0));
    LOCAL_FMPQ(slope);
    for (guint i = 0; i < nodes->len && zeros->len < LANDMARK_LIMIT; i++) {
        Expr zero = affine_offset(slope, dag, variable, nodes->pdata[i]);
        if (zero)
            array_push_new(zeros, zero);
    }
    return list_of_array(dag, zeros);
}

static void add_point(GArray *grid, const Probe *probe, double x)
{
    if (probe->lo[0] <= x && x <= probe->hi[0] && isfinite(x))
        g_array_append_val(grid, x);
}

/* Dense at distances from 1/16 to 16, and ever sparser beyond. */
static void add_around(GArray *grid, const Probe *probe, double centre, int density, int reach)
{
    add_point(grid, probe, centre);
    for (double octaves = 0; octaves <= reach; octaves += fmax(4, octaves) / density) {
        for (int corner = 0; corner < (octaves > 0 ? 4 : 2); corner++) {
            double distance = exp2(corner < 2 ? octaves : -octaves) * 1.03125;
            if (corner < 2 || octaves <= 48)
                add_point(grid, probe, corner % 2 ? centre - distance : centre + distance);
        }
    }
}

static int compare_doubles(gconstpointer a, gconstpointer b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

GArray *probe_grid(const Probe *probe, int density)
{
    GArray *grid = g_array_new(FALSE, FALSE, sizeof(double));
    ExprList landmarks = landmarks_of(probe->scope.dag, probe->e, probe->variables.items[0]);
    for (size_t i = 0; i < landmarks.count; i++)
        add_around(grid, probe, approximate(&probe->scope, landmarks.items[i]),
                   i ? (density + 1) / 2 : density, i ? 32 : 50 * MIN(density, 5));
    double lo = probe->lo[0], hi = probe->hi[0];
    for (int i = 0; i <= 3 * density; i++) {
        double share = (double)i / (3 * density), far = exp2(6 * share) - 1;
        bool is_bounded = isfinite(lo) && isfinite(hi);
        add_point(grid, probe, is_bounded ? fmin(lo + (hi - lo) * share, hi) : lo + far * lo);
        add_point(grid, probe, is_bounded ? (double)NAN : hi + far * hi);
    }
    g_array_sort(grid, compare_doubles);
    guint kept = 0;
    for (guint i = 0; i < grid->len; i++) {
        double x = g_array_index(grid, double, i);
        if (kept == 0 || x != g_array_index(grid, double, kept - 1))
            g_array_index(grid, double, kept++) = x;
    }
    return g_array_set_size(grid, kept);
}

Signs probe_signs(Probe *probe)
{
    size_t dimension = probe->variables.count;
    g_autoptr(GArray) grid = dimension == 1 ? probe_grid(probe, 2) : NULL;
    size_t count = grid ? grid->len : MIN(SAMPLES + SAMPLES_PER_VARIABLE * dimension, SAMPLE_LIMIT);
    size_t affordable = (size_t)MAX(probe->budget->work / SCREEN_SHARE / probe->cost, 0);
    size_t taken = dimension ? MIN(count, affordable) : 1;
    g_autofree double *point = g_new0(double, dimension + 1);
    Signs signs = SIGNS_NONE;
    LOCAL_INTERVAL(value);
    for (size_t i = 0; i < taken && (signs & SIGNS_NONZERO) != SIGNS_NONZERO; i++) {
        if (grid) /* in strides, so that a change of sign shows early */
            point[0] = g_array_index(grid, double, (count / 2 + i * GRID_STRIDE) % count);
        else
            probe_sample(probe, point, i);
        if (!enclose_at(&value, probe, point))
            continue;
        Signs seen = interval_signs(&value);
        signs |= seen & SIGNS_ZERO ? SIGNS_ZERO : seen;
    }
    return signs;
}
