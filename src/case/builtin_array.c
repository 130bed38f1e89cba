/* Functions of vectors and matrices. */
#include "case/builtin.h"

#include "algebra/normal.h"
#include "case/arithmetic.h"
#include "case/evaluate.h"

typedef Expr Reduction(Dag *dag, const Expr *items, size_t count);

static Expr total(Dag *dag, const Expr *items, size_t count)
{
    return expr_sum(dag, items, NULL, count);
}

static Expr total_product(Dag *dag, const Expr *items, size_t count)
{
    return expr_product(dag, items, NULL, count);
}

/* Reduces all elements, each passed through `function` if there is one. */
static Value *reduce(const Site *site, const Value *value, Expr (*function)(Dag *, Expr),
                     Reduction *reduction)
{
    size_t count = value_count(value);
    if (!site_spend(site, count))
        return NULL;
    g_autofree Expr *items = g_new(Expr, count);
    for (size_t i = 0; i < count; i++)
        items[i] = function ? function(site->dag, value->items[i].value) : value->items[i].value;
    Expr result = reduction(site->dag, items, count);
    return value_of_scalar(site, scalar_from(site, result, value->items, count));
}

static const Value *product_by_elements(const Site *site, const Value *const *factors, size_t count)
{
    Value *result = value_broadcast(site, factors, count);
    g_autofree Scalar *operands = g_new(Scalar, count);
    g_autofree Expr *values = g_new(Expr, count);
    for (size_t i = 0; result && i < value_count(result); i++) {
        for (size_t j = 0; j < count; j++) {
            operands[j] = value_item(factors[j], i);
            values[j] = operands[j].value;
        }
        result->items[i] =
            scalar_from(site, total_product(site->dag, values, count), operands, count);
    }
    return result;
}

static const Value *integer(const Site *site, slong value)
{
    return value_of_scalar(site, (Scalar){expr_integer(site->dag, value), {0}});
}

static const Value *over_range(const Call *call, bool is_sum)
{
    const Syntax *binder = call->syntax->children[0], *body = call->syntax->children[1];
    if (binder->kind != SYNTAX_IN || binder->children[0]->kind != SYNTAX_NAME) {
        fail_at(call->site.error, binder->place, "%s takes one vector, or an index with its range",
                call->syntax->text);
        return suggest(call->site.error, "write %s(i in 1..n, EXPR)", call->syntax->text);
    }
    slong ends[2];
    if (!evaluate_range(call->reader, call->scope, ends, binder->children[1]))
        return NULL;
    if (ends[0] > ends[1])
        return integer(&call->site, is_sum ? 0 : 1);
    size_t count = (size_t)(ends[1] - ends[0]) + 1;
    if (!site_spend(&call->site, count))
        return NULL;

    g_autofree const Value **terms = g_new(const Value *, count);
    for (size_t i = 0; i < count; i++) {
        Scope inner = {binder->children[0]->text, integer(&call->site, ends[0] + (slong)i),
                       call->scope, 0};
        terms[i] = inner.value ? evaluate(call->reader, &inner, body) : NULL;
        if (!terms[i])
            return NULL;
    }
    return is_sum ? value_sum(&call->site, terms, NULL, count)
                  : product_by_elements(&call->site, terms, count);
}

static const Value *sum_or_product(const Call *call, bool is_sum)
{
    if (call->syntax->count == 2)
        return over_range(call, is_sum);
    const Value *value = evaluate(call->reader, call->scope, call->syntax->children[0]);
    return value ? reduce(&call->site, value, NULL, is_sum ? total : total_product) : NULL;
}

static const Value *sum(const Call *call) { return sum_or_product(call, true); }
static const Value *product(const Call *call) { return sum_or_product(call, false); }

static const Value *length(const Call *call)
{
    return integer(&call->site, (slong)call->arguments[0]->rows);
}

static const Value *dot(const Call *call)
{
    return value_dot(&call->site, call->arguments[0], call->arguments[1]);
}

static const Value *transpose(const Call *call)
{
    return value_transpose(&call->site, call->arguments[0]);
}

static bool require_square(const Call *call)
{
    const Value *matrix = call->arguments[0];
    return matrix->rows == matrix->columns ||
           SITE_FAIL(&call->site, "%s needs a square matrix, not %s", call->syntax->text,
                     value_shape_text(call->site.dag, matrix));
}

static const Value *diagonal_of(const Call *call)
{
    const Value *matrix = call->arguments[0];
    Value *result = require_square(call) ? value_new(&call->site, matrix->rows, 1) : NULL;
    for (size_t i = 0; result && i < matrix->rows; i++)
        result->items[i] = matrix->items[i * (matrix->rows + 1)];
    return result;
}

static const Value *diag(const Call *call)
{
    const Value *vector = call->arguments[0];
    if (value_is_matrix(vector))
        return diagonal_of(call);
    size_t order = vector->rows;
    Scalar zero = {expr_integer(call->site.dag, 0), {0}};
    Value *result = value_new(&call->site, order, order);
    for (size_t i = 0; result && i < order * order; i++)
        result->items[i] = i / order == i % order ? vector->items[i / order] : zero;
    return result;
}

static const Value *trace(const Call *call)
{
    const Value *diagonal = diagonal_of(call);
    return diagonal ? reduce(&call->site, diagonal, NULL, total) : NULL;
}

static const Value *log_sum_exp(const Call *call)
{
    Value *result = reduce(&call->site, call->arguments[0], expr_exp, total);
    if (result)
        result->items[0].value = expr_log(call->site.dag, result->items[0].value);
    return result;
}

static const Value *softmax(const Call *call)
{
    Dag *dag = call->site.dag;
    const Value *scores = call->arguments[0];
    const Value *sum = reduce(&call->site, scores, expr_exp, total);
    Value *result = sum ? value_new(&call->site, scores->rows, scores->columns) : NULL;
    for (size_t i = 0; result && i < value_count(result); i++) {
        Expr share = expr_div(dag, expr_exp(dag, scores->items[i].value), sum->items[0].value);
        result->items[i] = (Scalar){share, sum->items[0].domain};
    }
    return result;
}

static const Value *norm_1(const Call *call)
{
    return reduce(&call->site, call->arguments[0], expr_abs, total);
}

static const Value *norm_frobenius(const Call *call)
{
    return reduce(&call->site, call->arguments[0], NULL, expr_norm);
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
        return (Scalar){expr_failed(site->dag), {0}};
    g_autofree Expr *items = g_new(Expr, order * order);
    for (size_t i = 0; i < order * order; i++) {
        Expr item = matrix->items[MIN(i, i % order * order + i / order)].value;
        items[i] = sign < 0 ? expr_neg(site->dag, item) : item;
    }
    return scalar_from(site, function(site->dag, items, order), matrix->items, order * order);
}

/* The spectral norm of A is the root of that of the smaller of A'A and AA'. */
static const Value *norm(const Call *call)
{
    const Site *site = &call->site;
    const Value *matrix = call->arguments[0];
    if (matrix->rows == 1 || matrix->columns == 1)
        return norm_frobenius(call);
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
    return value_of_scalar(site, (Scalar){expr_sqrt(site->dag, square.value), square.domain});
}

/* The least eigenvalue of A is minus the largest of -A. */
static const Value *eigenvalue(const Call *call, int sign)
{
    const Value *matrix = call->arguments[0];
    if (value_is_scalar(matrix))
        return matrix;
    if (!require_square(call))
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

const Builtin array_builtins[] = {
    {"len", 1, 1, "len(x)", length, BUILTIN_PLAIN},
    {"dot", 2, 2, "dot(a, b)", dot, BUILTIN_PLAIN},
    {"sum", 1, 2, "sum(x) or sum(i in 1..n, EXPR)", sum, BUILTIN_SPECIAL},
    {"prod", 1, 2, "prod(x) or prod(i in 1..n, EXPR)", product, BUILTIN_SPECIAL},
    {"transpose", 1, 1, "transpose(A)", transpose, BUILTIN_PLAIN},
    {"diag", 1, 1, "diag([a, b])", diag, BUILTIN_PLAIN},
    {"trace", 1, 1, "trace(A)", trace, BUILTIN_PLAIN},
    {"logsumexp", 1, 1, "logsumexp([a, b])", log_sum_exp, BUILTIN_PLAIN},
    {"softmax", 1, 1, "softmax([a, b])", softmax, BUILTIN_PLAIN},
    {"norm", 1, 1, "norm(x), which is Euclidean, or norm1(x), normF(A) or max(abs(x))", norm,
     BUILTIN_PLAIN},
    {"norm1", 1, 1, "norm1(x)", norm_1, BUILTIN_PLAIN},
    {"normF", 1, 1, "normF(A)", norm_frobenius, BUILTIN_PLAIN},
    {"lambda_min", 1, 1, "lambda_min(A)", lambda_min, BUILTIN_PLAIN},
    {"lambda_max", 1, 1, "lambda_max(A)", lambda_max, BUILTIN_PLAIN},
    {0},
};
