/* What the tactics of the inequality prover share. A tactic proposes a step; `attempt` reduces the
 * task with the checker's own code, screens the premises on samples and searches for their proofs.
 */
#pragma once
#include "proof/inequality/step.h"
#include "search/inequality/minimum.h"
#include "search/inequality/prove.h"

typedef struct Search Search;

/* Returns a proof of the task, or NULL. */
typedef const Proof *Tactic(Search *search, const Task *task);

struct Search {
    Dag *dag;
    Budget *budget;
    int64_t
        credit; /* work for bounds in one variable, which are remembered, and so worth finishing */
    Tactic *winner;  /* the tactic that gave the last proof */
    int64_t *unpaid; /* the `work` of the scope in hand */
    GHashTable *memo;
    int depth;       /* of nested tasks */
    int derivatives; /* taken on the way to this task */
    bool no_covers;  /* in more than one variable, or with expectations */
    bool is_final;   /* the tactic that just failed lost nothing, so no other need be tried */
};

Search search_new(Dag *dag, Budget *budget);
void search_clear(Search *search);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Search, search_clear)

bool search_spend(Search *search, int64_t work);
static inline bool search_is_spent(Search *search) { return !search_spend(search, 0); }

/* Pays for exact algebra on `e`; false, at no cost, if the budget is too small for that. */
bool search_affords_algebra(Search *search, Expr e);

/* The whole portfolio, with a memory of results. */
Tactic prove;
const Proof *prove_sign(Search *search, const Scope *scope, Expr e, Signs signs);

/* Makes `prove` return this proof for the task, unless it is NULL. Returns it. */
const Proof *remember(Search *search, const Task *task, const Proof *proof);

const Proof *attempt(Search *search, const Task *task, const char *rule, ExprList hints);
#define ATTEMPT(search, task, rule, ...)                                                           \
    attempt(search, task, rule, EXPR_LIST((search)->dag, __VA_ARGS__))
#define NO_HINTS ((ExprList){0})

/* Likewise, but the last premise goes to `last`. */
const Proof *attempt_then(Search *search, const Task *task, const char *rule, ExprList hints,
                          Tactic *last);

/* Proves and remembers that a b >= 0, from a >= 0 and b >= 0. Returns the product, or NULL. */
Expr proved_product(Search *search, const Scope *scope, Expr a, Expr b);

/* Whether the step applies, and no sample contradicts a premise. */
bool is_promising(Search *search, const Task *task, const char *rule, ExprList hints);

/* Limits the search to `work` until `search_release` is called with the result. */
int64_t search_reserve(Search *search, int64_t work);
void search_release(Search *search, int64_t held_back);

/* Runs the tactic on `percent` of the budget that is left, or on all of a small one. */
const Proof *on_share(Search *search, const Task *task, Tactic *tactic, int percent);

/* Like `on_share`, and makes the tactic the winner if it succeeds. */
const Proof *take_turn(Search *search, const Task *task, Tactic *tactic, int percent);

/* Passes on the result of a step that loses nothing. */
const Proof *decisively(Search *search, const Proof *proof);

/* The signs that samples show `e` to take; SIGNS_ZERO stands for values too near 0 to tell. */
Signs sampled_signs(Search *search, const Scope *scope, Expr e);
bool is_plausible(Search *search, const Task *task);

/* `guess_minimum` on part of the budget, remembered for all that differ from `e` by a number. */
Minimum search_minimum(Search *search, const Scope *scope, Expr e);

/* `find_bound` within a search, which then remembers the proof. */
Bound prove_bound(Search *search, const Scope *scope, Expr e, Side side, double tolerance);

/* The greatest number c that it can prove e - c weight to have the signs for, up to `limit`. */
typedef struct {
    Scope scope;
    Expr e, weight;
    Signs signs;
    Expr limit; /* rational, or NULL */
} Ratio;
Bound prove_ratio(Search *search, const Ratio *ratio, double tolerance);

/* With a weight that may be negative, c cannot be rounded afterwards, and must be a decimal. */
bool is_reportable(const Ratio *ratio, Expr value);

/* Where e / weight is least, among the points at which the weight is positive. */
Minimum ratio_minimum(Search *search, const Ratio *ratio);

bool suits_cover(const Search *search, ExprList variables);
bool is_bounded_in(const Scope *scope, ExprList variables);

/* Whether ranges settle the task wherever one variable is far out. */
bool has_tame_tails(Search *search, const Task *task, ExprList variables);

/* The best bound that boxes give with the budget, up to `target`; else none. */
Bound bound_by_cover(Search *search, const Scope *scope, Expr e, Expr target);

/* The same where only a quadratic minorant settles what is far from the minimum. */
Bound bound_by_ball_and_outside(Search *search, const Scope *scope, Expr e, Expr target);

/* What is remembered about an expression in a scope. */
typedef struct {
    const Proof *proof;
    int64_t failed_with; /* the budget of the best attempt that failed */
    bool is_sampled;
    Signs samples;
    bool is_sharp; /* whether more work would leave `bound` as it is */
    Bound bound;
    Minimum minimum; /* if it has a point */
} Memo;
Memo *search_memo(Search *search, const Task *task);

/* portfolio.c and rewriting.c */
Tactic portfolio, by_range, by_margin, by_factors, by_inner_form, by_atoms, by_expanding,
    by_factoring, by_fact, by_diagonal;

/* switches.c, logarithms.c and elimination.c */
Tactic by_cases, by_outcomes, by_squaring, by_entry_of_norm, by_logarithm, by_mixtures,
    by_elimination;

/* line.c, cover.c and regions.c */
Tactic on_line, by_cover, by_maximum, by_ball_and_outside, around_zero;

/* squares.c and separate.c */
Tactic by_squares, by_half_lines, by_components, by_ridges;

/* relax.c and samples.c */
Tactic by_relaxing, by_relaxing_greedily, by_random_minorant, by_samples;

/* classical.c */
Tactic by_ends, by_monotonicity, by_remainder, by_means, by_circuit, by_tangent;

/* matrix.c and convex.c */
Tactic by_eigenvalues, by_convexity_rules;
