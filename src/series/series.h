/* What an exp-log expression does as one variable t grows: its limit, sign and leading term.
 *
 * Every answer is a proof, by exact algebra and Arb, and includes that the expression is defined
 * for all large t. Switches follow the eventual sign of their tests. For x -> a from above,
 * substitute a + 1/t. Of an expression with other variables, nothing is known. */
#pragma once
#include "interval/interval.h"
#include "law/law.h"

typedef enum {
    LIMIT_UNKNOWN, /* not found, or there is none */
    LIMIT_MINUS_INF,
    LIMIT_FINITE,
    LIMIT_PLUS_INF,
} LimitKind;

typedef struct {
    bool defined;    /* for all large t; if false, nothing else is known */
    bool bounded;    /* for all large t, with or without a limit */
    Signs signs;     /* those that it may take for large t */
    LimitKind limit; /* LIMIT_FINITE comes with `value` */
    Expr value;      /* a constant expression */

    /* e / leading -> 1, with leading = coefficient * scale. The coefficient is a constant that is
     * not 0, and the scale is a product of powers of t, log t, ... and an exponential. NULL if e is
     * eventually 0, or no such term was found. */
    Expr leading, coefficient, scale;
    bool sharp;    /* e / envelope also stays away from 0 */
    Expr envelope; /* a scale for which e / envelope is bounded; NULL only if none was found */
} Asymptote;

/* Remembers the expansion of every node, so related questions share their work. Each question has
 * a fixed budget of work. */
typedef struct Expander Expander;

/* With `integers`, t runs through the integers only, so that sin(2 pi t + 1/t) has an expansion. */
Expander *expander_new(Dag *dag, Expr t, bool integers);
void expander_free(Expander *expander);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Expander, expander_free)

/* Admits expectations under these laws. The caller knows that they converge absolutely. */
void expander_set_laws(Expander *expander, Laws laws, const Deadline *deadline);

/* Gives an equal expression in which means that converge are in closed form where they can be. */
typedef struct {
    Expr (*close)(void *context, Expr e);
    void *context;
} Closer;
void expander_set_closer(Expander *expander, Closer closer);

/* Admits a symbol that stands for one unknown number in `range`. */
void expander_assume(Expander *expander, Expr symbol, const Interval *range);

/* The work done so far, in units of a few microseconds; and a lower limit for each question. */
int64_t expander_work(const Expander *expander);
void expander_limit_questions(Expander *expander, int64_t work);

Asymptote series_asymptote(Expander *expander, Expr e);

/* The signs that `e` may take for large t; SIGNS_ANY unless it is shown to be defined there. */
Signs series_signs(Expander *expander, Expr e);

/* True only if both are defined for large t, `large` is not 0 there, and small / large -> 0. */
bool series_is_negligible(Expander *expander, Expr small, Expr large);

/* Whether every requirement, an expression in t alone, is shown to hold for all large t. */
bool series_domain_holds(Expander *expander, Domain domain);

/* For expressions in t and the parameters that the caller knows to be defined for large t: sets
 * limits[i] to the limit of items[i] / s, at each fixed value of the parameters. The scale s > 0 is
 * one for which items[0] / s is bounded; it is returned, or else NULL if a limit was not found. */
Expr series_pointwise_limits(Expr *limits, Expander *expander, ExprList items);
