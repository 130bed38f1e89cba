/* The meaning of each instruction, written once for both back ends.
 *
 * The including file first includes its points_*.h, and defines the type `Registers` with
 *     Registers registers_of(Machine *machine);
 *     Span register_load(Registers registers, Register source, size_t part);
 *     void register_store(Registers registers, Register target, size_t part, Span x);
 * A store ends the life of every Span that was loaded or computed before it. */
#pragma once
#include "enclose/machine.h"
#include "interval/span_eigen.h"
#include "interval/span_functions.h"

#define EACH_PART _Pragma("GCC unroll 4") for (size_t part = 0; part < PARTS; part++)
#define OPERAND(index) register_load(registers, instruction.operands[index], part)
#define STORE(x) register_store(registers, instruction.result, part, x)

SPAN_INLINE Defects defects_of_part(Defects defects, size_t part)
{
    return defects << part * WIDTH;
}

SPAN_INLINE Mask mask_of_part(unsigned boxes, size_t part)
{
    return mask_of_bits(boxes >> part * WIDTH);
}

/* Where an argument is 0 throughout, a kink at 0 is not crossed by a variable of integration. */
SPAN_INLINE Defects unless_steady(Defects own, Span argument)
{
    Defects steady = defects_where(span_is_zero(argument), REGULARITY_NOWHERE);
    return own & ~(steady & DEFECTS_OF_INTEGRAND);
}

/* abs, relu and max are smooth on a cell of integration that only touches the kink. */
SPAN_INLINE Defects unless_one_sided(Defects own, Span argument)
{
    Mask crosses = end_negative(argument.lo) & end_positive(argument.hi);
    return own & ~(defects_where(~crosses, REGULARITY_NOWHERE) & DEFECTS_OF_INTEGRAND);
}

/* These return the defects of the operation itself. */

SPAN_INLINE Defects run_function(Registers registers, Instruction instruction, Elementary function)
{
    Defects defects = 0;
    EACH_PART
    {
        Defects own = 0;
        Span x = OPERAND(0), value = span_apply(function, x, OPERAND(1), &own);
        if (function == ELEMENTARY_ABS || function == ELEMENTARY_RELU)
            own = unless_one_sided(own, x);
        STORE(value);
        defects |= defects_of_part(own, part);
    }
    return defects;
}

/* One copy for each function, so that the parts are interleaved. */
static Defects run_apply(Registers registers, const Instruction *instruction)
{
#define FUNCTION(NAME)                                                                             \
    case ELEMENTARY_##NAME:                                                                        \
        return run_function(registers, *instruction, ELEMENTARY_##NAME)
    switch ((Elementary)instruction->detail) {
        FUNCTION(EXP);
        FUNCTION(LOG);
        FUNCTION(TANH);
        FUNCTION(ABS);
        FUNCTION(RELU);
        FUNCTION(SOFTPLUS);
        FUNCTION(SIGMOID);
        FUNCTION(SIGMOID_1);
        FUNCTION(SIGMOID_2);
        FUNCTION(SIGMOID_3);
        FUNCTION(SIGMOID_4);
        FUNCTION(SIN);
        FUNCTION(COS);
        FUNCTION(SINH);
        FUNCTION(COSH);
        FUNCTION(ATAN);
        FUNCTION(ERF);
        FUNCTION(GAMMA);
    case ELEMENTARY_COUNT:
        break;
    }
    __builtin_unreachable();
#undef FUNCTION
}

static Defects run_power(Registers registers, Instruction instruction)
{
    Defects defects = 0;
    for (size_t part = 0; part < PARTS; part++) {
        Defects own = 0;
        Span x = OPERAND(0), value = span_power(x, instruction.exponent, OPERAND(1), &own);
        if (own && !instruction.exponent.negative)
            own = unless_steady(own, x);
        STORE(value);
        defects |= defects_of_part(own, part);
    }
    return defects;
}

static Defects run_log_gamma(Registers registers, Instruction instruction)
{
    Defects defects = 0;
    for (size_t part = 0; part < PARTS; part++) {
        Defects own = 0;
        STORE(span_log_gamma(OPERAND(0), &own));
        defects |= defects_of_part(own, part);
    }
    return defects;
}

SPAN_INLINE Defects run_max(Registers registers, Instruction instruction)
{
    Defects defects = 0;
    EACH_PART
    {
        Span a = OPERAND(0), b = OPERAND(1), gap = span_sub(a, b);
        Defects own =
            unless_one_sided(defects_where(span_has_zero(gap), REGULARITY_LIPSCHITZ), gap);
        STORE(span_max(a, b));
        defects |= defects_of_part(own, part);
    }
    return defects;
}

/* These return all the defects of the result. */

/* Only branches that may be taken count, and a test that keeps its sign may have kinks. */
static Defects run_select(Registers registers, Instruction instruction, const Defects *defects)
{
    Defects taken[3] = {0}, own = 0;
    for (size_t part = 0; part < PARTS; part++) {
        Span test = OPERAND(0);
        Mask below = end_negative(test.lo), at = span_has_zero(test), above = end_positive(test.hi);
        Span value = span_select(at, OPERAND(2), span_select(below, OPERAND(1), OPERAND(3)));
        value = span_select(below, span_hull(value, OPERAND(1)), value);
        value = span_select(above, span_hull(value, OPERAND(3)), value);
        own |= defects_of_part(unless_steady(defects_where(at, REGULARITY_DEFINED), test), part);
        taken[0] |= defects_of_part(defects_where(below, REGULARITY_NOWHERE), part);
        taken[1] |= defects_of_part(defects_where(at, REGULARITY_NOWHERE), part);
        taken[2] |= defects_of_part(defects_where(above, REGULARITY_NOWHERE), part);
        STORE(value);
    }
    Defects some = 0, nowhere = DEFECTS_EVERYWHERE(DEFECT_NOWHERE), all = nowhere;
    for (size_t i = 0; i < 3; i++) {
        some |= defects[instruction.operands[1 + i]] & taken[i];
        all &= defects[instruction.operands[1 + i]] | ~taken[i];
    }
    Defects of_test = defects[instruction.operands[0]] & ~DEFECTS_OF_INTEGRAND;
    unsigned rough =
        defects_boxes(of_test, DEFECT_UNDEFINED) | defects_boxes(of_test, DEFECT_STEEP);
    return (some & ~nowhere) | all | defects_within(of_test, rough) | (own & instruction.counted);
}

static Defects run_eigenvalue(Registers registers, Instruction instruction, const Defects *defects)
{
    const RegisterMatrix *matrix = instruction.matrix;
    size_t count = matrix->order * matrix->order;
    Span *entries = span_vec_new(count);
    for (size_t part = 0; part < PARTS; part++) {
        for (size_t i = 0; i < count; i++)
            entries[i] = register_load(registers, matrix->entries[i], part);
        Spectrum spectrum = span_spectrum(entries, matrix->order);
        STORE(instruction.operation == OP_SPECTRAL ? spectrum_norm(spectrum) : spectrum.largest);
    }
    free(entries);
    Defects all = defects_at((1U << WIDTH * PARTS) - 1, REGULARITY_LIPSCHITZ) & instruction.counted;
    for (size_t i = 0; i < count; i++)
        all |= defects[matrix->entries[i]];
    return all;
}

static Defects run_mean(Registers registers, Instruction instruction, const Defects *defects)
{
    Defects own = defects[instruction.operands[0]] & DEFECTS_FROM(DEFECT_UNDEFINED);
    for (size_t part = 0; part < PARTS; part++) {
        Span mean = span_intersect(OPERAND(0), OPERAND(1));
        own |= defects_of_part(defects_where(~span_is_finite(mean), REGULARITY_UNKNOWN), part);
        STORE(mean);
    }
    return own & ~DEFECTS_OF_INTEGRAND;
}

SPAN_INLINE Defects run_instruction(Registers registers, const Instruction *next,
                                    const Defects *defects)
{
    const Instruction instruction = *next;
    Defects inherited = defects[instruction.operands[0]] | defects[instruction.operands[1]];
    switch ((Operation)instruction.operation) {
    case OP_COPY:
        EACH_PART STORE(OPERAND(0));
        return inherited;
    case OP_NEG:
        EACH_PART STORE(span_neg(OPERAND(0)));
        return inherited;
    case OP_ADD:
        EACH_PART STORE(span_add(OPERAND(0), OPERAND(1)));
        return inherited;
    case OP_SUB:
        EACH_PART STORE(span_sub(OPERAND(0), OPERAND(1)));
        return inherited;
    case OP_MUL:
        EACH_PART STORE(span_mul(OPERAND(0), OPERAND(1)));
        return inherited;
    case OP_MUL_ADD:
        EACH_PART STORE(span_add(span_mul(OPERAND(0), OPERAND(1)), OPERAND(2)));
        return inherited | defects[instruction.operands[2]];
    case OP_SCALE:
        EACH_PART STORE(span_scale(OPERAND(0), OPERAND(1)));
        return inherited;
    case OP_SCALE_ADD:
        EACH_PART STORE(span_add(span_scale(OPERAND(0), OPERAND(1)), OPERAND(2)));
        return inherited | defects[instruction.operands[2]];
    case OP_SQUARE:
        EACH_PART STORE(span_square(OPERAND(0)));
        return inherited;
    case OP_POWER:
        return inherited | (run_power(registers, *next) & next->counted);
    case OP_APPLY:
        return inherited | (run_apply(registers, next) & next->counted);
    case OP_LOG_GAMMA:
        return inherited | (run_log_gamma(registers, *next) & next->counted);
    case OP_MAX:
        return inherited | (run_max(registers, instruction) & next->counted);
    case OP_HULL:
        EACH_PART STORE(span_hull(OPERAND(0), OPERAND(1)));
        return inherited;
    case OP_INTERSECT:
        EACH_PART STORE(span_intersect(OPERAND(0), OPERAND(1)));
        return defects[instruction.operands[0]];
    case OP_SELECT:
        return run_select(registers, *next, defects);
    case OP_LAMBDA_MAX:
    case OP_SPECTRAL:
        return run_eigenvalue(registers, *next, defects);
    case OP_DEFINED:
        EACH_PART STORE(OPERAND(0));
        return inherited & DEFECTS_OF_INTEGRAND;
    case OP_MEAN:
        return run_mean(registers, *next, defects);
    case OP_UNLESS: {
        unsigned boxes = defects_boxes(defects[instruction.operands[0]], instruction.detail);
        EACH_PART STORE(span_select(mask_of_part(boxes, part), OPERAND(2), OPERAND(1)));
        return 0;
    }
    case OP_LEAF:
    case OP_LOOP:
        break;
    }
    __builtin_unreachable();
}

static void interpret(Machine *machine, const Instruction *instructions, size_t length)
{
    Registers registers = registers_of(machine);
    Defects *defects = machine->defects;
    for (const Instruction *next = instructions; length > 0; length--, next++) {
        if (next->operation != OP_LOOP) {
            defects[next->result] = run_instruction(registers, next, defects);
            continue;
        }
        machine_run_loop(machine, next->loop);
        registers = registers_of(machine);
        defects = machine->defects;
        defects[next->result] = 0;
    }
}
