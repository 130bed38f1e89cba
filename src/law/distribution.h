/* The named distributions. A row states facts; shared code turns them into rules.
 *
 * `arguments` are expressions free of parameters, which may hold earlier random variables. Every
 * fact presumes `distribution_requirements`. */
#pragma once
#include "law/law.h"

typedef enum {
    DISTRIBUTION_BERNOULLI,
    DISTRIBUTION_RADEMACHER,
    DISTRIBUTION_BINOMIAL,
    DISTRIBUTION_POISSON,
    DISTRIBUTION_GEOMETRIC,
    DISTRIBUTION_UNIFORM,
    DISTRIBUTION_NORMAL,
    DISTRIBUTION_LAPLACE,
    DISTRIBUTION_EXPONENTIAL,
    DISTRIBUTION_GAMMA,
    DISTRIBUTION_STUDENT,
    DISTRIBUTION_PARETO,
    DISTRIBUTION_COUNT,
} DistributionName;

typedef enum {
    ARGUMENT_REAL,
    ARGUMENT_POSITIVE,
    ARGUMENT_NONNEGATIVE,
    ARGUMENT_PROBABILITY, /* in [0, 1] */
    ARGUMENT_SUCCESS,     /* in (0, 1] */
    ARGUMENT_COUNT,       /* an integer >= 0; the reader of a case checks that it is an integer */
    ARGUMENT_UPPER_END,   /* above the first argument */
} ArgumentRange;

typedef struct {
    const char *name;
    ArgumentRange range;
} Argument;

/* How fast the density or mass falls at each unbounded end of the support, from fast to slow. */
typedef enum {
    TAIL_BOUNDED,
    TAIL_GAUSSIAN,    /* as exp(-index z^2), times exp(c z) */
    TAIL_FACTORIAL,   /* as c^z / z! */
    TAIL_EXPONENTIAL, /* as exp(-index |z|), times a power of |z| */
    TAIL_POWER,       /* as |z|^(-1 - index): E |Z|^q is finite exactly for q < index */
} Tail;

/* The least closed interval that holds every outcome. An infinite end is NULL. */
typedef struct {
    Expr lo, hi;
} Support;

/* Z = location + scale U, where scale > 0 and U has the same distribution with `arguments`. */
typedef struct {
    Expr location, scale;
    Expr arguments[2];
} StandardForm;

struct Distribution {
    const char *name;
    size_t arity;
    Argument arguments[2];
    bool discrete; /* on the integers; otherwise its density is positive inside the support */
    Tail tail;
    Support (*support)(Dag *dag, const Expr *arguments);
    Expr (*density)(Dag *dag, const Expr *arguments, Expr z);  /* or mass; for z in the support */
    Expr (*tail_index)(Dag *dag, const Expr *arguments);       /* NULL if the tail has none */
    StandardForm (*standard)(Dag *dag, const Expr *arguments); /* NULL if discrete */

    /* E exp(t Z), where that is finite: see `distribution_exponential_margins`. NULL for a power
     * tail. That of `uniform` is 0/0 at t = 0. */
    Expr (*generating)(Dag *dag, const Expr *arguments, Expr t);
    /* E Z^order, where that is finite. NULL if it is best read off the generating function. */
    Expr (*moment)(Dag *dag, const Expr *arguments, ulong order);
    /* E |Z - location|^order for a real order, where that is finite; or NULL. */
    Expr (*absolute_moment)(Dag *dag, const Expr *arguments, Expr order);
};

extern const Distribution distributions[DISTRIBUTION_COUNT];
#define DISTRIBUTION(NAME) (&distributions[DISTRIBUTION_##NAME])

const Distribution *distribution_named(const char *name); /* or NULL */

/* What argument `index` must satisfy; each reason reads "normal needs sd > 0". */
Domain distribution_requirements(Dag *dag, const Distribution *distribution, const Expr *arguments,
                                 size_t index);

/* The signs of its outcomes, for `expr_variable`. */
Signs distribution_signs(Dag *dag, const Distribution *distribution, const Expr *arguments);

/* E Z^order, where that is finite. Fails above DISTRIBUTION_ORDER_LIMIT. */
enum { DISTRIBUTION_ORDER_LIMIT = 256 };
Expr distribution_moment(Dag *dag, const Distribution *distribution, const Expr *arguments,
                         ulong order);

/* Unless the tail is a power: E exp(t Z) is finite exactly where all of these are positive, and so
 * is E |Z|^q exp(t Z) for every q >= 0. */
ExprList distribution_exponential_margins(Dag *dag, const Distribution *distribution,
                                          const Expr *arguments, Expr t);

/* The law of `variable`: LAW_FINITE if it has few outcomes, and otherwise LAW_NAMED. An outcome
 * whose probability depends on earlier variables may be null for some of their values. */
Law distribution_law(Dag *dag, const Distribution *distribution, ExprList arguments, Expr variable);

/* The facts of a LAW_NAMED's row, at its arguments. */
Support law_support(Dag *dag, const Law *law);
Expr law_density(Dag *dag, const Law *law, Expr z);
StandardForm law_standard(Dag *dag, const Law *law);
Expr law_tail_index(Dag *dag, const Law *law);

/* The point about which a law with a density is symmetric; or NULL. */
Expr law_centre(Dag *dag, const Law *law);

/* For a density whose support holds 0: it is like |z|^(shape - 1) there, so E |Z|^-q is finite
 * exactly for q < shape. */
Expr law_shape_at_zero(Dag *dag, const Law *law);

/* Z as scale exp(W) if its tail is a power, or else as scale exp(-W) if its support starts at 0.
 * Sets `exponential` to a law with the tail of W, on the same variable, and returns Z in terms of
 * that; or NULL. For `pareto` and `uniform` it is the law of W. */
Expr law_in_logarithms(Law *exponential, Dag *dag, const Law *law);

static inline bool law_has_density(const Law *law)
{
    return law->kind == LAW_NAMED && !law->distribution->discrete;
}
