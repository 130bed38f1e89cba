/* Bounds on a plan's objective over boxes. The logic is in kernel/, written once over a number type
 * that rounds upward; a back end supplies that type. */
#pragma once
#include "proof/table/plan.h"

enum { LANE_LIMIT = 8 };

typedef struct {
    arf_t hi; /* >= the objective at each point of the region in the box; -inf if there is none */
    arf_t lo; /* <= the objective at those points; tight only for a box that is one point */

    /* Guesses, for a search. */
    arf_t estimate;                        /* of the objective at `peak`, on the low side */
    double peak[DIMENSION_LIMIT];          /* in the box, unless the objective is a quadratic */
    size_t coordinate;                     /* the one whose width is most to blame for the error */
    size_t open_switch, open_switch_count; /* the first that the box leaves undecided; how many */
} BoxBound;

BoxBound *box_bounds_new(size_t count);
void box_bounds_free(BoxBound *bounds, size_t count);

/* How to divide a box whose bound is too high; SPLIT_NONE if it cannot be. */
Split box_next_split(const BoxShape *shape, Box box, const BoxBound *bound);

typedef struct {
    slong precision;     /* on Arb */
    int quadrature_bits; /* see `encloser_set_accuracy` */
    const Deadline *deadline;
    bool hi_only; /* the rest of a BoxBound is left meaningless, which saves work */
} Accuracy;

/* Scratch space for one thread. */
typedef struct Bounder Bounder;

typedef struct {
    size_t lanes;
    Bounder *(*create)(Dag *dag, const Plan *plan, const Accuracy *accuracy);
    void (*destroy)(Bounder *bounder);

    /* Bounds from 1 to `lanes` boxes. It stops refining once they are all at most `threshold`. */
    void (*run)(Bounder *bounder, BoxBound *bounds, const Box *boxes, size_t count,
                const arf_t threshold);
} BackEnd;

extern const BackEnd back_end_arb;
