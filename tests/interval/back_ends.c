#include "interval/back_ends.h"

#include <math.h>
#include <stdlib.h>

size_t back_end_count(void) { return 2 + isa_best(); }
const char *back_end_name(size_t back_end) { return back_end ? isa_names[back_end - 1] : "Arb"; }

BackEnds back_ends_of(Dag *dag, Laws laws, ExprList inputs, Expr e)
{
    BackEnds all = {.input_count = inputs.count,
                    .arb = encloser_new(dag, laws, inputs, (ExprList){&e, 1}),
                    .tape = fast_tape_new(dag, laws, inputs, (ExprList){&e, 1}),
                    .prec = 64,
                    .same_in_all_lanes = expr_has(e, HAS_EXPECT)};
    for (Isa isa = 0; isa <= isa_best(); isa++)
        all.fast[isa] = fast_encloser_new(all.tape, isa);
    return all;
}

void back_ends_clear(BackEnds *all)
{
    for (Isa isa = 0; isa < ISA_COUNT; isa++)
        fast_encloser_free(all->fast[isa]);
    fast_tape_free(all->tape);
    encloser_free(all->arb);
}

void back_ends_set_accuracy(BackEnds *all, int bits)
{
    encloser_set_accuracy(all->arb, bits);
    for (Isa isa = 0; isa <= isa_best(); isa++)
        fast_encloser_set_accuracy(all->fast[isa], bits);
}

Regularity back_ends_run(BackEnds *all, size_t back_end, Interval *result, const Interval *box)
{
    if (back_end == 0)
        return encloser_run(all->arb, result, box, all->prec);
    size_t lane = all->lane = (all->lane + 3) % LANES;
    Lanes *inputs = lanes_new(all->input_count + 1), *output = inputs + all->input_count;
    for (size_t i = 0; i < all->input_count; i++) {
        lanes_fill(&inputs[i], -INFINITY, INFINITY);
        if (all->same_in_all_lanes)
            lanes_fill_interval(&inputs[i], &box[i]);
        interval_get_doubles(&inputs[i].lo[lane], &inputs[i].hi[lane], &box[i]);
    }
    fast_encloser_run(all->fast[back_end - 1], output, inputs);
    for (size_t i = 0; i < LANES; i++) {
        if (!(output->lo[i] <= output->hi[i] && output->lo[i] < INFINITY &&
              output->hi[i] > -INFINITY))
            g_error("[%a, %a] is no interval", output->lo[i], output->hi[i]);
    }
    interval_set_doubles(result, output->lo[lane], output->hi[lane]);
    free(inputs);
    Regularity regularity[LANES];
    fast_encloser_regularity(all->fast[back_end - 1], regularity, 0, 1);
    return regularity[lane];
}
