/* From expressions to the values of a tape. */
#pragma once
#include "enclose/values.h"

typedef struct Expectations Expectations;

/* The outside of all expectations, or the inside of a loop, where random variables are its own. */
typedef struct Frame {
    Values *values;
    Laws laws;
    Expectations *expectations;
    struct Frame *outer; /* NULL outside */
    GHashTable *lowered;
    int refinements; /* of branches, so far */
} Frame;

Frame frame_inside(Frame *outer);
void frame_clear(Frame *frame);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Frame, frame_clear)

void frame_bind(Frame *frame, Expr e, Value value);

/* A variable that is not bound ranges over all it can be. */
Value lower(Frame *frame, Expr e);
