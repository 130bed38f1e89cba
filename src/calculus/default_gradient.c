/* The default g: the formal derivative of the loss as typed. Where the chain rule gives 0 · ∞, it
 * is the true derivative, and does not exist if there is none. */
#include "calculus/derived_parts.h"
#include "calculus/eigenvalue.h"
#include "calculus/pieces.h"
#include "calculus/poles.h"
#include "calculus/seam_lemmas.h"
#include "expr/transform.h"

typedef struct {
    Calculus *calculus;
    const Assumption *known;
    const Quantity *loss, *truth; /* the loss and its true gradient */
    Expr *slopes;                 /* g so far, which is right on `domain` */
    Domain domain;
} Mending;

/* Where the formula of a slope divides by zero. */
static void mend_poles(Mending *mending, Domain poles)
{
    Dag *dag = mending->calculus->dag;
    const Quantity *truth = mending->truth;
    if (truth->obstacle || !truth->continuous) {
        mending->domain = domain_join(dag, mending->domain, poles);
        return;
    }
    mending->domain = truth->domain;
    for (size_t i = 0; i < truth->values.count; i++) {
        Expr *slope = mending->slopes + i, true_slope = truth->values.items[i];
        Domain own = domain_of(dag, *slope);
        *slope = expr_has(*slope, HAS_SWITCH) ? *slope : true_slope;
        for (size_t j = own.count; j-- > 0;)
            *slope = expr_if(dag, own.items[j].value, own.items[j].signs, *slope, true_slope);
    }
}

/* Whether the loss has no derivative wherever `seam` is 0. Lipschitz terms cannot cancel an
 * infinite slope. */
static bool has_cusp_on(const Mending *mending, Expr seam)
{
    Calculus *calculus = mending->calculus;
    Dag *dag = calculus->dag;
    ExprList variables = moving_variables(dag, seam);
    ExprParts terms = expr_terms(dag, mending->loss->values.items[0]);
    g_autoptr(GPtrArray) steep = g_ptr_array_new();
    for (size_t i = 0; variables.count > 0 && i < terms.count; i++) {
        Expr term = terms.items[i];
        if (expr_depends_on(term, variables.items[0]) &&
            !quantity_is_locally_lipschitz(
                quantity_new(calculus, (ExprList){&term, 1}, mending->loss->domain)))
            array_push(steep, expr_scale(dag, terms.weights + i, term));
    }
    for (int side = -1; side <= 1; side += 2) {
        LimitKind limit = one_sided_slope(calculus, sum_of_array(dag, steep), seam, side).limit;
        if (limit == LIMIT_PLUS_INF || limit == LIMIT_MINUS_INF)
            return true;
    }
    return false;
}

/* Where the base of a root is 0, and yet the formula has a value, as sign(0) is 0. */
static void mend_root(Mending *mending, Requirement root)
{
    Calculus *calculus = mending->calculus;
    Dag *dag = calculus->dag;
    const Quantity *truth = mending->truth;
    if (truth->obstacle ||
        !domain_follows(calculus, assume_domain(calculus, NULL, mending->domain), truth->domain)) {
        mending->domain = domain_require(dag, mending->domain, root);
        return;
    }
    for (size_t i = 0; i < truth->switches.count; i++) {
        Requirement smooth = root;
        smooth.value = truth->switches.items[i].value;
        if (!pieces_vanishes_on(calculus, mending->known, root.value, smooth.value))
            smooth.value = expr_if(dag, root.value, SIGNS_ZERO, smooth.value, expr_integer(dag, 1));
        else if (has_cusp_on(mending, smooth.value))
            smooth.failure = FAILURE_UNDEFINED;
        if (!domain_follows(calculus, mending->known, (Domain){&smooth, 1}))
            mending->domain = domain_require(dag, mending->domain, smooth);
    }
    const Assumption *known = assume_domain(calculus, NULL, mending->domain);
    for (size_t i = 0; i < truth->values.count; i++) {
        Expr *slope = mending->slopes + i, true_slope = truth->values.items[i];
        if (!pieces_vanishes_on(calculus, known, expr_sub(dag, *slope, true_slope), root.value))
            *slope = expr_if(dag, root.value, SIGNS_ZERO, true_slope, *slope);
    }
}

/* Those of the requirements that may fail where `known` holds and the poles are avoided. */
static Domain open_roots(const Mending *mending, Domain roots, Domain poles)
{
    Calculus *calculus = mending->calculus;
    const Assumption *known = assume_domain(calculus, mending->known, poles);
    Domain open = {0};
    for (size_t i = 0; i < roots.count; i++) {
        if (!domain_follows(calculus, known, (Domain){roots.items + i, 1}))
            open = domain_require(calculus->dag, open, roots.items[i]);
    }
    return open;
}

/* The chain rule has no convention for a mean over infinitely many outcomes. */
static bool has_moving_integral(Calculus *calculus, Expr typed)
{
    g_autoptr(GPtrArray) means = expectations_in((ExprList){&typed, 1});
    for (guint i = 0; i < means->len; i++) {
        Expr mean = means->pdata[i];
        if (varies(mean) && !calculus_is_finitely_valued(calculus, mean->operands[0]))
            return true;
    }
    return false;
}

const Quantity *default_gradient(Calculus *calculus, const Quantity *loss, Expr typed)
{
    Dag *dag = calculus->dag;
    if (loss->obstacle)
        return loss;
    if (!loss->smooth && has_moving_integral(calculus, typed))
        return quantity_off_its_switches(calculus, quantity_derivative(calculus, loss, false));
    Expr f = with_eigenvalues_written_out(dag, loss->values.items[0]);
    ExprList slopes = {NULL, calculus->parameters.count};
    Mending mending = {.calculus = calculus,
                       .known = assume_domain(calculus, NULL, loss->domain),
                       .loss = loss,
                       .slopes = DAG_NEW(dag, Expr, slopes.count),
                       .domain = loss->domain};
    slopes.items = mending.slopes;
    Domain poles = {0};
    for (size_t i = 0; i < slopes.count; i++) {
        mending.slopes[i] = expr_derivative(dag, f, calculus->parameters.items[i]);
        if (slopes.items[i]->kind == EXPR_FAILED)
            return quantity_obstacle(dag, "the gradient of the loss could not be derived",
                                     loss->domain);
        poles = domain_join(dag, poles, domain_of(dag, slopes.items[i]));
    }
    poles = domain_settle(calculus, mending.known, poles);
    Domain roots = open_roots(&mending, domain_of_roots(dag, f), poles);
    if (poles.count > 0 || roots.count > 0)
        mending.truth = quantity_derivative(calculus, loss, false);
    if (poles.count > 0)
        mend_poles(&mending, poles);
    size_t settled = mending.domain.count;
    for (size_t i = 0; i < roots.count; i++)
        mend_root(&mending, roots.items[i]);
    Domain domain = domain_join(dag, mending.domain, domain_of_powers(dag, calculus->laws, f));
    return quantity_new(calculus, slopes,
                        domain.count > settled ? domain_settle(calculus, NULL, domain) : domain);
}
