#include "proof/entry.h"

const char *const entry_names[ENTRY_COUNT] = {
    [ENTRY_L] = "L",           [ENTRY_G] = "G",
    [ENTRY_GRAD] = "grad",     [ENTRY_VARIANCE] = "variance",
    [ENTRY_F_MIN] = "F_min",   [ENTRY_F_MAX] = "F_max",
    [ENTRY_DRIFT] = "drift",   [ENTRY_GRADIENT_SUM] = "gradient_sum",
    [ENTRY_ESCAPE] = "escape",
};

Entry *entry_new(Dag *dag, EntryKey key, Expr radius)
{
    Entry *entry = DAG_NEW(dag, Entry, 1);
    *entry = (Entry){.key = key, .radius = radius};
    interval_init(&entry->value);
    interval_set_entire(&entry->value);
    if (key != ENTRY_F_MIN && key != ENTRY_F_MAX)
        arf_zero(entry->value.lo);
    dag_adopt(dag, &entry->value, (GDestroyNotify)interval_clear);
    return entry;
}
