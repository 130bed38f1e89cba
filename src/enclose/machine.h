/* What a back end offers to the code that drives a tape's loops. */
#pragma once
#include "enclose/tape.h"

enum { MACHINE_LANES_LIMIT = 8 };

/* For heuristics: roughly the binary logarithms of an interval's width, and of its distance from 0,
 * in each lane. The first is +inf exactly if the interval is unbounded or too wide for the lane. */
typedef struct {
    double width[MACHINE_LANES_LIMIT], distance[MACHINE_LANES_LIMIT];
} Sizes;

typedef struct Machine Machine;

typedef struct {
    size_t lanes;
    /* These three are binary logarithms. */
    double floor;   /* the least error that is worth reducing */
    int tolerated;  /* quadrature may add an error this far below the width that the box causes */
    int negligible; /* an error this far below the width of another cell does not matter */
    int64_t work_limit; /* of one expectation, in instructions */
    void (*run)(Machine *machine, const Instruction *instructions, size_t length);
    void (*set)(Machine *machine, Register target, double lo, double hi); /* in every lane */
    void (*load)(Machine *machine, Register target, const GaussNumber *number);
    void (*load_row)(Machine *machine, const Enumeration *enumeration, size_t row); /* of a table */
    void (*measure)(const Machine *machine, Sizes *sizes, Register source);
    void (*resize)(Machine *machine, size_t capacity); /* before `Machine.capacity` changes */
} MachineType;

/* The first member of a back end's state. */
struct Machine {
    const MachineType *type;
    const Tape *tape;
    size_t capacity; /* in registers; those past the tape's are scratch space for loops */
    Defects *defects;
    const Deadline *deadline;
    bool is_unbounded;          /* whether the box is known to be */
    int accuracy, sum_accuracy; /* in bits: of quadrature, and of sums alone */
};

void machine_init(Machine *machine, const MachineType *type, const Tape *tape);
void machine_reserve(Machine *machine, size_t capacity);

static inline void machine_run(Machine *machine, const Block *block)
{
    machine->type->run(machine, block->instructions, block->length);
}

static inline void machine_do(Machine *machine, Operation operation, Register result, Register a,
                              Register b, Register c)
{
    Instruction instruction = {
        .operation = (uint16_t)operation, .result = result, .operands = {a, b, c}};
    machine->type->run(machine, &instruction, 1);
}

static inline void machine_set(Machine *machine, Register target, double lo, double hi)
{
    machine->type->set(machine, target, lo, hi);
    machine->defects[target] = 0;
}

static inline Sizes machine_sizes(const Machine *machine, Register source)
{
    Sizes sizes;
    machine->type->measure(machine, &sizes, source);
    return sizes;
}

bool machine_is_late(const Machine *machine);

/* Those of outputs first, ..., first + count - 1. */
Defects machine_output_defects(const Machine *machine, size_t first, size_t count);

/* Runs OP_LOOP. It may move the registers. */
void machine_run_loop(Machine *machine, const Loop *loop);
