/* The step sizes of a case, as sequences in the integer k. */
#pragma once
#include "proof/ledger.h"
#include "proof/steps/ray.h"

typedef struct {
    Dag *dag;
    const Model *model;
    const Deadline *deadline;
    ExprList entries;         /* the distinct ones of the diagonal */
    Expr largest, least;      /* lambda_max and lambda_min */
    Expr power;               /* lambda_max^(1 + alpha), the term of S */
    Expr conditioning;        /* lambda_max^alpha kappa */
    Expander *real, *integer; /* in the model's t */
} Schedule;

/* NULL without a `step` line. Lives as long as the model's DAG. */
const Schedule *schedule_of(Ledger *ledger);

/* The indices k = modulus t + residue. */
typedef struct {
    slong modulus, residue;
} ResidueClass;
#define EVERY_INDEX ((ResidueClass){1, 0})

Expr schedule_along(const Schedule *schedule, Expr e, ResidueClass indices); /* in t */
Expr schedule_at(const Schedule *schedule, Expr e, const fmpz_t k);

/* Where tails are tried, in order: false after the last. Start with `start` 0. */
bool schedule_next_start(fmpz_t start);

/* Lowers `first` > 0 over the indices below it at which `e` is shown to have one of `signs`. */
void schedule_descend(fmpz_t first, const Schedule *schedule, Expr e, Signs signs);

/* Sets `first` to an index from which `e` is defined and has one of `signs` at every k; it is the
 * least one unless work runs out. False if none was found. */
bool schedule_holds_from(fmpz_t first, const Schedule *schedule, Expr e, Signs signs);
bool schedule_always(const Schedule *schedule, Expr e, Signs signs);
bool schedule_is_defined(const Schedule *schedule); /* at every k */

/* Encloses the sum over k >= first of lambda_max^(1 + alpha), whose terms the caller knows to be
 * defined. The upper end is infinite if no bound on the tail is found. */
void schedule_sum(Interval *sum, const Schedule *schedule, const fmpz_t first);
