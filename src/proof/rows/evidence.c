#include "proof/rows/evidence.h"

#include "proof/inequality/sign.h"
#include "proof/rows/point.h"
#include "proof/table/maximand.h"

enum { PART_PIECES, PART_AT, PART_OTHER, PART_MULTIPLIERS, PART_CAPS, PART_COUNT };
enum { HINTS_OF_A_CAP = 4 };

const Proof *evidence_to_proof(Dag *dag, const char *rule, const Evidence *evidence)
{
    const Proof *parts[PART_COUNT] = {
        proof_new(dag, "pieces", EXPR_LIST(dag, expr_integer(dag, (slong)evidence->pieces))),
        proof_new(dag, "at", evidence->place.at),
        proof_new(dag, "other", evidence->place.other),
        proof_new(dag, "multipliers", evidence->multipliers),
        evidence->caps ? evidence->caps : proof_new(dag, "caps", (ExprList){0}),
    };
    Proof *proof = proof_new(dag, rule, evidence->claims);
    proof_set_premises(dag, proof, parts, PART_COUNT);
    return proof;
}

bool evidence_of_proof(Evidence *evidence, const Proof *proof)
{
    const Proof *const *parts = proof->premises;
    for (size_t i = 0; i < proof->premise_count; i++) {
        if (!parts[i])
            return false;
    }
    slong pieces = 0;
    if (!expr_list_is_rational(proof->hints) || proof->premise_count != PART_COUNT ||
        parts[PART_PIECES]->hints.count != 1 ||
        !expr_get_integer(&pieces, parts[PART_PIECES]->hints.items[0], 0, PIECES_LIMIT))
        return false;
    *evidence = (Evidence){
        .claims = proof->hints,
        .pieces = (size_t)pieces,
        .place = {parts[PART_AT]->hints, parts[PART_OTHER]->hints},
        .multipliers = parts[PART_MULTIPLIERS]->hints,
        .caps = parts[PART_CAPS],
    };
    return true;
}

static bool check_cap(Cap *cap, const RidgeProblem *problem, const Expr *hints,
                      const Proof *premise)
{
    const Ridges *ridges = problem->ridges;
    slong index = 0, order = 0, side = 0;
    if (!expr_get_integer(&index, hints[0], 0, (slong)ridges->count - 1) ||
        !expr_get_integer(&order, hints[1], 1, 2) || !expr_get_integer(&side, hints[2], -1, 1) ||
        !expr_is_rational(hints[3]) || ridges->items[index].symbols.count != 1)
        return false;
    const Ridge *ridge = &ridges->items[index];
    bool is_upper = side > 0;
    *cap = (Cap){ridge->outer, (int)order, is_upper ? NULL : hints[3], is_upper ? hints[3] : NULL};
    Expr e = outer_derivative(ridge, cap->order);
    Scope scope = scope_new(ridges->model, (Region){0}, ledger_deadline(problem->ledger));
    return !expr_has(e, HAS_SINGULARITY) &&
           check_sign(&scope, expr_sub(scope.dag, e, hints[3]),
                      is_upper ? SIGNS_NONPOSITIVE : SIGNS_NONNEGATIVE, premise, NULL);
}

Ball evidence_ball(const RidgeProblem *problem, const Evidence *evidence, Expr radius)
{
    const Model *model = problem->ridges->model;
    const Proof *proof = evidence->caps;
    size_t offered = proof ? MIN(proof->premise_count, proof->hints.count / HINTS_OF_A_CAP) : 0;
    Cap *caps = DAG_NEW(model->dag, Cap, offered);
    size_t count = 0;
    for (size_t i = 0; i < offered; i++)
        count += check_cap(&caps[count], problem, proof->hints.items + HINTS_OF_A_CAP * i,
                           proof->premises[i]);
    return (Ball){
        .ridges = problem->ridges,
        .center = balls_of(model->dag, model->center),
        .radius = radius && evidence->pieces ? balls_of(model->dag, (ExprList){&radius, 1}) : NULL,
        .pieces = evidence->pieces,
        .caps = caps,
        .cap_count = count,
        .deadline = ledger_deadline(problem->ledger),
    };
}

static bool is_in_ball(const Model *model, Expr radius, ExprList point)
{
    Maximand ball =
        maximand_on_ball(model->dag, model->laws, radius, model->parameters, model->center, radius);
    return maximand_contains(&ball, point);
}

bool check_entry_by_rows(Ledger *ledger, const Entry *entry)
{
    const Model *model = ledger_model(ledger);
    RidgeProblem problem;
    Evidence evidence;
    if (!evidence_of_proof(&evidence, entry->proof) ||
        !problem_on_ridges(&problem, ledger, entry->key, model->alpha))
        return false;
    bool is_pair = entry->key == ENTRY_L && !expr_is_one(model->alpha);
    Place place = {entry->at, is_pair ? entry->to : evidence.place.other};
    if ((place.at.count && !is_in_ball(model, entry->radius, place.at)) ||
        (is_pair && place.at.count && !is_in_ball(model, entry->radius, place.other)) ||
        (evidence.place.at.count && !is_in_ball(model, entry->radius, evidence.place.at)))
        return false;

    LOCAL_INTERVAL(shown);
    Ball ball = evidence_ball(&problem, &evidence, entry->radius);
    Oracle oracle = oracle_of_hints(evidence.multipliers);
    ridges_lower_bound(shown.lo, &problem, place);
    ridges_upper_bound(shown.hi, &problem, &ball, evidence.place.at, &oracle);
    if (problem.sign < 0)
        interval_neg(&shown, &shown);
    arf_max(shown.lo, shown.lo, entry_new(model->dag, entry->key, entry->radius)->value.lo);
    return interval_contains(&entry->value, &shown);
}
