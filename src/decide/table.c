#include "decide/table.h"

#include "decide/turns.h"
#include "proof/arithmetic.h"
#include "search/pairs/extremum.h"
#include "search/rows/extremum.h"
#include "search/table/extremum.h"

/* In a product of two extrema the relative errors add, and printing needs a margin. */
#define INGREDIENT_TOLERANCE_SHARE 0.4

/* The rest is for the rows, whose bound beats that of a search that is far from its end. */
#define BOXES_TIME_SHARE 0.95

typedef struct {
    EntryKey key;
    Expr radius;
    int64_t cut_after; /* microseconds that it had, if they did not suffice; else 0 */
} Task;

static int compare_tasks(gconstpointer first, gconstpointer second)
{
    const Task *a = first, *b = second;
    int order = fmpq_cmp(a->radius->value, b->radius->value);
    return order ? order : (int)a->key - (int)b->key;
}

/* Each needed extremum once, small balls first. */
static GArray *plan(const Model *model, const bool keys[ENTRY_COUNT])
{
    GArray *tasks = g_array_new(FALSE, FALSE, sizeof(Task));
    for (EntryKey key = 0; key < ENTRY_COUNT; key++) {
        size_t count = 0;
        const Ingredient *ingredients = entry_ingredients(key, &count);
        for (size_t i = 0; keys[key] && i < count; i++) {
            Expr margin = expr_integer(model->dag, ingredients[i].margin);
            for (size_t r = 0; r < model->radii.count; r++) {
                Task task = {ingredients[i].key,
                             expr_add(model->dag, model->radii.items[r], margin), 0};
                g_array_append_val(tasks, task);
            }
        }
    }
    g_array_sort(tasks, compare_tasks);
    guint kept = 0;
    Task *all = (Task *)(void *)tasks->data;
    for (guint i = 0; i < tasks->len; i++) {
        if (kept == 0 || compare_tasks(&all[kept - 1], &all[i]) != 0)
            all[kept++] = all[i];
    }
    return g_array_set_size(tasks, kept);
}

/* Below alpha = 1, L is a supremum over pairs, unless a kink or the domain settles it. */
static const Entry *search_by_boxes(const GPtrArray *found, Ledger *ledger, const Task *task,
                                    const Effort *effort)
{
    const Entry *entry = find_extremum(ledger, task->key, task->radius,
                                       (const Entry *const *)found->pdata, found->len, effort);
    if (task->key != ENTRY_L || expr_is_one(ledger_model(ledger)->alpha) ||
        arf_is_pos_inf(entry->value.lo))
        return entry;
    const Entry *by_pairs = find_extremum_by_pairs(ledger, task->radius, effort);
    return by_pairs ? by_pairs : entry;
}

/* Returns whether that leaves nothing for boxes to do. */
static bool add_by_rows(GPtrArray *found, Ledger *ledger, const Task *task, const Effort *effort)
{
    const Entry *entry = find_extremum_by_rows(ledger, task->key, task->radius, effort);
    if (entry)
        g_ptr_array_add(found, (gpointer)entry);
    return entry &&
           (!entry->reason || (is_beyond_boxes(ledger_model(ledger)) &&
                               (task->key != ENTRY_L || interval_is_finite(&entry->value))));
}

/* Appends to `found` what boxes give and what the rows give, starting with the likelier to
 * converge. An entry without a reason has converged. Returns whether time ran out. */
static bool search_both_ways(GPtrArray *found, Ledger *ledger, const Task *task,
                             const Effort *effort)
{
    bool rows_first = is_large_model(ledger_model(ledger));
    if (rows_first && add_by_rows(found, ledger, task, effort))
        return deadline_passed(effort->deadline);
    Deadline deadline = deadline_share(effort->deadline, rows_first ? 1 : BOXES_TIME_SHARE);
    Effort for_boxes = *effort;
    for_boxes.deadline = &deadline;
    const Entry *entry = search_by_boxes(found, ledger, task, &for_boxes);
    bool is_cut_short = deadline_passed(&deadline);
    g_ptr_array_add(found, (gpointer)entry);
    if (!rows_first && entry->reason && !arf_equal(entry->value.lo, entry->value.hi))
        add_by_rows(found, ledger, task, effort);
    return is_cut_short;
}

static void search(GPtrArray *found, Ledger *ledger, Task *task, const Effort *effort)
{
    int64_t allowed = time_allowed(effort->deadline);
    bool is_cut_short = deadline_passed(effort->deadline);
    if (is_cut_short) {
        Entry *entry = entry_new(ledger_dag(ledger), task->key, task->radius);
        entry->reason = "time ran out";
        g_ptr_array_add(found, entry);
    } else {
        is_cut_short = search_both_ways(found, ledger, task, effort);
    }
    task->cut_after = is_cut_short ? allowed : 0;
}

static size_t count_cut_short(const Task *tasks, size_t count)
{
    size_t cut = 0;
    for (size_t i = 0; i < count; i++)
        cut += tasks[i].cut_after > 0;
    return cut;
}

/* Searches that are cut short start again if what the others left gives them much more. */
static bool search_all(Ledger *ledger, Deadline *turn, GPtrArray *found, GArray *planned,
                       Effort effort)
{
    const Deadline *whole = effort.deadline;
    Task *tasks = (Task *)(void *)planned->data;
    size_t count = planned->len;
    effort.deadline = turn;
    for (size_t i = 0; i < count; i++) {
        *turn = turn_among(whole, count - i);
        search(found, ledger, &tasks[i], &effort);
    }
    for (size_t i = 0; i < count; i++) {
        if (!tasks[i].cut_after)
            continue;
        *turn = deadline_share(whole, 1.0 / (double)count_cut_short(tasks + i, count - i));
        if (is_worth_retrying(tasks[i].cut_after, turn))
            search(found, ledger, &tasks[i], &effort);
    }
    return count_cut_short(tasks, count) > 0;
}

bool decide_extrema(Result *result, Deadline *turn, const bool wanted[ENTRY_COUNT],
                    const Effort *effort)
{
    const Model *model = result->model;
    Effort each = *effort;
    bool keys[ENTRY_COUNT];
    for (EntryKey key = 0; key < ENTRY_COUNT; key++) {
        keys[key] = wanted[key] && entry_applies(result->ledger, key);
        if (keys[key] && key >= ENTRY_DRIFT)
            each.tolerance = INGREDIENT_TOLERANCE_SHARE * effort->tolerance;
    }
    g_autoptr(GArray) tasks = plan(model, keys);
    GPtrArray *found = dag_adopt(model->dag, g_ptr_array_new(), (GDestroyNotify)g_ptr_array_unref);
    bool cut_short = search_all(result->ledger, turn, found, tasks, each);
    result->extrema = (const Entry *const *)found->pdata;
    result->extremum_count = found->len;
    return cut_short;
}

void fill_rows(Result *result, const bool wanted[ENTRY_COUNT])
{
    const Model *model = result->model;
    result->row_count = result->extremum_count ? model->radii.count : 0;
    Row *rows = DAG_NEW(model->dag, Row, result->row_count);
    for (size_t r = 0; r < result->row_count; r++) {
        rows[r].radius = model->radii.items[r];
        for (EntryKey key = 0; key < ENTRY_COUNT; key++) {
            if (wanted[key])
                rows[r].entries[key] = entry_combine(result->ledger, key, rows[r].radius,
                                                     result->extrema, result->extremum_count);
        }
    }
    result->rows = rows;
}
