/* What an exp-log expression does as one variable t grows: its limit, sign and leading term.
 *
 * Every answer is a proof, by exact algebra and Arb, and includes that the expression is defined
 * for all large t. Switches follow the eventual sign of their tests. For x -> a from above,
 * substitute a + 1/t. Other variables and expectations are not supported: nothing is then known. */
#pragma once
#include "expr/domain.h"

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
    Expr envelope; /* a scale for which e / envelope is bounded; NULL only if none was found */
} Asymptote;

/* Remembers the expansion of every node, so related questions share their work. Each question has
 * a fixed budget of work, and the answers do not depend on their order. */
typedef struct Expander Expander;

/* With `integers`, t runs through the integers only, so that sin(2 pi t + 1/t) has an expansion. */
Expander *expander_new(Dag *dag, Expr t, bool integers);
void expander_free(Expander *expander);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Expander, expander_free)

Asymptote series_asymptote(Expander *expander, Expr e);

/* The signs that `e` may take for large t; SIGNS_ANY unless it is shown to be defined there. */
Signs series_signs(Expander *expander, Expr e);

/* Whether every requirement, an expression in t alone, is shown to hold for all large t. */
bool series_domain_holds(Expander *expander, Domain domain);
