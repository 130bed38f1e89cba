#include "proof/table/ceiling.h"

#include "proof/table/clipping.h"

enum { PRECISION = 128 };

/* The whole line unless the statement is proved. */
static void enclose_constant(Interval *value, const Ledger *ledger, StatementKind statement,
                             const char *name)
{
    const Model *model = ledger_model(ledger);
    interval_set_entire(value);
    if (ledger_verdict(ledger, statement) != VERDICT_PROVED)
        return;
    Expr constant = ledger_constant(ledger, statement, name);
    const Interval *best = ledger_conclusion(ledger, &model->statements[statement])->best;
    if (best)
        interval_set(value, best);
    else if (constant)
        interval_set_fmpq(value, constant->value, PRECISION);
}

/* If each draw has |g|^2 <= b, so has a mean of n draws, and its variance is at most b / n. */
static void lower_by_clipping(arf_t ceiling, const Ledger *ledger, ulong draws)
{
    const Model *model = ledger_model(ledger);
    const Quantity *g = derived_sample_gradient(ledger_derived(ledger));
    if (g->obstacle || g->off_switches)
        return;
    LOCAL_ARF(square);
    bound_clipped_square(square, model->dag, g->values);
    arf_div_ui(square, square, draws, PRECISION, ARF_RND_CEIL);
    arf_min(ceiling, ceiling, square);
}

/* By Jensen's inequality, G <= (E |g|^2)^((1 + alpha) / 2). */
static void bound_moment(Interval *bound, const Ledger *ledger)
{
    enclose_constant(bound, ledger, STATEMENT_BOUNDED_MOMENT, "C0");
    lower_by_clipping(bound->hi, ledger, 1);
    LOCAL_FMPQ(exponent);
    fmpq_add_si(exponent, ledger_model(ledger)->alpha->value, 1);
    fmpq_div_2exp(exponent, exponent, 1);
    arf_zero(bound->lo);
    if (!fmpq_is_one(exponent))
        interval_pow(bound, bound, exponent, PRECISION);
}

void global_ceiling(arf_t ceiling, const Ledger *ledger, EntryKey key)
{
    const Model *model = ledger_model(ledger);
    LOCAL_INTERVAL(bound);
    interval_set_entire(&bound);
    if (key == ENTRY_L && expr_is_one(model->alpha)) {
        enclose_constant(&bound, ledger, STATEMENT_LIPSCHITZ, "L");
    } else if (key == ENTRY_G) {
        bound_moment(&bound, ledger);
    } else if (key == ENTRY_VARIANCE) {
        enclose_constant(&bound, ledger, STATEMENT_BOUNDED_VARIANCE, "C0");
        lower_by_clipping(bound.hi, ledger, model->batch);
    } else if (key == ENTRY_F_MIN) {
        enclose_constant(&bound, ledger, STATEMENT_A1, "F_lb");
        interval_neg(&bound, &bound);
    }
    arf_set(ceiling, bound.hi);
}
