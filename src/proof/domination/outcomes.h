/* The outcomes of a finite law that an expression can tell apart. */
#pragma once
#include "law/law.h"

typedef struct {
    ExprList variables; /* of the law; none if the expression is not random */
    const Table *table; /* NULL if it is not random */
    const size_t *rows; /* one for each value of the variables that it uses */
    size_t count;
    Expr least_probability; /* of such a value */
} Outcomes;

/* False unless the random variables of `items`, if there are any, belong to one law whose outcomes
 * are finitely many and rational. The DAG owns the result. */
bool outcomes_of(Outcomes *outcomes, Dag *dag, Laws laws, ExprList items);

ExprList outcomes_substitute(Dag *dag, const Outcomes *outcomes, size_t index, ExprList items);
