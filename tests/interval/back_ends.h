/* One expression on Arb and on every instruction set that this CPU has. */
#pragma once
#include "enclose/enclose.h"
#include "enclose/fast.h"

/* Back end 0 is Arb, and back end 1 + isa is that Isa. */
size_t back_end_count(void);
const char *back_end_name(size_t back_end);

typedef struct {
    size_t input_count;
    Encloser *arb;
    FastTape *tape;
    FastEncloser *fast[ISA_COUNT];
    slong prec;
    size_t lane; /* in which the next box goes; the others get the whole line, or the same box */
    bool same_in_all_lanes;
} BackEnds;

BackEnds back_ends_of(Dag *dag, Laws laws, ExprList inputs, Expr e);
void back_ends_clear(BackEnds *all);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BackEnds, back_ends_clear)

void back_ends_set_accuracy(BackEnds *all, int bits);
Regularity back_ends_run(BackEnds *all, size_t back_end, Interval *result, const Interval *box);
