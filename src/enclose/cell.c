#include "enclose/cell.h"

#include <math.h>

enum { OVERHEAD = 30 }; /* of a cell, in instructions */

CellRule cell_rule(Machine *machine, const Loop *loop)
{
    CellRule rule = {machine, loop, .temporary = (Register)machine->tape->register_count};
    rule.corners = rule.temporary + 1;
    rule.weights = rule.corners + AXES_LIMIT;
    rule.sums = rule.weights + AXES_LIMIT + 1;
    rule.errors = rule.sums + (Register)loop->count;
    rule.end = rule.errors + (Register)loop->count;
    machine_reserve(machine, rule.end);
    return rule;
}

static void run(CellRule *rule, const Block *block)
{
    machine_run(rule->machine, block);
    rule->work += (int64_t)(block->length + block->count);
}

static bool is_range_of_counts(const Loop *loop, const Cell *cell, size_t axis)
{
    return loop->axes[axis].discrete && cell->lo[axis] < cell->hi[axis];
}

/* Sets the variables to their ranges, and the first weight to the volume, without any end. */
static void set_ranges(CellRule *rule, const Cell *cell)
{
    Machine *machine = rule->machine;
    machine_set(machine, rule->weights, 1, 1);
    for (Register i = 0; i < rule->loop->axis_count; i++) {
        const Axis *axis = &rule->loop->axes[i];
        machine_set(machine, axis->value, cell->lo[i], cell->hi[i]);
        if ((cell->end && i >= cell->split) || cell->lo[i] == cell->hi[i])
            continue;
        double past = axis->discrete ? cell->hi[i] + 1 : cell->hi[i];
        machine_set(machine, rule->corners + i, cell->lo[i], cell->lo[i]);
        machine_set(machine, axis->width, past, past);
        machine_do(machine, OP_SUB, axis->width, axis->width, rule->corners + i, 0);
        machine_do(machine, OP_MUL, rule->weights, rule->weights, axis->width, 0);
    }
}

/* Adds the integrands at all nodes of the axes from `first` on, times `weight`, to the sums. */
static void add_nodes(CellRule *rule, Register first, Register weight)
{
    Machine *machine = rule->machine;
    const Loop *loop = rule->loop;
    while (first < loop->axis_count && loop->axes[first].discrete)
        first++;
    if (first == loop->axis_count) {
        run(rule, &loop->integrands);
        for (Register k = 0; k < loop->count; k++)
            machine_do(machine, OP_MUL_ADD, rule->sums + k, weight, loop->integrands.outputs[k],
                       rule->sums + k);
        return;
    }
    const Axis *axis = &loop->axes[first];
    for (size_t j = 0; j < GAUSS_NODES; j++) {
        machine_do(machine, OP_SCALE_ADD, axis->value, loop->nodes[j], axis->width,
                   rule->corners + first);
        machine_do(machine, OP_SCALE, weight + 1, loop->weights[j], weight, 0);
        add_nodes(rule, first + 1, weight + 1);
    }
}

void cell_sharpen(CellRule *rule, Register values)
{
    Machine *machine = rule->machine;
    const Loop *loop = rule->loop;
    Register volume = rule->weights;
    run(rule, &loop->errors);
    for (Register k = 0; k < loop->count; k++) {
        const Register *outputs = loop->errors.outputs + k * loop->continuous_count;

        for (size_t i = 0; i < loop->continuous_count; i++)
            machine_do(machine, OP_MUL_ADD, rule->errors + k, volume, outputs[i],
                       i == 0 ? 0 : rule->errors + k);
        machine_set(machine, rule->sums + k, 0, 0);
    }
    add_nodes(rule, 0, volume);
    for (Register k = 0; k < loop->count; k++) {
        machine_do(machine, OP_ADD, rule->temporary, rule->sums + k, rule->errors + k, 0);
        machine_do(machine, OP_INTERSECT, values + k, values + k, rule->temporary, 0);
    }
}

/* The widest range of counts, or `axis_count` if there is none. */
static size_t widest_counts(const Loop *loop, const Cell *cell)
{
    size_t widest = loop->axis_count;
    double width = 0;
    for (size_t i = 0; i < loop->axis_count; i++) {
        if (is_range_of_counts(loop, cell, i) && cell->hi[i] - cell->lo[i] > width) {
            widest = i;
            width = cell->hi[i] - cell->lo[i];
        }
    }
    return widest;
}

CellWidth cell_enclose(CellRule *rule, const Cell *cell, Register values)
{
    const Loop *loop = rule->loop;
    rule->work += OVERHEAD;
    set_ranges(rule, cell);
    const Block *block = &loop->integrands;
    if (cell->end) {
        double cut = cell->side ? cell->lo[cell->split] : cell->hi[cell->split];
        machine_set(rule->machine, loop->cut, cut, cut);
        block = &loop->axes[cell->split].ends[cell->side];
    }
    run(rule, block);
    for (Register k = 0; k < loop->count; k++)
        machine_do(rule->machine, OP_MUL, values + k, rule->weights, block->outputs[k], 0);
    if (cell->end || widest_counts(loop, cell) < loop->axis_count)
        return WIDTH_OF_CELL;
    return loop->continuous_count > 0 ? WIDTH_OF_RANGE : WIDTH_CAUSED;
}

static double width_of(const CellRule *rule, Register source, size_t lane)
{
    Sizes sizes;
    rule->machine->type->measure(rule->machine, &sizes, source);
    return sizes.width[lane];
}

/* Counts must be split sooner or later; but first comes a continuous axis that inflates the range,
 * as it does where it sets the mean of the counts. */
static size_t worst_axis_of_counts(CellRule *rule, const Cell *cell, size_t total, size_t lane)
{
    enum { INFLATION_BITS = 6 };
    const Loop *loop = rule->loop;
    Register integrand = loop->integrands.outputs[total];
    double width = loop->continuous_count ? width_of(rule, integrand, lane) : 0;
    for (size_t i = 0; i < loop->axis_count; i++) {
        if (loop->axes[i].discrete)
            continue;
        double middle = cell->lo[i] / 2 + cell->hi[i] / 2;
        machine_set(rule->machine, loop->axes[i].value, middle, middle);
        run(rule, &loop->integrands);
        if (width_of(rule, integrand, lane) < width - INFLATION_BITS)
            return i;
    }
    return widest_counts(loop, cell);
}

/* Errors that are about equal may each be all of the integrand's width; then the widest side. */
size_t cell_worst_axis(CellRule *rule, const Cell *cell, size_t total, size_t lane)
{
    const Loop *loop = rule->loop;
    if (cell->end)
        return cell->split;
    if (widest_counts(loop, cell) < loop->axis_count)
        return worst_axis_of_counts(rule, cell, total, lane);
    size_t worst = 0;
    const Register *errors = loop->errors.outputs + total * loop->continuous_count;
    double largest = -INFINITY;
    for (size_t i = 0; i < loop->axis_count; i++) {
        if (loop->axes[i].discrete)
            continue;
        double width = width_of(rule, *errors++, lane);
        double error = CLAMP(width, -1e6, 1e6) + 0.01 * ilogb(cell->hi[i] - cell->lo[i]);
        if (error > largest) {
            largest = error;
            worst = i;
        }
    }
    return worst;
}

/* Parts `cell` at `cut`, which goes to the upper part on a discrete axis. */
static void divide(Cell *lower, Cell *upper, const Loop *loop, Cell cell, size_t axis, double cut)
{
    *lower = *upper = cell;
    lower->hi[axis] = loop->axes[axis].discrete ? cut - 1 : cut;
    upper->lo[axis] = cut;
}

static Cell end_from(const Loop *loop, Cell *rest, size_t axis, int side, double cut)
{
    Cell end;
    divide(side ? rest : &end, side ? &end : rest, loop, *rest, axis, cut);
    rest->end = false;
    end.end = true;
    end.split = axis;
    end.side = side;
    return end;
}

Cell cell_cut_off_end(const Loop *loop, Cell *cell, size_t axis, int side)
{
    double end = side ? cell->hi[axis] : cell->lo[axis], outward = side ? 1 : -1;
    return end_from(loop, cell, axis, side, isinf(end) ? 2 * outward : end - outward / 4);
}

bool cell_split(Cell *first, Cell *second, const Loop *loop, const Cell *cell)
{
    size_t axis = cell->split;
    bool discrete = loop->axes[axis].discrete;
    double lo = cell->lo[axis], hi = cell->hi[axis];
    double cut = isinf(hi) ? 2 * lo : isinf(lo) ? 2 * hi : lo / 2 + hi / 2;
    if (discrete)
        cut = ceil(cut);
    /* Counts stay exact; and the squares of other ends stay well within the range of doubles. */
    if (fabs(cut) > (discrete ? 0x1p51 : 0x1p200) || hi - lo < 0x1p-1000 || cut <= lo ||
        (cut >= hi && !discrete))
        return false;
    if (cell->end) {
        *first = *cell;
        *second = end_from(loop, first, axis, cell->side, cut);
    } else {
        divide(first, second, loop, *cell, axis, cut);
    }
    return true;
}
