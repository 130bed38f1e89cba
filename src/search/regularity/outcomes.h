/* Outcomes worth trying, by number. All are guesses. */
#pragma once
#include "calculus/calculus.h"

/* The numbers of the laws' choices run from 0 to this. */
enum { CHOICES_LIMIT = 12 };

/* For each law that `e` uses, a value or the number of an outcome: see proof/regularity/chance.h.
 */
ExprList choice_of_outcomes(Calculus *calculus, Expr e, size_t number);

/* `e` at that choice. */
Expr at_outcomes(Calculus *calculus, Expr e, size_t number);
