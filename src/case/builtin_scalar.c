/* Functions of scalars, which apply to each element of a vector or a matrix. */
#include "case/builtin.h"

#include "case/arithmetic.h"
#include "case/evaluate.h"
#include "expr/primitive.h"

static const Value *pi(const Call *call)
{
    return value_of_scalar(&call->site, (Scalar){expr_pi(call->site.dag), {0}});
}

/* The call names a primitive, unless `function` is given. */
static Value *each(const Call *call, Expr (*function)(Dag *, Expr))
{
    const Value *argument = call->arguments[0];
    const Primitive *primitive = primitive_named(call->syntax->text);
    Value *result = value_new(&call->site, argument->rows, argument->columns);
    for (size_t i = 0; result && i < value_count(result); i++) {
        Scalar item = argument->items[i];
        result->items[i].value = function ? function(call->site.dag, item.value)
                                          : expr_apply(call->site.dag, primitive, item.value);
        result->items[i].domain = item.domain;
    }
    return result;
}

static const Value *entire(const Call *call) { return each(call, NULL); }
static const Value *sign(const Call *call) { return each(call, expr_sign); }

static Expr one_more(Dag *dag, Expr e) { return expr_add(dag, expr_integer(dag, 1), e); }

static const Value *logarithm_of(const Call *call, const Value *argument, const char *condition)
{
    Value *result = argument ? value_new(&call->site, argument->rows, argument->columns) : NULL;
    for (size_t i = 0; result && i < value_count(result); i++) {
        Scalar item = argument->items[i];
        result->items[i] =
            scalar_require(&call->site, (Scalar){expr_log(call->site.dag, item.value), item.domain},
                           item.value, SIGNS_POSITIVE, call->syntax->children[0]->place, condition);
    }
    return result;
}

static const Value *logarithm(const Call *call)
{
    return logarithm_of(call, call->arguments[0], "> 0");
}

static const Value *logarithm_1p(const Call *call)
{
    return logarithm_of(call, each(call, one_more), "> -1");
}

static const Value *square_root(const Call *call)
{
    return value_root(&call->site, call->arguments[0], call->syntax->children[0]->place);
}

typedef Expr Extreme(Dag *dag, Expr a, Expr b);

/* Halves keep the depth logarithmic. */
static Expr extreme_of(Dag *dag, Extreme *extreme, const Scalar *items, size_t count)
{
    if (count == 1)
        return items[0].value;
    size_t half = (count + 1) / 2;
    Expr first = extreme_of(dag, extreme, items, half);
    return extreme(dag, first, extreme_of(dag, extreme, items + half, count - half));
}

static Scalar scalar_extreme(const Site *site, Extreme *extreme, const Scalar *items, size_t count)
{
    return scalar_from(site, extreme_of(site->dag, extreme, items, count), items, count);
}

static const Value *extreme_by_elements(const Site *site, Extreme *extreme,
                                        const Value *const *operands, size_t count)
{
    Value *result = value_broadcast(site, operands, count);
    g_autofree Scalar *items = g_new(Scalar, count);
    for (size_t i = 0; result && i < value_count(result); i++) {
        for (size_t j = 0; j < count; j++)
            items[j] = value_item(operands[j], i);
        result->items[i] = scalar_extreme(site, extreme, items, count);
    }
    return result;
}

/* Of the elements of one argument, or of several arguments element by element. */
static const Value *extreme_call(const Call *call, Extreme *extreme)
{
    const Value *first = call->arguments[0];
    if (call->syntax->count > 1)
        return extreme_by_elements(&call->site, extreme, call->arguments, call->syntax->count);
    if (!site_spend(&call->site, value_count(first)))
        return NULL;
    return value_of_scalar(&call->site,
                           scalar_extreme(&call->site, extreme, first->items, value_count(first)));
}

static const Value *maximum(const Call *call) { return extreme_call(call, expr_max); }
static const Value *minimum(const Call *call) { return extreme_call(call, expr_min); }

static const Value *clip(const Call *call)
{
    const Value *raised = extreme_by_elements(&call->site, expr_max, call->arguments, 2);
    if (!raised)
        return NULL;
    return extreme_by_elements(&call->site, expr_min, (const Value *[]){raised, call->arguments[2]},
                               2);
}

/* The difference of the sides of the comparison's link that ends at operand `link`. */
static const Value *link_test(const Call *call, const Syntax *comparison, size_t link)
{
    const Value *left = evaluate(call->reader, call->scope, comparison->children[link - 1]);
    const Value *right =
        left ? evaluate(call->reader, call->scope, comparison->children[link]) : NULL;
    return right ? value_sum(&call->site, (const Value *[]){left, right}, (bool[]){false, true}, 2)
                 : NULL;
}

/* `a <= x <= b` is one choice inside another. A test that is a plain number skips the other branch,
 * whose indices may then be out of range. */
static const Value *choose(const Call *call, size_t link)
{
    const Syntax *const *arguments = call->syntax->children;
    if (link == arguments[0]->count)
        return evaluate(call->reader, call->scope, arguments[1]);
    const Value *test = link_test(call, arguments[0], link);
    if (!test)
        return NULL;
    Signs signs = comparison_signs(arguments[0]->children[link]->joint);
    Scalar first = test->items[0];
    bool settled = value_is_scalar(test) && expr_is_rational(first.value) && !first.domain.count;
    if (settled && !(first.value->signs & signs))
        return evaluate(call->reader, call->scope, arguments[2]);
    const Value *then = choose(call, link + 1);
    if (settled || !then)
        return then;
    const Value *otherwise = evaluate(call->reader, call->scope, arguments[2]);
    return otherwise ? value_if(&call->site, test, signs, then, otherwise) : NULL;
}

static const Value *choice(const Call *call)
{
    const Syntax *test = call->syntax->children[0];
    if (test->kind == SYNTAX_COMPARISON && test->count <= 3)
        return choose(call, 1);
    fail_at(call->site.error, test->place, "the test of an if must be a comparison");
    return suggest(call->site.error, "write if(a <= b, x, y), with <, <=, ==, !=, >= or >");
}

#define ENTIRE(name)                                                                               \
    {                                                                                              \
#name, 1, 1, #name "(x)", entire, BUILTIN_PLAIN                                            \
    }

const Builtin scalar_builtins[] = {
    {"pi", 0, 0, "pi*(...)", pi, BUILTIN_PLAIN},
    {"π", 0, 0, "π*(...)", pi, BUILTIN_PLAIN},
    ENTIRE(exp),
    ENTIRE(sin),
    ENTIRE(cos),
    ENTIRE(tanh),
    ENTIRE(sinh),
    ENTIRE(cosh),
    ENTIRE(atan),
    ENTIRE(erf),
    ENTIRE(sigmoid),
    ENTIRE(softplus),
    ENTIRE(abs),
    ENTIRE(relu),
    {"log", 1, 1, "log(x), or log(x)/log(b) for the base b", logarithm, BUILTIN_PLAIN},
    {"log1p", 1, 1, "log1p(x)", logarithm_1p, BUILTIN_PLAIN},
    {"sqrt", 1, 1, "sqrt(x)", square_root, BUILTIN_PLAIN},
    {"sign", 1, 1, "sign(x)", sign, BUILTIN_PLAIN},
    {"min", 1, SIZE_MAX, "min(a, b)", minimum, BUILTIN_PLAIN},
    {"max", 1, SIZE_MAX, "max(a, b)", maximum, BUILTIN_PLAIN},
    {"clip", 3, 3, "clip(x, lo, hi)", clip, BUILTIN_PLAIN},
    {"if", 3, 3, "if(a <= b, x, y)", choice, BUILTIN_SPECIAL},
    {0},
};
