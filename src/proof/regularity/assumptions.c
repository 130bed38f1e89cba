/* Proofs of A2, A3 and A4. */
#include "calculus/pieces.h"
#include "calculus/quantity.h"
#include "calculus/requirement.h"
#include "expr/print.h"
#include "proof/inequality/sign.h"
#include "proof/regularity/regularity.h"

/* A4 is tried for the multiples of one over this. */
enum { ALPHA_STEPS = 100 };

static const Domain *kept(Dag *dag, Domain domain)
{
    Domain *copy = DAG_NEW(dag, Domain, 1);
    *copy = domain;
    return copy;
}

static const Domain *holder_domain(Derived *derived, Expr alpha)
{
    Dag *dag = derived_model(derived)->dag;
    const Quantity *gradient = derived_gradient(derived);
    if (gradient->obstacle || fmpq_cmp(gradient->holder->value, alpha->value) < 0)
        return NULL;
    return kept(dag, domain_join(dag, gradient->domain, gradient->switches));
}

static bool are_all_zero(Calculus *calculus, ExprList items, Domain domain)
{
    const Assumption *known = assume_domain(calculus, NULL, domain);
    for (size_t i = 0; i < items.count; i++) {
        if (!pieces_is_zero(calculus, known, items.items[i]))
            return false;
    }
    return true;
}

static ExprList differences(Dag *dag, ExprList a, ExprList b)
{
    Expr *items = DAG_NEW(dag, Expr, a.count);
    for (size_t i = 0; i < a.count; i++)
        items[i] = expr_sub(dag, a.items[i], b.items[i]);
    return (ExprList){items, a.count};
}

/* Where g differs from the gradient of the loss by noise of mean zero. */
static const Domain *centred_noise_domain(Derived *derived)
{
    Calculus *calculus = derived_calculus(derived);
    const Quantity *g = derived_sample_gradient(derived), *slopes = derived_loss_gradient(derived);
    if (g->obstacle)
        return NULL;
    Domain domain = domain_join(calculus->dag, derived_gradient(derived)->domain, g->domain);
    if (g == slopes)
        return kept(calculus->dag, domain);
    const Quantity *bias = quantity_of_means(
        calculus,
        means_of(calculus, differences(calculus->dag, g->values, slopes->values), domain, "E g"));
    return !bias->obstacle && are_all_zero(calculus, bias->values, bias->domain)
               ? kept(calculus->dag, bias->domain)
               : NULL;
}

static const Domain *unbiased_domain(Derived *derived)
{
    Dag *dag = derived_model(derived)->dag;
    const Domain *by_interchange =
        derived_interchanges(derived) ? centred_noise_domain(derived) : NULL;
    const Quantity *gradient = derived_gradient(derived);
    if (by_interchange || gradient->obstacle || derived_mean_gradient(derived)->obstacle)
        return by_interchange;
    const Quantity *mean = derived_mean_gradient(derived);
    Domain domain = domain_join(
        dag, domain_join(dag, gradient->domain, derived_gradient_gaps(derived)), mean->domain);
    return are_all_zero(derived_calculus(derived), differences(dag, mean->values, gradient->values),
                        domain)
               ? kept(dag, domain)
               : NULL;
}

static const Domain *moment_domain(Derived *derived, Expr alpha)
{
    Dag *dag = derived_model(derived)->dag;
    const Quantity *moment =
        derived_moment_domain(derived, expr_add(dag, alpha, expr_integer(dag, 1)));
    if (moment->obstacle)
        return NULL;
    Domain poles =
        moment->locally_bounded ? (Domain){0} : derived_sample_gradient(derived)->switches;
    /* A pole that each point misses almost surely may still be near with positive probability. */
    for (size_t i = 0; i < poles.count; i++) {
        if (!calculus_is_finitely_valued(derived_calculus(derived), poles.items[i].value))
            return NULL;
    }
    return moment->locally_bounded || poles.count > 0
               ? kept(dag, domain_join(dag, moment->domain, poles))
               : NULL;
}

static const Domain *find_assumed(Derived *derived, StatementKind kind)
{
    Expr alpha = derived_model(derived)->alpha;
    if (kind == STATEMENT_A3)
        return unbiased_domain(derived);
    return kind == STATEMENT_A2 ? holder_domain(derived, alpha) : moment_domain(derived, alpha);
}

const Domain *assumed_domain(Ledger *ledger, const Statement *statement)
{
    static const char keys[STATEMENT_A4 + 1] = {0};
    if (statement->kind < STATEMENT_A2 || statement->kind > STATEMENT_A4)
        return NULL;
    void **slot = ledger_memo(ledger, keys + statement->kind);
    if (!*slot)
        *slot = (void *)find_assumed(ledger_derived(ledger), statement->kind);
    return *slot;
}

static bool holds_everywhere(Conclusion *conclusion, Ledger *ledger, const Statement *statement,
                             const Proof *proof)
{
    const Domain *domain = assumed_domain(ledger, statement);
    if (!domain || proof->hints.count > 0 || proof->byte_count > 0 ||
        proof->premise_count != (domain->count > 0))
        return false;
    Scope scope = scope_new(ledger_model(ledger), (Region){0}, ledger_deadline(ledger));
    if (domain->count > 0 && !check_domain(&scope, *domain, proof->premises[0]))
        return false;
    if (domain->count > 0)
        conclusion_add_step(conclusion, scope.dag,
                            dag_printf(scope.dag,
                                       "Every requirement of the formulas holds everywhere, by %s.",
                                       sign_proof_methods(scope.dag, proof->premises[0])));
    conclusion->verdict = VERDICT_PROVED;
    return true;
}

static bool check_holder_gradient(Conclusion *conclusion, Ledger *ledger,
                                  const Statement *statement, const Proof *proof)
{
    if (statement->kind != STATEMENT_A2 || !holds_everywhere(conclusion, ledger, statement, proof))
        return false;
    Dag *dag = ledger_dag(ledger);
    const Quantity *objective = derived_objective(ledger_derived(ledger)),
                   *gradient = derived_gradient(ledger_derived(ledger));
    conclusion_add_step(conclusion, dag,
                        dag_printf(dag, "F = %s is finite and continuous everywhere.",
                                   expr_list_text(dag, objective->values)));
    if (objective->smooth) {
        conclusion->reason = "F is infinitely differentiable";
        conclusion_add_step(conclusion, dag,
                            "It is built from smooth functions, and has no switch or singularity.");
    } else {
        conclusion->reason =
            expr_is_one(gradient->holder)
                ? "F is differentiable and ∇F is locally Lipschitz"
                : dag_printf(dag, "F is differentiable and ∇F is locally Hölder with exponent %s",
                             expr_text(dag, gradient->holder));
        conclusion_add_step(conclusion, dag,
                            dag_printf(dag,
                                       "Off a null set its gradient is %s, which is continuous "
                                       "across every switch; so that is ∇F everywhere.",
                                       expr_list_text(dag, gradient->values)));
    }
    conclusion_add_step(conclusion, dag,
                        dag_printf(dag,
                                   "So ∇F is Hölder with exponent %s near each point, and with "
                                   "exponent α on each ball, as balls are compact.",
                                   expr_text(dag, gradient->holder)));
    return true;
}

static bool check_unbiased(Conclusion *conclusion, Ledger *ledger, const Statement *statement,
                           const Proof *proof)
{
    if (statement->kind != STATEMENT_A3 || !holds_everywhere(conclusion, ledger, statement, proof))
        return false;
    Dag *dag = ledger_dag(ledger);
    const Model *model = ledger_model(ledger);
    if (model->gradient.count > 0 || !derived_interchanges(ledger_derived(ledger))) {
        conclusion->reason = "E g equals ∇F identically";
        conclusion_add_step(
            conclusion, dag,
            dag_printf(dag, "∇F = %s everywhere, and E g − ∇F simplifies to 0 on each piece.",
                       expr_list_text(dag, derived_gradient(ledger_derived(ledger))->values)));
        return true;
    }
    conclusion->reason =
        expr_has(model->loss, HAS_RANDOM) ? "the derivative passes under E" : "g is ∇F itself";
    conclusion_add_step(conclusion, dag,
                        "Each sample's loss is continuous and, at each θ, almost surely "
                        "continuously differentiable with gradient g.");
    conclusion_add_step(
        conclusion, dag,
        "Near each θ, ‖g‖ has an integrable bound, so ∇F = E g by dominated convergence.");
    return true;
}

static bool check_bounded_moment(Conclusion *conclusion, Ledger *ledger, const Statement *statement,
                                 const Proof *proof)
{
    if (statement->kind != STATEMENT_A4 || !holds_everywhere(conclusion, ledger, statement, proof))
        return false;
    Dag *dag = ledger_dag(ledger);
    conclusion->reason = "G is finite and bounded near each point";
    conclusion_add_step(conclusion, dag,
                        "Near each θ, ‖g‖ is at most a function of the data alone, whose moment of "
                        "order 1 + α is finite by the tails of the laws.");
    if (ledger_model(ledger)->batch > 1)
        conclusion_add_step(
            conclusion, dag,
            "By convexity, the mean of a batch has at most the moment of one draw.");
    conclusion_add_step(conclusion, dag, "Balls are compact, so G is bounded on each.");
    return true;
}

const Rule rule_holder_gradient = {"holder-gradient", check_holder_gradient};
const Rule rule_unbiased = {"unbiased", check_unbiased};
const Rule rule_bounded_moment = {"locally-bounded-moment", check_bounded_moment};

static bool is_everywhere(const Domain *domain) { return domain && domain->count == 0; }

/* A moment that is finite stays so at a lower order, so bisection finds the last step. */
static Expr largest_moment_alpha(Derived *derived)
{
    Dag *dag = derived_model(derived)->dag;
    slong holds = 0, fails = ALPHA_STEPS;
    while (fails - holds > 1) {
        slong middle = (holds + fails) / 2;
        if (is_everywhere(moment_domain(derived, expr_fraction(dag, middle, ALPHA_STEPS))))
            holds = middle;
        else
            fails = middle;
    }
    return expr_fraction(dag, holds, ALPHA_STEPS);
}

void suggest_alpha(Conclusion *conclusion, Ledger *ledger, const Statement *statement)
{
    Derived *derived = ledger_derived(ledger);
    Dag *dag = ledger_dag(ledger);
    Expr alpha = NULL;
    if (statement->kind == STATEMENT_A4)
        alpha = largest_moment_alpha(derived);
    else if (statement->kind == STATEMENT_A2 &&
             is_everywhere(holder_domain(derived, expr_integer(dag, 0))))
        alpha = derived_gradient(derived)->holder;
    if (alpha && alpha->signs == SIGNS_POSITIVE)
        conclusion->reason =
            dag_printf(dag, "%s; it holds for α ≤ %s", conclusion->reason, expr_text(dag, alpha));
}
