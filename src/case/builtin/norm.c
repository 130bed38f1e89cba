/* Norms and eigenvalues. */
#include "case/builtin/builtin.h"

#include "algebra/normal.h"
#include "case/arithmetic.h"
#include "case/evaluate.h"

static const Value *norm_1(const Call *call)
{
    return value_reduce(&call->site, call->arguments[0], expr_abs, reduction_sum);
}

static const Value *norm_frobenius(const Call *call)
{
    return value_reduce(&call->site, call->arguments[0], NULL, expr_norm);
}

static bool is_symmetric(Dag *dag, const Value *matrix)
{
    size_t order = matrix->rows;
    for (size_t i = 0; order == matrix->columns && i < order * order; i++) {
        Expr a = matrix->items[i].value, b = matrix->items[i % order * order + i / order].value;
        if (i / order < i % order && a != b && !algebra_equal(dag, a, b))
            return false;
    }
    return order == matrix->columns;
}

/* `function` of the symmetric matrix that has the upper triangle of `matrix`, times `sign`. */
static Scalar of_symmetric(const Site *site, const Value *matrix, int sign, Reduction *function)
{
    size_t order = matrix->rows;
    if (!site_spend(site, order * order))
        return scalar_of(expr_failed(site->dag));
    g_autofree Expr *items = g_new(Expr, order * order);
    for (size_t i = 0; i < order * order; i++) {
        Expr item = matrix->items[MIN(i, i % order * order + i / order)].value;
        items[i] = sign < 0 ? expr_neg(site->dag, item) : item;
    }
    return scalar_from(site, function(site->dag, items, order), matrix->items, order * order);
}

/* The spectral norm of A is the root of that of the smaller of A'A and AA'. */
static const Value *norm_2(const Site *site, const Value *matrix)
{
    if (matrix->rows == 1 || matrix->columns == 1)
        return value_reduce(site, matrix, NULL, expr_norm);
    if (is_symmetric(site->dag, matrix))
        return value_of_scalar(site, of_symmetric(site, matrix, 1, expr_spectral));
    const Value *turned = value_transpose(site, matrix);
    if (!turned)
        return NULL;
    bool tall = matrix->rows >= matrix->columns;
    const Value *gram = value_product(site, TOKEN_TIMES, tall ? turned : matrix,
                                      tall ? matrix : turned, site->place);
    if (!gram)
        return NULL;
    Scalar square = of_symmetric(site, gram, 1, expr_spectral);
    return value_of_scalar(site, scalar_with(square, expr_sqrt(site->dag, square.value)));
}

/* Of a matrix, the norms for 1 and inf are taken by elements by some, and as operators by others.
 */
static const Value *norm(const Call *call)
{
    const Site *site = &call->site;
    const Value *x = evaluate(call->reader, call->scope, call->syntax->children[0]);
    const Syntax *order = call->syntax->children[call->syntax->count - 1];
    if (!x || call->syntax->count == 1 || syntax_is(order, SYNTAX_NUMBER, "2"))
        return x ? norm_2(site, x) : NULL;
    bool is_vector = MIN(x->rows, x->columns) == 1;
    if (is_vector && syntax_is(order, SYNTAX_NUMBER, "1"))
        return value_reduce(site, x, expr_abs, reduction_sum);
    if (is_vector && syntax_is(order, SYNTAX_NAME, "inf") &&
        !reader_declares(call->reader, call->scope, "inf"))
        return value_reduce(site, x, expr_abs, reduction_max);
    fail_at(site->error, order->place, "the order of a norm is %s",
            is_vector ? "1, 2 or inf" : "2 for a matrix");
    return suggest(site->error, "%s",
                   is_vector ? "write sum(abs(x)^p)^(1/p)"
                             : "by elements, write norm1(A), normF(A) or max(abs(A))");
}

/* The least eigenvalue of A is minus the largest of -A. */
static const Value *eigenvalue(const Call *call, int sign)
{
    const Value *matrix = call->arguments[0];
    if (value_is_scalar(matrix))
        return matrix;
    if (!call_has_square_matrix(call))
        return NULL;
    if (!is_symmetric(call->site.dag, matrix)) {
        SITE_FAIL(&call->site, "%s needs a symmetric matrix", call->syntax->text);
        return suggest(call->site.error, "the symmetric part of A is (A + transpose(A))/2");
    }
    Scalar result = of_symmetric(&call->site, matrix, sign, expr_lambda_max);
    if (sign < 0)
        result.value = expr_neg(call->site.dag, result.value);
    return value_of_scalar(&call->site, result);
}

static const Value *lambda_min(const Call *call) { return eigenvalue(call, -1); }
static const Value *lambda_max(const Call *call) { return eigenvalue(call, 1); }

const Builtin norm_builtins[] = {
    {"norm", 1, 2, "norm(x), norm(x, 1) or norm(x, inf)", norm, BUILTIN_SPECIAL},
    {"norm1", 1, 1, "norm1(x)", norm_1, BUILTIN_PLAIN},
    {"normF", 1, 1, "normF(A)", norm_frobenius, BUILTIN_PLAIN},
    {"lambda_min", 1, 1, "lambda_min(A)", lambda_min, BUILTIN_PLAIN},
    {"lambda_max", 1, 1, "lambda_max(A)", lambda_max, BUILTIN_PLAIN},
    {0},
};
