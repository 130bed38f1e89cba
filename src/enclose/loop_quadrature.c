/* The blocks of a loop that enclose/quadrature.c runs. */
#include "enclose/continuation.h"
#include "enclose/loop_compiler.h"
#include "expr/transform.h"

#include <string.h>

static Value unless(Values *values, Value integrand, Defect defect, Value then, Value otherwise)
{
    Instruction instruction = {.operation = OP_UNLESS,
                               .detail = (uint16_t)defect,
                               .operands = {integrand, then, otherwise}};
    return value_emit(values, instruction, 0);
}

static Expr joint_density(const LoopCompiler *compiler)
{
    Expr densities[AXES_LIMIT];
    for (size_t i = 0; i < compiler->integral->dimension_count; i++)
        densities[i] = compiler->integral->dimensions[i].density;
    return expr_product(compiler->values->dag, densities, NULL,
                        compiler->integral->dimension_count);
}

/* Where the integrand is Lipschitz, its formal derivative is the true one almost everywhere. */
static Value spread_of_slopes(LoopCompiler *compiler, size_t axis, size_t total)
{
    Values *values = compiler->values;
    Frame *frame = compiler->frame;
    Expr variable = compiler->integral->dimensions[axis].variable;
    Expr factors[] = {compiler->integral->bodies.items[total], joint_density(compiler)};
    Value slope = VALUE_ZERO, integrand = compiler->integrands[total];
    for (size_t i = 0; i < 2; i++) {
        Value own = lower(frame, expr_derivative(values->dag, factors[i], variable));
        slope = value_add(values, slope, value_mul(values, own, lower(frame, factors[1 - i])));
    }
    Value scale = value_mul(values, compiler->weight, compiler->widths[axis]);
    Value spread = value_mul(values, scale, value_sub(values, slope, slope));
    spread = unless(values, slope, DEFECT_UNDEFINED, spread, value_entire(values));
    spread = unless(values, integrand, DEFECT_INTEGRAND_STEEP, spread, value_entire(values));
    return value_of(values, OP_COPY, spread, integrand);
}

static void compile_slopes(LoopCompiler *compiler)
{
    Loop *loop = compiler->loop;
    g_autofree Value *roots = g_new0(Value, loop->axis_count * loop->count);
    for (size_t axis = 0; axis < loop->axis_count; axis++) {
        for (size_t k = 0; !loop->axes[axis].discrete && k < loop->count; k++)
            roots[axis * loop->count + k] = spread_of_slopes(compiler, axis, k);
    }
    loop->slopes = loop_schedule(compiler, roots, loop->axis_count * loop->count);
}

/* A rectangle lies within half its width, plus the size of its imaginary part, of a real number. */
static void compile_deviations(LoopCompiler *compiler, size_t index)
{
    Values *values = compiler->values;
    Loop *loop = compiler->loop;
    Axis *axis = &loop->axes[index];
    Expr variable = compiler->integral->dimensions[index].variable;
    Dependence dependence = value_info(values, lower(compiler->frame, variable))->dependence;
    Value real_part = value_leaf(values, dependence),
          imaginary_part = value_leaf(values, dependence);
    axis->real_part = value_pin(values, real_part);
    axis->imaginary_part = value_pin(values, imaginary_part);
    Value step = compiler->widths[index];
    Rectangle region = {
        value_add(values, compiler->corners[index], value_mul(values, step, real_part)),
        value_mul(values, step, imaginary_part)};
    g_auto(Continuation) continuation = continuation_along(compiler->frame, variable, region);
    Rectangle density = rectangle_mul(values, (Rectangle){compiler->weight, VALUE_ZERO},
                                      continuation_of(&continuation, joint_density(compiler)));
    g_autofree Value *roots = g_new(Value, loop->count);
    for (size_t k = 0; k < loop->count; k++) {
        Rectangle z = rectangle_mul(
            values, density, continuation_of(&continuation, compiler->integral->bodies.items[k]));
        Value deviation = value_add_scaled(values, value_plus_or_minus(values, z.im),
                                           (fmpq[]){{1, 2}}, value_sub(values, z.re, z.re));
        roots[k] = unless(values, deviation, axis->kink, deviation, value_entire(values));
    }
    axis->deviations = loop_schedule(compiler, roots, loop->count);
}

static void compile_node(LoopCompiler *compiler)
{
    Values *values = compiler->values;
    Loop *loop = compiler->loop;
    size_t count = loop->count;
    Value weight = value_leaf(values, ON_LOOP);
    loop->node_weight = value_pin(values, weight);
    g_autofree Value *roots = g_new(Value, count + 1);
    for (size_t k = 0; k < count; k++)
        roots[k] = lower(compiler->frame, compiler->integral->bodies.items[k]);
    roots[count] = value_mul(values, weight, loop_density(compiler, loop->axis_count));
    Block factors = loop_schedule(compiler, roots, count + 1);

    Register *sums = TAPE_NEW(values->tape, Register, count);
    Instruction *instructions = TAPE_NEW(values->tape, Instruction, factors.length + count);
    memcpy(instructions, factors.instructions, factors.length * sizeof(Instruction));
    for (size_t k = 0; k < count; k++) {
        sums[k] = value_pin(values, value_leaf(values, ON_LOOP));
        instructions[factors.length + k] =
            (Instruction){.operation = OP_MUL_ADD,
                          .result = sums[k],
                          .operands = {factors.outputs[count], factors.outputs[k], sums[k]}};
    }
    loop->add_node = (Block){instructions, factors.length + count, sums, count};
}

void loop_compile_quadrature(LoopCompiler *compiler)
{
    Loop *loop = compiler->loop;
    loop->rules = gauss_rules();
    compile_node(compiler);
    compile_slopes(compiler);
    for (size_t axis = 0; axis < loop->axis_count; axis++) {
        if (!loop->axes[axis].discrete)
            compile_deviations(compiler, axis);
    }
}
