/* Integrands continued to complex values of one variable, as values of a tape. */
#pragma once
#include "enclose/lower.h"

/* Holds the values of a function that is real on the real axis, so `im` holds 0. */
typedef struct {
    Value re, im;
} Rectangle;

/* In the frame, `variable` ranges over a real cell, and that decides each branch. */
typedef struct {
    Frame *frame;
    Expr variable;
    Rectangle region;
    GHashTable *known;
} Continuation;

/* `region` holds the cell, and has the Dependence of the variable. */
Continuation continuation_along(Frame *frame, Expr variable, Rectangle region);
void continuation_clear(Continuation *continuation);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Continuation, continuation_clear)

/* Unless a part of the result has a kink in the variable (see interval/defects.h): for all values
 * of the other variables, `e` agrees on the cell with a function that is analytic on the region,
 * and whose values there the result holds. */
Rectangle continuation_of(Continuation *continuation, Expr e);

Rectangle rectangle_mul(Values *values, Rectangle a, Rectangle b);
