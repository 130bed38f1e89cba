/* Hölder seminorms carried through the DAG: each node maps to a bound on its own quotient. */
#include "proof/pairs/near.h"

#include "enclose/enclose.h"
#include "expr/primitive.h"
#include "expr/transform.h"

enum { PRECISION = 64 };

typedef struct {
    Derived *derived;
    const Model *model;
    Dag *dag;
    Expr radius, reach;
} Walk;

Expr size_about_ball(Regularity *regularity, const Model *model, Expr radius, Expr e)
{
    Dag *dag = model->dag;
    size_t dimension = model->parameters.count;
    Interval *box = interval_vec_new(dimension);
    LOCAL_FMPQ(end);
    for (size_t j = 0; j < dimension; j++) {
        fmpq_sub(end, model->center.items[j]->value, radius->value);
        arf_set_fmpq(box[j].lo, end, PRECISION, ARF_RND_FLOOR);
        fmpq_add(end, model->center.items[j]->value, radius->value);
        arf_set_fmpq(box[j].hi, end, PRECISION, ARF_RND_CEIL);
    }
    g_autoptr(Encloser) encloser =
        encloser_new(dag, model->laws, model->parameters, EXPR_LIST(dag, e));
    LOCAL_INTERVAL(range);
    *regularity = encloser_run(encloser, &range, box, PRECISION);
    interval_vec_free(box, dimension);
    arf_abs(range.lo, range.lo);
    arf_max(range.hi, range.hi, range.lo);
    return *regularity >= REGULARITY_DEFINED ? expr_from_arf(dag, range.hi) : expr_failed(dag);
}

static Expr size_in_box(const Walk *walk, Expr e)
{
    Regularity regularity;
    return size_about_ball(&regularity, walk->model, walk->radius, e);
}

static Expr lipschitz_constant(const Walk *walk, Expr e)
{
    Regularity regularity = REGULARITY_UNKNOWN;
    size_about_ball(&regularity, walk->model, walk->radius, e);
    bool is_lipschitz = regularity >= REGULARITY_LIPSCHITZ && !expr_has(e, HAS_EXPECT);
    if (!is_lipschitz && regularity >= REGULARITY_DEFINED && !expr_has(e, HAS_RANDOM)) {
        const Quantity *quantity =
            derived_resolve(walk->derived, EXPR_LIST(walk->dag, e), (Domain){0});
        is_lipschitz = quantity_is_global(quantity) && quantity_is_locally_lipschitz(quantity) &&
                       (quantity->smooth || !expr_has(e, HAS_EXPECT));
    }
    if (!is_lipschitz)
        return expr_failed(walk->dag);
    ExprList gradient = expr_gradient(walk->dag, e, walk->model->parameters);
    return size_in_box(walk, expr_norm(walk->dag, gradient.items, gradient.count));
}

/* d^(exponent - alpha) for d <= reach; that needs exponent >= alpha. */
static Expr excess_power(const Walk *walk, Expr exponent)
{
    Expr excess = expr_sub(walk->dag, exponent, walk->model->alpha);
    return signs_within(excess->signs, SIGNS_NONNEGATIVE) ? expr_pow(walk->dag, walk->reach, excess)
                                                          : expr_failed(walk->dag);
}

/* The segment keeps |u| >= (distance - 1) step, where the slope is small. The maximum takes over
 * only where that slope would give more than the seminorm anyway. */
Expr root_seminorm_at(Dag *dag, Expr distance, Expr beta, Expr slope, Expr seminorm)
{
    Expr one = expr_integer(dag, 1), steepness = expr_sub(dag, beta, one);
    Expr crossover = expr_pow(dag, expr_div(dag, seminorm, slope), expr_div(dag, one, steepness));
    Expr clearance = expr_max(dag, expr_sub(dag, distance, one), crossover);
    return expr_mul(dag, slope, expr_pow(dag, clearance, steepness));
}

/* Of h(u) = c |u|^beta, where 0 < beta < 1 and c, at most `largest` in size, depends on the sign of
 * u alone; `seminorm` is the beta-Hölder constant of h. */
static Expr root_quotient(const Walk *walk, Expr u, Expr beta, Expr largest, Expr seminorm)
{
    Dag *dag = walk->dag;
    Expr k = lipschitz_constant(walk, u);
    if (!expr_is_valid(k) || expr_is_zero(k))
        return k;
    Expr distance = expr_div(dag, expr_abs(dag, u), expr_mul(dag, k, walk->reach));
    Expr local = root_seminorm_at(dag, distance, beta, expr_mul(dag, largest, beta), seminorm);
    return expr_mul(dag, expr_mul(dag, local, expr_pow(dag, k, beta)), excess_power(walk, beta));
}

static bool is_kinked_in(Expr base, Expr u)
{
    return base->kind == EXPR_APPLY && base->primitive->pieces && base->operands[0] == u;
}

/* Of step * base^beta, where the step is a select with rational branches on the u of base = |u| or
 * relu(u). By Hölder's inequality, p x^beta + q y^beta <= (p^r + q^r)^(1/r) (x + y)^beta for
 * r = 1 / (1 - beta). */
static Expr signed_root_quotient(const Walk *walk, Expr step, Expr base, Expr beta)
{
    Dag *dag = walk->dag;
    Expr below = base->primitive == PRIMITIVE(RELU) ? expr_integer(dag, 0) : step->operands[1];
    Expr above = step->operands[3], p = expr_abs(dag, below), q = expr_abs(dag, above);
    Expr rest = expr_sub(dag, expr_integer(dag, 1), beta), r = expr_power_si(dag, rest, -1);
    Expr largest = expr_max(dag, p, q), seminorm = largest;
    if (expr_mul(dag, below, above)->signs == SIGNS_NEGATIVE)
        seminorm = expr_pow(dag, expr_add(dag, expr_pow(dag, p, r), expr_pow(dag, q, r)), rest);
    return expr_is_zero(largest) ? largest
                                 : root_quotient(walk, step->operands[0], beta, largest, seminorm);
}

static bool is_root(const fmpq_t exponent)
{
    return fmpq_sgn(exponent) > 0 && fmpq_cmp_ui(exponent, 1) < 0;
}

/* The factor of the product that is a step at the kink of its factor `root`; or NULL. */
static Expr step_beside(Expr product, size_t root)
{
    for (size_t i = 0; i < product->count; i++) {
        Expr step = product->operands[i], base = product->operands[root];
        if (step->kind == EXPR_SELECT && fmpq_is_one(product->weights + i) &&
            expr_is_rational(step->operands[1]) && expr_is_rational(step->operands[3]) &&
            is_kinked_in(base, step->operands[0]))
            return step;
    }
    return NULL;
}

/* |x y (a) - x y (b)| <= |x(a)| |dy| + (|y(a)| + |dy|) |dx|. */
static Expr product_quotient(const Walk *walk, Expr x, Expr of_x, Expr y, Expr of_y)
{
    Dag *dag = walk->dag;
    Expr moved = expr_mul(dag, of_y, expr_pow(dag, walk->reach, walk->model->alpha));
    return expr_add(dag, expr_mul(dag, expr_abs(dag, x), of_y),
                    expr_mul(dag, expr_add(dag, expr_abs(dag, y), moved), of_x));
}

static Expr of_product(ExprMap *map, const Walk *walk, Expr product)
{
    Dag *dag = walk->dag;
    Expr one = expr_integer(dag, 1);
    size_t chosen = 0;
    while (chosen + 1 < product->count && !(is_root(product->weights + chosen) &&
                                            expr_has(product->operands[chosen], HAS_PARAMETER)))
        chosen++;
    Expr base = product->operands[chosen], part = base, of_part = NULL;
    const fmpq *exponent = product->weights + chosen;
    if (is_root(exponent) && expr_has(base, HAS_PARAMETER)) {
        Expr beta = expr_rational(dag, exponent), step = step_beside(product, chosen);
        part = expr_mul(dag, expr_power(dag, base, exponent), step ? step : one);
        of_part = step ? signed_root_quotient(walk, step, base, beta)
                       : root_quotient(walk, base, beta, one, one);
    } else if (product->count > 1) {
        part = expr_power(dag, base, exponent);
        of_part = expr_map_apply(map, part);
    } else { /* the mean value theorem for x^exponent over the range of the base */
        Expr slope = expr_div(dag, expr_scale(dag, exponent, product), base);
        return rational_is_integer(exponent) && fmpq_sgn(exponent) > 0
                   ? expr_mul(dag, size_in_box(walk, slope), expr_map_apply(map, base))
                   : expr_failed(dag);
    }
    Expr rest = expr_div(dag, product, part);
    if (rest->kind == EXPR_PRODUCT && rest->count >= product->count)
        return expr_failed(dag);
    return product_quotient(walk, part, of_part, rest, expr_map_apply(map, rest));
}

static Expr of_node(ExprMap *map, Expr node, void *context)
{
    const Walk *walk = context;
    Dag *dag = walk->dag;
    if (!expr_has(node, HAS_PARAMETER))
        return expr_is_valid(node) ? expr_integer(dag, 0) : expr_failed(dag);
    Expr k = lipschitz_constant(walk, node);
    if (expr_is_valid(k))
        return expr_mul(dag, k, excess_power(walk, expr_integer(dag, 1)));
    if (node->kind == EXPR_PRODUCT)
        return of_product(map, walk, node);
    if (node->kind == EXPR_EXPECT)
        return expr_expect(dag, expr_map_apply(map, node->operands[0]));
    if (node->kind == EXPR_APPLY && node->primitive->derivative &&
        node->primitive->domain == SIGNS_ANY) {
        Expr slope = node->primitive->pieces ? expr_integer(dag, 1)
                                             : node->primitive->derivative(dag, node->operands[0]);
        return expr_mul(dag, size_in_box(walk, slope), expr_map_apply(map, node->operands[0]));
    }
    if (node->kind != EXPR_SUM)
        return expr_failed(dag);
    g_autofree Expr *terms = g_new(Expr, node->count);
    for (size_t i = 0; i < node->count; i++)
        terms[i] = expr_mul(dag, expr_abs(dag, expr_rational(dag, node->weights + i)),
                            expr_map_apply(map, node->operands[i]));
    return expr_sum(dag, terms, NULL, node->count);
}

Expr near_quotient_bound(Derived *derived, Expr radius, Expr reach)
{
    const Model *model = derived_model(derived);
    Dag *dag = model->dag;
    size_t dimension = model->parameters.count;
    Walk walk = {derived, model, dag, radius, reach};
    g_autoptr(ExprMap) map = expr_map_new(dag, of_node, &walk);
    ExprList gradient = derived_gradient(derived)->values;
    g_autofree Expr *components = g_new(Expr, dimension);
    for (size_t j = 0; j < dimension; j++)
        components[j] = expr_map_apply(map, gradient.items[j]);

    Expr bound = expr_norm(dag, components, dimension);
    return expr_is_valid(bound) ? bound : expr_failed(dag);
}
