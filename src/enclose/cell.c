#include "enclose/cell.h"

#include <math.h>

enum { OVERHEAD = 30 }; /* of a cell, in instructions */

CellRule cell_rule(Machine *machine, const Loop *loop)
{
    CellRule rule = {machine, loop, .temporary = (Register)machine->tape->register_count};
    rule.weights = rule.temporary + CELL_TEMPORARIES;
    rule.errors = rule.weights + AXES_LIMIT + 1;
    rule.deviations = rule.errors + (Register)loop->count;
    rule.end = rule.deviations + (Register)(loop->axis_count * loop->count);
    machine_reserve(machine, rule.end);
    return rule;
}

void cell_run(CellRule *rule, const Block *block)
{
    machine_run(rule->machine, block);
    rule->work += (int64_t)(block->length + block->count);
}

static bool is_range_of_counts(const Loop *loop, const Cell *cell, size_t axis)
{
    return loop->axes[axis].discrete && cell->lo[axis] < cell->hi[axis];
}

void cell_set_ranges(CellRule *rule, const Cell *cell)
{
    Machine *machine = rule->machine;
    machine_set(machine, rule->weights, 1, 1);
    for (Register i = 0; i < rule->loop->axis_count; i++) {
        const Axis *axis = &rule->loop->axes[i];
        machine_set(machine, axis->value, cell->lo[i], cell->hi[i]);
        if ((cell->end && i >= cell->split) || cell->lo[i] == cell->hi[i])
            continue;
        double past = axis->discrete ? cell->hi[i] + 1 : cell->hi[i];
        machine_set(machine, axis->corner, cell->lo[i], cell->lo[i]);
        machine_set(machine, axis->width, past, past);
        machine_do(machine, OP_SUB, axis->width, axis->width, axis->corner, 0);
        machine_do(machine, OP_MUL, rule->weights, rule->weights, axis->width, 0);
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
    cell_set_ranges(rule, cell);
    const Block *block = &loop->integrands;
    if (cell->end) {
        double cut = cell->side ? cell->lo[cell->split] : cell->hi[cell->split];
        machine_set(rule->machine, loop->cut, cut, cut);
        block = &loop->axes[cell->split].ends[cell->side];
    }
    cell_run(rule, block);
    for (Register k = 0; k < loop->count; k++)
        machine_do(rule->machine, OP_MUL, values + k, rule->weights, block->outputs[k], 0);
    if (cell->end || widest_counts(loop, cell) < loop->axis_count)
        return WIDTH_OF_CELL;
    return loop->continuous_count > 0 ? WIDTH_OF_RANGE : WIDTH_CAUSED;
}

/* Counts must be split sooner or later; but first comes a continuous axis that inflates the range,
 * as it does where it sets the mean of the counts. */
static size_t worst_axis_of_counts(CellRule *rule, const Cell *cell, size_t total, size_t lane)
{
    enum { INFLATION_BITS = 6 };
    const Loop *loop = rule->loop;
    Register integrand = loop->integrands.outputs[total];
    double width = loop->continuous_count ? machine_sizes(rule->machine, integrand).width[lane] : 0;
    for (size_t i = 0; i < loop->axis_count; i++) {
        if (loop->axes[i].discrete)
            continue;
        double middle = cell->lo[i] / 2 + cell->hi[i] / 2;
        machine_set(rule->machine, loop->axes[i].value, middle, middle);
        cell_run(rule, &loop->integrands);
        if (machine_sizes(rule->machine, integrand).width[lane] < width - INFLATION_BITS)
            return i;
    }
    return widest_counts(loop, cell);
}

size_t cell_worst_axis(CellRule *rule, const Cell *cell, size_t total, size_t lane)
{
    return cell->end ? cell->split : worst_axis_of_counts(rule, cell, total, lane);
}

static bool has_kink_within(CellRule *rule, const Axis *axis, double lo, double hi, size_t total,
                            size_t lane)
{
    machine_set(rule->machine, axis->value, lo, hi);
    cell_run(rule, &rule->loop->integrands);
    Defects defects = rule->machine->defects[rule->loop->integrands.outputs[total]];
    return defects_boxes(defects, axis->kink) >> lane & 1;
}

bool cell_narrow_to_kinks(CellRule *rule, Cell *cell, size_t total, size_t lane, int steps)
{
    const Axis *axis = &rule->loop->axes[cell->split];
    double *lo = &cell->lo[cell->split], *hi = &cell->hi[cell->split];
    cell_set_ranges(rule, cell);
    int step = 0;
    for (; step < steps; step++) {
        double middle = *lo / 2 + *hi / 2;
        if (middle <= *lo || middle >= *hi)
            break;
        bool is_below = has_kink_within(rule, axis, *lo, middle, total, lane);
        if (is_below == has_kink_within(rule, axis, middle, *hi, total, lane))
            break;
        *(is_below ? hi : lo) = middle;
    }
    return step > 0;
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
