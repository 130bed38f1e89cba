#include "calculus/requirement.h"
#include "calculus/pieces.h"
#include "calculus/terms.h"
#include "calculus/zeros.h"
#include "expr/transform.h"
#include "law/distribution.h"

enum { INSTANCES_LIMIT = 4096, DEGREE_LIMIT = 16, GUARDED_NODES_LIMIT = 40, CASES_DEPTH = 12 };

typedef struct {
    Calculus *calculus;
    const Assumption *known;
    GArray *kept; /* of Requirement */
    int work;
} Settlement;

static void settle(Settlement *settlement, Requirement requirement);

static void settle_value(Settlement *settlement, Requirement requirement, Expr value, Signs signs)
{
    requirement.value = value;
    requirement.signs = signs;
    settle(settlement, requirement);
}

static bool settle_outcomes(Settlement *settlement, Requirement requirement, const Law *law)
{
    Dag *dag = settlement->calculus->dag;
    settlement->work -= (int)law->probabilities.count;
    for (size_t i = 0; settlement->work >= 0 && i < law->probabilities.count; i++) {
        Requirement instance = requirement;
        instance.value =
            expr_substitute(dag, requirement.value, law->variables, law_outcome(law, i));
        Expr probability = law->probabilities.items[i];
        Domain guarded = {&instance, 1};
        if (!holds_given(settlement->calculus, NULL, probability, SIGNS_POSITIVE))
            guarded = domain_in_branch(dag, guarded, probability, SIGNS_POSITIVE);
        if (guarded.count > 0)
            settle(settlement, guarded.items[0]);
    }
    return settlement->work >= 0;
}

/* A polynomial in a variable with a density is almost surely 0 only if its coefficients are. */
static bool settle_coefficients(Settlement *settlement, Requirement requirement, const Law *law)
{
    Expr c[DEGREE_LIMIT + 1];
    if (!terms_polynomial(c, settlement->calculus->dag, requirement.value, law->variables.items[0],
                          DEGREE_LIMIT))
        return false;
    for (size_t k = 0; k <= DEGREE_LIMIT; k++)
        settle_value(settlement, requirement, c[k], SIGNS_ZERO);
    return true;
}

/* a z + b has one sign on the support only if it has it, weakly, at or towards both ends. It then
 * has it strictly inside unless it is 0 throughout. */
static bool settle_ends(Settlement *settlement, Requirement requirement, const Law *law)
{
    Dag *dag = settlement->calculus->dag;
    Expr c[2];
    if (!terms_polynomial(c, dag, requirement.value, law->variables.items[0], 1))
        return false;
    Support support = law_support(dag, law);
    Expr ends[] = {support.lo ? expr_add(dag, c[0], expr_mul(dag, c[1], support.lo))
                              : expr_neg(dag, c[1]),
                   support.hi ? expr_add(dag, c[0], expr_mul(dag, c[1], support.hi)) : c[1]};
    for (size_t i = 0; i < 2; i++)
        settle_value(settlement, requirement, ends[i], requirement.signs | SIGNS_ZERO);
    Expr total = support.lo || support.hi ? expr_add(dag, ends[0], ends[1]) : c[0];
    settle_value(settlement, requirement, total, requirement.signs);
    /* A bound on 1/value needs the ends too. */
    requirement.failure = FAILURE_UNKNOWN;
    for (size_t i = 0; support.lo && support.hi && i < 2; i++) {
        if (expr_has(ends[i], HAS_PARAMETER))
            settle_value(settlement, requirement, ends[i], requirement.signs);
    }
    return true;
}

/* Of a count with infinitely many outcomes, tries 0 and the root of an affine value. True if the
 * requirement is shown to fail there, at every point. */
static bool settle_by_failure(Settlement *settlement, Requirement requirement, const Law *law)
{
    Calculus *calculus = settlement->calculus;
    Dag *dag = calculus->dag;
    Expr z = law->variables.items[0], c[2], outcome = expr_integer(dag, 0);
    if (terms_polynomial(c, dag, requirement.value, z, 1) && requirement.signs == SIGNS_NONZERO)
        outcome = affine_root(dag, c);
    if (!expr_is_integer(outcome) || outcome->signs == SIGNS_NEGATIVE ||
        !holds_given(calculus, NULL, law_density(dag, law, outcome), SIGNS_POSITIVE))
        return false;
    requirement.value = expr_replace(dag, requirement.value, z, outcome);
    if (!holds_given(calculus, NULL, requirement.value, SIGNS_ANY & ~requirement.signs))
        return false;
    settle(settlement, requirement);
    return true;
}

static bool settle_random(Settlement *settlement, Requirement requirement)
{
    Calculus *calculus = settlement->calculus;
    for (size_t i = calculus->laws.count; i-- > 0;) {
        const Law *law = calculus->laws.items + i;
        if (!calculus_is_innermost(calculus, requirement.value, law))
            continue;
        if (law->kind == LAW_FINITE && settle_outcomes(settlement, requirement, law))
            return true;
        if (law->kind == LAW_NAMED && law->distribution->discrete &&
            law->distribution->tail != TAIL_BOUNDED &&
            settle_by_failure(settlement, requirement, law))
            return true;
        if (!law_has_density(law) || requirement.signs == SIGNS_NONZERO || --settlement->work < 0)
            continue;
        if (requirement.signs == SIGNS_ZERO ? settle_coefficients(settlement, requirement, law)
                                            : settle_ends(settlement, requirement, law))
            return true;
    }
    return false;
}

static bool holds(const Settlement *settlement, Requirement requirement)
{
    Calculus *calculus = settlement->calculus;
    Expr value = requirement.value;
    if (!expr_is_valid(value))
        return false;
    Signs signs = signs_within(value->signs, requirement.signs)
                      ? value->signs
                      : signs_given(calculus, settlement->known, value);
    if (signs_within(signs, requirement.signs))
        return true;
    if (!signs_within(signs, requirement.signs | SIGNS_ZERO))
        return false;
    if (!calculus_is_finitely_valued(calculus, value) &&
        is_almost_surely_nonzero(calculus, settlement->known, value))
        return true;
    /* A guard may keep a branch from its zeros: 1 is then 0 wherever the value is. */
    return value->kind == EXPR_SELECT && is_small(value, GUARDED_NODES_LIMIT) &&
           pieces_vanishes_on(calculus, settlement->known, expr_integer(calculus->dag, 1), value);
}

/* Almost surely equal to `value`: a branch that has probability 0 repeats another one. */
static Expr without_null_branch(const Settlement *settlement, Expr value)
{
    Calculus *calculus = settlement->calculus;
    if (value->kind != EXPR_SELECT || calculus_is_finitely_valued(calculus, value->operands[0]) ||
        !is_almost_surely_nonzero(calculus, settlement->known, value->operands[0]))
        return value;
    const Expr *parts = value->operands;
    return expr_select(calculus->dag, parts[0], parts[1],
                       parts[parts[0]->signs & SIGNS_POSITIVE ? 3 : 1], parts[3]);
}

static void settle(Settlement *settlement, Requirement requirement)
{
    requirement.value = without_null_branch(settlement, requirement.value);
    if (holds(settlement, requirement) ||
        (expr_has(requirement.value, HAS_RANDOM) && settle_random(settlement, requirement)))
        return;
    g_array_append_val(settlement->kept, requirement);
    settlement->known =
        assume(settlement->calculus, settlement->known, requirement.value, requirement.signs);
}

Domain domain_settle(Calculus *calculus, const Assumption *known, Domain domain)
{
    g_autoptr(GArray) kept = g_array_new(false, false, sizeof(Requirement));
    Settlement settlement = {calculus, known, kept, INSTANCES_LIMIT};
    for (size_t i = 0; i < domain.count; i++)
        settle(&settlement, domain.items[i]);
    return domain_join(calculus->dag, (Domain){0},
                       (Domain){(const Requirement *)kept->data, kept->len});
}

bool domain_follows(Calculus *calculus, const Assumption *known, Domain domain)
{
    return domain_settle(calculus, known, domain).count == 0;
}

/* `known` where `test` has the single sign `sign`, with the facts that this branch guards. */
static const Assumption *assume_branch(Calculus *calculus, const Assumption *known, Expr test,
                                       Signs sign)
{
    const Assumption *inside = assume(calculus, known, test, sign);
    for (const Assumption *fact = known; fact; fact = fact->next) {
        if (fact->value->kind == EXPR_SELECT && fact->value->operands[0] == test)
            inside = assume(calculus, inside, pieces_take(calculus->dag, fact->value, test, sign),
                            fact->signs);
    }
    return inside;
}

static bool follows_to_depth(Calculus *calculus, const Assumption *known, Requirement requirement,
                             unsigned depth)
{
    if (domain_follows(calculus, known, (Domain){&requirement, 1}))
        return true;
    Expr select = requirement.value;
    if (select->kind != EXPR_SELECT || depth == 0)
        return false;
    Expr test = select->operands[0];
    Signs possible = signs_given(calculus, known, test);
    for (unsigned i = 0; i < 3; i++) {
        requirement.value = select->operands[i + 1];
        if (possible & 1U << i &&
            !follows_to_depth(calculus, assume_branch(calculus, known, test, 1U << i), requirement,
                              depth - 1))
            return false;
    }
    return true;
}

bool follows_by_cases(Calculus *calculus, const Assumption *known, Requirement requirement)
{
    return follows_to_depth(calculus, known, requirement, CASES_DEPTH);
}

Domain domain_lost(Calculus *calculus, const Assumption *known, Expr source, Expr result)
{
    Dag *dag = calculus->dag;
    Domain lost = {0};
    Domain needed = result == source || !expr_is_valid(result) ? lost : domain_of(dag, result);
    if (needed.count == 0)
        return lost;
    Domain given = domain_of(dag, source);
    known = assume_domain(calculus, known, domain_settle(calculus, known, given));
    Domain all = domain_join(dag, given, needed);
    for (size_t i = given.count; i < all.count; i++) {
        if (!follows_by_cases(calculus, known, all.items[i]))
            lost = domain_require(dag, lost, all.items[i]);
    }
    return lost;
}

Domain domain_reread(Dag *dag, Domain domain, Failure from, Failure to)
{
    Requirement *items = DAG_NEW(dag, Requirement, domain.count);
    for (size_t i = 0; i < domain.count; i++) {
        items[i] = domain.items[i];
        if (items[i].failure == from ||
            (items[i].failure == FAILURE_DIVERGENT && from == FAILURE_INFINITE))
            items[i].failure = to;
    }
    return (Domain){items, domain.count};
}
