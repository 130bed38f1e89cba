#include "enclose/fast_machine.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { QUADRATURE_BITS = 33, SUM_BITS = 44 }; /* by default */

static void resize(Machine *machine, size_t capacity)
{
    FastEncloser *encloser = (FastEncloser *)machine;
    Lanes *lanes = lanes_new(capacity);
    if (encloser->lanes)
        memcpy(lanes, encloser->lanes, machine->capacity * sizeof(Lanes));
    free(encloser->lanes);
    encloser->lanes = lanes;
}

FastEncloser *fast_encloser_new(const FastTape *tape, Isa isa)
{
    FastEncloser *encloser = g_new0(FastEncloser, 1);
    encloser->tape = tape;
    encloser->rounds_outward = isa_rounds_outward(isa);
    encloser->type = (MachineType){.lanes = LANES,
                                   .floor = -960, /* near underflow */
                                   .tolerated = 3,
                                   .negligible = 5,
                                   .work_limit = 40000000,
                                   .resize = resize};
    KERNEL_FOR(fast_machine_functions, isa)(&encloser->type);
    machine_init(&encloser->machine, &encloser->type, tape->tape);
    fast_encloser_set_accuracy(encloser, 0);
    for (guint i = 0; i < tape->constants->len; i++) {
        FastConstant constant = g_array_index(tape->constants, FastConstant, i);
        lanes_fill(&encloser->lanes[constant.target], constant.lo, constant.hi);
        encloser->machine.defects[constant.target] = defects_at(ALL_BOXES, constant.regularity);
    }
    return encloser;
}

void fast_encloser_free(FastEncloser *encloser)
{
    if (!encloser)
        return;
    free(encloser->lanes);
    g_free(encloser->machine.defects);
    g_free(encloser);
}

void fast_encloser_set_deadline(FastEncloser *encloser, const Deadline *deadline)
{
    encloser->machine.deadline = deadline;
}

void fast_encloser_set_accuracy(FastEncloser *encloser, int bits)
{
    encloser->machine.accuracy = bits ? bits : QUADRATURE_BITS;
    encloser->machine.sum_accuracy = bits ? bits : SUM_BITS;
}

void fast_encloser_run(FastEncloser *encloser, Lanes *outputs, const Lanes *boxes)
{
    const Tape *tape = encloser->machine.tape;
    if (!encloser->rounds_outward) {
        for (size_t i = 0; i < tape->main.count; i++)
            lanes_fill(&outputs[i], -INFINITY, INFINITY);
        return;
    }
    for (size_t i = 0; i < tape->input_count; i++)
        encloser->lanes[i + 1] = boxes[i];
    FloatMode saved = rounding_upward();
    machine_run(&encloser->machine, &tape->main);
    rounding_restore(saved);
    for (size_t i = 0; i < tape->main.count; i++)
        outputs[i] = encloser->lanes[tape->main.outputs[i]];
}

void fast_encloser_regularity(const FastEncloser *encloser, Regularity regularity[LANES],
                              size_t first, size_t count)
{
    Defects defects = encloser->rounds_outward
                          ? machine_output_defects(&encloser->machine, first, count)
                          : defects_at(ALL_BOXES, REGULARITY_UNKNOWN);
    for (size_t lane = 0; lane < LANES; lane++)
        regularity[lane] = defects_regularity(defects, lane);
}
