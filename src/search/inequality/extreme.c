#include "search/inequality/extreme.h"

#include "expr/transform.h"
#include "proof/inequality/attained.h"
#include "search/inequality/probe.h"
#include "search/inequality/shape.h"

#include <math.h>

enum { EXACT_SOLVE_LIMIT = 40, EXACT_SIZE_LIMIT = 60, SIMPLE_BITS = 12 };

static const double FAR = 12;

/* A variable that the ratio is free of takes an end of its range, or its place in the centre. */
static ExprList completed(const Scope *scope, ExprList variables, ExprList known, ExprList values)
{
    Expr *point = DAG_NEW(scope->dag, Expr, variables.count);
    for (size_t i = 0; i < variables.count; i++) {
        End ends[2];
        scope_ends(ends, scope, variables.items[i]);
        if (ends[0].value && ends[1].value)
            point[i] = expr_sum(scope->dag, (Expr[]){ends[0].value, ends[1].value},
                                (fmpq[]){{1, 2}, {1, 2}}, 2);
        else
            point[i] = ends[0].value   ? ends[0].value
                       : ends[1].value ? ends[1].value
                                       : expr_integer(scope->dag, 0);
        for (size_t j = 0; j < known.count; j++)
            point[i] = known.items[j] == variables.items[i] ? values.items[j] : point[i];
    }
    return (ExprList){point, variables.count};
}

/* A point at which the gradient of a quadratic vanishes, exactly; empty for any other function. */
static ExprList stationary_point(Dag *dag, Expr e, ExprList variables)
{
    slong n = (slong)variables.count;
    if (n > EXACT_SOLVE_LIMIT || !is_polynomial(e))
        return NO_HINTS;
    Expr *point = DAG_NEW(dag, Expr, variables.count);
    for (slong i = 0; i < n; i++)
        point[i] = expr_integer(dag, 0);
    ExprList origin = expr_list(dag, point, variables.count);
    fmpq_mat_t system;
    fmpq_mat_init(system, n, n + 1);
    bool is_quadratic = true;
    for (slong k = 0; is_quadratic && k < n * (n + 1); k++) {
        slong i = k / (n + 1), j = k % (n + 1);
        Expr slope = expr_derivative(dag, e, variables.items[i]);
        Expr entry = j < n ? expr_derivative(dag, slope, variables.items[j])
                           : expr_neg(dag, expr_substitute(dag, slope, variables, origin));
        is_quadratic = expr_is_rational(entry);
        fmpq_set(fmpq_mat_entry(system, i, j), entry->value);
    }
    slong rank = is_quadratic ? fmpq_mat_rref(system, system) : 0;
    for (slong i = 0, j = 0; i < rank; i++) {
        while (fmpq_is_zero(fmpq_mat_entry(system, i, j)))
            j++;
        if (j < n)
            point[j] = expr_rational(dag, fmpq_mat_entry(system, i, n));
    }
    fmpq_mat_clear(system);
    return is_quadratic ? (ExprList){point, variables.count} : NO_HINTS;
}

/* The ray on which a point that is far out seems to lie; empty if it is not far out. */
static ExprList ray_through(const Scope *scope, const Minimum *minimum)
{
    Dag *dag = scope->dag;
    size_t count = minimum->variables.count;
    double largest = 0;
    for (size_t i = 0; i < count; i++)
        largest = fmax(largest, fabs(minimum->point[i]));
    Expr *ray = DAG_NEW(dag, Expr, count);
    for (size_t i = 0; i < count && largest > FAR; i++) {
        Expr slope = simplest_near(dag, minimum->point[i] / largest, 0.05);
        ray[i] = expr_is_zero(slope) ? simplest_near(dag, minimum->point[i], 1e-3)
                                     : expr_mul(dag, slope, scope->model->t);
    }
    return largest > FAR ? (ExprList){ray, count} : NO_HINTS;
}

static bool is_simple(ExprList point)
{
    for (size_t i = 0; i < point.count; i++) {
        if (!expr_is_rational(point.items[i]) ||
            fmpq_height_bits(point.items[i]->value) > SIMPLE_BITS)
            return false;
    }
    return true;
}

/* The point, a little nearer to the middle of the scope, so that rounding leaves it inside. */
static ExprList drawn_in(const Scope *scope, ExprList variables, ExprList point)
{
    ExprList middle = completed(scope, variables, NO_HINTS, NO_HINTS);
    Expr *inner = DAG_NEW(scope->dag, Expr, point.count);
    for (size_t i = 0; i < point.count; i++) {
        double x = approximate(scope, point.items[i]),
               pull = 1e-9 * (approximate(scope, middle.items[i]) - x);
        inner[i] = simplest_near(scope->dag, x + pull, fabs(pull) / 8);
    }
    return (ExprList){inner, point.count};
}

Valley find_valley(Search *search, const Ratio *ratio, ExprList variables)
{
    Dag *dag = search->dag;
    const Scope *scope = &ratio->scope;
    Expr e = expr_div(dag, ratio->e, ratio->weight);
    Minimum minimum = ratio_minimum(search, ratio);
    ExprList simple = minimum_point(dag, &minimum, 1e-5),
             fine = minimum_point(dag, &minimum, 1e-11);
    ExprList guesses[] = {
        scope->facts ? NO_HINTS : stationary_point(dag, e, minimum.variables),
        is_simple(simple) && !ray_through(scope, &minimum).count ? simple : NO_HINTS,
        expr_has(e, HAS_EXPECT) ? NO_HINTS : ray_through(scope, &minimum),
        is_simple(simple) ? simple : NO_HINTS,
    };
    double margin = 1e-10 * fmax(fabs(minimum.value), 1e-3 * minimum.typical);
    LOCAL_INTERVAL(value);
    for (size_t i = 0; i < G_N_ELEMENTS(guesses); i++) {
        if (guesses[i].count != minimum.variables.count)
            continue;
        ExprList point = completed(scope, variables, minimum.variables, guesses[i]);
        Expr exact = attained_value(&value, scope, e, variables, point);
        if (exact && arf_get_d(value.lo, ARF_RND_FLOOR) <= minimum.value + margin)
            return (Valley){point, is_small(exact, EXACT_SIZE_LIMIT) || exact == e ? exact : NULL};
    }
    ExprList point = completed(scope, variables, minimum.variables, fine);
    if (scope->facts && !attained_value(&value, scope, e, variables, point))
        point = drawn_in(scope, variables, point);
    for (size_t i = 0; i < point.count; i++) {
        if (!expr_is_valid(point.items[i]))
            return (Valley){0};
    }
    return (Valley){point, NULL};
}
