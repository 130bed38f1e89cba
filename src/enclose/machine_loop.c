/* Runs a loop: every combination of listed outcomes, and for each a mesh over the axes. */
#include "enclose/mesh.h"

#include <math.h>

enum { WORK_BETWEEN_POLLS = 50000 };

typedef struct {
    Machine *machine;
    const Loop *loop;
    int64_t work_limit; /* for each combination of outcomes */
    int64_t unpolled;
} Walk;

static void add_term(Walk *walk)
{
    const Loop *loop = walk->loop;
    if (loop->axis_count > 0) {
        walk->unpolled += mesh_integrate(walk->machine, loop, walk->work_limit);
        return;
    }
    machine_run(walk->machine, &loop->integrands);
    machine_run(walk->machine, &loop->accumulate);
    walk->unpolled += (int64_t)(loop->integrands.length + loop->count);
}

static void load_outcome(Machine *machine, const Enumeration *enumeration, size_t row)
{
    if (enumeration->table)
        machine->type->load_row(machine, enumeration, row);
    else
        machine->type->run(machine, enumeration->copies + row * enumeration->count,
                           enumeration->count);
}

/* Adds the terms for all outcomes of the enumerations from `level` on. False if time ran out. */
static bool add_outcomes(Walk *walk, size_t level)
{
    if (level == walk->loop->enumeration_count) {
        add_term(walk);
        return true;
    }
    const Enumeration *enumeration = &walk->loop->enumerations[level];
    for (size_t row = 0; row < enumeration->rows; row++) {
        if (walk->unpolled > WORK_BETWEEN_POLLS) {
            walk->unpolled = 0;
            if (machine_is_late(walk->machine))
                return false;
        }
        load_outcome(walk->machine, enumeration, row);
        if (!add_outcomes(walk, level + 1))
            return false;
    }
    return true;
}

/* Each row's term lies in the integrand's range over all rows. */
static void add_all_rows_at_once(Machine *machine, const Loop *loop)
{
    const Enumeration *enumeration = &loop->enumerations[0];
    machine->type->run(machine, loop->column_ranges, enumeration->count);
    machine_run(machine, &loop->integrands);
    for (size_t k = 0; k < loop->count; k++) {
        Register total = loop->accumulate.outputs[k];
        machine_set(machine, total, (double)enumeration->rows, (double)enumeration->rows);
        machine_do(machine, OP_SCALE, total, total, loop->integrands.outputs[k], 0);
    }
}

/* A sum or integral exists if its parts do and its enclosure is bounded. A part that is undefined
 * may have probability 0. */
static Defects defects_of_integral(const Machine *machine, Register total)
{
    Sizes sizes = machine_sizes(machine, total);
    unsigned unbounded = 0;
    for (size_t lane = 0; lane < machine->type->lanes; lane++)
        unbounded |= (unsigned)(sizes.width[lane] == INFINITY) << lane;
    return (machine->defects[total] & DEFECTS_FROM(DEFECT_UNDEFINED)) |
           defects_at(unbounded, REGULARITY_UNKNOWN);
}

void machine_run_loop(Machine *machine, const Loop *loop)
{
    const Register *totals = loop->accumulate.outputs;
    for (size_t k = 0; k < loop->count; k++)
        machine_set(machine, totals[k], 0, 0);
    Walk walk = {machine, loop, machine->type->work_limit, 0};
    for (size_t i = 0; i < loop->enumeration_count; i++)
        walk.work_limit /= (int64_t)loop->enumerations[i].rows;

    bool finished = true;
    if (loop->column_ranges && machine->is_unbounded)
        add_all_rows_at_once(machine, loop);
    else
        finished = add_outcomes(&walk, 0);
    for (size_t k = 0; k < loop->count; k++) {
        Defects *defects = &machine->defects[totals[k]];
        if (!finished) {
            machine_set(machine, totals[k], -INFINITY, INFINITY);
            *defects = defects_at(ALL_BOXES, REGULARITY_UNKNOWN);
        }
        if (loop->may_diverge)
            *defects = defects_of_integral(machine, totals[k]);
        *defects &= ~DEFECTS_OF_INTEGRAND;
    }
}
