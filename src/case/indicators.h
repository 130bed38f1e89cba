/* Indicators of the values of a random index. */
#pragma once
#include "case/reader.h"

/* For i < count, sets indicators[i] to 1 where `index`, an integer, is i + 1, and to 0 elsewhere.
 * If it can, it makes them new columns of the index's table: the rules for data then see plain
 * linear forms. Past a limit they are EXPR_FAILED. */
void indicators_of(Reader *reader, const Site *site, Expr *indicators, Expr index, size_t count);
