/* The dual simplex method. Each row starts with an artificial basic variable that must be 0, and
 * costs >= 0 make that basis dual feasible, so there is no first phase. */
#include "algebra/simplex.h"

enum { ARTIFICIAL = -1, OPERATIONS_PER_UNIT = 8 };

typedef struct {
    fmpq_mat_struct *cells;
    slong rows, columns; /* without the costs and the right side */
    slong *basis;
} Tableau;

static fmpq *cell(const Tableau *t, slong row, slong column)
{
    return fmpq_mat_entry(t->cells, row, column);
}

/* The infeasible row with the least basic variable (Bland's rule, against cycling), or -1. */
static slong leaving_row(const Tableau *t)
{
    slong best = -1;
    for (slong i = 0; i < t->rows; i++) {
        int sign = fmpq_sgn(cell(t, i, t->columns));
        bool infeasible = t->basis[i] == ARTIFICIAL ? sign != 0 : sign < 0;
        if (infeasible && (best < 0 || t->basis[i] < t->basis[best]))
            best = i;
    }
    return best;
}

/* The column that repairs `row` and keeps every reduced cost >= 0, or -1. */
static slong entering_column(const Tableau *t, slong row)
{
    LOCAL_FMPQ(ratio);
    LOCAL_FMPQ(least);
    slong best = -1;
    for (slong j = 0; j < t->columns; j++) {
        if (fmpq_sgn(cell(t, row, j)) != fmpq_sgn(cell(t, row, t->columns)))
            continue;
        fmpq_div(ratio, cell(t, t->rows, j), cell(t, row, j));
        fmpq_abs(ratio, ratio);
        if (best < 0 || fmpq_cmp(ratio, least) < 0) {
            best = j;
            fmpq_swap(least, ratio);
        }
    }
    return best;
}

/* Returns the work done. */
static int64_t pivot(Tableau *t, slong row, slong column)
{
    LOCAL_FMPQ(factor);
    int64_t operations = t->rows + t->columns;
    fmpq_inv(factor, cell(t, row, column));
    for (slong j = 0; j <= t->columns; j++)
        if (!fmpq_is_zero(cell(t, row, j)))
            fmpq_mul(cell(t, row, j), cell(t, row, j), factor);
    for (slong i = 0; i <= t->rows; i++) {
        if (i == row || fmpq_is_zero(cell(t, i, column)))
            continue;
        fmpq_set(factor, cell(t, i, column));
        for (slong j = 0; j <= t->columns; j++) {
            if (fmpq_is_zero(cell(t, row, j)))
                continue;
            fmpq_submul(cell(t, i, j), factor, cell(t, row, j));
            operations += 1 + (int64_t)fmpq_height_bits(cell(t, i, j)) / 16;
        }
    }
    t->basis[row] = column;
    return 1 + operations / OPERATIONS_PER_UNIT;
}

bool simplex_minimise(fmpq *solution, fmpq_mat_t tableau, Budget *budget)
{
    g_autofree slong *basis = g_new(slong, (size_t)fmpq_mat_nrows(tableau));
    Tableau t = {tableau, fmpq_mat_nrows(tableau) - 1, fmpq_mat_ncols(tableau) - 1, basis};
    for (slong i = 0; i < t.rows; i++)
        basis[i] = ARTIFICIAL;

    for (slong row = leaving_row(&t); row >= 0; row = leaving_row(&t)) {
        slong column = entering_column(&t, row);
        if (column < 0 || !budget_spend(budget, pivot(&t, row, column)))
            return false;
    }
    for (slong j = 0; j < t.columns; j++)
        fmpq_zero(solution + j);
    for (slong i = 0; i < t.rows; i++)
        if (basis[i] != ARTIFICIAL)
            fmpq_set(solution + basis[i], cell(&t, i, t.columns));
    return true;
}
