/* The cell with the largest error is split first. Sizes are binary logarithms, and only steer. */
#include "enclose/mesh.h"
#include "enclose/cell.h"

#include <math.h>

enum {
    DEPTH_LIMIT_IF_UNBOUNDED = 64,
    STORED_VALUES_LIMIT = 200000,
    WORK_BETWEEN_POLLS = 20000,
};

typedef struct {
    Cell cell;
    int depth;
    size_t serial;
    double priority;
    Register values; /* one register for each total */
    double errors[]; /* for each total and lane: the width, or -inf if splitting would not help */
} OpenCell;

typedef struct {
    Machine *machine;
    const Loop *loop;
    CellRule rule;
    size_t lanes;
    int accuracy;
    double *tolerances; /* for each total and lane: the error that a cell may keep; only rises */
    GTree *open;
    GPtrArray *spare;
    size_t entries, serial;
} Mesh;

static int compare_entries(gconstpointer first, gconstpointer second)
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
    size_t count = mesh->loop->count;
    OpenCell *entry = g_malloc(sizeof *entry + count * mesh->lanes * sizeof(double));
    entry->values = mesh->rule.end + (Register)(mesh->entries++ * count);
    machine_reserve(mesh->machine, entry->values + count);
    return entry;
}

/* By how much the worst error exceeds its tolerance; its place goes to `worst`. */
static double excess_of(const Mesh *mesh, const OpenCell *entry, size_t *worst)
{
    double excess = 0;
    for (size_t i = 0; i < mesh->loop->count * mesh->lanes; i++) {
        double error = entry->errors[i], tolerance = mesh->tolerances[i];
        if (error <= tolerance)
            continue;
        double over = isinf(tolerance) ? fmax(error + 1e9, 1) : error - tolerance;
        if (over > excess) {
            excess = over;
            *worst = i;
        }
    }
    return excess;
}

/* An error far below the width that a finished cell keeps is not worth reducing. */
static void finish(Mesh *mesh, OpenCell *entry)
{
    const Register *totals = mesh->loop->accumulate.outputs;
    for (Register k = 0; k < mesh->loop->count; k++) {
        machine_do(mesh->machine, OP_ADD, totals[k], totals[k], entry->values + k, 0);
        Sizes sizes;
        mesh->machine->type->measure(mesh->machine, &sizes, entry->values + k);
        double *tolerances = mesh->tolerances + k * mesh->lanes;
        for (size_t lane = 0; lane < mesh->lanes; lane++)
            tolerances[lane] =
                MAX(tolerances[lane], sizes.width[lane] - mesh->machine->type->negligible);
    }
    g_ptr_array_add(mesh->spare, entry);
}

static void measure_errors(Mesh *mesh, OpenCell *entry, CellWidth kind)
{
    const MachineType *type = mesh->machine->type;
    for (Register k = 0; k < mesh->loop->count; k++) {
        Sizes whole, caused;
        type->measure(mesh->machine, &whole, entry->values + k);
        if (kind == WIDTH_PARTLY_CAUSED)
            type->measure(mesh->machine, &caused, mesh->rule.sums + k);
        for (size_t lane = 0; lane < mesh->lanes; lane++) {
            size_t i = k * mesh->lanes + lane;
            bool kept = kind == WIDTH_CAUSED ||
                        (kind == WIDTH_PARTLY_CAUSED &&
                         whole.width[lane] <= caused.width[lane] + type->kept_width);
            entry->errors[i] = kept ? -INFINITY : whole.width[lane];
            mesh->tolerances[i] = MAX(mesh->tolerances[i], whole.distance[lane] - mesh->accuracy);
        }
    }
}

static void add_cell(Mesh *mesh, Cell cell, int depth)
{
    OpenCell *entry = open_cell_new(mesh);
    CellWidth kind = cell_enclose(&mesh->rule, &cell, entry->values);
    measure_errors(mesh, entry, kind);
    size_t worst = 0;
    entry->priority = excess_of(mesh, entry, &worst);
    if (entry->priority == 0) {
        finish(mesh, entry);
        return;
    }
    cell.split = cell_worst_axis(&mesh->rule, &cell, worst / mesh->lanes, worst % mesh->lanes);
    entry->cell = cell;
    entry->depth = depth;
    entry->serial = mesh->serial++;
    g_tree_insert(mesh->open, entry, entry);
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

/* The newest of equals is taken first, so an end that stays unbounded is soon given up. */
static void split(Mesh *mesh, OpenCell *entry)
{
    Cell first, second;
    if ((isinf(entry->priority) && entry->depth >= DEPTH_LIMIT_IF_UNBOUNDED) ||
        !cell_split(&first, &second, mesh->loop, &entry->cell)) {
        finish(mesh, entry);
        return;
    }
    int depth = entry->depth + 1;
    g_ptr_array_add(mesh->spare, entry);
    add_whole(mesh, first, second.end ? second.split + 1 : mesh->loop->axis_count, depth);
    add_cell(mesh, second, depth);
}

static OpenCell *take_first(Mesh *mesh)
{
    GTreeNode *node = g_tree_node_first(mesh->open);
    OpenCell *entry = node ? g_tree_node_value(node) : NULL;
    if (entry)
        g_tree_remove(mesh->open, entry);
    return entry;
}

static void refine(Mesh *mesh, int64_t work_limit)
{
    int64_t polled = 0;
    bool stopped = false;
    for (OpenCell *entry; (entry = take_first(mesh));) {
        if (mesh->rule.work >= polled + WORK_BETWEEN_POLLS) {
            polled = mesh->rule.work;
            stopped |= machine_is_late(mesh->machine);
        }
        stopped |= mesh->rule.work >= work_limit ||
                   mesh->entries * mesh->loop->count >= STORED_VALUES_LIMIT;
        size_t worst;
        double excess = stopped ? 0 : excess_of(mesh, entry, &worst);
        if (excess == 0) {
            finish(mesh, entry);
        } else if (excess < entry->priority - 1) {
            entry->priority = excess;
            g_tree_insert(mesh->open, entry, entry);
        } else {
            split(mesh, entry);
        }
    }
}

int64_t mesh_integrate(Machine *machine, const Loop *loop, int64_t work_limit)
{
    size_t lanes = machine->type->lanes;
    g_autofree double *tolerances = g_new(double, loop->count *lanes);
    for (size_t i = 0; i < loop->count * lanes; i++)
        tolerances[i] = machine->type->floor;
    g_autoptr(GTree) open = g_tree_new(compare_entries);
    g_autoptr(GPtrArray) spare = g_ptr_array_new_with_free_func(g_free);
    Mesh mesh = {.machine = machine,
                 .loop = loop,
                 .rule = cell_rule(machine, loop),
                 .lanes = lanes,
                 .accuracy = loop->continuous_count ? machine->accuracy : machine->sum_accuracy,
                 .tolerances = tolerances,
                 .open = open,
                 .spare = spare};
    add_whole(&mesh, (Cell){0}, 0, 0);
    refine(&mesh, work_limit);
    return mesh.rule.work;
}
