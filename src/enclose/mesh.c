/* The cell with the largest error is split first. Sizes are binary logarithms, and only steer.
 *
 * Each total in each lane is a separate account. A cell settles an account by adding its enclosure,
 * and its parts then leave that account alone: splitting for one cannot spoil another. */
#include "enclose/mesh.h"
#include "enclose/quadrature.h"

#include <math.h>
#include <string.h>

enum {
    DEPTH_LIMIT_IF_UNBOUNDED = 48,
    HALVINGS_LIMIT = 40, /* towards a kink, in one split */
    VAGUE_FACTOR = 5,
    STORED_VALUES_LIMIT = 200000,
    WORK_BETWEEN_POLLS = 20000,
};

/* An estimate may be too large by this much without causing a split. */
#define ESTIMATE_MARGIN 0.5

/* While nothing is known of a tolerance, errors are ranked as if it were this. */
#define UNKNOWN_TOLERANCE (-1e9)

typedef struct {
    Cell cell;
    CellWidth kind;
    int depth;
    size_t serial;
    double priority;
    Register values;  /* one register for each total */
    uint8_t *pending; /* for each total, the lanes that it has to settle; stored after `errors` */
    double errors[];  /* for each account: the width, or -inf if splitting would not help */
} OpenCell;

typedef struct {
    Machine *machine;
    const Loop *loop;
    CellRule rule;
    size_t lanes;
    int accuracy;
    double *tolerances; /* for each account: the error that a cell may keep; it only rises */
    double *goals;      /* for each account: scratch space */
    uint8_t *pending;   /* what new cells inherit */
    GTree *open;
    GPtrArray *spare;
    size_t allocated, serial;
} Mesh;

/* The newest of equals comes first, so an end that stays unbounded is soon given up. */
static int compare_cells(gconstpointer first, gconstpointer second)
{
    const OpenCell *a = first, *b = second;
    if (a->priority != b->priority)
        return a->priority > b->priority ? -1 : 1;
    return (a->serial < b->serial) - (a->serial > b->serial);
}

static OpenCell *open_cell_new(Mesh *mesh)
{
    if (mesh->spare->len > 0)
        return g_ptr_array_steal_index(mesh->spare, mesh->spare->len - 1);
    size_t count = mesh->loop->count, accounts = count * mesh->lanes;
    OpenCell *open = g_malloc0(sizeof *open + accounts * sizeof(double) + count);
    open->pending = (uint8_t *)(open->errors + accounts);
    open->values = mesh->rule.end + (Register)(mesh->allocated++ * count);
    machine_reserve(mesh->machine, open->values + count);
    return open;
}

/* By how much the worst error exceeds its tolerance; its account goes to `worst`. */
static double excess_of(const Mesh *mesh, const OpenCell *open, size_t *worst)
{
    double excess = 0;
    for (size_t i = 0; i < mesh->loop->count * mesh->lanes; i++) {
        double error = open->errors[i], tolerance = mesh->tolerances[i];
        if (error <= tolerance)
            continue;
        double over = isinf(tolerance) ? MAX(error - UNKNOWN_TOLERANCE, 1) : error - tolerance;
        if (over > excess) {
            excess = over;
            *worst = i;
        }
    }
    return excess;
}

/* From then on, an error far below the width that this adds is not worth reducing. */
static void settle_lanes(Mesh *mesh, OpenCell *open, Register total, unsigned lanes)
{
    Machine *machine = mesh->machine;
    Register sum = mesh->loop->accumulate.outputs[total], value = open->values + total;
    Sizes sizes = machine_sizes(machine, value);
    for (size_t lane = 0; lane < mesh->lanes; lane++) {
        size_t account = total * mesh->lanes + lane;
        if (lanes >> lane & 1) {
            double negligible = sizes.width[lane] - machine->type->negligible;
            mesh->tolerances[account] = MAX(mesh->tolerances[account], negligible);
            open->errors[account] = -INFINITY;
        }
    }
    if (lanes + 1 != 1U << mesh->lanes) {
        Register chosen = mesh->rule.temporary;
        machine->defects[chosen] = defects_at(lanes, REGULARITY_NOWHERE);
        machine_do(machine, OP_UNLESS, chosen, chosen, 0, value);
        machine->defects[chosen] = defects_within(machine->defects[value], lanes);
        value = chosen;
    }
    machine_do(machine, OP_ADD, sum, sum, value, 0);
    open->pending[total] &= (uint8_t)~lanes;
}

/* Settles the accounts whose errors are tolerable, and those whose errors are at least `hopeless`,
 * which may be NaN. */
static void settle(Mesh *mesh, OpenCell *open, double hopeless)
{
    for (Register total = 0; total < mesh->loop->count; total++) {
        const double *errors = open->errors + total * mesh->lanes;
        const double *tolerances = mesh->tolerances + total * mesh->lanes;
        unsigned lanes = 0;
        for (size_t lane = 0; lane < mesh->lanes; lane++)
            lanes |= (unsigned)(errors[lane] <= tolerances[lane] || errors[lane] >= hopeless)
                     << lane;
        if (lanes & open->pending[total])
            settle_lanes(mesh, open, total, lanes & open->pending[total]);
    }
}

static void finish(Mesh *mesh, OpenCell *open)
{
    settle(mesh, open, -INFINITY);
    g_ptr_array_add(mesh->spare, open);
}

/* The width that a cell may keep, if the box causes `caused`; log2(1 + x) is about x/log 2. Where
 * the box leaves not even the sign, a much wider enclosure is as good. */
static double kept_width(const MachineType *type, const Sizes *caused, size_t lane)
{
    bool is_vague = caused->width[lane] > caused->distance[lane];
    return caused->width[lane] + (is_vague ? VAGUE_FACTOR : 1) * ldexp(1 / G_LN2, -type->tolerated);
}

static void measure_errors(Mesh *mesh, OpenCell *open, Register total)
{
    const Machine *machine = mesh->machine;
    double *errors = open->errors + total * mesh->lanes;
    double *tolerances = mesh->tolerances + total * mesh->lanes;
    bool is_sharpened = open->kind == WIDTH_PARTLY_CAUSED;
    Sizes whole = machine_sizes(machine, open->values + total);
    Sizes caused =
        is_sharpened ? machine_sizes(machine, mesh->loop->add_node.outputs[total]) : whole;
    for (size_t lane = 0; lane < mesh->lanes; lane++) {
        bool is_pending = open->pending[total] >> lane & 1;
        bool is_caused = is_sharpened
                             ? whole.width[lane] <= kept_width(machine->type, &caused, lane)
                             : open->kind == WIDTH_CAUSED;
        errors[lane] = is_pending && !is_caused ? whole.width[lane] : -INFINITY;
        tolerances[lane] = MAX(tolerances[lane], whole.distance[lane] - mesh->accuracy);
    }
}

/* Right after the cell is enclosed: finishes it, or queues it. */
static void review(Mesh *mesh, OpenCell *open)
{
    for (Register total = 0; total < mesh->loop->count; total++)
        measure_errors(mesh, open, total);
    size_t worst = 0;
    open->priority = excess_of(mesh, open, &worst);
    if (open->depth >= DEPTH_LIMIT_IF_UNBOUNDED && isinf(open->priority)) {
        settle(mesh, open, INFINITY);
        open->priority = excess_of(mesh, open, &worst);
    }
    if (open->priority == 0) {
        finish(mesh, open);
        return;
    }
    if (open->kind == WIDTH_OF_CELL)
        open->cell.split =
            cell_worst_axis(&mesh->rule, &open->cell, worst / mesh->lanes, worst % mesh->lanes);
    open->serial = mesh->serial++;
    g_tree_insert(mesh->open, open, open);
}

static void add_cell(Mesh *mesh, Cell cell, int depth)
{
    OpenCell *open = open_cell_new(mesh);
    memcpy(open->pending, mesh->pending, mesh->loop->count);
    open->cell = cell;
    open->depth = depth;
    open->kind = cell_enclose(&mesh->rule, &cell, open->values);
    review(mesh, open);
}

/* The goals are the tolerances, as they will be if the estimate is right. */
static void sharpen(Mesh *mesh, OpenCell *open)
{
    const MachineType *type = mesh->machine->type;
    quadrature_estimate(&mesh->rule, &open->cell);
    for (size_t total = 0; total < mesh->loop->count; total++) {
        Sizes estimate = machine_sizes(mesh->machine, mesh->loop->add_node.outputs[total]);
        for (size_t lane = 0; lane < mesh->lanes; lane++) {
            size_t account = total * mesh->lanes + lane;
            double goal = MAX(estimate.distance[lane] - mesh->accuracy,
                              estimate.width[lane] - type->tolerated) -
                          ESTIMATE_MARGIN;
            bool is_open = open->errors[account] > mesh->tolerances[account];
            mesh->goals[account] = is_open ? MAX(goal, mesh->tolerances[account]) : INFINITY;
        }
    }
    open->cell.split = quadrature_sharpen(&mesh->rule, &open->cell, open->values, mesh->goals);
    open->kind = WIDTH_PARTLY_CAUSED;
    review(mesh, open);
}

/* Adds cells that cover the whole of the axes from `first` on. */
static void add_whole(Mesh *mesh, Cell cell, size_t first, int depth)
{
    for (size_t i = first; i < mesh->loop->axis_count; i++) {
        cell.lo[i] = mesh->loop->axes[i].lo;
        cell.hi[i] = mesh->loop->axes[i].hi;
    }
    for (size_t i = first; i < mesh->loop->axis_count; i++) {
        for (int side = 0; side < 2; side++) {
            if (mesh->loop->axes[i].ends[side].count > 0)
                add_cell(mesh, cell_cut_off_end(mesh->loop, &cell, i, side), depth);
        }
    }
    add_cell(mesh, cell, depth);
}

/* Adds the parts of `whole` beside `zone`, and that. */
static void add_around(Mesh *mesh, Cell whole, Cell zone, int depth)
{
    size_t axis = whole.split;
    Cell below = whole, above = whole;
    below.hi[axis] = zone.lo[axis];
    above.lo[axis] = zone.hi[axis];
    if (below.lo[axis] < below.hi[axis])
        add_cell(mesh, below, depth);
    if (above.lo[axis] < above.hi[axis])
        add_cell(mesh, above, depth);
    add_cell(mesh, zone, depth);
}

/* Each halving takes at least a bit off the error at a kink. */
static void split(Mesh *mesh, OpenCell *open, size_t worst)
{
    Cell whole = open->cell, zone = whole, first, second;
    if (!cell_split(&first, &second, mesh->loop, &whole)) {
        finish(mesh, open);
        return;
    }
    bool is_narrowed =
        open->kind == WIDTH_PARTLY_CAUSED && isfinite(open->priority) &&
        cell_narrow_to_kinks(&mesh->rule, &zone, worst / mesh->lanes, worst % mesh->lanes,
                             (int)MIN(open->priority + 2, HALVINGS_LIMIT));
    settle(mesh, open, NAN);
    memcpy(mesh->pending, open->pending, mesh->loop->count);
    int depth = open->depth + 1;
    g_ptr_array_add(mesh->spare, open);
    if (is_narrowed) {
        add_around(mesh, whole, zone, depth);
        return;
    }
    add_whole(mesh, first, second.end ? second.split + 1 : mesh->loop->axis_count, depth);
    add_cell(mesh, second, depth);
}

static OpenCell *take_first(Mesh *mesh)
{
    GTreeNode *node = g_tree_node_first(mesh->open);
    OpenCell *open = node ? g_tree_node_value(node) : NULL;
    if (open)
        g_tree_remove(mesh->open, open);
    return open;
}

static void refine(Mesh *mesh, int64_t work_limit)
{
    int64_t polled = 0;
    bool stopped = false;
    for (OpenCell *open; (open = take_first(mesh));) {
        if (mesh->rule.work >= polled + WORK_BETWEEN_POLLS) {
            polled = mesh->rule.work;
            stopped |= machine_is_late(mesh->machine);
        }
        stopped |= mesh->rule.work >= work_limit ||
                   mesh->allocated * mesh->loop->count >= STORED_VALUES_LIMIT;
        size_t worst = 0;
        double excess = stopped ? 0 : excess_of(mesh, open, &worst);
        if (excess == 0) {
            finish(mesh, open);
        } else if (excess < open->priority - 1) {
            open->priority = excess;
            g_tree_insert(mesh->open, open, open);
        } else if (open->kind == WIDTH_OF_RANGE) {
            sharpen(mesh, open);
        } else {
            split(mesh, open, worst);
        }
    }
}

int64_t mesh_integrate(Machine *machine, const Loop *loop, int64_t work_limit)
{
    size_t lanes = machine->type->lanes;
    g_autofree double *tolerances = g_new(double, 2 * loop->count * lanes);
    for (size_t i = 0; i < loop->count * lanes; i++)
        tolerances[i] = machine->type->floor;
    g_autofree uint8_t *pending = g_malloc(loop->count);
    memset(pending, (1 << lanes) - 1, loop->count);
    g_autoptr(GTree) open = g_tree_new(compare_cells);
    g_autoptr(GPtrArray) spare = g_ptr_array_new_with_free_func(g_free);
    Mesh mesh = {.machine = machine,
                 .loop = loop,
                 .rule = cell_rule(machine, loop),
                 .lanes = lanes,
                 .accuracy = loop->continuous_count ? machine->accuracy : machine->sum_accuracy,
                 .tolerances = tolerances,
                 .goals = tolerances + loop->count * lanes,
                 .pending = pending,
                 .open = open,
                 .spare = spare};
    add_whole(&mesh, (Cell){0}, 0, 0);
    refine(&mesh, work_limit);
    return mesh.rule.work;
}
