/* Closed intervals with two endpoints of any size, rounded outward. */
#pragma once
#include "base/flint.h"
#include "base/signs.h"

/* lo <= hi, neither is NaN, and an infinite end means "no bound". Operations allow aliasing.
 * Only a table entry or a best constant that is proved infinite has lo = hi = +-inf. */
typedef struct {
    arf_t lo, hi;
} Interval;

/* What is proved of a function on a whole box, from least to most. */
typedef enum {
    REGULARITY_NOWHERE,    /* undefined at every point of the box */
    REGULARITY_UNKNOWN,    /* perhaps undefined somewhere; the enclosure covers the other points */
    REGULARITY_DEFINED,    /* may jump */
    REGULARITY_CONTINUOUS, /* may have unbounded slope */
    REGULARITY_LIPSCHITZ,  /* may have kinks */
    REGULARITY_SMOOTH,     /* infinitely differentiable on a neighbourhood of the box */
} Regularity;

typedef enum {
    ELEMENTARY_EXP,
    ELEMENTARY_LOG,
    ELEMENTARY_SIN,
    ELEMENTARY_COS,
    ELEMENTARY_TANH,
    ELEMENTARY_SINH,
    ELEMENTARY_COSH,
    ELEMENTARY_ATAN,
    ELEMENTARY_ERF,
    ELEMENTARY_GAMMA, /* on (0, inf) */
    ELEMENTARY_ABS,
    ELEMENTARY_RELU,
    ELEMENTARY_SOFTPLUS,
    ELEMENTARY_SIGMOID,
    ELEMENTARY_SIGMOID_1, /* the derivatives of the sigmoid, in order */
    ELEMENTARY_SIGMOID_2,
    ELEMENTARY_SIGMOID_3,
    ELEMENTARY_SIGMOID_4,
    ELEMENTARY_COUNT,
} Elementary;

/* The n for which the function is computed from exp(n x), so that several can share that; or 0. */
int elementary_exponential(Elementary function);

void interval_init(Interval *x); /* to [0, 0] */
void interval_clear(Interval *x);
Interval *interval_vec_new(size_t count);
void interval_vec_free(Interval *x, size_t count);
#define LOCAL_INTERVAL(name)                                                                       \
    __attribute__((cleanup(interval_clear))) Interval name;                                        \
    interval_init(&(name))

void interval_set(Interval *z, const Interval *x);
void interval_set_entire(Interval *z);
void interval_set_si(Interval *z, slong x);
void interval_set_doubles(Interval *z, double lo, double hi);
void interval_set_fmpq(Interval *z, const fmpq_t x, slong prec);
void interval_set_fraction(Interval *z, const fmpz_t top, const fmpz_t bottom, slong prec);
void interval_set_arb(Interval *z, const arb_t x, slong prec); /* NaN gives the whole line */
void interval_get_arb(arb_t z, const Interval *x, slong prec);
void interval_get_doubles(double *lo, double *hi, const Interval *x); /* rounded outward */

Signs interval_signs(const Interval *x);
bool interval_is_finite(const Interval *x);
bool interval_contains(const Interval *outer, const Interval *inner);
void interval_hull(Interval *z, const Interval *x, const Interval *y);
bool interval_intersect(Interval *z, const Interval *x, const Interval *y); /* false if empty */

void interval_neg(Interval *z, const Interval *x);
void interval_add(Interval *z, const Interval *x, const Interval *y, slong prec);
void interval_sub(Interval *z, const Interval *x, const Interval *y, slong prec);
void interval_mul(Interval *z, const Interval *x, const Interval *y, slong prec);
void interval_max(Interval *z, const Interval *x, const Interval *y);

/* These enclose the values taken inside the function's domain, and say how regular it is on x. */
Regularity interval_div(Interval *z, const Interval *x, const Interval *y, slong prec);
Regularity interval_pow(Interval *z, const Interval *x, const fmpq_t exponent, slong prec);
Regularity interval_apply(Interval *z, Elementary function, const Interval *x, slong prec);
