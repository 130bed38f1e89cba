/* The searches for the constants of a problem. */
#pragma once
#include "proof/domination/problem.h"
#include "search/strategy.h"

enum { DIGITS_EXACT = 3 }; /* at least, of constants that exact algebra finds */

/* A proof for `check_problem`, and the constants that it gives; {0} if none was found. */
typedef struct {
    const Proof *proof;
    const Expr *constants;
} Answer;

/* By whichever of the searches below suits the stage. `digits` is the precision wanted of the
 * constants, where it is cheap. */
Answer find_answer(const Problem *problem, Stage stage, slong digits, Budget *budget);

/* By exact linear algebra, if all sides are quadratic polynomials. */
Answer find_quadratic(const Problem *problem, slong digits, Budget *budget);

/* By the growth calculus. */
Answer find_by_growth(const Problem *problem, Budget *budget);

/* By combining known inequalities. The proof is for `check_known`. */
Answer find_by_known(Ledger *ledger, const Problem *problem, slong digits);

/* By guessing constants from samples, for the general prover. None exceeds its `ceilings`, unless
 * those are NULL. */
Answer find_by_guessing(const Problem *problem, const Expr *ceilings, slong digits, Budget *budget);

/* `rough`, or smaller constants if a little guessing finds some. */
Answer answer_sharpened(const Problem *problem, Answer rough, slong digits, Budget *budget);

/* By the general prover, for these constants. */
Answer prove_constants(const Problem *problem, const Expr *constants, Budget *budget);

/* Lower for constants that a reader would prefer. */
double constants_score(const Expr *constants, size_t count);
bool answer_is_better(Answer a, Answer b, size_t count); /* any answer is better than none */

/* The choices of terms to lean on, other than `unit`: each alone, and then all together. Sets each
 * weight to 1 or 0, and returns false once `choice` is past the last. */
bool choose_terms(Expr *weights, const Problem *problem, size_t unit, size_t choice);
