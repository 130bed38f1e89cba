#include "enclose/values.h"

#include <string.h>

static guint hash_operation(gconstpointer key)
{
    const Instruction *instruction = key;
    guint hash = instruction->operation + 32U * instruction->detail;
    for (size_t i = 0; i < OPERANDS; i++)
        hash = hash * 0x9e3779b1U + instruction->operands[i];
    return hash;
}

/* A power's exponent is given by its detail and its second operand. */
static gboolean equal_operations(gconstpointer first, gconstpointer second)
{
    const Instruction *a = first, *b = second;
    return a->operation == b->operation && a->detail == b->detail && a->counted == b->counted &&
           memcmp(a->operands, b->operands, sizeof a->operands) == 0;
}

static Value append(Values *values, Instruction instruction, Dependence dependence)
{
    ValueInfo *info = g_new(ValueInfo, 1);
    instruction.result = values->infos->len;
    *info = (ValueInfo){instruction, dependence, 0};
    g_ptr_array_add(values->infos, info);
    return instruction.result;
}

void values_init(Values *values, Dag *dag, Tape *tape)
{
    *values = (Values){.dag = dag,
                       .tape = tape,
                       .infos = g_ptr_array_new_with_free_func(g_free),
                       .operations = g_hash_table_new(hash_operation, equal_operations),
                       .numbers = g_hash_table_new(NULL, NULL)};
    for (size_t level = 0; level < LEVEL_COUNT; level++)
        values->wanted[level] = g_array_new(FALSE, FALSE, sizeof(Value));
    value_leaf(values, ON_NOTHING);
    for (size_t i = 0; i < tape->input_count; i++)
        value_leaf(values, ON_INPUT);
    values->one = value_fraction(values, 1, 1);
}

void values_clear(Values *values)
{
    g_hash_table_unref(values->operations);
    g_hash_table_unref(values->numbers);
    g_ptr_array_unref(values->infos);
    for (size_t level = 0; level < LEVEL_COUNT; level++)
        g_array_unref(values->wanted[level]);
}

Level value_level(const Values *values, Value x)
{
    Dependence dependence = value_info(values, x)->dependence;
    return dependence & ON_LOOP ? LEVEL_LOOP : dependence ? LEVEL_MAIN : LEVEL_CONSTANT;
}

Register value_pin(Values *values, Value x)
{
    ValueInfo *info = value_info(values, x);
    if (!info->pinned && x != VALUE_ZERO) {
        info->pinned = (Register)values->tape->register_count++;
        g_array_append_val(values->wanted[value_level(values, x)], x);
    }
    return info->pinned;
}

Value value_leaf(Values *values, Dependence dependence)
{
    Value leaf = append(values, (Instruction){.operation = OP_LEAF}, dependence);
    value_info(values, leaf)->pinned = (Register)values->tape->register_count++;
    return leaf;
}

Value value_number(Values *values, Expr number)
{
    Value value = GPOINTER_TO_UINT(g_hash_table_lookup(values->numbers, number));
    if (value || (number && expr_is_zero(number)))
        return value;
    value = value_leaf(values, ON_NOTHING);
    g_hash_table_insert(values->numbers, (gpointer)number, GUINT_TO_POINTER(value));
    g_array_append_val(values->tape->numbers, ((Number){value_pin(values, value), number}));
    return value;
}

Value value_fraction(Values *values, slong numerator, ulong denominator)
{
    return value_number(values, expr_fraction(values->dag, numerator, denominator));
}

Value value_half_line(Values *values) { return value_number(values, NULL); }

Value value_entire(Values *values)
{
    return value_sub(values, value_half_line(values), value_half_line(values));
}

/* A kink in something that does not depend on a variable is no kink in that variable. */
static Defects defects_in(Dependence dependence)
{
    Defects defects = ~DEFECTS_FROM(DEFECT_JUMP);
    if (dependence & ON_INPUT)
        defects = ~DEFECTS_OF_INTEGRAND;
    if (dependence & (ON_FIRST_AXIS | ON_LATER_AXIS))
        defects |= DEFECTS_EVERYWHERE(DEFECT_INTEGRAND_STEEP);
    if (dependence & ON_FIRST_AXIS)
        defects |= DEFECTS_EVERYWHERE(DEFECT_INTEGRAND_KINK_FIRST);
    if (dependence & ON_LATER_AXIS)
        defects |= DEFECTS_EVERYWHERE(DEFECT_INTEGRAND_KINK_LATER);
    return defects;
}

static Dependence dependence_of(const Values *values, const Value *operands, size_t count)
{
    Dependence dependence = ON_NOTHING;
    for (size_t i = 0; i < count; i++)
        dependence |= value_info(values, operands[i])->dependence;
    return dependence;
}

/* Only its test can give a select a defect of its own. */
static Defects counted_defects(const Values *values, const Instruction *instruction)
{
    size_t deciding = instruction->operation == OP_SELECT ? 1 : OPERANDS;
    return defects_in(dependence_of(values, instruction->operands, deciding));
}

Value value_find(const Values *values, Instruction instruction)
{
    instruction.counted = counted_defects(values, &instruction);
    const Instruction *known = g_hash_table_lookup(values->operations, &instruction);
    return known ? known->result : VALUE_ZERO;
}

Value value_emit(Values *values, Instruction instruction, Defects exempt)
{
    if (instruction.operation == OP_LAMBDA_MAX || instruction.operation == OP_SPECTRAL) {
        size_t order = instruction.matrix->order;
        Dependence dependence = dependence_of(values, instruction.matrix->entries, order * order);
        instruction.counted = defects_in(dependence) & ~exempt;
        return append(values, instruction, dependence);
    }
    instruction.counted = counted_defects(values, &instruction) & ~exempt;
    const Instruction *known = g_hash_table_lookup(values->operations, &instruction);
    if (known)
        return known->result;
    Value value =
        append(values, instruction, dependence_of(values, instruction.operands, OPERANDS));
    g_hash_table_add(values->operations, &value_info(values, value)->instruction);
    return value;
}

Value value_of(Values *values, Operation operation, Value a, Value b)
{
    return value_emit(values, (Instruction){.operation = (uint16_t)operation, .operands = {a, b}},
                      0);
}

Value value_varying(Values *values, Value range)
{
    return append(values, (Instruction){.operation = OP_COPY, .operands = {range}}, ON_INPUT);
}

Value value_loop(Values *values, const Loop *loop, Dependence dependence)
{
    return append(values, (Instruction){.operation = OP_LOOP, .loop = loop}, dependence);
}

Value value_add(Values *values, Value a, Value b)
{
    return a == VALUE_ZERO   ? b
           : b == VALUE_ZERO ? a
                             : value_of(values, OP_ADD, MIN(a, b), MAX(a, b));
}

Value value_sub(Values *values, Value a, Value b)
{
    if (b == VALUE_ZERO)
        return a;
    return a == VALUE_ZERO ? value_of(values, OP_NEG, b, 0) : value_of(values, OP_SUB, a, b);
}

Value value_mul(Values *values, Value a, Value b)
{
    if (a == VALUE_ZERO || b == VALUE_ZERO)
        return VALUE_ZERO;
    if (a == values->one || b == values->one)
        return a == values->one ? b : a;
    return value_of(values, OP_MUL, MIN(a, b), MAX(a, b));
}

static Value value_size(Values *values, const fmpq_t number)
{
    LOCAL_FMPQ(size);
    fmpq_abs(size, number);
    return value_number(values, expr_rational(values->dag, size));
}

Value value_add_scaled(Values *values, Value sum, const fmpq_t factor, Value a)
{
    if (a == VALUE_ZERO || fmpq_is_zero(factor))
        return sum;
    if (!fmpq_is_pm1(factor)) {
        Value size = value_size(values, factor);
        a = a == values->one ? size : value_of(values, OP_SCALE, size, a);
    }
    return fmpq_sgn(factor) > 0 ? value_add(values, sum, a) : value_sub(values, sum, a);
}

Value value_scale(Values *values, const fmpq_t factor, Value a)
{
    return value_add_scaled(values, VALUE_ZERO, factor, a);
}

/* What the signs of a base rule out, even if its enclosure reaches 0 or beyond. */
static Defects exempt_by_signs(Exponent exponent, Signs signs)
{
    if (signs_within(signs, exponent.integer ? SIGNS_NONZERO : SIGNS_POSITIVE))
        return DEFECTS_FROM(DEFECT_NOWHERE);
    if (exponent.negative || !signs_within(signs, SIGNS_NONNEGATIVE))
        return 0;
    return ~defects_at(ALL_BOXES,
                       exponent.below_one ? REGULARITY_CONTINUOUS : REGULARITY_LIPSCHITZ);
}

Value value_power(Values *values, Value base, const fmpq_t exponent, Signs base_signs)
{
    if (fmpq_is_zero(exponent) || fmpq_is_one(exponent))
        return fmpq_is_one(exponent) ? base : values->one;
    if (fmpq_cmp_ui(exponent, 2) == 0)
        return value_of(values, OP_SQUARE, base, 0);
    Instruction power = {.operation = OP_POWER,
                         .detail = fmpq_sgn(exponent) < 0,
                         .operands = {base, value_size(values, exponent)},
                         .exponent = exponent_of(exponent)};
    return value_emit(values, power, exempt_by_signs(power.exponent, base_signs));
}

Value value_plus_or_minus(Values *values, Value a)
{
    return value_of(values, OP_HULL, a, value_sub(values, VALUE_ZERO, a));
}

Value value_select(Values *values, Value test, const Value branches[3], Defects exempt)
{
    Instruction select = {.operation = OP_SELECT,
                          .operands = {test, branches[0], branches[1], branches[2]}};
    return value_emit(values, select, exempt);
}

Value value_apply(Values *values, Elementary function, Value argument, Value exponential,
                  Defects exempt)
{
    Instruction instruction = {
        .operation = OP_APPLY, .detail = (uint16_t)function, .operands = {argument, exponential}};
    return value_emit(values, instruction, exempt);
}
