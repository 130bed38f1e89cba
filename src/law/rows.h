/* Exact access to the rows of a table. */
#pragma once
#include "law/law.h"

void table_cell(fmpq_t cell, const Table *table, size_t row, size_t column);
ExprList table_row(Dag *dag, const Table *table, size_t row);

/* The law of the random variables that are free in `e`, if that is one table; else NULL. */
const Law *laws_table_of(Dag *dag, Laws laws, Expr e);

size_t laws_most_rows(Laws laws); /* of any table; 0 if there is none */
