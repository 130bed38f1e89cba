/* Single points and pairs: plain ones, those that the structure points to, and local maxima. */
#include <math.h>

#include "expr/transform.h"
#include "search/refutation/sampler.h"

enum { PRECISION = 128, DIGITS_LIMIT = 400, EXPONENT_LIMIT = 20000 };
enum { LEAST_CHECK_WORK = 100, CHECK_WORK_LIMIT = 8000000 };
enum { QUICK_POINTS = 3, LONG_CHORD = 100 };

static void check(Hunt *hunt, const Expr *values)
{
    ExprList point = expr_list(hunt->dag, values, hunt_value_count(hunt));
    Expr lhs = expr_substitute(hunt->dag, hunt->demand->lhs, hunt->demand->variables, point);
    int64_t work = evaluation_work(hunt->model, (ExprList){&lhs, 1});
    if (work > CHECK_WORK_LIMIT)
        return;
    budget_spend(&hunt->budget, LEAST_CHECK_WORK + 2 * work);
    if (point_refutes(hunt->demand, point)) {
        hunt->values = point;
        hunt->proof = point_proof(hunt->demand, point);
    }
}

/* Whether a tie could refute: the demand is strict, or its terms must vanish. Otherwise a tie can
 * only hide a tiny violation, which a few exact looks will show. */
static bool deserves_exact_look(Hunt *hunt)
{
    const Demand *demand = hunt->demand;
    return demand->relation == SIGNS_NEGATIVE || demand->terms.count > 0 ||
           hunt->ties++ < QUICK_POINTS;
}

void try_point(Hunt *hunt, const Expr *values)
{
    if (hunt_is_over(hunt) || !hunt_is_new(hunt, values, hunt_value_count(hunt)))
        return;
    Interval *point = interval_vec_new(hunt_value_count(hunt));
    const Demand *demand = hunt->demand;
    bool rational = expr_list_is_rational((ExprList){values, hunt_value_count(hunt)});
    bool slow = expr_has(demand->lhs, HAS_EXPECT);
    if (!enclose_point(point, hunt, values, PRECISION) || (slow && dismiss_point(hunt, point))) {
        interval_vec_free(point, hunt_value_count(hunt));
        return;
    }
    /* With the point put in, a mean over data may need only a few columns. */
    Sample sample =
        slow && rational ? (Sample){.outlook = OUTLOOK_CLOSE} : hunt_sample(hunt, point);
    if (!slow)
        remember_point(hunt, point, sample.excess);
    if (sample.outlook == OUTLOOK_FAILS && !rational)
        try_short_points(hunt, point);
    if (!hunt->proof && (rational || !hunt->rational_only) &&
        (sample.outlook == OUTLOOK_FAILS ||
         (sample.outlook == OUTLOOK_CLOSE && (slow || deserves_exact_look(hunt)))))
        check(hunt, values);
    interval_vec_free(point, hunt_value_count(hunt));
}

/* The multiple of a power of ten that is nearest to x, and has `digits` digits if x is as large as
 * `reference`. */
static Expr rounded(Dag *dag, const arf_t x, const arf_t reference, slong digits)
{
    if (arf_is_zero(x))
        return expr_integer(dag, 0);
    if (arf_cmpabs_2exp_si(reference, 3L * EXPONENT_LIMIT) > 0 ||
        arf_cmpabs_2exp_si(x, -3L * EXPONENT_LIMIT) < 0)
        return arf_cmpabs_2exp_si(x, 0) > 0 ? expr_failed(dag) : expr_integer(dag, 0);
    slong exponent = (slong)floor((double)(arf_abs_bound_lt_2exp_si(reference) - 1) * log10(2));
    Expr unit = power_of_ten(dag, exponent + 1 - digits);
    LOCAL_FMPQ(multiple);
    arf_get_fmpq(multiple, x);
    fmpq_div(multiple, multiple, unit->value);
    fmpq_add(multiple, multiple, expr_fraction(dag, 1, 2)->value);
    fmpz_fdiv_q(fmpq_numref(multiple), fmpq_numref(multiple), fmpq_denref(multiple));
    fmpz_one(fmpq_denref(multiple));
    return expr_scale(dag, multiple, unit);
}

void try_short_points(Hunt *hunt, const Interval *point)
{
    size_t count = hunt_value_count(hunt);
    const arf_struct *largest = point[0].lo;
    slong bits = 0;
    for (size_t i = 0; i < count; i++) {
        largest = arf_cmpabs(point[i].lo, largest) > 0 ? point[i].lo : largest;
        bits = MAX(bits, arf_bits(point[i].lo));
    }
    int64_t work = hunt->budget.work;
    hunt->budget.work = INT32_MAX; /* what is found must not be lost for want of a short form */
    g_autofree Expr *values = g_new(Expr, count);
    for (slong digits = 1; digits <= MIN(bits / 2 + 2, DIGITS_LIMIT) && !hunt_is_over(hunt);
         digits += 1 + digits / 8) {
        for (int alone = 0; alone < 2; alone++) {
            for (size_t i = 0; i < count; i++)
                values[i] = rounded(hunt->dag, point[i].lo, alone ? point[i].lo : largest, digits);
            try_point(hunt, values);
        }
    }
    hunt->budget.work = work - (INT32_MAX - hunt->budget.work);
}

static const Expr *curve_at(const Hunt *hunt, ExprList curve, Expr t)
{
    return expr_substitute_all(hunt->dag, curve, (ExprList){&hunt->model->t, 1}, (ExprList){&t, 1})
        .items;
}

void try_points_on_curve(Hunt *hunt, ExprList curve)
{
    static const slong small[] = {1, 2, 3, 4, 5, 7, 10, 20, 30, 50, 100, 200, 500};
    Dag *dag = hunt->dag;
    for (size_t k = 0; k < G_N_ELEMENTS(small); k++)
        try_point(hunt, curve_at(hunt, curve, expr_integer(dag, small[k])));
    for (slong power = 3; power <= EXPONENT_LIMIT && !hunt_is_over(hunt); power += 1 + power / 8)
        try_point(hunt, curve_at(hunt, curve, power_of_ten(dag, power)));
}

/* For a demand on pairs: the two ends of a chord through `center`, at a third of its length. */
static void try_chord(Hunt *hunt, const Expr *center, size_t axis, Expr length)
{
    Dag *dag = hunt->dag;
    Expr *values = hunt_homes(hunt);
    for (size_t i = 0; i < hunt->count; i++)
        values[i] = values[hunt->count + i] = center[i];
    values[axis] = expr_sub(dag, center[axis], length);
    for (slong reach = 1; reach <= 2; reach++) {
        values[hunt->count + axis] =
            expr_add(dag, center[axis], expr_mul(dag, expr_integer(dag, reach), length));
        try_point(hunt, values);
    }
}

void try_place(Hunt *hunt, Expr *values, size_t axis)
{
    static const slong powers[] = {0, -2, -6, -15, -40};
    if (!hunt->demand->partner_count) {
        try_point(hunt, values);
        return;
    }
    for (size_t k = 0; k < (hunt->thorough ? G_N_ELEMENTS(powers) : 1); k++)
        try_chord(hunt, values, axis, power_of_ten(hunt->dag, powers[k]));
}

static void try_on_ray(Hunt *hunt, Expr *ray, size_t axis)
{
    static const struct {
        slong numerator;
        ulong denominator;
    } reaches[] = {{1, 1}, {3, 1}, {1, 2}, {2, 1}, {20, 1}};
    ExprList line = {ray, hunt->count};
    if (hunt->demand->partner_count) { /* a long chord shows growth that is slower than linear */
        ExprList homes = {hunt_homes(hunt), hunt->count};
        ExprList far = {curve_at(hunt, line, expr_integer(hunt->dag, LONG_CHORD)), hunt->count};
        try_point(hunt, expr_list_join(hunt->dag, homes, far).items);
    }
    for (size_t k = 0; k < (hunt->thorough ? G_N_ELEMENTS(reaches) : QUICK_POINTS); k++) {
        Expr reach = expr_fraction(hunt->dag, reaches[k].numerator, reaches[k].denominator);
        const Expr *values = curve_at(hunt, line, reach);
        if (hunt->demand->partner_count)
            try_chord(hunt, values, axis, expr_integer(hunt->dag, 1));
        else
            try_point(hunt, values);
    }
}

static void try_rays(Hunt *hunt) { visit_rays(hunt, try_on_ray); }

static void try_ends(Hunt *hunt)
{
    try_point(hunt, hunt_homes(hunt));
    for (size_t axis = 0; axis <= hunt->count; axis++) {
        for (int upper = 0; upper < 2; upper++) {
            Expr *values = hunt_homes(hunt);
            for (size_t i = 0; i < hunt->count; i++) {
                Expr end = upper ? hunt->spans[i].hi : hunt->spans[i].lo;
                values[i] = end && (i == axis || axis == hunt->count) ? end : values[i];
            }
            try_point(hunt, values);
        }
    }
}

static void try_landmarks(Hunt *hunt)
{
    static const slong levels[] = {0, 1, -1, 3, -3};
    for (size_t k = 0; k < (hunt->thorough ? G_N_ELEMENTS(levels) : 1); k++)
        visit_landmarks(hunt, expr_integer(hunt->dag, levels[k]), try_place);
}

void hunt_points(Hunt *hunt)
{
    if (!hunt->demand->partner_count)
        try_ends(hunt);
    hunt_with_share(hunt, try_rays, hunt->thorough ? 0.4 : 0.6);
    hunt_with_share(hunt, try_landmarks, hunt->thorough ? 0.3 : 0.6);
    if (!hunt_is_over(hunt))
        hunt_by_sweeping(hunt);
}
