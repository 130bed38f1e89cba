/* A tape for the fast back end: its constants folded on Arb, and its tables in doubles. */
#include "enclose/arb_machine.h"
#include "enclose/fast_machine.h"

#include <math.h>

enum {
    FOLDING_PREC = 128,
    FOLDING_BITS = 35,
    TYPICAL_COUNTS = 40, /* along one axis */
    TYPICAL_NODES = 200, /* likewise, with the bounds on their errors counted in */
};

static void keep_constant(FastTape *fast, Machine *arb, Register target)
{
    FastConstant constant = {target, .regularity = defects_regularity(arb->defects[target], 0)};
    interval_get_doubles(&constant.lo, &constant.hi, arb_machine_register(arb, target));
    g_array_append_val(fast->constants, constant);
}

/* Runs a constant's quadrature in doubles, which is many times faster. False if that overflows. */
static bool integrate_in_doubles(const FastTape *fast, Machine *arb, const Loop *loop)
{
    g_autoptr(FastEncloser) encloser = fast_encloser_new(fast, isa_best());
    Machine *machine = &encloser->machine;
    if (!encloser->rounds_outward)
        return false;
    fast_encloser_set_accuracy(encloser, FOLDING_BITS);
    for (Register i = 0; i < fast->tape->register_count; i++) {
        lanes_fill_interval(&encloser->lanes[i], arb_machine_register(arb, i));
        machine->defects[i] = defects_at(ALL_BOXES, defects_regularity(arb->defects[i], 0));
    }
    FloatMode saved = rounding_upward();
    machine_run_loop(machine, loop);
    rounding_restore(saved);

    bool bounded = true;
    for (size_t k = 0; k < loop->count; k++) {
        Register total = loop->accumulate.outputs[k];
        Interval *value = arb_machine_register(arb, total);
        interval_set_doubles(value, encloser->lanes[total].lo[0], encloser->lanes[total].hi[0]);
        arb->defects[total] = defects_within(machine->defects[total], 1);
        bounded &= interval_is_finite(value);
    }
    return bounded;
}

static void fold_constants(FastTape *fast)
{
    const Tape *tape = fast->tape;
    Machine *arb = arb_machine_new(tape);
    arb_machine_prepare(arb, FOLDING_PREC, FOLDING_BITS);
    for (size_t i = 0; i < tape->constants.length; i++) {
        const Instruction *next = &tape->constants.instructions[i];
        if (next->operation == OP_LOOP && next->loop->continuous_count > 0 &&
            integrate_in_doubles(fast, arb, next->loop))
            arb->defects[next->result] = 0;
        else
            arb->type->run(arb, next, 1);
    }
    for (guint i = 0; i < tape->numbers->len; i++)
        keep_constant(fast, arb, g_array_index(tape->numbers, Number, i).target);
    for (size_t i = 0; i < tape->constants.count; i++)
        keep_constant(fast, arb, tape->constants.outputs[i]);
    arb_machine_free(arb);
}

/* Both parts are truncated to doubles and divided: three errors of less than 2^-52 each. */
static double approximate_fraction(const fmpz_t top, const fmpz_t bottom)
{
    enum { BITS_LIMIT = 900 };
    if (fmpz_bits(top) < BITS_LIMIT && fmpz_bits(bottom) < BITS_LIMIT)
        return fmpz_get_d(top) / fmpz_get_d(bottom);
    slong top_exponent, bottom_exponent;
    double quotient =
        fmpz_get_d_2exp(&top_exponent, top) / fmpz_get_d_2exp(&bottom_exponent, bottom);
    slong exponent = fmpz_is_zero(top) ? 0 : top_exponent - bottom_exponent;
    return FLINT_ABS(exponent) < BITS_LIMIT ? ldexp(quotient, (int)exponent) : NAN;
}

static FastRows convert_rows(const Enumeration *enumeration)
{
    LOCAL_FMPZ(top);
    FastRows rows = {g_new(double, MAX(enumeration->rows * enumeration->count, 1)),
                     g_new0(double, enumeration->count)};
    for (size_t row = 0; row < enumeration->rows; row++) {
        for (size_t i = 0; i < enumeration->count; i++) {
            const fmpz *bottom = enumeration_cell(top, enumeration, row, i);
            double cell = approximate_fraction(top, bottom);
            rows.cells[row * enumeration->count + i] = cell;
            if (!fmpz_is_one(bottom) || fabs(cell) >= 0x1p53)
                rows.slack[i] = 0x1p-50;
        }
    }
    return rows;
}

FastTape *fast_tape_new(Dag *dag, Laws laws, ExprList inputs, ExprList outputs)
{
    Tape *tape = tape_new(dag, laws, inputs, outputs);
    FastTape *fast = g_new(FastTape, 1);
    *fast = (FastTape){tape, g_array_new(FALSE, FALSE, sizeof(FastConstant)),
                       g_new0(FastRows, tape->enumerations->len)};
    for (guint i = 0; i < tape->enumerations->len; i++) {
        const Enumeration *enumeration = tape->enumerations->pdata[i];
        if (enumeration->table)
            fast->rows[i] = convert_rows(enumeration);
    }
    fold_constants(fast);
    return fast;
}

void fast_tape_free(FastTape *tape)
{
    if (!tape)
        return;
    for (guint i = 0; i < tape->tape->enumerations->len; i++) {
        g_free(tape->rows[i].cells);
        g_free(tape->rows[i].slack);
    }
    g_free(tape->rows);
    g_array_unref(tape->constants);
    tape_free(tape->tape);
    g_free(tape);
}

static double loop_cost(const Loop *loop)
{
    double cost = (double)(loop->integrands.length + loop->count);
    for (size_t i = 0; i < loop->enumeration_count; i++)
        cost *= (double)loop->enumerations[i].rows;
    for (size_t i = 0; i < loop->axis_count; i++)
        cost *= loop->axes[i].discrete ? TYPICAL_COUNTS : TYPICAL_NODES;
    return cost;
}

uint64_t fast_tape_cost(const FastTape *tape)
{
    const Block *main = &tape->tape->main;
    double cost = (double)main->length;
    for (size_t i = 0; i < main->length; i++) {
        if (main->instructions[i].operation == OP_LOOP)
            cost += loop_cost(main->instructions[i].loop);
    }
    return (uint64_t)fmin(cost, 0x1p60);
}
