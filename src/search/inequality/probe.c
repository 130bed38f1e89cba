#include "search/inequality/probe.h"

#include "expr/transform.h"
#include "search/inequality/points.h"
#include "search/inequality/shape.h"

#include <math.h>
#include <stdlib.h>

enum {
    PREC = RANGE_PRECISION,
    SETUP_WORK = 10,
    INSTRUCTIONS_PER_WORK = 20,
    INTEGRAND_WEIGHT = 2,
    QUADRATURE_BITS = 26,
    SAMPLES = 32,
    SAMPLES_PER_VARIABLE = 16,
    SAMPLE_LIMIT = 96,
    SCREEN_SHARE = 6, /* a screen may take this part of the budget */
    QUADRATURE_REACH = 12,
    GRID_STRIDE = 10007, /* a prime above the length of any grid */
};

double approximate(const Scope *scope, Expr constant)
{
    if (expr_is_rational(constant))
        return fmpq_get_d(constant->value);
    LOCAL_INTERVAL(range);
    enclose_range(&range, scope->dag, scope->model->laws, constant, PREC);
    return (arf_get_d(range.lo, ARF_RND_NEAR) + arf_get_d(range.hi, ARF_RND_NEAR)) / 2;
}

int64_t evaluation_cost(const Scope *scope, Expr e)
{
    g_autoptr(GPtrArray) nodes = expr_nodes((ExprList){&e, 1}, NULL);
    int64_t quarters = 4;
    for (guint i = 0; i < nodes->len; i++) {
        Expr node = nodes->pdata[i];
        quarters += node->kind == EXPR_APPLY ? 6 : (int64_t)node->count;
        if (expr_is_eigenvalue(node))
            quarters += 8 * (int64_t)(node->count * node->index);
        if (node->kind == EXPR_EXPECT)
            quarters += 2 * (int64_t)size_of(node) * mean_effort(scope, node);
    }
    return quarters / 4;
}

bool probe_is_affordable(const Scope *scope, Expr e, const Budget *budget)
{
    if (!expr_has(e, HAS_EXPECT))
        return (int64_t)size_of(e) <= budget->work;
    g_autoptr(GPtrArray) nodes = outer_nodes(e);
    int64_t work = 0;
    for (guint i = 0; i < nodes->len && work <= budget->work; i++) {
        Expr node = nodes->pdata[i];
        if (node->kind == EXPR_EXPECT) /* a constant is folded on Arb */
            work += expr_has(node, HAS_VARIABLE)
                        ? mean_effort(scope, node) * (int64_t)MAX(size_of(node), 16) / 32
                        : 8 * evaluation_cost(scope, node);
    }
    return work <= budget->work;
}

static FastEncloser *start(Probe *probe, const FastTape *tape)
{
    FastEncloser *encloser = fast_encloser_new(tape, isa_best());
    fast_encloser_set_deadline(encloser, probe->budget->deadline);
    fast_encloser_set_accuracy(encloser, QUADRATURE_BITS);
    uint64_t instructions =
        fast_tape_cost(tape) * (expr_has(probe->e, HAS_EXPECT) ? INTEGRAND_WEIGHT : 1);
    probe->cost += 1 + (int64_t)MIN(instructions / INSTRUCTIONS_PER_WORK, INT32_MAX);
    return encloser;
}

/* The facts that tie variables of e to each other. */
static void add_conditions(Probe *probe, ExprList own)
{
    Dag *dag = probe->scope.dag;
    ExprList conditions = probe->ties.values;
    probe->variables = own;
    if (conditions.count == 0)
        return;
    ExprList tied = expr_free_variables(dag, conditions);
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    for (size_t i = 0; i < own.count + tied.count; i++)
        array_push_new(all, i < own.count ? own.items[i] : tied.items[i - own.count]);
    probe->variables = expr_list_of(dag, all);
    probe->conditions_tape =
        fast_tape_new(dag, probe->scope.model->laws, probe->variables, conditions);
    probe->conditions = start(probe, probe->conditions_tape);
}

Probe *probe_new(const Scope *scope, Expr e, Budget *budget)
{
    ExprList outputs = EXPR_LIST(scope->dag, e), own = expr_free_variables(scope->dag, outputs);
    Probe *probe = g_new(Probe, 1);
    *probe = (Probe){*scope,
                     e,
                     budget,
                     .own_count = own.count,
                     .reach = has_quadrature(scope, e) ? QUADRATURE_REACH : INFINITY,
                     .ties = scope_ties(scope, own)};
    add_conditions(probe, own);
    size_t count = probe->variables.count;
    probe->function_tape = fast_tape_new(scope->dag, scope->model->laws, probe->variables, outputs);
    probe->function = start(probe, probe->function_tape);
    probe->inputs = lanes_new(count + 1);
    probe->outputs = lanes_new(probe->ties.values.count + 1);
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
    fast_encloser_free(probe->function);
    fast_encloser_free(probe->conditions);
    fast_tape_free(probe->function_tape);
    fast_tape_free(probe->conditions_tape);
    encloser_free(probe->precise);
    free(probe->inputs);
    free(probe->outputs);
    g_free(probe->lo);
    g_free(probe->hi);
    g_free(probe);
}

static Signs signs_between(double lo, double hi)
{
    return (lo < 0 ? SIGNS_NEGATIVE : SIGNS_NONE) | (lo <= 0 && hi >= 0 ? SIGNS_ZERO : SIGNS_NONE) |
           (hi > 0 ? SIGNS_POSITIVE : SIGNS_NONE);
}

/* Loads up to LANES points, and says which of them are in the scope. */
static void load(Probe *probe, bool inside[LANES], const double *points, size_t count)
{
    size_t dimension = probe->variables.count;
    for (size_t lane = 0; lane < LANES; lane++) {
        const double *point = points + MIN(lane, count - 1) * dimension;
        inside[lane] = true;
        for (size_t i = 0; i < dimension; i++) {
            inside[lane] &=
                probe->lo[i] <= point[i] && point[i] <= probe->hi[i] && isfinite(point[i]);
            probe->inputs[i].lo[lane] = probe->inputs[i].hi[lane] =
                isfinite(point[i]) ? point[i] : 0;
        }
    }
    if (probe->conditions)
        fast_encloser_run(probe->conditions, probe->outputs, probe->inputs);
    for (size_t k = 0; k < probe->ties.values.count; k++) {
        for (size_t lane = 0; lane < LANES; lane++)
            inside[lane] &=
                signs_within(signs_between(probe->outputs[k].lo[lane], probe->outputs[k].hi[lane]),
                             probe->ties.signs[k]);
    }
}

bool probe_contains(Probe *probe, const double *point)
{
    bool inside[LANES];
    load(probe, inside, point, 1);
    return inside[0];
}

/* NANs where there is no value. */
typedef struct {
    double lo, hi;
} Sample;

static Sample sample_on_arb(Probe *probe, const double *point)
{
    const Scope *scope = &probe->scope;
    size_t dimension = probe->variables.count;
    if (!probe->precise)
        probe->precise = encloser_new(scope->dag, scope->model->laws, probe->variables,
                                      EXPR_LIST(scope->dag, probe->e));
    budget_spend(probe->budget, 8 * probe->cost);
    Interval *box = interval_vec_new(dimension);
    for (size_t i = 0; i < dimension; i++)
        interval_set_doubles(box + i, point[i], point[i]);
    LOCAL_INTERVAL(value);
    bool is_defined = encloser_run(probe->precise, &value, box, PREC) >= REGULARITY_DEFINED;
    interval_vec_free(box, dimension);
    return is_defined
               ? (Sample){arf_get_d(value.lo, ARF_RND_FLOOR), arf_get_d(value.hi, ARF_RND_CEIL)}
               : (Sample){NAN, NAN};
}

/* Of up to LANES points. */
static void take_samples(Probe *probe, Sample *samples, const double *points, size_t count)
{
    bool inside[LANES] = {0};
    Regularity regularity[LANES];
    if (probe->cost <= probe->budget->work && budget_spend(probe->budget, probe->cost)) {
        load(probe, inside, points, count);
        fast_encloser_run(probe->function, probe->outputs, probe->inputs);
        fast_encloser_regularity(probe->function, regularity, 0, 1);
    }
    for (size_t lane = 0; lane < count; lane++) {
        Sample sample = {probe->outputs->lo[lane], probe->outputs->hi[lane]};
        if (inside[lane] && (isinf(sample.lo) || isinf(sample.hi)) &&
            !expr_has(probe->e, HAS_EXPECT))
            samples[lane] = sample_on_arb(probe, points + lane * probe->variables.count);
        else
            samples[lane] = inside[lane] && regularity[lane] >= REGULARITY_DEFINED
                                ? sample
                                : (Sample){NAN, NAN};
    }
}

void probe_values(Probe *probe, double *values, const double *points, size_t count)
{
    Sample samples[LANES];
    for (size_t i = 0; i < count; i++) {
        if (i % LANES == 0)
            take_samples(probe, samples, points + i * probe->variables.count,
                         MIN(count - i, LANES));
        values[i] = CLAMP(samples[i % LANES].hi, -PROBE_LARGEST, PROBE_LARGEST);
    }
}

double probe_value(Probe *probe, const double *point)
{
    double value;
    probe_values(probe, &value, point, 1);
    return value;
}

Signs probe_signs(Probe *probe)
{
    size_t dimension = probe->variables.count;
    g_autoptr(GArray) grid = dimension == 1 ? probe_grid(probe, 3) : NULL;
    size_t count = grid ? grid->len : MIN(SAMPLES + SAMPLES_PER_VARIABLE * dimension, SAMPLE_LIMIT);
    size_t affordable = LANES * (size_t)MAX(probe->budget->work / SCREEN_SHARE / probe->cost, 0);
    size_t taken = dimension ? MIN(count, affordable) : 1;
    g_autofree double *points = g_new0(double, LANES *dimension + 1);
    Signs signs = SIGNS_NONE;
    Sample samples[LANES];
    for (size_t i = 0; i < taken && !has_both_sides(signs); i += LANES) {
        size_t batch = MIN(taken - i, LANES);
        for (size_t k = 0; k < batch; k++) {
            if (grid) /* in strides, so that a change of sign shows early */
                points[k] =
                    g_array_index(grid, double, (count / 2 + (i + k) * GRID_STRIDE) % count);
            else
                probe_sample(probe, points + k * dimension, i + k);
        }
        take_samples(probe, samples, points, batch);
        for (size_t k = 0; k < batch; k++) {
            Signs seen = signs_between(samples[k].lo, samples[k].hi);
            signs |= seen & SIGNS_ZERO ? SIGNS_ZERO : seen;
        }
    }
    return signs;
}
