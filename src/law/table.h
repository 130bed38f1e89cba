/* Making tables of exact rows, and reading their numerators. */
#pragma once
#include "law/law.h"

/* Equally likely rows, of which every column is still to be set. The DAG owns it. */
Table *table_new(Dag *dag, size_t rows, size_t columns);

/* Makes room for numerators of at most `bits` bits, each of which is then set once. NULL if memory
 * runs out. */
Numerators *table_start_column(Table *table, size_t column, size_t bits, const fmpz_t denominator);
void numerators_set(Numerators *numerators, size_t row, const fmpz_t value);

/* Reuse `value` in a loop: a long one then allocates only once. */
static inline void numerators_get(fmpz_t value, const Numerators *numerators, size_t row)
{
    if (numerators->width == 1)
        fmpz_set_si(value, (slong)numerators->words[row]);
    else
        fmpz_set_signed_ui_array(value, numerators->words + row * numerators->width,
                                 (slong)numerators->width);
}

/* The table of `outcomes`, one row after another; NULL unless all is rational, with short common
 * denominators. */
const Table *table_of_outcomes(Dag *dag, ExprList outcomes, ExprList probabilities);

/* Centres and scales a column of equally likely rows, so that it has mean 0 and variance 1 when
 * multiplied by the result, a square root that no rational cell could hold. NULL if the column is
 * constant, and EXPR_FAILED if memory runs out. */
Expr table_standardize(Dag *dag, Table *table, size_t column);
