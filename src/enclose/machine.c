#include "enclose/machine.h"

#include <string.h>

void machine_init(Machine *machine, const MachineType *type, const Tape *tape)
{
    *machine = (Machine){.type = type, .tape = tape};
    machine_reserve(machine, tape->register_count);
}

void machine_reserve(Machine *machine, size_t capacity)
{
    size_t old = machine->capacity;
    if (capacity <= old)
        return;
    capacity = MAX(capacity, old + old / 2);
    machine->type->resize(machine, capacity);
    machine->defects = g_renew(Defects, machine->defects, capacity);
    memset(machine->defects + old, 0, (capacity - old) * sizeof(Defects));
    machine->capacity = capacity;
}

Defects machine_output_defects(const Machine *machine, size_t first, size_t count)
{
    Defects defects = 0;
    for (size_t i = first; i < first + count; i++)
        defects |= machine->defects[machine->tape->main.outputs[i]];
    return defects;
}

bool machine_is_late(const Machine *machine)
{
    return deadline_passed(machine->deadline ? machine->deadline
                                             : dag_deadline(machine->tape->dag));
}
