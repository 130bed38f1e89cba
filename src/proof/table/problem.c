#include "proof/table/problem.h"

#include "enclose/enclose.h"
#include "expr/primitive.h"
#include "expr/transform.h"

Problem problem_of(Dag *dag, const Maximand *maximand)
{
    size_t count = maximand->variables.count;
    Expr *variables = DAG_NEW(dag, Expr, count), *originals = DAG_NEW(dag, Expr, count);
    int *balls = DAG_NEW(dag, int, count);
    for (size_t i = 0; i < count; i++) {
        variables[i] = expr_variable(dag, ROLE_PARAMETER, i, "(coordinate)", SIGNS_ANY);
        originals[i] = expr_add(dag, maximand->center.items[i],
                                expr_mul(dag, maximand->radii.items[i], variables[i]));
        bool in_ball = i < maximand->ball_count * maximand->ball_size;
        balls[i] = in_ball ? (int)(i / maximand->ball_size) : NO_BALL;
    }
    ExprList values = {originals, count};
    return (Problem){
        .laws = maximand->laws,
        .objective = expr_substitute(dag, maximand->objective, maximand->variables, values),
        .variables = {variables, count},
        .balls = balls,
        .ball_count = maximand->ball_count,
        .almost_everywhere = maximand->almost_everywhere,
        .originals = values,
    };
}

void problem_substitute(Problem *problem, Dag *dag, ExprList values)
{
    problem->objective = expr_substitute(dag, problem->objective, problem->variables, values);
    problem->originals = expr_substitute_all(dag, problem->originals, problem->variables, values);
}

int problem_coordinate(const Problem *problem, Expr e)
{
    for (size_t i = 0; e->kind == EXPR_VARIABLE && i < problem->variables.count; i++) {
        if (problem->variables.items[i] == e)
            return (int)i;
    }
    return -1;
}

Expr sole_parameter(Expr term)
{
    if (term->kind != EXPR_PRODUCT)
        return term->kind == EXPR_VARIABLE && term->role == ROLE_PARAMETER ? term : NULL;
    Expr parameter = NULL;
    for (size_t i = 0; i < term->count; i++) {
        Expr factor = term->operands[i];
        if (!expr_has(factor, HAS_PARAMETER))
            continue;
        if (parameter || factor->kind != EXPR_VARIABLE || !fmpq_is_one(term->weights + i))
            return NULL;
        parameter = factor;
    }
    return parameter;
}

static Regularity enclose_on(Interval *range, Dag *dag, const Problem *problem, Expr e,
                             const Interval *box, slong precision, const Deadline *deadline)
{
    g_autoptr(Encloser) encloser =
        encloser_new(dag, problem->laws, problem->variables, EXPR_LIST(dag, e));
    encloser_set_deadline(encloser, deadline);
    return encloser_run(encloser, range, box, precision);
}

/* At one of a few arbitrary points, for all values of its other variables. */
static bool is_somewhere_nonzero(Dag *dag, const Problem *problem, Expr e)
{
    size_t count = problem->variables.count;
    Interval *point = interval_vec_new(count);
    LOCAL_INTERVAL(value);
    bool found = false;
    for (size_t trial = 1; trial <= 3 && !found; trial++) {
        for (size_t i = 0; i < count; i++)
            interval_set_si(&point[i], (slong)((i * i + 3 * i + 2) * trial % 11) - 4);
        enclose_on(&value, dag, problem, e, point, 64, NULL);
        found = !(interval_signs(&value) & SIGNS_ZERO);
    }
    interval_vec_free(point, count);
    return found;
}

/* An analytic function that is not 0 everywhere has a thin zero set. Where a switch is in the way,
 * so has each of the functions that `test` can be. */
static bool is_thin(Dag *dag, const Problem *problem, Expr test, int *budget)
{
    if (!expr_is_valid(test) || expr_has(test, HAS_EXPECT) || --*budget < 0)
        return false;
    if (!(test->signs & SIGNS_ZERO))
        return true;
    if (!expr_has(test, HAS_SWITCH | HAS_SINGULARITY))
        return is_somewhere_nonzero(dag, problem, test);
    if (test->kind == EXPR_NORM)
        return is_thin(dag, problem, test->operands[0], budget);
    if (test->kind == EXPR_SUM && test->count == 1 && test->operands[0]->kind == EXPR_NORM) {
        Expr level = expr_rational(dag, test->value), norm = expr_sub(dag, test, level);
        return is_thin(dag, problem,
                       expr_sub(dag, expr_mul(dag, norm, norm), expr_mul(dag, level, level)),
                       budget);
    }
    g_autoptr(GPtrArray) nodes = expr_nodes((ExprList){&test, 1}, NULL);
    for (guint i = 0; i < nodes->len; i++) {
        Expr node = nodes->pdata[i], select = expr_as_select(dag, node);
        if (select->kind != EXPR_SELECT)
            continue;
        bool thin_switch = is_thin(dag, problem, select->operands[0], budget);
        for (size_t branch = 1; branch <= 3; branch += thin_switch ? 2 : 1) {
            if (!is_thin(dag, problem, expr_replace(dag, test, node, select->operands[branch]),
                         budget))
                return false;
        }
        return true;
    }
    return false;
}

bool problem_is_thin(Dag *dag, const Problem *problem, Expr test)
{
    int budget = 64;
    return is_thin(dag, problem, test, &budget);
}

Regularity problem_enclose(Interval *range, Dag *dag, const Problem *problem, slong precision,
                           const Deadline *deadline)
{
    size_t count = problem->variables.count;
    Interval *box = interval_vec_new(count);
    for (size_t i = 0; i < count; i++)
        interval_set_doubles(&box[i], -1, 1);
    Regularity regularity =
        enclose_on(range, dag, problem, problem->objective, box, precision, deadline);
    interval_vec_free(box, count);
    if (regularity == REGULARITY_NOWHERE)
        interval_set_entire(range);
    return regularity;
}
