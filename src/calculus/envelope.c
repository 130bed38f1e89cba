/* Envelopes of variables, and of nodes by their kind. */
#include "calculus/gauge.h"
#include "expr/primitive.h"
#include "law/distribution.h"

/* Selects nested deeper than this add no assumptions, so that their work is shared. */
enum { NESTING_LIMIT = 3 };

static Envelope of_all(Gauge *gauge, const Expr *items, size_t count)
{
    Envelope sum = {0};
    for (size_t i = 0; i < count; i++)
        sum = envelope_add(gauge->calculus->dag, sum, envelope_of(gauge, items[i]));
    return sum;
}

/* What the variable is, at most, in units of its standard form. */
static Envelope spread_of(Gauge *gauge, const Law *law)
{
    Dag *dag = gauge->calculus->dag;
    const Distribution *distribution = law->distribution;
    const Expr *arguments = law->arguments.items;
    if (distribution == DISTRIBUTION(GAMMA))
        return envelope_multiply(dag, envelope_of_one_plus(gauge, arguments[0]),
                                 envelope_of_reciprocal(gauge, arguments[1]));
    if (distribution->standard)
        return envelope_of(gauge, law_standard(dag, law).scale);
    Expr mean = distribution_moment(dag, distribution, arguments, 1);
    return envelope_of_one_plus(gauge, mean);
}

static Envelope of_variable(Gauge *gauge, Expr variable)
{
    Calculus *calculus = gauge->calculus;
    Dag *dag = calculus->dag;
    const Law *law = laws_find(calculus->laws, variable, NULL);
    if (!law)
        return (Envelope){.culprit = variable};
    if (law->kind == LAW_FINITE)
        return of_all(gauge, law->outcomes.items, law->outcomes.count);
    if (law->kind == LAW_MOMENTS)
        return envelope_of_size(calculus, SIZE_HEAVY, law);
    const Distribution *distribution = law->distribution;
    if (distribution->tail == TAIL_BOUNDED) {
        Support support = law_support(dag, law);
        return of_all(gauge, (Expr[]){support.lo, support.hi}, 2);
    }
    Envelope unit = distribution->tail == TAIL_POWER ? envelope_of_size(calculus, SIZE_HEAVY, law)
                                                     : envelope_of_size(calculus, SIZE_LIGHT, NULL);
    Envelope result = envelope_multiply(dag, spread_of(gauge, law), unit);
    if (!distribution->standard)
        return result;
    Expr location = law_standard(dag, law).location;
    return expr_is_zero(location) ? result
                                  : envelope_add(dag, result, envelope_of(gauge, location));
}

static Envelope of_application(Gauge *gauge, Expr e)
{
    Dag *dag = gauge->calculus->dag;
    Expr u = e->operands[0];
    if (e->primitive->shape & SHAPE_BOUNDED)
        return envelope_one(dag);
    switch (e->primitive->function) {
    case ELEMENTARY_EXP:
        return envelope_of_exp(gauge, u);
    case ELEMENTARY_SINH:
    case ELEMENTARY_COSH:
        return envelope_of_cosh(gauge, u);
    case ELEMENTARY_LOG:
        return envelope_of_log(gauge, u);
    case ELEMENTARY_ABS:
        return envelope_of(gauge, u);
    case ELEMENTARY_RELU:
    case ELEMENTARY_SOFTPLUS:
        return envelope_add(dag, envelope_one(dag), envelope_of_side(gauge, u, 1));
    default:
        return (Envelope){.culprit = e};
    }
}

static Envelope of_select(Gauge *gauge, Expr select)
{
    Calculus *calculus = gauge->calculus;
    if (gauge->nesting >= NESTING_LIMIT || gauge->mode == GAUGE_WITHOUT_TESTS)
        return of_all(gauge, select->operands + 1, 3);
    Envelope sum = {0};
    for (unsigned i = 0; i < 3; i++) {
        g_autoptr(Gauge) inner = gauge_new(
            calculus, assume(calculus, gauge->known, select->operands[0], 1U << i), gauge->mode);
        inner->nesting = gauge->nesting + 1;
        sum = envelope_add(calculus->dag, sum, envelope_of(inner, select->operands[i + 1]));
    }
    return sum;
}

static Envelope of_structure(Gauge *gauge, Expr e)
{
    Dag *dag = gauge->calculus->dag;
    if (gauge_confines(gauge, e, false))
        return envelope_one(dag);
    switch (e->kind) {
    case EXPR_VARIABLE:
        return of_variable(gauge, e);
    case EXPR_SUM:
        return envelope_add(dag, fmpq_is_zero(e->value) ? (Envelope){0} : envelope_one(dag),
                            of_all(gauge, e->operands, e->count));
    case EXPR_PRODUCT:
        return envelope_of_product(gauge, e);
    case EXPR_APPLY:
        return of_application(gauge, e);
    case EXPR_SELECT:
        return of_select(gauge, e);
    case EXPR_MAX:
        return envelope_add(dag, envelope_of_side(gauge, e, 1), envelope_of_side(gauge, e, -1));
    case EXPR_NORM:
    case EXPR_LAMBDA_MAX:
    case EXPR_SPECTRAL:
        return of_all(gauge, e->operands, e->count);
    default:
        return (Envelope){.culprit = e};
    }
}

Envelope envelope_of(Gauge *gauge, Expr e)
{
    return gauge_recall(gauge, gauge->envelopes, e, of_structure);
}

Envelope envelope_of_one_plus(Gauge *gauge, Expr e)
{
    Dag *dag = gauge->calculus->dag;
    return envelope_add(dag, envelope_one(dag), envelope_of(gauge, e));
}
