/* Unknowns of which only a range is known, each bound in the frame. They stand for quantities that
 * may vary with every other variable, and are distinct, so no simplification can cancel them. */
#pragma once
#include "enclose/lower.h"

typedef struct {
    Frame *frame;
    size_t count;
} Unknowns;

Expr unknown_new(Unknowns *unknowns, Value range, Signs signs);

/* `e` with new unknowns for its own, so that it reaches its extremes independently of others. */
Expr unknowns_renew(Unknowns *unknowns, Expr e);
