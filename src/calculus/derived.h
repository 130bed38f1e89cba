/* F, its true derivatives and the moments of g, derived from the loss on first use. */
#pragma once
#include "calculus/calculus.h"
#include "case/model.h"

/* A function of the parameters: a scalar, a vector, or a matrix row by row.
 *
 * On `domain`, it exists, is finite and equals `values`, which hold no pending node. Expectations
 * are in closed form where one is known. Each that remains is proved to converge absolutely on the
 * domain, with a bound on its integrand that is integrable and locally uniform in the parameters.
 */
typedef struct {
    const char *obstacle; /* why nothing could be derived; if set, ignore the rest, except that a
                             failure of `domain` still means what it says */
    const char *missing;  /* "E Z^3 is not given", if `values` depend on such a moment; or NULL */
    ExprList values;
    Domain domain;
    bool off_switches; /* `values` are right only where they, and what they were differentiated
                          from, are smooth: elsewhere the quantity may differ or not exist */
    bool continuous;   /* on the domain, across every switch; implies !off_switches */
    bool smooth; /* infinitely differentiable inside the domain, and every formal derivative of
                    `values` is the true one, under remaining expectations too */
    bool locally_bounded; /* on the domain, where it exists */

    /* Empty if `continuous`. Near a point of the domain where these hold too (each says "not 0"),
     * the quantity exists, equals `values` and is continuous, even with `off_switches`. */
    Domain switches;
    Expr holder; /* a rational in [0, 1]: near such a point it is Hölder with this exponent */
} Quantity;

/* Whether it is known to exist and equal its values at every point. */
static inline bool quantity_is_global(const Quantity *q)
{
    return !q->obstacle && q->domain.count == 0 && !q->off_switches;
}

/* Whether it is continuous, and Lipschitz near each point of its domain. */
static inline bool quantity_is_locally_lipschitz(const Quantity *q)
{
    return !q->obstacle && q->continuous && expr_is_one(q->holder);
}

typedef struct Derived Derived;
Derived *derived_new(const Model *model); /* lives as long as the model's DAG */
const Model *derived_model(const Derived *derived);
Calculus *derived_calculus(const Derived *derived);

const Quantity *derived_objective(Derived *derived);       /* F */
const Quantity *derived_gradient(Derived *derived);        /* the gradient of F */
const Quantity *derived_hessian(Derived *derived);         /* its Hessian */
const Quantity *derived_sample_gradient(Derived *derived); /* one draw of g: still random */
const Quantity *derived_mean_gradient(Derived *derived);   /* E g */
const Quantity *derived_second_moment(Derived *derived);   /* E |g|^2, of the batch mean */
const Quantity *derived_moment(Derived *derived);          /* G = E |g|^(1 + alpha), likewise */
const Quantity *derived_variance(Derived *derived);        /* E |g - E g|^2, likewise */

/* Where E |g|^power is finite, for a rational power >= 1, with any batch. Only `obstacle`, `domain`
 * and `locally_bounded` are set. Not remembered. */
const Quantity *derived_moment_domain(Derived *derived, Expr power);

/* Those switches of the gradient on which it is not shown to exist and equal its values. It may do
 * so without being continuous, as for x^2 sin(1/x). */
Domain derived_gradient_gaps(Derived *derived);

/* Whether F is proved to be differentiable under its expectation, on the domain of its gradient:
 * the gradient is then the mean of the default g, whatever the `gradient` line says. */
bool derived_interchanges(Derived *derived);
const Quantity *derived_loss_gradient(Derived *derived); /* one draw of the default g */

/* Evaluates what is pending in expressions of the case that are defined on `domain`. With nothing
 * pending, it still says how regular they are. */
const Quantity *derived_resolve(Derived *derived, ExprList expressions, Domain domain);
