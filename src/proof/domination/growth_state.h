/* The representation of `Growth`, shared by the files that implement growth.h. */
#pragma once
#include "proof/domination/growth.h"

enum { EXPANSION_LIMIT = 100 }; /* of terms, for a product to be worth multiplying out */

struct Growth {
    Cell *cell;
    Dag *dag;
    Sources sources;
    GHashTable *uppers, *structurals; /* Expr -> Majorant; none while it is being worked out */
    GHashTable *branches;             /* the same for `of_branches`, which no lesson changes */
    size_t depth;
    bool gauge_is_random; /* a bound in terms of it then cannot be averaged */
};

/* A bound on the sum of `terms`, in which those that are <= 0 absorb what they can of the rest. */
Majorant growth_upper_of_terms(Growth *growth, ExprList terms);

/* A bound on the expectation of `body`. */
Majorant growth_upper_of_mean(Growth *growth, Expr body);
