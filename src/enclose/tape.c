#include "enclose/expectations.h"
#include "law/table.h"

const fmpz *enumeration_cell(fmpz_t numerator, const Enumeration *enumeration, size_t row,
                             size_t target)
{
    const Table *table = enumeration->table;
    size_t column = enumeration->columns[target];
    if (column == table->columns) {
        fmpz_set(numerator, fmpq_numref(table->weights + row));
        return fmpq_denref(table->weights + row);
    }
    numerators_get(numerator, &table->numerators[column], row);
    return table->denominators + column;
}

void *tape_alloc(Tape *tape, size_t bytes)
{
    void *memory = g_malloc0(MAX(bytes, 1));
    g_ptr_array_add(tape->memory, memory);
    return memory;
}

/* The block that computes `outputs`, and whatever inner levels have pinned at this one. */
static Block schedule_level(Values *values, const Value *outputs, size_t count, Level level)
{
    GArray *roots = values->wanted[level];
    g_array_prepend_vals(roots, outputs, (guint)count);
    Block block = values_schedule(values, (const Value *)roots->data, roots->len, level);
    if (level == LEVEL_MAIN)
        block.count = count;
    return block;
}

Tape *tape_new(Dag *dag, Laws laws, ExprList inputs, ExprList outputs)
{
    Tape *tape = g_new(Tape, 1);
    *tape = (Tape){.dag = dag,
                   .input_count = inputs.count,
                   .numbers = g_array_new(FALSE, FALSE, sizeof(Number)),
                   .enumerations = g_ptr_array_new(),
                   .memory = g_ptr_array_new_with_free_func(g_free)};
    Values values;
    values_init(&values, dag, tape);
    g_auto(Frame) frame = {.values = &values,
                           .laws = laws,
                           .expectations = expectations_new(dag, laws, outputs),
                           .lowered = g_hash_table_new(NULL, NULL)};
    for (size_t i = 0; i < inputs.count; i++)
        frame_bind(&frame, inputs.items[i], (Value)i + 1);
    g_autofree Value *roots = g_new(Value, outputs.count);
    for (size_t i = 0; i < outputs.count; i++)
        roots[i] = lower(&frame, outputs.items[i]);

    tape->main = schedule_level(&values, roots, outputs.count, LEVEL_MAIN);
    tape->constants = schedule_level(&values, NULL, 0, LEVEL_CONSTANT);
    expectations_free(frame.expectations);
    values_clear(&values);
    return tape;
}

void tape_free(Tape *tape)
{
    g_array_unref(tape->numbers);
    g_ptr_array_unref(tape->enumerations);
    g_ptr_array_unref(tape->memory);
    g_free(tape);
}
