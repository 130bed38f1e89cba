#include "law/table.h"

enum { NUMERATOR_BITS = 4096 };

static void table_free(void *object)
{
    Table *table = object;
    for (size_t column = 0; column < table->columns; column++)
        g_free(table->numerators[column].words);
    g_free(table->numerators);
    _fmpz_vec_clear(table->denominators, (slong)table->columns);
    if (table->weights)
        _fmpq_vec_clear(table->weights, (slong)table->rows);
    g_free(table);
}

Table *table_new(Dag *dag, size_t rows, size_t columns)
{
    Table *table = g_new(Table, 1);
    *table =
        (Table){rows, columns, g_new0(Numerators, columns), _fmpz_vec_init((slong)columns), NULL};
    return dag_adopt(dag, table, table_free);
}

Numerators *table_start_column(Table *table, size_t column, size_t bits, const fmpz_t denominator)
{
    size_t width = bits / FLINT_BITS + 1;
    Numerators *numerators = &table->numerators[column];
    *numerators = (Numerators){g_try_new(ulong, width * table->rows), width, 0, SIGNS_NONE};
    fmpz_set(table->denominators + column, denominator);
    return numerators->words ? numerators : NULL;
}

void numerators_set(Numerators *numerators, size_t row, const fmpz_t value)
{
    if (numerators->width == 1)
        numerators->words[row] = (ulong)fmpz_get_si(value);
    else
        fmpz_get_signed_ui_array(numerators->words + row * numerators->width,
                                 (slong)numerators->width, value);
    slong bits = (slong)fmpz_bits(value);
    numerators->bits = MAX(numerators->bits, bits);
    numerators->signs |= signs_of(fmpz_sgn(value));
}

static bool set_rational_column(Table *table, size_t column, const Expr *cells)
{
    LOCAL_FMPZ(denominator);
    LOCAL_FMPZ(numerator);
    fmpz_one(denominator);
    size_t bits = 0;
    for (size_t row = 0; row < table->rows; row++) {
        const fmpq *cell = cells[row * table->columns + column]->value;
        fmpz_lcm(denominator, denominator, fmpq_denref(cell));
        bits = MAX(bits, fmpz_bits(fmpq_numref(cell)));
        if (bits + fmpz_bits(denominator) > NUMERATOR_BITS)
            return false;
    }
    Numerators *numerators =
        table_start_column(table, column, bits + fmpz_bits(denominator), denominator);
    for (size_t row = 0; numerators && row < table->rows; row++) {
        const fmpq *cell = cells[row * table->columns + column]->value;
        fmpz_divexact(numerator, denominator, fmpq_denref(cell));
        fmpz_mul(numerator, numerator, fmpq_numref(cell));
        numerators_set(numerators, row, numerator);
    }
    return numerators;
}

const Table *table_of_outcomes(Dag *dag, ExprList outcomes, ExprList probabilities)
{
    if (!expr_list_is_rational(outcomes) || !expr_list_is_rational(probabilities))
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

/* For n numerators a_i with the sum A, let V = n sum a_i^2 - A^2. Their standard scores are
 * (n a_i - A) / sqrt(V), which is (n a_i - A) c / V times the root, where sqrt(V) = c root. */
Expr table_standardize(Dag *dag, Table *table, size_t column)
{
    Numerators raw = table->numerators[column];
    LOCAL_FMPZ(cell);
    LOCAL_FMPZ(sum);
    LOCAL_FMPQ(spread);
    for (size_t row = 0; row < table->rows; row++) {
        numerators_get(cell, &raw, row);
        fmpz_add(sum, sum, cell);
        fmpz_addmul(fmpq_numref(spread), cell, cell);
    }
    fmpq_mul_ui(spread, spread, table->rows);
    fmpz_submul(fmpq_numref(spread), sum, sum);
    if (fmpq_is_zero(spread))
        return NULL;

    LOCAL_FMPQ(scale);
    Expr root = expr_sqrt(dag, expr_rational(dag, spread));
    if (!expr_is_valid(root))
        return root;
    root = expr_primitive_part(dag, scale, root, true);
    fmpq_div(scale, scale, spread);
    size_t bits =
        (size_t)raw.bits + FLINT_BIT_COUNT(table->rows) + 1 + fmpz_bits(fmpq_numref(scale));
    Numerators *scores = table_start_column(table, column, bits, fmpq_denref(scale));
    for (size_t row = 0; scores && row < table->rows; row++) {
        numerators_get(cell, &raw, row);
        fmpz_mul_ui(cell, cell, table->rows);
        fmpz_sub(cell, cell, sum);
        fmpz_mul(cell, cell, fmpq_numref(scale));
        numerators_set(scores, row, cell);
    }
    g_free(raw.words);
    return scores ? root : expr_failed(dag);
}
