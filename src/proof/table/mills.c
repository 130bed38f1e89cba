#include "proof/table/mills.h"

#include "expr/primitive.h"
#include "expr/transform.h"

/* From t on, n levels err by about exp(-2 t sqrt(2 n)). Below it, erfc is no less than 0.15. */
enum { TAIL_START = 1, DEPTH = 80, PRECISION = 64 };

typedef struct {
    Dag *dag;
    const Problem *problem;
    GPtrArray *arguments; /* the i-th has symbol i */
} Tails;

/* The t for which `e` is a rational multiple of erfc(t), if it may be in the tail; else NULL. */
static Expr tail_argument(const Tails *tails, Expr e)
{
    if (e->kind != EXPR_SUM || e->count != 1 || !expr_has(e, HAS_PARAMETER) ||
        !expr_is_application(e->operands[0], PRIMITIVE(ERF)))
        return NULL;
    Dag *dag = tails->dag;
    Expr sign = expr_div(dag, expr_rational(dag, e->value), expr_rational(dag, e->weights));
    if (!expr_is_rational(sign) || !fmpq_is_pm1(sign->value))
        return NULL;
    Problem argument = *tails->problem;
    argument.objective = expr_neg(dag, expr_mul(dag, sign, e->operands[0]->operands[0]));
    LOCAL_INTERVAL(range);
    problem_enclose(&range, dag, &argument, PRECISION, dag_deadline(dag));
    return arf_cmp_si(range.hi, TAIL_START + 1) > 0 ? argument.objective : NULL;
}

/* For t > 0, sqrt(pi) exp(t^2) erfc(t) = 1 / (t + k_1), where k_n = (n / 2) / (t + k_(n + 1)) > 0.
 * So in the tail the last k_n is some share of n / (2 TAIL_START). */
static Expr tail_value(const Tails *tails, Expr t)
{
    Dag *dag = tails->dag;
    guint index = tails->arguments->len;
    if (!g_ptr_array_find(tails->arguments, t, &index))
        g_ptr_array_add(tails->arguments, (gpointer)t);
    Expr share = expr_apply(dag, PRIMITIVE(SIGMOID),
                            expr_variable(dag, ROLE_SYMBOL, index, "(remainder)", SIGNS_ANY));
    Expr rest = expr_mul(dag, share, expr_fraction(dag, DEPTH, 2 * (ulong)TAIL_START));
    for (slong n = DEPTH - 1; n > 0; n--)
        rest = expr_div(dag, expr_fraction(dag, n, 2), expr_add(dag, t, rest));
    return expr_div(dag, expr_exp(dag, expr_neg(dag, expr_mul(dag, t, t))),
                    expr_mul(dag, expr_sqrt(dag, expr_pi(dag)), expr_add(dag, t, rest)));
}

/* The switch stands outside the quotient, so that the exponentials of its two sides cancel. */
static Expr rewrite(ExprMap *map, Expr node, void *context)
{
    const Tails *tails = context;
    Dag *dag = tails->dag;
    if (!expr_has(node, HAS_PARAMETER) || expr_is_expectation(node))
        return node;
    for (size_t i = 0; i < node->count; i++) {
        bool is_sensitive = node->kind == EXPR_PRODUCT ? fmpq_sgn(node->weights + i) < 0
                                                       : expr_is_application(node, PRIMITIVE(LOG));
        Expr sum = node->operands[i], t = is_sensitive ? tail_argument(tails, sum) : NULL;
        if (!t)
            continue;
        Expr far = expr_replace(dag, node, sum, expr_scale(dag, sum->value, tail_value(tails, t)));
        return expr_if(dag, expr_sub(dag, t, expr_integer(dag, TAIL_START)), SIGNS_POSITIVE, far,
                       node);
    }
    return expr_map_operands(map, node);
}

Expr with_mills_ratios(Dag *dag, const Problem *problem)
{
    g_autoptr(GPtrArray) arguments = g_ptr_array_new();
    Tails tails = {dag, problem, arguments};
    g_autoptr(ExprMap) map = expr_map_new(dag, rewrite, &tails);
    return expr_map_apply(map, problem->objective);
}
