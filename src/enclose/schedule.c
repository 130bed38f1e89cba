/* From values to a block: what is needed, in order of creation, with registers reused. */
#include "enclose/values.h"

typedef struct {
    uint32_t readers; /* that are still to come; a root has one that never comes */
    Register target;
    bool fused; /* into its one reader */
} Use;

typedef struct {
    Values *values;
    Level level;
    Use *uses;   /* by value */
    Value first; /* the least that is needed */
    GArray *spare;
} Schedule;

static bool is_computed_here(const Schedule *schedule, Value x)
{
    return value_info(schedule->values, x)->instruction.operation != OP_LEAF &&
           value_level(schedule->values, x) == schedule->level;
}

static const Value *operands_of(const Instruction *instruction, size_t *count)
{
    bool has_matrix =
        instruction->operation == OP_LAMBDA_MAX || instruction->operation == OP_SPECTRAL;
    *count = has_matrix ? instruction->matrix->order * instruction->matrix->order : OPERANDS;
    return has_matrix ? instruction->matrix->entries : instruction->operands;
}

static void add_readers(Schedule *schedule, const Value *read, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (is_computed_here(schedule, read[i])) {
            schedule->uses[read[i]].readers++;
            schedule->first = MIN(schedule->first, read[i]);
        }
    }
}

/* A product that only a sum reads becomes part of that instruction. */
static Instruction with_fused_product(Schedule *schedule, Value x)
{
    Instruction sum = value_info(schedule->values, x)->instruction;
    for (size_t i = 2; sum.operation == OP_ADD && i-- > 0;) {
        Value term = sum.operands[i];
        const Instruction *product = &value_info(schedule->values, term)->instruction;
        if (schedule->uses[term].readers != 1 ||
            (product->operation != OP_MUL && product->operation != OP_SCALE))
            continue;
        schedule->uses[term].fused = true;
        return (Instruction){
            .operation = product->operation == OP_MUL ? OP_MUL_ADD : OP_SCALE_ADD,
            .result = x,
            .operands = {product->operands[0], product->operands[1], sum.operands[1 - i]}};
    }
    return sum;
}

/* The instructions that `roots` need, still on values, from last to first. */
static GArray *needed_instructions(Schedule *schedule, const Value *roots, size_t root_count)
{
    Value end = schedule->values->infos->len;
    add_readers(schedule, roots, root_count);
    for (Value x = end; x-- > schedule->first;) {
        size_t count;
        const Value *operands = operands_of(&value_info(schedule->values, x)->instruction, &count);
        if (schedule->uses[x].readers)
            add_readers(schedule, operands, count);
    }
    GArray *needed = g_array_new(FALSE, FALSE, sizeof(Instruction));
    for (Value x = end; x-- > schedule->first;) {
        if (schedule->uses[x].readers && !schedule->uses[x].fused) {
            Instruction instruction = with_fused_product(schedule, x);
            g_array_append_val(needed, instruction);
        }
    }
    return needed;
}

static Register register_of(Schedule *schedule, Value x)
{
    return is_computed_here(schedule, x) ? schedule->uses[x].target
                                         : value_pin(schedule->values, x);
}

static Register read_operand(Schedule *schedule, Value x)
{
    if (is_computed_here(schedule, x) && --schedule->uses[x].readers == 0)
        g_array_append_val(schedule->spare, schedule->uses[x].target);
    return register_of(schedule, x);
}

static Register take_register(Schedule *schedule, Value x)
{
    GArray *spare = schedule->spare;
    Register target = value_info(schedule->values, x)->pinned;
    if (!target && spare->len > 0) {
        target = g_array_index(spare, Register, spare->len - 1);
        g_array_set_size(spare, spare->len - 1);
    }
    return schedule->uses[x].target =
               target ? target : (Register)schedule->values->tape->register_count++;
}

static Instruction on_registers(Schedule *schedule, Instruction instruction)
{
    size_t count;
    const Value *operands = operands_of(&instruction, &count);
    Register *registers = instruction.operands;
    if (operands != registers) {
        RegisterMatrix *matrix =
            tape_alloc(schedule->values->tape, sizeof *matrix + count * sizeof(Register));
        matrix->order = instruction.matrix->order;
        instruction.matrix = matrix;
        registers = matrix->entries;
    }
    for (size_t i = 0; i < count; i++)
        registers[i] = read_operand(schedule, operands[i]);
    instruction.result = take_register(schedule, instruction.result);
    return instruction;
}

Block values_schedule(Values *values, const Value *roots, size_t count, Level level)
{
    g_autofree Use *uses = g_new0(Use, values->infos->len);
    g_autoptr(GArray) spare = g_array_new(FALSE, FALSE, sizeof(Register));
    Schedule schedule = {.values = values,
                         .level = level,
                         .uses = uses,
                         .first = values->infos->len,
                         .spare = spare};
    g_autoptr(GArray) needed = needed_instructions(&schedule, roots, count);

    Instruction *instructions = TAPE_NEW(values->tape, Instruction, needed->len);
    for (guint i = 0; i < needed->len; i++)
        instructions[i] =
            on_registers(&schedule, g_array_index(needed, Instruction, needed->len - 1 - i));
    Register *outputs = TAPE_NEW(values->tape, Register, count);
    for (size_t i = 0; i < count; i++)
        outputs[i] = register_of(&schedule, roots[i]);
    return (Block){instructions, needed->len, outputs, count};
}
