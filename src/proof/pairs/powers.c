#include "proof/pairs/powers.h"

#include "expr/primitive.h"
#include "expr/transform.h"
#include "proof/pairs/near.h"

enum { POWER_LIMIT = 24 }; /* the bound has a term for each two of them */

/* weight * base^(1 + beta). The base is a function of the items, whose gradients are constant. */
typedef struct {
    Expr weight, base, beta;
    ExprList *gradients;
} Power;

static bool as_power(Power *power, const Model *model, Expr term)
{
    Dag *dag = model->dag;
    ExprParts factors = expr_factors(dag, term);
    size_t count = 0, at = 0;
    for (size_t i = 0; i < factors.count; i++) {
        if (expr_has(factors.items[i], HAS_VARIABLE)) {
            count++;
            at = i;
        }
    }
    if (count != 1 || fmpq_cmp_ui(factors.weights + at, 2) >= 0)
        return false;
    Expr base = factors.items[at], exponent = expr_rational(dag, factors.weights + at);
    *power =
        (Power){expr_div(dag, term, expr_pow(dag, base, exponent)), base,
                expr_sub(dag, exponent, expr_integer(dag, 1)), DAG_NEW(dag, ExprList, base->count)};
    bool fits = (base->kind == EXPR_NORM || expr_is_application(base, PRIMITIVE(ABS)) ||
                 expr_is_application(base, PRIMITIVE(RELU))) &&
                !expr_has(base, HAS_SYMBOL | HAS_EXPECT) &&
                !expr_has(power->weight, HAS_VARIABLE) &&
                signs_within(expr_sub(dag, power->beta, model->alpha)->signs, SIGNS_NONNEGATIVE);
    for (size_t i = 0; fits && i < base->count; i++) {
        fits = expr_is_affine_in(base->operands[i], model->parameters);
        power->gradients[i] = expr_gradient(dag, base->operands[i], model->parameters);
    }
    return fits;
}

static Expr overlap(Dag *dag, ExprList a, ExprList b)
{
    return expr_abs(dag, expr_dot(dag, a.items, b.items, a.count));
}

/* At least the norm of the Jacobian J of the items, by the row sums of J J^T. */
static Expr stretch_of(Dag *dag, const Power *power)
{
    Expr most = NULL;
    for (size_t i = 0; i < power->base->count; i++) {
        Expr sum = expr_integer(dag, 0);
        for (size_t j = 0; j < power->base->count; j++)
            sum = expr_add(dag, sum, overlap(dag, power->gradients[i], power->gradients[j]));
        most = most ? expr_max(dag, most, sum) : sum;
    }
    return expr_sqrt(dag, most);
}

/* The gradient is weight (1 + beta) J^T h, with h(v) = |v|^(beta - 1) v, whose seminorm is
 * 2^(1 - beta) in any dimension; or with h = relu^beta, whose seminorm is 1. This bounds the
 * quotient of all but the factor J^T. */
static Expr quotient_of(const Model *model, const Power *power, Expr reach, ExprList direction)
{
    Dag *dag = model->dag;
    Expr one = expr_integer(dag, 1), beta = power->beta, stretch = stretch_of(dag, power);
    bool is_vector = power->base->kind == EXPR_NORM;
    Expr size = is_vector ? power->base : expr_abs(dag, power->base->operands[0]);
    Expr seminorm = expr_is_application(power->base, PRIMITIVE(RELU))
                        ? one
                        : expr_pow(dag, expr_integer(dag, 2), expr_sub(dag, one, beta));
    Expr speed =
        is_vector || !direction.count ? stretch : overlap(dag, *power->gradients, direction);
    const Expr factors[] = {
        expr_abs(dag, power->weight),
        expr_add(dag, one, beta),
        root_seminorm_at(dag, expr_div(dag, size, expr_mul(dag, stretch, reach)), beta,
                         is_vector ? one : beta, seminorm),
        expr_pow(dag, speed, beta),
        expr_pow(dag, reach, expr_sub(dag, beta, model->alpha)),
    };
    return expr_product(dag, factors, NULL, G_N_ELEMENTS(factors));
}

/* At least the norm of J K^T, for the Jacobians of the two. */
static Expr coupling(Dag *dag, const Power *a, const Power *b)
{
    if (a->base->kind == EXPR_NORM || b->base->kind == EXPR_NORM)
        return expr_mul(dag, stretch_of(dag, a), stretch_of(dag, b));
    return overlap(dag, *a->gradients, *b->gradients);
}

/* |sum of J_i^T x_i|^2 <= the sum of |J_i J_j^T| |x_i| |x_j|. */
static Expr quotient_of_all(const Model *model, const Power *powers, size_t count, Expr reach,
                            ExprList direction)
{
    Dag *dag = model->dag;
    Expr quotients[POWER_LIMIT], rows[POWER_LIMIT], couplings[POWER_LIMIT];
    for (size_t i = 0; i < count; i++)
        quotients[i] = quotient_of(model, &powers[i], reach, count > 1 ? direction : (ExprList){0});
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < count; j++)
            couplings[j] = coupling(dag, &powers[i], &powers[j]);
        rows[i] = expr_dot(dag, couplings, quotients, count);
    }
    return expr_sqrt(dag, expr_dot(dag, rows, quotients, count));
}

/* By the mean value inequality. */
static Expr quotient_of_smooth(const Model *model, Expr e, Expr radius, Expr reach)
{
    Dag *dag = model->dag;
    size_t n = model->parameters.count;
    Regularity regularity = REGULARITY_UNKNOWN;
    size_about_ball(&regularity, model, radius, e);
    if (regularity < REGULARITY_SMOOTH || expr_has(e, HAS_EXPECT))
        return expr_failed(dag);
    ExprList gradient = expr_gradient(dag, e, model->parameters);
    g_autofree Expr *hessian = g_new(Expr, n * n);
    for (size_t i = 0; i < n * n; i++)
        hessian[i] = expr_derivative(dag, gradient.items[MIN(i / n, i % n)],
                                     model->parameters.items[MAX(i / n, i % n)]);
    return expr_mul(dag,
                    size_about_ball(&regularity, model, radius, expr_spectral(dag, hessian, n)),
                    expr_pow(dag, reach, expr_sub(dag, expr_integer(dag, 1), model->alpha)));
}

Expr powers_quotient_bound(Derived *derived, Expr radius, Expr reach, ExprList direction)
{
    const Model *model = derived_model(derived);
    Dag *dag = model->dag;
    const Quantity *objective = derived_objective(derived);
    if (objective->obstacle || objective->off_switches)
        return expr_failed(dag);
    ExprList terms = expr_summands(dag, objective->values.items[0]);
    Power powers[POWER_LIMIT];
    size_t count = 0;
    Expr rest = expr_integer(dag, 0);
    for (size_t i = 0; i < terms.count; i++) {
        if (count < POWER_LIMIT && as_power(&powers[count], model, terms.items[i]))
            count++;
        else
            rest = expr_add(dag, rest, terms.items[i]);
    }
    Expr bound = count ? expr_add(dag, quotient_of_all(model, powers, count, reach, direction),
                                  quotient_of_smooth(model, rest, radius, reach))
                       : expr_failed(dag);
    return expr_is_valid(bound) ? bound : expr_failed(dag);
}
