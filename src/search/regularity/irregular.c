/* Points at which F has a kink, g is biased or G has a pole. */
#include "calculus/singular.h"
#include "proof/regularity/regularity.h"
#include "search/regularity/kink.h"
#include "search/regularity/outcomes.h"
#include "search/regularity/places.h"
#include "search/regularity/searches.h"

enum { SEAMS_LIMIT = 8, PLACES_LIMIT = 60, AXES_LIMIT = 3, FAR_SCALE = 20, FARTHEST_SCALE = 4096 };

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
    if (!*slot) {
        *slot = DAG_NEW(dag, FoundKink, 1);
        **slot = find_kink(ledger_derived(ledger), NULL, alpha, least);
    }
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
    for (slong scale = 1; seams.count > 0 && scale <= FARTHEST_SCALE; scale *= 8)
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
    add_sample_places(places, dag, model->center, expr_integer(dag, FAR_SCALE));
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
    /* At the centre a bias often vanishes by symmetry, which quadrature is slow to give up on. */
    guint first = expr_has(derived_mean_gradient(derived)->values.items[0], HAS_EXPECT);
    for (guint i = 0; i < places->len && !deadline_passed(ledger_deadline(ledger)); i++) {
        ExprList place = g_array_index(places, ExprList, (first + i) % places->len);
        if (ledger_submit(ledger, statement, proof_new(ledger_dag(ledger), rule_bias.name, place)))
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
                expr_list_join(dag, place, unit_vector(dag, place.count, k / 2, k % 2 ? -1 : 1));
            if (ledger_submit(ledger, statement, proof_new(dag, rule_unbounded_moment.name, hints)))
                return true;
        }
    }
    return false;
}

bool find_irregularity(Ledger *ledger, const Statement *statement)
{
    return find_refuting_kink(ledger, statement) || find_kink_between(ledger, statement) ||
           (statement->kind == STATEMENT_A3 && find_bias(ledger, statement)) ||
           (statement->kind == STATEMENT_A4 && find_unbounded_moment(ledger, statement));
}
