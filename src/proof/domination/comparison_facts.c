/* The inequalities that each kind of node brings with it. */
#include "proof/domination/comparison_store.h"

#include "expr/primitive.h"
#include "proof/domination/constant.h"
#include "proof/domination/outcomes.h"
#include "proof/domination/terms.h"

enum { PRECISION = 64 };

/* The powers that are compared with an exponential; the linear program interpolates. */
static const slong compared_powers[] = {1, 2, 4, 16};

static Dag *dag_of(const Comparisons *store) { return cell_scope(store->cell)->dag; }

/* |small| <= factor |large|. */
static void note(Comparisons *store, Expr small, Expr factor, Expr large)
{
    comparisons_add(store, small, large, majorant_constant(dag_of(store), factor));
}

static Expr lower_end(const Comparisons *store, Expr e)
{
    return constant_from_arf(dag_of(store), cell_range(store->cell, e)->lo, ROUND_DOWN);
}

static Expr upper_end(const Comparisons *store, Expr e)
{
    return constant_from_arf(dag_of(store), cell_range(store->cell, e)->hi, ROUND_UP);
}

static void describe_range(Comparisons *store, Expr e)
{
    Dag *dag = dag_of(store);
    Expr one = expr_integer(dag, 1);
    LOCAL_INTERVAL(size);
    interval_apply(&size, ELEMENTARY_ABS, cell_range(store->cell, e), PRECISION);
    note(store, e, constant_from_arf(dag, size.hi, ROUND_UP), one);
    if (arf_sgn(size.lo) > 0)
        note(store, one, expr_div(dag, one, constant_from_arf(dag, size.lo, ROUND_DOWN)), e);
}

/* Let S >= s, and let its other terms together be at least -r <= 0. Then a term t >= 0 is at most
 * S + r, which is at most (1 + r/s) S if r = 0 or s > 0. */
static void describe_sum(Comparisons *store, Expr sum)
{
    if (sum->kind != EXPR_SUM)
        return;
    Dag *dag = dag_of(store);
    Expr zero = expr_integer(dag, 0), factor = expr_integer(dag, 1);
    Expr deficit = expr_neg(dag, expr_rational(dag, sum->value));
    for (size_t i = 0; i < sum->count && expr_is_rational(deficit); i++) {
        Expr term = expr_scale(dag, sum->weights + i, sum->operands[i]);
        deficit = expr_add(dag, deficit, constant_max(expr_neg(dag, lower_end(store, term)), zero));
    }
    Expr least = lower_end(store, sum);
    if (!expr_is_rational(deficit))
        return;
    if (deficit->signs == SIGNS_POSITIVE) {
        if (!constant_is_less(zero, least))
            return;
        factor = expr_add(dag, factor, expr_div(dag, deficit, least));
    }
    for (size_t i = 0; i < sum->count; i++) {
        Expr term = expr_scale(dag, sum->weights + i, sum->operands[i]);
        if (expr_has(term, HAS_VARIABLE) && cell_has_signs(store->cell, term, SIGNS_NONNEGATIVE))
            note(store, term, factor, sum);
    }
}

/* |a| <= (1 + |a - b|/s) |b| where |b| >= s > 0, for a sum with and without its constant term. */
static void describe_shift(Comparisons *store, Expr sum)
{
    Dag *dag = dag_of(store);
    Expr constant = expr_rational(dag, sum->value);
    Expr sides[] = {sum, expr_sub(dag, sum, constant)};
    for (size_t i = 0; i < 2 && !expr_is_zero(constant); i++) {
        Expr least = lower_end(store, cell_abs(store->cell, sides[i]));
        if (least->signs == SIGNS_POSITIVE)
            note(store, sides[1 - i],
                 expr_add(dag, expr_integer(dag, 1), expr_div(dag, expr_abs(dag, constant), least)),
                 sides[i]);
    }
}

/* The least power of `base` in a term of `sum`; 1 unless every term has one. */
static Expr common_power(Dag *dag, Expr sum, Expr base)
{
    const fmpq *least = NULL;
    for (size_t i = 0; i < sum->count; i++) {
        ExprParts factors = expr_factors(dag, sum->operands[i]);
        size_t j = 0;
        while (j < factors.count && factors.items[j] != base)
            j++;
        if (j == factors.count)
            return expr_integer(dag, 1);
        least = !least || fmpq_cmp(factors.weights + j, least) < 0 ? factors.weights + j : least;
    }
    return expr_power(dag, base, least);
}

/* a b + a c = a (b + c). */
static void describe_common_factor(Comparisons *store, Expr sum)
{
    Dag *dag = dag_of(store);
    Expr one = expr_integer(dag, 1), common = one;
    ExprParts first = expr_factors(dag, sum->operands[0]);
    for (size_t j = 0; fmpq_is_zero(sum->value) && j < first.count; j++)
        common = expr_mul(dag, common, common_power(dag, sum, first.items[j]));
    if (common == one)
        return;
    g_autofree Expr *rests = g_new(Expr, sum->count);
    for (size_t i = 0; i < sum->count; i++)
        rests[i] = expr_div(dag, sum->operands[i], common);
    Expr rest = expr_sum(dag, rests, sum->weights, sum->count);
    note(store, sum, one, expr_mul(dag, common, rest));
    note(store, expr_mul(dag, common, rest), one, sum);
    comparisons_describe(store, rest);
}

/* |u|^k <= (k/e)^k exp|u| <= (3k/8)^k exp|u|, where `exponential` is exp|u|. */
static void describe_powers(Comparisons *store, Expr u, Expr exponential)
{
    Dag *dag = dag_of(store);
    for (size_t i = 0; i < G_N_ELEMENTS(compared_powers); i++) {
        slong k = compared_powers[i];
        note(store, expr_power_si(dag, u, k), expr_power_si(dag, expr_fraction(dag, 3 * k, 8), k),
             exponential);
    }
}

static void describe_exponential(Comparisons *store, Expr node)
{
    Dag *dag = dag_of(store);
    Expr u = node->operands[0];
    if (cell_has_signs(store->cell, u, SIGNS_NONNEGATIVE))
        describe_powers(store, u, node);
    else if (cell_has_signs(store->cell, u, SIGNS_NONPOSITIVE))
        describe_powers(store, u, expr_exp(dag, expr_neg(dag, u)));
}

/* exp|log u| is u or 1/u. */
static void describe_logarithm(Comparisons *store, Expr node)
{
    Dag *dag = dag_of(store);
    Expr u = node->operands[0];
    if (cell_has_signs(store->cell, node, SIGNS_NONNEGATIVE))
        describe_powers(store, node, u);
    else if (cell_has_signs(store->cell, node, SIGNS_NONPOSITIVE))
        describe_powers(store, node, expr_power_si(dag, u, -1));
}

/* sigmoid(u) <= softplus(u) <= exp(u) = (1 + exp(u)) sigmoid(u). */
static void describe_sigmoid(Comparisons *store, Expr node)
{
    Dag *dag = dag_of(store);
    Expr one = expr_integer(dag, 1), exponential = expr_exp(dag, node->operands[0]);
    note(store, node, one, exponential);
    note(store, exponential, expr_add(dag, one, upper_end(store, exponential)), node);
    comparisons_describe(store, exponential);
}

/* softplus(u) is the logarithm of 1/sigmoid(-u), and lies between u and max(u, 0) + 7/10. */
static void describe_softplus(Comparisons *store, Expr node)
{
    Dag *dag = dag_of(store);
    Expr u = node->operands[0], one = expr_integer(dag, 1);
    describe_sigmoid(store, node);
    note(store, expr_apply(dag, PRIMITIVE(SIGMOID), u), one, node);
    Expr complement = expr_apply(dag, PRIMITIVE(SIGMOID), expr_neg(dag, u));
    describe_powers(store, node, expr_power_si(dag, complement, -1));
    comparisons_describe(store, complement);
    if (cell_has_signs(store->cell, u, SIGNS_NONNEGATIVE))
        note(store, u, one, node);
    Expr least = lower_end(store, u);
    if (least->signs == SIGNS_POSITIVE)
        note(store, node, expr_add(dag, one, expr_div(dag, expr_fraction(dag, 7, 10), least)), u);
}

/* exp(-|u|)/4 <= b <= exp(-|u|) for b = sigmoid(u) sigmoid(-u). The next three derivatives are
 * b (1 - 2 sigmoid), b (1 - 6 b) and b (1 - 2 sigmoid) (1 - 12 b), and 0 < b <= 1/4. */
static void describe_bell(Comparisons *store, Expr node)
{
    Dag *dag = dag_of(store);
    Expr u = node->operands[0];
    Expr decay = expr_exp(dag, expr_neg(dag, cell_abs(store->cell, u)));
    Expr factor = expr_integer(dag, expr_is_application(node, PRIMITIVE(SIGMOID_4)) ? 2 : 1);
    note(store, node, factor, decay);
    note(store, node, factor, expr_apply(dag, PRIMITIVE(SIGMOID), u));
    note(store, node, factor, expr_apply(dag, PRIMITIVE(SIGMOID), expr_neg(dag, u)));
    if (expr_is_application(node, PRIMITIVE(SIGMOID_1)))
        note(store, decay, expr_integer(dag, 4), node);
    comparisons_describe(store, decay);
}

/* Mills' ratio. For T = 1 + erf(u) = erfc(-u) and all u, exp(-u^2) <= sqrt(pi) (1 + |u|) T; and for
 * u <= 0, T <= exp(-u^2) and sqrt(pi) |u| T <= exp(-u^2). Here 7/4 < sqrt(pi) < 9/5. */
static void describe_normal_tail(Comparisons *store, Expr sum)
{
    Dag *dag = dag_of(store);
    Expr u = normal_tail_argument(sum), one = expr_integer(dag, 1);
    if (!u)
        return;
    if (fmpq_sgn(sum->weights) != fmpq_sgn(sum->value))
        u = expr_neg(dag, u);
    Expr tail = expr_div(dag, sum, expr_rational(dag, sum->value)), size = cell_abs(store->cell, u);
    Expr density = expr_exp(dag, expr_neg(dag, expr_power_si(dag, u, 2)));
    note(store, density, expr_fraction(dag, 9, 5), expr_mul(dag, expr_add(dag, one, size), tail));
    if (!cell_has_signs(store->cell, u, SIGNS_NONPOSITIVE))
        return;
    note(store, tail, one, density);
    note(store, expr_mul(dag, size, tail), expr_fraction(dag, 4, 7), density);
}

static void describe_application(Comparisons *store, Expr node)
{
    Dag *dag = dag_of(store);
    switch (node->primitive->function) {
    case ELEMENTARY_EXP:
        describe_exponential(store, node);
        break;
    case ELEMENTARY_LOG:
        describe_logarithm(store, node);
        break;
    case ELEMENTARY_SIGMOID:
        describe_sigmoid(store, node);
        break;
    case ELEMENTARY_SOFTPLUS:
        describe_softplus(store, node);
        break;
    case ELEMENTARY_SIN:
    case ELEMENTARY_TANH:
    case ELEMENTARY_ATAN:
    case ELEMENTARY_RELU:
        note(store, node, expr_integer(dag, 1), node->operands[0]);
        break;
    case ELEMENTARY_SIGMOID_1:
    case ELEMENTARY_SIGMOID_2:
    case ELEMENTARY_SIGMOID_3:
    case ELEMENTARY_SIGMOID_4:
        describe_bell(store, node);
        break;
    default:
        break;
    }
}

/* A select is at least s in size wherever its test is not 0, if both outer branches are; and
 * wherever relu of its test is not 0, if the last branch is. */
static void describe_select(Comparisons *store, Expr select)
{
    Dag *dag = dag_of(store);
    Expr test = select->operands[0];
    Expr above = lower_end(store, cell_abs(store->cell, select->operands[3]));
    Expr below = lower_end(store, cell_abs(store->cell, select->operands[1]));
    if (above->signs != SIGNS_POSITIVE)
        return;
    Expr factor = expr_power_si(dag, above, -1);
    if (below->signs == SIGNS_POSITIVE)
        factor = constant_max(factor, expr_power_si(dag, below, -1));
    else
        test = expr_apply(dag, PRIMITIVE(RELU), test);
    note(store, test, factor, expr_mul(dag, test, select));
}

/* A maximum is no smaller in size than an operand >= 0; if it is <= 0, no larger than any. */
static void describe_maximum(Comparisons *store, Expr maximum)
{
    Expr one = expr_integer(dag_of(store), 1);
    for (size_t i = 0; i < maximum->count; i++) {
        if (cell_has_signs(store->cell, maximum->operands[i], SIGNS_NONNEGATIVE))
            note(store, maximum->operands[i], one, maximum);
        if (cell_has_signs(store->cell, maximum, SIGNS_NONPOSITIVE))
            note(store, maximum, one, maximum->operands[i]);
    }
}

/* For h >= 0, |E c h| <= (sup |c|) E h, with c the factors free of parameters. Over a table, each
 * value of h is at most E h over its probability. */
static void describe_mean(Comparisons *store, Expr mean)
{
    Dag *dag = dag_of(store);
    Expr body = mean->operands[0];
    if (cell_has_signs(store->cell, body, SIGNS_POSITIVE) && cell_defines(store->cell, body))
        g_ptr_array_add(store->positive_means, (gpointer)mean);
    Outcomes outcomes;
    if (cell_table_of(store->cell, body) && cell_has_signs(store->cell, body, SIGNS_NONNEGATIVE) &&
        outcomes_of(&outcomes, dag, cell_scope(store->cell)->model->laws, (ExprList){&body, 1}))
        note(store, body, expr_power_si(dag, outcomes.least_probability, -1), mean);

    Separated h = separate_factors(dag, body, HAS_PARAMETER | HAS_SYMBOL);
    if (h.with != body && cell_has_signs(store->cell, h.with, SIGNS_NONNEGATIVE))
        note(store, mean, upper_end(store, expr_abs(dag, h.without)), expr_expect(dag, h.with));
}

void comparisons_describe(Comparisons *store, Expr e)
{
    if (!expr_has(e, HAS_VARIABLE) || !g_hash_table_add(store->described, (gpointer)e))
        return;
    Dag *dag = dag_of(store);
    bool opaque = e->kind == EXPR_EXPECT && !cell_may_average(store->cell);
    for (size_t i = 0; !opaque && i < e->count; i++)
        comparisons_describe(store, e->operands[i]);
    if (!cell_defines(store->cell, e))
        return;

    if (e->kind != EXPR_SUM || has_several_terms(e))
        describe_range(store, e);
    if (has_several_terms(e)) {
        describe_shift(store, e);
        describe_normal_tail(store, e);
        describe_common_factor(store, e);
        describe_sum(store, e);
        describe_sum(store, expr_neg(dag, e));
    } else if (e->kind == EXPR_NORM) {
        comparisons_describe(store, expr_dot(dag, e->operands, e->operands, e->count));
    } else if (e->kind == EXPR_SELECT) {
        describe_select(store, e);
    } else if (e->kind == EXPR_MAX) {
        describe_maximum(store, e);
    } else if (e->kind == EXPR_APPLY) {
        describe_application(store, e);
    } else if (e->kind == EXPR_EXPECT && !opaque) {
        describe_mean(store, e);
    }
}
