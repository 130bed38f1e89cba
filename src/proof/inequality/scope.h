/* The set of points that an inequality speaks of. */
#pragma once
#include "proof/inequality/parts.h"
#include "proof/ledger.h"

/* `value` is defined and has one of `signs`. */
typedef struct Fact {
    Expr value;
    Signs signs;
    const struct Fact *next;
} Fact;

/* The values of all variables at which every fact holds, each variable has its own `signs`, and
 * the random ones lie in their support. Scopes are values: copy them freely. */
typedef struct {
    Dag *dag;
    const Model *model;
    const Deadline *deadline;
    const Fact *facts;
    bool smooth_means; /* the caller may set this if the expressions are `smooth` (see Quantity) and
                          their domain is everything: derivatives then pass under expectations */
    GHashTable *means; /* the enclosures of expectations found so far */
    int64_t *work;     /* done on ranges and limits in related scopes, for a search's budget */
    Ledger *ledger;    /* for a user's statement, whose proof may use what is known of F; or NULL */
    const Fact *gap;   /* F - F_star >= 0, or NULL. Among the facts, it says that F_star is inf F */
} Scope;

/* (Region){0} is everywhere. */
Scope scope_new(const Model *model, Region region, const Deadline *deadline);
Scope scope_assume(const Scope *scope, Expr value, Signs signs);

/* One end of a variable's range: a constant, or NULL if there is no bound. */
typedef struct {
    Expr value;
    bool open;
} End;

static inline bool has_both_sides(Signs signs) { return signs_within(SIGNS_NONZERO, signs); }

typedef enum { SIDE_LOWER, SIDE_UPPER } Side;

/* +1 for the lower side and -1 for the upper: the direction that leads into the range. */
static inline int side_inward(Side side) { return side == SIDE_LOWER ? 1 : -1; }

/* Sets ends[SIDE_LOWER] and ends[SIDE_UPPER], from the facts that bound this variable alone. */
void scope_ends(End ends[2], const Scope *scope, Expr variable);

/* The scope in which `variable` runs between `ends`, and no other fact speaks of it. */
Scope scope_with_ends(const Scope *scope, Expr variable, const End ends[2]);

/* The larger scope without the facts that depend on a random variable. */
Scope scope_without_random(const Scope *scope);

/* The box around the scope in these variables: the same, without facts that tie them together. */
Scope scope_box(const Scope *scope, ExprList variables);

/* That box, within the solid ellipsoids that the facts name. It is convex in the variables. */
Scope scope_convex_hull(const Scope *scope, ExprList variables);

/* inf F: the symbol F_star if the scope says so, or else its exact value; NULL if neither. */
Expr scope_infimum(const Scope *scope);

/* The facts that speak of one of the variables, other than by an end of its range. */
typedef struct {
    ExprList values;
    const Signs *signs;
} Ties;
Ties scope_ties(const Scope *scope, ExprList variables);

/* Symbols that are in neither `e` nor the scope. */
ExprList scope_fresh_variables(const Scope *scope, Expr e, size_t count);
static inline Expr scope_fresh_variable(const Scope *scope, Expr e)
{
    return scope_fresh_variables(scope, e, 1).items[0];
}

bool scope_mentions(const Scope *scope, Expr variable);
