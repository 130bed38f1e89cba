/* Enclosures of expectations, and what they cost. */
#pragma once
#include "interval/interval.h"
#include "proof/inequality/scope.h"

enum { RANGE_PRECISION = 64 };

/* About how often the integrand of an expectation is evaluated to enclose it. */
int64_t mean_effort(const Scope *scope, Expr mean);

/* Whether an expectation in `e` is more than a finite sum. */
bool has_quadrature(const Scope *scope, Expr e);

/* False for a quadrature in several dimensions or a sum over very many cells, which would take
 * longer than the rest of the report. */
bool is_affordable_constant(const Scope *scope, Expr constant);

/* Also gives the support of a random variable. Sums and quadratures are dear, so the scope
 * remembers each by its box, and owns the result. */
const Interval *integrate_on_box(const Scope *scope, Expr mean, ExprList variables,
                                 const Interval *box);
