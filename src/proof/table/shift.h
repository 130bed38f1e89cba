/* Means whose kinks and jumps move with the parameters, written so that those stand still. */
#pragma once
#include "calculus/calculus.h"

/* An expression equal to `e`. Where an integrand switches on Z + c, for a variable Z with Student's
 * law, that sum becomes the variable of integration. The integrand is then smooth in whatever c
 * holds, and its switches lie along an axis. */
Expr with_fixed_switches(Calculus *calculus, Expr e);
