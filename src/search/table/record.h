/* The exact rational point behind a lower bound. */
#pragma once
#include "search/effort.h"
#include "search/table/climb.h"

typedef struct {
    Dag *dag;
    const Maximand *maximand;
    const Effort *effort;
    arf_struct *lo; /* the best lower bound so far, on Arb, and its point */
    ExprList *at;
} Record;

/* Evaluates a point of the maximand, and keeps it if it is better. */
void record_try(const Record *record, ExprList point);

/* Tries rational points near `point` of the problem, short ones first, until the record is at least
 * `enough`. */
void record_try_near(const Record *record, const Problem *problem, const Point *point,
                     const arf_t enough);
