#include "proof/rows/design.h"

#include "expr/transform.h"
#include "proof/rows/scratch.h"

static arb_srcptr constant_ball(const Model *model, Expr constant)
{
    arb_ptr ball = owned_vector(model->dag, 1);
    LOCAL_INTERVAL(value);
    if (expr_is_rational(constant))
        interval_set_fmpq(&value, constant->value, ROWS_SUM_PRECISION);
    else if (enclose_range(&value, model->dag, model->laws, constant, ROWS_SUM_PRECISION) <
             REGULARITY_DEFINED)
        interval_set_entire(&value);
    interval_get_arb(ball, &value, ROWS_SUM_PRECISION);
    return ball;
}

/* False unless the coefficient is affine in one column of a table. */
static bool as_scaled_column(DesignColumn *column, const Rows *rows, Expr coefficient)
{
    Dag *dag = rows->model->dag;
    ExprList variables = expr_free_variables(dag, (ExprList){&coefficient, 1});
    if (!rows->law->table || variables.count != 1 ||
        expr_has(coefficient, HAS_SWITCH | HAS_SINGULARITY))
        return false;
    Expr variable = variables.items[0], slope = expr_derivative(dag, coefficient, variable);
    Expr shift = expr_replace(dag, coefficient, variable, expr_integer(dag, 0));
    if (expr_has(slope, HAS_VARIABLE) || !expr_is_valid(slope) || !expr_is_valid(shift))
        return false;
    size_t index = 0;
    laws_find(rows->model->laws, variable, &index);
    LOCAL_FMPQ(unit);
    fmpz_one(fmpq_numref(unit));
    fmpz_set(fmpq_denref(unit), rows->law->table->denominators + index);
    *column = (DesignColumn){.scale = constant_ball(rows->model, expr_scale(dag, unit, slope)),
                             .shift = constant_ball(rows->model, shift),
                             .integers = &rows->law->table->numerators[index]};
    return true;
}

/* The values of `coefficient`, an expression in the variables of the rows. */
static DesignColumn design_column(const Rows *rows, Expr coefficient)
{
    DesignColumn column = {0};
    if (!rows->law || !expr_has(coefficient, HAS_RANDOM))
        return (DesignColumn){.shift = constant_ball(rows->model, coefficient)};
    if (as_scaled_column(&column, rows, coefficient))
        return column;
    arb_ptr values = owned_vector(rows->model->dag, rows->count);
    g_auto(RowFunction) function =
        row_function_new(rows, (ExprList){0}, (ExprList){&coefficient, 1});
    for (size_t i = 0; i < rows->count; i++) {
        row_function_load(&function, i, i + 1);
        row_function_run(&function);
        interval_get_arb(values + i, function.outputs, ROWS_PRECISION);
    }
    return (DesignColumn){.values = values};
}

void design_column_entry(arb_t entry, const DesignColumn *column, size_t row)
{
    arb_set(entry, column->values ? column->values + row : column->shift);
    if (column->integers) {
        LOCAL_FMPZ(integer);
        numerators_get(integer, column->integers, row);
        arb_addmul_fmpz(entry, column->scale, integer, ROWS_PRECISION);
    }
}

Design design_new(const Rows *rows, const size_t *parameters, ExprList coefficients,
                  const DesignArithmetic *arithmetic)
{
    Dag *dag = rows->model->dag;
    DesignColumn *columns = DAG_NEW(dag, DesignColumn, coefficients.count);
    for (size_t j = 0; j < coefficients.count; j++)
        columns[j] = design_column(rows, coefficients.items[j]);
    Design design = {rows->count, coefficients.count, parameters, columns, arithmetic, NULL, NULL};
    design.state = arithmetic->prepare ? arithmetic->prepare(dag, &design) : NULL;
    arb_ptr squares = owned_vector(dag, rows->count);
    arithmetic->squares(squares, &design);
    design.squares = squares;
    return design;
}

void design_apply(arb_ptr by_row, const Design *design, arb_srcptr point)
{
    LOCAL_VECTOR(x, design->count);
    for (size_t j = 0; j < design->count; j++)
        arb_set(x + j, point + design->parameters[j]);
    if (_arb_vec_is_zero(x, (slong)design->count))
        _arb_vec_zero(by_row, (slong)design->rows);
    else
        design->arithmetic->apply(by_row, design, x);
}

void design_add_sum(arb_ptr total, const Design *design, arb_srcptr weights)
{
    if (_arb_vec_is_zero(weights, (slong)design->rows))
        return;
    LOCAL_VECTOR(sum, design->count);
    design->arithmetic->sum(sum, design, weights);
    for (size_t j = 0; j < design->count; j++)
        arb_add(total + design->parameters[j], total + design->parameters[j], sum + j,
                ROWS_SUM_PRECISION);
}

void design_add_gram(arb_mat_t total, const Design *design, arb_srcptr weights)
{
    if (_arb_vec_is_zero(weights, (slong)design->rows))
        return;
    LOCAL_MATRIX(gram, design->count, design->count);
    design->arithmetic->gram(gram, design, weights);
    for (size_t j = 0; j < design->count; j++) {
        for (size_t k = 0; k < design->count; k++) {
            arb_ptr entry = matrix_at(total, design->parameters[j], design->parameters[k]);
            arb_add(entry, entry, matrix_at(gram, j, k), ROWS_SUM_PRECISION);
        }
    }
}
