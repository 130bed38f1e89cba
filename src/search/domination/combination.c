/* Linear combinations of bounded sums, found by linear programming. */
#include "search/domination/relations.h"

#include "algebra/simplex.h"
#include "proof/domination/terms.h"

enum { CELLS_PER_UNIT = 32, PROGRAM_SHARE = 20 /* percent of the work */ };

/* The rows, multiplied out, and their terms that are not yet known to grow as slowly as they do. */
typedef struct {
    CaseSearch *search;
    ExprList rows;
    Expr *expanded;
    Majorant bound;
    GPtrArray *large;
} System;

static bool is_large(const System *system, Expr term)
{
    return majorant_is_slower(system->bound, growth_size(system->search->calculus.growth, term));
}

/* 1 or -1, or 0 if it may have either sign. */
static slong sign_of(const System *system, Expr term)
{
    Signs signs = cell_signs(system->search->calculus.cell, term);
    return signs_within(signs, SIGNS_NONNEGATIVE) - signs_within(signs, SIGNS_NONPOSITIVE);
}

/* One equation for each large term. Columns: each row's multiplier as a difference of two numbers
 * >= 0, and then how much is left of each term, which can only be of its own sign. */
static void fill(fmpq_mat_t tableau, const System *system, guint target)
{
    const slong rows = (slong)system->rows.count, terms = system->large->len;
    for (slong i = 0; i < rows; i++) {
        ExprParts parts = expr_terms(system->search->dag, system->expanded[i]);
        for (size_t k = 0; k < parts.count; k++) {
            guint term = 0;
            if (!g_ptr_array_find(system->large, parts.items[k], &term))
                continue;
            fmpq_set(fmpq_mat_entry(tableau, term, 2 * i), parts.weights + k);
            fmpq_neg(fmpq_mat_entry(tableau, term, 2 * i + 1), parts.weights + k);
        }
        fmpq_one(fmpq_mat_entry(tableau, terms, 2 * i));
        fmpq_one(fmpq_mat_entry(tableau, terms, 2 * i + 1));
    }
    for (slong j = 0; j < terms; j++) {
        slong sign = sign_of(system, system->large->pdata[j]);
        fmpq_set_si(fmpq_mat_entry(tableau, j, 2 * rows + j), -sign, 1);
        if (j == target)
            fmpq_set_si(fmpq_mat_entry(tableau, j, 2 * rows + terms), sign ? sign : 1, 1);
    }
}

/* A target of unknown sign is bounded through its square. */
static void offer_solution(const System *system, const fmpq *solution, Expr target)
{
    Dag *dag = system->search->dag;
    Expr factor = sign_of(system, target) ? expr_integer(dag, 1) : target;
    Expr *wholes = DAG_NEW(dag, Expr, system->rows.count), sum = expr_integer(dag, 0);
    size_t count = 0;
    LOCAL_FMPQ(multiplier);
    for (size_t i = 0; i < system->rows.count; i++) {
        fmpq_sub(multiplier, solution + 2 * i, solution + 2 * i + 1);
        if (fmpq_is_zero(multiplier))
            continue;
        wholes[count++] = expr_scale(dag, multiplier, system->rows.items[i]);
        sum = expr_add(dag, sum, expr_scale(dag, multiplier, system->expanded[i]));
    }
    offer_relation(system->search, relation_terms(dag, (ExprList){wholes, count}, sum, factor),
                   NULL);
}

static void isolate(const System *system, guint target, Budget *budget)
{
    const slong terms = system->large->len, columns = 2 * (slong)system->rows.count + terms;
    if (!budget_spend(budget, terms * columns / CELLS_PER_UNIT))
        return;
    fmpq_mat_t tableau;
    fmpq_mat_init(tableau, terms + 1, columns + 1);
    fmpq *solution = _fmpq_vec_init(columns);
    fill(tableau, system, target);
    if (simplex_minimise(solution, tableau, budget))
        offer_solution(system, solution, system->large->pdata[target]);
    _fmpq_vec_clear(solution, columns);
    fmpq_mat_clear(tableau);
}

void offer_combinations(CaseSearch *search, ExprList rows)
{
    Dag *dag = search->dag;
    g_autoptr(GPtrArray) large = g_ptr_array_new();
    System system = {search, rows, DAG_NEW(dag, Expr, rows.count + 1),
                     majorant_constant(dag, expr_integer(dag, 0)), large};
    for (size_t i = 0; i < rows.count; i++)
        system.bound =
            majorant_max(dag, system.bound, growth_size(search->calculus.growth, rows.items[i]));
    for (size_t i = 0; i < rows.count && budget_spend(search->budget, large->len); i++) {
        system.expanded[i] = expand_in_case(search, rows.items[i]);
        ExprParts parts = expr_terms(dag, system.expanded[i]);
        for (size_t k = 0; k < parts.count; k++)
            if (!g_ptr_array_find(large, parts.items[k], NULL) && is_large(&system, parts.items[k]))
                g_ptr_array_add(large, (gpointer)parts.items[k]);
    }
    Budget part = budget_borrow(search->budget, PROGRAM_SHARE);
    for (guint j = 0; j < large->len && budget_spend(&part, 1); j++)
        if (is_large(&system, large->pdata[j]))
            isolate(&system, j, &part);
    budget_return(search->budget, &part);
}
