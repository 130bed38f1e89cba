#include "search/inequality/system.h"

ExprList basic_solution(Dag *dag, fmpq_mat_t system)
{
    slong count = fmpq_mat_ncols(system) - 1, rank = fmpq_mat_rref(system, system);
    Expr *solution = DAG_NEW(dag, Expr, (size_t)count);
    for (slong row = 0, column = 0; column < count; column++) {
        bool is_pivot = row < rank && !fmpq_is_zero(fmpq_mat_entry(system, row, column));
        solution[column] = is_pivot ? expr_rational(dag, fmpq_mat_entry(system, row++, count))
                                    : expr_integer(dag, 0);
    }
    return (ExprList){solution, (size_t)count};
}
