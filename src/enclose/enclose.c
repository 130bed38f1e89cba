#include "enclose/enclose.h"
#include "algebra/normal.h"
#include "enclose/arb_machine.h"

/* What is tried for the sign of a constant. A rough quadrature is far cheaper, and mostly enough.
 */
enum { FIRST_PREC = 64, LAST_PREC = 4096, ROUGH_BITS = 8 };

struct Encloser {
    Tape *tape;
    Machine *machine;
    int accuracy;
};

Encloser *encloser_new(Dag *dag, Laws laws, ExprList inputs, ExprList outputs)
{
    Encloser *encloser = g_new0(Encloser, 1);
    encloser->tape = tape_new(dag, laws, inputs, outputs);
    encloser->machine = arb_machine_new(encloser->tape);
    return encloser;
}

void encloser_free(Encloser *encloser)
{
    if (!encloser)
        return;
    arb_machine_free(encloser->machine);
    tape_free(encloser->tape);
    g_free(encloser);
}

void encloser_set_deadline(Encloser *encloser, const Deadline *deadline)
{
    encloser->machine->deadline = deadline;
}

void encloser_set_accuracy(Encloser *encloser, int bits) { encloser->accuracy = bits; }

Regularity encloser_run(Encloser *encloser, Interval *outputs, const Interval *box, slong prec)
{
    Machine *machine = encloser->machine;
    const Block *main = &encloser->tape->main;
    if (arb_machine_prepare(machine, prec, encloser->accuracy))
        machine_run(machine, &encloser->tape->constants);
    machine->is_unbounded = encloser->tape->has_free_variables;
    for (Register i = 0; i < encloser->tape->input_count; i++) {
        interval_set(arb_machine_register(machine, i + 1), &box[i]);
        machine->is_unbounded |= !interval_is_finite(&box[i]);
    }
    machine_run(machine, main);
    for (size_t i = 0; i < main->count; i++)
        interval_set(&outputs[i], arb_machine_register(machine, main->outputs[i]));
    return encloser_regularity(encloser, 0, main->count);
}

Regularity encloser_regularity(const Encloser *encloser, size_t first, size_t count)
{
    return defects_regularity(machine_output_defects(encloser->machine, first, count), 0);
}

Regularity enclose_range(Interval *range, Dag *dag, Laws laws, Expr e, slong prec)
{
    if (expr_is_rational(e)) {
        interval_set_fmpq(range, e->value, prec);
        return REGULARITY_SMOOTH;
    }
    g_autoptr(Encloser) encloser = encloser_new(dag, laws, (ExprList){0}, (ExprList){&e, 1});
    return encloser_run(encloser, range, NULL, prec);
}

static bool is_one_sign(Signs signs) { return signs && !(signs & (signs - 1)); }

static Signs signs_at(Encloser *encloser, Expr e, slong prec)
{
    LOCAL_INTERVAL(range);
    return encloser_run(encloser, &range, NULL, prec) < REGULARITY_DEFINED
               ? SIGNS_ANY
               : interval_signs(&range) & e->signs;
}

static Signs signs_of_number(Encloser *encloser, Dag *dag, Expr e)
{
    Signs signs = SIGNS_ANY;
    bool is_tested = false;
    for (slong prec = FIRST_PREC; prec <= LAST_PREC && !is_one_sign(signs); prec *= 4) {
        LOCAL_INTERVAL(range);
        if (encloser_run(encloser, &range, NULL, prec) < REGULARITY_DEFINED)
            continue;
        signs = interval_signs(&range) & e->signs;
        if (!is_one_sign(signs) && !is_tested && algebra_is_zero(dag, e))
            return SIGNS_ZERO;
        is_tested = true;
    }
    return signs;
}

Signs enclose_signs(Dag *dag, Laws laws, Expr e)
{
    bool is_analytic = !expr_has(e, HAS_SINGULARITY | HAS_SWITCH | HAS_EXPECT | HAS_PENDING);
    if (is_analytic && expr_is_valid(e) && is_one_sign(e->signs))
        return e->signs;

    g_autoptr(Encloser) encloser = encloser_new(dag, laws, (ExprList){0}, (ExprList){&e, 1});
    if (!expr_has(e, HAS_VARIABLE | HAS_EXPECT))
        return signs_of_number(encloser, dag, e);
    if (!expr_has(e, HAS_VARIABLE)) {
        encloser_set_accuracy(encloser, ROUGH_BITS);
        Signs signs = signs_at(encloser, e, FIRST_PREC);
        if (is_one_sign(signs))
            return signs;
        encloser_set_accuracy(encloser, 0);
    }
    return signs_at(encloser, e, FIRST_PREC);
}
