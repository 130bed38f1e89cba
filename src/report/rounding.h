/* Bounds as they are printed. Every format takes its numbers from here. */
#pragma once
#include "proof/ledger.h"

typedef struct {
    slong digits; /* significant ones; 0 for as many as the tolerance needs */
    double tolerance;
} Precision;

typedef struct {
    char *lo, *hi;  /* decimals, rounded outward */
    bool converged; /* judged on these two */
    bool narrow;    /* it would be converged, given enough digits */
} Rounded;

Rounded round_interval(const Interval *value, Precision precision);
void rounded_clear(Rounded *rounded);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Rounded, rounded_clear)

/* Unless the user has chosen the digits, enough of them to print disjoint intervals as disjoint. */
Precision precision_to_separate(const Interval *a, const Interval *b, Precision precision);

/* A decimal with which the statement still holds. Free with g_free. */
char *round_constant(const Statement *statement, const Constant *constant, Precision precision);

/* A rational as a decimal or a fraction, anything else in the case language; never cut short by
 * rounding. Free with g_free. */
char *exact_text(Expr e);
