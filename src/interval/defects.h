/* What may be wrong with a function on up to eight boxes, as one word. Zero means smooth, and the
 * defects of a composition are the union of those of its parts. Each byte is one kind of defect,
 * with one bit for each box. */
#pragma once
#include "interval/interval.h"

typedef uint64_t Defects;

/* A defect among the first five holds a function down to the Regularity of the same number. */
typedef enum {
    DEFECT_NOWHERE,
    DEFECT_UNDEFINED,
    DEFECT_JUMP,
    DEFECT_STEEP,
    DEFECT_KINK,
    DEFECT_INTEGRAND_STEEP,      /* not Lipschitz in the variables of integration */
    DEFECT_INTEGRAND_KINK_FIRST, /* not smooth in the first of them */
    DEFECT_INTEGRAND_KINK_LATER, /* not smooth in another */
} Defect;

enum { ALL_BOXES = 0xff };

#define DEFECTS_EVERYWHERE(defect) ((Defects)ALL_BOXES << 8 * (defect))
#define DEFECTS_FROM(defect) (~(Defects)0 << 8 * (defect))
#define DEFECTS_OF_INTEGRAND DEFECTS_FROM(DEFECT_INTEGRAND_STEEP)

/* The defects of a function that has only the given regularity on `boxes`, a set of bits. */
static inline Defects defects_at(unsigned boxes, Regularity regularity)
{
    Defects kinds = regularity == REGULARITY_SMOOTH ? 0 : DEFECTS_FROM(regularity);
    if (regularity == REGULARITY_LIPSCHITZ)
        kinds &= ~DEFECTS_EVERYWHERE(DEFECT_INTEGRAND_STEEP);
    return boxes * (kinds & UINT64_C(0x0101010101010101));
}

/* Those of `defects` that concern `boxes`. */
static inline Defects defects_within(Defects defects, unsigned boxes)
{
    return defects & defects_at(boxes, REGULARITY_NOWHERE);
}

static inline unsigned defects_boxes(Defects defects, Defect defect)
{
    return defects >> 8 * defect & ALL_BOXES;
}

static inline Regularity defects_regularity(Defects defects, size_t box)
{
    Defects own = defects_within(defects & ~DEFECTS_OF_INTEGRAND, 1U << box);
    return own ? (Regularity)(__builtin_ctzll(own) / 8) : REGULARITY_SMOOTH;
}
