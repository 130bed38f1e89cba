/* Taylor coefficients along one variable, as values of a tape. */
#pragma once
#include "enclose/lower.h"

enum { TAYLOR_ORDER = 2 * GAUSS_NODES };

/* Coefficient k encloses step^k/k! times the k-th derivative, wherever the expression is smooth in
 * the variable. Coefficient 1 also encloses its slopes where it is only Lipschitz. */
typedef struct {
    Value coefficients[TAYLOR_ORDER + 1];
} Jet;

typedef struct {
    Frame *frame;
    Expr variable;
    Value step;
    GHashTable *jets;
} Taylor;

Taylor taylor_along(Frame *frame, Expr variable, Value step);
void taylor_clear(Taylor *taylor);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Taylor, taylor_clear)

Jet taylor_jet(Taylor *taylor, Expr e);
Jet jet_mul(Values *values, const Jet *a, const Jet *b);
