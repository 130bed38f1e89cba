#include "calculus/singular.h"
#include "expr/print.h"
#include "proof/regularity/draw.h"
#include "proof/regularity/probit.h"
#include "proof/regularity/regularity.h"
#include "proof/regularity/slopes.h"
#include "search/inequality/prove.h"
#include "search/regularity/existence.h"
#include "search/regularity/kink.h"
#include "search/regularity/places.h"
#include "search/strategy.h"

#include <math.h>

enum { SHAPES_LIMIT = 16, SEAMS_LIMIT = 8, PLACES_LIMIT = 60, AXES_LIMIT = 3 };

static bool find_proof(Ledger *ledger, const Statement *statement, Budget budget)
{
    static const Rule *const rules[] = {[STATEMENT_A2] = &rule_holder_gradient,
                                        [STATEMENT_A3] = &rule_unbiased,
                                        [STATEMENT_A4] = &rule_bounded_moment};
    Dag *dag = ledger_dag(ledger);
    const Domain *domain = assumed_domain(ledger, statement);
    if (!domain)
        return false;
    Proof *proof = proof_new(dag, rules[statement->kind]->name, (ExprList){0});
    if (domain->count > 0) {
        Scope scope = scope_new(ledger_model(ledger), (Region){0}, budget.deadline);
        const Proof *premise = budget.work > 0 ? find_domain(&scope, *domain, &budget) : NULL;
        if (!premise)
            return false;
        proof_set_premises(dag, proof, &premise, 1);
    }
    return ledger_submit(ledger, statement, proof);
}

/* Where the laws are finite, other rules see the same and give better constants. */
static bool is_worth_bounding_draws(Ledger *ledger)
{
    const Model *model = ledger_model(ledger);
    return model->gradient.count > 0 ||
           !calculus_is_finitely_valued(derived_calculus(ledger_derived(ledger)), model->loss);
}

static bool bound_shapes(Ledger *ledger, const Statement *statement, const Rule *rule,
                         ExprList shapes, const Effort *effort)
{
    const Model *model = ledger_model(ledger);
    Dag *dag = model->dag;
    if (shapes.count == 0 || shapes.count > SHAPES_LIMIT)
        return false;
    Scope scope = scope_new(model, (Region){0}, effort->deadline);
    Expr ends[2 * SHAPES_LIMIT];
    const Proof *premises[2 * SHAPES_LIMIT];
    for (size_t i = 0; i < 2 * shapes.count; i++) {
        Bound bound = find_bound(&scope, shapes.items[i / 2], i % 2 ? SIDE_UPPER : SIDE_LOWER,
                                 INFINITY, &(Budget){WORK_QUICK, effort->deadline});
        if (!bound.value)
            return false;
        ends[i] = bound.value;
        premises[i] = bound.proof;
    }
    Proof *proof = proof_new(dag, rule->name, expr_list(dag, ends, 2 * shapes.count));
    proof_set_premises(dag, proof, premises, 2 * shapes.count);
    return ledger_submit(ledger, statement, proof);
}

static bool find_bounded_draw(Ledger *ledger, const Statement *statement, const Effort *effort)
{
    return is_worth_bounding_draws(ledger) &&
           bound_shapes(ledger, statement, &rule_bounded_draw, draw_parts(ledger, statement).shapes,
                        effort);
}

static bool find_bounded_slopes(Ledger *ledger, const Statement *statement, const Effort *effort)
{
    return (is_worth_bounding_draws(ledger) || probit_split(ledger_model(ledger)).count > 0) &&
           bound_shapes(ledger, statement, &rule_bounded_slopes, slope_shapes(ledger, statement),
                        effort);
}

/* One search serves every statement that asks for the same kink. */
static bool find_refuting_kink(Ledger *ledger, const Statement *statement)
{
    static const char keys[KINK_JUMP + 1][2] = {{0}};
    Dag *dag = ledger_dag(ledger);
    Expr alpha;
    Kink least = refuting_kink(&alpha, ledger_model(ledger), statement);
    if (least == KINK_NONE)
        return false;
    FoundKink **slot = (FoundKink **)ledger_memo(ledger, &keys[least][expr_is_one(alpha)]);
    if (!*slot)
        *(*slot = DAG_NEW(dag, FoundKink, 1)) =
            find_kink(ledger_derived(ledger), NULL, alpha, least);
    FoundKink found = **slot;
    return found.kind != KINK_NONE &&
           ledger_submit(
               ledger, statement,
               proof_new(dag, rule_kink.name, expr_list_join(dag, found.point, found.direction)));
}

static bool find_kink_between(Ledger *ledger, const Statement *statement)
{
    const Model *model = ledger_model(ledger);
    Derived *derived = ledger_derived(ledger);
    Dag *dag = model->dag;
    Expr alpha;
    Kink least = refuting_kink(&alpha, model, statement);
    Domain seams = least == KINK_NONE || least > KINK_CORNER ? (Domain){0}
                                                             : derived_gradient(derived)->switches;
    g_autoptr(GArray) places = g_array_new(false, false, sizeof(ExprList));
    for (slong scale = 1; seams.count > 0 && scale < 10000; scale *= 8)
        add_sample_places(places, dag, model->center, expr_integer(dag, scale));
    for (size_t i = 0; i < MIN(seams.count, SEAMS_LIMIT); i++) {
        ExprList ends[2];
        if (!expr_has(seams.items[i].value, HAS_RANDOM) &&
            bracket_zero(ends, derived_calculus(derived), seams.items[i].value, model->parameters,
                         places) &&
            ledger_submit(
                ledger, statement,
                proof_new(dag, rule_kink_between.name, expr_list_join(dag, ends[0], ends[1]))))
            return true;
    }
    return false;
}

/* Sample points, and points at which the formulas of `quantity` switch. */
static GArray *places_about(Ledger *ledger, const Quantity *quantity)
{
    const Model *model = ledger_model(ledger);
    Calculus *calculus = derived_calculus(ledger_derived(ledger));
    Dag *dag = model->dag;
    GArray *places = g_array_new(false, false, sizeof(ExprList));
    add_sample_places(places, dag, model->center, expr_integer(dag, 1));
    ExprList generic = g_array_index(places, ExprList, 1);
    add_sample_places(places, dag, model->center, expr_integer(dag, 20));
    for (size_t i = 0, seen = 0; i < quantity->values.count && seen < SEAMS_LIMIT; i++) {
        ExprList seams = singular_arguments(dag, quantity->values.items[i]);
        for (size_t j = 0; j < seams.count && seen++ < SEAMS_LIMIT; j++) {
            guint first = places->len;
            add_zeros(places, dag, at_outcomes(calculus, seams.items[j], 0), model->parameters,
                      generic);
            if (places->len > first)
                add_sample_places(places, dag, g_array_index(places, ExprList, first),
                                  expr_integer(dag, 1));
        }
    }
    g_array_set_size(places, MIN(places->len, PLACES_LIMIT));
    return places;
}

static bool find_bias(Ledger *ledger, const Statement *statement)
{
    Derived *derived = ledger_derived(ledger);
    if (derived_mean_gradient(derived)->obstacle || derived_gradient(derived)->obstacle)
        return false;
    g_autoptr(GArray) places = places_about(ledger, derived_mean_gradient(derived));
    for (guint i = 0; i < places->len && !deadline_passed(ledger_deadline(ledger)); i++) {
        if (ledger_submit(
                ledger, statement,
                proof_new(ledger_dag(ledger), rule_bias.name, g_array_index(places, ExprList, i))))
            return true;
    }
    return false;
}

static bool find_unbounded_moment(Ledger *ledger, const Statement *statement)
{
    Dag *dag = ledger_dag(ledger);
    const Quantity *moment = derived_moment(ledger_derived(ledger));
    if (moment->obstacle || !expr_has(moment->values.items[0], HAS_SINGULARITY))
        return false;
    g_autoptr(GArray) places = places_about(ledger, moment);
    for (guint i = 0; i < places->len && !deadline_passed(ledger_deadline(ledger)); i++) {
        ExprList place = g_array_index(places, ExprList, i);
        for (size_t k = 0; k < 2 * MIN(place.count, AXES_LIMIT); k++) {
            ExprList hints =
                expr_list_join(dag, place, axis(dag, place.count, k / 2, k % 2 ? -1 : 1));
            if (ledger_submit(ledger, statement, proof_new(dag, rule_unbounded_moment.name, hints)))
                return true;
        }
    }
    return false;
}

static void note_obstacle(Ledger *ledger, const Statement *statement)
{
    Derived *derived = ledger_derived(ledger);
    const Quantity *quantity;
    switch (statement->kind) {
    case STATEMENT_A1:
    case STATEMENT_CONVEX:
        quantity = derived_objective(derived);
        break;
    case STATEMENT_A2:
    case STATEMENT_A3:
    case STATEMENT_LIPSCHITZ:
    case STATEMENT_HOLDER:
    case STATEMENT_L0_L1:
        quantity = derived_gradient(derived);
        break;
    case STATEMENT_A4:
    case STATEMENT_A5:
        quantity = derived_moment(derived);
        break;
    case STATEMENT_CONDITION:
    case STATEMENT_CLAIM:
        quantity = derived_resolve(
            derived, expr_list_join(ledger_dag(ledger), statement->lhs, statement->rhs),
            statement->domain);
        break;
    default:
        quantity = derived_second_moment(derived);
    }
    if (quantity->obstacle || quantity->missing)
        ledger_note(ledger, statement, quantity->obstacle ? quantity->obstacle : quantity->missing);
    else if (statement->kind == STATEMENT_A2 && quantity->continuous)
        ledger_note(ledger, statement,
                    quantity->holder->signs == SIGNS_POSITIVE && quantity->domain.count == 0
                        ? dag_printf(ledger_dag(ledger), "it holds for α ≤ %s",
                                     expr_text(ledger_dag(ledger), quantity->holder))
                        : "∇F is continuous where F is defined");
}

void find_regularity(Ledger *ledger, const Statement *statement, Stage stage, const Effort *effort)
{
    if (stage == STAGE_POLISH ||
        (statement->kind >= STATEMENT_P1 && statement->kind <= STATEMENT_P4))
        return;
    if (stage == STAGE_THOROUGH) {
        if (!find_proof(ledger, statement, (Budget){WORK_THOROUGH, effort->deadline}) &&
            !find_bounded_slopes(ledger, statement, effort))
            note_obstacle(ledger, statement);
        return;
    }
    if (find_proof(ledger, statement, (Budget){0, effort->deadline}) ||
        find_nonexistence(ledger, statement) || find_bounded_draw(ledger, statement, effort) ||
        find_refuting_kink(ledger, statement) || find_kink_between(ledger, statement) ||
        (statement->kind == STATEMENT_A3 && find_bias(ledger, statement)) ||
        (statement->kind == STATEMENT_A4 && find_unbounded_moment(ledger, statement)))
        return;
    find_proof(ledger, statement, (Budget){WORK_QUICK, effort->deadline});
}
