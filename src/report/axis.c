#include "report/axis.h"

#include <math.h>

enum {
    PREC = 64,
    MOST_DECADES = 300, /* on a logarithmic axis */
    MOST_TICKS = 6,
};

/* The double logarithm is log10(1 + log10 x), continued as an odd function below x = 1. */
static double on_scale(Scale scale, const arf_t x)
{
    if (scale == SCALE_LINEAR || arf_is_inf(x))
        return arf_get_d(x, ARF_RND_NEAR);
    if (arf_sgn(x) <= 0)
        return -INFINITY;
    LOCAL_ARB(logarithm);
    LOCAL_ARB(log_ten);
    arb_const_log10(log_ten, PREC);
    arb_log_arf(logarithm, x, PREC);
    arb_div(logarithm, logarithm, log_ten, PREC);
    if (scale == SCALE_LOG)
        return arf_get_d(arb_midref(logarithm), ARF_RND_NEAR);
    int sign = arf_sgn(arb_midref(logarithm));
    arb_abs(logarithm, logarithm);
    arb_log1p(logarithm, logarithm, PREC);
    return sign * arf_get_d(arb_midref(logarithm), ARF_RND_NEAR) / G_LN10;
}

static Axis cover(Scale scale, const Interval *values, size_t count)
{
    Axis axis = {scale, INFINITY, -INFINITY};
    for (size_t i = 0; i < 2 * count; i++) {
        const arf_struct *end = i % 2 ? values[i / 2].hi : values[i / 2].lo;
        if (arf_is_inf(end) || (scale != SCALE_LINEAR && arf_sgn(end) <= 0))
            continue;
        double place = CLAMP(on_scale(scale, end), -1e300, 1e300);
        axis.lo = fmin(axis.lo, place);
        axis.hi = fmax(axis.hi, place);
    }
    return axis;
}

Axis axis_fit(const Interval *values, size_t count, double ratio)
{
    Axis axis = cover(SCALE_LOG, values, count);
    double extent = fmax(fabs(axis.lo), fabs(axis.hi));
    if (isfinite(ratio) && axis.lo <= axis.hi && extent > MOST_DECADES)
        axis = cover(SCALE_LOG_LOG, values, count);
    else if (!(axis.hi - axis.lo > log10(ratio)))
        axis = cover(SCALE_LINEAR, values, count);
    if (axis.lo > axis.hi)
        return (Axis){SCALE_LINEAR, 0, 1};
    double size = fmax(fabs(axis.lo), fabs(axis.hi));
    bool flat = axis.hi - axis.lo <= 1e-4 * size;
    double margin = flat ? fmax(size, 1e-30) / 2 : (axis.hi - axis.lo) / 25;
    return (Axis){axis.scale, axis.lo - margin, axis.hi + margin};
}

static double share_of(const Axis *axis, double place)
{
    return (place - axis->lo) / (axis->hi - axis->lo);
}

double axis_share(const Axis *axis, const arf_t x)
{
    return fmin(fmax(share_of(axis, on_scale(axis->scale, x)), 0), 1);
}

/* 1, 2 or 5 times a power of ten. */
static double tick_step(const Axis *axis)
{
    double least = (axis->hi - axis->lo) / MOST_TICKS;
    double power = pow(10, floor(log10(least)));
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

/* NULL if the place is off the axis. */
static Tick *add_tick(GArray *ticks, const Axis *axis, double place)
{
    Tick tick = {.share = share_of(axis, place)};
    if (tick.share < 0 || tick.share > 1)
        return NULL;
    g_array_append_val(ticks, tick);
    return &g_array_index(ticks, Tick, ticks->len - 1);
}

static void add_number(GArray *ticks, const Axis *axis, double place, double number)
{
    Tick *tick = add_tick(ticks, axis, place);
    if (tick)
        g_ascii_formatd(tick->label, sizeof tick->label, "%.5g", number + 0.0);
}

#define RAISED "<tspan dy=\"-5\" font-size=\"80%%\">"

static void add_power(GArray *ticks, const Axis *axis, double place, double exponent)
{
    if (fabs(exponent) <= 3) {
        add_number(ticks, axis, place, pow(10, exponent));
        return;
    }
    Tick *tick = add_tick(ticks, axis, place);
    if (tick)
        g_snprintf(tick->label, sizeof tick->label, "10" RAISED "%.0f</tspan>", exponent);
}

/* The tick at 10^(10^level), mirrored for a negative level, and at 1 for level 0. */
static void add_tower(GArray *ticks, const Axis *axis, double level)
{
    if (fabs(level) <= 4) {
        double exponent = level == 0 ? 0 : pow(10, fabs(level));
        add_power(ticks, axis, copysign(log10(1 + exponent), level), copysign(exponent, level));
        return;
    }
    Tick *tick = add_tick(ticks, axis, level);
    if (tick)
        g_snprintf(tick->label, sizeof tick->label,
                   "10" RAISED "%s10" RAISED "%.0f</tspan></tspan>", level < 0 ? "−" : "",
                   fabs(level));
}

GArray *axis_ticks(const Axis *axis)
{
    GArray *ticks = g_array_new(false, false, sizeof(Tick));
    double step = axis->scale == SCALE_LINEAR ? tick_step(axis) : fmax(tick_step(axis), 1);
    for (int i = 0; i <= MOST_TICKS + 1; i++) {
        double place = (floor(axis->lo / step) + i) * step;
        if (axis->scale == SCALE_LINEAR)
            add_number(ticks, axis, place, place);
        else if (axis->scale == SCALE_LOG)
            add_power(ticks, axis, place, place);
        else
            add_tower(ticks, axis, place);
        for (int factor = 2; axis->scale == SCALE_LOG && axis->hi - axis->lo < 2.5 && factor <= 5;
             factor += 3)
            add_number(ticks, axis, place + log10(factor), factor * pow(10, place));
    }
    return ticks;
}
