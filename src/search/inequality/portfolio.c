/* The order in which tactics are tried. */
#include "proof/inequality/cases.h"
#include "search/inequality/bound.h"
#include "search/inequality/cover.h"
#include "search/inequality/shape.h"

static const double MARGIN_TOLERANCE = 0.9; /* any positive bound will do */

static const Proof *around_zero_if_bounded(Search *search, const Task *task)
{
    return task->scope.facts && is_bounded_in(&task->scope, variables_of(search->dag, task->e))
               ? around_zero(search, task)
               : NULL;
}

/* First those that lose nothing or fail fast, then those that guess, and last boxes. */
static const Turn first_turns[] = {
    {by_factors, 100},      {by_ends, 100},
    {by_inner_form, 80},    {by_samples, 50},
    {by_components, 70},    {by_entry_of_norm, 30},
    {on_line, 85},          {by_expanding, 40},
    {by_fact, 25},          {by_squares, 50},
    {by_circuit, 30},       {by_cases, 70},
    {by_squaring, 40},      {by_means, 40},
    {by_maximum, 60},       {around_zero_if_bounded, 60},
    {by_probabilities, 60},
};
static const Turn guessing_turns[] = {
    {by_mixtures, 50},    {by_logarithm, 20},    {by_ridges, 60},    {by_relaxing, 50},
    {by_elimination, 50}, {by_half_lines, 30},   {by_factoring, 30}, {by_diagonal, 30},
    {by_remainder, 30},   {by_monotonicity, 20}, {by_tangent, 20},   {by_atoms, 15},
};
static const Turn last_turns[] = {
    {around_zero, 60},
    {by_ball_and_outside, 80},
    {by_cover, 90},
    {by_margin, 100},
};

const Proof *by_range(Search *search, const Task *task)
{
    return attempt(search, task, "range", NO_HINTS);
}

/* For tactics that give no strict inequality: e > 0 as e is at least a positive number. */
const Proof *by_margin(Search *search, const Task *task)
{
    if (task->signs != SIGNS_POSITIVE)
        return NULL;
    Expr least = prove_bound(search, &task->scope, task->e, SIDE_LOWER, MARGIN_TOLERANCE).value;
    return least && least->signs == SIGNS_POSITIVE
               ? ATTEMPT(search, task, "sum", expr_sub(search->dag, task->e, least))
               : NULL;
}

static const Proof *by_each_side(Search *search, const Task *task)
{
    Dag *dag = search->dag;
    if (task->signs == SIGNS_ZERO)
        return ATTEMPT(search, task, "both", expr_integer(dag, SIGNS_NONNEGATIVE),
                       expr_integer(dag, SIGNS_NONPOSITIVE));
    Signs seen = sampled_signs(search, &task->scope, task->e);
    Signs side = seen & SIGNS_NEGATIVE ? SIGNS_NEGATIVE : SIGNS_POSITIVE;
    return ATTEMPT(search, task, "both", expr_integer(dag, side));
}

static const Proof *take_turns(Search *search, const Task *task, const Turn *list, size_t count)
{
    const Proof *proof = NULL;
    for (size_t i = 0; !proof && !search->is_final && i < count; i++)
        proof = take_turn(search, task, list[i].tactic, list[i].percent);
    return proof;
}

/* Boxes gain more from a large budget than guesses do. */
static const Proof *by_guessing(Search *search, const Task *task)
{
    RESERVE(search, MAX(WORK_THOROUGH, search_share(search, 25)));
    return take_turns(search, task, guessing_turns, G_N_ELEMENTS(guessing_turns));
}

static const Proof *on_one_side(Search *search, const Task *task)
{
    search->is_final = false;
    const Proof *proof = take_turns(search, task, first_turns, G_N_ELEMENTS(first_turns));
    proof = proof ? proof : by_guessing(search, task);
    return proof ? proof : take_turns(search, task, last_turns, G_N_ELEMENTS(last_turns));
}

static const Proof *as_identity(Search *search, const Task *task)
{
    return task->signs & SIGNS_ZERO && search_affords_algebra(search, task->e)
               ? attempt(search, task, "zero", NO_HINTS)
               : NULL;
}

const Proof *portfolio(Search *search, const Task *task)
{
    if (task->convex_in.count)
        return by_convexity_rules(search, task);
    Expr e = task->e;
    const Proof *proof =
        task->signs == SIGNS_ZERO && !expr_is_zero(e) ? as_identity(search, task) : NULL;
    proof = proof ? proof : by_range(search, task);
    if (proof || !expr_has(e, HAS_VARIABLE | HAS_EXPECT | HAS_SWITCH))
        return proof;
    if ((task->scope.facts || expr_has(e, HAS_SWITCH)) && scope_resolve(&task->scope, e) != e)
        return attempt(search, task, "resolve", NO_HINTS);
    proof = on_share(search, task, by_outcomes, 70);
    proof = proof ? proof : take_turn(search, task, by_gap, 60);
    if (proof || !is_plausible(search, task))
        return proof;
    if (!task_is_one_sided(task))
        return IN_TURN(search, task, {by_cases, 80}, {by_each_side, 70}, {by_factors, 100});
    if (signs_within(sampled_signs(search, &task->scope, e), SIGNS_ZERO))
        proof = as_identity(search, task);
    proof = proof ? proof : on_share(search, task, by_eigenvalues, 80);
    return proof ? proof : on_one_side(search, task);
}
