#include "enclose/loop.h"
#include "enclose/gauss.h"
#include "enclose/tails.h"
#include "enclose/taylor.h"
#include "expr/transform.h"

#include <math.h>

typedef struct {
    Values *values;
    Frame *frame;
    const Integral *integral;
    Loop *loop;
    Value weight;         /* of the current outcomes of the listed laws, */
    fmpq_t common_weight; /* without the factor that all outcomes share */
    Value steps[AXES_LIMIT];
    Value *integrands;
    Dependence dependence; /* of all that the loop computes */
} Compiler;

static Block schedule(Compiler *compiler, const Value *roots, size_t count)
{
    for (size_t i = 0; i < count; i++)
        compiler->dependence |= value_info(compiler->values, roots[i])->dependence & ON_INPUT;
    return values_schedule(compiler->values, roots, count, LEVEL_LOOP);
}

static GHashTable *random_nodes(const Integral *integral)
{
    g_autoptr(GPtrArray) roots = g_ptr_array_new();
    for (size_t i = 0; i < integral->bodies.count; i++)
        g_ptr_array_add(roots, (gpointer)integral->bodies.items[i]);
    for (size_t i = 0; i < integral->dimension_count; i++) {
        const Dimension *dimension = &integral->dimensions[i];
        g_ptr_array_add(roots, (gpointer)dimension->density);
        for (size_t j = 0; dimension->distribution && j < dimension->distribution->arity; j++)
            g_ptr_array_add(roots, (gpointer)dimension->arguments[j]);
    }
    g_autoptr(GPtrArray) nodes =
        expr_nodes((ExprList){(const Expr *)roots->pdata, roots->len}, NULL);
    GHashTable *set = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < nodes->len; i++)
        g_hash_table_add(set, nodes->pdata[i]);
    return set;
}

static const Instruction *copies_of_outcomes(Compiler *compiler, const Law *law,
                                             const Enumeration *enumeration)
{
    size_t count = enumeration->count, stride = law->variables.count;
    Instruction *copies = TAPE_NEW(compiler->values->tape, Instruction, enumeration->rows * count);
    for (size_t row = 0; row < enumeration->rows; row++) {
        for (size_t i = 0; i < count; i++) {
            size_t column = enumeration->columns[i];
            Expr cell = column == stride ? law->probabilities.items[row]
                                         : law->outcomes.items[row * stride + column];
            Register source = value_pin(compiler->values, lower(compiler->frame, cell));
            copies[row * count + i] = (Instruction){
                .operation = OP_COPY, .result = enumeration->targets[i], .operands = {source}};
        }
    }
    return copies;
}

static Enumeration enumerate(Compiler *compiler, const Law *law, GHashTable *used)
{
    Values *values = compiler->values;
    size_t width = law->variables.count, count = 0;
    size_t rows = law->table ? law->table->rows : law->probabilities.count;
    bool is_weighted = !law->table || law->table->weights;
    Register *targets = TAPE_NEW(values->tape, Register, width + 1);
    size_t *columns = TAPE_NEW(values->tape, size_t, width + 1);
    for (size_t column = 0; column < width + is_weighted; column++) {
        if (column < width && !g_hash_table_contains(used, law->variables.items[column]))
            continue;
        Value leaf = value_leaf(values, ON_LOOP);
        if (column < width)
            frame_bind(compiler->frame, law->variables.items[column], leaf);
        else
            compiler->weight = value_mul(values, compiler->weight, leaf);
        targets[count] = value_pin(values, leaf);
        columns[count++] = column;
    }
    if (!is_weighted)
        fmpq_mul(compiler->common_weight, compiler->common_weight, (fmpq[]){{1, (slong)rows}});
    Enumeration enumeration = {.rows = rows,
                               .count = count,
                               .targets = targets,
                               .table = law->table,
                               .columns = columns,
                               .index = values->tape->enumerations->len};
    if (!law->table)
        enumeration.copies = copies_of_outcomes(compiler, law, &enumeration);
    return enumeration;
}

static void bind_variables(Compiler *compiler)
{
    Values *values = compiler->values;
    const Integral *integral = compiler->integral;
    Loop *loop = compiler->loop;
    g_autoptr(GHashTable) used = random_nodes(integral);
    loop->enumeration_count = integral->listed_count;
    loop->enumerations = TAPE_NEW(values->tape, Enumeration, integral->listed_count);
    for (size_t i = 0; i < integral->listed_count; i++) {
        loop->enumerations[i] = enumerate(compiler, integral->listed[i], used);
        g_ptr_array_add(values->tape->enumerations, &loop->enumerations[i]);
    }

    loop->axis_count = integral->dimension_count;
    for (size_t i = 0; i < loop->axis_count; i++) {
        const Dimension *dimension = &integral->dimensions[i];
        Dependence axis = dimension->discrete             ? ON_NOTHING
                          : loop->continuous_count++ == 0 ? ON_FIRST_AXIS
                                                          : ON_LATER_AXIS;
        Value variable = value_leaf(values, ON_LOOP | axis);
        frame_bind(compiler->frame, dimension->variable, variable);
        compiler->steps[i] = value_leaf(values, ON_LOOP);
        loop->axes[i] = (Axis){.discrete = dimension->discrete,
                               .lo = dimension->lo,
                               .hi = dimension->hi,
                               .value = value_pin(values, variable),
                               .width = value_pin(values, compiler->steps[i])};
    }
}

/* The weight, times the densities of the first `count` dimensions. */
static Value density_of(Compiler *compiler, size_t count)
{
    Values *values = compiler->values;
    Value product = compiler->weight;
    for (size_t i = 0; i < count; i++) {
        const Dimension *dimension = &compiler->integral->dimensions[i];
        Value density = lower(compiler->frame, dimension->density);
        if (dimension->discrete)
            density = value_of(values, OP_INTERSECT, density,
                               value_of(values, OP_HULL, VALUE_ZERO, values->one));
        if (density != values->one)
            product = value_mul(values, product, value_of(values, OP_DEFINED, density, 0));
    }
    return product;
}

static Value unless(Values *values, Value integrand, Defect defect, Value then, Value otherwise)
{
    Instruction instruction = {.operation = OP_UNLESS,
                               .detail = (uint16_t)defect,
                               .operands = {integrand, then, otherwise}};
    return value_emit(values, instruction, 0);
}

static Value kernel_error(Values *values, const Jet *jet, size_t kernel)
{
    Value coefficient = jet->coefficients[gauss_kernels[kernel].order];
    return value_scale(values, (fmpq[]){{1, gauss_kernels[kernel].divisor}},
                       value_sub(values, coefficient, coefficient));
}

/* The mean of f over a cell, less what Gauss's rule gives. Low orders serve on large cells, where
 * high coefficients are overestimated, and the first needs only a Lipschitz f. The error is never
 * more than the width of f. As the weights are positive, the errors along several axes add. */
static Value rule_error(Values *values, Value f, const Jet *jet, bool is_first_axis)
{
    Value spread = value_sub(values, f, f);
    Value rough = unless(values, f, DEFECT_INTEGRAND_STEEP, kernel_error(values, jet, 0), spread);
    Value smooth = value_scale(values, (fmpq[]){{1, GAUSS_REMAINDER_DIVISOR}},
                               jet->coefficients[TAYLOR_ORDER]);
    for (size_t kernel = 0; kernel < G_N_ELEMENTS(gauss_kernels); kernel++)
        smooth = value_of(values, OP_INTERSECT, smooth, kernel_error(values, jet, kernel));
    Defect kink = is_first_axis ? DEFECT_INTEGRAND_KINK_FIRST : DEFECT_INTEGRAND_KINK_LATER;
    return value_of(values, OP_INTERSECT, unless(values, f, kink, smooth, rough), spread);
}

/* Sets every `stride`-th of `errors`. */
static void errors_along(Compiler *compiler, Value *errors, size_t stride, size_t axis,
                         bool is_first)
{
    Values *values = compiler->values;
    const Integral *integral = compiler->integral;
    g_auto(Taylor) taylor =
        taylor_along(compiler->frame, integral->dimensions[axis].variable, compiler->steps[axis]);
    Jet density = {{compiler->weight}};
    for (size_t i = 0; i < integral->dimension_count; i++) {
        Jet factor = taylor_jet(&taylor, integral->dimensions[i].density);
        density = jet_mul(values, &density, &factor);
    }
    for (size_t k = 0; k < integral->bodies.count; k++) {
        Jet body = taylor_jet(&taylor, integral->bodies.items[k]);
        Jet integrand = jet_mul(values, &body, &density);
        errors[k * stride] = rule_error(values, compiler->integrands[k], &integrand, is_first);
    }
}

/* On [-1, 1] the nodes are +-sqrt(3/7 -+ (2/7) sqrt(6/5)), with weights (18 +- sqrt 30)/36. */
static void pin_gauss_rule(Compiler *compiler)
{
    Values *values = compiler->values;
    Value root =
        value_power(values, value_fraction(values, 30, 1), (fmpq[]){{1, 2}}, SIGNS_POSITIVE);
    for (size_t j = 0; j < GAUSS_NODES; j++) {
        slong outer = j / 2 ? 1 : -1;
        Value square =
            value_add_scaled(values, value_fraction(values, 3, 7), (fmpq[]){{2 * outer, 35}}, root);
        Value node =
            value_add_scaled(values, value_fraction(values, 1, 2), (fmpq[]){{j % 2 ? 1 : -1, 2}},
                             value_power(values, square, (fmpq[]){{1, 2}}, SIGNS_POSITIVE));
        Value weight =
            value_add_scaled(values, value_fraction(values, 1, 4), (fmpq[]){{-outer, 72}}, root);
        compiler->loop->nodes[j] = value_pin(values, node);
        compiler->loop->weights[j] = value_pin(values, weight);
    }
}

static void compile_errors(Compiler *compiler)
{
    Loop *loop = compiler->loop;
    size_t stride = loop->continuous_count, place = 0;
    g_autofree Value *roots = g_new(Value, loop->count * stride);

    for (size_t axis = 0; axis < loop->axis_count; axis++) {
        if (!loop->axes[axis].discrete) {
            errors_along(compiler, roots + place, stride, axis, place == 0);
            place++;
        }
    }
    loop->errors = schedule(compiler, roots, loop->count * stride);
    pin_gauss_rule(compiler);
}

static bool needs_bound(const Compiler *compiler, size_t axis, Side side)
{
    const Dimension *dimension = &compiler->integral->dimensions[axis];
    bool needed = isinf(side == SIDE_HIGH ? dimension->hi : dimension->lo);
    for (size_t k = 0; !needed && k < compiler->loop->count; k++)
        needed = is_singular_end(compiler->values->dag, dimension, side,
                                 compiler->integral->bodies.items[k]);
    return needed;
}

/* One end of one axis. */
typedef struct {
    Unknowns unknowns;
    size_t axis;
    Side side;
    Value cut;
    bool is_last; /* among the unbounded axes */
} LoopEnd;

/* The part beyond the cut has the signs and the defects that the body has there. */
static Value enclose_end(Compiler *compiler, LoopEnd *end, Expr body, Expr size)
{
    Values *values = compiler->values;
    const Dimension *dimension = &compiler->integral->dimensions[end->axis];
    Expr bound = bound_on_end(&end->unknowns, dimension, end->side, end->cut, size, end->is_last);
    Value either = value_of(values, OP_HULL, value_fraction(values, -1, 1), values->one);
    Value part = value_mul(values, either, lower(compiler->frame, bound));
    Expr sharper = end->axis + 1 == compiler->loop->axis_count
                       ? value_on_end(&end->unknowns, dimension, end->side, end->cut, body)
                       : NULL;
    if (sharper)
        part = value_of(values, OP_INTERSECT, part, lower(compiler->frame, sharper));
    Value cone = value_mul(values, lower(compiler->frame, body), value_half_line(values));
    return value_of(values, OP_INTERSECT, cone,
                    value_mul(values, density_of(compiler, end->axis), part));
}

/* From the last axis to the first, `sizes` bound the bodies' means over all later ones. */
static void compile_ends(Compiler *compiler)
{
    Loop *loop = compiler->loop;
    const Integral *integral = compiler->integral;
    LoopEnd end = {
        {.frame = compiler->frame}, .cut = value_leaf(compiler->values, ON_LOOP), .is_last = true};
    loop->cut = value_pin(compiler->values, end.cut);
    g_autofree Expr *sizes = g_memdup2(integral->bodies.items, loop->count * sizeof(Expr));
    g_autofree Value *roots = g_new(Value, loop->count);
    for (end.axis = loop->axis_count; end.axis-- > 0;) {
        const Dimension *dimension = &integral->dimensions[end.axis];
        for (end.side = SIDE_LOW; end.side <= SIDE_HIGH; end.side++) {
            if (!needs_bound(compiler, end.axis, end.side))
                continue;
            for (size_t k = 0; k < loop->count; k++)
                roots[k] = enclose_end(compiler, &end, integral->bodies.items[k], sizes[k]);
            loop->axes[end.axis].ends[end.side] = schedule(compiler, roots, loop->count);
        }
        for (size_t k = 0; end.axis > 0 && k < loop->count; k++)
            sizes[k] = bound_on_whole(&end.unknowns, dimension, sizes[k]);
        end.is_last &= isfinite(dimension->hi) != 0;
    }
}

static void compile_column_ranges(Compiler *compiler)
{
    enum { LONG_PASS = 1000000 }; /* instructions */
    Values *values = compiler->values;
    Loop *loop = compiler->loop;
    const Enumeration *only = loop->enumerations;
    if (loop->enumeration_count != 1 || loop->axis_count > 0 || !only->table ||
        only->table->weights || !compiler->dependence ||
        only->rows * (loop->integrands.length + only->count) < LONG_PASS)
        return;
    Instruction *copies = TAPE_NEW(values->tape, Instruction, only->count);
    for (size_t i = 0; i < only->count; i++) {
        Register range = value_pin(values, range_of_column(values, only->table, only->columns[i]));
        copies[i] =
            (Instruction){.operation = OP_COPY, .result = only->targets[i], .operands = {range}};
    }
    loop->column_ranges = copies;
}

static void compile_totals(Compiler *compiler, Value *means)
{
    Values *values = compiler->values;
    Loop *loop = compiler->loop;
    Value run = value_loop(values, loop, compiler->dependence);
    Register *totals = TAPE_NEW(values->tape, Register, loop->count);
    Instruction *additions = TAPE_NEW(values->tape, Instruction, loop->count);
    for (size_t k = 0; k < loop->count; k++) {
        Value total = value_leaf(values, compiler->dependence);
        totals[k] = value_pin(values, total);
        additions[k] = (Instruction){.operation = OP_ADD,
                                     .result = totals[k],
                                     .operands = {totals[k], loop->integrands.outputs[k]}};
        means[k] =
            value_scale(values, compiler->common_weight, value_of(values, OP_COPY, total, run));
    }
    loop->accumulate = (Block){additions, loop->count, totals, loop->count};
}

void lower_integral(Value *means, Frame *outside, const Integral *integral)
{
    Values *values = outside->values;
    g_auto(Frame) frame = frame_inside(outside);
    Loop *loop = TAPE_NEW(values->tape, Loop, 1);
    loop->count = integral->bodies.count;
    loop->may_diverge = integral->has_ranging || integral->dimension_count > 0;
    g_autofree Value *integrands = g_new(Value, loop->count);
    Compiler compiler = {
        values, &frame, integral, loop, values->one, {{1, 1}}, .integrands = integrands};

    bind_variables(&compiler);
    Value density = density_of(&compiler, loop->axis_count);
    for (size_t k = 0; k < loop->count; k++)
        integrands[k] = value_mul(values, density, lower(&frame, integral->bodies.items[k]));
    loop->integrands = schedule(&compiler, integrands, loop->count);
    if (loop->continuous_count > 0)
        compile_errors(&compiler);
    compile_ends(&compiler);
    compile_column_ranges(&compiler);
    compile_totals(&compiler, means);
    fmpq_clear(compiler.common_weight);
}
