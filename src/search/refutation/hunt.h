/* The search for values at which one demand fails. Nothing here is trusted. */
#pragma once
#include "law/rows.h"
#include "proof/refutation/refutation.h"

/* What is known of where one variable may lie. */
typedef struct {
    Expr lo, hi; /* constants, or NULL */
    Expr home;   /* a plain value between them */
} Span;

typedef struct Sampler Sampler;

/* A point that came close. */
typedef struct {
    double *x; /* NULL while the place is empty */
    double excess;
} Start;
enum { START_COUNT = 8 };

typedef struct {
    const Demand *demand;
    const Model *model;
    Dag *dag;
    size_t count;      /* of the demand's variables, without the partner */
    const Span *spans; /* of those */
    bool thorough;
    bool rational_only; /* of points */
    Budget budget;      /* a unit is about a microsecond */

    size_t curves_tried, points_tried, ties;
    Start starts[START_COUNT];
    GHashTable *seen; /* curves and points that were tried */
    Sampler *sampler; /* made on first use */
    ExprList features;

    /* The outcome. `values` has one item for each variable of the demand. */
    const Proof *proof;
    ExprList values;
} Hunt;

/* hunt.c */
void hunt_init(Hunt *hunt, const Demand *demand, bool thorough, Budget budget);
void hunt_clear(Hunt *hunt);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Hunt, hunt_clear)
bool hunt_is_over(Hunt *hunt); /* found, or out of budget */
void hunt_with_share(Hunt *hunt, void (*search)(Hunt *hunt), double share); /* of the budget */
void hunt_spend_on_series(Hunt *hunt, int64_t work); /* in the units of `expander_work` */
bool hunt_is_new(Hunt *hunt, const Expr *values, size_t count); /* true once for each list */

GBytes *list_key(const Expr *values, size_t count);

static inline Expr power_of_ten(Dag *dag, slong exponent)
{
    return expr_power_si(dag, expr_integer(dag, 10), exponent);
}

/* What a coordinate does: stay at home, leave as far down or up as it can, or stay next door. */
typedef enum { MOVE_DOWN = -1, MOVE_STAY = 0, MOVE_UP = 1, MOVE_ASIDE = 2 } Move;
Expr hunt_move(const Hunt *hunt, size_t variable, Move move); /* a function of t */

/* Fresh lists of values, with room for a partner. The DAG owns them. */
Expr *hunt_homes(const Hunt *hunt);
Expr *hunt_pattern(const Hunt *hunt, size_t axis, Move move, Move others);
Expr *hunt_copy(const Hunt *hunt, const Expr *values); /* the partner stays at home */

static inline size_t hunt_value_count(const Hunt *hunt) { return hunt->demand->variables.count; }

/* Guesses at zeros of `e` in one variable, with the others set to `values`. */
ExprList hunt_solve(Hunt *hunt, Expr e, const Expr *values, size_t variable);

/* features.c. Features are the inner expressions at whose zeros something happens: tests of
 * switches, bases of powers and arguments of functions. The simplest come first. */
ExprList hunt_features(Hunt *hunt);

/* Each `visit` gets a fresh list of values with room for a partner, which it may keep. */
typedef void Visit(Hunt *hunt, Expr *values, size_t axis);

/* Points where a feature equals `level`, on the line along `axis` through the homes or beside them.
 */
void visit_landmarks(Hunt *hunt, Expr level, Visit *visit);

/* rays.c: the lines out of the homes, simplest first; all that is tried if the hunt is quick. */
void visit_rays(Hunt *hunt, Visit *visit);

/* Families of curves. Each stops once the hunt is over. */
void try_scaled_curves(Hunt *hunt);
void try_valleys(Hunt *hunt);
void try_limits(Hunt *hunt);
void try_balances(Hunt *hunt);
void try_approaches(Hunt *hunt);
void try_periodic_sequences(Hunt *hunt);
void try_steepest_curves(Hunt *hunt);

/* curves.c */
void hunt_curves(Hunt *hunt);
void try_curve(Hunt *hunt, Expr *values, size_t axis); /* `axis` is the one that it is about */
void try_sequence(Hunt *hunt, Expr *values, size_t axis);

/* points.c */
void hunt_points(Hunt *hunt);
void try_point(Hunt *hunt, const Expr *values);        /* with the partner, and exact */
void try_place(Hunt *hunt, Expr *values, size_t axis); /* a point, or chords through it */
void try_short_points(Hunt *hunt, const Interval *point);
void try_points_on_curve(Hunt *hunt, ExprList curve);

/* chords.c: short steps from `point` along the top eigenvector of the Hessian, which is known. */
void try_steepest_chords(Hunt *hunt, const Expr *point);

/* sweep.c: many points in plain doubles, and climbs from the best of all points so far. */
void remember_point(Hunt *hunt, const Interval *point, double excess);
bool dismiss_point(Hunt *hunt, const Interval *point); /* if it plainly holds there, in doubles */
double hunt_double(const Hunt *hunt, Expr constant, double otherwise); /* `otherwise` for NULL */
void hunt_by_sweeping(Hunt *hunt);

/* roots.c. With `near_minima`, some starts are first moved downhill on F. */
void hunt_roots(Hunt *hunt, bool near_minima);

/* find.c */
void hunt_demand(Hunt *hunt); /* by points, roots and curves, as far as each can apply */
int64_t hunt_allowance(const Model *model, bool thorough); /* the work for one statement */
