#include "proof/table/box.h"

#include <math.h>
#include <string.h>

/* Contraction to a ball counts in steps of 1 / GRID, so that its arithmetic is exact. */
static const int64_t GRID = INT64_C(1) << 28;

size_t box_bytes(const BoxShape *shape)
{
    return 2 * shape->dimension * sizeof(double) + (shape->switch_count + 7) / 8 * 8;
}

Box box_at(const BoxShape *shape, void *bytes)
{
    double *ends = bytes;
    return (Box){ends, ends + shape->dimension, (uint8_t *)(ends + 2 * shape->dimension)};
}

static bool is_empty(const BoxShape *shape, Box box)
{
    for (size_t i = 0; i < shape->dimension; i++) {
        if (box.lo[i] > box.hi[i])
            return true;
    }
    return false;
}

static void apply_cut(Box box, const Cut *cut)
{
    size_t a = cut->larger, b = cut->smaller;
    if (a == b) {
        box.lo[a] = MAX(box.lo[a], 0);
    } else if (cut->sign > 0) {
        box.lo[a] = MAX(box.lo[a], box.lo[b]);
        box.hi[b] = MIN(box.hi[b], box.hi[a]);
    } else {
        box.lo[a] = MAX(box.lo[a], -box.hi[b]);
        box.lo[b] = MAX(box.lo[b], -box.hi[a]);
    }
}

/* A lower bound on (GRID x_i)^2 in the box. */
static int64_t least_square(Box box, size_t i)
{
    int64_t least = (int64_t)(MAX(MAX(box.lo[i], -box.hi[i]), 0) * (double)GRID);
    return least * least;
}

/* x_i^2 <= 1 - the least sum of the other squares. */
static bool contract_to_ball(const BoxShape *shape, Box box, int ball)
{
    const int *balls = shape->problem->balls;
    int64_t slack = GRID * GRID;
    for (size_t i = 0; i < shape->dimension; i++)
        slack -= balls[i] == ball ? least_square(box, i) : 0;
    if (slack < 0)
        return false;
    for (size_t i = 0; i < shape->dimension; i++) {
        int64_t room = slack + least_square(box, i);
        int64_t most = (int64_t)(MAX(box.hi[i], -box.lo[i]) * (double)GRID);
        if (balls[i] != ball || most * most <= room)
            continue;
        double reach = (double)(n_sqrt((ulong)room) + 1) / (double)GRID;
        box.lo[i] = MAX(box.lo[i], -reach);
        box.hi[i] = MIN(box.hi[i], reach);
    }
    return true;
}

static bool contract(const BoxShape *shape, Box box)
{
    const Problem *problem = shape->problem;
    for (size_t i = 0; i < problem->cut_count; i++)
        apply_cut(box, &problem->cuts[i]);
    for (size_t i = problem->cut_count; i-- > 0;)
        apply_cut(box, &problem->cuts[i]);
    for (size_t ball = 0; ball < problem->ball_count; ball++) {
        if (!contract_to_ball(shape, box, (int)ball))
            return false;
    }
    return !is_empty(shape, box);
}

void box_set_whole(const BoxShape *shape, Box box)
{
    for (size_t i = 0; i < shape->dimension; i++) {
        box.lo[i] = -1;
        box.hi[i] = 1;
    }
    memcpy(box.signs, shape->signs, shape->switch_count);
    contract(shape, box);
}

/* Any number would do: the two parts cover the box however it is rounded. */
static double middle(Box box, size_t i) { return (box.lo[i] + box.hi[i]) / 2; }

size_t box_part_count(const BoxShape *shape, Box box, Split split)
{
    if (split >= SPLIT_SWITCH) {
        size_t index = (size_t)split - SPLIT_SWITCH;
        return index < shape->switch_count && box.signs[index] == SIGNS_ANY ? 3 : 0;
    }
    size_t i = (size_t)split - SPLIT_COORDINATE;
    if (split == SPLIT_NONE || i >= shape->dimension)
        return 0;
    return box.lo[i] < middle(box, i) && middle(box, i) < box.hi[i] ? 2 : 0;
}

bool box_set_part(const BoxShape *shape, Box part, Box box, Split split, size_t index)
{
    memcpy(part.lo, box.lo, box_bytes(shape));
    if (split >= SPLIT_SWITCH) {
        part.signs[split - SPLIT_SWITCH] = (uint8_t)(SIGNS_NEGATIVE << index);
        return true;
    }
    size_t i = (size_t)split - SPLIT_COORDINATE;
    (index == 0 ? part.hi : part.lo)[i] = middle(box, i);
    return contract(shape, part);
}
