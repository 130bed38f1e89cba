/* Refutations of statements about something that is undefined or infinite at a point. */
#include "calculus/requirement.h"
#include "expr/print.h"
#include "expr/transform.h"
#include "proof/regularity/chance.h"
#include "proof/regularity/regularity.h"

enum { PROOF_BYTES = 3 };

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
