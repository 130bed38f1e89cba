/* Sets up a kernel for a plan. */
#pragma once
#include "enclose/enclose.h"
#include "proof/table/kernel/bound.h"

#include <stdlib.h>

static void *kernel_alloc(Kernel *kernel, size_t bytes)
{
    enum { ALIGNMENT = 64 };
    void *block = aligned_alloc(ALIGNMENT, (bytes / ALIGNMENT + 1) * ALIGNMENT);
    if (!block)
        g_error("out of memory");
    g_ptr_array_add(kernel->blocks, block);
    return block;
}

#define KERNEL_NEW(kernel, Type, count) ((Type *)kernel_alloc(kernel, sizeof(Type) * (count)))

static Real *reals(Kernel *kernel, size_t count) { return KERNEL_NEW(kernel, Real, count); }

static Evaluator *add_evaluator(Kernel *kernel, Dag *dag, ExprList inputs, ExprList outputs)
{
    const Models *m = &kernel->models;
    if (outputs.count == 0)
        return NULL;
    Evaluator *evaluator =
        evaluator_new(m->arith, dag, m->plan->shape.problem->laws, inputs, outputs);
    g_ptr_array_add(kernel->evaluators, evaluator);
    return evaluator;
}

static void prepare_constants(Kernel *kernel, Dag *dag, slong precision)
{
    Models *m = &kernel->models;
    const Plan *plan = m->plan;
    LOCAL_INTERVAL(value);
    m->constants = KERNEL_NEW(kernel, Constant, plan->constants.count);
    for (size_t i = 0; i < plan->constants.count; i++) {
        Expr e = plan->constants.items[i];
        if (expr_is_rational(e))
            interval_set_fmpq(&value, e->value, precision);
        else if (!expr_is_valid(e) || enclose_range(&value, dag, plan->shape.problem->laws, e,
                                                    2 * precision) == REGULARITY_NOWHERE)
            interval_set_entire(&value);
        m->constants[i].range = range_of_interval(m->arith, &value);
    }
    m->clamps = KERNEL_NEW(kernel, Range, plan->step_count);
    for (size_t i = 0; i < plan->step_count; i++) {
        if (plan->steps[i].clamp)
            m->clamps[i] = range_of_interval(m->arith, plan->steps[i].clamp);
    }
}

/* The back end calls this once its rounding is upward. */
static void kernel_center_constants(Kernel *kernel)
{
    const Arith *k = kernel->models.arith;
    for (size_t i = 0; i < kernel->models.plan->constants.count; i++) {
        Constant *constant = &kernel->models.constants[i];
        Real middle = range_middle(k, constant->range);
        constant->middle = pick(less(magnitude(middle), k->infinity), middle, k->zero);
        constant->radius = range_radius(constant->range, constant->middle);
    }
}

static ExprList opaque_values(Dag *dag, const Plan *plan)
{
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    for (size_t i = 0; i < plan->step_count; i++) {
        if (plan->steps[i].kind == STEP_OPAQUE)
            g_ptr_array_add(values, (gpointer)plan->jets.items[plan->steps[i].index]);
    }
    return expr_list(dag, (const Expr *)values->pdata, values->len);
}

static void prepare_models(Kernel *kernel, Dag *dag)
{
    Models *m = &kernel->models;
    const Plan *plan = m->plan;
    size_t n = plan->shape.dimension;
    m->models = KERNEL_NEW(kernel, Model, plan->step_count);
    m->coefficients = reals(kernel, plan->term_count);
    size_t blame_count =
        1; /* a step's first place is not used, so it can be its neighbour's last */
    for (size_t i = 0; i < plan->step_count; i++) {
        m->models[i].coefficients = m->coefficients + plan->steps[i].offset;
        blame_count += plan->steps[i].linear_count;
    }
    Real *blame = reals(kernel, 2 * blame_count);
    for (size_t i = 0; i < plan->step_count; blame += plan->steps[i++].linear_count) {
        m->models[i].blame = blame;
        m->models[i].bend = blame + blame_count;
    }
    m->scaled = reals(kernel, 2 * n + 2);
    m->box = KERNEL_NEW(kernel, Range, n);
    m->middle = reals(kernel, n);
    m->radius = reals(kernel, n);
    m->open_switches = KERNEL_NEW(kernel, Truth, plan->shape.switch_count);

    ExprList argument = {&plan->argument, 1}, variables = plan->shape.problem->variables;
    m->at_points = KERNEL_NEW(kernel, Evaluator *, plan->function_count);
    m->on_ranges = KERNEL_NEW(kernel, Evaluator *, plan->function_count);
    for (size_t i = 0; i < plan->function_count; i++) {
        Expr outputs[] = {plan->functions[i].value, plan->functions[i].third_derivative};
        m->at_points[i] = add_evaluator(kernel, dag, argument, expr_list(dag, outputs, 1));
        m->on_ranges[i] = add_evaluator(kernel, dag, argument, expr_list(dag, outputs, 2));
    }
    m->on_box = add_evaluator(kernel, dag, variables, plan->jets);
    m->at_center = add_evaluator(kernel, dag, variables, plan->center_jets);
    ExprList values = opaque_values(dag, plan);
    m->at_point = add_evaluator(kernel, dag, variables, values);
    m->point_values = KERNEL_NEW(kernel, Range, values.count);
    m->jets = KERNEL_NEW(kernel, Range, plan->jets.count);
    m->center_jets = KERNEL_NEW(kernel, Range, plan->center_jets.count);
    kernel->center = KERNEL_NEW(kernel, Range, n);
}

static void prepare_solver(Kernel *kernel, size_t n)
{
    Solver *s = &kernel->solver;
    s->models = &kernel->models;
    s->dimension = n;
    Real **vectors[] = {&s->target.linear,  &s->work.linear,     &s->slack.linear,
                        &s->slack.square,   &s->penalty.linear,  &s->penalty.square,
                        &s->outside.point,  &s->inside.point,    &s->latest.point,
                        &s->guess,          &kernel->found.peak, &kernel->found.blame,
                        &kernel->side.peak, &kernel->side.blame, &kernel->spectrum.spare_peak};
    for (size_t i = 0; i < G_N_ELEMENTS(vectors); i++)
        *vectors[i] = reals(kernel, n + 1);
    s->target.pairs = reals(kernel, pair_index(0, n));
    s->work.pairs = reals(kernel, pair_index(0, n));
}

static void prepare_spectrum(Kernel *kernel, size_t n, size_t order)
{
    Spectrum *s = &kernel->spectrum;
    s->solver = &kernel->solver;
    s->models = &kernel->models;
    s->order = order;
    s->entry_count = pair_index(0, order);
    s->dimension = n;
    s->terms = reals(kernel, term_total(n));
    s->turned = reals(kernel, term_total(n) * s->entry_count);
    Real **matrices[] = {&s->basis,    &s->product,         &s->linear_size, &s->quadratic_size,
                         &s->emphasis, &s->allowance,       &s->comparison,  &s->weights,
                         &s->scratch,  &s->turned_allowance};
    for (size_t i = 0; i < G_N_ELEMENTS(matrices); i++)
        *matrices[i] = reals(kernel, order * order);
}

static void kernel_init(Kernel *kernel, Arith *arith, Dag *dag, const Plan *plan, slong precision)
{
    kernel->blocks = g_ptr_array_new_with_free_func(free);
    kernel->evaluators = g_ptr_array_new_with_free_func(evaluator_free);
    kernel->models.plan = plan;
    kernel->models.arith = arith;
    prepare_constants(kernel, dag, precision);
    prepare_models(kernel, dag);
    prepare_solver(kernel, plan->shape.dimension);
    prepare_spectrum(kernel, plan->shape.dimension, plan->order);
}

static void kernel_clear(Kernel *kernel)
{
    g_ptr_array_unref(kernel->evaluators);
    g_ptr_array_unref(kernel->blocks);
}
