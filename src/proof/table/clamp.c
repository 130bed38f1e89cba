#include "proof/table/clamp.h"

#include "enclose/enclose.h"
#include "expr/transform.h"
#include "proof/ledger.h"

enum { CLAMP_PRECISION = 128, MONOMIAL_DEGREE_LIMIT = 200 };

/* Whether `e` is a coordinate of `*ball`, which the first call chooses. */
static bool in_one_ball(const Problem *problem, Expr e, int *ball)
{
    int i = problem_coordinate(problem, e);
    if (i < 0 || problem->balls[i] == NO_BALL || (*ball != NO_BALL && *ball != problem->balls[i]))
        return false;
    *ball = problem->balls[i];
    return true;
}

/* Sets `range` to center +- sqrt(square). */
static void set_around(Interval *range, const Interval *center, const Interval *square)
{
    arf_sqrt(range->hi, square->hi, CLAMP_PRECISION, ARF_RND_CEIL);
    arf_neg(range->lo, range->hi);
    interval_add(range, range, center, CLAMP_PRECISION);
}

/* By weighted AM-GM, the square of the product of x_i^k_i is <= the product of (k_i / k)^k_i. */
static bool monomial_range(Interval *range, const Problem *problem, Expr e)
{
    int ball = NO_BALL;
    ulong degree = 0;
    LOCAL_FMPQ(square);
    LOCAL_FMPZ(power);
    fmpq_one(square);
    for (size_t i = 0; i < e->count; i++) {
        const fmpz *k = fmpq_numref(e->weights + i);
        if (!in_one_ball(problem, e->operands[i], &ball) || fmpz_sgn(k) < 0 ||
            !rational_is_integer(e->weights + i))
            return false;
        degree += fmpz_get_ui(k);
        if (degree > MONOMIAL_DEGREE_LIMIT)
            return false;
        fmpz_pow_ui(power, k, fmpz_get_ui(k));
        fmpq_mul_fmpz(square, square, power);
    }
    fmpz_set_ui(power, degree);
    fmpz_pow_ui(power, power, degree);
    fmpq_div_fmpz(square, square, power);
    LOCAL_INTERVAL(zero);
    interval_set_fmpq(range, square, CLAMP_PRECISION);
    set_around(range, &zero, range);
    return true;
}

static bool weighted_squares_range(Interval *range, const Problem *problem, Expr e)
{
    int ball = NO_BALL;
    LOCAL_INTERVAL(number);
    interval_set_si(range, 0);
    for (size_t i = 0; i < e->count; i++) {
        Expr term = e->operands[i];
        if (term->kind != EXPR_PRODUCT || term->count != 1 || fmpq_cmp_ui(term->weights, 2) != 0 ||
            !in_one_ball(problem, term->operands[0], &ball))
            return false;
        interval_set_fmpq(&number, e->weights + i, CLAMP_PRECISION);
        interval_hull(range, range, &number);
    }
    interval_set_fmpq(&number, e->value, CLAMP_PRECISION);
    interval_add(range, range, &number, CLAMP_PRECISION);
    return true;
}

/* By Cauchy-Schwarz, if no coordinate comes twice. */
static bool affine_range(Interval *range, Dag *dag, const Problem *problem, Expr e)
{
    int ball = NO_BALL;
    uint64_t seen = 0;
    LOCAL_FMPQ(term);
    LOCAL_FMPQ(square);
    for (size_t i = 0; i < e->count; i++) {
        Expr coordinate = sole_parameter(e->operands[i]);
        if (!coordinate || !in_one_ball(problem, coordinate, &ball))
            return false;
        uint64_t bit = UINT64_C(1) << problem_coordinate(problem, coordinate);
        if (seen & bit)
            return false;
        seen |= bit;
        Expr factor = expr_power_si(dag, expr_div(dag, e->operands[i], coordinate), 2);
        if (!expr_is_rational(factor))
            return false;
        fmpq_mul(term, factor->value, e->weights + i);
        fmpq_addmul(square, term, e->weights + i);
    }
    LOCAL_INTERVAL(center);
    interval_set_fmpq(&center, e->value, CLAMP_PRECISION);
    interval_set_fmpq(range, square, CLAMP_PRECISION);
    set_around(range, &center, range);
    return true;
}

/* t / (w t + other terms that are >= 0) lies in [0, 1 / w]. */
static bool share_range(Interval *range, Dag *dag, Expr e)
{
    size_t below = fmpq_cmp_si(e->weights, -1) != 0;
    Expr sum = e->operands[below];
    if (e->count != 2 || fmpq_cmp_si(e->weights + below, -1) != 0 || sum->kind != EXPR_SUM ||
        fmpq_sgn(sum->value) < 0)
        return false;
    Expr numerator = expr_power(dag, e->operands[1 - below], e->weights + 1 - below);
    LOCAL_FMPQ(most);
    for (size_t i = 0; i < sum->count; i++) {
        if (fmpq_sgn(sum->weights + i) < 0 || sum->operands[i]->signs & SIGNS_NEGATIVE)
            return false;
        if (sum->operands[i] == numerator)
            fmpq_inv(most, sum->weights + i);
    }
    interval_set_fmpq(range, most, CLAMP_PRECISION);
    arf_zero(range->lo);
    return !fmpq_is_zero(most);
}

static const Interval *keep(Dag *dag, const Interval *range)
{
    Interval *kept = dag_intervals(dag, 1);
    interval_set(kept, range);
    return kept;
}

const Interval *clamp_of(Dag *dag, const Problem *problem, Expr e)
{
    LOCAL_INTERVAL(range);
    bool found = e->count > 1 && e->kind == EXPR_PRODUCT &&
                 (monomial_range(&range, problem, e) || share_range(&range, dag, e));
    if (e->count > 1 && e->kind == EXPR_SUM)
        found = affine_range(&range, dag, problem, e) || weighted_squares_range(&range, problem, e);
    bool has_one_sign = (e->signs & SIGNS_NONZERO) != SIGNS_NONZERO;
    if (!found && !(has_one_sign && expr_has(e, HAS_SWITCH | HAS_SINGULARITY)))
        return NULL;
    if (!found)
        interval_set_entire(&range);
    if (!(e->signs & SIGNS_NEGATIVE) && arf_sgn(range.lo) < 0)
        arf_zero(range.lo);
    if (!(e->signs & SIGNS_POSITIVE) && arf_sgn(range.hi) > 0)
        arf_zero(range.hi);
    return keep(dag, &range);
}

/* If c n is an item of the norm, then |n / norm| <= 1 / |c|. */
const Interval *clamp_of_ratio(Dag *dag, const Problem *problem, Expr numerator, Expr norm)
{
    for (size_t i = 0; i < norm->count; i++) {
        if (norm->operands[i]->variables != numerator->variables)
            continue;
        Expr ratio = expr_div(dag, numerator, norm->operands[i]);
        if (!expr_is_valid(ratio) || expr_has(ratio, HAS_VARIABLE))
            continue;
        LOCAL_INTERVAL(range);
        LOCAL_INTERVAL(mirrored);
        if (enclose_range(&range, dag, problem->laws, ratio, CLAMP_PRECISION) < REGULARITY_DEFINED)
            continue;
        interval_neg(&mirrored, &range);
        interval_hull(&range, &range, &mirrored);
        return keep(dag, &range);
    }
    return NULL;
}
