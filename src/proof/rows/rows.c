#include "proof/rows/rows.h"

#include "expr/transform.h"
#include "law/table.h"
#include "proof/rows/scratch.h"

arb_ptr owned_vector(Dag *dag, size_t count)
{
    BallVector *vector =
        dag_adopt(dag, DAG_NEW(dag, BallVector, 1), (GDestroyNotify)ball_vector_clear);
    *vector = ball_vector_new(count);
    return vector->items;
}

Rows rows_single(const Model *model)
{
    arb_ptr one = owned_vector(model->dag, 1);
    arb_one(one);
    return (Rows){model, NULL, 1, one};
}

bool rows_of_model(Rows *rows, const Model *model)
{
    if (model->laws.count != 1) {
        *rows = rows_single(model);
        return model->laws.count == 0;
    }
    const Law *law = model->laws.items;
    if (law->kind != LAW_FINITE && law->kind != LAW_TABLE)
        return false;
    size_t count = law->table ? law->table->rows : law->probabilities.count;
    arb_ptr probabilities = owned_vector(model->dag, count);
    LOCAL_INTERVAL(probability);
    LOCAL_FMPQ(uniform);
    fmpq_set_si(uniform, 1, count);
    for (size_t i = 0; i < count; i++) {
        if (law->table) {
            const fmpq *weights = law->table->weights;
            arb_set_fmpq(probabilities + i, weights ? weights + i : uniform, ROWS_SUM_PRECISION);
        } else {
            enclose_range(&probability, model->dag, model->laws, law->probabilities.items[i],
                          ROWS_SUM_PRECISION);
            interval_get_arb(probabilities + i, &probability, ROWS_SUM_PRECISION);
        }
    }
    *rows = (Rows){model, law, count, probabilities};
    return true;
}

void rows_cell(Interval *cell, const Rows *rows, size_t row, size_t column)
{
    const Law *law = rows->law;
    if (law->table) {
        LOCAL_FMPZ(numerator);
        numerators_get(numerator, &law->table->numerators[column], row);
        const fmpz *denominator = law->table->denominators + column;
        arf_fmpz_div_fmpz(cell->lo, numerator, denominator, ROWS_PRECISION, ARF_RND_FLOOR);
        arf_fmpz_div_fmpz(cell->hi, numerator, denominator, ROWS_PRECISION, ARF_RND_CEIL);
        return;
    }
    Expr outcome = law->outcomes.items[row * law->variables.count + column];
    if (expr_is_rational(outcome))
        interval_set_fmpq(cell, outcome->value, ROWS_PRECISION);
    else
        enclose_range(cell, rows->model->dag, rows->model->laws, outcome, ROWS_PRECISION);
}

RowFunction row_function_new(const Rows *rows, ExprList symbols, ExprList outputs)
{
    Dag *dag = rows->model->dag;
    ExprList variables = expr_free_variables(dag, outputs);
    g_autofree Expr *inputs = g_new(Expr, symbols.count + variables.count + 1);
    RowFunction function = {
        .rows = rows,
        .outputs = interval_vec_new(outputs.count + 1),
        .columns = g_new(size_t, variables.count),
        .symbol_count = symbols.count,
        .output_count = outputs.count,
    };
    size_t count = 0;
    for (; count < symbols.count; count++)
        inputs[count] = symbols.items[count];
    for (size_t i = 0; rows->law && i < variables.count; i++) {
        if (variables.items[i]->role != ROLE_RANDOM)
            continue;
        laws_find(rows->model->laws, variables.items[i],
                  &function.columns[function.column_count++]);
        inputs[count++] = variables.items[i];
    }
    function.inputs = interval_vec_new(count + 1);
    function.encloser =
        encloser_new(dag, rows->model->laws, expr_list(dag, inputs, count), outputs);
    return function;
}

void row_function_clear(RowFunction *function)
{
    encloser_free(function->encloser);
    interval_vec_free(function->inputs, function->symbol_count + function->column_count + 1);
    interval_vec_free(function->outputs, function->output_count + 1);
    g_free(function->columns);
}

void row_function_load(RowFunction *function, size_t first, size_t last)
{
    LOCAL_INTERVAL(cell);
    for (size_t j = 0; j < function->column_count; j++) {
        Interval *input = &function->inputs[function->symbol_count + j];
        rows_cell(input, function->rows, first, function->columns[j]);
        for (size_t row = first + 1; row < last; row++) {
            rows_cell(&cell, function->rows, row, function->columns[j]);
            interval_hull(input, input, &cell);
        }
    }
}

Regularity row_function_run(RowFunction *function)
{
    Regularity regularity =
        encloser_run(function->encloser, function->outputs, function->inputs, ROWS_PRECISION);
    for (size_t i = 0; regularity < REGULARITY_DEFINED && i < function->output_count; i++)
        interval_set_entire(&function->outputs[i]);
    return regularity;
}
