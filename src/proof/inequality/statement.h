/* What the formulas of a statement must satisfy to stand for it. */
#pragma once
#include "proof/goal.h"
#include "proof/inequality/scope.h"

typedef struct {
    Scope scope;
    Domain domain; /* to be shown throughout the scope */
} Setting;

/* False if a bound on the goal's formulas would not prove the statement. For `lipschitz` and
 * `l0_l1` this shows that the gradient is locally Lipschitz. An F_star that is not known exactly
 * gets the facts that are known of it. */
bool setting_of_goal(Setting *setting, Ledger *ledger, const Statement *statement,
                     const Goal *goal);

/* The goal's lhs; for `lipschitz` of a convex F, just the top eigenvalue of the Hessian. */
Expr bounded_side(Ledger *ledger, const Statement *statement, const Goal *goal);

/* The part of the scope in which the goal's formulas are right. */
Scope scope_off_switches(const Scope *scope, const Goal *goal);

/* For F itself, on all of space. */
bool setting_of_objective(Setting *setting, Ledger *ledger);

/* For the Hessian, where a bound on it off its switches is one on the gradient's differences. */
bool setting_of_hessian(Setting *setting, Ledger *ledger, Region region);

/* The forms of F that a proof about it may choose from. */
typedef enum { OBJECTIVE_CLOSED, OBJECTIVE_AS_MEAN, OBJECTIVE_BY_HESSIAN } ObjectiveForm;

/* F in one of the first two forms; `scope` is adjusted to it. */
Expr objective_in_form(Scope *scope, Ledger *ledger, ObjectiveForm form);
