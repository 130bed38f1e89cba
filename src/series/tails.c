/* Which moments a function of the random variables has, and whether it can be 0. */
#include "algebra/normal.h"
#include "expr/primitive.h"
#include "expr/transform.h"
#include "law/distribution.h"
#include "series/limit.h"

/* Any positive weight is right for a variable with every moment, and so is any fraction of a weight
 * for its logarithm. One over this is used. */
enum { LIGHT = 1 << 16 };

Expr weight_max(Expr a, Expr b)
{
    return !a || !b ? NULL : fmpq_cmp(a->value, b->value) < 0 ? b : a;
}

bool weight_is_integrable(Expr weight) { return weight && fmpq_cmp_ui(weight->value, 1) < 0; }

Expr weight_of_logarithm(Expander *expander, Expr weight)
{
    return weight ? expr_mul(expander->dag, weight, expr_fraction(expander->dag, 1, LIGHT)) : NULL;
}

static Expr greatest_weight(Expander *expander, ExprList items)
{
    Expr weight = expander->zero;
    for (size_t i = 0; weight && i < items.count; i++)
        if (items.items[i])
            weight = weight_max(weight, tail_weight(expander, items.items[i]));
    return weight;
}

bool has_few_outcomes(Expander *expander, ExprList items)
{
    ExprList variables = expr_free_variables(expander->dag, items);
    for (size_t i = 0; i < variables.count; i++) {
        if (variables.items[i]->role != ROLE_RANDOM)
            continue;
        const Law *law = laws_find(expander->laws, variables.items[i], NULL);
        if (!law || !(law->kind == LAW_TABLE ||
                      (law->kind == LAW_FINITE && has_few_outcomes(expander, law->outcomes))))
            return false;
    }
    return true;
}

/* Then whatever is a function of it is bounded. */
static bool takes_few_values(Expander *expander, Expr e)
{
    return !expr_has(e, HAS_SYMBOL) && has_few_outcomes(expander, (ExprList){&e, 1});
}

/* Of an unbounded variable whose arguments take few values. */
static Expr weight_of_tail(Expander *expander, const Distribution *distribution,
                           const Expr *arguments)
{
    Dag *dag = expander->dag;
    if (distribution->tail != TAIL_POWER)
        return expr_fraction(dag, 1, LIGHT);
    return expr_power_si(dag, distribution->tail_index(dag, arguments), -1);
}

static Expr weight_of_named(Expander *expander, const Law *law)
{
    Dag *dag = expander->dag;
    const Distribution *distribution = law->distribution;
    const Expr *arguments = law->arguments.items;
    if (distribution->tail == TAIL_BOUNDED) {
        Support support = distribution->support(dag, arguments);
        return greatest_weight(expander, (ExprList){(Expr[]){support.lo, support.hi}, 2});
    }
    if (has_few_outcomes(expander, law->arguments) ||
        (distribution->tail == TAIL_FACTORIAL &&
         greatest_weight(expander, law->arguments) == expander->zero))
        return weight_of_tail(expander, distribution, arguments);
    if (!distribution->standard)
        return NULL;
    StandardForm form = distribution->standard(dag, arguments);
    Expr scale = tail_weight(expander, form.scale);
    if (!scale)
        return NULL;
    for (size_t i = 0; i < distribution->arity; i++)
        if (expr_has(form.arguments[i], HAS_RANDOM))
            return NULL;
    Expr spread = expr_add(dag, scale, weight_of_tail(expander, distribution, form.arguments));
    return expr_is_rational(spread) ? weight_max(spread, tail_weight(expander, form.location))
                                    : NULL;
}

static Expr weight_of_variable(Expander *expander, Expr variable)
{
    const Law *law = laws_find(expander->laws, variable, NULL);
    if (!law)
        return NULL;
    switch (law->kind) {
    case LAW_TABLE:
        return expander->zero;
    case LAW_FINITE:
        return greatest_weight(expander, law->outcomes);
    case LAW_NAMED:
        return weight_of_named(expander, law);
    default:
        return expr_power_si(expander->dag,
                             expr_integer(expander->dag, (slong)law->moments.count - 1), -1);
    }
}

/* Whether `e` is at least a positive constant. */
static bool is_away_from_zero(Dag *dag, Expr e)
{
    return expr_is_application(e, PRIMITIVE(COSH)) ||
           (e->kind == EXPR_SUM && fmpq_sgn(e->value) > 0 &&
            signs_within(expr_sub(dag, e, expr_rational(dag, e->value))->signs, SIGNS_NONNEGATIVE));
}

static Expr weight_of_product(Expander *expander, Expr e)
{
    Dag *dag = expander->dag;
    Expr sum = expander->zero;
    for (size_t i = 0; i < e->count; i++) {
        Expr base = e->operands[i];
        if (!expr_has(base, HAS_RANDOM))
            continue;
        if (fmpq_sgn(&e->weights[i]) < 0) {
            if (!is_away_from_zero(dag, base) && !takes_few_values(expander, base))
                return NULL;
            continue;
        }
        Expr weight = tail_weight(expander, base);
        if (!weight)
            return NULL;
        sum = expr_add(dag, sum, expr_scale(dag, &e->weights[i], weight));
    }
    return sum;
}

static Expr weight_of_application(Expander *expander, Expr e)
{
    Expr u = e->operands[0];
    if (e->primitive->shape & SHAPE_BOUNDED ||
        (e->primitive == PRIMITIVE(EXP) && signs_within(u->signs, SIGNS_NONPOSITIVE)))
        return expander->zero;
    Expr weight = tail_weight(expander, u);
    if (e->primitive->pieces || e->primitive == PRIMITIVE(SOFTPLUS))
        return weight;
    if (e->primitive == PRIMITIVE(LOG) && is_away_from_zero(expander->dag, u))
        return weight_of_logarithm(expander, weight);
    bool is_bounded = e->primitive->domain == SIGNS_ANY ? weight == expander->zero
                                                        : takes_few_values(expander, u);
    return is_bounded ? expander->zero : NULL;
}

static Expr weight_of_node(Expander *expander, Expr e)
{
    switch (e->kind) {
    case EXPR_VARIABLE:
        return weight_of_variable(expander, e);
    case EXPR_PRODUCT:
        return weight_of_product(expander, e);
    case EXPR_APPLY:
        return weight_of_application(expander, e);
    case EXPR_SELECT:
        return greatest_weight(expander, (ExprList){e->operands + 1, e->count - 1});
    default:
        return greatest_weight(expander, (ExprList){e->operands, e->count});
    }
}

static const void *compute_weight(Expander *expander, Expr e)
{
    Expr weight = weight_of_node(expander, e);
    return weight && expr_is_rational(weight) ? weight : NULL;
}

Expr tail_weight(Expander *expander, Expr e)
{
    return expr_is_valid(e) && !expr_has(e, HAS_RANDOM)
               ? expander->zero
               : expander_recall(expander, MEMO_WEIGHT, e, compute_weight);
}

/* Given all the other variables, the last has a density; and a polynomial has few roots. */
static bool is_nonzero_polynomial(Expander *expander, Expr e)
{
    ExprList variables = expr_free_variables(expander->dag, (ExprList){&e, 1});
    const Law *last = NULL;
    for (size_t i = 0; i < variables.count; i++) {
        const Law *law = variables.items[i]->role == ROLE_RANDOM
                             ? laws_find(expander->laws, variables.items[i], NULL)
                             : NULL;
        last = law && (!last || law > last) ? law : last;
    }
    if (!last || !law_has_density(last))
        return false;
    ExprList coefficients = algebra_coefficients(expander->dag, e, last->variables.items[0]);
    for (size_t i = coefficients.count; i-- > 0;)
        if (avoids_zero(expander, coefficients.items[i]))
            return true;
    return false;
}

bool avoids_zero(Expander *expander, Expr e)
{
    if (!expr_is_valid(e) || !expander_spend(expander, 1 + e->count))
        return false;
    if (!(e->signs & SIGNS_ZERO))
        return true;
    if (!expr_has(e, HAS_VARIABLE))
        return !(coefficient_signs(expander, e) & SIGNS_ZERO);
    if (e->kind == EXPR_PRODUCT || e->kind == EXPR_NORM ||
        (e->kind == EXPR_SUM && e->count == 1 && fmpq_is_zero(e->value))) {
        size_t nonzero = 0;
        for (size_t i = 0; i < e->count; i++)
            nonzero += avoids_zero(expander, e->operands[i]);
        return e->kind == EXPR_NORM ? nonzero > 0 : nonzero == e->count;
    }
    if (e->kind == EXPR_APPLY)
        return !((e->primitive->signs[0] | e->primitive->signs[2]) & SIGNS_ZERO) &&
               avoids_zero(expander, e->operands[0]);
    return is_nonzero_polynomial(expander, e);
}
