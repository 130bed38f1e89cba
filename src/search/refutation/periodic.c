/* Sequences along which the argument of a sine keeps one phase. */
#include "expr/primitive.h"
#include "expr/transform.h"
#include "search/refutation/hunt.h"
#include "search/refutation/solve.h"

enum { ANGLE_LIMIT = 4, PHASE_LIMIT = 12 };

static bool is_periodic(Expr e)
{
    return e->kind == EXPR_APPLY && e->primitive->shape & SHAPE_PERIODIC;
}

static void add_once(GPtrArray *list, Expr e, guint limit)
{
    if (list->len < limit && expr_is_valid(e) && !g_ptr_array_find(list, e, NULL))
        g_ptr_array_add(list, (void *)e);
}

static GPtrArray *angles_of(const Demand *demand)
{
    Dag *dag = ledger_dag(demand->ledger);
    Expr terms = expr_sum(dag, demand->terms.items, NULL, demand->terms.count);
    g_autoptr(GPtrArray) nodes =
        expr_nodes(EXPR_LIST(dag, demand->lhs, terms), expr_is_expectation);
    GPtrArray *angles = g_ptr_array_new();
    for (guint i = 0; i < nodes->len; i++) {
        Expr node = nodes->pdata[i];
        if (is_periodic(node) && expr_has(node, HAS_VARIABLE))
            add_once(angles, node->operands[0], ANGLE_LIMIT);
    }
    return angles;
}

/* Adds the phases at which a feature that is linear in sin(angle) or cos(angle) vanishes, far out
 * on `ray`. */
static void add_solved_phases(GPtrArray *phases, Hunt *hunt, Expr angle, const Expr *ray)
{
    Dag *dag = hunt->dag;
    ExprList variables = {hunt->demand->variables.items, hunt->count};
    ExprList waves = EXPR_LIST(dag, expr_apply(dag, PRIMITIVE(SIN), angle),
                               expr_apply(dag, PRIMITIVE(COS), angle));
    Expr y = expr_variable(dag, ROLE_SYMBOL, 0, "wave", SIGNS_ANY), zero = expr_integer(dag, 0);
    Expr quarter = expr_mul(dag, expr_fraction(dag, 1, 2), expr_pi(dag));
    g_autoptr(Expander) expander = curve_expander(hunt->demand->ledger, false);
    ExprList features = hunt_features(hunt);
    for (size_t k = 0; k < 2 * features.count; k++) {
        bool cosine = k % 2;
        Expr equation = expr_substitute(dag, features.items[k / 2], waves,
                                        cosine ? EXPR_LIST(dag, zero, y) : EXPR_LIST(dag, y, zero));
        ExprList roots = guess_roots(
            dag, expr_substitute(dag, equation, variables, (ExprList){ray, hunt->count}), y);
        for (size_t i = 0; i < roots.count; i++) {
            Expr value = series_asymptote(expander, roots.items[i]).value;
            Expr phase = value ? arcsine(dag, value) : zero;
            add_once(phases, cosine ? expr_sub(dag, quarter, phase) : phase, PHASE_LIMIT);
        }
    }
    hunt_spend_on_series(hunt, expander_work(expander));
}

static void try_phase(Hunt *hunt, Expr angle, Expr phase, size_t axis, Move rest)
{
    Dag *dag = hunt->dag;
    for (slong turns = 2; turns >= -2; turns -= 4) {
        Expr whole =
            expr_mul(dag, expr_mul(dag, expr_integer(dag, turns), expr_pi(dag)), hunt->model->t);
        Expr *line = hunt_pattern(hunt, axis, rest, rest);
        ExprList roots =
            hunt_solve(hunt, expr_sub(dag, angle, expr_add(dag, whole, phase)), line, axis);
        for (size_t k = 0; k < roots.count; k++) {
            line[axis] = roots.items[k];
            try_sequence(hunt, line, axis);
        }
    }
}

static void try_angle(Hunt *hunt, Expr angle, size_t axis, Move rest)
{
    Dag *dag = hunt->dag;
    g_autoptr(GPtrArray) phases = g_ptr_array_new();
    for (slong quarters = 0; quarters < 4; quarters++) {
        Expr phase = expr_mul(dag, expr_fraction(dag, quarters, 2), expr_pi(dag));
        add_once(phases, phase, PHASE_LIMIT);
        try_phase(hunt, angle, phase, axis, rest);
    }
    if (hunt_is_over(hunt))
        return;
    guint tried = phases->len;
    add_solved_phases(phases, hunt, angle, hunt_pattern(hunt, axis, MOVE_UP, rest));
    add_once(phases, expr_mul(dag, expr_fraction(dag, 1, 4), expr_pi(dag)), PHASE_LIMIT);
    for (guint k = tried; k < phases->len; k++)
        try_phase(hunt, angle, phases->pdata[k], axis, rest);
}

void try_periodic_sequences(Hunt *hunt)
{
    static const Move rests[] = {MOVE_STAY, MOVE_ASIDE, MOVE_UP};
    g_autoptr(GPtrArray) angles = angles_of(hunt->demand);
    for (size_t r = 0; r < (hunt->count > 1 ? G_N_ELEMENTS(rests) : 1); r++)
        for (guint k = 0; k < angles->len; k++)
            for (size_t axis = 0; axis < hunt->count; axis++)
                if (expr_depends_on(angles->pdata[k], hunt->demand->variables.items[axis]))
                    try_angle(hunt, angles->pdata[k], axis, rests[r]);
}
