#include "enclose/ranges.h"
#include "law/distribution.h"
#include "law/table.h"

enum { SCANNED_CELLS_LIMIT = 500000 };

static Value range_of_signs(Values *values, Signs signs)
{
    Value half_line = value_half_line(values);
    return value_sub(values, signs & SIGNS_POSITIVE ? half_line : VALUE_ZERO,
                     signs & SIGNS_NEGATIVE ? half_line : VALUE_ZERO);
}

/* Within a factor of 2 of the largest cell, without reading any. */
static Value range_by_bits(Values *values, const Table *table, size_t column)
{
    const Numerators *numerators = &table->numerators[column];
    LOCAL_FMPQ(bound);
    fmpz_one(fmpq_numref(bound));
    fmpz_mul_2exp(fmpq_numref(bound), fmpq_numref(bound), (ulong)numerators->bits);
    fmpq_sub_si(bound, bound, 1);
    fmpq_div_fmpz(bound, bound, table->denominators + column);
    Value size = value_number(values, expr_rational(values->dag, bound));
    return value_of(values, OP_HULL, numerators->signs & SIGNS_POSITIVE ? size : VALUE_ZERO,
                    numerators->signs & SIGNS_NEGATIVE ? value_sub(values, VALUE_ZERO, size)
                                                       : VALUE_ZERO);
}

Value range_of_column(Values *values, const Table *table, size_t column)
{
    if (table->rows * table->columns > SCANNED_CELLS_LIMIT)
        return range_by_bits(values, table, column);
    LOCAL_FMPZ(cell);
    LOCAL_FMPQ(least);
    LOCAL_FMPQ(greatest);
    for (size_t row = 0; row < table->rows; row++) {
        numerators_get(cell, &table->numerators[column], row);
        if (row == 0 || fmpz_cmp(cell, fmpq_numref(least)) < 0)
            fmpz_set(fmpq_numref(least), cell);
        if (row == 0 || fmpz_cmp(cell, fmpq_numref(greatest)) > 0)
            fmpz_set(fmpq_numref(greatest), cell);
    }
    fmpq_div_fmpz(least, least, table->denominators + column);
    fmpq_div_fmpz(greatest, greatest, table->denominators + column);
    Value lo = value_number(values, expr_rational(values->dag, least));
    return value_of(values, OP_HULL, lo,
                    value_number(values, expr_rational(values->dag, greatest)));
}

static Value range_of_outcomes(Frame *frame, const Law *law, size_t column)
{
    Value range = lower(frame, law->outcomes.items[column]);
    size_t stride = law->variables.count;
    for (size_t i = column + stride; i < law->outcomes.count; i += stride)
        range = value_of(frame->values, OP_HULL, range, lower(frame, law->outcomes.items[i]));
    return range;
}

static Value range_of_support(Frame *frame, const Law *law)
{
    Values *values = frame->values;
    Support support = law->distribution->support(values->dag, law->arguments.items);
    if (support.lo && support.hi)
        return value_of(values, OP_HULL, lower(frame, support.lo), lower(frame, support.hi));
    return support.lo ? value_add(values, lower(frame, support.lo), value_half_line(values))
                      : value_entire(values);
}

Value lower_free_variable(Frame *frame, Expr variable)
{
    size_t column = 0;
    const Law *law =
        variable->role == ROLE_RANDOM ? laws_find(frame->laws, variable, &column) : NULL;
    Value range;
    if (!law || law->kind == LAW_MOMENTS)
        range = range_of_signs(frame->values, variable->signs);
    else if (law->kind == LAW_TABLE)
        range = range_of_column(frame->values, law->table, column);
    else if (law->kind == LAW_FINITE)
        range = range_of_outcomes(frame, law, column);
    else
        range = range_of_support(frame, law);
    frame->values->tape->has_free_variables |= variable->role != ROLE_RANDOM;
    return frame->outer ? range : value_varying(frame->values, range);
}
