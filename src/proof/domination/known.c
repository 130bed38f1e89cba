#include "proof/domination/known.h"

#include "expr/print.h"
#include "expr/transform.h"
#include "proof/domination/constant.h"
#include "proof/domination/ridge_sum.h"
#include "proof/domination/terms.h"
#include "proof/goal.h"
#include "proof/inequality/landscape.h"

/* The formulas and numbers in the inequalities. Each is EXPR_FAILED if it is not established, or is
 * not valid at every point. */
typedef struct {
    Dag *dag;
    GArray *known;
    Landscape landscape;
    Expr infimum, gap;              /* F_star and F - F_star */
    Expr slope;                     /* |grad F| */
    Expr radius_square, radial;     /* |theta|^2 and theta . grad F */
    Expr first_value, first_square; /* at least F(0) and |grad F(0)|^2 */
    Expr lipschitz, convexity;      /* L > 0, and the modulus mu > 0 of strong convexity */
} Quantities;

static void add(const Quantities *q, Expr small, Expr large, const char *text)
{
    Known known = {expr_sub(q->dag, small, large), text};
    if (expr_is_valid(known.excess))
        g_array_append_val(q->known, known);
}

static Expr value_of(Dag *dag, const Quantity *scalar)
{
    return quantity_is_global(scalar) ? scalar->values.items[0] : expr_failed(dag);
}

static Expr above_at_origin(Derived *derived, Expr e)
{
    const Model *model = derived_model(derived);
    ExprList origin = origin_of(model->dag, model->parameters.count);
    return constant_above_means(derived, expr_substitute(model->dag, e, model->parameters, origin));
}

static Expr if_positive(Dag *dag, Expr number)
{
    return number && constant_is_less(expr_integer(dag, 0), number) ? number : expr_failed(dag);
}

static Expr strong_convexity(Ledger *ledger)
{
    static const char key = 0;
    Dag *dag = ledger_dag(ledger);
    void **slot = ledger_memo(ledger, &key);
    if (*slot)
        return *slot;
    const RidgeSum *sum = ridge_sum_new(ledger, (Solver){0});
    Expr modulus = if_positive(
        dag,
        sum ? expr_neg(dag, constant_above(dag, ridge_sum_curvature(sum, -1), DIGITS_KEPT)) : NULL);
    if (!deadline_passed(ledger_deadline(ledger)))
        *slot = (void *)modulus;
    return modulus;
}

static Quantities quantities_of(Ledger *ledger)
{
    const Model *model = ledger_model(ledger);
    Dag *dag = model->dag;
    Derived *derived = ledger_derived(ledger);
    ExprList x = model->parameters, gradient = derived_gradient(derived)->values;
    bool has_gradient = quantity_is_global(derived_gradient(derived));
    Expr none = expr_failed(dag);
    const Conclusion *a1 = ledger_conclusion(ledger, &model->statements[STATEMENT_A1]);
    Quantities q = {
        .dag = dag,
        .known =
            dag_adopt(dag, g_array_new(false, false, sizeof(Known)), (GDestroyNotify)g_array_unref),
        .infimum = a1->best_exact ? a1->best_exact : model->f_star,
        .slope = has_gradient ? expr_norm(dag, gradient.items, x.count) : none,
        .radius_square = expr_dot(dag, x.items, x.items, x.count),
        .radial = has_gradient ? expr_dot(dag, x.items, gradient.items, x.count) : none,
        .lipschitz = if_positive(dag, ledger_constant(ledger, STATEMENT_LIPSCHITZ, "L")),
        .convexity = strong_convexity(ledger),
    };
    landscape_of(&q.landscape, ledger);
    if (a1->verdict != VERDICT_PROVED)
        q.infimum = none;
    q.gap = expr_sub(dag, q.landscape.value, q.infimum);
    q.first_value = above_at_origin(derived, q.landscape.value);
    q.first_square = above_at_origin(derived, q.landscape.squared_slope);
    return q;
}

static void add_statement(const Quantities *q, Ledger *ledger, StatementKind kind)
{
    Dag *dag = q->dag;
    const Statement *statement = &ledger_model(ledger)->statements[kind];
    size_t count = 0;
    const Goal *goal =
        ledger_verdict(ledger, kind) == VERDICT_PROVED ? goals_of(ledger, statement, &count) : NULL;
    if (!goal || goal->obstacle || goal->off_switches || goal->domain.count > 0)
        return;
    Expr bound = expr_integer(dag, 0);
    for (size_t i = 0; i < goal->terms.count; i++)
        bound = expr_add(
            dag, bound,
            expr_mul(dag, ledger_constant(ledger, kind, goal->names[i]), goal->terms.items[i]));
    add(q, goal->lhs, bound, dag_printf(dag, "%s, with its constants", statement->name));
}

static void add_elementary(const Quantities *q)
{
    Dag *dag = q->dag;
    Expr zero = expr_integer(dag, 0), one = expr_integer(dag, 1);
    add(q, zero, one, NULL);
    add(q, zero, q->slope, NULL);
    add(q, zero, q->landscape.squared_slope, NULL);
    add(q, zero, q->radius_square, NULL);
    add(q, zero, q->gap, "F_star ≤ F");
    add(q, expr_add(dag, q->slope, q->slope), expr_add(dag, one, q->landscape.squared_slope),
        "2 ‖∇F‖ ≤ 1 + ‖∇F‖²");
}

static void add_infimum(const Quantities *q, Ledger *ledger)
{
    Dag *dag = q->dag;
    const Interval *best =
        ledger_conclusion(ledger, &ledger_model(ledger)->statements[STATEMENT_A1])->best;
    Expr lower_bound = ledger_constant(ledger, STATEMENT_A1, "F_lb");
    Expr upper_bound = best ? constant_from_arf(dag, best->hi, ROUND_UP) : expr_failed(dag);
    add(q, lower_bound ? lower_bound : expr_failed(dag), q->infimum, "F_lb ≤ F_star");
    add(q, q->infimum, expr_is_valid(upper_bound) ? upper_bound : q->first_value,
        "F_star is below a value of F");
}

static void add_noise(const Quantities *q, Ledger *ledger)
{
    Dag *dag = q->dag;
    Expr variance = value_of(dag, derived_variance(ledger_derived(ledger)));
    Expr moment = value_of(dag, derived_second_moment(ledger_derived(ledger)));
    Expr parts = ledger_verdict(ledger, STATEMENT_A3) == VERDICT_PROVED
                     ? expr_add(dag, variance, q->landscape.squared_slope)
                     : expr_failed(dag);
    add(q, expr_integer(dag, 0), variance, NULL);
    add(q, variance, moment, "Var ≤ E‖g‖²");
    add(q, moment, parts, "E‖g‖² = Var + ‖∇F‖²");
    add(q, parts, moment, "E‖g‖² = Var + ‖∇F‖²");
}

/* The descent lemma, at a step of 1/L and between 0 and theta. */
static void add_smoothness(const Quantities *q)
{
    Dag *dag = q->dag;
    Expr twice = expr_add(dag, q->lipschitz, q->lipschitz), two = expr_integer(dag, 2);
    Expr reach = expr_mul(dag, q->lipschitz, q->radius_square);
    add(q, expr_integer(dag, 0), landscape_excess(dag, &q->landscape, q->infimum, q->lipschitz),
        "‖∇F‖² ≤ 2 L (F − F_star), by lipschitz");
    add(q, q->landscape.squared_slope,
        expr_dot(dag, (Expr[]){twice, two}, (Expr[]){reach, q->first_square}, 2),
        "‖∇F‖ ≤ ‖∇F(0)‖ + L ‖θ‖, by lipschitz");
    add(q, expr_sub(dag, q->landscape.value, q->first_value),
        expr_add(dag, reach, expr_div(dag, q->first_square, twice)),
        "F ≤ F(0) + ‖∇F(0)‖ ‖θ‖ + L ‖θ‖²/2, by lipschitz");
}

/* The last two take Young's inequality, for |grad F(0)| |theta| and for |theta - theta*| |theta*|.
 */
static void add_convexity(const Quantities *q, Ledger *ledger)
{
    Dag *dag = q->dag;
    Expr mu = q->convexity;
    Expr bowl = expr_mul(dag, mu, q->radius_square), slack = expr_div(dag, q->first_square, mu);
    const char *why = dag_printf(dag, "as the terms of the loss make F strongly convex with μ = %s",
                                 expr_text(dag, mu));
    add(q, mu, expr_is_valid(mu) ? landscape_curvature(ledger) : mu,
        dag_printf(dag, "∇²F ⪰ μ, %s", why));
    add(q, landscape_excess(dag, &q->landscape, q->infimum, mu), expr_integer(dag, 0),
        dag_printf(dag, "2 μ (F − F_star) ≤ ‖∇F‖², %s", why));
    add(q, bowl, expr_add(dag, expr_add(dag, q->radial, q->radial), slack),
        dag_printf(dag, "θ·∇F ≥ θ·∇F(0) + μ ‖θ‖², %s", why));
    add(q, expr_mul(dag, expr_fraction(dag, 1, 4), bowl),
        expr_add(dag, q->gap, expr_div(dag, slack, expr_integer(dag, 2))),
        dag_printf(dag, "F − F_star ≥ μ ‖θ − θ*‖²/2 and ‖θ*‖ ≤ ‖∇F(0)‖/μ, %s", why));
}

const Known *known_inequalities(Ledger *ledger, size_t *count)
{
    static const StatementKind statements[] = {
        STATEMENT_LIPSCHITZ,        STATEMENT_L0_L1,           STATEMENT_BOUNDED_MOMENT,
        STATEMENT_BOUNDED_VARIANCE, STATEMENT_AFFINE_VARIANCE, STATEMENT_EXPECTED_SMOOTHNESS,
    };
    Quantities q = quantities_of(ledger);
    add_elementary(&q);
    for (size_t i = 0; i < G_N_ELEMENTS(statements); i++)
        add_statement(&q, ledger, statements[i]);
    add_infimum(&q, ledger);
    add_noise(&q, ledger);
    add_smoothness(&q);
    add_convexity(&q, ledger);
    *count = q.known->len;
    return (const Known *)(void *)q.known->data;
}
