#include "search/domination/local.h"

#include "proof/domination/holder.h"
#include "proof/domination/local_constant.h"
#include "proof/domination/shift.h"
#include "search/domination/recorder.h"
#include "search/inequality/minimum.h"

#include <math.h>

enum { DECAY_PROBLEMS = 3 }; /* bounds on the gradient and the Hessian, and the inequality */

/* Two points, one after the other, with a large Hölder quotient; or none. */
static ExprList steepest_pair(Ledger *ledger)
{
    Budget budget = {stage_work(STAGE_QUICK), ledger_deadline(ledger)};
    const Model *model = ledger_model(ledger);
    Dag *dag = model->dag;
    Scope scope = scope_new(model, (Region){0}, budget.deadline);
    ExprList others = scope_fresh_variables(&scope, model->loss, model->parameters.count);
    Minimum minimum =
        guess_minimum(&scope, expr_neg(dag, holder_quotient(ledger, others)), &budget);
    return isfinite(minimum.value) ? minimum_point(dag, &minimum, 1e-6) : (ExprList){0};
}

void find_holder(Ledger *ledger, const Statement *holder)
{
    Recorder *recorder = recorder_new(ledger, STAGE_THOROUGH);
    if (!expr_is_one(ledger_model(ledger)->alpha) &&
        gradient_modulus(ledger, false, recorder_solver(recorder)).holder)
        ledger_submit(ledger, holder,
                      recorder_proof(recorder, &rule_holder, steepest_pair(ledger)));
}

/* A mixed modulus with a small exponent suits nearly any root, but needs a second moment. */
bool find_shift(Ledger *ledger, const Statement *bounded_variance)
{
    Dag *dag = ledger_dag(ledger);
    const Expr exponents[] = {ledger_model(ledger)->alpha, expr_fraction(dag, 1, 2),
                              expr_fraction(dag, 1, 16)};
    for (size_t i = exponents[0] == exponents[1]; i < G_N_ELEMENTS(exponents); i++) {
        bool mixed = i + 1 == G_N_ELEMENTS(exponents);
        Recorder *recorder = recorder_new(ledger, STAGE_QUICK);
        recorder->budget.work = stage_work(STAGE_POLISH);
        ExprList hints = EXPR_LIST(dag, exponents[i], expr_integer(dag, mixed));
        if (expr_is_rational(bound_by_shifts(
                moduli_new(ledger, exponents[i], mixed, recorder_solver(recorder)))) &&
            ledger_submit(ledger, bounded_variance, recorder_proof(recorder, &rule_shift, hints)))
            return true;
    }
    return false;
}

/* Returns how many problems it came to. */
static size_t try_variation(Ledger *ledger, const Statement *a5, Variation variation, Expr decay)
{
    Dag *dag = ledger_dag(ledger);
    if (ledger_verdict(ledger, STATEMENT_A5) == VERDICT_PROVED && variation != VARIATION_PROVED)
        return 0;
    Recorder *recorder = recorder_new(ledger, STAGE_THOROUGH);
    recorder->budget.work /= 2;
    Expr constants[3];
    if (bound_by_local_constant(constants, ledger, variation, decay, recorder_solver(recorder),
                                NULL))
        ledger_submit(ledger, a5,
                      recorder_proof(recorder, &rule_local_constant,
                                     EXPR_LIST(dag, expr_integer(dag, variation), decay)));
    return recorder->premises->len;
}

/* A Hessian that decays is bounded, and one that is bounded needs no closer look at its growth. */
void find_local_constant(Ledger *ledger, const Statement *a5)
{
    Dag *dag = ledger_dag(ledger);
    Expr zero = expr_integer(dag, 0);
    try_variation(ledger, a5, VARIATION_PROVED, zero);
    if (ledger_verdict(ledger, STATEMENT_LIPSCHITZ) == VERDICT_PROVED) {
        /* The fastest decay that can be shown is the best; with it, the last problem is reached. */
        for (slong quarters = 4; quarters > 0; quarters--)
            if (try_variation(ledger, a5, VARIATION_DECAY, expr_fraction(dag, quarters, 4)) ==
                DECAY_PROBLEMS)
                return;
        return;
    }
    if (!expr_is_one(ledger_model(ledger)->alpha))
        try_variation(ledger, a5, VARIATION_MODULUS, zero);
    try_variation(ledger, a5, VARIATION_HESSIAN, zero);
}
