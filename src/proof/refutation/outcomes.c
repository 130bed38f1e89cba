/* What holds almost surely holds at each outcome of positive probability. Where there is a density,
 * its non-strict form holds at each point inside the support at which both sides are continuous. */
#include "expr/primitive.h"
#include "expr/print.h"
#include "expr/transform.h"
#include "law/distribution.h"
#include "law/rows.h"
#include "proof/refutation/forms.h"

/* Everything that the demand compares, and its requirements. */
static ExprList parts_of(const Demand *demand)
{
    size_t count = 0, size = 3 + demand->terms.count + demand->domain.count;
    Expr *parts = DAG_NEW(ledger_dag(demand->ledger), Expr, size);
    parts[count++] = demand->lhs;
    parts[count++] = demand->left;
    parts[count++] = demand->right;
    for (size_t i = 0; i < demand->terms.count; i++)
        parts[count++] = demand->terms.items[i];
    for (size_t i = 0; i < demand->domain.count; i++)
        parts[count++] = demand->domain.items[i].value;
    return (ExprList){parts, count};
}

static bool involves(const Demand *demand, const Law *law)
{
    ExprList parts = parts_of(demand);
    for (size_t i = 0; i < parts.count; i++)
        if (expr_depends_on_any(parts.items[i], law->variables))
            return true;
    return false;
}

static void substitute(Demand *demand, ExprList from, ExprList to)
{
    Dag *dag = ledger_dag(demand->ledger);
    demand->lhs = expr_substitute(dag, demand->lhs, from, to);
    demand->left = expr_substitute(dag, demand->left, from, to);
    demand->right = expr_substitute(dag, demand->right, from, to);
    demand->terms = expr_substitute_all(dag, demand->terms, from, to);
    demand->domain = domain_substitute(dag, demand->domain, from, to);
    const char *outcome =
        dag_printf(dag, "%s = %s", expr_list_text(dag, from), expr_list_text(dag, to));
    demand->outcome =
        demand->outcome ? dag_printf(dag, "%s, %s", outcome, demand->outcome) : outcome;
    demand_justify(demand, dag_printf(dag, "The outcome %s has positive probability.", outcome));
}

/* Takes one digit, in the base `count`, off `choice`. */
static size_t choose(size_t *choice, size_t count)
{
    size_t digit = *choice % count;
    *choice /= count;
    return digit;
}

static void fix_finite(Demand *demand, const Law *law, size_t *choice)
{
    size_t outcome = choose(choice, law->probabilities.count);
    demand_require(demand, law->probabilities.items[outcome], SIGNS_POSITIVE);
    substitute(demand, law->variables, law_outcome(law, outcome));
}

static void fix_row(Demand *demand, const Law *law, size_t *choice)
{
    Dag *dag = ledger_dag(demand->ledger);
    substitute(demand, law->variables,
               table_row(dag, law->table, choose(choice, law->table->rows)));
}

/* A strict violation then lasts through a neighbourhood of z. */
static void require_continuity(Demand *demand, Expr z)
{
    g_autoptr(GPtrArray) nodes = expr_nodes(parts_of(demand), expr_is_expectation);
    for (guint i = 0; i < nodes->len; i++) {
        Expr node = nodes->pdata[i];
        if (node->kind == EXPR_SELECT && expr_depends_on(node->operands[0], z))
            demand_require(demand, node->operands[0], SIGNS_NONZERO);
    }
    Domain closed = demand->domain;
    for (size_t i = 0; i < closed.count; i++)
        if (closed.items[i].signs != SIGNS_ANY && expr_depends_on(closed.items[i].value, z))
            demand_require(demand, closed.items[i].value, closed.items[i].signs & SIGNS_NONZERO);
    demand->relation |= SIGNS_ZERO;
}

static void add_named(Demand *demand, const Law *law)
{
    Dag *dag = ledger_dag(demand->ledger);
    const Distribution *distribution = law->distribution;
    Expr z = law->variables.items[0];
    Signs inside = distribution->discrete ? SIGNS_NONNEGATIVE : SIGNS_POSITIVE;
    if (distribution->discrete) {
        Expr turns = expr_mul(dag, expr_add(dag, z, z), expr_pi(dag));
        demand_require(demand,
                       expr_sub(dag, expr_apply(dag, PRIMITIVE(COS), turns), expr_integer(dag, 1)),
                       SIGNS_ZERO);
        demand->discrete = true;
    } else {
        require_continuity(demand, z);
    }

    Support support = distribution->support(dag, law->arguments.items);
    if (support.lo)
        demand_require(demand, expr_sub(dag, z, support.lo), inside);
    if (support.hi)
        demand_require(demand, expr_sub(dag, support.hi, z), inside);
    demand_require(demand, distribution->density(dag, law->arguments.items, z), SIGNS_POSITIVE);
    demand->variables = expr_list_join(dag, demand->variables, law->variables);
}

/* Later laws come first, as they may bring in the variables of earlier ones. */
bool demand_fix_outcomes(Demand *demand, size_t choice)
{
    Laws laws = ledger_model(demand->ledger)->laws;
    for (size_t i = laws.count; i-- > 0;) {
        const Law *law = &laws.items[i];
        if (!involves(demand, law))
            continue;
        if (law->kind == LAW_MOMENTS)
            return false;
        if (law->kind == LAW_NAMED)
            add_named(demand, law);
        else if (law->kind == LAW_TABLE)
            fix_row(demand, law, &choice);
        else
            fix_finite(demand, law, &choice);
    }
    return choice == 0;
}
