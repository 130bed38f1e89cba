/* Straight lines, in a number that grows with the square of the dimension at most. */
#include "search/refutation/hunt.h"

enum { FEW_AXES = 4, EVERY_PATTERN_LIMIT = 4, SCATTERED_RAYS = 6, SEED = 1 };

typedef struct {
    Hunt *hunt;
    Visit *visit;
} Walk;

/* Variable i makes one move, variable j (unless it is i) another, and the rest a third. */
static void visit_pattern(const Walk *walk, size_t i, Move first, size_t j, Move second, Move rest)
{
    Hunt *hunt = walk->hunt;
    if (hunt_is_over(hunt))
        return;
    Expr *values = hunt_pattern(hunt, j, second, rest);
    values[i] = hunt_move(hunt, i, first);
    walk->visit(hunt, values, i);
}

static void visit_singles(const Walk *walk, size_t axes, Move move, Move rest)
{
    for (size_t i = 0; i < MIN(axes, walk->hunt->count); i++)
        visit_pattern(walk, i, move, i, move, rest);
}

static void visit_every_pattern(const Walk *walk)
{
    static const Move moves[] = {MOVE_STAY, MOVE_UP, MOVE_DOWN};
    Hunt *hunt = walk->hunt;
    for (ulong code = 1; code < n_pow(3, hunt->count) && !hunt_is_over(hunt); code++) {
        Expr *values = hunt_homes(hunt);
        for (ulong i = 0, digits = code; i < hunt->count; i++, digits /= 3)
            values[i] = hunt_move(hunt, i, moves[digits % 3]);
        walk->visit(hunt, values, 0);
    }
}

/* Directions on which nothing cancels by symmetry. */
static void visit_scattered(const Walk *walk)
{
    Hunt *hunt = walk->hunt;
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    for (int k = 0; k < SCATTERED_RAYS && !hunt_is_over(hunt); k++) {
        Expr *values = hunt_homes(hunt);
        for (size_t i = 0; i < hunt->count; i++) {
            Expr speed = expr_integer(hunt->dag, g_rand_int_range(random, 1, 4));
            values[i] = hunt_move(hunt, i, g_rand_boolean(random) ? MOVE_UP : MOVE_DOWN);
            if (!hunt->spans[i].lo && !hunt->spans[i].hi)
                values[i] = expr_mul(hunt->dag, speed, values[i]);
        }
        walk->visit(hunt, values, 0);
    }
}

static void visit_pairs(const Walk *walk)
{
    for (size_t j = 1; j < walk->hunt->count && !hunt_is_over(walk->hunt); j++)
        for (size_t i = 0; i < j; i++)
            for (int signs = 0; signs < 4; signs++)
                visit_pattern(walk, i, signs & 2 ? MOVE_DOWN : MOVE_UP, j,
                              signs & 1 ? MOVE_DOWN : MOVE_UP, MOVE_STAY);
}

void visit_rays(Hunt *hunt, Visit *visit)
{
    const Walk walk = {hunt, visit};
    size_t last = hunt->count - 1;
    visit_singles(&walk, 1, MOVE_UP, MOVE_STAY);
    if (last >= FEW_AXES) /* parameters come in blocks, and the last block may be another layer */
        visit_pattern(&walk, last, MOVE_UP, last, MOVE_UP, MOVE_STAY);
    visit_singles(&walk, FEW_AXES, MOVE_UP, MOVE_STAY);
    visit_singles(&walk, FEW_AXES, MOVE_DOWN, MOVE_STAY);
    if (hunt->count == 1)
        return;
    visit_singles(&walk, 1, MOVE_STAY, MOVE_UP);
    visit_singles(&walk, 1, MOVE_UP, MOVE_UP);
    visit_singles(&walk, 1, MOVE_DOWN, MOVE_DOWN);
    visit_singles(&walk, 1, MOVE_DOWN, MOVE_UP);
    if (!hunt->thorough)
        return;

    visit_scattered(&walk);
    visit_singles(&walk, hunt->count, MOVE_UP, MOVE_STAY);
    visit_singles(&walk, hunt->count, MOVE_DOWN, MOVE_STAY);
    visit_singles(&walk, hunt->count, MOVE_STAY, MOVE_UP);
    visit_singles(&walk, hunt->count, MOVE_UP, MOVE_ASIDE);
    visit_singles(&walk, hunt->count, MOVE_DOWN, MOVE_ASIDE);
    visit_singles(&walk, hunt->count, MOVE_ASIDE, MOVE_UP);
    visit_pairs(&walk);
    if (hunt->count <= EVERY_PATTERN_LIMIT)
        visit_every_pattern(&walk);
}
