/* The searches for the constants of one statement. Their answers hold proofs for the ledger. */
#pragma once
#include "proof/domination/statement.h"
#include "search/domination/answer.h"

typedef struct {
    Ledger *ledger;
    const Statement *statement;
    Posed posed;         /* {0} if the statement has no such form */
    const Proof *domain; /* that its formulas are valid; if NULL, the searches below find nothing */
    Budget budget;
} Attempt;

Attempt attempt_start(Ledger *ledger, const Statement *statement, int64_t work);

/* By the searches of answer.h on its formulas; without `may_guess`, by the growth calculus alone.
 */
Answer attempt_formulas(Attempt *attempt, Stage stage, bool may_guess);

/* From known inequalities, where the implications do not do that already. */
Answer attempt_known(const Attempt *attempt);

/* For constants that are nowhere above `rough`. */
Answer attempt_polish(Attempt *attempt, const Expr *rough);
