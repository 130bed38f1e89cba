#include "calculus/conditional.h"
#include "algebra/normal.h"
#include "calculus/convergence.h"
#include "calculus/pieces.h"
#include "calculus/requirement.h"
#include "calculus/terms.h"
#include "calculus/zeros.h"
#include "expr/primitive.h"
#include "expr/transform.h"
#include "law/distribution.h"

enum {
    CENTRED_DEGREE_LIMIT = 16,   /* of a polynomial that is expanded about the mean */
    JOINT_OUTCOMES_LIMIT = 1024, /* that are written out */
    SHORT_SUM = 8,               /* so few outcomes are shorter than an expansion above degree 2 */
    CONSTANTS_LIMIT = 16,        /* means left to quadrature, in place of one with the parameters */
    BRANCHES_LIMIT = 4,          /* selects whose branches are averaged apart */
};

/* Their product, and 0 where the probability is: a null outcome may have a pole that cancels it. */
static Expr weighted_outcome(Calculus *calculus, Expr probability, Expr value)
{
    Dag *dag = calculus->dag;
    Expr product = expr_mul(dag, probability, value);
    return expr_has(probability, HAS_RANDOM) && expr_has(value, HAS_SINGULARITY) &&
                   !is_almost_surely_nonzero(calculus, NULL, probability)
               ? expr_if(dag, probability, SIGNS_NONZERO, product, expr_integer(dag, 0))
               : product;
}

static Expr over_outcomes(Calculus *calculus, Expr e, const Law *law)
{
    Dag *dag = calculus->dag;
    size_t count = law->probabilities.count;
    g_autofree Expr *values = g_new(Expr, count);
    for (size_t i = 0; i < count; i++)
        values[i] = weighted_outcome(calculus, law->probabilities.items[i],
                                     expr_substitute(dag, e, law->variables, law_outcome(law, i)));
    return expr_sum(dag, values, NULL, count);
}

/* E Z^order, or NULL if it is not known to be finite. One that is not given stays a mean. */
static Expr raw_moment(Calculus *calculus, const Assumption *known, const Law *law, ulong order)
{
    Dag *dag = calculus->dag;
    Expr power = expr_power_si(dag, law->variables.items[0], (slong)order);
    if (order == 0)
        return power;
    if (law->kind == LAW_FINITE)
        return over_outcomes(calculus, power, law);
    if (law->kind == LAW_NAMED)
        return generated_mean(calculus, known, power, law);
    if (order >= law->moments.count)
        return NULL;
    return law->moments.items[order] ? law->moments.items[order] : expr_expect(dag, power);
}

/* Sets moments[k] to E (Z - E Z)^k. It expands in symbols for the arguments, which may be long. */
static bool central_moments(Expr *moments, Calculus *calculus, const Assumption *known,
                            const Law *law, ulong degree)
{
    Dag *dag = calculus->dag;
    Expr symbols[2], raw[CENTRED_DEGREE_LIMIT + 1];
    for (size_t i = 0; i < law->arguments.count; i++) {
        Expr argument = law->arguments.items[i];
        symbols[i] = expr_is_rational(argument)
                         ? argument
                         : calculus_symbol(calculus, "argument", i, argument->signs);
    }
    for (ulong k = 0; k <= degree; k++) {
        raw[k] = raw_moment(calculus, known, law, k);
        if (!raw[k] || expr_has(raw[k], HAS_EXPECT))
            return false;
        if (law->kind == LAW_NAMED)
            raw[k] = distribution_moment(dag, law->distribution, symbols, k);
        Expr sum = expr_integer(dag, 0);
        LOCAL_FMPQ(ways);
        for (ulong i = 0; i <= k; i++) {
            fmpz_bin_uiui(fmpq_numref(ways), k, i);
            Expr shift =
                i == k ? raw[0] : expr_power_si(dag, expr_neg(dag, raw[1]), (slong)(k - i));
            sum = expr_add(dag, sum, expr_scale(dag, ways, expr_mul(dag, raw[i], shift)));
        }
        sum = expr_is_rational(sum) ? sum : algebra_factor(dag, sum);
        moments[k] =
            expr_substitute(dag, sum, (ExprList){symbols, law->arguments.count}, law->arguments);
    }
    return true;
}

/* Expanding about the mean keeps squares: E (x - Z)^2 is (x - E Z)^2 + Var Z. */
static Expr centred_mean(Calculus *calculus, const Assumption *known, Expr e, const Law *law,
                         ulong degree)
{
    Dag *dag = calculus->dag;
    Expr z = law->variables.items[0], c[CENTRED_DEGREE_LIMIT + 1],
         moments[CENTRED_DEGREE_LIMIT + 1];
    if (!terms_polynomial(c, dag, e, z, degree))
        return NULL;
    while (degree > 0 && expr_is_zero(c[degree]))
        degree--;
    if (!central_moments(moments, calculus, known, law, MAX(degree, 1)))
        return NULL;
    Expr mean = raw_moment(calculus, known, law, 1);
    Expr deviation = calculus_symbol(calculus, "deviation", 0, SIGNS_ANY);
    if (!expr_is_zero(mean) &&
        !terms_polynomial(c, dag, expr_replace(dag, e, z, expr_add(dag, mean, deviation)),
                          deviation, degree))
        return NULL;
    return expr_dot(dag, c, moments, degree + 1);
}

/* Whether `e` uses a law besides `law`; with `unless_few`, one that is not written out. */
static bool uses_another(Calculus *calculus, Expr e, const Law *law, bool unless_few)
{
    for (size_t i = 0; i < calculus->laws.count; i++) {
        const Law *other = calculus->laws.items + i;
        bool is_excused = unless_few && other->kind == LAW_FINITE &&
                          calculus_is_finitely_valued(calculus, other->variables.items[0]);
        if (other != law && !is_excused && calculus_uses(calculus, e, other))
            return true;
    }
    return false;
}

static Expr kernel_mean(Calculus *calculus, const Assumption *known, Expr kernel, const Law *law)
{
    Dag *dag = calculus->dag;
    if (expr_is_one(kernel))
        return kernel;
    if (law->kind == LAW_NAMED)
        return generated_mean(calculus, known, kernel, law);
    if (law->kind == LAW_FINITE)
        return uses_another(calculus, kernel, law, false) ? NULL
                                                          : over_outcomes(calculus, kernel, law);
    KernelParts parts = kernel_parts(dag, kernel, law->variables.items[0]);
    ulong order;
    bool is_power =
        expr_is_one(parts.rest) && expr_is_zero(parts.linear) && expr_is_zero(parts.quadratic);
    return is_power && is_natural(&order, parts.power->value, UINT32_MAX)
               ? raw_moment(calculus, known, law, order)
               : NULL;
}

/* For a kernel in the law's variable alone: a constant, which is 0 if the kernel is odd about the
 * centre of a symmetric law, and else is left to quadrature. NULL unless it converges. */
static Expr constant_mean(Calculus *calculus, Expr kernel, const Law *law)
{
    Dag *dag = calculus->dag;
    if (varies(kernel) || calculus_sole_law(calculus, (ExprList){&kernel, 1}) != law)
        return NULL;
    g_autoptr(Gauge) gauge = gauge_new(calculus, NULL, GAUGE_PLAIN);
    if (!is_integrable(gauge, kernel) || !domain_follows(calculus, NULL, domain_of(dag, kernel)))
        return NULL;
    Expr z = law->variables.items[0], centre = law_centre(dag, law);
    Expr mirrored =
        centre ? expr_replace(dag, kernel, z, expr_sub(dag, expr_add(dag, centre, centre), z))
               : NULL;
    return mirrored && expr_is_zero(expr_add(dag, kernel, mirrored)) ? expr_integer(dag, 0)
                                                                     : expr_expect(dag, kernel);
}

/* With `leaves_constants`, a kernel need have no closed form if it is free of the parameters. */
static Expr termwise_mean(Calculus *calculus, const Assumption *known, Expr e, const Law *law,
                          bool leaves_constants)
{
    Dag *dag = calculus->dag;
    Terms terms;
    if (!terms_in(&terms, dag, e, law->variables.items[0]))
        return NULL;
    g_autoptr(GPtrArray) means = g_ptr_array_new();
    for (size_t i = 0, constants = 0; i < terms.count; i++) {
        Expr kernel = terms.items[i].kernel, mean = kernel_mean(calculus, known, kernel, law);
        if (!mean && leaves_constants && constants++ < CONSTANTS_LIMIT)
            mean = constant_mean(calculus, kernel, law);
        if (!mean)
            return NULL;
        array_push(means, expr_mul(dag, terms.items[i].coefficient, mean));
    }
    return sum_of_array(dag, means);
}

/* Whether writing out every finite law that `e` uses gives at most `limit` terms, or this one is
 * the only one. */
static bool has_few_outcomes(Calculus *calculus, Expr e, const Law *law, size_t limit)
{
    size_t count = 1;
    for (size_t i = 0; i < calculus->laws.count && count <= limit; i++) {
        const Law *other = calculus->laws.items + i;
        if (other->kind == LAW_FINITE && calculus_uses(calculus, e, other))
            count *= other->probabilities.count;
    }
    return count <= limit || !uses_another(calculus, e, law, false);
}

static Expr finite_mean(Calculus *calculus, const Assumption *known, Expr e, const Law *law)
{
    bool is_few = has_few_outcomes(calculus, e, law, JOINT_OUTCOMES_LIMIT);
    ulong degree = has_few_outcomes(calculus, e, law, SHORT_SUM) ? 2 : CENTRED_DEGREE_LIMIT;
    bool is_plain = law->variables.count == 1 && !expr_has(law->probabilities.items[0], HAS_RANDOM);
    Expr mean = is_plain ? centred_mean(calculus, known, e, law, degree) : NULL;
    if (mean || is_few)
        return mean ? mean : over_outcomes(calculus, e, law);
    return law->variables.count == 1 ? termwise_mean(calculus, known, e, law, false) : NULL;
}

/* Of a test that is free of the law, and on which `e` switches between functions of it. */
static Expr mean_by_branches(Calculus *calculus, const Assumption *known, Expr e, const Law *law,
                             bool eager)
{
    Dag *dag = calculus->dag;
    g_autoptr(GPtrArray) nodes = expr_nodes((ExprList){&e, 1}, NULL);
    ExprList defined = pieces_tests(dag, e); /* one inside a branch need not be, outside it */
    Expr test = NULL;
    size_t count = 0;
    for (guint i = 0; i < nodes->len; i++) {
        Expr node = nodes->pdata[i];
        if (node->kind == EXPR_SELECT && calculus_uses(calculus, node, law) &&
            !calculus_uses(calculus, node->operands[0], law) &&
            expr_list_contains(defined, node->operands[0])) {
            test = node->operands[0];
            count++;
        }
    }
    if (!test || count > BRANCHES_LIMIT)
        return NULL;
    Expr means[3];
    for (unsigned i = 0; i < 3; i++) {
        Expr piece = pieces_take(dag, e, test, 1U << i);
        if (piece == e)
            return NULL;
        means[i] = calculus_uses(calculus, piece, law)
                       ? conditional_mean(calculus, assume(calculus, known, test, 1U << i), piece,
                                          law, eager)
                       : piece;
        if (!means[i])
            return NULL;
    }
    return expr_select(dag, test, means[0], means[1], means[2]);
}

bool has_opaque_factor(Calculus *calculus, Expr e, const Law *law)
{
    ExprParts factors = expr_factors(calculus->dag, e);
    for (size_t i = 0; i < factors.count; i++) {
        const Primitive *primitive = factors.items[i]->primitive;
        bool is_opaque =
            primitive &&
            (primitive->domain != SIGNS_ANY || primitive == PRIMITIVE(SOFTPLUS) ||
             (primitive->shape & SHAPE_BOUNDED && !(primitive->shape & SHAPE_PERIODIC)));
        if (is_opaque && !expr_has(factors.items[i], HAS_SWITCH) &&
            calculus_uses(calculus, factors.items[i], law))
            return true;
    }
    return false;
}

Expr conditional_mean(Calculus *calculus, const Assumption *known, Expr e, const Law *law,
                      bool eager)
{
    if (law->kind == LAW_TABLE || (law->kind != LAW_FINITE && has_opaque_factor(calculus, e, law)))
        return NULL;
    Expr mean = law->kind == LAW_FINITE
                    ? finite_mean(calculus, known, e, law)
                    : centred_mean(calculus, known, e, law, CENTRED_DEGREE_LIMIT);
    if (!mean && law->kind != LAW_FINITE)
        mean = termwise_mean(calculus, known, e, law, false);
    if (!mean && law_has_density(law) && (eager || law->distribution != DISTRIBUTION(STUDENT))) {
        bool split_slopes =
            !uses_another(calculus, e, law, true) && (eager || expr_has(e, HAS_SWITCH));
        mean = piecewise_mean(calculus, known, e, law, split_slopes);
    }
    if (!mean && expr_has(e, HAS_SWITCH))
        mean = mean_by_branches(calculus, known, e, law, eager);
    return mean && expr_is_valid(mean) ? mean : NULL;
}

Expr separated_mean(Calculus *calculus, const Assumption *known, Expr e, const Law *law)
{
    Dag *dag = calculus->dag;
    if (law->kind != LAW_NAMED)
        return NULL;
    /* Logarithms and moving powers of Z are powers and exponentials of its logarithm. */
    Law exponential;
    Expr value = law->distribution->tail == TAIL_EXPONENTIAL
                     ? NULL
                     : law_in_logarithms(&exponential, dag, law);
    Expr mean =
        value ? termwise_mean(calculus, known, expr_replace(dag, e, law->variables.items[0], value),
                              &exponential, false)
              : NULL;
    mean = mean ? mean : termwise_mean(calculus, known, e, law, true);
    return mean && expr_is_valid(mean) ? mean : NULL;
}
