/* How fast an expression can grow with the random variables.
 *
 * An envelope of e is a sum of monomials that bounds |e| up to a factor which depends only on the
 * parameters and on finitely valued variables. That factor is locally bounded wherever the
 * finitely valued parts of e are. */
#pragma once
#include "calculus/assumption.h"

/* A monomial's `sizes` is a product of powers of symbols, each standing for something >= 1. The
 * U below are the variables in standard form, whose moments given their ancestors are bounded. */
typedef enum {
    SIZE_LIGHT,     /* 1 + the largest |U| among laws that have every moment */
    SIZE_TAME,      /* an exponential that has every moment */
    SIZE_HEAVY,     /* 1 + |U| for one law with a power tail or with given moments */
    SIZE_NEAR_ZERO, /* 1 + 1/|U| for one law with a density and the location 0 */
} SizeKind;

SizeKind size_kind(Expr symbol);
const Law *size_law(const Calculus *calculus, Expr symbol); /* of the last two kinds */

/* sizes exp(exponent) */
typedef struct {
    Expr sizes, exponent;
} Monomial;

typedef struct {
    const Monomial *items;
    size_t count;
    Expr culprit; /* if set, there is no envelope, as this part could not be bounded */
} Envelope;

typedef enum {
    GAUGE_PLAIN,
    GAUGE_WITHOUT_TESTS, /* a branch is bounded where it is not taken too */
    /* A division by something that may vanish as the parameters move counts as bounded. The
     * derivative's envelope then bounds the Hölder seminorm of roots, since that of u^q is at most
     * that of u to the power q. */
    GAUGE_ACROSS_ROOTS,
} GaugeMode;

/* Remembers the envelopes of nodes, under fixed assumptions. */
typedef struct {
    Calculus *calculus;
    const Assumption *known;
    GaugeMode mode;
    unsigned nesting; /* of selects, each of which adds an assumption */
    GHashTable *envelopes, *reciprocals;
} Gauge;

Gauge *gauge_new(Calculus *calculus, const Assumption *known, GaugeMode mode);
void gauge_free(Gauge *gauge);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Gauge, gauge_free)

Envelope envelope_of(Gauge *gauge, Expr e);
Envelope envelope_of_reciprocal(Gauge *gauge, Expr e);
Envelope envelope_of_exp(Gauge *gauge, Expr exponent);

Envelope envelope_monomial(Dag *dag, Expr sizes, Expr exponent);
Envelope envelope_one(Dag *dag);
Envelope envelope_add(Dag *dag, Envelope a, Envelope b);
Envelope envelope_multiply(Dag *dag, Envelope a, Envelope b);
Envelope envelope_power(Dag *dag, Envelope a, Expr power); /* a rational >= 0 */
bool envelope_is_bounded(Envelope a);

/* Whether every power of the envelope is integrable at every point. */
bool has_every_moment(Dag *dag, Envelope envelope);
