#include "proof/rows/rules.h"

#include "proof/rows/noise.h"
#include "proof/rows/scratch.h"
#include "proof/rules.h"

static bool read_evidence(Evidence *evidence, const Proof *proof, size_t claims)
{
    return evidence_of_proof(evidence, proof) && evidence->claims.count == claims;
}

/* The claims must follow from `hi` and from the place; the conclusion repeats them, so that it does
 * not depend on the arithmetic used. */
static bool conclude_supremum(Conclusion *conclusion, const RidgeProblem *problem,
                              const Evidence *evidence, const arf_t hi, const char *name)
{
    Dag *dag = ledger_dag(problem->ledger);
    LOCAL_INTERVAL(shown);
    LOCAL_INTERVAL(claimed);
    const fmpq *upper = evidence->claims.items[0]->value, *lower = evidence->claims.items[1]->value;
    ridges_lower_bound(shown.lo, problem, evidence->place);
    if (arf_sgn(shown.lo) < 0)
        arf_zero(shown.lo);
    arf_set(shown.hi, hi);
    arf_set_fmpq(claimed.lo, lower, ROWS_PRECISION, ARF_RND_CEIL);
    arf_set_fmpq(claimed.hi, upper, ROWS_PRECISION, ARF_RND_FLOOR);
    if (!interval_contains(&claimed, &shown))
        return false;
    conclusion->verdict = VERDICT_PROVED;
    conclusion_add_constant(conclusion, dag, name, evidence->claims.items[0]);
    conclusion_set_best(conclusion, dag, &claimed);
    return true;
}

static bool check_lipschitz(Conclusion *conclusion, Ledger *ledger, const Statement *statement,
                            const Proof *proof)
{
    Dag *dag = ledger_dag(ledger);
    Evidence evidence;
    RidgeProblem problem;
    if (statement->kind != STATEMENT_LIPSCHITZ || !read_evidence(&evidence, proof, 2) ||
        !problem_on_ridges(&problem, ledger, ENTRY_L, expr_integer(dag, 1)))
        return false;
    Ball space = evidence_ball(&problem, &evidence, NULL);
    Oracle oracle = oracle_of_hints(evidence.multipliers);
    LOCAL_ARF(hi);
    ridges_upper_bound(hi, &problem, &space, (ExprList){0}, &oracle);
    conclusion->reason = "the Hessian lies between two weighted Gram matrices of the linear forms";
    conclusion_add_step(conclusion, dag,
                        "Each term of F is a function φ of linear forms a·θ, and its Hessian lies "
                        "between (inf φ″) a aᵀ and (sup φ″) a aᵀ.");
    conclusion_add_step(conclusion, dag,
                        "The means of these bounds have no eigenvalue larger than L in size, as a "
                        "Cholesky factor with a bounded residual shows.");
    return conclude_supremum(conclusion, &problem, &evidence, hi, "L");
}

static bool is_boundedness(const Statement *statement)
{
    return statement->kind == STATEMENT_BOUNDED_MOMENT ||
           statement->kind == STATEMENT_BOUNDED_VARIANCE;
}

static bool check_bounded(Conclusion *conclusion, Ledger *ledger, const Statement *statement,
                          const Proof *proof)
{
    Evidence evidence;
    const Noise *noise = is_boundedness(statement) && read_evidence(&evidence, proof, 2)
                             ? noise_of(ledger, statement->kind, &evidence)
                             : NULL;
    if (!noise)
        return false;
    LOCAL_ARF(hi);
    noise_bound(hi, noise);
    conclusion->reason = "the loss has a bounded slope in each row";
    conclusion_add_step(conclusion, ledger_dag(ledger),
                        "A row contributes φ′(a·θ) a to g, and φ′ stays in a bounded interval. "
                        "Minkowski's inequality over the rows gives C0.");
    return conclude_supremum(conclusion, &noise->problem, &evidence, hi, "C0");
}

static const char *const affine_step =
    "Up to a bounded error, g is an affine function of θ in each row, so its moments are quadratic "
    "forms in (θ, 1).";

static bool check_affine(Conclusion *conclusion, Ledger *ledger, const Statement *statement,
                         const Proof *proof)
{
    Dag *dag = ledger_dag(ledger);
    Evidence evidence;
    if (statement->kind != STATEMENT_AFFINE_VARIANCE || !read_evidence(&evidence, proof, 2) ||
        ledger_verdict(ledger, STATEMENT_A3) != VERDICT_PROVED ||
        fmpq_sgn(evidence.claims.items[0]->value) < 0 ||
        fmpq_sgn(evidence.claims.items[1]->value) < 0)
        return false;
    const Noise *noise = noise_of(ledger, statement->kind, &evidence);
    if (!noise)
        return false;
    LOCAL_MATRIX(gap, arb_mat_nrows(noise->form), arb_mat_nrows(noise->form));
    noise_affine_gap(gap, noise, evidence.claims.items[0]->value, evidence.claims.items[1]->value);
    conclusion->verdict = VERDICT_PROVED;
    conclusion->reason =
        "the difference of the sides is at least a positive definite quadratic form";
    conclusion_add_step(conclusion, dag, affine_step);
    conclusion_add_step(conclusion, dag,
                        "The form of C0 + C2 ‖∇F‖² − E‖g‖² is positive definite, as a Cholesky "
                        "factor with a bounded residual shows.");
    conclusion_add_constant(conclusion, dag, "C0", evidence.claims.items[0]);
    conclusion_add_constant(conclusion, dag, "C2", evidence.claims.items[1]);
    return is_positive_definite(gap);
}

static bool check_growth(Conclusion *conclusion, Ledger *ledger, const Statement *statement,
                         const Proof *proof)
{
    const Model *model = ledger_model(ledger);
    Dag *dag = model->dag;
    Evidence evidence;
    const Noise *noise = is_boundedness(statement) && read_evidence(&evidence, proof, 1)
                             ? noise_of(ledger, statement->kind, &evidence)
                             : NULL;
    if (!noise)
        return false;
    Expr *curve = DAG_NEW(dag, Expr, model->parameters.count);
    bool grows = false;
    for (size_t j = 0; j < model->parameters.count; j++) {
        bool is_axis = evidence.claims.items[0] == expr_integer(dag, (slong)j);
        curve[j] = is_axis ? model->t : expr_integer(dag, 0);
        grows = grows || (is_axis && noise_grows(noise, j));
    }
    conclusion->verdict = VERDICT_REFUTED;
    conclusion->reason = "the left side grows like t²";
    conclusion->witness =
        (Witness){.at = {curve, model->parameters.count}, .is_curve = true, .limit = "inf"};
    conclusion_add_step(conclusion, dag, affine_step);
    conclusion_add_step(conclusion, dag, "Along this axis the coefficient of t² is positive.");
    return grows;
}

const Rule *const rows_rules[] = {
    &(const Rule){ROWS_LIPSCHITZ_RULE, check_lipschitz},
    &(const Rule){ROWS_BOUNDED_RULE, check_bounded},
    &(const Rule){ROWS_AFFINE_RULE, check_affine},
    &(const Rule){ROWS_GROWTH_RULE, check_growth},
    &(const Rule){ROWS_TRANSFER_RULE, check_transfer},
    NULL,
};
