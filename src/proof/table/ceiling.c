#include "proof/table/ceiling.h"

#include "enclose/enclose.h"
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

static Expr terms_with_parameters(Dag *dag, Expr e)
{
    ExprList terms = expr_summands(dag, e);
    Expr sum = expr_integer(dag, 0);
    for (size_t i = 0; i < terms.count; i++) {
        if (expr_has(terms.items[i], HAS_PARAMETER))
            sum = expr_add(dag, sum, terms.items[i]);
    }
    return sum;
}

/* Adds a bound on the mean of `e` that holds for all parameters. */
static void add_mean(arf_t hi, const Ledger *ledger, Expr e, Domain domain)
{
    const Model *model = ledger_model(ledger);
    Dag *dag = model->dag;
    const Quantity *mean =
        derived_resolve(ledger_derived(ledger), EXPR_LIST(dag, expr_expect(dag, e)), domain);
    LOCAL_INTERVAL(range);
    if (mean->obstacle || mean->off_switches ||
        domain_join(dag, domain, mean->domain).count > domain.count ||
        enclose_range(&range, dag, model->laws, mean->values.items[0], PRECISION) ==
            REGULARITY_NOWHERE)
        interval_set_entire(&range);
    arf_add(hi, hi, range.hi, PRECISION, ARF_RND_CEIL);
}

/* One draw is a clipped vector c plus noise n that is free of the parameters, so its second moment
 * is at most sup |c|^2 + E n . (2 c + n). That bounds the second moment of a mean of draws, and
 * their number times its variance. */
static void lower_by_clipping(arf_t ceiling, const Ledger *ledger, ulong draws)
{
    Dag *dag = ledger_dag(ledger);
    const Quantity *g = derived_sample_gradient(ledger_derived(ledger));
    if (g->obstacle || g->off_switches)
        return;
    size_t count = g->values.count;
    Expr *clipped = DAG_NEW(dag, Expr, count), rest = expr_integer(dag, 0);
    for (size_t i = 0; i < count; i++) {
        Expr whole = g->values.items[i];
        clipped[i] = terms_with_parameters(dag, whole);
        rest = expr_add(
            dag, rest,
            expr_mul(dag, expr_sub(dag, whole, clipped[i]), expr_add(dag, whole, clipped[i])));
    }
    LOCAL_ARF(square);
    bound_clipped_square(square, dag, (ExprList){clipped, count});
    if (arf_is_finite(square) && !expr_is_zero(rest))
        add_mean(square, ledger, rest, g->domain);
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
