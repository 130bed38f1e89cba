/* Refutations of statements about something that is undefined or infinite at a point. */
#include "calculus/requirement.h"
#include "enclose/enclose.h"
#include "expr/print.h"
#include "expr/transform.h"
#include "law/distribution.h"
#include "law/rows.h"
#include "proof/regularity/regularity.h"

#include <math.h>

enum { PRECISION = 256, NEIGHBOURHOOD_BITS = 100, PROOF_BYTES = 3 };

typedef enum { OF_NOTHING, OF_OBJECTIVE, OF_MEAN_GRADIENT, OF_MOMENT, OF_SECOND_MOMENT } Source;

static const Source sources[STATEMENT_CONDITION][2] = {
    [STATEMENT_A1] = {OF_OBJECTIVE},
    [STATEMENT_A2] = {OF_OBJECTIVE},
    [STATEMENT_A3] = {OF_OBJECTIVE, OF_MEAN_GRADIENT},
    [STATEMENT_A4] = {OF_MOMENT},
    [STATEMENT_A5] = {OF_OBJECTIVE, OF_MOMENT},
    [STATEMENT_LIPSCHITZ] = {OF_OBJECTIVE},
    [STATEMENT_HOLDER] = {OF_OBJECTIVE},
    [STATEMENT_L0_L1] = {OF_OBJECTIVE},
    [STATEMENT_BOUNDED_MOMENT] = {OF_SECOND_MOMENT},
    [STATEMENT_BOUNDED_VARIANCE] = {OF_SECOND_MOMENT},
    [STATEMENT_AFFINE_VARIANCE] = {OF_OBJECTIVE, OF_SECOND_MOMENT},
    [STATEMENT_EXPECTED_SMOOTHNESS] = {OF_OBJECTIVE, OF_SECOND_MOMENT},
    [STATEMENT_CONVEX] = {OF_OBJECTIVE},
};

static Referent referent_from(Derived *derived, Source source)
{
    const Model *model = derived_model(derived);
    Expr one = expr_integer(model->dag, 1);
    switch (source) {
    case OF_OBJECTIVE:
        return (Referent){"F", derived_objective(derived)->domain};
    case OF_MEAN_GRADIENT:
        return (Referent){"E g", derived_mean_gradient(derived)->domain};
    case OF_MOMENT:
        return (Referent){
            "G", derived_moment_domain(derived, expr_add(model->dag, one, model->alpha))->domain};
    default:
        return (Referent){"E‖g‖²",
                          derived_moment_domain(derived, expr_add(model->dag, one, one))->domain};
    }
}

bool referent_of(Referent *referent, Ledger *ledger, const Statement *statement, size_t index)
{
    static const char keys[OF_SECOND_MOMENT + 1] = {0};
    Dag *dag = ledger_dag(ledger);
    if (statement->kind >= STATEMENT_CONDITION) {
        if (index >= MIN(statement->lhs.count, UINT8_MAX))
            return false;
        ExprList sides = EXPR_LIST(dag, statement->lhs.items[index], statement->rhs.items[index]);
        *referent = (Referent){
            "a side", derived_resolve(ledger_derived(ledger), sides, statement->domain)->domain};
        return true;
    }
    Source source = index < 2 ? sources[statement->kind][index] : OF_NOTHING;
    if (source == OF_NOTHING)
        return false;
    Referent **slot = (Referent **)ledger_memo(ledger, keys + source);
    if (!*slot)
        *(*slot = DAG_NEW(dag, Referent, 1)) = referent_from(ledger_derived(ledger), source);
    *referent = **slot;
    return true;
}

ExprList place_variables(const Model *model, const Statement *statement)
{
    g_autoptr(GPtrArray) variables = g_ptr_array_new();
    for (size_t i = 0; i < model->parameters.count; i++)
        array_push(variables, model->parameters.items[i]);
    for (size_t i = 0; i < statement->region.range_count; i++) {
        if (statement->region.ranges[i].variable->role == ROLE_SYMBOL)
            array_push_new(variables, statement->region.ranges[i].variable);
    }
    return list_of_array(model->dag, variables);
}

static Domain with_gap(Dag *dag, Domain domain, Expr larger, Expr smaller)
{
    if (!larger || !smaller)
        return domain;
    return domain_require(dag, domain,
                          (Requirement){expr_sub(dag, larger, smaller), SIGNS_NONNEGATIVE,
                                        FAILURE_UNKNOWN, "outside the region"});
}

Domain region_domain(const Model *model, Region region)
{
    Dag *dag = model->dag;
    Domain domain = {0};
    for (size_t i = 0; i < region.range_count; i++) {
        Range range = region.ranges[i];
        domain = with_gap(dag, with_gap(dag, domain, range.variable, range.lo), range.hi,
                          range.variable);
    }
    if (!region.radius)
        return domain;
    ExprList offset = point_along(dag, model->parameters, model->center, expr_integer(dag, -1));
    return with_gap(dag, domain, expr_power_si(dag, region.radius, 2),
                    expr_dot(dag, offset.items, offset.items, offset.count));
}

const Proof *nonexistence_proof(Dag *dag, const Rule *rule, ExprList hints, size_t referent,
                                size_t requirement)
{
    Proof *proof = proof_new(dag, rule->name, hints);
    proof_set_bytes(
        dag, proof,
        (uint8_t[]){(uint8_t)referent, (uint8_t)requirement, (uint8_t)(requirement >> 8)},
        PROOF_BYTES);
    return proof;
}

/* A requirement that is said to fail. */
typedef struct {
    Calculus *calculus;
    const char *referent;
    Requirement requirement;
    Domain needed; /* the region, and the earlier requirements whose failure would say nothing */
    ExprList variables, place, rest;
} Breach;

static bool read_breach(Breach *breach, Ledger *ledger, const Statement *statement,
                        const Proof *proof)
{
    const Model *model = ledger_model(ledger);
    Calculus *calculus = derived_calculus(ledger_derived(ledger));
    ExprList variables = place_variables(model, statement), hints = proof->hints;
    Referent referent;
    if (proof->byte_count != PROOF_BYTES || hints.count < variables.count ||
        !are_constants(calculus, hints, hints.count) ||
        !referent_of(&referent, ledger, statement, proof->bytes[0]))
        return false;
    size_t index = proof->bytes[1] | (size_t)proof->bytes[2] << 8;
    if (index >= referent.domain.count || referent.domain.items[index].failure == FAILURE_UNKNOWN)
        return false;
    *breach = (Breach){calculus,
                       referent.name,
                       referent.domain.items[index],
                       region_domain(model, statement->region),
                       variables,
                       {hints.items, variables.count},
                       {hints.items + variables.count, hints.count - variables.count}};
    for (size_t i = 0; i < index; i++) {
        if (referent.domain.items[i].failure == FAILURE_UNKNOWN)
            breach->needed = domain_require(model->dag, breach->needed, referent.domain.items[i]);
    }
    return true;
}

static bool holds_at(const Breach *breach, Domain domain, ExprList place)
{
    return domain_follows(
        breach->calculus, NULL,
        domain_substitute(breach->calculus->dag, domain, breach->variables, place));
}

static bool fails_surely(Calculus *calculus, Requirement requirement)
{
    return requirement.failure != FAILURE_UNKNOWN &&
           holds_given(calculus, NULL, requirement.value, SIGNS_ANY & ~requirement.signs);
}

/* Whether `value` is an outcome of positive mass, or lies inside the support of a density. */
static bool is_likely(Calculus *calculus, const Law *law, Expr value)
{
    Dag *dag = calculus->dag;
    const Expr *arguments = law->arguments.items;
    Support support = law->distribution->support(dag, arguments);
    Signs inside = law->distribution->discrete ? SIGNS_NONNEGATIVE : SIGNS_POSITIVE;
    return expr_is_rational(value) &&
           (!law->distribution->discrete || rational_is_integer(value->value)) &&
           (!support.lo || holds_given(calculus, NULL, expr_sub(dag, value, support.lo), inside)) &&
           (!support.hi || holds_given(calculus, NULL, expr_sub(dag, support.hi, value), inside)) &&
           (!law->distribution->discrete ||
            holds_given(calculus, NULL, law->distribution->density(dag, arguments, value),
                        SIGNS_POSITIVE));
}

/* Whether the requirement fails throughout a small box about these values of `inputs`. */
static bool fails_nearby(Calculus *calculus, Requirement requirement, ExprList inputs,
                         const GPtrArray *values)
{
    Interval *box = interval_vec_new(inputs.count);
    LOCAL_INTERVAL(range);
    interval_set_doubles(&range, -ldexp(1, -NEIGHBOURHOOD_BITS), ldexp(1, -NEIGHBOURHOOD_BITS));
    for (size_t i = 0; i < inputs.count; i++) {
        interval_set_fmpq(box + i, ((Expr)values->pdata[i])->value, PRECISION);
        interval_add(box + i, box + i, &range, PRECISION);
    }
    g_autoptr(Encloser) encloser =
        encloser_new(calculus->dag, calculus->laws, inputs, (ExprList){&requirement.value, 1});
    bool fails = encloser_run(encloser, &range, box, PRECISION) >= REGULARITY_DEFINED &&
                 !(interval_signs(&range) & requirement.signs);
    interval_vec_free(box, inputs.count);
    return fails;
}

/* The variables of an outcome of a finite law or a table, given its number; empty if it is null. */
static ExprList numbered_outcome(Calculus *calculus, const Law *law, Expr number)
{
    size_t count = law->kind == LAW_TABLE ? law->table->rows : law->probabilities.count;
    ulong index;
    if (count == 0 || !expr_is_rational(number) || !is_natural(&index, number->value, count - 1))
        return (ExprList){0};
    if (law->kind == LAW_TABLE)
        return table_row(calculus->dag, law->table, index);
    return holds_given(calculus, NULL, law->probabilities.items[index], SIGNS_POSITIVE)
               ? law_outcome(law, index)
               : (ExprList){0};
}

/* `choices` has one item for each law that the requirement uses: a value, or an outcome's number.
 * What is asked of each must hold whatever its ancestors are, and none may be another's. */
static bool fails_with_positive_probability(Calculus *calculus, Requirement requirement,
                                            ExprList choices)
{
    Dag *dag = calculus->dag;
    Expr whole = requirement.value;
    g_autoptr(GPtrArray) inputs = g_ptr_array_new(), values = g_ptr_array_new();
    size_t used = 0;
    for (const Law *law = calculus->laws.items; law < calculus->laws.items + calculus->laws.count;
         law++) {
        if (!calculus_uses(calculus, whole, law))
            continue;
        if (used == choices.count ||
            (law->kind != LAW_NAMED && calculus_sole_law(calculus, law->variables) != law))
            return false;
        Expr choice = choices.items[used++];
        ExprList outcome = law->kind != LAW_NAMED
                               ? numbered_outcome(calculus, law, choice)
                               : (ExprList){&choice, is_likely(calculus, law, choice)};
        if (outcome.count == 0)
            return false;
        if (law_has_density(law)) {
            array_push(inputs, law->variables.items[0]);
            array_push(values, choice);
        } else {
            requirement.value = expr_substitute(dag, requirement.value, law->variables, outcome);
        }
    }
    return inputs->len ? expr_is_valid(requirement.value) &&
                             fails_nearby(calculus, requirement, list_of_array(dag, inputs), values)
                       : fails_surely(calculus, requirement);
}

static bool fails_at_place(const Breach *breach)
{
    Calculus *calculus = breach->calculus;
    Requirement there = breach->requirement;
    there.value = expr_substitute(calculus->dag, there.value, breach->variables, breach->place);
    if (breach->rest.count > 0)
        return fails_with_positive_probability(calculus, there, breach->rest);
    Domain settled = domain_settle(calculus, NULL, (Domain){&there, 1});
    for (size_t i = 0; i < settled.count; i++) {
        if (fails_surely(calculus, settled.items[i]))
            return true;
    }
    return false;
}

static void conclude(Conclusion *conclusion, Ledger *ledger, const Statement *statement,
                     const Breach *breach, const char *where)
{
    Dag *dag = ledger_dag(ledger);
    size_t count = breach->calculus->parameters.count;
    const char *state = breach->requirement.failure == FAILURE_INFINITE    ? "is infinite"
                        : breach->requirement.failure == FAILURE_DIVERGENT ? "diverges"
                                                                           : "does not exist";
    const char *reason = breach->requirement.reason;
    refute_at(conclusion,
              breach->requirement.failure == FAILURE_INFINITE ||
                      g_str_has_prefix(reason, breach->referent)
                  ? reason
                  : dag_printf(dag, "%s %s %s: %s", breach->referent, state, where, reason),
              (ExprList){breach->place.items, count});
    conclusion->witness.extra =
        (ExprList){breach->place.items + count, breach->place.count - count};
    conclusion_add_step(conclusion, dag,
                        dag_printf(dag, "So %s %s there, and the statement needs it to be finite.",
                                   breach->referent, state));
    suggest_alpha(conclusion, ledger, statement);
}

static bool check_nonexistent(Conclusion *conclusion, Ledger *ledger, const Statement *statement,
                              const Proof *proof)
{
    Dag *dag = ledger_dag(ledger);
    Breach breach;
    if (!read_breach(&breach, ledger, statement, proof) ||
        !holds_at(&breach, breach.needed, breach.place) || !fails_at_place(&breach))
        return false;
    conclusion_add_step(
        conclusion, dag,
        dag_printf(dag, "At %s this fails%s: %s.", expr_list_text(dag, breach.place),
                   expr_has(breach.requirement.value, HAS_RANDOM) ? " with positive probability"
                                                                  : "",
                   breach.requirement.reason));
    conclude(conclusion, ledger, statement, &breach, "at this point");
    return true;
}

/* On the segment, which lies in the convex region, the value is continuous unless an earlier
 * requirement fails; either way the referent is not finite somewhere. */
static bool check_sign_change(Conclusion *conclusion, Ledger *ledger, const Statement *statement,
                              const Proof *proof)
{
    Dag *dag = ledger_dag(ledger);
    Breach breach;
    if (!read_breach(&breach, ledger, statement, proof) || breach.rest.count != breach.place.count)
        return false;
    Expr value = breach.requirement.value;
    if (breach.requirement.signs & SIGNS_ZERO ||
        expr_has(value, HAS_RANDOM | HAS_EXPECT | HAS_SWITCH) ||
        breach.needed.count != region_domain(ledger_model(ledger), statement->region).count ||
        !holds_at(&breach, breach.needed, breach.place) ||
        !holds_at(&breach, breach.needed, breach.rest) ||
        !holds_given(breach.calculus, NULL,
                     expr_substitute(dag, value, breach.variables, breach.place), SIGNS_NEGATIVE) ||
        !holds_given(breach.calculus, NULL,
                     expr_substitute(dag, value, breach.variables, breach.rest), SIGNS_POSITIVE))
        return false;
    conclusion_add_step(conclusion, dag,
                        dag_printf(dag,
                                   "%s is negative at %s and positive at %s, so it is 0 or "
                                   "undefined between them, and %s.",
                                   expr_text(dag, value), expr_list_text(dag, breach.place),
                                   expr_list_text(dag, breach.rest), breach.requirement.reason));
    conclude(conclusion, ledger, statement, &breach, "between these points");
    conclusion->witness.to = (ExprList){breach.rest.items, conclusion->witness.at.count};
    return true;
}

const Rule rule_nonexistent = {"nonexistent", check_nonexistent};
const Rule rule_sign_change = {"sign-change", check_sign_change};
