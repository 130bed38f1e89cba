#include "law/table.h"

enum { DENOMINATOR_BITS = 4096 };

static void table_free(void *object)
{
    Table *table = object;
    for (size_t column = 0; column < table->columns; column++)
        if (table->numerators[column])
            _fmpz_vec_clear(table->numerators[column], (slong)table->rows);
    g_free(table->numerators);
    _fmpz_vec_clear(table->denominators, (slong)table->columns);
    if (table->weights)
        _fmpq_vec_clear(table->weights, (slong)table->rows);
    g_free(table);
}

Table *table_new(Dag *dag, size_t rows, size_t columns)
{
    Table *table = g_new(Table, 1);
    *table = (Table){rows, columns, g_new0(fmpz *, columns), _fmpz_vec_init((slong)columns), NULL};
    return dag_adopt(dag, table, table_free);
}

void table_set_column(Table *table, size_t column, fmpz *numerators, const fmpz_t denominator)
{
    table->numerators[column] = numerators;
    fmpz_set(table->denominators + column, denominator);
}

static bool all_rational(ExprList list)
{
    for (size_t i = 0; i < list.count; i++)
        if (!expr_is_rational(list.items[i]))
            return false;
    return true;
}

static bool set_rational_column(Table *table, size_t column, const Expr *cells)
{
    LOCAL_FMPZ(denominator);
    fmpz_one(denominator);
    for (size_t row = 0; row < table->rows; row++) {
        fmpz_lcm(denominator, denominator,
                 fmpq_denref(cells[row * table->columns + column]->value));
        if (fmpz_bits(denominator) > DENOMINATOR_BITS)
            return false;
    }
    fmpz *numerators = _fmpz_vec_init((slong)table->rows);
    for (size_t row = 0; row < table->rows; row++) {
        const fmpq *cell = cells[row * table->columns + column]->value;
        fmpz_divexact(numerators + row, denominator, fmpq_denref(cell));
        fmpz_mul(numerators + row, numerators + row, fmpq_numref(cell));
    }
    table_set_column(table, column, numerators, denominator);
    return true;
}

const Table *table_of_outcomes(Dag *dag, ExprList outcomes, ExprList probabilities)
{
    if (!all_rational(outcomes) || !all_rational(probabilities))
        return NULL;
    size_t rows = probabilities.count;
    Table *table = table_new(dag, rows, outcomes.count / rows);
    for (size_t column = 0; column < table->columns; column++)
        if (!set_rational_column(table, column, outcomes.items))
            return NULL;
    bool equally_likely = true;
    for (size_t row = 1; row < rows; row++)
        equally_likely &= probabilities.items[row] == probabilities.items[0];
    table->weights = equally_likely ? NULL : _fmpq_vec_init((slong)rows);
    for (size_t row = 0; table->weights && row < rows; row++)
        fmpq_set(table->weights + row, probabilities.items[row]->value);
    return table;
}

Signs table_column_signs(const Table *table, size_t column)
{
    Signs signs = SIGNS_NONE;
    for (size_t row = 0; row < table->rows; row++)
        signs |= signs_of(fmpz_sgn(table->numerators[column] + row));
    return signs;
}

void table_column_moments(fmpq_t mean, fmpq_t variance, const Table *table, size_t column)
{
    LOCAL_FMPZ(sum);
    LOCAL_FMPZ(squares);
    LOCAL_FMPZ(scale);
    const fmpz *numerators = table->numerators[column];
    _fmpz_vec_sum(sum, numerators, (slong)table->rows);
    _fmpz_vec_dot(squares, numerators, numerators, (slong)table->rows);
    fmpz_mul_ui(scale, table->denominators + column, table->rows);
    fmpq_set_fmpz_frac(mean, sum, scale);

    /* The variance of n cells a_i / d is (n sum a_i^2 - (sum a_i)^2) / (n d)^2. */
    fmpz_mul_ui(squares, squares, table->rows);
    fmpz_submul(squares, sum, sum);
    fmpz_mul(scale, scale, scale);
    fmpq_set_fmpz_frac(variance, squares, scale);
}
