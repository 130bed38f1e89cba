/* The weights are positive, so the errors along the axes add; each is bounded for all values of the
 * other variables in the cell. Sizes are binary logarithms, and only steer. */
#include "enclose/quadrature.h"

#include <math.h>

enum {
    CELL_WORK_LIMIT = 1000000, /* so that the deadline is polled */
    KINK_BLAME = 1 << 12,      /* comes before any size */
    SIZE_LIMIT = 1 << 10,      /* errors this far above their goals count as equal */
};

#define BLAME_FOR_WIDTH 0.01 /* for each doubling of a cell's side: it breaks ties */
#define ELLIPSE_SIZE 2.5     /* of an Ellipse.constant, doubled to make a width: roughly */

/* What is settled for one axis. */
typedef struct {
    const GaussRule *gauss;
    const Ellipse *ellipse; /* whose deviations are kept; or NULL */
    double blame;           /* how much it needs splitting */
    bool has_kink;          /* that keeps a goal out of reach */
} Choice;

typedef struct {
    CellRule *rule;
    size_t lanes, accounts;
    double *goals; /* for each axis and account, of the mean; +inf where the slopes meet it */
    Choice choices[AXES_LIMIT];
} Planner;

static void add_nodes(CellRule *rule, const Choice *choices, Register first, Register weight)
{
    Machine *machine = rule->machine;
    const Loop *loop = rule->loop;
    while (loop->axes[first].discrete)
        first++;
    const Axis *axis = &loop->axes[first];
    const GaussRule *gauss = choices[first].gauss;
    bool is_last = first == loop->last_continuous;
    Register product = is_last ? loop->node_weight : weight + 1;
    for (size_t j = 0; j < gauss->count; j++) {
        machine->type->load(machine, rule->temporary, &gauss->nodes[j]);
        machine_do(machine, OP_SCALE_ADD, axis->value, rule->temporary, axis->width, axis->corner);
        machine->type->load(machine, rule->temporary, &gauss->weights[j]);
        machine_do(machine, OP_SCALE, product, rule->temporary, weight, 0);
        if (is_last)
            cell_run(rule, &loop->add_node);
        else
            add_nodes(rule, choices, first + 1, product);
    }
}

static void sum_nodes(CellRule *rule, const Choice *choices)
{
    for (size_t k = 0; k < rule->loop->count; k++)
        machine_set(rule->machine, rule->loop->add_node.outputs[k], 0, 0);
    add_nodes(rule, choices, 0, rule->weights);
}

void quadrature_estimate(CellRule *rule, const Cell *cell)
{
    Choice choices[AXES_LIMIT];
    for (size_t i = 0; i < AXES_LIMIT; i++)
        choices[i] = (Choice){.gauss = rule->loop->rules};
    cell_set_ranges(rule, cell);
    sum_nodes(rule, choices);
}

static Register slopes_of(const Loop *loop, size_t axis, size_t total)
{
    return loop->slopes.outputs[axis * loop->count + total];
}

static Register kept_deviation(const CellRule *rule, size_t axis, size_t total)
{
    return rule->deviations + (Register)(axis * rule->loop->count + total);
}

/* Finds the goals that the slopes leave along one axis. An account that is unbounded on the cell
 * leaves none, and so does not hold up the others. */
static void weigh_slopes(Planner *planner, const Cell *cell, size_t axis, Register values,
                         const double *goals)
{
    const CellRule *rule = planner->rule;
    const Loop *loop = rule->loop;
    Choice *choice = &planner->choices[axis];
    /* From a goal for the cell's part to one for the mean, of which each axis gets a share. */
    double share = machine_sizes(rule->machine, rule->weights).distance[0] +
                   (double)loop->continuous_count - 1;
    *choice = (Choice){.gauss = loop->rules, .blame = -INFINITY};
    for (Register k = 0; k < loop->count; k++) {
        Register slopes = slopes_of(loop, axis, k);
        Sizes spread = machine_sizes(rule->machine, slopes),
              whole = machine_sizes(rule->machine, values + k);
        unsigned kinks = defects_boxes(rule->machine->defects[slopes], loop->axes[axis].kink);
        for (size_t lane = 0; lane < planner->lanes; lane++) {
            size_t account = k * planner->lanes + lane;
            double goal = goals[account] - share;
            double error = spread.width[lane] + ilogb(loop->rules->slope_factor) + 1;
            bool is_met = error <= goal, has_kink = kinks >> lane & 1;
            bool counts = !is_met && whole.width[lane] < INFINITY;
            planner->goals[axis * planner->accounts + account] = counts ? goal : INFINITY;
            choice->has_kink |= counts && has_kink;
            if (!is_met)
                choice->blame =
                    MAX(choice->blame, MIN(error - goal, SIZE_LIMIT) + (has_kink ? KINK_BLAME : 0));
        }
    }
    choice->blame += BLAME_FOR_WIDTH * ilogb(cell->hi[axis] - cell->lo[axis]);
}

/* Bounds the deviations on one ellipse, and returns how many nodes the goals then need. */
static double nodes_needed(Planner *planner, size_t axis_index, const Ellipse *ellipse)
{
    CellRule *rule = planner->rule;
    const Axis *axis = &rule->loop->axes[axis_index];
    machine_set(rule->machine, axis->real_part, -ellipse->reach, 1 + ellipse->reach);
    machine_set(rule->machine, axis->imaginary_part, -ellipse->height, ellipse->height);
    cell_run(rule, &axis->deviations);
    const double *goal = planner->goals + axis_index * planner->accounts;
    double excess = 0;
    for (size_t k = 0; k < rule->loop->count; k++) {
        Sizes sizes = machine_sizes(rule->machine, axis->deviations.outputs[k]);
        for (size_t lane = 0; lane < planner->lanes; lane++, goal++) {
            if (sizes.width[lane] > *goal)
                excess = MAX(excess, sizes.width[lane] - *goal);
        }
    }
    return (excess + ELLIPSE_SIZE) / ellipse->bits;
}

static void keep_ellipse(Planner *planner, size_t axis, const Ellipse *ellipse, double nodes)
{
    CellRule *rule = planner->rule;
    const Loop *loop = rule->loop;
    for (size_t k = 0; k < loop->count; k++)
        machine_do(rule->machine, OP_COPY, kept_deviation(rule, axis, k),
                   loop->axes[axis].deviations.outputs[k], 0, 0);
    Choice *choice = &planner->choices[axis];
    choice->ellipse = ellipse;
    for (choice->gauss = loop->rules; (double)choice->gauss->count < nodes;)
        choice->gauss++;
}

static bool has_goals(const Planner *planner, size_t axis)
{
    for (size_t i = 0; i < planner->accounts; i++) {
        if (planner->goals[axis * planner->accounts + i] < INFINITY)
            return true;
    }
    return false;
}

/* Tries smaller and smaller ellipses. False if none serves. */
static bool choose_rule(Planner *planner, size_t axis)
{
    if (!has_goals(planner, axis))
        return true;
    for (const Ellipse *ellipse = ellipses; ellipse < ellipses + ELLIPSES; ellipse++) {
        double nodes = nodes_needed(planner, axis, ellipse);
        if (nodes <= GAUSS_NODES_LIMIT) {
            keep_ellipse(planner, axis, ellipse, nodes);
            return true;
        }
    }
    return false;
}

/* The continuous axis with the most blame, among those whose bits are in `axes`. */
static size_t most_blamed(const Planner *planner, unsigned axes)
{
    size_t worst = (size_t)__builtin_ctz(axes);
    for (size_t i = worst; i < AXES_LIMIT; i++) {
        if (axes >> i & 1 && planner->choices[i].blame > planner->choices[worst].blame)
            worst = i;
    }
    return worst;
}

/* Takes nodes from the axis with the most, until the cell is affordable. */
static void limit_work(Planner *planner, unsigned axes)
{
    const Loop *loop = planner->rule->loop;
    for (;;) {
        double work = (double)loop->add_node.length;
        Choice *largest = &planner->choices[loop->last_continuous];
        for (size_t i = 0; i < loop->axis_count; i++) {
            if (!(axes >> i & 1))
                continue;
            work *= (double)planner->choices[i].gauss->count;
            largest = planner->choices[i].gauss > largest->gauss ? &planner->choices[i] : largest;
        }
        if (work <= CELL_WORK_LIMIT || largest->gauss == loop->rules)
            return;
        largest->gauss--;
    }
}

/* Chooses a rule for each of `axes`, and returns the one to split. The most blamed come first; if
 * one has no rule, all keep the smallest. */
static size_t choose_rules(Planner *planner, unsigned axes)
{
    for (unsigned left = axes; left;) {
        size_t axis = most_blamed(planner, left);
        left &= ~(1U << axis);
        if (planner->choices[axis].has_kink || !choose_rule(planner, axis)) {
            for (size_t i = 0; i < AXES_LIMIT; i++)
                planner->choices[i].gauss = planner->rule->loop->rules;
            return axis;
        }
    }
    limit_work(planner, axes);
    return most_blamed(planner, axes);
}

/* Adds the error along one axis to each of `errors`. */
static void add_errors(CellRule *rule, size_t axis, const Choice *choice)
{
    Machine *machine = rule->machine;
    Register error = rule->temporary, other = error + 1, by_slopes = error + 2,
             by_ellipse = error + 3;
    machine_set(machine, by_slopes, choice->gauss->slope_factor, choice->gauss->slope_factor);
    if (choice->ellipse) {
        double factor = gauss_ellipse_factor(choice->gauss, choice->ellipse);
        machine_set(machine, by_ellipse, factor, factor);
    }
    for (Register k = 0; k < rule->loop->count; k++) {
        machine_do(machine, OP_SCALE, error, by_slopes, slopes_of(rule->loop, axis, k), 0);
        if (choice->ellipse) {
            machine_do(machine, OP_SCALE, other, by_ellipse, kept_deviation(rule, axis, k), 0);
            machine_do(machine, OP_INTERSECT, error, error, other, 0);
        }
        machine_do(machine, OP_MUL_ADD, rule->errors + k, rule->weights, error, rule->errors + k);
    }
}

size_t quadrature_sharpen(CellRule *rule, const Cell *cell, Register values, const double *goals)
{
    Machine *machine = rule->machine;
    const Loop *loop = rule->loop;
    size_t lanes = machine->type->lanes, accounts = loop->count * lanes;
    g_autofree double *own_goals = g_new(double, loop->axis_count *accounts);
    Planner planner = {rule, lanes, accounts, .goals = own_goals};
    cell_set_ranges(rule, cell);
    cell_run(rule, &loop->slopes);
    unsigned axes = 0;
    for (size_t i = 0; i < loop->axis_count; i++) {
        if (!loop->axes[i].discrete) {
            axes |= 1U << i;
            weigh_slopes(&planner, cell, i, values, goals);
        }
    }
    size_t worst = choose_rules(&planner, axes);

    bool is_estimate = true;
    for (Register k = 0; k < loop->count; k++)
        machine_set(machine, rule->errors + k, 0, 0);
    for (size_t i = 0; i < loop->axis_count; i++) {
        if (axes >> i & 1) {
            add_errors(rule, i, &planner.choices[i]);
            is_estimate &= planner.choices[i].gauss == loop->rules;
        }
    }
    if (!is_estimate)
        sum_nodes(rule, planner.choices);
    for (Register k = 0; k < loop->count; k++) {
        Register mean = rule->errors + k;
        machine_do(machine, OP_ADD, mean, mean, loop->add_node.outputs[k], 0);
        machine_do(machine, OP_INTERSECT, values + k, values + k, mean, 0);
    }
    return worst;
}
