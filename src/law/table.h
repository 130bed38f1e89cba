/* Making tables of exact rows. */
#pragma once
#include "law/law.h"

/* Equally likely rows, of which every column is still to be set. The DAG owns it. */
Table *table_new(Dag *dag, size_t rows, size_t columns);

/* Takes `numerators`, one for each row, from _fmpz_vec_init or the like. */
void table_set_column(Table *table, size_t column, fmpz *numerators, const fmpz_t denominator);

/* The table of `outcomes`, one row after another; NULL unless all is rational, with short common
 * denominators. */
const Table *table_of_outcomes(Dag *dag, ExprList outcomes, ExprList probabilities);

Signs table_column_signs(const Table *table, size_t column);

/* Over equally likely rows. */
void table_column_moments(fmpq_t mean, fmpq_t variance, const Table *table, size_t column);
