/* Functions of vectors and matrices. */
#include "case/builtin/builtin.h"

#include "case/arithmetic.h"
#include "case/evaluate.h"
#include "case/settled.h"

static const Value *integer(const Site *site, slong value)
{
    return value_of_expr(site, expr_integer(site->dag, value));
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
                  : value_combine(&call->site, terms, count, reduction_product);
}

static const Value *sum_or_product(const Call *call, bool is_sum)
{
    if (call->syntax->count == 2)
        return over_range(call, is_sum);
    const Value *value = evaluate(call->reader, call->scope, call->syntax->children[0]);
    return value
               ? value_reduce(&call->site, value, NULL, is_sum ? reduction_sum : reduction_product)
               : NULL;
}

static const Value *sum(const Call *call) { return sum_or_product(call, true); }
static const Value *product(const Call *call) { return sum_or_product(call, false); }

static const Value *length(const Call *call)
{
    return integer(&call->site, (slong)call->arguments[0]->rows);
}

/* Of a scalar, "mean" may be meant as an expectation. */
static const Value *mean(const Call *call)
{
    const Value *value = call->arguments[0];
    if (value_is_scalar(value)) {
        SITE_FAIL(&call->site, "mean averages the elements of a vector, and this is a scalar");
        return suggest(call->site.error,
                       "a loss is that of one sample, and an expectation is E(x)");
    }
    Value *sum = value_reduce(&call->site, value, NULL, reduction_sum);
    if (sum)
        sum->items[0].value =
            expr_mul(call->site.dag, expr_fraction(call->site.dag, 1, value_count(value)),
                     sum->items[0].value);
    return sum;
}

static const Value *filled(const Call *call, slong item)
{
    size_t sizes[2] = {1, 1};
    for (size_t i = 0; i < call->syntax->count; i++)
        if (!evaluate_size(call->reader, call->scope, &sizes[i], call->syntax->children[i]))
            return NULL;
    Value *result = value_new(&call->site, sizes[0], sizes[1]);
    for (size_t i = 0; result && i < value_count(result); i++)
        result->items[i].value = expr_integer(call->site.dag, item);
    return result;
}

static const Value *zeros(const Call *call) { return filled(call, 0); }
static const Value *ones(const Call *call) { return filled(call, 1); }

static const Value *dot(const Call *call)
{
    return value_dot(&call->site, call->arguments[0], call->arguments[1]);
}

static const Value *transpose(const Call *call)
{
    return value_transpose(&call->site, call->arguments[0]);
}

static const Value *diagonal_of(const Call *call)
{
    const Value *matrix = call->arguments[0];
    Value *result = call_has_square_matrix(call) ? value_new(&call->site, matrix->rows, 1) : NULL;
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
    Scalar zero = scalar_of(expr_integer(call->site.dag, 0));
    Value *result = value_new(&call->site, order, order);
    for (size_t i = 0; result && i < order * order; i++)
        result->items[i] = i / order == i % order ? vector->items[i / order] : zero;
    return result;
}

static const Value *trace(const Call *call)
{
    const Value *diagonal = diagonal_of(call);
    return diagonal ? value_reduce(&call->site, diagonal, NULL, reduction_sum) : NULL;
}

static const Value *log_sum_exp(const Call *call)
{
    Value *result = value_reduce(&call->site, call->arguments[0], expr_exp, reduction_sum);
    if (result)
        result->items[0].value = expr_log(call->site.dag, result->items[0].value);
    return result;
}

static const Value *softmax(const Call *call)
{
    Dag *dag = call->site.dag;
    const Value *scores = call->arguments[0];
    const Value *sum = value_reduce(&call->site, scores, expr_exp, reduction_sum);
    Value *result = sum ? value_new(&call->site, scores->rows, scores->columns) : NULL;
    for (size_t i = 0; result && i < value_count(result); i++) {
        Expr share = expr_div(dag, expr_exp(dag, scores->items[i].value), sum->items[0].value);
        result->items[i] = scalar_with(sum->items[0], share);
    }
    return result;
}

const Builtin array_builtins[] = {
    {"len", 1, 1, "len(x)", length, BUILTIN_PLAIN},
    {"zeros", 1, 2, "zeros(n), or zeros(m, n) for a matrix", zeros, BUILTIN_SPECIAL},
    {"ones", 1, 2, "ones(n), or ones(m, n) for a matrix", ones, BUILTIN_SPECIAL},
    {"mean", 1, 1, "mean(x)", mean, BUILTIN_PLAIN},
    {"dot", 2, 2, "dot(a, b)", dot, BUILTIN_PLAIN},
    {"sum", 1, 2, "sum(x) or sum(i in 1..n, EXPR)", sum, BUILTIN_SPECIAL},
    {"prod", 1, 2, "prod(x) or prod(i in 1..n, EXPR)", product, BUILTIN_SPECIAL},
    {"transpose", 1, 1, "transpose(A)", transpose, BUILTIN_PLAIN},
    {"diag", 1, 1, "diag([a, b])", diag, BUILTIN_PLAIN},
    {"trace", 1, 1, "trace(A)", trace, BUILTIN_PLAIN},
    {"logsumexp", 1, 1, "logsumexp([a, b])", log_sum_exp, BUILTIN_PLAIN},
    {"softmax", 1, 1, "softmax([a, b])", softmax, BUILTIN_PLAIN},
    {0},
};
