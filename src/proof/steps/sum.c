/* Encloses S: blocks of terms by Taylor's formula, and the tail by a zeta value or an integral. */
#include "proof/steps/schedule.h"

#include "enclose/enclose.h"
#include "expr/transform.h"

#include <math.h>

enum {
    PRECISION = 96,
    BLOCK_BUDGET = 6000,
    BLOCK_BITS = 32, /* a block is good if its width is below 2^-this of the sum so far */
    TAIL_BITS = 26,  /* and the tail likewise */
    TAYLOR_ORDER = 4,
    LOGARITHM_DEPTH = 4, /* the factors p tried for a tail: 1, t, t log t, ... */
    ZETA_EXPONENT_LIMIT = 1000,
};

typedef struct {
    Encloser *centre; /* a and a'' */
    Encloser *block;  /* a and a'''' */
    Budget budget;
    Interval total;
} Summation;

static void add_multiple(Interval *z, const Interval *x, const fmpz_t numerator, ulong denominator)
{
    LOCAL_FMPQ(factor);
    LOCAL_INTERVAL(term);
    fmpq_set_ui(factor, 1, denominator);
    fmpq_mul_fmpz(factor, factor, numerator);
    interval_set_fmpq(&term, factor, PRECISION);
    interval_mul(&term, &term, x, PRECISION);
    interval_add(z, z, &term, PRECISION);
}

/* The n indices about their centre c have offsets h with sum h = sum h^3 = 0, sum h^2 =
 * n (n^2 - 1) / 12 and sum h^4 = n (n^2 - 1) (3 n^2 - 7) / 240. So their terms sum to
 * n a(c) + a''(c) sum h^2 / 2 + a''''(somewhere) sum h^4 / 24. */
static void taylor_sum(Interval *z, const Interval *at_centre, const Interval *fourth,
                       const fmpz_t n)
{
    LOCAL_FMPZ(square);
    LOCAL_FMPZ(moment);
    interval_set_si(z, 0);
    add_multiple(z, &at_centre[0], n, 1);
    fmpz_mul(square, n, n);
    fmpz_sub_ui(moment, square, 1);
    fmpz_mul(moment, moment, n);
    add_multiple(z, &at_centre[1], moment, 24);
    fmpz_mul_ui(square, square, 3);
    fmpz_sub_ui(square, square, 7);
    fmpz_mul(moment, moment, square);
    add_multiple(z, fourth, moment, 5760);
}

/* The n terms from `lo` on. */
static void enclose_block(Interval *z, Summation *summation, const fmpz_t lo, const fmpz_t n)
{
    LOCAL_INTERVAL(box);
    LOCAL_INTERVAL(taylor);
    Interval *values = interval_vec_new(4);
    arf_set_fmpz(box.lo, lo);
    arf_add_fmpz(box.hi, box.lo, n, ARF_PREC_EXACT, ARF_RND_DOWN);
    arf_sub_ui(box.hi, box.hi, 1, ARF_PREC_EXACT, ARF_RND_DOWN);
    slong prec = 64 + 2 * (slong)fmpz_bits(lo);
    Encloser *encloser = fmpz_is_one(n) ? summation->centre : summation->block;
    bool smooth = encloser_run(encloser, values, &box, prec) == REGULARITY_SMOOTH;
    interval_set_si(z, 0);
    add_multiple(z, &values[0], n, 1);
    if (smooth && !fmpz_is_one(n)) {
        arf_add(box.lo, box.lo, box.hi, ARF_PREC_EXACT, ARF_RND_DOWN);
        arf_mul_2exp_si(box.lo, box.lo, -1);
        arf_set(box.hi, box.lo);
        encloser_run(summation->centre, values + 2, &box, prec);
        taylor_sum(&taylor, values + 2, &values[1], n);
        interval_intersect(z, z, &taylor);
    }
    if (arf_sgn(z->lo) < 0)
        arf_zero(z->lo);
    interval_vec_free(values, 4);
}

/* Only steers the work. */
static bool is_narrow(const Interval *part, const Interval *total, slong bits)
{
    LOCAL_ARF(width);
    LOCAL_ARF(size);
    arf_sub(width, part->hi, part->lo, 32, ARF_RND_CEIL);
    arf_mul_2exp_si(width, width, bits);
    arf_add(size, total->lo, part->lo, 32, ARF_RND_FLOOR);
    return arf_is_finite(width) && arf_cmp(width, size) <= 0;
}

/* Adds the terms from `lo` to `end` - 1. Once the work is spent, blocks are taken as they come. */
static void add_terms(Summation *summation, const fmpz_t lo, const fmpz_t end)
{
    LOCAL_FMPZ(n);
    LOCAL_INTERVAL(block);
    fmpz_sub(n, end, lo);
    if (fmpz_sgn(n) <= 0)
        return;
    enclose_block(&block, summation, lo, n);
    if (!budget_spend(&summation->budget, 1) || fmpz_is_one(n) ||
        is_narrow(&block, &summation->total, BLOCK_BITS)) {
        interval_add(&summation->total, &summation->total, &block, PRECISION);
        return;
    }
    LOCAL_FMPZ(middle);
    fmpz_fdiv_q_2exp(middle, n, 1);
    fmpz_add(middle, middle, lo);
    add_terms(summation, lo, middle);
    add_terms(summation, middle, end);
}

/* The one factor of `term` that holds t, if it is a power -s < -1 of a linear function. */
static Expr linear_base(fmpq_t s, Dag *dag, Expr term, Expr t)
{
    ExprParts factors = expr_factors(dag, term);
    Expr base = NULL;
    for (size_t i = 0; i < factors.count; i++) {
        if (!expr_has(factors.items[i], HAS_VARIABLE))
            continue;
        if (base)
            return NULL;
        base = factors.items[i];
        fmpq_neg(s, factors.weights + i);
    }
    bool is_linear = base && !expr_has(base, HAS_SWITCH) &&
                     !expr_has(expr_derivative(dag, base, t), HAS_VARIABLE);
    return is_linear && fmpq_cmp_ui(s, 1) > 0 && fmpq_cmp_ui(s, ZETA_EXPONENT_LIMIT) < 0 ? base
                                                                                         : NULL;
}

/* If a(t) = c (t + b)^-s, and x = start + b > 0, the tail is a(start) x^s zeta(s, x). */
static bool tail_by_zeta(Interval *tail, const Schedule *schedule, Ray *ray, Expr term)
{
    Dag *dag = schedule->dag;
    LOCAL_FMPQ(s);
    Expr base = linear_base(s, dag, term, schedule->model->t);
    if (!base)
        return false;
    LOCAL_INTERVAL(factor);
    ray_value_at_start(&factor, ray,
                       expr_div(dag, base, expr_derivative(dag, base, schedule->model->t)));
    if (interval_signs(&factor) != SIGNS_POSITIVE || !interval_is_finite(&factor))
        return false;
    LOCAL_ARB(x);
    LOCAL_ARB(zeta);
    interval_get_arb(x, &factor, PRECISION);
    arb_set_fmpq(zeta, s, PRECISION);
    arb_hurwitz_zeta(zeta, zeta, x, PRECISION);
    arb_pow_fmpq(x, x, s, PRECISION);
    arb_mul(zeta, zeta, x, PRECISION);
    interval_set_arb(&factor, zeta, PRECISION);
    ray_value_at_start(tail, ray, term);
    interval_mul(tail, tail, &factor, PRECISION);
    return interval_is_finite(tail);
}

/* Let m = exp(exponent), and T = m p -> 0 with p > 0. Then m = -T' / d for d = -(exponent' p + p'),
 * so if d > 0 the integral of m over the ray is in T(start) / (the range of d). */
static void narrow_integral(Interval *integral, const Schedule *schedule, Ray *ray, Expr exponent,
                            Expr p)
{
    Dag *dag = schedule->dag;
    Expr t = schedule->model->t, exponent_of_p = scale_exponent(dag, p);
    Expr logarithm = expr_add(dag, exponent, exponent_of_p);
    const RayBound *own = ray_bound(ray, exponent_of_p);
    if (!own || !own->smooth ||
        series_asymptote(schedule->real, logarithm).limit != LIMIT_MINUS_INF)
        return;
    LOCAL_INTERVAL(d);
    LOCAL_INTERVAL(bound);
    ray_range(&d, ray, expr_neg(dag, expr_mul(dag, p, expr_derivative(dag, logarithm, t))));
    if (interval_signs(&d) != SIGNS_POSITIVE)
        return;
    ray_value_at_start(&bound, ray, expr_exp(dag, logarithm));
    interval_div(&bound, &bound, &d, PRECISION);
    interval_intersect(integral, integral, &bound);
}

/* The terms are ratio * m(k). If m decreases, its sum exceeds its integral by at most m(start). */
static void tail_by_integral(Interval *tail, const Schedule *schedule, Ray *ray, Expr term)
{
    Dag *dag = schedule->dag;
    Expr t = schedule->model->t;
    interval_set_doubles(tail, 0, INFINITY);
    const RayBound *terms = ray_bound(ray, term);
    if (terms && interval_signs(&terms->ratio) == SIGNS_ZERO)
        interval_set_si(tail, 0);
    if (!terms || ray_signs(ray, expr_derivative(dag, terms->exponent, t)) & SIGNS_POSITIVE)
        return;
    Expr p = expr_integer(dag, 1), logarithm = t;
    for (int depth = 0; depth < LOGARITHM_DEPTH; depth++) {
        narrow_integral(tail, schedule, ray, terms->exponent, p);
        p = expr_mul(dag, p, logarithm);
        logarithm = expr_log(dag, logarithm);
    }
    LOCAL_INTERVAL(first);
    ray_value_at_start(&first, ray, expr_exp(dag, terms->exponent));
    arf_zero(first.lo);
    interval_add(tail, tail, &first, PRECISION);
    interval_mul(tail, tail, &terms->ratio, PRECISION);
    if (arf_sgn(tail->lo) < 0)
        arf_zero(tail->lo);
}

static void enclose_tail(Interval *tail, const Schedule *schedule, const fmpz_t start)
{
    g_autoptr(Ray) ray = ray_new(schedule->dag, schedule->real, schedule->model->t, start);
    Expr term = ray_settle(ray, schedule_along(schedule, schedule->power, EVERY_INDEX));
    if (!tail_by_zeta(tail, schedule, ray, term))
        tail_by_integral(tail, schedule, ray, term);
}

static Encloser *derivative_encloser(const Schedule *schedule, int order)
{
    Dag *dag = schedule->dag;
    Expr derivative = schedule->power;
    for (int i = 0; i < order; i++)
        derivative = expr_derivative(dag, derivative, schedule->model->k);
    return encloser_new(dag, (Laws){0}, (ExprList){&schedule->model->k, 1},
                        EXPR_LIST(dag, schedule->power, derivative));
}

void schedule_sum(Interval *sum, const Schedule *schedule, const fmpz_t first)
{
    g_autoptr(Encloser) centre = derivative_encloser(schedule, 2);
    g_autoptr(Encloser) block = derivative_encloser(schedule, TAYLOR_ORDER);
    Summation summation = {
        .centre = centre, .block = block, .budget = {BLOCK_BUDGET, schedule->deadline}};
    interval_init(&summation.total);
    interval_set_doubles(sum, 0, INFINITY);

    LOCAL_FMPZ(start);
    LOCAL_FMPZ(reached);
    LOCAL_FMPZ(next);
    LOCAL_INTERVAL(tail);
    fmpz_set(reached, first);
    for (bool done = false;
         !done && schedule_next_start(start) && !deadline_passed(schedule->deadline);) {
        if (fmpz_cmp(start, first) <= 0)
            continue;
        /* Doubling keeps each block's bound useful, and leaves a tail to try when work runs out. */
        while (fmpz_cmp(reached, start) < 0 &&
               (summation.budget.work > 0 || !arf_is_finite(sum->hi))) {
            fmpz_mul_2exp(next, reached, 1);
            fmpz_add_si(next, next, fmpz_is_zero(next));
            add_terms(&summation, reached, next);
            fmpz_set(reached, next);
        }
        enclose_tail(&tail, schedule, reached);
        done = is_narrow(&tail, &summation.total, TAIL_BITS);
        interval_add(&tail, &tail, &summation.total, PRECISION);
        interval_intersect(sum, sum, &tail);
        done |= summation.budget.work <= 0 && arf_is_finite(sum->hi);
    }
    interval_clear(&summation.total);
}
