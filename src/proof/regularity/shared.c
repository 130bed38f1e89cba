/* What the refutations of this folder share. */
#include "proof/regularity/regularity.h"

bool read_two_points(ExprList *first, ExprList *second, Ledger *ledger, const Proof *proof)
{
    Calculus *calculus = derived_calculus(ledger_derived(ledger));
    size_t count = calculus->parameters.count;
    if (!are_constants(calculus, proof->hints, 2 * count))
        return false;
    *first = (ExprList){proof->hints.items, count};
    *second = (ExprList){proof->hints.items + count, count};
    return true;
}

void refute_at(Conclusion *conclusion, const char *reason, ExprList point)
{
    conclusion->verdict = VERDICT_REFUTED;
    conclusion->reason = reason;
    conclusion->witness.at = point;
}
