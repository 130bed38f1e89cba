#include "proof/table/plan.h"

#include "expr/transform.h"
#include "proof/table/compiler.h"
#include "proof/table/layout.h"
#include "proof/table/parts.h"

#include <string.h>

enum {
    ORDER_LIMIT = 40, /* of a matrix */
    JACOBI_COST = 40, /* times the cube of the order */
};

static void compile_matrix(Plan *plan, Compiler *compiler, Dag *dag, MatrixPart part)
{
    size_t order = part.matrix->index;
    size_t *entries = DAG_NEW(dag, size_t, pair_index(0, order));
    for (size_t column = 0; column < order; column++) {
        for (size_t row = 0; row <= column; row++) {
            Expr entry = part.matrix->operands[row * order + column];
            entries[pair_index(row, column)] = compile(compiler, expr_mul(dag, part.weight, entry));
        }
    }
    plan->order = order;
    plan->entries = entries;
    plan->two_sided = part.matrix->kind == EXPR_SPECTRAL;
    plan->cost += order * order * order * (JACOBI_COST + 2 * term_total(plan->shape.dimension));
}

/* Whether every step is a polynomial of degree 2 at most, and the region one ball. */
static bool is_quadratic(const Plan *plan)
{
    for (size_t s = 0; s < plan->step_count; s++) {
        const Step *step = &plan->steps[s];
        if (step->kind > STEP_PRODUCT)
            return false;
        for (size_t k = 0; step->kind == STEP_PRODUCT && k < 2; k++) {
            const Step *factor = &plan->steps[step->operands[k].step];
            if (factor->term_count > 1 + factor->linear_count &&
                plan->steps[step->operands[1 - k].step].linear_count > 0)
                return false;
        }
    }
    return plan->order == 0 && plan->shape.problem->balls[plan->shape.dimension - 1] == 0;
}

/* A sum is undefined where one of its terms is. */
static void restrict_signs(Plan *plan)
{
    const Step *top = &plan->steps[plan->scalar];
    memset(plan->shape.signs, SIGNS_ANY, SWITCH_LIMIT);
    for (size_t i = 0; i < (top->kind == STEP_SUM ? top->operand_count : 1); i++) {
        const Step *term = top->kind == STEP_SUM ? &plan->steps[top->operands[i].step] : top;
        if (term->kind == STEP_SELECT && term->index < SWITCH_LIMIT)
            plan->shape.signs[term->index] &= (uint8_t)term->branches;
    }
}

static bool has_free_variables(Dag *dag, const Problem *problem)
{
    ExprList variables = expr_free_variables(dag, (ExprList){&problem->objective, 1});
    for (size_t i = 0; i < variables.count; i++) {
        if (problem_coordinate(problem, variables.items[i]) < 0)
            return true;
    }
    return false;
}

const Plan *plan_new(Dag *dag, const Problem *problem)
{
    size_t dimension = problem->variables.count;
    MatrixPart part = matrix_part(dag, problem->objective);
    if (dimension == 0 || dimension > DIMENSION_LIMIT || !expr_is_valid(problem->objective) ||
        (part.matrix && part.matrix->index > ORDER_LIMIT))
        return NULL;
    Plan *plan = DAG_NEW(dag, Plan, 1);
    plan->shape = (BoxShape){.problem = problem, .dimension = dimension};
    plan->is_root = !part.matrix && part.rest->kind == EXPR_NORM;
    Compiler *compiler = compiler_new(dag, plan);
    plan->scalar = compile(compiler, plan->is_root ? sum_of_squares(dag, part.rest) : part.rest);
    if (part.matrix)
        compile_matrix(plan, compiler, dag, part);
    if (!compiler_finish(compiler))
        return NULL;
    layout_matrix(plan, dag);
    restrict_signs(plan);
    plan->has_free_variables = has_free_variables(dag, problem);
    plan->is_quadratic = is_quadratic(plan);
    return plan;
}
