#include "search/table/domain.h"

#include "search/inequality/prove.h"
#include "search/short_numbers.h"
#include "search/table/maximum.h"

enum { DOMAIN_BOXES = 20000, NEARNESS_BITS = 20 };
#define MARGIN_TOLERANCE 0.5 /* only the sign matters */
#define FAILURE_TOLERANCE 1e-9

static const Maximum *maximise(Dag *dag, const Maximand *maximand, const Effort *effort,
                               double tolerance, const arf_struct *threshold)
{
    Effort own = *effort;
    own.tolerance = tolerance;
    own.keep_proofs = true;
    own.progress = NULL;
    return find_maximum(dag, maximand, &(Aim){.threshold = threshold, .box_limit = DOMAIN_BOXES},
                        &own);
}

static const Proof *find_margin(Dag *dag, const Subject *subject, const Requirement *requirement,
                                slong side, const Effort *effort)
{
    LOCAL_ARF(zero);
    if (!(requirement->signs & (side > 0 ? SIGNS_NEGATIVE : SIGNS_POSITIVE)))
        return NULL;
    Maximand maximand = margin_maximand(dag, subject, requirement->value, side);
    const Maximum *found = maximise(dag, &maximand, effort, MARGIN_TOLERANCE, zero);
    if (arf_sgn(found->value.hi) <= 0 && !(requirement->signs & SIGNS_ZERO))
        found = maximise(dag, &maximand, effort, MARGIN_TOLERANCE, NULL);
    Expr bound = expr_from_arf(dag, found->value.hi);
    if (!found->proof || !expr_is_valid(bound) ||
        !margin_suffices(side, found->value.hi, requirement->signs))
        return NULL;
    Proof *proof = proof_new(dag, RULE_MARGIN, EXPR_LIST(dag, expr_integer(dag, side), bound));
    proof_set_premises(dag, proof, &found->proof, 1);
    return proof;
}

static const Proof *find_requirement(Ledger *ledger, const Subject *subject,
                                     const Requirement *requirement, const Effort *effort)
{
    for (slong side = -1; side <= 1; side += 2) {
        const Proof *proof = find_margin(ledger_dag(ledger), subject, requirement, side, effort);
        if (proof)
            return proof;
    }
    Scope scope = scope_of_ball(ledger, subject, effort->deadline);
    Domain domain = {requirement, 1};
    const Proof *proof =
        find_domain(&scope, domain, &(Budget){10 * (int64_t)WORK_QUICK, effort->deadline});
    return proof && check_domain(&scope, domain, proof) ? proof : NULL;
}

const Requirement *find_domain_on_ball(GPtrArray *proofs, Ledger *ledger, const Subject *subject,
                                       Domain domain, const Effort *effort)
{
    for (size_t i = 0; i < domain.count; i++) {
        const Proof *proof = find_requirement(ledger, subject, &domain.items[i], effort);
        if (!proof)
            return &domain.items[i];
        g_ptr_array_add(proofs, (gpointer)proof);
    }
    return NULL;
}

ExprList simplest_point_near(Dag *dag, const Maximand *ball, ExprList point)
{
    Expr *items = DAG_NEW(dag, Expr, point.count);
    for (size_t i = 0; i < point.count; i++) {
        Expr reach = expr_scale(dag, &(fmpq){1, 1 << NEARNESS_BITS}, ball->radii.items[i]);
        items[i] = simplest_between(dag, expr_sub(dag, point.items[i], reach),
                                    expr_add(dag, point.items[i], reach));
    }
    return (ExprList){items, point.count};
}

/* Rounded towards the centre, to tenths of the radius. */
static ExprList shortened(Dag *dag, const Maximand *ball, ExprList point)
{
    Expr *items = DAG_NEW(dag, Expr, point.count);
    LOCAL_FMPQ(tenths);
    for (size_t i = 0; i < point.count; i++) {
        Expr unit = expr_scale(dag, &(fmpq){1, 10}, ball->radii.items[i]);
        fmpq_sub(tenths, point.items[i]->value, ball->center.items[i]->value);
        fmpq_div(tenths, tenths, unit->value);
        fmpz_tdiv_q(fmpq_numref(tenths), fmpq_numref(tenths), fmpq_denref(tenths));
        fmpz_one(fmpq_denref(tenths));
        items[i] = expr_add(dag, ball->center.items[i], expr_scale(dag, tenths, unit));
    }
    return (ExprList){items, point.count};
}

ExprList find_failure(Dag *dag, const Subject *subject, const Requirement *suspect,
                      const Effort *effort)
{
    if (failure_at(dag, subject, subject->maximand.center))
        return subject->maximand.center;
    Signs signs = suspect->signs;
    Expr value = signs == SIGNS_NONZERO ? expr_abs(dag, suspect->value) : suspect->value;
    Maximand violation = margin_maximand(dag, subject, value, signs & SIGNS_POSITIVE ? -1 : 1);
    ExprList worst = maximise(dag, &violation, effort, FAILURE_TOLERANCE, NULL)->at;
    ExprList candidates[] = {shortened(dag, &violation, worst),
                             simplest_point_near(dag, &violation, worst), worst};
    for (size_t i = 0; i < G_N_ELEMENTS(candidates); i++) {
        if (failure_at(dag, subject, candidates[i]))
            return candidates[i];
    }
    return (ExprList){0};
}
