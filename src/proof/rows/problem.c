#include "proof/rows/problem.h"

#include "proof/rows/affine.h"
#include "proof/rows/curvature.h"
#include "proof/rows/point.h"
#include "proof/rows/scratch.h"

typedef struct {
    const DesignArithmetic *arithmetic;
    GHashTable *ridges; /* by integrand */
} Store;

static Store *store_of(Ledger *ledger)
{
    static const char key = 0;
    void **slot = ledger_memo(ledger, &key);
    if (!*slot) {
        Dag *dag = ledger_dag(ledger);
        Store *store = *slot = DAG_NEW(dag, Store, 1);
        *store = (Store){&design_on_arb, dag_adopt(dag, g_hash_table_new(NULL, NULL),
                                                   (GDestroyNotify)g_hash_table_destroy)};
    }
    return *slot;
}

void rows_set_arithmetic(Ledger *ledger, const DesignArithmetic *arithmetic)
{
    store_of(ledger)->arithmetic = arithmetic;
}

static const Ridges *ridges_of(Ledger *ledger, Expr integrand)
{
    Store *store = store_of(ledger);
    gpointer ridges = NULL;
    if (integrand && !g_hash_table_lookup_extended(store->ridges, integrand, NULL, &ridges)) {
        ridges = (gpointer)ridges_new(ledger_model(ledger), integrand, store->arithmetic);
        g_hash_table_insert(store->ridges, (gpointer)integrand, ridges);
    }
    return ridges;
}

static bool is_everywhere_lipschitz(const Quantity *quantity)
{
    return quantity_is_global(quantity) && quantity_is_locally_lipschitz(quantity);
}

/* The moment of a user's gradient is bounded as a function in its own right. */
static bool pose_moment(RidgeProblem *problem, const Ridges *of_loss, EntryKey key)
{
    const Model *model = ledger_model(problem->ledger);
    Derived *derived = ledger_derived(problem->ledger);
    if (of_loss && model->gradient.count == 0) {
        problem->ridges = of_loss;
        problem->target = key == ENTRY_G ? TARGET_MOMENT : TARGET_VARIANCE;
        return true;
    }
    const Quantity *quantity = key == ENTRY_VARIANCE         ? derived_variance(derived)
                               : expr_is_one(problem->alpha) ? derived_second_moment(derived)
                                                             : derived_moment(derived);
    problem->ridges = ridges_of(problem->ledger, quantity_integrand(model->dag, quantity));
    problem->has_hessian = problem->ridges && quantity->smooth;
    return problem->ridges;
}

bool problem_on_ridges(RidgeProblem *problem, Ledger *ledger, EntryKey key, Expr alpha)
{
    const Model *model = ledger_model(ledger);
    Derived *derived = ledger_derived(ledger);
    const Quantity *objective = derived_objective(derived);
    *problem =
        (RidgeProblem){.ledger = ledger, .sign = key == ENTRY_F_MIN ? -1 : 1, .alpha = alpha};
    if (!quantity_is_global(objective))
        return false;
    const Ridges *of_loss = ridges_of(ledger, model->loss);
    if (key == ENTRY_G || key == ENTRY_VARIANCE)
        return pose_moment(problem, of_loss, key);

    problem->ridges =
        of_loss ? of_loss : ridges_of(ledger, quantity_integrand(model->dag, objective));
    problem->has_hessian = is_everywhere_lipschitz(derived_gradient(derived));
    problem->target = key == ENTRY_L      ? TARGET_HOLDER
                      : key == ENTRY_GRAD ? TARGET_GRADIENT
                                          : TARGET_VALUE;

    /* Where a locally Lipschitz F has a gradient, that is in the hull of the formal ones nearby.
     * Below alpha = 1, a pair of smooth points bounds L from below even without a Hessian. */
    bool is_regular = key == ENTRY_L      ? problem->has_hessian || !expr_is_one(alpha)
                      : key == ENTRY_GRAD ? is_everywhere_lipschitz(objective)
                                          : true;
    return problem->ridges && is_regular;
}

static bool is_point(ExprList point, const Model *model)
{
    return point.count == model->parameters.count && expr_list_is_rational(point);
}

static RidgePoint point_at(const RidgeProblem *problem, ExprList at, Regularity needed)
{
    return (RidgePoint){problem->ridges, balls_of(ledger_dag(problem->ledger), at), needed,
                        ledger_deadline(problem->ledger)};
}

/* |x|^power. */
static void norm_power(arb_t z, arb_srcptr x, size_t count, const fmpq_t power)
{
    LOCAL_INTERVAL(square);
    LOCAL_FMPQ(exponent);
    fmpq_div_2exp(exponent, power, 1);
    arb_dot(z, NULL, 0, x, 1, x, 1, (slong)count, ROWS_SUM_PRECISION);
    interval_set_arb(&square, z, ROWS_PRECISION);
    interval_pow(&square, &square, exponent, ROWS_PRECISION);
    interval_get_arb(z, &square, ROWS_PRECISION);
}

static bool gradient_power(arb_t value, const RidgePoint *point, const fmpq_t power)
{
    size_t dimension = point->ridges->model->parameters.count;
    LOCAL_VECTOR(gradient, dimension);
    if (!point_gradient(gradient, point))
        return false;
    norm_power(value, gradient, dimension, power);
    return true;
}

static bool holder_at(arb_t value, const RidgeProblem *problem, Place place)
{
    const Model *model = problem->ridges->model;
    size_t dimension = model->parameters.count;
    if (!is_point(place.other, model))
        return false;
    RidgePoint first = point_at(problem, place.at, REGULARITY_SMOOTH);
    RidgePoint second = point_at(problem, place.other, REGULARITY_SMOOTH);
    if (expr_is_one(problem->alpha)) {
        bool is_known = point_curvature(value, &first, second.at);
        arb_abs(value, value);
        return is_known;
    }
    LOCAL_VECTOR(here, dimension);
    LOCAL_VECTOR(there, dimension);
    LOCAL_ARB(distance);
    if (!point_gradient(here, &first) || !point_gradient(there, &second))
        return false;
    _arb_vec_sub(here, here, there, (slong)dimension, ROWS_SUM_PRECISION);
    norm_power(value, here, dimension, &(fmpq){1, 1});
    _arb_vec_sub(here, first.at, second.at, (slong)dimension, ROWS_SUM_PRECISION);
    norm_power(distance, here, dimension, problem->alpha->value);
    arb_div(value, value, distance, ROWS_PRECISION);
    return true;
}

/* For a batch, E |g|^2 = |E g|^2 + Var / batch; and |E g|^power is a lower bound in any case. */
static bool moment_at(arb_t value, const RidgeProblem *problem, const RidgePoint *point)
{
    ulong batch = problem->ridges->model->batch;
    LOCAL_FMPQ(power);
    LOCAL_ARB(variance);
    fmpq_add_si(power, problem->alpha->value, 1);
    if (batch == 1 && point_moment(value, point, power))
        return true;
    if (!gradient_power(value, point, power))
        return false;
    if (expr_is_one(problem->alpha) && point_variance(variance, point)) {
        arb_div_ui(variance, variance, batch, ROWS_PRECISION);
        arb_add(value, value, variance, ROWS_PRECISION);
    }
    return true;
}

static bool target_at(arb_t value, const RidgeProblem *problem, Place place)
{
    RidgePoint point = point_at(problem, place.at, REGULARITY_DEFINED);
    bool is_known = false;
    switch (problem->target) {
    case TARGET_VALUE:
        is_known = point_value(value, &point);
        arb_mul_si(value, value, problem->sign, ROWS_SUM_PRECISION);
        return is_known;
    case TARGET_HOLDER:
        return holder_at(value, problem, place);
    case TARGET_GRADIENT:
        point.needed = REGULARITY_SMOOTH;
        return gradient_power(value, &point, &(fmpq){1, 1});
    case TARGET_MOMENT:
        return moment_at(value, problem, &point);
    default:
        is_known = point_variance(value, &point);
        arb_div_ui(value, value, problem->ridges->model->batch, ROWS_PRECISION);
        return is_known;
    }
}

void ridges_lower_bound(arf_t lo, const RidgeProblem *problem, Place place)
{
    LOCAL_ARB(value);
    if (is_point(place.at, problem->ridges->model) && target_at(value, problem, place) &&
        arb_is_finite(value))
        arb_get_lbound_arf(lo, value, ROWS_PRECISION);
    else
        arf_neg_inf(lo);
}

static void bound_value(arf_t hi, const RidgeProblem *problem, const Ball *ball, ExprList at,
                        Oracle *oracle)
{
    const Model *model = problem->ridges->model;
    bound_value_by_ranges(hi, ball, problem->sign);
    if (!problem->has_hessian || !is_point(at, model))
        return;
    RidgePoint point = point_at(problem, at, REGULARITY_SMOOTH);
    LOCAL_ARB(value);
    LOCAL_VECTOR(gradient, model->parameters.count);
    LOCAL_ARF(expanded);
    if (!point_value(value, &point) || !point_gradient(gradient, &point))
        return;
    bound_value_by_expansion(expanded, ball, problem->sign, point.at, value, gradient, oracle);
    arf_min(hi, hi, expanded);
}

/* hi * base^exponent, for hi and base >= 0. */
static void multiply_by_power(arf_t hi, const arf_t base, const fmpq_t exponent)
{
    LOCAL_INTERVAL(power);
    arf_set(power.hi, base);
    interval_pow(&power, &power, exponent, ROWS_PRECISION);
    if (arf_is_finite(hi) && arf_is_finite(power.hi))
        arf_mul(hi, hi, power.hi, ROWS_PRECISION, ARF_RND_CEIL);
    else
        arf_pos_inf(hi);
}

/* Two points are at most 2 R apart, so L_alpha <= L_1 (2 R)^(1 - alpha). */
static void bound_holder(arf_t hi, const RidgeProblem *problem, const Ball *ball, Oracle *oracle)
{
    if (problem->has_hessian)
        bound_hessian_norm(hi, ball, oracle);
    if (expr_is_one(problem->alpha))
        return;
    LOCAL_ARF(diameter);
    LOCAL_FMPQ(exponent);
    arf_pos_inf(diameter);
    if (ball->radius)
        arb_get_ubound_arf(diameter, ball->radius, ROWS_PRECISION);
    arf_mul_2exp_si(diameter, diameter, 1);
    fmpq_sub(exponent, &(fmpq){1, 1}, problem->alpha->value);
    multiply_by_power(hi, diameter, exponent);
}

/* By Jensen's inequality, E |g|^(1 + alpha) <= (E |g|^2)^((1 + alpha) / 2). */
static void bound_moment(arf_t hi, const RidgeProblem *problem, const Ball *ball,
                         const AffineGradient *affine, Oracle *oracle)
{
    LOCAL_ARF(second);
    LOCAL_FMPQ(exponent);
    bound_second_moment(second, ball, affine, oracle);
    fmpq_add_si(exponent, problem->alpha->value, 1);
    fmpq_div_2exp(exponent, exponent, 1);
    arf_one(hi);
    multiply_by_power(hi, second, exponent);
}

void ridges_upper_bound(arf_t hi, const RidgeProblem *problem, const Ball *ball, ExprList at,
                        Oracle *oracle)
{
    arf_pos_inf(hi);
    if (problem->target == TARGET_HOLDER) {
        bound_holder(hi, problem, ball, oracle);
        return;
    }
    if (!ball->radius)
        return;
    if (problem->target == TARGET_VALUE) {
        bound_value(hi, problem, ball, at, oracle);
        return;
    }
    const AffineGradient *affine = affine_gradient_new(ball);
    if (affine && problem->target == TARGET_MOMENT)
        bound_moment(hi, problem, ball, affine, oracle);
    else if (affine)
        (problem->target == TARGET_GRADIENT ? bound_gradient_norm : bound_variance)(hi, ball,
                                                                                    affine, oracle);
}
