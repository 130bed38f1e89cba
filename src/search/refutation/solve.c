#include "search/refutation/solve.h"

#include "algebra/normal.h"
#include "expr/primitive.h"
#include "expr/transform.h"

enum { ROOT_LIMIT = 6, STEP_LIMIT = 24, NODE_LIMIT = 150, DEGREE_LIMIT = 12 };

typedef struct {
    Dag *dag;
    Expr x;
    GPtrArray *roots;
    int steps;
} Solver;

static void equate(Solver *solver, Expr e, Expr target);

static void equate_either_sign(Solver *solver, Expr e, Expr target)
{
    equate(solver, e, target);
    if (!expr_is_zero(target))
        equate(solver, e, expr_neg(solver->dag, target));
}

/* base^exponent = target. */
static void equate_power(Solver *solver, Expr base, const fmpq_t exponent, Expr target)
{
    Dag *dag = solver->dag;
    LOCAL_FMPQ(inverse);
    fmpq_inv(inverse, exponent);
    if (fmpq_is_pm1(exponent) || !rational_is_integer(exponent)) {
        equate(solver, base, expr_power(dag, target, inverse));
    } else if (fmpz_is_even(fmpq_numref(exponent))) {
        equate_either_sign(solver, base, expr_power(dag, target, inverse));
    } else {
        equate(solver, base, expr_power(dag, target, inverse));
        equate(solver, base, expr_neg(dag, expr_power(dag, expr_neg(dag, target), inverse)));
    }
}

static Expr logit(Dag *dag, Expr y)
{
    return expr_log(dag, expr_div(dag, y, expr_sub(dag, expr_integer(dag, 1), y)));
}

static void equate_application(Solver *solver, const Primitive *primitive, Expr u, Expr y)
{
    Dag *dag = solver->dag;
    Expr one = expr_integer(dag, 1), half = expr_fraction(dag, 1, 2);
    switch (primitive->function) {
    case ELEMENTARY_EXP:
        equate(solver, u, expr_log(dag, y));
        break;
    case ELEMENTARY_LOG:
        equate(solver, u, expr_exp(dag, y));
        break;
    case ELEMENTARY_SOFTPLUS:
        equate(solver, u, expr_log(dag, expr_sub(dag, expr_exp(dag, y), one)));
        break;
    case ELEMENTARY_SIGMOID:
        equate(solver, u, logit(dag, y));
        break;
    case ELEMENTARY_TANH:
        equate(solver, u,
               expr_mul(dag, half, logit(dag, expr_mul(dag, half, expr_add(dag, one, y)))));
        break;
    case ELEMENTARY_SINH:
        equate(solver, u,
               expr_log(dag,
                        expr_add(dag, y, expr_sqrt(dag, expr_add(dag, one, expr_mul(dag, y, y))))));
        break;
    case ELEMENTARY_ABS:
        equate_either_sign(solver, u, y);
        break;
    case ELEMENTARY_SIN:
    case ELEMENTARY_COS: {
        bool cosine = primitive == PRIMITIVE(COS);
        Expr angle = arcsine(dag, y);
        equate(solver, u, cosine ? expr_sub(dag, expr_mul(dag, half, expr_pi(dag)), angle) : angle);
        break;
    }
    default:
        if (primitive == PRIMITIVE(RELU) || (expr_is_zero(y) && primitive->signs[1] == SIGNS_ZERO))
            equate(solver, u, y);
    }
}

Expr arcsine(Dag *dag, Expr y)
{
    Expr cosine = expr_sqrt(dag, expr_sub(dag, expr_integer(dag, 1), expr_mul(dag, y, y)));
    if (expr_is_zero(cosine))
        return expr_mul(dag, y, expr_mul(dag, expr_fraction(dag, 1, 2), expr_pi(dag)));
    return expr_apply(dag, PRIMITIVE(ATAN), expr_div(dag, y, cosine));
}

static void solve_quadratic(Solver *solver, Expr unknown, const Expr *c)
{
    Dag *dag = solver->dag;
    Expr vertex = expr_div(dag, c[1], expr_mul(dag, expr_integer(dag, -2), c[2]));
    Expr spread =
        expr_sqrt(dag, expr_sub(dag, expr_mul(dag, vertex, vertex), expr_div(dag, c[0], c[2])));
    equate(solver, unknown, expr_add(dag, vertex, spread));
    equate(solver, unknown, expr_sub(dag, vertex, spread));
}

/* False unless `e` is a polynomial in `unknown` whose coefficients are free of x. */
static bool solve_polynomial(Solver *solver, Expr e, Expr unknown)
{
    Dag *dag = solver->dag;
    ExprList c = algebra_coefficients(dag, e, unknown);
    if (c.count < 2 || c.count > DEGREE_LIMIT + 1)
        return false;
    for (size_t i = 0; i < c.count; i++)
        if (expr_depends_on(c.items[i], solver->x))
            return false;
    if (c.count == 3 && !expr_is_zero(c.items[0]) && !expr_is_zero(c.items[1])) {
        solve_quadratic(solver, unknown, c.items);
        return true;
    }
    for (size_t high = c.count; high-- > 1;)
        for (size_t low = high; low-- > 0 && !expr_is_zero(c.items[high]);)
            if (!expr_is_zero(c.items[low]))
                equate_power(solver, unknown, expr_integer(dag, (slong)(high - low))->value,
                             expr_neg(dag, expr_div(dag, c.items[low], c.items[high])));
    if (expr_is_zero(c.items[0]))
        equate(solver, unknown, c.items[0]);
    return true;
}

static bool is_application(Expr e) { return e->kind == EXPR_APPLY; }

/* For a sum in which several terms depend on x. */
static void solve_sum(Solver *solver, Expr e)
{
    g_autoptr(GPtrArray) all = expr_nodes((ExprList){&e, 1}, NULL);
    if (all->len > NODE_LIMIT)
        return;
    Expr factored = algebra_factor(solver->dag, e);
    ExprParts factors = expr_factors(solver->dag, factored);
    if (factors.count > 1 || (factors.count == 1 && !fmpq_is_one(factors.weights))) {
        for (size_t i = 0; i < factors.count; i++)
            if (fmpq_sgn(&factors.weights[i]) > 0)
                equate(solver, factors.items[i], expr_integer(solver->dag, 0));
        return;
    }
    g_autoptr(GPtrArray) outer = expr_nodes((ExprList){&e, 1}, is_application);
    for (guint i = 0; i < outer->len; i++) {
        Expr node = outer->pdata[i];
        if ((node == solver->x || (is_application(node) && expr_depends_on(node, solver->x))) &&
            solve_polynomial(solver, e, node))
            return;
    }
}

/* The number of operands that depend on x, and the last of them. */
static size_t count_dependent(size_t *last, const Solver *solver, Expr e)
{
    size_t count = 0;
    for (size_t i = 0; i < e->count; i++) {
        if (expr_depends_on(e->operands[i], solver->x)) {
            *last = i;
            count++;
        }
    }
    return count;
}

static void equate(Solver *solver, Expr e, Expr target)
{
    Dag *dag = solver->dag;
    if (!expr_is_valid(target) || solver->roots->len >= ROOT_LIMIT || solver->steps++ > STEP_LIMIT)
        return;
    if (e == solver->x && !g_ptr_array_find(solver->roots, target, NULL))
        g_ptr_array_add(solver->roots, (void *)target);
    size_t last = 0, count = count_dependent(&last, solver, e);
    if (count == 0)
        return;

    Expr inner = e->operands[last];
    if (e->kind == EXPR_APPLY) {
        equate_application(solver, e->primitive, inner, target);
    } else if (e->kind == EXPR_SUM && count == 1) {
        Expr weight = expr_rational(dag, &e->weights[last]);
        equate(solver, inner,
               expr_add(dag, inner, expr_div(dag, expr_sub(dag, target, e), weight)));
    } else if (e->kind == EXPR_PRODUCT && count == 1) {
        Expr others = expr_div(dag, e, expr_power(dag, inner, &e->weights[last]));
        if (!expr_depends_on(others, solver->x))
            equate_power(solver, inner, &e->weights[last], expr_div(dag, target, others));
    } else if ((e->kind == EXPR_PRODUCT || e->kind == EXPR_NORM) && expr_is_zero(target)) {
        for (size_t i = 0; i < e->count; i++)
            if (e->kind == EXPR_NORM || fmpq_sgn(&e->weights[i]) > 0)
                equate(solver, e->operands[i], target);
    } else if (e->kind == EXPR_SUM || e->kind == EXPR_PRODUCT) {
        solve_sum(solver, expr_sub(dag, e, target));
    } else if (e->kind == EXPR_SELECT || e->kind == EXPR_MAX) {
        for (size_t i = e->kind == EXPR_SELECT; i < e->count; i++)
            equate(solver, e->operands[i], target);
    }
}

ExprList guess_roots(Dag *dag, Expr e, Expr x)
{
    g_autoptr(GPtrArray) roots = g_ptr_array_new();
    Solver solver = {dag, x, roots, 0};
    equate(&solver, e, expr_integer(dag, 0));
    return expr_list_of(dag, roots);
}
