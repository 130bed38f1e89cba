#include "proof/refutation/number.h"

#include "enclose/enclose.h"
#include "law/rows.h"

enum { TIGHT_BITS = 48, ROUGH_PRECISION = 64, ROUGH_BITS = 4 };

static bool is_tight(const Interval *range)
{
    LOCAL_ARB(ball);
    interval_get_arb(ball, range, FIRST_PRECISION);
    return arb_rel_accuracy_bits(ball) >= TIGHT_BITS;
}

Regularity number_enclose(Interval *range, Ledger *ledger, const Interval *infimum, Expr e,
                          slong first, int bits)
{
    const Model *model = ledger_model(ledger);
    if (!expr_is_valid(e) || expr_has(e, HAS_PARAMETER | HAS_RANDOM | HAS_PENDING))
        return REGULARITY_NOWHERE;
    ExprList inputs = {&model->f_star, infimum ? 1 : 0};
    g_autoptr(Encloser) encloser = encloser_new(model->dag, model->laws, inputs, (ExprList){&e, 1});
    encloser_set_deadline(encloser, ledger_deadline(ledger));
    encloser_set_accuracy(encloser, bits);
    slong last = expr_has(e, HAS_EXPECT | HAS_SYMBOL) ? first : LAST_PRECISION;
    for (slong prec = first;; prec *= 4) {
        Regularity regularity = encloser_run(encloser, range, infimum, prec);
        if (4 * prec > last || (regularity >= REGULARITY_DEFINED && is_tight(range)))
            return regularity;
    }
}

/* Rough quadrature mostly settles a sign; SIGNS_ANY if it does not. */
static Signs rough_signs(Ledger *ledger, const Interval *infimum, Expr e)
{
    LOCAL_INTERVAL(range);
    for (int bits = ROUGH_BITS; bits <= FAIR_BITS; bits += FAIR_BITS - ROUGH_BITS)
        if (number_enclose(&range, ledger, infimum, e, ROUGH_PRECISION, bits) !=
                REGULARITY_NOWHERE &&
            !(interval_signs(&range) & SIGNS_ZERO))
            return interval_signs(&range);
    return SIGNS_ANY;
}

bool number_has_signs(Ledger *ledger, const Interval *infimum, Expr e, Signs signs)
{
    const Model *model = ledger_model(ledger);
    bool asks_sign = expr_is_valid(e) && signs != SIGNS_ANY;
    bool integrates = asks_sign && expr_has(e, HAS_EXPECT) && laws_most_rows(model->laws) == 0;
    Signs rough = integrates ? rough_signs(ledger, infimum, e) : SIGNS_ANY;
    if (rough != SIGNS_ANY)
        return signs_within(rough, signs);
    if (asks_sign && !expr_has(e, HAS_VARIABLE | HAS_PENDING))
        return signs_within(enclose_signs(model->dag, model->laws, e), signs);
    LOCAL_INTERVAL(range);
    return number_enclose(&range, ledger, infimum, e, FIRST_PRECISION, 0) >= REGULARITY_DEFINED &&
           signs_within(interval_signs(&range), signs);
}
