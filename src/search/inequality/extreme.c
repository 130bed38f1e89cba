#include "search/inequality/extreme.h"

#include "expr/transform.h"
#include "proof/inequality/attained.h"
#include "proof/inequality/defined.h"
#include "search/inequality/probe.h"
#include "search/inequality/shape.h"
#include "search/inequality/system.h"
#include "search/short_numbers.h"

#include <math.h>

enum { EXACT_SOLVE_LIMIT = 40, EXACT_SIZE_LIMIT = 60, SIMPLE_DENOMINATOR = 32, NUDGES = 4 };

static const double FAR = 12;

Minimum minimum_along_form(Search *search, const Scope *scope, Expr e)
{
    Expr form = sole_argument(scope, e);
    if (!form || form->kind == EXPR_VARIABLE)
        return search_minimum(search, scope, e);
    Expr name = scope_fresh_variable(scope, e);
    g_autoptr(Ranger) ranger = ranger_new(scope);
    Scope named = scope_with_name(scope, ranger, name, form);
    return search_minimum(search, &named, abstracted(search->dag, e, form, name));
}

/* Next to a minimiser of F, the error of F_star would swamp the ratio. So it is taken at whichever
 * end of its enclosure makes the ratio higher. */
static Minimum minimum_at_infimum(Search *search, const Ratio *ratio)
{
    Dag *dag = search->dag;
    Expr f_star = ratio->scope.model->f_star, e = expr_div(dag, ratio->e, ratio->weight);
    End ends[2];
    scope_ends(ends, &ratio->scope, f_star);
    Expr highest = expr_replace(dag, e, f_star, ends[SIDE_LOWER].value);
    if (ends[SIDE_UPPER].value)
        highest = expr_max(dag, highest, expr_replace(dag, e, f_star, ends[SIDE_UPPER].value));
    Scope scope = scope_with_ends(&ratio->scope, f_star, (End[2]){0});
    return search_minimum(search, &scope, highest);
}

Minimum ratio_minimum(Search *search, const Ratio *ratio)
{
    if (!expr_is_one(ratio->weight) && scope_infimum(&ratio->scope) == ratio->scope.model->f_star)
        return minimum_at_infimum(search, ratio);
    Scope scope = ratio->weight->signs & SIGNS_NEGATIVE
                      ? scope_assume(&ratio->scope, ratio->weight, SIGNS_POSITIVE)
                      : ratio->scope;
    return search_minimum(search, &scope, expr_div(search->dag, ratio->e, ratio->weight));
}

/* A variable that the ratio is free of takes the middle of its range, its one end, or 0. */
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
    Expr *zeros = DAG_NEW(dag, Expr, variables.count);
    for (slong i = 0; i < n; i++)
        zeros[i] = expr_integer(dag, 0);
    ExprList origin = {zeros, variables.count};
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
    ExprList point = is_quadratic ? basic_solution(dag, system) : NO_HINTS;
    fmpq_mat_clear(system);
    return point;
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
        if (expr_is_rational(point.items[i]) &&
            fmpz_cmp_ui(fmpq_denref(point.items[i]->value), SIMPLE_DENOMINATOR) > 0)
            return false;
    }
    return true;
}

/* A point very near the minimum. Try k + 1 moves further than try k, in turn along the way to the
 * middle of the scope, and up and down, to leave a boundary or a switch. */
static ExprList nudged(const Scope *scope, const Minimum *minimum, int k)
{
    ExprList middle = completed(scope, minimum->variables, NO_HINTS, NO_HINTS);
    Expr *point = DAG_NEW(scope->dag, Expr, middle.count);
    for (size_t i = 0; i < middle.count; i++) {
        double x = minimum->point[i], size = 1e-10 * fmax(1, fabs(x)) * (1 + 0.37 * (double)i);
        double pulls[NUDGES] = {0, 1e-9 * (approximate(scope, middle.items[i]) - x), size, -size};
        point[i] = simplest_near(scope->dag, x + pulls[k], k ? fabs(pulls[k]) / 8 : size / 100);
        if (!expr_is_valid(point[i]))
            return NO_HINTS;
    }
    return (ExprList){point, middle.count};
}

/* The point with 1 or -1 in place of its largest coordinate, and 0 elsewhere. */
static ExprList nearest_axis(Dag *dag, const Minimum *minimum)
{
    size_t count = minimum->variables.count, largest = 0;
    Expr *point = DAG_NEW(dag, Expr, count);
    for (size_t i = 0; i < count; i++)
        largest = fabs(minimum->point[i]) > fabs(minimum->point[largest]) ? i : largest;
    for (size_t i = 0; i < count; i++)
        point[i] = expr_integer(dag, i != largest ? 0 : minimum->point[i] > 0 ? 1 : -1);
    return (ExprList){point, count};
}

/* The point at which the exact value of e may well be the infimum; or none. */
static Valley exact_valley(const Scope *scope, Expr e, const Minimum *minimum, ExprList variables)
{
    Dag *dag = scope->dag;
    ExprList ray = expr_has(e, HAS_EXPECT) ? NO_HINTS : ray_through(scope, minimum);
    ExprList simple = minimum_exact_point(dag, minimum);
    ExprList guesses[] = {
        scope->facts ? NO_HINTS : stationary_point(dag, e, minimum->variables),
        ray,
        is_simple(simple) ? simple : NO_HINTS,
        minimum_point(dag, minimum, 0.5),
        nearest_axis(dag, minimum),
    };
    double margin = 1e-10 * fmax(fabs(minimum->value), 1e-3 * minimum->typical);
    LOCAL_INTERVAL(value);
    for (size_t i = 0; i < (expr_has(e, HAS_EXPECT) ? 3 : G_N_ELEMENTS(guesses)); i++) {
        if (guesses[i].count != minimum->variables.count || !isfinite(minimum->value))
            continue;
        ExprList point = completed(scope, variables, minimum->variables, guesses[i]);
        Expr exact = attained_value(&value, scope, e, variables, point);
        if (exact && arf_get_d(value.lo, ARF_RND_FLOOR) <= minimum->value + margin)
            return (Valley){point, .value = is_small(exact, EXACT_SIZE_LIMIT) || exact == e ? exact
                                                                                            : NULL};
    }
    return (Valley){0};
}

Valley find_valley(Search *search, const Ratio *ratio, const Scope *scope, ExprList variables)
{
    Expr e = expr_div(search->dag, ratio->e, ratio->weight);
    Minimum minimum = ratio_minimum(search, ratio);
    Valley valley = exact_valley(scope, e, &minimum, variables);
    valley.level = minimum.value;
    LOCAL_INTERVAL(value);
    double lowest = INFINITY;
    for (int k = 0; k < (scope->facts ? NUDGES : 1) && (lowest < INFINITY || !valley.point.count);
         k++) {
        ExprList near = nudged(scope, &minimum, k);
        ExprList point = completed(scope, variables, near.count ? minimum.variables : near, near);
        if (attained_value(&value, scope, e, variables, point) &&
            arf_get_d(value.hi, ARF_RND_CEIL) < lowest) {
            lowest = arf_get_d(value.hi, ARF_RND_CEIL);
            valley.point = point;
        }
        if (lowest <= minimum.value + 1e-8 * fabs(minimum.value))
            break;
    }
    return valley;
}

Bound bound_at_valley(Search *search, const Ratio *ratio, Valley valley)
{
    if (!valley.value || !constant_is_defined(&ratio->scope, valley.value) ||
        (expr_has(valley.value, HAS_SWITCH) && valley.value != ratio->e) ||
        (ratio->limit && scope_signs(&ratio->scope, valley.value) & SIGNS_POSITIVE) ||
        !is_reportable(ratio, valley.value))
        return (Bound){0};
    Task task = ratio_task(ratio, valley.value);
    return proved_bound(valley.value, on_share(search, &task, prove, 35));
}
