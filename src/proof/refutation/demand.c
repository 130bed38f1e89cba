
#include "law/rows.h"
#include "proof/goal.h"
#include "proof/refutation/forms.h"

void demand_require(Demand *demand, Expr value, Signs signs)
{
    Requirement requirement = {value, signs, FAILURE_UNKNOWN, NULL};
    demand->domain = domain_require(ledger_dag(demand->ledger), demand->domain, requirement);
}

void demand_justify(Demand *demand, const char *step)
{
    size_t count = 0;
    while (demand->justification[count])
        count++;
    const char **steps = DAG_NEW(ledger_dag(demand->ledger), const char *, count + 2);
    for (size_t i = 0; i < count; i++)
        steps[i] = demand->justification[i];
    steps[count] = step;
    demand->justification = steps;
}

/* A chance below which an event that depends on `e` is impossible: 0 unless `e` is a function of
 * one table's row. */
static Expr least_chance(Dag *dag, Laws laws, Expr e)
{
    const Law *law = laws_table_of(dag, laws, e);
    if (!law)
        return expr_integer(dag, 0);
    const Table *table = law->table;
    if (!table->weights)
        return expr_fraction(dag, 1, 2 * table->rows);
    const fmpq *least = table->weights;
    for (size_t row = 1; row < table->rows; row++)
        least = fmpq_cmp(&table->weights[row], least) < 0 ? &table->weights[row] : least;
    return expr_scale(dag, least, expr_fraction(dag, 1, 2));
}

void demand_require_all(Demand *demand, Domain domain)
{
    const Model *model = ledger_model(demand->ledger);
    Dag *dag = model->dag;
    for (size_t i = 0; i < domain.count; i++) {
        const Requirement *each = &domain.items[i];
        if (!expr_has(each->value, HAS_RANDOM)) {
            demand->domain = domain_require(dag, demand->domain, *each);
            continue;
        }
        Expr fails =
            expr_if(dag, each->value, each->signs, expr_integer(dag, 0), expr_integer(dag, 1));
        Expr least = least_chance(dag, model->laws, each->value);
        demand_require(demand, expr_sub(dag, expr_expect(dag, fails), least), SIGNS_NONPOSITIVE);
    }
}

bool demand_adopt_goal(Demand *demand, const Statement *statement, size_t component)
{
    size_t count;
    const Goal *goals = goals_of(demand->ledger, statement, &count);
    if (component >= count || goals[component].obstacle)
        return false;
    const Goal *goal = &goals[component];
    demand->lhs = goal->lhs;
    demand->terms = goal->terms;
    demand->names = goal->names;
    demand->relation = goal->relation;

    demand_require_all(demand, goal->domain);
    if (goal->off_switches)
        demand_require_all(demand, goal->switches);
    return true;
}

size_t demand_count(Ledger *ledger, const Statement *statement)
{
    size_t count = statement->kind >= STATEMENT_CONDITION ? own_demand_count(ledger, statement)
                                                          : built_in_demand_count(statement->kind);
    return MIN(count, UINT16_MAX);
}

const Demand *demand_of(Ledger *ledger, const Statement *statement, size_t index)
{
    static const char *const no_steps[] = {NULL};
    if (index >= demand_count(ledger, statement))
        return NULL;
    Demand *demand = DAG_NEW(ledger_dag(ledger), Demand, 1);
    *demand = (Demand){
        .ledger = ledger,
        .statement = statement,
        .index = (uint16_t)index,
        .variables = ledger_model(ledger)->parameters,
        .relation = SIGNS_NONPOSITIVE,
        .justification = no_steps,
    };
    bool formed = statement->kind >= STATEMENT_CONDITION ? form_own_demand(demand, index)
                                                         : form_built_in_demand(demand, index);
    return formed && expr_is_valid(demand->lhs) ? demand : NULL;
}
