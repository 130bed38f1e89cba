/* What each statement speaks of. */
#include "calculus/requirement.h"
#include "proof/regularity/chance.h"
#include "proof/regularity/regularity.h"

enum { MOST_SOURCES = 2 };

typedef enum { OF_NOTHING, OF_OBJECTIVE, OF_MEAN_GRADIENT, OF_MOMENT, OF_SECOND_MOMENT } Source;

static const Source sources[STATEMENT_CONDITION][MOST_SOURCES] = {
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
    Source source = index < MOST_SOURCES ? sources[statement->kind][index] : OF_NOTHING;
    if (source == OF_NOTHING)
        return false;
    Referent **slot = (Referent **)ledger_memo(ledger, keys + source);
    if (!*slot) {
        *slot = DAG_NEW(dag, Referent, 1);
        **slot = referent_from(ledger_derived(ledger), source);
    }
    *referent = **slot;
    return true;
}

bool second_moment_is_infinite(Ledger *ledger, ExprList point)
{
    Calculus *calculus = derived_calculus(ledger_derived(ledger));
    Domain domain = referent_from(ledger_derived(ledger), OF_SECOND_MOMENT).domain;
    domain = domain_substitute(calculus->dag, domain, calculus->parameters, point);
    for (size_t i = 0; i < domain.count; i++)
        if (!domain_follows(calculus, NULL, (Domain){&domain.items[i], 1}))
            return domain.items[i].failure == FAILURE_INFINITE &&
                   fails_surely(calculus, domain.items[i]);
    return false;
}
