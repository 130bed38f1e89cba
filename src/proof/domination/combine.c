/* An exact linear program, with one equation for each summand that occurs. */
#include "proof/domination/combine.h"

#include "algebra/simplex.h"
#include "proof/domination/constant.h"
#include "proof/domination/known.h"

enum { PROGRAM_WORK = 200000, CELLS_PER_UNIT = 4 };

/* Row 0 is for the constant terms. */
static slong row_of(GHashTable *rows, Expr summand)
{
    if (!g_hash_table_contains(rows, summand))
        g_hash_table_insert(rows, (gpointer)summand, GUINT_TO_POINTER(g_hash_table_size(rows) + 1));
    return GPOINTER_TO_UINT(g_hash_table_lookup(rows, summand));
}

/* Multipliers >= 0 by which all columns but the last sum to the last; those of the first `costly`
 * are as small as they can be. NULL if there are none. */
static const Expr *solve(Dag *dag, ExprList columns, size_t costly, Budget *budget)
{
    g_autoptr(GHashTable) rows = g_hash_table_new(NULL, NULL);
    g_autofree ExprParts *parts = g_new(ExprParts, columns.count);
    for (size_t j = 0; j < columns.count; j++) {
        parts[j] = expr_terms(dag, columns.items[j]);
        for (size_t k = 0; k < parts[j].count; k++)
            row_of(rows, parts[j].items[k]);
    }
    const slong height = g_hash_table_size(rows) + 1, width = (slong)columns.count;
    if (!budget_spend(budget, height * width / CELLS_PER_UNIT))
        return NULL;
    fmpq_mat_t tableau;
    fmpq_mat_init(tableau, height + 1, width);
    for (slong j = 0; j < width; j++) {
        fmpq_set(fmpq_mat_entry(tableau, 0, j), parts[j].constant);
        for (size_t k = 0; k < parts[j].count; k++)
            fmpq_set(fmpq_mat_entry(tableau, row_of(rows, parts[j].items[k]), j),
                     parts[j].weights + k);
        fmpq_set_si(fmpq_mat_entry(tableau, height, j), (size_t)j < costly, 1);
    }
    fmpq *solution = _fmpq_vec_init(width);
    size_t count = simplex_minimise(solution, tableau, budget) ? columns.count - 1 : 0;
    Expr *multipliers = DAG_NEW(dag, Expr, columns.count);
    for (size_t j = 0; j < count; j++)
        multipliers[j] = expr_rational(dag, solution + j);
    _fmpq_vec_clear(solution, width);
    fmpq_mat_clear(tableau);
    return count > 0 ? multipliers : NULL;
}

const Expr *combine_known(Ledger *ledger, const Problem *problem, Conclusion *account)
{
    Dag *dag = ledger_dag(ledger);
    if (!expr_is_valid(expr_sum(dag, problem->terms.items, NULL, problem->terms.count)) ||
        !expr_is_valid(problem->lhs) || expr_has(problem->lhs, HAS_RANDOM))
        return NULL;
    size_t count = 0, first = problem->terms.count;
    const Known *known = known_inequalities(ledger, &count);
    Expr *others = DAG_NEW(dag, Expr, count + 1);
    for (size_t i = 0; i < count; i++)
        others[i] = known[i].excess;
    others[count] = problem->lhs;
    const Expr *multipliers =
        solve(dag, expr_list_join(dag, problem->terms, (ExprList){others, count + 1}), first,
              &(Budget){PROGRAM_WORK, problem->scope.deadline});
    if (!constants_are_admissible(multipliers, first + count))
        return NULL;
    for (size_t i = 0; account && i < count; i++)
        if (known[i].text && !expr_is_zero(multipliers[first + i]))
            conclusion_add_step(account, dag, dag_printf(dag, "Known: %s.", known[i].text));
    return multipliers;
}

const Expr *check_known(Ledger *ledger, const Problem *problem, const Proof *proof,
                        Conclusion *account)
{
    ExprList constants = proof->hints;
    if (constants.count != problem->terms.count ||
        (constants.count > 0 && !constants_are_admissible(constants.items, constants.count)))
        return NULL;
    Problem claim = *problem;
    claim.lhs = problem_excess(problem, constants.items);
    claim.terms.count = 0;
    const Expr *multipliers = combine_known(ledger, &claim, account);
    if (!multipliers)
        return NULL;
    conclusion_add_step(account, ledger_dag(ledger),
                        "The inequality is a sum of nonnegative multiples of these.");
    return constants.count > 0 ? constants.items : multipliers; /* a claim has none to read */
}
