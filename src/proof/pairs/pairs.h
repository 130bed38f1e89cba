/* L below alpha = 1: the supremum of the Hölder quotient over pairs of points in a ball.
 *
 * Pairs within `reach` of each other are bounded through the Hessian or a seminorm, and the others
 * directly. The proof has the hints reach and the bound on the near maximand, and the premises
 * below. Without hints it shows only the lower end, or what the ledger's `holder` gives. */
#pragma once
#include "proof/entry.h"
#include "proof/table/maximand.h"

/* How near pairs are bounded: each way is a rule. */
typedef enum {
    NEAR_BY_HESSIAN,
    NEAR_BY_POWERS,
    NEAR_BY_SEMINORM,
    NEAR_BY_WEIGHT,
    NEAR_WAYS
} NearWay;
extern const char *const pairs_rules[NEAR_WAYS];

/* The way that has this rule, or NEAR_WAYS. */
NearWay pairs_way(const char *rule);

enum { PAIRS_DOMAIN, PAIRS_NEAR, PAIRS_FAR, PAIRS_PREMISES };

/* Where the gradient is continuous and equal to its formula. False if that is known nowhere. */
bool pairs_domain(Domain *domain, Ledger *ledger);

/* The square of |grad F(a) - grad F(b)| / max(|a - b|, reach)^alpha, which is at most the quotient,
 * and equal to it for far pairs. A point of it is a, then b. */
Maximand far_maximand(Ledger *ledger, Expr radius, Expr reach);

/* Its supremum times `factor`, a constant, bounds the quotient on near pairs. The objective is
 * EXPR_FAILED if there is none. */
Maximand near_maximand(Expr *factor, Ledger *ledger, Expr radius, Expr reach, NearWay way);

/* Sets `hi` >= bound * factor, for constants. */
void near_bound(arf_t hi, const Model *model, Expr bound, Expr factor);

/* Sets `hi` to the ledger's constant for `holder`, or to +inf. */
void global_holder_bound(arf_t hi, const Ledger *ledger);

/* As `check_entry`, for a proof with one of these rules. */
bool check_entry_by_pairs(Ledger *ledger, const Entry *entry);
