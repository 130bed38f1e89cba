#include "proof/rows/sweep.h"

#include "algebra/normal.h"
#include "expr/transform.h"
#include "proof/rows/norms.h"
#include "proof/rows/scratch.h"

/* With more rows, norms are carried for several at a time. */
enum { NORM_RUNS_LIMIT = 1024 };

static size_t node_count(Expr e)
{
    g_autoptr(GPtrArray) nodes = expr_nodes((ExprList){&e, 1}, NULL);
    return nodes->len;
}

Expr outer_derivative(const Ridge *ridge, int order)
{
    Dag *dag = ridge->rows.model->dag;
    Expr e = ridge->outer;
    for (int k = 0; k < order; k++)
        e = expr_derivative(dag, e, ridge->symbols.items[0]);
    Expr expanded = algebra_expand(dag, e);
    return expr_is_valid(expanded) && node_count(expanded) < node_count(e) ? expanded : e;
}

static void row_length(mag_t length, const Design *design, size_t row)
{
    arb_get_mag(length, design->squares + row);
    mag_sqrt(length, length);
}

void divide_by_squares(arb_ptr quotients, arb_srcptr weights, const Design *design)
{
    LOCAL_MAG(length);
    LOCAL_ARB(square);
    for (size_t i = 0; i < design->rows; i++) {
        row_length(length, design, i);
        arf_set_mag(arb_midref(square), length);
        arb_sqr(square, square, ROWS_PRECISION); /* exact, as a length has 30 bits */
        if (mag_is_zero(length))
            arb_zero(quotients + i);
        else
            arb_div(quotients + i, weights + i, square, ROWS_PRECISION);
    }
}

/* A little more than the radius, so that a kink on the sphere shows both its sides. */
static void outer_radius(mag_t radius, const Ball *ball)
{
    mag_inf(radius);
    if (ball->radius)
        arb_get_mag(radius, ball->radius);
    mag_add_ui_2exp_si(radius, radius, 1, -1000);
}

/* A function of one form, over the pieces of the form's range in one row after another. */
typedef struct {
    const Ball *ball;
    const Design *design;
    RowFunction function;
    BallVector centers;
    size_t pieces;
    Interval *ends, *values; /* of each piece */
    Interval hull;           /* of the values */
    Interval known;          /* from the caps */
} Scan;

static void apply_caps(Interval *known, const Ball *ball, const Ridge *ridge, int order)
{
    interval_set_entire(known);
    for (size_t i = 0; i < ball->cap_count; i++) {
        const Cap *cap = &ball->caps[i];
        if (cap->outer != ridge->outer || cap->order != order)
            continue;
        if (cap->lo)
            arf_set_fmpq(known->lo, cap->lo->value, ROWS_PRECISION, ARF_RND_FLOOR);
        if (cap->hi)
            arf_set_fmpq(known->hi, cap->hi->value, ROWS_PRECISION, ARF_RND_CEIL);
    }
}

static Scan scan_new(const Ball *ball, const Ridge *ridge, int order)
{
    Expr e = outer_derivative(ridge, order);
    size_t pieces = ball->radius && expr_has(e, HAS_SYMBOL) ? ball->pieces : 1;
    Scan scan = {
        .ball = ball,
        .design = ridge->designs,
        .function = row_function_new(&ridge->rows, ridge->symbols, (ExprList){&e, 1}),
        .centers = ball_vector_new(ridge->rows.count),
        .pieces = pieces,
        .ends = interval_vec_new(pieces),
        .values = interval_vec_new(pieces),
    };
    interval_init(&scan.hull);
    interval_init(&scan.known);
    apply_caps(&scan.known, ball, ridge, order);
    design_apply(scan.centers.items, scan.design, ball->center);
    return scan;
}

static void scan_clear(Scan *scan)
{
    row_function_clear(&scan->function);
    ball_vector_clear(&scan->centers);
    interval_vec_free(scan->ends, scan->pieces);
    interval_vec_free(scan->values, scan->pieces);
    interval_clear(&scan->hull);
    interval_clear(&scan->known);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Scan, scan_clear)

/* Consecutive pieces share an end, so they cover the range however the cuts are rounded. */
static void cut_range(Scan *scan, size_t row)
{
    LOCAL_MAG(reach);
    LOCAL_MAG(length);
    LOCAL_ARB(range);
    outer_radius(reach, scan->ball);
    row_length(length, scan->design, row);
    mag_mul(reach, reach, length);
    arb_set(range, scan->centers.items + row);
    arb_add_error_mag(range, reach);
    Interval *last = &scan->ends[scan->pieces - 1];
    interval_set_arb(last, range, ROWS_PRECISION);
    if (scan->pieces == 1)
        return;

    LOCAL_ARF(width);
    arf_sub(width, last->hi, last->lo, ROWS_PRECISION, ARF_RND_FLOOR);
    arf_div_ui(width, width, scan->pieces, ROWS_PRECISION, ARF_RND_FLOOR);
    for (Interval *piece = scan->ends; piece < last; piece++) {
        interval_set(piece, last);
        if (arf_is_finite(width)) {
            arf_add(piece->hi, piece->lo, width, ROWS_PRECISION, ARF_RND_FLOOR);
            arf_set(last->lo, piece->hi);
        }
    }
}

static bool scan_row(Scan *scan, size_t row)
{
    if (rows_interrupted(row, scan->ball->deadline))
        return false;
    cut_range(scan, row);
    row_function_load(&scan->function, row, row + 1);
    for (size_t k = 0; k < scan->pieces; k++) {
        interval_set(scan->function.inputs, &scan->ends[k]);
        row_function_run(&scan->function);
        if (!interval_intersect(&scan->values[k], scan->function.outputs, &scan->known))
            return false;
        interval_hull(&scan->hull, k ? &scan->hull : scan->values, &scan->values[k]);
    }
    return true;
}

static bool set_ends(arb_t lo, arb_t hi, const Interval *range)
{
    arb_set_arf(lo, range->lo);
    arb_set_arf(hi, range->hi);
    return interval_is_finite(range);
}

static void set_mag(arb_t z, const mag_t x)
{
    arb_zero(z);
    arf_set_mag(arb_midref(z), x);
}

/* Sets lo_i and hi_i to the range of the value (order 0), or to -+ the norm of a derivative. */
static bool sweep_norms(arb_ptr lo, arb_ptr hi, const Ball *ball, const Ridge *ridge, int order)
{
    size_t rows = ridge->rows.count, forms = ridge->symbols.count;
    size_t group = (rows + NORM_RUNS_LIMIT - 1) / NORM_RUNS_LIMIT,
           groups = (rows + group - 1) / group;
    Interval *centers = interval_vec_new(groups * forms + 1);
    mag_ptr lengths = _mag_vec_init((slong)(groups * forms + 1));
    LOCAL_VECTOR(by_row, rows);
    LOCAL_INTERVAL(range);
    LOCAL_MAG(size);
    for (size_t j = 0; j < forms; j++) {
        design_apply(by_row, &ridge->designs[j], ball->center);
        for (size_t i = 0; i < rows; i++) {
            size_t at = i / group * forms + j;
            interval_set_arb(&range, by_row + i, ROWS_PRECISION);
            interval_hull(&centers[at], i % group ? &centers[at] : &range, &range);
            row_length(size, &ridge->designs[j], i);
            mag_max(lengths + at, lengths + at, size);
        }
    }

    g_autoptr(Norms) norms = norms_new(ridge);
    outer_radius(size, ball);
    bool is_finite = true;
    for (size_t g = 0; is_finite && g < groups; g++) {
        size_t last = MIN(rows, (g + 1) * group);
        const NormBounds *bounds =
            norms_run(norms, g * group, last, centers + g * forms, lengths + g * forms, size);
        interval_set(&range, &bounds->range);
        if (order > 0) {
            arf_set_mag(range.hi, order == 1 ? bounds->slope : bounds->curvature);
            arf_neg(range.lo, range.hi);
        }
        for (size_t i = g * group; i < last; i++)
            is_finite = set_ends(lo + i, hi + i, &range);
        is_finite = is_finite && bounds->regularity >= REGULARITY_DEFINED &&
                    !deadline_passed(ball->deadline);
    }
    interval_vec_free(centers, groups * forms + 1);
    _mag_vec_clear(lengths, (slong)(groups * forms + 1));
    return is_finite;
}

static bool sweep_range(arb_ptr lo, arb_ptr hi, const Ball *ball, const Ridge *ridge, int order)
{
    if (ridge->symbols.count != 1)
        return sweep_norms(lo, hi, ball, ridge, order);
    g_auto(Scan) scan = scan_new(ball, ridge, order);
    for (size_t i = 0; i < ridge->rows.count; i++) {
        if (!scan_row(&scan, i) || !set_ends(lo + i, hi + i, &scan.hull))
            return false;
    }
    return true;
}

bool sweep_values(arb_ptr lo, arb_ptr hi, const Ball *ball, const Ridge *ridge)
{
    return sweep_range(lo, hi, ball, ridge, 0);
}

bool sweep_curvatures(arb_ptr lo, arb_ptr hi, const Ball *ball, const Ridge *ridge)
{
    return sweep_range(lo, hi, ball, ridge, 2);
}

/* Any rate is valid; that of the chord leaves a small error. */
static void chord_rate(arb_t rate, const Scan *scan)
{
    LOCAL_ARB(first);
    LOCAL_ARB(run);
    size_t last = scan->pieces - 1;
    interval_get_arb(rate, &scan->values[last], ROWS_PRECISION);
    interval_get_arb(first, scan->values, ROWS_PRECISION);
    arf_sub(arb_midref(rate), arb_midref(rate), arb_midref(first), ROWS_PRECISION, ARF_RND_NEAR);
    arf_sub(arb_midref(run), scan->ends[last].lo, scan->ends->lo, ROWS_PRECISION, ARF_RND_NEAR);
    arf_div(arb_midref(rate), arb_midref(rate), arb_midref(run), ROWS_PRECISION, ARF_RND_NEAR);
    mag_zero(arb_radref(rate));
    if (!arb_is_finite(rate))
        arb_zero(rate);
}

/* Encloses outer'(u) - rate (u - a . c) over the pieces. */
static void enclose_residual(Interval *residual, const Scan *scan, size_t row, const arb_t rate)
{
    LOCAL_INTERVAL(center);
    LOCAL_INTERVAL(factor);
    LOCAL_INTERVAL(line);
    interval_set_arb(&center, scan->centers.items + row, ROWS_PRECISION);
    interval_set_arb(&factor, rate, ROWS_PRECISION);
    for (size_t k = 0; k < scan->pieces; k++) {
        interval_sub(&line, &scan->ends[k], &center, ROWS_PRECISION);
        interval_mul(&line, &line, &factor, ROWS_PRECISION);
        interval_sub(&line, &scan->values[k], &line, ROWS_PRECISION);
        interval_hull(residual, k ? residual : &line, &line);
    }
}

static bool sweep_curved_slopes(const Slopes *slopes, const Ball *ball, const Ridge *ridge)
{
    g_auto(Scan) scan = scan_new(ball, ridge, 1);
    LOCAL_INTERVAL(residual);
    LOCAL_MAG(length);
    LOCAL_MAG(size);
    for (size_t i = 0; i < ridge->rows.count; i++) {
        if (!scan_row(&scan, i) || !interval_is_finite(&scan.hull))
            return false;
        chord_rate(slopes->rate + i, &scan);
        if (arb_is_zero(slopes->rate + i))
            interval_set(&residual, &scan.hull);
        else
            enclose_residual(&residual, &scan, i, slopes->rate + i);
        interval_get_arb(slopes->level + i, &residual, ROWS_PRECISION);
        row_length(length, scan.design, i);
        mag_mul(size, arb_radref(slopes->level + i), length);
        set_mag(slopes->error + i, size);
        mag_zero(arb_radref(slopes->level + i));
        interval_get_mag(size, &scan.hull);
        mag_mul(size, size, length);
        set_mag(slopes->size + i, size);
    }
    return true;
}

/* outer' is affine in the form, so the model is exact. */
static bool sweep_affine_slopes(const Slopes *slopes, const Ball *ball, const Ridge *ridge)
{
    Dag *dag = ridge->rows.model->dag;
    g_auto(RowFunction) function =
        row_function_new(&ridge->rows, ridge->symbols,
                         EXPR_LIST(dag, outer_derivative(ridge, 1), outer_derivative(ridge, 2)));
    design_apply(slopes->level, ridge->designs, ball->center);
    for (size_t i = 0; i < ridge->rows.count; i++) {
        row_function_load(&function, i, i + 1);
        interval_set_arb(function.inputs, slopes->level + i, ROWS_PRECISION);
        if (row_function_run(&function) < REGULARITY_DEFINED || rows_interrupted(i, ball->deadline))
            return false;
        interval_get_arb(slopes->level + i, &function.outputs[0], ROWS_PRECISION);
        interval_get_arb(slopes->rate + i, &function.outputs[1], ROWS_PRECISION);
        arb_zero(slopes->error + i);
        arb_pos_inf(slopes->size + i);
    }
    return true;
}

bool sweep_slopes(const Slopes *slopes, const Ball *ball, const Ridge *ridge)
{
    slong rows = (slong)ridge->rows.count;
    if (ridge->symbols.count == 1) {
        Expr slope = outer_derivative(ridge, 1);
        bool is_affine = !expr_has(slope, HAS_SWITCH | HAS_SINGULARITY) &&
                         !expr_has(outer_derivative(ridge, 2), HAS_SYMBOL);
        return (is_affine ? sweep_affine_slopes : sweep_curved_slopes)(slopes, ball, ridge);
    }
    bool is_finite = sweep_norms(slopes->level, slopes->size, ball, ridge, 1);
    _arb_vec_set(slopes->error, slopes->size, rows);
    _arb_vec_zero(slopes->level, rows);
    _arb_vec_zero(slopes->rate, rows);
    return is_finite;
}
