#include "algebra/normal.h"
#include "calculus/derived_parts.h"
#include "calculus/requirement.h"
#include "calculus/seam_lemmas.h"
#include "calculus/terms.h"
#include "expr/transform.h"

struct Derived {
    const Model *model;
    Calculus *calculus;
    const Quantity *loss, *objective, *gradient, *hessian;
    const Quantity *loss_gradient, *sample_gradient, *integral_of_gradient, *mean_gradient;
    const Quantity *second_moment, *moment, *variance;
};

Derived *derived_new(const Model *model)
{
    Derived *derived = DAG_NEW(model->dag, Derived, 1);
    derived->model = model;
    derived->calculus = calculus_new(model->dag, model->laws, model->parameters);
    return derived;
}

const Model *derived_model(const Derived *derived) { return derived->model; }
Calculus *derived_calculus(const Derived *derived) { return derived->calculus; }

static const Quantity *remembered(Derived *derived, const Quantity **slot,
                                  const Quantity *(*make)(Derived *))
{
    if (*slot)
        return *slot;
    const Quantity *made = make(derived);
    Dag *dag = derived->model->dag;
    if (deadline_passed(dag_deadline(dag))) /* a later deadline may leave time for it */
        return quantity_obstacle(dag, "time ran out", (Domain){0});
    return *slot = made;
}

/* Keeps the loss as typed, so that its derivative follows the conventions at kinks. */
static const Quantity *make_loss(Derived *derived)
{
    const Model *model = derived->model;
    Quantity *loss = quantity_off_its_switches(
        derived->calculus,
        derived_resolve(derived, EXPR_LIST(model->dag, model->loss), model->loss_domain));
    if (!expr_has(model->loss, HAS_EXPECT | HAS_PENDING))
        loss->values = EXPR_LIST(model->dag, model->loss);
    return loss;
}

static const Quantity *loss_of(Derived *derived)
{
    return remembered(derived, &derived->loss, make_loss);
}

static const Quantity *mean_of_quantity(Calculus *calculus, const Quantity *random,
                                        const char *what)
{
    return random->obstacle ? random
                            : quantity_of_means(calculus, means_of(calculus, random->values,
                                                                   random->domain, what));
}

static const Quantity *make_objective(Derived *derived)
{
    return mean_of_quantity(derived->calculus, loss_of(derived), "F");
}

const Quantity *derived_objective(Derived *derived)
{
    return remembered(derived, &derived->objective, make_objective);
}

static const Quantity *make_loss_gradient(Derived *derived)
{
    return default_gradient(derived->calculus, loss_of(derived), derived->model->loss);
}

const Quantity *derived_loss_gradient(Derived *derived)
{
    return remembered(derived, &derived->loss_gradient, make_loss_gradient);
}

const Quantity *derived_sample_gradient(Derived *derived)
{
    if (derived->model->gradient.count == 0)
        return derived_loss_gradient(derived);
    return remembered(derived, &derived->sample_gradient, resolve_gradient_line);
}

static Means means_of_loss_gradient(Derived *derived)
{
    const Quantity *g = derived_loss_gradient(derived);
    return g->obstacle ? (Means){.obstacle = g->obstacle}
                       : means_of(derived->calculus, g->values, g->domain, "E g");
}

static const Quantity *make_integral_of_gradient(Derived *derived)
{
    return quantity_of_integrals(derived->calculus, means_of_loss_gradient(derived));
}

/* Each sample is continuous, and absolutely continuous on almost every line with a derivative that
 * has an integrable bound. So the mean of that derivative, if it is continuous, is the gradient. */
static const Quantity *gradient_under_mean(Derived *derived, Domain domain)
{
    const Quantity *loss = loss_of(derived);
    if (loss->obstacle || !loss->continuous || derived_objective(derived)->obstacle)
        return NULL;
    const Quantity *integral =
        remembered(derived, &derived->integral_of_gradient, make_integral_of_gradient);
    Calculus *calculus = derived->calculus;
    bool applies =
        !integral->obstacle && integral->continuous &&
        domain_follows(calculus, assume_domain(calculus, NULL, domain), integral->domain);
    return applies ? integral : NULL;
}

/* The closed form of F may be singular where the integrand shows that F is not. */
static Quantity *with_integrand_consulted(Derived *derived, Quantity *gradient)
{
    const Quantity *integral = gradient_under_mean(derived, (Domain){0});
    if (integral && !gradient->continuous)
        return quantity_of_means(derived->calculus, means_of_loss_gradient(derived));
    if (integral && gradient->domain.count == 0)
        quantity_learn_from(gradient, integral);
    return gradient;
}

/* Whether the Hessian exists off sets that vary with the parameters, and is locally bounded. */
static bool bounds_slopes(const Quantity *hessian, const Quantity *gradient)
{
    for (size_t i = 0; i < hessian->switches.count; i++) {
        if (!varies(hessian->switches.items[i].value))
            return false;
    }
    return !hessian->obstacle && hessian->locally_bounded &&
           hessian->domain.count == gradient->domain.count;
}

static const Quantity *make_gradient(Derived *derived)
{
    Calculus *calculus = derived->calculus;
    const Quantity *objective = derived_objective(derived);
    Quantity *gradient = quantity_derivative(calculus, objective, false);
    if (!quantity_is_locally_lipschitz(gradient) && objective->domain.count == 0 &&
        !calculus_is_finitely_valued(calculus, derived->model->loss))
        gradient = with_integrand_consulted(derived, gradient);
    /* A density, or a factor that vanishes with it, may smooth a root. */
    if (gradient->continuous && !expr_is_one(gradient->holder) &&
        bounds_slopes(quantity_derivative(calculus, gradient, true), gradient))
        gradient->holder = expr_integer(calculus->dag, 1);
    return gradient;
}

const Quantity *derived_gradient(Derived *derived)
{
    return remembered(derived, &derived->gradient, make_gradient);
}

/* Whether F, of one parameter, has the slope that the gradient's formula gives where `form` is 0.
 */
static bool has_its_slope_on(Derived *derived, Expr form)
{
    Calculus *calculus = derived->calculus;
    Dag *dag = calculus->dag;
    const Quantity *objective = derived_objective(derived);
    Expr x = calculus->parameters.items[0], c[2];
    if (calculus->parameters.count > 1 || !quantity_is_global(objective) ||
        expr_has(form, HAS_RANDOM) || !terms_polynomial(c, dag, form, x, 1))
        return false;
    Expr formula =
        expr_replace(dag, derived_gradient(derived)->values.items[0], x, affine_root(dag, c));
    for (int side = -1; side <= 1; side += 2) {
        Asymptote slope = one_sided_slope(calculus, objective->values.items[0], form, side);
        if (slope.limit != LIMIT_FINITE || !expr_is_valid(formula) ||
            !algebra_equal(dag, formula, expr_mul(dag, c[1], slope.value)))
            return false;
    }
    return true;
}

Domain derived_gradient_gaps(Derived *derived)
{
    Domain switches = derived_gradient(derived)->switches, gaps = {0};
    for (size_t i = 0; i < switches.count; i++) {
        if (!has_its_slope_on(derived, switches.items[i].value))
            gaps = domain_require(derived->model->dag, gaps, switches.items[i]);
    }
    return gaps;
}

bool derived_interchanges(Derived *derived)
{
    const Quantity *gradient = derived_gradient(derived);
    return !gradient->obstacle && !gradient->off_switches &&
           gradient_under_mean(derived, gradient->domain);
}

static const Quantity *make_hessian(Derived *derived)
{
    return quantity_derivative(derived->calculus, derived_gradient(derived), true);
}

const Quantity *derived_hessian(Derived *derived)
{
    return remembered(derived, &derived->hessian, make_hessian);
}

static const Quantity *make_mean_gradient(Derived *derived)
{
    if (derived->model->gradient.count == 0 && quantity_is_global(derived_gradient(derived)) &&
        derived_interchanges(derived))
        return derived_gradient(derived);
    return mean_of_quantity(derived->calculus, derived_sample_gradient(derived), "E g");
}

const Quantity *derived_mean_gradient(Derived *derived)
{
    return remembered(derived, &derived->mean_gradient, make_mean_gradient);
}

const Quantity *derived_second_moment(Derived *derived)
{
    return remembered(derived, &derived->second_moment, make_second_moment);
}

const Quantity *derived_moment(Derived *derived)
{
    if (expr_is_one(derived->model->alpha))
        return derived_second_moment(derived);
    return remembered(derived, &derived->moment, make_moment);
}

const Quantity *derived_variance(Derived *derived)
{
    return remembered(derived, &derived->variance, make_variance);
}
