#include "proof/table/shares.h"

#include "expr/primitive.h"
#include "expr/transform.h"

enum { TERM_LIMIT = 16, DEGREE_LIMIT = 8, MONOMIAL_LIMIT = 1000 };

/* exp(exponent) = value, which is a product of shares and a power of the total. */
typedef struct {
    Expr exponent, value;
    size_t last; /* the highest term in it */
} Monomial;

/* A sum of the w_j exp(a_j), with each w_j > 0. A constant term comes last, with a_j = 0. */
typedef struct {
    Dag *dag;
    Expr sum;
    Expr total; /* a symbol that stands for the sum */
    size_t count;
    Expr exponents[TERM_LIMIT], values[TERM_LIMIT]; /* a_j, and exp(a_j) in shares */
    Expr logarithm;                                 /* of the sum */
    GArray *monomials;
} Softmax;

static bool is_sum_of_exponentials(Expr e)
{
    if (e->kind != EXPR_SUM || !expr_has(e, HAS_PARAMETER) || e->count < 2 ||
        e->count >= TERM_LIMIT || fmpq_sgn(e->value) < 0)
        return false;
    for (size_t j = 0; j < e->count; j++) {
        if (fmpq_sgn(e->weights + j) < 0 || !expr_is_application(e->operands[j], PRIMITIVE(EXP)))
            return false;
    }
    return true;
}

/* With l the log of the terms so far and b that of the next, these take the part sigmoid(l - b) of
 * their total, whose log is b + softplus(l - b). */
static Softmax softmax_of(Dag *dag, Expr sum)
{
    Softmax s = {dag, sum, expr_variable(dag, ROLE_SYMBOL, 0, "(total)", SIGNS_POSITIVE),
                 .count = sum->count + !fmpq_is_zero(sum->value)};
    for (size_t j = 0; j < s.count; j++) {
        bool is_constant = j == sum->count;
        Expr weight = expr_rational(dag, is_constant ? sum->value : sum->weights + j);
        s.exponents[j] = is_constant ? expr_integer(dag, 0) : sum->operands[j]->operands[0];
        s.values[j] = expr_div(dag, s.total, weight);
        Expr next = expr_add(dag, s.exponents[j], expr_log(dag, weight));
        if (j == 0) {
            s.logarithm = next;
            continue;
        }
        Expr lead = expr_sub(dag, s.logarithm, next);
        for (size_t i = 0; i <= j; i++)
            s.values[i] =
                expr_mul(dag, s.values[i],
                         expr_apply(dag, PRIMITIVE(SIGMOID), i < j ? lead : expr_neg(dag, lead)));
        s.logarithm = expr_add(dag, next, expr_apply(dag, PRIMITIVE(SOFTPLUS), lead));
    }
    return s;
}

/* The products of at most `degree` of the exponentials, those of fewer first. */
static GArray *list_monomials(const Softmax *s, slong degree)
{
    Dag *dag = s->dag;
    GArray *all = g_array_new(FALSE, FALSE, sizeof(Monomial));
    g_array_append_val(all, ((Monomial){expr_integer(dag, 0), expr_integer(dag, 1), 0}));
    for (guint next = 0; degree > 0; degree--) {
        for (guint end = all->len; next < end && all->len < MONOMIAL_LIMIT; next++) {
            Monomial lower = g_array_index(all, Monomial, next);
            for (size_t j = lower.last; j < s->sum->count; j++)
                g_array_append_val(all, ((Monomial){expr_add(dag, lower.exponent, s->exponents[j]),
                                                    expr_mul(dag, lower.value, s->values[j]), j}));
        }
    }
    return all;
}

/* Takes out of exp(exponent) the monomial that leaves the fewest terms in the exponent. */
static Expr lift_exponential(const Softmax *s, Expr exponent)
{
    Dag *dag = s->dag;
    Expr rest = exponent, value = expr_integer(dag, 1);
    for (guint i = 1; i < s->monomials->len && expr_has(rest, HAS_VARIABLE); i++) {
        const Monomial *monomial = &g_array_index(s->monomials, Monomial, i);
        if (monomial->exponent->variables & ~exponent->variables)
            continue;
        Expr left = expr_sub(dag, exponent, monomial->exponent);
        if (expr_terms(dag, left).count < expr_terms(dag, rest).count) {
            rest = left;
            value = monomial->value;
        }
    }
    return expr_mul(dag, value, expr_exp(dag, rest));
}

/* The power of the total among the factors of `e`. */
static slong degree_of(const Softmax *s, Expr e)
{
    ExprParts factors = expr_factors(s->dag, e);
    for (size_t i = 0; i < factors.count; i++) {
        if (factors.items[i] == s->total && rational_is_integer(factors.weights + i))
            return fmpz_get_si(fmpq_numref(factors.weights + i));
    }
    return 0;
}

/* `e` with this degree if the sum has a constant term, by which 1 has degree 1; else `e` itself. */
static Expr with_degree(const Softmax *s, Expr e, slong degree)
{
    slong missing = degree - degree_of(s, e);
    if (s->count == s->sum->count || missing <= 0)
        return e;
    return expr_mul(s->dag, e, expr_power_si(s->dag, s->values[s->count - 1], missing));
}

/* Takes the highest power of the total out of the sum. */
static Expr lift_sum(const Softmax *s, Expr sum)
{
    Dag *dag = s->dag;
    ExprList terms = expr_summands(dag, sum);
    slong degree = 0;
    for (size_t i = 0; i < terms.count; i++)
        degree = MAX(degree, degree_of(s, terms.items[i]));
    Expr power = expr_power_si(dag, s->total, degree);
    g_autofree Expr *lowered = g_new(Expr, terms.count);
    for (size_t i = 0; i < terms.count; i++)
        lowered[i] = expr_div(dag, with_degree(s, terms.items[i], degree), power);
    return expr_mul(dag, power, expr_sum(dag, lowered, NULL, terms.count));
}

static Expr lift(ExprMap *map, Expr node, void *context)
{
    const Softmax *s = context;
    if (node == s->sum)
        return s->total;
    if (expr_is_application(node, PRIMITIVE(EXP)))
        return lift_exponential(s, node->operands[0]);
    if (node->kind == EXPR_SUM)
        return lift_sum(s, expr_map_operands(map, node));
    return node->kind == EXPR_PRODUCT ? NULL : node;
}

/* `product` is divided by sum^degree. It stays as it is unless the total cancels. */
static Expr divide_through(Dag *dag, Expr product, Expr sum, slong degree)
{
    Softmax s = softmax_of(dag, sum);
    s.monomials = list_monomials(&s, degree);
    g_autoptr(ExprMap) map = expr_map_new(dag, lift, &s);
    Expr lifted = with_degree(&s, expr_map_apply(map, product), 0);
    g_array_unref(s.monomials);
    return expr_is_valid(lifted) && !expr_depends_on(lifted, s.total) ? lifted : product;
}

static Expr rewrite(ExprMap *map, Expr node, void *context)
{
    Dag *dag = context;
    if (!expr_has(node, HAS_PARAMETER) || expr_is_expectation(node))
        return node;
    Expr result = expr_map_operands(map, node);
    if (expr_is_application(result, PRIMITIVE(LOG)) && is_sum_of_exponentials(result->operands[0]))
        return softmax_of(dag, result->operands[0]).logarithm;
    for (size_t i = 0; node->kind == EXPR_PRODUCT && i < node->count; i++) {
        Expr base = expr_map_apply(map, node->operands[i]);
        slong exponent = 0;
        if (is_sum_of_exponentials(base) &&
            expr_get_integer(&exponent, expr_rational(dag, node->weights + i), -DEGREE_LIMIT, -1))
            result = divide_through(dag, result, base, -exponent);
    }
    return result;
}

Expr in_shares(Dag *dag, Expr e)
{
    g_autoptr(ExprMap) map = expr_map_new(dag, rewrite, dag);
    return expr_map_apply(map, e);
}
