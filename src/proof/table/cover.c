#include "proof/table/cover.h"

#include "proof/table/bounder.h"
#include "proof/table/parts.h"
#include "proof/table/reduction.h"

#include <string.h>

/* A bound that was found in doubles need not recur on Arb, so a leaf that fails is divided further:
 * by this many boxes for each leaf of the tree, and a few more. */
enum { SPARE_BOXES_PER_LEAF = 4, SPARE_BOXES = 2000 };

typedef struct {
    const BoxShape *shape;
    Bounder *bounder, *guesser; /* only the second says how to divide a box */
    BoxBound *bound;
    const arf_struct *hi;
    GByteArray *boxes; /* a stack of those that are still to be shown */
    GByteArray *kinds; /* a Pending for each */
    const uint8_t *next, *end;
    size_t spare;
} Replay;

typedef enum { PENDING_NODE, PENDING_EMPTY_NODE, PENDING_SPARE } Pending;

static bool push_parts(Replay *replay, Box box, Split split, bool in_tree)
{
    size_t count = box_part_count(replay->shape, box, split), bytes = box_bytes(replay->shape);
    for (size_t index = count; index-- > 0;) {
        guint place = replay->boxes->len;
        g_byte_array_set_size(replay->boxes, place + (guint)bytes);
        Box part = box_at(replay->shape, replay->boxes->data + place);
        bool occupied = box_set_part(replay->shape, part, box, split, index);
        uint8_t kind = !in_tree ? PENDING_SPARE : occupied ? PENDING_NODE : PENDING_EMPTY_NODE;
        if (in_tree || occupied)
            g_byte_array_append(replay->kinds, &kind, 1);
        else
            g_byte_array_set_size(replay->boxes, place);
    }
    return count > 0;
}

static bool replay_box(Replay *replay, Box box, Pending kind)
{
    if (kind != PENDING_SPARE) {
        if (replay->next == replay->end)
            return false;
        Split split = *replay->next++;
        if (kind == PENDING_EMPTY_NODE)
            return split == SPLIT_NONE;
        if (split != SPLIT_NONE)
            return push_parts(replay, box, split, true);
        replay->spare += SPARE_BOXES_PER_LEAF;
    }
    back_end_arb.run(replay->bounder, replay->bound, &box, 1, replay->hi);
    if (arf_cmp(replay->bound->hi, replay->hi) <= 0)
        return true;
    /* A high estimate is no reason to give up: beside a switch it may be that of another branch. */
    if (replay->spare < PARTS_LIMIT)
        return false;
    replay->spare -= 2;
    back_end_arb.run(replay->guesser, replay->bound, &box, 1, replay->hi);
    return push_parts(replay, box, box_next_split(replay->shape, box, replay->bound), false);
}

static bool replay_tree(Dag *dag, const Plan *plan, const arf_t hi, const Proof *proof,
                        const Accuracy *accuracy)
{
    size_t bytes = box_bytes(&plan->shape);
    g_autoptr(GByteArray) boxes = g_byte_array_new(), kinds = g_byte_array_new();
    Accuracy hi_only = *accuracy;
    hi_only.hi_only = true;
    Replay replay = {
        .shape = &plan->shape,
        .bounder = back_end_arb.create(dag, plan, &hi_only),
        .guesser = back_end_arb.create(dag, plan, accuracy),
        .bound = box_bounds_new(1),
        .hi = hi,
        .boxes = boxes,
        .kinds = kinds,
        .next = proof->bytes,
        .end = proof->bytes + proof->byte_count,
        .spare = SPARE_BOXES,
    };
    g_autofree void *current = g_malloc0(bytes);
    Box box = box_at(&plan->shape, current);
    box_set_whole(&plan->shape, box);
    bool holds = replay_box(&replay, box, PENDING_NODE);
    while (holds && kinds->len > 0) {
        Pending kind = kinds->data[kinds->len - 1];
        memcpy(current, boxes->data + boxes->len - bytes, bytes);
        g_byte_array_set_size(kinds, kinds->len - 1);
        g_byte_array_set_size(boxes, boxes->len - (guint)bytes);
        holds = !deadline_passed(accuracy->deadline) && replay_box(&replay, box, kind);
    }
    back_end_arb.destroy(replay.bounder);
    back_end_arb.destroy(replay.guesser);
    box_bounds_free(replay.bound, 1);
    return holds && replay.next == replay.end;
}

static bool check_cover(Dag *dag, const Maximand *maximand, const arf_t hi, const Proof *proof,
                        const Deadline *deadline)
{
    slong precision, bits;
    if (!proof || strcmp(proof->rule, RULE_COVER) != 0 || proof->hints.count != 2 ||
        !expr_get_integer(&bits, proof->hints.items[1], 0, QUADRATURE_BITS_MOST) ||
        !expr_get_integer(&precision, proof->hints.items[0], COVER_PRECISION_LEAST,
                          COVER_PRECISION_MOST))
        return false;
    g_autoptr(Reduction) reduction = reduction_new(dag, maximand);
    for (size_t i = 0; i < proof->premise_count; i++) {
        if (!reduction_apply(reduction, proof->premises[i]))
            return false;
    }
    const Problem *problem = reduction_result(reduction);
    if (!expr_is_valid(problem->objective))
        return false;
    if (proof->byte_count == 0) {
        LOCAL_INTERVAL(range);
        problem_enclose(&range, dag, problem, precision, deadline);
        return arf_cmp(range.hi, hi) <= 0;
    }
    const Plan *plan = plan_new(dag, problem);
    return plan && replay_tree(dag, plan, hi, proof,
                               &(Accuracy){precision, (int)bits, .deadline = deadline});
}

bool check_maximum(Dag *dag, const Maximand *maximand, const arf_t hi, const Proof *proof,
                   const Deadline *deadline)
{
    if (arf_is_pos_inf(hi))
        return true;
    ExprList parts = objective_parts(dag, maximand->objective);
    if (arf_is_nan(hi) || !proof || strcmp(proof->rule, RULE_PARTS) != 0 ||
        proof->premise_count != parts.count)
        return false;
    for (size_t i = 0; i < parts.count; i++) {
        Maximand part = maximand_part(maximand, parts.items[i]);
        if (!check_cover(dag, &part, hi, proof->premises[i], deadline))
            return false;
    }
    return true;
}
