#include "proof/domination/slopes.h"

#include "expr/print.h"
#include "proof/domination/constant.h"

enum { POWER_BITS_LIMIT = 10 };

static const char *const DECOMPOSITION =
    "The loss is a sum of terms φ(r) with r = a·θ + o, so ∇F = Σ E[φ′(r) a].";

/* By Minkowski's inequality the root of E |g|^2 is at most A + B |grad F|, so that E |g|^2 is at
 * most 2 A^2 + 2 B^2 |grad F|^2. The mean of a batch has no larger second moment than one draw. */
static void bound_second_moment(Expr constants[2], const RidgeSum *sum)
{
    Dag *dag = sum->dag;
    Expr roots[] = {expr_integer(dag, 0), expr_integer(dag, 0)};
    for (size_t j = 0; j < sum->count; j++) {
        const RidgeTerm *term = &sum->terms[j];
        roots[0] = expr_add(dag, roots[0], ridge_term_size(sum, term, term->base));
        roots[1] = expr_add(dag, roots[1], ridge_term_size(sum, term, term->rate));
    }
    Expr factor = expr_integer(dag, expr_is_zero(roots[0]) || expr_is_zero(roots[1]) ? 1 : 2);
    for (size_t i = 0; i < 2; i++)
        constants[i] = expr_mul(dag, factor, expr_power_si(dag, roots[i], 2));
}

/* Along a segment, the gradient of F changes at a rate of at most the sum of E[w |a|^2 |phi''|]. */
static bool bound_hessian(Expr constants[2], RidgeSum *sum)
{
    Dag *dag = sum->dag;
    constants[0] = constants[1] = expr_integer(dag, 0);
    for (size_t j = 0; j < sum->count; j++) {
        const RidgeTerm *term = &sum->terms[j];
        const Expr *curvature = /* |phi''| <= A + B |phi'| */
            ridge_sum_solve(sum, NULL, expr_abs(dag, ridge_term_curvature(sum, term)),
                            expr_abs(dag, term->slope));
        if (!curvature)
            return false;
        Expr parts[] = {curvature[0], curvature[1]};
        if (!expr_is_zero(curvature[1])) {
            parts[0] = expr_add(dag, parts[0], expr_mul(dag, curvature[1], term->base));
            parts[1] = expr_mul(dag, curvature[1], term->rate);
        }
        for (size_t i = 0; i < 2; i++) {
            Expr mean = expr_expect(
                dag, expr_mul(dag, expr_mul(dag, term->weight, term->square), parts[i]));
            constants[i] = expr_add(dag, constants[i], constant_above_means(sum->derived, mean));
        }
    }
    return true;
}

static bool bound_slopes(RidgeSum *sum, StatementKind kind, ExprList hints)
{
    if (hints.count == 0)
        return kind == STATEMENT_L0_L1 && ridge_sum_bound_in_mean(sum);
    Expr power = hints.items[0];
    if (!expr_list_is_rational(hints) || !constant_is_nonnegative(power) ||
        fmpq_height_bits(power->value) > POWER_BITS_LIMIT)
        return false;
    return expr_is_zero(power) ? ridge_sum_bound_by_outcomes(sum)
                               : ridge_sum_bound_by_spread(
                                     sum, power, (ExprList){hints.items + 1, hints.count - 1});
}

bool bound_by_slopes(Expr constants[2], RidgeSum *sum, StatementKind kind, ExprList hints)
{
    bool applies = kind == STATEMENT_L0_L1
                       ? derived_gradient(sum->derived)->continuous
                       : kind == STATEMENT_AFFINE_VARIANCE && sum->scope.model->gradient.count == 0;
    if (!applies || !bound_slopes(sum, kind, hints))
        return false;
    if (kind == STATEMENT_AFFINE_VARIANCE)
        bound_second_moment(constants, sum);
    else if (!bound_hessian(constants, sum))
        return false;
    for (size_t i = 0; i < 2; i++)
        constants[i] = constant_above(sum->dag, constants[i], DIGITS_SHORT);
    return expr_list_is_rational((ExprList){constants, 2});
}

static void explain(Conclusion *conclusion, Dag *dag, StatementKind kind, Expr power)
{
    conclusion_add_step(conclusion, dag, DECOMPOSITION);
    if (!power) {
        conclusion->reason = "the largest slopes lie furthest along θ, so they cannot cancel in ∇F";
        conclusion_add_step(conclusion, dag,
                            "φ′ increases with a·θ, so by Chebyshev's sum inequality θ·∇F/‖θ‖ "
                            "bounds E|φ′|; and a is bounded.");
    } else if (expr_is_zero(power)) {
        conclusion->reason = "the samples' gradients are finitely many, and cannot cancel in ∇F";
        conclusion_add_step(conclusion, dag, "Up to a bounded part, φ′(r) has the sign of a·θ.");
        conclusion_add_step(
            conclusion, dag,
            "For each sample there is a y, from a finite set, at which a·y ≠ 0 and no "
            "other sample's a·y opposes a·θ. So y·∇F bounds its φ′.");
    } else {
        Expr size = expr_variable(dag, ROLE_SYMBOL, 0, "‖θ‖", SIGNS_NONNEGATIVE);
        const char *growth = expr_text(dag, expr_pow(dag, size, power));
        conclusion->reason = dag_printf(
            dag, "‖∇F‖ grows as %s in every direction, and no sample's gradient faster", growth);
        conclusion_add_step(conclusion, dag,
                            dag_printf(dag,
                                       "With q = %s, |φ′(r)| ≤ K (1 + |r|^q), and r φ′(r) grows as "
                                       "|r|^(q+1) on one side or both.",
                                       expr_text(dag, power)));
        conclusion_add_step(
            conclusion, dag,
            "By the moments of a, the mean of |a·θ|^(q+1) over those sides is at least κ ‖θ‖^(q+1) "
            "with κ > 0. So θ·∇F bounds ‖θ‖^q by an affine function of ‖∇F‖.");
    }
    conclusion_add_step(conclusion, dag,
                        kind == STATEMENT_L0_L1
                            ? "Finally |φ″| ≤ A + B |φ′|, and ‖∇²F‖ ≤ Σ E[‖a‖² |φ″|]."
                            : "Finally ‖g‖ ≤ Σ ‖a‖ |φ′|.");
}

static bool check_slopes(Conclusion *conclusion, Ledger *ledger, const Statement *statement,
                         const Proof *proof)
{
    Dag *dag = ledger_dag(ledger);
    Replay replay = {proof, 0};
    RidgeSum *sum = ridge_sum_new(ledger, solver_replaying(&replay));
    Expr constants[2];
    if (!sum || !bound_by_slopes(constants, sum, statement->kind, proof->hints))
        return false;
    bool is_l0_l1 = statement->kind == STATEMENT_L0_L1;
    conclusion_add_constant(conclusion, dag, is_l0_l1 ? "L0" : "C0", constants[0]);
    conclusion_add_constant(conclusion, dag, is_l0_l1 ? "L1" : "C2", constants[1]);
    explain(conclusion, dag, statement->kind,
            proof->hints.count > 0 ? proof->hints.items[0] : NULL);
    conclusion->verdict = VERDICT_PROVED;
    return true;
}

/* A gradient whose curvature lies between -L and L is L-Lipschitz. */
static bool check_curvatures(Conclusion *conclusion, Ledger *ledger, const Statement *statement,
                             const Proof *proof)
{
    (void)proof;
    Dag *dag = ledger_dag(ledger);
    const RidgeSum *sum =
        statement->kind == STATEMENT_LIPSCHITZ ? ridge_sum_new(ledger, (Solver){0}) : NULL;
    if (!sum)
        return false;
    Expr bound = constant_above(
        dag, constant_max(ridge_sum_curvature(sum, 1), ridge_sum_curvature(sum, -1)), DIGITS_KEPT);
    if (!constant_is_nonnegative(bound))
        return false;
    conclusion->verdict = VERDICT_PROVED;
    conclusion->reason = "each term of the loss has a bounded curvature along its direction";
    conclusion_add_step(conclusion, dag, DECOMPOSITION);
    conclusion_add_step(
        conclusion, dag,
        "With m ≤ φ″ ≤ M, the curvature of F lies between Σ E[m a aᵀ] and Σ E[M a aᵀ].");
    conclusion_add_constant(conclusion, dag, "L", bound);
    conclusion_set_best_between(conclusion, dag, expr_integer(dag, 0), bound);
    return true;
}

const Rule rule_curvatures = {"curvatures", check_curvatures};
const Rule rule_slopes = {"slopes", check_slopes};
