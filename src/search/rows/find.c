/* Verdicts for large models, from the structure of the loss. */
#include "proof/rows/noise.h"
#include "proof/rows/rules.h"
#include "proof/rows/scratch.h"
#include "search/rows/climb.h"
#include "search/rows/extremum.h"
#include "search/rows/supremum.h"
#include "search/rows/trust_region.h"
#include "search/short_numbers.h"
#include "search/strategy.h"

enum {
    BEST_DIGITS = 10,
    LOOSE_DIGITS = 4,
    SHORT_DIGITS = 2,
    FAR_RADIUS = 1000,
    ATTEMPTS = 30,
    CLIMBED_ROWS_LIMIT = 20000
};

static Expr rounded_up(Dag *dag, const arf_t x, slong digits)
{
    return decimal_of_arf(dag, x, digits, ROUND_UP);
}

static void submit(Ledger *ledger, const Statement *statement, const char *rule, Evidence evidence,
                   ExprList claims)
{
    evidence.claims = claims;
    ledger_submit(ledger, statement, evidence_to_proof(ledger_dag(ledger), rule, &evidence));
}

static ExprList supremum_claims(Dag *dag, const Interval *found, double tolerance)
{
    LOCAL_INTERVAL(value);
    interval_set(&value, found);
    if (arf_sgn(value.lo) < 0)
        arf_zero(value.lo);
    slong digits = is_within_tolerance(&value, tolerance) ? BEST_DIGITS : LOOSE_DIGITS;
    leave_slack(&value, tolerance);
    return EXPR_LIST(dag, rounded_up(dag, value.hi, digits),
                     decimal_of_arf(dag, value.lo, digits, ROUND_DOWN));
}

static void find_lipschitz(Ledger *ledger, const Statement *statement, const Effort *effort)
{
    Dag *dag = ledger_dag(ledger);
    RidgeProblem problem;
    if (!pose_problem(&problem, ledger, ENTRY_L, expr_integer(dag, 1)))
        return;
    const Supremum *supremum = find_lipschitz_constant(&problem, effort);
    Evidence evidence = supremum->evidence;
    evidence.place = supremum->attained;
    if (arf_is_finite(supremum->value.hi))
        submit(ledger, statement, ROWS_LIPSCHITZ_RULE, evidence,
               supremum_claims(dag, &supremum->value, effort->tolerance));
}

static void find_boundedness(const Statement *statement, const Noise *noise, Evidence evidence,
                             const Effort *effort)
{
    Ledger *ledger = noise->problem.ledger;
    const Model *model = ledger_model(ledger);
    Dag *dag = model->dag;
    for (size_t axis = 0; axis < model->parameters.count; axis++) {
        if (noise_grows(noise, axis)) {
            submit(ledger, statement, ROWS_GROWTH_RULE, evidence,
                   EXPR_LIST(dag, expr_integer(dag, (slong)axis)));
            return;
        }
    }
    LOCAL_INTERVAL(value);
    noise_bound(value.hi, noise);
    if (!arf_is_finite(value.hi))
        return;
    bool is_cheap =
        !noise->affine->random || noise->affine->random->rows.count <= CLIMBED_ROWS_LIMIT;
    g_autoptr(GPtrArray) no_starts = g_ptr_array_new();
    evidence.place = climb_ridges(&noise->problem, expr_integer(dag, FAR_RADIUS), no_starts,
                                  is_cheap, effort->deadline);
    ridges_lower_bound(value.lo, &noise->problem, evidence.place);
    submit(ledger, statement, ROWS_BOUNDED_RULE, evidence,
           supremum_claims(dag, &value, effort->tolerance));
}

/* C2 is a little above the least that the quadratic parts allow; C0 grows until it suffices. */
static void find_affine_bound(const Statement *statement, const Noise *noise, Evidence evidence,
                              const Effort *effort)
{
    Ledger *ledger = noise->problem.ledger;
    Dag *dag = ledger_dag(ledger);
    size_t dimension = ledger_model(ledger)->parameters.count;
    LOCAL_MATRIX(gap, dimension + 1, dimension + 1);
    affine_mean_square(gap, noise->affine);
    double ratio = largest_ratio(noise->form, gap, dimension);
    LOCAL_ARF(constant);
    arf_set_d(constant, 1.25 * ratio * (mag_is_zero(noise->error) ? 1 : 4));
    Expr c2 = rounded_up(dag, constant, SHORT_DIGITS);
    if (!expr_is_valid(c2))
        return;

    arb_get_abs_ubound_arf(constant, matrix_at(noise->form, dimension, dimension), ROWS_PRECISION);
    if (arf_is_zero(constant))
        arf_one(constant);
    arf_mul_2exp_si(constant, constant, -2);
    for (int i = 0; i < ATTEMPTS && !deadline_passed(effort->deadline); i++) {
        Expr c0 = rounded_up(dag, constant, SHORT_DIGITS);
        if (!expr_is_valid(c0))
            return;
        noise_affine_gap(gap, noise, c0->value, c2->value);
        if (is_positive_definite(gap)) {
            submit(ledger, statement, ROWS_AFFINE_RULE, evidence, EXPR_LIST(dag, c0, c2));
            return;
        }
        arf_mul_2exp_si(constant, constant, 2);
    }
}

void find_by_rows(Ledger *ledger, const Statement *statement, Stage stage, const Effort *effort)
{
    const Model *model = ledger_model(ledger);
    StatementKind kind = statement->kind;
    if (stage != STAGE_QUICK || !is_large_model(model))
        return;
    if (kind == STATEMENT_CLAIM)
        ledger_submit(ledger, statement, proof_new(model->dag, ROWS_TRANSFER_RULE, (ExprList){0}));
    if (kind == STATEMENT_LIPSCHITZ)
        find_lipschitz(ledger, statement, effort);
    RidgeProblem problem;
    if ((kind != STATEMENT_BOUNDED_MOMENT && kind != STATEMENT_BOUNDED_VARIANCE &&
         kind != STATEMENT_AFFINE_VARIANCE) ||
        model->gradient.count ||
        !pose_problem(&problem, ledger, ENTRY_G, expr_integer(model->dag, 1)))
        return;
    Evidence evidence = {.caps = find_caps(&problem)};
    const Noise *noise = noise_of(ledger, kind, &evidence);
    if (noise)
        (kind == STATEMENT_AFFINE_VARIANCE ? find_affine_bound
                                           : find_boundedness)(statement, noise, evidence, effort);
}
