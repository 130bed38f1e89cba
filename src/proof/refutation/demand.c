#include "expr/print.h"
#include "law/rows.h"
#include "proof/goal.h"
#include "proof/refutation/forms.h"

void demand_require(Demand *demand, Expr value, Signs signs)
{
    Requirement requirement = {value, signs, FAILURE_UNKNOWN, NULL};
    demand->domain = domain_require(ledger_dag(demand->ledger), demand->domain, requirement);
}

void demand_add_variable(Demand *demand, Expr variable)
{
    size_t count = demand->variables.count;
    Expr *variables = DAG_NEW(ledger_dag(demand->ledger), Expr, count + 1);
    for (size_t i = 0; i < count; i++)
        variables[i] = demand->variables.items[i];
    variables[count] = variable;
    demand->variables = (ExprList){variables, count + 1};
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
    for (const Requirement *each = domain.items; each < domain.items + domain.count; each++) {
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
    demand->smooth = goal->smooth;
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

static bool is_eigenvalue(Expr e) { return e->kind == EXPR_LAMBDA_MAX || e->kind == EXPR_SPECTRAL; }

/* An eigenvalue among the terms of `e`, with a weight of this sign; or NULL. */
static Expr eigenvalue_in(Dag *dag, Expr e, int sign)
{
    ExprParts terms = expr_terms(dag, e);
    for (size_t i = 0; i < terms.count; i++)
        if (is_eigenvalue(terms.items[i]) && fmpq_sgn(&terms.weights[i]) == sign)
            return terms.items[i];
    return NULL;
}

Expr demand_eigenvalue(const Demand *demand)
{
    Dag *dag = ledger_dag(demand->ledger);
    if (demand->relation == SIGNS_ZERO)
        return NULL;
    Expr found = eigenvalue_in(dag, demand->lhs, 1);
    for (size_t i = 0; !found && i < demand->terms.count; i++)
        found = eigenvalue_in(dag, demand->terms.items[i], -1);
    return found;
}

static Expr rayleigh_quotient(Dag *dag, Expr eigenvalue, ExprList v)
{
    g_autoptr(GPtrArray) terms = g_ptr_array_new();
    for (size_t i = 0; i < v.count; i++)
        for (size_t j = 0; !expr_is_zero(v.items[i]) && j < v.count; j++)
            g_ptr_array_add(terms, (void *)expr_mul(dag, expr_mul(dag, v.items[i], v.items[j]),
                                                    eigenvalue->operands[i * v.count + j]));
    Expr quotient = expr_div(dag, expr_sum(dag, (const Expr *)terms->pdata, NULL, terms->len),
                             expr_dot(dag, v.items, v.items, v.count));
    return eigenvalue->kind == EXPR_SPECTRAL ? expr_abs(dag, quotient) : quotient;
}

/* `e` with its term `from` lowered to `to`, if the weight of that term has this sign. */
static Expr lower_term(Dag *dag, Expr e, Expr from, Expr to, int sign)
{
    ExprParts terms = expr_terms(dag, e);
    for (size_t i = 0; i < terms.count; i++)
        if (terms.items[i] == from && fmpq_sgn(&terms.weights[i]) == sign)
            return expr_add(dag, e, expr_scale(dag, &terms.weights[i], expr_sub(dag, to, from)));
    return e;
}

const Demand *demand_in_direction(const Demand *demand, ExprList direction)
{
    Dag *dag = ledger_dag(demand->ledger);
    Expr eigenvalue = demand_eigenvalue(demand);
    if (!eigenvalue || direction.count != eigenvalue->index)
        return NULL;
    for (size_t i = 0; i < direction.count; i++)
        if (!expr_is_rational(direction.items[i]))
            return NULL;
    Expr quotient = rayleigh_quotient(dag, eigenvalue, direction);
    if (!expr_is_valid(quotient))
        return NULL;

    Demand *weaker = DAG_NEW(dag, Demand, 1);
    *weaker = *demand;
    Expr *terms = DAG_NEW(dag, Expr, demand->terms.count);
    for (size_t i = 0; i < demand->terms.count; i++)
        terms[i] = lower_term(dag, demand->terms.items[i], eigenvalue, quotient, -1);
    weaker->terms.items = terms;
    weaker->lhs = lower_term(dag, demand->lhs, eigenvalue, quotient, 1);
    if (weaker->lhs != demand->lhs && !demand->left)
        weaker->lhs_text = dag_printf(dag, "a lower bound on %s", demand->lhs_text);
    demand_justify(weaker, dag_printf(dag,
                                      "The extreme eigenvalue of the matrix M is bounded by "
                                      "vᵀMv/vᵀv, which stands for it below, with v = %s.",
                                      expr_list_text(dag, direction)));
    return weaker;
}
