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
    int64_t credit;  /* extra work for bounds in one variable, which are remembered */
    Tactic *winner;  /* the tactic that gave the last proof */
    int64_t *unpaid; /* the `work` of the scope in hand */
    GHashTable *memo;
    int depth;         /* of nested tasks */
    int derivatives;   /* taken on the way to this task */
    bool is_polishing; /* it seeks the best constant of a statement */
    bool no_covers;    /* in more than one variable, or with expectations */
    bool is_final;     /* the tactic that just failed lost nothing, so no other need be tried */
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
const Proof *prove_on_share(Search *search, const Scope *scope, Expr e, Signs signs, int percent);

/* Makes `prove` return this proof for the task, unless it is NULL. Returns it. */
const Proof *remember(Search *search, const Task *task, const Proof *proof);

/* The step, with a proof of each premise by `prove`; or NULL. */
const Proof *attempt(Search *search, const Task *task, const char *rule, ExprList hints);
#define ATTEMPT(search, task, rule, ...)                                                           \
    attempt(search, task, rule, EXPR_LIST((search)->dag, __VA_ARGS__))
#define NO_HINTS ((ExprList){0})

/* Like `attempt`, but the last premise goes to `last`. */
const Proof *attempt_then(Search *search, const Task *task, const char *rule, ExprList hints,
                          Tactic *last);

/* The step "cases", on two sets of signs. */
const Proof *attempt_cases(Search *search, const Task *task, Expr test, Signs first, Signs second,
                           Tactic *last);

/* Proves and remembers that a b >= 0, from a >= 0 and b >= 0. Returns the product, or NULL. */
Expr proved_product(Search *search, const Scope *scope, Expr a, Expr b);

/* The last of the tasks that a step leaves; false if it does not apply, or leaves none. */
bool last_premise(Task *premise, const Task *task, const char *rule, ExprList hints);

static inline Bound proved_bound(Expr value, const Proof *proof)
{
    return (Bound){proof ? value : NULL, proof};
}

/* That e >= value, by a step whose premises are remembered or cheap, even if the budget is spent.
 */
Bound bound_by_step(Search *search, const Scope *scope, Expr e, Expr value, const char *rule,
                    ExprList hints);

/* Whether the step applies, and no sample contradicts a premise. */
bool is_promising(Search *search, const Task *task, const char *rule, ExprList hints);

/* RESERVE limits the search to `work` until the end of the block. */
typedef struct {
    Budget *budget;
    int64_t held_back;
} Reservation;
Reservation search_reserve(Search *search, int64_t work);
static inline void search_release(const Reservation *r) { r->budget->work += r->held_back; }
#define RESERVE(search, work)                                                                      \
    G_GNUC_UNUSED __attribute__((cleanup(search_release))) Reservation reservation =               \
        search_reserve(search, work)

/* GRANT gives it `work` of its own until the end of the block, and then the budget that it had. */
static inline void search_restore(const Reservation *r) { r->budget->work = r->held_back; }
#define GRANT(search, amount)                                                                      \
    G_GNUC_UNUSED __attribute__((cleanup(search_restore)))                                         \
    Reservation grant = {(search)->budget, (search)->budget->work};                                \
    (search)->budget->work = (amount)

static inline int64_t search_share(const Search *search, int percent)
{
    return search->budget->work / 100 * percent;
}

/* Runs the tactic on `percent` of the budget that is left, or on all of a small one. */
const Proof *on_share(Search *search, const Task *task, Tactic *tactic, int percent);

/* `attempt` on `percent` of the budget that is left. */
const Proof *attempt_on_share(Search *search, const Task *task, const char *rule, ExprList hints,
                              int percent);

/* The proof of the first tactic that succeeds, each on its share. */
typedef struct {
    Tactic *tactic;
    int percent;
} Turn;
const Proof *in_turn(Search *search, const Task *task, const Turn *turns, size_t count);
#define IN_TURN(search, task, ...)                                                                 \
    in_turn(search, task, (Turn[]){__VA_ARGS__}, sizeof((Turn[]){__VA_ARGS__}) / sizeof(Turn))

/* Like `on_share`, and makes the tactic the winner if it succeeds. */
const Proof *take_turn(Search *search, const Task *task, Tactic *tactic, int percent);

/* Passes on the result of a step that loses nothing. */
const Proof *decisively(Search *search, const Proof *proof);

/* The signs that samples show `e` to take; SIGNS_ZERO stands for values too near 0 to tell. */
Signs sampled_signs(Search *search, const Scope *scope, Expr e);
bool is_plausible(Search *search, const Task *task);

/* `guess_minimum` on part of the budget, remembered for all that differ from `e` by a number. */
Minimum search_minimum(Search *search, const Scope *scope, Expr e);

/* What has failed is tried again only with so many times the budget. */
enum { RETRY_RATIO = 3 };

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
    by_factoring, by_fact, by_diagonal, by_half_lines;

/* switches.c, norms.c, logarithms.c and elimination.c */
Tactic by_cases, by_outcomes, by_squaring, by_entry_of_norm, by_logarithm, by_mixtures,
    by_elimination;

/* line.c, cover.c, maximum.c and regions.c */
Tactic on_line, by_cover, by_maximum, by_ball_and_outside, around_zero;

/* squares.c and separate.c */
Tactic by_squares, by_components, by_ridges;

/* relax.c and samples.c */
Tactic by_relaxing, by_relaxing_greedily, by_random_minorant, by_linear_growth, by_samples;

/* analysis.c and means.c */
Tactic by_ends, by_monotonicity, by_remainder, by_tangent, by_means, by_circuit;

/* matrix.c, gap.c, softmax.c and convex.c */
Tactic by_eigenvalues, by_gap, by_probabilities, by_convexity_rules;
