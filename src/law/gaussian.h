/* Expectations over many normal variables that enter through a few linear forms. */
#pragma once
#include "law/law.h"

/* An expression equal to `e` in which such expectations are over as many normal variables as there
 * are forms, scaled by norms of their coefficients. Outside its forms an integrand may be any
 * polynomial in the variables. The caller knows that the expectations in `e` converge absolutely:
 * an odd one becomes 0 either way. Each new one converges if those of the derivatives of the
 * integrand do. Other expectations stay as they are. The result is for values only: it has norms
 * and selects where `e` is smooth. */
Expr gaussian_reduce(Dag *dag, Laws laws, Expr e);
