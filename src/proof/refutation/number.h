/* Expressions with no variable but F_star, which lies in `infimum` unless that is NULL. */
#pragma once
#include "proof/ledger.h"

enum { FIRST_PRECISION = 128, LAST_PRECISION = 8192, FAIR_BITS = 12 };

/* At a precision that rises from `first` until the enclosure is tight; `bits` is for
 * `encloser_set_accuracy`. */
Regularity number_enclose(Interval *range, Ledger *ledger, const Interval *infimum, Expr e,
                          slong first, int bits);

/* Whether `e` is shown to be defined, and to have one of these signs. If it has a mean and a sign
 * is ruled out, the caller knows that it is defined: its integrand need be so only almost surely.
 */
bool number_has_signs(Ledger *ledger, const Interval *infimum, Expr e, Signs signs);
