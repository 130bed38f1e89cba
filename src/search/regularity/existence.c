/* The search for a point at which something that a statement speaks of is not finite. */
#include "calculus/assumption.h"
#include "expr/transform.h"
#include "proof/regularity/regularity.h"
#include "search/regularity/outcomes.h"
#include "search/regularity/places.h"
#include "search/regularity/searches.h"

enum { REQUIREMENTS_LIMIT = 24, REFERENTS_LIMIT = 8, PLACES_LIMIT = 120 };
enum { FINEST_SCALE = 1000000000, FARTHEST_SCALE = 65536 };

typedef struct {
    Ledger *ledger;
    const Statement *statement;
    Calculus *calculus;
    ExprList variables, centre;
    size_t referent, index;
    Requirement requirement;
} Attempt;

/* The centre of the balls, moved into the statement's ranges. */
static ExprList region_centre(const Model *model, const Statement *statement, ExprList variables)
{
    Dag *dag = model->dag;
    Expr *centre = DAG_NEW(dag, Expr, variables.count);
    for (size_t i = 0; i < variables.count; i++) {
        centre[i] = i < model->center.count ? model->center.items[i] : expr_integer(dag, 0);
        for (size_t j = 0; j < statement->region.range_count; j++) {
            Range range = statement->region.ranges[j];
            if (range.variable == variables.items[i] && (range.lo || range.hi))
                centre[i] = range.hi ? range.hi : range.lo;
        }
    }
    return (ExprList){centre, variables.count};
}

static GArray *candidates(const Attempt *attempt, Expr value)
{
    Dag *dag = attempt->calculus->dag;
    GArray *places = g_array_new(false, false, sizeof(ExprList));
    add_sample_places(places, dag, attempt->centre, expr_integer(dag, 1));
    ExprList generic = g_array_index(places, ExprList, 1);
    guint first = places->len;
    add_zeros(places, dag, value, attempt->variables, attempt->centre);
    add_zeros(places, dag, value, attempt->variables, generic);
    for (guint i = first, end = places->len;
         i < end && places->len < PLACES_LIMIT && attempt->requirement.signs & SIGNS_ZERO; i++) {
        ExprList zero = g_array_index(places, ExprList, i);
        add_sample_places(places, dag, zero, expr_integer(dag, 1));
        add_sample_places(places, dag, zero, expr_fraction(dag, 1, FINEST_SCALE));
    }
    for (slong scale = 4; scale <= FARTHEST_SCALE; scale *= scale)
        add_sample_places(places, dag, attempt->centre, expr_integer(dag, scale));
    return places;
}

static bool submit(const Attempt *attempt, const Rule *rule, ExprList first, ExprList second)
{
    Dag *dag = attempt->calculus->dag;
    return ledger_submit(attempt->ledger, attempt->statement,
                         nonexistence_proof(dag, rule, expr_list_join(dag, first, second),
                                            attempt->referent, attempt->index));
}

/* `number` is that of the choice of outcomes, if the requirement is random. */
static bool try_places(const Attempt *attempt, size_t number)
{
    Calculus *calculus = attempt->calculus;
    Expr whole = attempt->requirement.value, value = at_outcomes(calculus, whole, number);
    g_autoptr(GArray) places = candidates(attempt, value);
    for (guint i = 0; i < places->len && !deadline_passed(ledger_deadline(attempt->ledger)); i++) {
        ExprList place = g_array_index(places, ExprList, i);
        if (signs_at(calculus, value, attempt->variables, place) & attempt->requirement.signs)
            continue;
        Expr there = expr_substitute(calculus->dag, whole, attempt->variables, place);
        if (submit(attempt, &rule_nonexistent, place, (ExprList){0}) ||
            (expr_has(there, HAS_RANDOM) && submit(attempt, &rule_nonexistent, place,
                                                   choice_of_outcomes(calculus, there, number))))
            return true;
    }
    ExprList ends[2];
    return value == whole && !(attempt->requirement.signs & SIGNS_ZERO) &&
           bracket_zero(ends, calculus, value, attempt->variables, places) &&
           submit(attempt, &rule_sign_change, ends[0], ends[1]);
}

static bool try_requirement(const Attempt *attempt)
{
    size_t choices = expr_has(attempt->requirement.value, HAS_RANDOM) ? CHOICES_LIMIT : 1;
    for (size_t number = 0; number < choices; number++) {
        if (try_places(attempt, number))
            return true;
    }
    return false;
}

bool find_nonexistence(Ledger *ledger, const Statement *statement)
{
    const Model *model = ledger_model(ledger);
    ExprList variables = place_variables(model, statement);
    Attempt attempt = {.ledger = ledger,
                       .statement = statement,
                       .calculus = derived_calculus(ledger_derived(ledger)),
                       .variables = variables,
                       .centre = region_centre(model, statement, variables)};
    Referent referent;
    for (; attempt.referent < REFERENTS_LIMIT &&
           referent_of(&referent, ledger, statement, attempt.referent);
         attempt.referent++) {
        for (attempt.index = 0; attempt.index < MIN(referent.domain.count, REQUIREMENTS_LIMIT);
             attempt.index++) {
            attempt.requirement = referent.domain.items[attempt.index];
            if (attempt.requirement.failure != FAILURE_UNKNOWN && try_requirement(&attempt))
                return true;
        }
    }
    return false;
}
