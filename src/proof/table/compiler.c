#include "proof/table/compiler.h"

#include "expr/primitive.h"
#include "expr/transform.h"
#include "proof/table/clamp.h"
#include "proof/table/indeterminate.h"
#include "proof/table/layout.h"
#include "proof/table/poles.h"

enum {
    TERM_LIMIT = 300000, /* in all steps: with their blame, 40 MB for each thread */
    JET_LIMIT = 6000,    /* derivatives of opaque steps */
    STEP_COST = 30,      /* besides its terms */
    FUNCTION_COST = 400, /* four evaluations */
    JET_COST = 4000,     /* a loop over rows or a quadrature */
    RATIO_LIMIT = 16,    /* factors of one product that are paired with a norm */
};

struct Compiler {
    Dag *dag;
    const Problem *problem;
    Plan *plan;
    GArray *steps, *functions;
    GPtrArray *constants, *jets, *center_jets, *switches;
    GHashTable *known, *known_products; /* give a step's index + 1 */
    uint64_t variable_bits;
    unsigned jet_degree;
    bool failed;
};

static Step *step_at(const Compiler *compiler, size_t index)
{
    return &g_array_index(compiler->steps, Step, index);
}

static size_t add_step(Compiler *compiler, Step step, const size_t *operands, uint64_t coordinates)
{
    Plan *plan = compiler->plan;
    if (compiler->failed)
        return 0;
    layout_step(&step, compiler->dag, plan->shape.dimension, step_at(compiler, 0), operands,
                coordinates);
    step.offset = plan->term_count;
    plan->term_count += step.term_count;
    plan->cost += STEP_COST + 2 * step.pair_count + 2 * step.term_count;
    for (size_t k = 0; k < step.operand_count; k++) {
        step.partial |= step_at(compiler, operands[k])->partial;
        plan->cost += 2 * step_at(compiler, operands[k])->term_count;
    }
    compiler->failed = plan->term_count > TERM_LIMIT;
    g_array_append_val(compiler->steps, step);
    return compiler->steps->len - 1;
}

static size_t add_constant(Compiler *compiler, Expr value)
{
    g_ptr_array_add(compiler->constants, (gpointer)value);
    return compiler->constants->len - 1;
}

static size_t compile_constant(Compiler *compiler, Expr e)
{
    Step step = {STEP_CONSTANT, add_constant(compiler, e),
                 .partial = !expr_is_valid(e) || expr_has(e, HAS_SWITCH | HAS_EXPECT)};
    return add_step(compiler, step, NULL, 0);
}

/* The product of the roots of numbers among the factors of `term`; it is positive. */
static Expr irrational_factor(Dag *dag, Expr term)
{
    Expr factor = expr_integer(dag, 1);
    for (size_t i = 0; term->kind == EXPR_PRODUCT && i < term->count; i++) {
        if (expr_is_rational(term->operands[i]))
            factor = expr_mul(dag, factor, expr_power(dag, term->operands[i], term->weights + i));
    }
    return factor;
}

/* Roots of numbers join the weights, which saves a product for each term. */
static size_t compile_sum(Compiler *compiler, Expr e)
{
    Dag *dag = compiler->dag;
    g_autofree size_t *operands = g_new(size_t, e->count);
    g_autofree Expr *weights = g_new(Expr, e->count);
    for (size_t i = 0; i < e->count; i++) {
        Expr factor = irrational_factor(dag, e->operands[i]);
        weights[i] = expr_scale(dag, e->weights + i, factor);
        compiler->failed |= weights[i]->signs != signs_of(fmpq_sgn(e->weights + i));
        operands[i] = compile(compiler, expr_div(dag, e->operands[i], factor));
    }
    size_t first = add_constant(compiler, expr_rational(dag, e->value));
    for (size_t i = 0; i < e->count; i++)
        add_constant(compiler, weights[i]);
    return add_step(compiler, (Step){STEP_SUM, first, .operand_count = e->count}, operands, 0);
}

static size_t multiply(Compiler *compiler, size_t a, size_t b)
{
    gpointer key = GSIZE_TO_POINTER(pair_index(MIN(a, b), MAX(a, b)) + 1);
    size_t known = GPOINTER_TO_SIZE(g_hash_table_lookup(compiler->known_products, key));
    if (known)
        return known - 1;
    size_t step = add_step(compiler, (Step){STEP_PRODUCT, .operand_count = 2}, (size_t[]){a, b}, 0);
    g_hash_table_insert(compiler->known_products, key, GSIZE_TO_POINTER(step + 1));
    return step;
}

/* `value` is an expression in the plan's argument. */
static size_t apply(Compiler *compiler, Expr value, size_t operand)
{
    GArray *functions = compiler->functions;
    size_t index = 0;
    while (index < functions->len && g_array_index(functions, Function, index).value != value)
        index++;
    if (index == functions->len) {
        Function function = {value, value};
        for (int order = 0; order < 3; order++)
            function.third_derivative =
                expr_derivative(compiler->dag, function.third_derivative, compiler->plan->argument);
        g_array_append_val(functions, function);
    }
    compiler->plan->cost += FUNCTION_COST;
    Step step = {STEP_FUNCTION, index, .operand_count = 1};
    return add_step(compiler, step, &operand, 0);
}

static size_t raise_to(Compiler *compiler, size_t base, const fmpq_t exponent)
{
    if (fmpq_is_one(exponent))
        return base;
    if (fmpq_cmp_ui(exponent, 2) == 0)
        return multiply(compiler, base, base);
    return apply(compiler, expr_power(compiler->dag, compiler->plan->argument, exponent), base);
}

/* The factor to multiply in last: the one with the most variables, and a coordinate only if all
 * are, so that monomials stay whole and dense models meet few products. */
static size_t last_factor(const Compiler *compiler, Expr e)
{
    size_t last = 0;
    int most = -1;
    for (size_t i = 0; i < e->count; i++) {
        Expr base = e->operands[i];
        int size = 2 * __builtin_popcountll(base->variables & compiler->variable_bits) +
                   (base->kind != EXPR_VARIABLE);
        if (size >= most) {
            most = size;
            last = i;
        }
    }
    return last;
}

/* The norm or absolute value that `e` is, or whose square it is a multiple of; else NULL. */
static Expr norm_behind(Dag *dag, Expr e)
{
    bool may_be_square = e->kind == EXPR_SUM && e->signs == SIGNS_NONNEGATIVE;
    ExprParts factors = expr_factors(dag, may_be_square ? expr_sqrt(dag, e) : e);
    Expr norm = NULL;
    for (size_t i = 0; i < factors.count; i++) {
        Expr factor = factors.items[i];
        if ((factor->kind == EXPR_NORM || expr_is_application(factor, PRIMITIVE(ABS))) &&
            fmpq_is_one(factors.weights + i))
            norm = factor;
    }
    return norm;
}

/* Takes the powers of the norm and of its square out of the product's `factors`, and returns the
 * norm's exponent in all. */
static Expr take_norm(Expr *factors, Dag *dag, Expr product, Expr norm)
{
    Expr total = expr_integer(dag, 0);
    for (size_t i = 0; i < product->count; i++) {
        Expr base = product->operands[i];
        bool is_square = base != norm && norm_behind(dag, base) == norm;
        Expr exponent = expr_scale(dag, product->weights + i, expr_integer(dag, is_square ? 2 : 1));
        Expr multiple = expr_div(dag, is_square ? expr_sqrt(dag, base) : base, norm);
        bool is_taken = expr_is_valid(multiple) && !expr_has(multiple, HAS_VARIABLE);
        factors[i] = expr_pow(dag, is_taken ? multiple : base,
                              is_taken ? exponent : expr_rational(dag, product->weights + i));
        total = is_taken ? expr_add(dag, total, exponent) : total;
    }
    return total;
}

/* n^p / |(n, ...)|^q is 0/0 at the origin, so each n / |(n, ...)|, which is bounded, becomes a
 * factor. False if there is none, and the norm stands only once. */
static bool compile_ratios(size_t *step, Compiler *compiler, Expr e, Expr norm)
{
    Dag *dag = compiler->dag;
    g_autofree Expr *factors = g_new(Expr, e->count);
    Expr exponent = take_norm(factors, dag, e, norm);
    size_t ratios[RATIO_LIMIT], count = 0, taken = 0;
    for (size_t i = 0; i < e->count; i++)
        taken += expr_has(e->operands[i], HAS_VARIABLE) && !expr_has(factors[i], HAS_VARIABLE);
    for (size_t i = 0; i < e->count && exponent->signs == SIGNS_NEGATIVE; i++) {
        Expr base = e->operands[i];
        const Interval *clamp = expr_has(factors[i], HAS_VARIABLE)
                                    ? clamp_of_ratio(dag, compiler->problem, base, norm)
                                    : NULL;
        for (ulong k = 1; clamp && count < RATIO_LIMIT && exponent->signs == SIGNS_NEGATIVE &&
                          fmpq_cmp_ui(e->weights + i, k) >= 0;
             k++) {
            size_t inverse = compile(compiler, expr_power_si(dag, norm, -1));
            ratios[count] = multiply(compiler, compile(compiler, base), inverse);
            step_at(compiler, ratios[count++])->clamp = clamp;
            factors[i] = expr_div(dag, factors[i], base);
            exponent = expr_add(dag, exponent, expr_integer(dag, 1));
        }
    }
    Expr rest =
        expr_mul(dag, expr_product(dag, factors, NULL, e->count), expr_pow(dag, norm, exponent));
    if (count == 0 && taken < 2)
        return false;
    *step = compile(compiler, rest);
    for (size_t k = 0; k < count; k++)
        *step = multiply(compiler, *step, ratios[k]);
    return true;
}

/* The product without its last factor is a node that others may share. */
static size_t compile_product(Compiler *compiler, Expr e)
{
    size_t step = 0;
    if (e->count == 1)
        return raise_to(compiler, compile(compiler, e->operands[0]), e->weights);
    for (size_t i = 0; i < e->count; i++) {
        Expr norm =
            fmpq_sgn(e->weights + i) < 0 ? norm_behind(compiler->dag, e->operands[i]) : NULL;
        if (norm && compile_ratios(&step, compiler, e, norm))
            return step;
    }
    size_t last = last_factor(compiler, e);
    g_autofree Expr *bases = g_memdup2(e->operands, e->count * sizeof(Expr));
    bases[last] = expr_integer(compiler->dag, 1);
    size_t rest = compile(compiler, expr_product(compiler->dag, bases, e->weights, e->count));
    Expr factor = expr_power(compiler->dag, e->operands[last], e->weights + last);
    return multiply(compiler, rest, compile(compiler, factor));
}

static size_t compile_max(Compiler *compiler, Expr a, Expr b)
{
    size_t operands[] = {compile(compiler, expr_sub(compiler->dag, a, b)), compile(compiler, a),
                         compile(compiler, b)};
    return add_step(compiler, (Step){STEP_MAX, .operand_count = 3}, operands, 0);
}

static size_t compile_application(Compiler *compiler, Expr e)
{
    Dag *dag = compiler->dag;
    Expr u = e->operands[0];
    if (e->primitive == PRIMITIVE(ABS))
        return compile_max(compiler, u, expr_neg(dag, u));
    if (e->primitive == PRIMITIVE(RELU))
        return compile_max(compiler, u, expr_integer(dag, 0));
    return apply(compiler, expr_apply(dag, e->primitive, compiler->plan->argument),
                 compile(compiler, u));
}

/* `form` is NULL, or has the value of the step. */
static size_t with_other_form(Compiler *compiler, size_t step, Expr form)
{
    if (!form)
        return step;
    size_t operands[] = {step, compile(compiler, form)};
    return add_step(compiler, (Step){STEP_EITHER, .operand_count = 2}, operands, 0);
}

/* Operand `i` of a select, for the sign that is not 0. */
static size_t compile_branch(Compiler *compiler, Expr select, size_t i)
{
    size_t branch = compile(compiler, select->operands[i]);
    return with_other_form(compiler, branch,
                           without_pole(compiler->dag, compiler->problem, select->operands[i],
                                        select->operands[0],
                                        i == 1 ? SIGNS_NEGATIVE : SIGNS_POSITIVE));
}

/* The signs of a test divide a box only if the test is defined everywhere. */
static size_t compile_select(Compiler *compiler, Expr e)
{
    size_t operands[4];
    Step step = {STEP_SELECT, SWITCH_LIMIT, .operand_count = 4, .signs = SIGNS_ANY};
    for (size_t i = 0; i < 4; i++) {
        operands[i] = i % 2 ? compile_branch(compiler, e, i) : compile(compiler, e->operands[i]);
        if (i > 0 && e->operands[i]->kind != EXPR_UNDEFINED)
            step.branches |= (Signs)(SIGNS_NEGATIVE << (i - 1));
    }
    Expr test = e->operands[0];
    if (!step_at(compiler, operands[0])->partial) {
        guint index = compiler->switches->len;
        if (!g_ptr_array_find(compiler->switches, test, &index) && index < SWITCH_LIMIT)
            g_ptr_array_add(compiler->switches, (gpointer)test);
        step.index = index;
        if (index < SWITCH_LIMIT)
            step_at(compiler, operands[0])->tested = 1 + index;
        if (compiler->problem->almost_everywhere &&
            problem_is_thin(compiler->dag, compiler->problem, test))
            step.signs = SIGNS_NONZERO;
    }
    return add_step(compiler, step, operands, 0);
}

static size_t compile_opaque(Compiler *compiler, Expr e)
{
    ExprList variables = compiler->problem->variables;
    Step step = {STEP_OPAQUE, compiler->jets->len, .center_index = compiler->center_jets->len,
                 .partial = true};
    uint64_t coordinates = 0;
    Expr used[DIMENSION_LIMIT], jet[1 + DIMENSION_LIMIT] = {e};
    size_t count = 0;
    step.degree = e->kind == EXPR_EXPECT ? compiler->jet_degree : 0;
    for (size_t i = 0; i < variables.count; i++) {
        if (!expr_depends_on(e, variables.items[i]))
            continue;
        coordinates |= UINT64_C(1) << i;
        used[count++] = variables.items[i];
        jet[count] = step.degree ? expr_derivative(compiler->dag, e, variables.items[i]) : e;
        step.degree = expr_is_valid(jet[count]) ? step.degree : 0;
    }
    g_ptr_array_add(compiler->jets, (gpointer)e);
    for (size_t i = 0; step.degree >= 1 && i <= count; i++) {
        g_ptr_array_add(compiler->center_jets, (gpointer)jet[i]);
        if (i > 0)
            g_ptr_array_add(compiler->jets, (gpointer)jet[i]);
    }
    for (size_t j = 0; step.degree == 2 && j < count; j++) {
        for (size_t i = 0; i <= j; i++)
            g_ptr_array_add(compiler->jets,
                            (gpointer)expr_derivative(compiler->dag, jet[1 + i], used[j]));
    }
    return add_step(compiler, step, NULL, coordinates);
}

static size_t compile_node(Compiler *compiler, Expr e)
{
    int coordinate = problem_coordinate(compiler->problem, e);
    if (coordinate >= 0)
        return add_step(compiler, (Step){STEP_VARIABLE, (size_t)coordinate, .partial = false}, NULL,
                        UINT64_C(1) << coordinate);
    if (!(e->variables & compiler->variable_bits) || e->kind == EXPR_VARIABLE)
        return compile_constant(compiler, e);
    switch (e->kind) {
    case EXPR_SUM:
        return compile_sum(compiler, e);
    case EXPR_PRODUCT: {
        size_t product = compile_product(compiler, e);
        return with_other_form(compiler, product, without_zero_times_infinity(compiler->dag, e));
    }
    case EXPR_APPLY:
        return compile_application(compiler, e);
    case EXPR_MAX:
        return compile_max(compiler, e->operands[0], e->operands[1]);
    case EXPR_SELECT:
        return compile_select(compiler, e);
    case EXPR_NORM:
        return raise_to(compiler, compile(compiler, sum_of_squares(compiler->dag, e)),
                        &(fmpq){1, 2});
    default:
        return compile_opaque(compiler, e);
    }
}

size_t compile(Compiler *compiler, Expr e)
{
    compiler->failed |= e->kind == EXPR_FAILED;
    if (compiler->failed)
        return 0;
    size_t known = GPOINTER_TO_SIZE(g_hash_table_lookup(compiler->known, e));
    if (known)
        return known - 1;
    size_t index = compile_node(compiler, e);
    Step *step = step_at(compiler, index);
    step->partial |= expr_has(e, HAS_SINGULARITY);
    if (!step->clamp && step->linear_count > 0)
        step->clamp = clamp_of(compiler->dag, compiler->problem, e);
    g_hash_table_insert(compiler->known, (gpointer)e, GSIZE_TO_POINTER(index + 1));
    return index;
}

/* The highest order of derivatives that the expectations can afford. */
static unsigned affordable_degree(const Problem *problem)
{
    if (!expr_has(problem->objective, HAS_EXPECT))
        return 0;
    g_autoptr(GPtrArray) nodes =
        expr_nodes((ExprList){&problem->objective, 1}, expr_is_expectation);
    size_t count = 0, dimension = problem->variables.count;
    for (guint i = 0; i < nodes->len; i++)
        count += expr_is_expectation(nodes->pdata[i]);
    return count * term_total(dimension) <= JET_LIMIT ? 2 : count * dimension <= JET_LIMIT ? 1 : 0;
}

Compiler *compiler_new(Dag *dag, Plan *plan)
{
    const Problem *problem = plan->shape.problem;
    Compiler *compiler = g_new(Compiler, 1);
    *compiler = (Compiler){
        .dag = dag,
        .problem = problem,
        .plan = plan,
        .steps = g_array_sized_new(FALSE, FALSE, sizeof(Step), 1),
        .functions = g_array_new(FALSE, FALSE, sizeof(Function)),
        .constants = g_ptr_array_new(),
        .jets = g_ptr_array_new(),
        .center_jets = g_ptr_array_new(),
        .switches = g_ptr_array_new(),
        .known = g_hash_table_new(NULL, NULL),
        .known_products = g_hash_table_new(NULL, NULL),
        .jet_degree = affordable_degree(problem),
    };
    for (size_t i = 0; i < problem->variables.count; i++)
        compiler->variable_bits |= problem->variables.items[i]->variables;
    plan->argument = expr_variable(dag, ROLE_SYMBOL, 0, "(argument)", SIGNS_ANY);
    compile(compiler, expr_integer(dag, 0)); /* so that step 0 exists, whatever fails */
    return compiler;
}

static ExprList take_list(Dag *dag, GPtrArray *items)
{
    ExprList list = expr_list_of(dag, items);
    g_ptr_array_unref(items);
    return list;
}

bool compiler_finish(Compiler *compiler)
{
    Dag *dag = compiler->dag;
    Plan *plan = compiler->plan;
    plan->step_count = compiler->steps->len;
    plan->steps = dag_adopt(dag, g_array_free(compiler->steps, FALSE), g_free);
    plan->function_count = compiler->functions->len;
    plan->functions = dag_adopt(dag, g_array_free(compiler->functions, FALSE), g_free);
    plan->constants = take_list(dag, compiler->constants);
    plan->jets = take_list(dag, compiler->jets);
    plan->center_jets = take_list(dag, compiler->center_jets);
    plan->shape.switch_count = compiler->switches->len;
    g_ptr_array_unref(compiler->switches);
    plan->cost += JET_COST * (plan->jets.count + plan->center_jets.count);
    g_hash_table_unref(compiler->known);
    g_hash_table_unref(compiler->known_products);
    bool succeeded = !compiler->failed;
    g_free(compiler);
    return succeeded;
}
