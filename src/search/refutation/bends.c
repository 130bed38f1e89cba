/* Curves that are not straight: valleys, balances between terms, and fixed shapes. */
#include "algebra/normal.h"
#include "expr/transform.h"
#include "search/refutation/hunt.h"

enum { ELIMINATION_LIMIT = 24, ELIMINATION_DEPTH_LIMIT = 12, BALANCE_TERMS = 8 };

static const Move both_ways[] = {MOVE_UP, MOVE_DOWN};

static Expr leading_term(Hunt *hunt, Expr e)
{
    g_autoptr(Expander) expander = curve_expander(hunt->demand->ledger, false);
    Expr leading = series_asymptote(expander, e).leading;
    hunt_spend_on_series(hunt, expander_work(expander));
    return leading ? leading : e;
}

/* One variable leaves, and a second follows so that `equation` stays 0; with `roughly`, by the
 * leading term of the solution only. */
static void follow(Hunt *hunt, Expr equation, size_t driver, size_t follower, Move rest,
                   bool roughly)
{
    for (size_t way = 0; way < G_N_ELEMENTS(both_ways); way++) {
        ExprList roots =
            hunt_solve(hunt, equation, hunt_pattern(hunt, driver, both_ways[way], rest), follower);
        for (size_t k = 0; k < roots.count; k++) {
            Expr *values = hunt_pattern(hunt, driver, both_ways[way], rest);
            values[follower] = roughly ? leading_term(hunt, roots.items[k]) : roots.items[k];
            try_curve(hunt, values, driver);
        }
    }
}

static void follow_in_all_pairs(Hunt *hunt, Expr equation, Move rest, bool roughly)
{
    const Expr *variables = hunt->demand->variables.items;
    for (size_t driver = 0; driver < hunt->count && !hunt_is_over(hunt); driver++)
        for (size_t follower = 0; follower < hunt->count; follower++)
            if (follower != driver && expr_depends_on(equation, variables[driver]))
                follow(hunt, equation, driver, follower, rest, roughly);
}

/* One parameter leaves, and each other in turn makes its own component of the gradient vanish. */
static void eliminate(Hunt *hunt, ExprList gradient, size_t driver, Move move)
{
    Dag *dag = hunt->dag;
    ExprList variables = {hunt->demand->variables.items, hunt->count};
    Expr *start = hunt_copy(hunt, variables.items);
    start[driver] = hunt_move(hunt, driver, move);
    ExprList values = {start, variables.count};
    for (size_t j = 0; j < gradient.count; j++) {
        ExprList roots =
            j == driver ? (ExprList){0} : hunt_solve(hunt, gradient.items[j], values.items, j);
        if (roots.count > 0 && roots.items[0]->depth <= ELIMINATION_DEPTH_LIMIT)
            values = expr_substitute_all(dag, values, (ExprList){&variables.items[j], 1},
                                         (ExprList){roots.items, 1});
    }
    for (Move rest = MOVE_STAY; rest <= MOVE_ASIDE; rest += MOVE_ASIDE) {
        ExprList unsolved = {hunt_pattern(hunt, driver, rest, rest), hunt->count};
        ExprList curve = expr_substitute_all(dag, values, variables, unsolved);
        try_curve(hunt, hunt_copy(hunt, curve.items), driver);
    }
}

static void try_eliminations(Hunt *hunt)
{
    const Quantity *gradient = derived_gradient(ledger_derived(hunt->demand->ledger));
    if (gradient->obstacle || hunt->count > ELIMINATION_LIMIT)
        return;
    for (size_t driver = 0; driver < gradient->values.count && !hunt_is_over(hunt); driver++)
        for (size_t way = 0; way < G_N_ELEMENTS(both_ways); way++)
            eliminate(hunt, gradient->values, driver, both_ways[way]);
}

void try_valleys(Hunt *hunt)
{
    static const Move rests[] = {MOVE_STAY, MOVE_ASIDE, MOVE_UP};
    if (hunt->count == 1)
        return;
    hunt_with_share(hunt, try_eliminations, 0.4);
    ExprList features = hunt_features(hunt);
    for (size_t r = 0; r < (hunt->count > 2 ? G_N_ELEMENTS(rests) : 1); r++) {
        for (size_t k = 0; k < features.count; k++) {
            Expr feature = features.items[k];
            follow_in_all_pairs(hunt, feature, rests[r], false);
            if (feature->kind != EXPR_SUM || fmpq_is_zero(feature->value))
                follow_in_all_pairs(hunt, expr_sub(hunt->dag, feature, expr_integer(hunt->dag, 1)),
                                    rests[r], false);
        }
    }
}

/* A quotient of sums of monomials peaks where two monomials of its denominator are equal, and a sum
 * dips where two of its own are. */
void try_balances(Hunt *hunt)
{
    Dag *dag = hunt->dag;
    const Demand *demand = hunt->demand;
    if (hunt->count == 1 || hunt->count > ELIMINATION_LIMIT)
        return;
    Expr sum = expr_list_is_rational(demand->terms)
                   ? demand->lhs
                   : expr_sum(dag, demand->terms.items, NULL, demand->terms.count);
    for (size_t i = 0; i < demand->terms.count; i++)
        if (demand->terms.items[i]->kind == EXPR_NORM)
            sum = expr_power_si(dag, demand->terms.items[i], 2);
    if (expr_has(sum, HAS_EXPECT) || demand->partner_count)
        return;
    ExprParts terms = expr_terms(dag, algebra_expand(dag, sum));
    for (size_t j = 1; j < MIN(terms.count, BALANCE_TERMS); j++)
        for (size_t i = 0; i < j && !hunt_is_over(hunt); i++)
            follow_in_all_pairs(hunt, expr_sub(dag, terms.items[i], terms.items[j]), MOVE_STAY,
                                true);
}

static void try_shape(Hunt *hunt, Expr shape)
{
    for (size_t driver = 0; driver < hunt->count; driver++) {
        for (size_t follower = 0; follower < hunt->count && !hunt_is_over(hunt); follower++) {
            for (int signs = 0; signs < 4 && follower != driver; signs++) {
                Expr *values = hunt_pattern(hunt, driver, both_ways[signs / 2], MOVE_STAY);
                values[follower] = signs % 2 ? expr_neg(hunt->dag, shape) : shape;
                try_curve(hunt, values, driver);
            }
        }
    }
}

void try_scaled_curves(Hunt *hunt)
{
    Dag *dag = hunt->dag;
    Expr t = hunt->model->t, logarithm = expr_log(dag, t);
    Expr shapes[] = {
        expr_power_si(dag, t, 2),
        expr_power_si(dag, t, -1),
        logarithm,
        expr_mul(dag, expr_fraction(dag, 1, 2), logarithm),
        expr_mul(dag, expr_integer(dag, 2), logarithm),
        expr_add(dag, t, t),
        expr_power_si(dag, t, 3),
        expr_power_si(dag, t, -2),
        expr_power_si(dag, expr_sqrt(dag, t), -1),
        expr_power_si(dag, t, -3),
        expr_exp(dag, expr_neg(dag, t)),
    };
    for (size_t k = 0; k < G_N_ELEMENTS(shapes); k++)
        try_shape(hunt, shapes[k]);
}

/* Along the axis, and then along the diagonal. */
static void approach(Hunt *hunt, Expr *point, size_t axis)
{
    for (slong side = 1; side >= -1; side -= 2) {
        Expr *values = hunt_copy(hunt, point);
        Expr offset = expr_div(hunt->dag, expr_integer(hunt->dag, side), hunt->model->t);
        values[axis] = expr_add(hunt->dag, point[axis], offset);
        try_curve(hunt, values, axis);
    }
    Expr *values = hunt_copy(hunt, point);
    for (size_t i = 0; i < hunt->count; i++)
        values[i] = expr_add(hunt->dag, point[i], expr_power_si(hunt->dag, hunt->model->t, -1));
    try_curve(hunt, values, axis);
}

void try_approaches(Hunt *hunt)
{
    approach(hunt, hunt_homes(hunt), 0);
    visit_landmarks(hunt, expr_integer(hunt->dag, 0), approach);
    for (size_t axis = 1; axis < hunt->count; axis++)
        approach(hunt, hunt_homes(hunt), axis);
}
