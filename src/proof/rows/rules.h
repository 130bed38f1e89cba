/* The rules for losses on rows. Their proofs have the form of proof/rows/evidence.h. */
#pragma once
#include "proof/ledger.h"

/* Claims: the constant, and a lower bound on the best one, which the place attains. */
#define ROWS_LIPSCHITZ_RULE "rows.lipschitz"
#define ROWS_BOUNDED_RULE "rows.bounded"

#define ROWS_AFFINE_RULE "rows.affine" /* claims: C0 and C2 */
#define ROWS_GROWTH_RULE "rows.growth" /* claims: the index of an axis */

/* Has no hints, and no evidence. */
#define ROWS_TRANSFER_RULE "rows.transfer"
bool check_transfer(Conclusion *conclusion, Ledger *ledger, const Statement *statement,
                    const Proof *proof);
