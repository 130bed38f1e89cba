/* Names and functions that speak of the model: its loss, expectations and derivatives. */
#include "case/builtin/builtin.h"

#include "case/arithmetic.h"
#include "expr/print.h"
#include "expr/transform.h"

static const Value *all_parameters(const Call *call)
{
    ExprList parameters = reader_parameters(call->reader, call->site.place);
    return parameters.count ? value_of_list(&call->site, parameters) : NULL;
}

static const Value *alpha(const Call *call)
{
    call->reader->used_alpha = true;
    return value_of_expr(&call->site, call->reader->model.alpha);
}

static const Value *mean_of(const Site *site, const Value *value)
{
    Value *mean = value_new(site, value->rows, value->columns);
    for (size_t i = 0; mean && i < value_count(value); i++) {
        Scalar item = value->items[i];
        for (size_t j = 0; j < item.domain.count; j++)
            item.averaged |= item.domain.items[j].signs != SIGNS_ANY &&
                             expr_has(item.domain.items[j].value, HAS_RANDOM);
        mean->items[i] =
            scalar_partial(site, scalar_with(item, expr_expect(site->dag, item.value)));
    }
    return mean;
}

static const Value *loss(const Call *call) { return call->reader->loss; }
static const Value *objective(const Call *call) { return mean_of(&call->site, call->reader->loss); }
static const Value *mean(const Call *call) { return mean_of(&call->site, call->arguments[0]); }

static const Value *infimum(const Call *call)
{
    call->reader->used_infimum = true;
    return value_of_expr(&call->site, call->reader->model.f_star);
}

/* Its domain comes with its value, when the leaves are resolved. */
static const Value *stochastic_gradient(const Call *call)
{
    const Site *site = &call->site;
    size_t count = reader_parameters(call->reader, site->place).count;
    Value *result = count ? value_new(site, count, 1) : NULL;
    for (size_t i = 0; result && i < count; i++) {
        const char *name = count == 1 ? "g" : dag_printf(site->dag, "g[%zu]", i + 1);
        Expr leaf = expr_variable(site->dag, ROLE_GRADIENT, i, name, SIGNS_ANY);
        result->items[i] = scalar_partial(site, scalar_of(leaf));
    }
    return result;
}

static const Value *variance(const Call *call)
{
    const Value *centred = value_difference(&call->site, call->arguments[0], mean(call));
    const Value *square = centred ? value_dot(&call->site, centred, centred) : NULL;
    return square ? mean_of(&call->site, square) : NULL;
}

/* `e`, where it divides by no zero in the branches taken. `known` remembers nodes. */
static Scalar without_poles(const Site *site, GHashTable *known, Expr e)
{
    const Scalar *found = g_hash_table_lookup(known, e);
    if (found || !expr_has(e, HAS_SINGULARITY))
        return found ? *found : scalar_of(e);
    if (!site_spend(site, e->count))
        return scalar_of(expr_failed(site->dag));
    g_autofree Scalar *parts = g_new(Scalar, e->count + 1);
    g_autofree Requirement *poles = g_new(Requirement, e->count);
    size_t pole_count = 0;
    for (size_t i = 0; i < e->count; i++) {
        parts[i] = without_poles(site, known, e->operands[i]);
        if (e->kind == EXPR_SELECT && i > 0)
            parts[i] = scalar_in_branch(site, parts[i], e->operands[0], signs_of((int)i - 2));
        if (parts[i].value->kind == EXPR_FAILED)
            return parts[i];
        if (e->kind == EXPR_PRODUCT && fmpq_sgn(e->weights + i) < 0)
            poles[pole_count++] =
                (Requirement){e->operands[i], SIGNS_NONZERO, FAILURE_UNKNOWN,
                              dag_printf(site->dag, "the chain rule divides by %s",
                                         expr_text(site->dag, e->operands[i]))};
    }
    parts[e->count] =
        (Scalar){.domain = domain_join(site->dag, (Domain){0}, (Domain){poles, pole_count})};
    Scalar result = scalar_from(site, e, parts, e->count + 1);
    g_hash_table_insert(known, (void *)e, g_memdup2(&result, sizeof result));
    return result;
}

/* A formal derivative may divide by zero where the expression did not, as that of sqrt(x) does. */
static Scalar formal_derivative(const Site *site, Scalar body, Expr parameter)
{
    g_autoptr(GHashTable) known = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    Scalar slope = without_poles(site, known, expr_derivative(site->dag, body.value, parameter));
    return scalar_from(site, slope.value, (Scalar[]){body, slope}, 2);
}

static Scalar derivative(const Site *site, Scalar body, Expr parameter, bool formal)
{
    if (!site_spend(site, 1))
        return scalar_of(expr_failed(site->dag));
    if (formal && !expr_has(body.value, HAS_EXPECT | HAS_PENDING))
        return formal_derivative(site, body, parameter);
    body.value = expr_pending_derivative(site->dag, body.value, parameter);
    return scalar_partial(site, body);
}

/* When nothing is random, f and F are one expression, and only the name tells them apart. */
static bool is_formal(const Call *call)
{
    return call->reader->formal || call->arguments[0] == call->reader->loss;
}

/* Of a vector, row i is the gradient of element i. */
static const Value *gradient(const Call *call)
{
    const Value *body = call->arguments[0];
    ExprList parameters = reader_parameters(call->reader, call->site.place);
    size_t p = parameters.count;
    if (value_is_matrix(body))
        return SITE_FAIL(&call->site, "grad needs a scalar or a vector, not a matrix");
    if (p == 0)
        return NULL;
    Value *result = value_is_scalar(body) ? value_new(&call->site, p, 1)
                                          : value_new(&call->site, body->rows, p);
    for (size_t i = 0; result && i < value_count(result); i++)
        result->items[i] =
            derivative(&call->site, body->items[i / p], parameters.items[i % p], is_formal(call));
    return result;
}

static const Value *hessian(const Call *call)
{
    if (!value_is_scalar(call->arguments[0]))
        return SITE_FAIL(&call->site, "hess needs a scalar, not %s",
                         value_shape_text(call->site.dag, call->arguments[0]));
    const Value *first = gradient(call);
    size_t p = first ? first->rows : 0;
    Value *result = first ? value_new(&call->site, p, p) : NULL;
    for (size_t i = 0; result && i < p; i++)
        for (size_t j = i; j < p; j++)
            result->items[i * p + j] = result->items[j * p + i] =
                derivative(&call->site, first->items[i], call->reader->model.parameters.items[j],
                           is_formal(call));
    return result;
}

static Expr at_point(Dag *dag, Expr e, ExprList parameters, ExprList point)
{
    if (expr_has(e, HAS_EXPECT | HAS_PENDING))
        return expr_pending_at(dag, e, point);
    return expr_substitute(dag, e, parameters, point);
}

/* That a random requirement fails with probability 0, as one that is not random. */
static Requirement with_own_draw(Dag *dag, Requirement requirement)
{
    Expr fails = expr_if(dag, requirement.value, requirement.signs, expr_integer(dag, 0),
                         expr_integer(dag, 1));
    return (Requirement){expr_expect(dag, fails), SIGNS_ZERO, FAILURE_UNKNOWN, requirement.reason};
}

/* The scalar and its requirements, at the point. What must exist and is still in sight needs no
 * requirement of its own. */
static Scalar scalar_at(const Site *site, Scalar body, ExprList parameters, ExprList point)
{
    const Value *single = value_of_scalar(site, body);
    Domain domain = {0};
    if (!single || !value_domain(site, &domain, &single, 1) ||
        !site_spend(site, (domain.count + 1) * point.count))
        return scalar_of(expr_failed(site->dag));
    Requirement *moved = DAG_NEW(site->dag, Requirement, domain.count);
    bool may_capture = false;
    for (size_t i = 0; body.averaged && i < point.count; i++)
        may_capture |= expr_has(point.items[i], HAS_RANDOM);
    for (size_t i = 0; i < domain.count; i++) {
        moved[i] = domain.items[i];
        if (may_capture && moved[i].signs != SIGNS_ANY && expr_has(moved[i].value, HAS_RANDOM) &&
            expr_has(moved[i].value, HAS_PARAMETER))
            moved[i] = with_own_draw(site->dag, moved[i]);
        moved[i].value = at_point(site->dag, moved[i].value, parameters, point);
    }
    Expr value = at_point(site->dag, body.value, parameters, point);
    return scalar_partial(site, (Scalar){value, {moved, domain.count}, body.averaged});
}

static const Value *at(const Call *call)
{
    const Site *site = &call->site;
    const Value *body = call->arguments[0], *given = call->arguments[1];
    ExprList point =
        reader_point(call->reader, given, call->syntax->children[1]->place, true, "the point");
    if (point.count == 0)
        return NULL;
    Scalar whole_point = scalar_from(site, point.items[0], given->items, value_count(given));

    Value *result = value_new(site, body->rows, body->columns);
    for (size_t i = 0; result && i < value_count(body); i++) {
        Scalar moved = scalar_at(site, body->items[i], call->reader->model.parameters, point);
        result->items[i] = scalar_from(site, moved.value, (Scalar[]){whole_point, moved}, 2);
    }
    return result;
}

const Builtin model_builtins[] = {
    {"params", 0, 0, "params[i]", all_parameters, BUILTIN_PLAIN},
    {"alpha", 0, 0, "alpha*(...)", alpha, BUILTIN_PLAIN},
    {"f", 0, 0, "f alone, or at(f, POINT)", loss, BUILTIN_AFTER_LOSS},
    {"F", 0, 0, "F alone, or at(F, POINT)", objective, BUILTIN_AFTER_LOSS},
    {"g", 0, 0, "g alone, or at(g, POINT)", stochastic_gradient, BUILTIN_AFTER_LOSS},
    {"F_star", 0, 0, "F_star alone", infimum, BUILTIN_AFTER_LOSS},
    {"E", 1, 1, "E(EXPR)", mean, BUILTIN_PLAIN},
    {"Var", 1, 1, "Var(EXPR)", variance, BUILTIN_PLAIN},
    {"grad", 1, 1, "grad(F), and grad(F)[i] for one partial derivative", gradient, BUILTIN_PLAIN},
    {"hess", 1, 1, "hess(F)", hessian, BUILTIN_PLAIN},
    {"at", 2, 2, "at(EXPR, [a, b])", at, BUILTIN_PLAIN},
    {0},
};
