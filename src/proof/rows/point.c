#include "proof/rows/point.h"

#include "expr/transform.h"
#include "proof/rows/scratch.h"

arb_ptr balls_of(Dag *dag, ExprList rationals)
{
    arb_ptr balls = owned_vector(dag, rationals.count);
    for (size_t j = 0; j < rationals.count; j++)
        arb_set_fmpq(balls + j, rationals.items[j]->value, ROWS_SUM_PRECISION);
    return balls;
}

static Expr direction_symbol(Dag *dag, size_t form)
{
    return expr_variable(dag, ROLE_SYMBOL, form, "d", SIGNS_ANY);
}

/* Sets results[k * rows + i] to outputs[k] in row i. With a `direction`, the outputs may hold its
 * image under each form, as that form's direction symbol. */
static bool evaluate_rows(arb_ptr results, const RidgePoint *point, const Ridge *ridge,
                          ExprList outputs, arb_srcptr direction)
{
    Dag *dag = ridge->rows.model->dag;
    size_t rows = ridge->rows.count, forms = ridge->symbols.count;
    size_t inputs = direction ? 2 * forms : forms;
    Expr *symbols = DAG_NEW(dag, Expr, inputs);
    LOCAL_VECTOR(images, inputs * rows);
    for (size_t j = 0; j < inputs; j++) {
        symbols[j] = j < forms ? ridge->symbols.items[j] : direction_symbol(dag, j - forms);
        design_apply(images + j * rows, &ridge->designs[j % forms],
                     j < forms ? point->at : direction);
    }
    /* A switch can vanish from a derivative, so the function itself must be looked at too. */
    Expr *watched = DAG_NEW(dag, Expr, outputs.count + 1);
    for (size_t k = 0; k <= outputs.count; k++)
        watched[k] = k < outputs.count ? outputs.items[k] : ridge->outer;
    size_t count = outputs.count + expr_has(ridge->outer, HAS_SWITCH | HAS_SINGULARITY);

    g_auto(RowFunction) function =
        row_function_new(&ridge->rows, (ExprList){symbols, inputs}, (ExprList){watched, count});
    for (size_t i = 0; i < rows; i++) {
        row_function_load(&function, i, i + 1);
        for (size_t j = 0; j < inputs; j++)
            interval_set_arb(&function.inputs[j], images + j * rows + i, ROWS_PRECISION);
        if (row_function_run(&function) < point->needed || rows_interrupted(i, point->deadline))
            return false;
        for (size_t k = 0; k < outputs.count; k++)
            interval_get_arb(results + k * rows + i, &function.outputs[k], ROWS_PRECISION);
    }
    return true;
}

static void add_mean(arb_t total, arb_srcptr by_row, const Rows *rows)
{
    arb_dot(total, total, 0, by_row, 1, rows->probabilities, 1, (slong)rows->count,
            ROWS_SUM_PRECISION);
}

/* The function, or with a direction its second derivative along that. */
static bool mean_over_ridges(arb_t total, const RidgePoint *point, arb_srcptr direction)
{
    Dag *dag = point->ridges->model->dag;
    arb_zero(total);
    for (size_t r = 0; r < point->ridges->count; r++) {
        const Ridge *ridge = &point->ridges->items[r];
        size_t forms = ridge->symbols.count;
        Expr e = ridge->outer, *steps = DAG_NEW(dag, Expr, forms);
        for (size_t j = 0; j < forms; j++)
            steps[j] = direction_symbol(dag, j);
        for (int order = 0; direction && order < 2; order++)
            e = expr_dot(dag, expr_gradient(dag, e, ridge->symbols).items, steps, forms);
        LOCAL_VECTOR(by_row, ridge->rows.count);
        if (!evaluate_rows(by_row, point, ridge, (ExprList){&e, 1}, direction))
            return false;
        add_mean(total, by_row, &ridge->rows);
    }
    return arb_is_finite(total);
}

bool point_value(arb_t value, const RidgePoint *point)
{
    return mean_over_ridges(value, point, NULL);
}

bool point_curvature(arb_t curvature, const RidgePoint *point, arb_srcptr v)
{
    LOCAL_ARB(square);
    arb_dot(square, NULL, 0, v, 1, v, 1, (slong)point->ridges->model->parameters.count,
            ROWS_SUM_PRECISION);
    if (!mean_over_ridges(curvature, point, v))
        return false;
    arb_div(curvature, curvature, square, ROWS_SUM_PRECISION);
    return arb_is_finite(curvature);
}

/* The gradient's fixed part, and the mean and the slopes (by form, then row) of its random part. */
typedef struct {
    BallVector fixed, mean, slopes;
    const Ridge *random;
} Draws;

static void draws_clear(Draws *draws)
{
    ball_vector_clear(&draws->fixed);
    ball_vector_clear(&draws->mean);
    ball_vector_clear(&draws->slopes);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Draws, draws_clear)

static bool add_gradient(arb_ptr total, arb_ptr slopes, const RidgePoint *point, const Ridge *ridge)
{
    size_t rows = ridge->rows.count;
    ExprList partials = expr_gradient(ridge->rows.model->dag, ridge->outer, ridge->symbols);
    if (!evaluate_rows(slopes, point, ridge, partials, NULL))
        return false;
    LOCAL_VECTOR(weights, rows);
    for (size_t j = 0; j < partials.count; j++) {
        for (size_t i = 0; i < rows; i++)
            arb_mul(weights + i, slopes + j * rows + i, ridge->rows.probabilities + i,
                    ROWS_PRECISION);
        design_add_sum(total, &ridge->designs[j], weights);
    }
    return true;
}

/* The caller clears `draws` in any case. */
static bool draws_init(Draws *draws, const RidgePoint *point)
{
    const Ridges *ridges = point->ridges;
    size_t dimension = ridges->model->parameters.count;
    const Ridge *random = ridges->count && ridges->items->rows.law ? ridges->items : NULL;
    *draws =
        (Draws){ball_vector_new(dimension), ball_vector_new(dimension),
                ball_vector_new(random ? random->symbols.count * random->rows.count : 0), random};
    for (const Ridge *ridge = ridges->items; ridge < ridges->items + ridges->count; ridge++) {
        LOCAL_VECTOR(slopes, ridge->symbols.count);
        if (ridge == random ? !add_gradient(draws->mean.items, draws->slopes.items, point, ridge)
                            : !add_gradient(draws->fixed.items, slopes, point, ridge))
            return false;
    }
    return true;
}

bool point_gradient(arb_ptr gradient, const RidgePoint *point)
{
    slong dimension = (slong)point->ridges->model->parameters.count;
    g_auto(Draws) draws;
    if (!draws_init(&draws, point))
        return false;
    _arb_vec_add(gradient, draws.fixed.items, draws.mean.items, dimension, ROWS_SUM_PRECISION);
    return _arb_vec_is_finite(gradient, dimension);
}

/* E |random part + shift|^power. Forms that share no parameter are orthogonal. */
static bool shifted_moment(arb_t moment, const Draws *draws, const Model *model, arb_srcptr shift,
                           const fmpq_t power)
{
    const Ridge *ridge = draws->random;
    Rows rows = ridge ? ridge->rows : rows_single(model);
    if (ridge && ridge->overlap > 1)
        return false;
    LOCAL_VECTOR(squares, rows.count);
    LOCAL_VECTOR(along, rows.count);
    arb_dot(moment, NULL, 0, shift, 1, shift, 1, (slong)model->parameters.count,
            ROWS_SUM_PRECISION);
    for (size_t j = 0; ridge && j < ridge->symbols.count; j++) {
        design_apply(along, &ridge->designs[j], shift);
        for (size_t i = 0; i < rows.count; i++) {
            arb_srcptr slope = draws->slopes.items + j * rows.count + i;
            arb_mul_2exp_si(along + i, along + i, 1);
            arb_addmul(along + i, slope, ridge->designs[j].squares + i, ROWS_PRECISION);
            arb_addmul(squares + i, slope, along + i, ROWS_PRECISION);
        }
    }
    LOCAL_FMPQ(exponent);
    LOCAL_INTERVAL(square);
    fmpq_div_2exp(exponent, power, 1);
    for (size_t i = 0; i < rows.count; i++) {
        arb_add(squares + i, squares + i, moment, ROWS_PRECISION);
        interval_set_arb(&square, squares + i, ROWS_PRECISION);
        interval_pow(&square, &square, exponent, ROWS_PRECISION);
        interval_get_arb(squares + i, &square, ROWS_PRECISION);
    }
    arb_zero(moment);
    add_mean(moment, squares, &rows);
    return arb_is_finite(moment);
}

bool point_moment(arb_t moment, const RidgePoint *point, const fmpq_t power)
{
    g_auto(Draws) draws;
    return draws_init(&draws, point) &&
           shifted_moment(moment, &draws, point->ridges->model, draws.fixed.items, power);
}

bool point_variance(arb_t variance, const RidgePoint *point)
{
    const Model *model = point->ridges->model;
    g_auto(Draws) draws;
    if (!draws_init(&draws, point))
        return false;
    _arb_vec_neg(draws.mean.items, draws.mean.items, (slong)model->parameters.count);
    return shifted_moment(variance, &draws, model, draws.mean.items, &(fmpq){2, 1});
}
