#include "enclose/loop_compiler.h"
#include "enclose/ranges.h"
#include "expr/transform.h"

Block loop_schedule(LoopCompiler *compiler, const Value *roots, size_t count)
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

static const Instruction *copies_of_outcomes(LoopCompiler *compiler, const Law *law,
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

static Enumeration enumerate(LoopCompiler *compiler, const Law *law, GHashTable *used)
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

static void bind_variables(LoopCompiler *compiler)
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
        compiler->corners[i] = value_leaf(values, ON_LOOP);
        compiler->widths[i] = value_leaf(values, ON_LOOP);
        loop->axes[i] = (Axis){.discrete = dimension->discrete,
                               .lo = dimension->lo,
                               .hi = dimension->hi,
                               .value = value_pin(values, variable),
                               .corner = value_pin(values, compiler->corners[i]),
                               .width = value_pin(values, compiler->widths[i]),
                               .kink = axis == ON_FIRST_AXIS ? DEFECT_INTEGRAND_KINK_FIRST
                                                             : DEFECT_INTEGRAND_KINK_LATER};
        if (!dimension->discrete)
            loop->last_continuous = i;
    }
}

Value loop_density(LoopCompiler *compiler, size_t count)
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

static void compile_column_ranges(LoopCompiler *compiler)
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

static void compile_totals(LoopCompiler *compiler, Value *means)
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
    LoopCompiler compiler = {
        values, &frame, integral, loop, values->one, {{1, 1}}, .integrands = integrands};

    bind_variables(&compiler);
    Value density = loop_density(&compiler, loop->axis_count);
    for (size_t k = 0; k < loop->count; k++)
        integrands[k] = value_mul(values, density, lower(&frame, integral->bodies.items[k]));
    loop->integrands = loop_schedule(&compiler, integrands, loop->count);
    if (loop->continuous_count > 0)
        loop_compile_quadrature(&compiler);
    loop_compile_ends(&compiler);
    compile_column_ranges(&compiler);
    compile_totals(&compiler, means);
    fmpq_clear(compiler.common_weight);
}
