/* Switches whose side the scope decides. */
#pragma once
#include "proof/inequality/range.h"

/* Equal to `e` wherever that is defined in the scope: each such switch gives way to its branch, and
 * a variable that an equation of the scope fixes to its value. */
Expr scope_resolve(const Scope *scope, Expr e);
