/* Claims that compare the left side of a built-in bound with a number. With many parameters no box
 * can decide them, but the enclosure of the best constant does. */
#include "proof/goal.h"
#include "proof/rows/rules.h"

static const StatementKind bounds[] = {
    STATEMENT_LIPSCHITZ,
    STATEMENT_BOUNDED_MOMENT,
    STATEMENT_BOUNDED_VARIANCE,
};

static bool is_plain(const Goal *goal, size_t count)
{
    return count == 1 && !goal->obstacle && !goal->off_switches && goal->domain.count == 0;
}

/* Of the claim's side, which is the bounded quantity - `threshold`. */
static Verdict compare(const Conclusion *bound, const Goal *goal, Expr threshold, Dag *dag)
{
    Signs margin = expr_sub(dag, bound->constants[0].value, threshold)->signs;
    if (goal->relation & SIGNS_NEGATIVE && signs_within(margin, goal->relation))
        return VERDICT_PROVED;
    bool is_everywhere = goal->region.range_count == 0 && !goal->region.radius;
    Expr reached = bound->best ? expr_from_arf(dag, bound->best->lo) : expr_failed(dag);
    return is_everywhere && expr_sub(dag, reached, threshold)->signs == SIGNS_POSITIVE
               ? VERDICT_REFUTED
               : VERDICT_UNKNOWN;
}

bool check_transfer(Conclusion *conclusion, Ledger *ledger, const Statement *statement,
                    const Proof *proof)
{
    const Model *model = ledger_model(ledger);
    Dag *dag = model->dag;
    size_t count = 0;
    if (statement->kind != STATEMENT_CLAIM || proof->hints.count > 0)
        return false;
    const Goal *goal = goals_of(ledger, statement, &count);
    bool is_candidate = is_plain(goal, count);
    for (size_t i = 0; is_candidate && i < G_N_ELEMENTS(bounds) && !conclusion->verdict; i++) {
        const Statement *built_in = &model->statements[bounds[i]];
        if (ledger_verdict(ledger, bounds[i]) != VERDICT_PROVED)
            continue;
        const Goal *bounded = goals_of(ledger, built_in, &count);
        Expr threshold = is_plain(bounded, count) ? expr_sub(dag, bounded->lhs, goal->lhs) : NULL;
        if (!threshold || !expr_is_rational(threshold))
            continue;
        conclusion->verdict = compare(ledger_conclusion(ledger, built_in), goal, threshold, dag);
        conclusion->reason =
            dag_printf(dag, "the least constant of %s is %s this number", built_in->name,
                       conclusion->verdict == VERDICT_PROVED ? "within" : "above");
    }
    return conclusion->verdict != VERDICT_UNKNOWN;
}
