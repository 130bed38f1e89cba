/* Which way the constants of a proved statement may move. */
#pragma once
#include "proof/ledger.h"

/* Whether it is the F_lb of a built-in statement: the one constant that may be negative, and that
 * is better when larger. A user's constant of that name is like any other. */
bool constant_is_lower_bound(const Statement *statement, const Constant *constant);

/* Whether the statement stays true when the constant is made worse. A term of a user's condition
 * may be negative, and the majorant in A5 stands on both sides. */
bool constant_may_worsen(const Statement *statement, const Constant *constant);

/* Positive if the rational `other` would be a worse value for it, and negative if a better one. */
int constant_compare(const Statement *statement, const Constant *constant, Expr other);
