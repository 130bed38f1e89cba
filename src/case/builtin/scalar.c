/* Functions of scalars, which apply to each element of a vector or a matrix. */
#include "case/builtin/builtin.h"

#include "case/arithmetic.h"
#include "expr/primitive.h"

static const Value *pi(const Call *call)
{
    return value_of_expr(&call->site, expr_pi(call->site.dag));
}

/* The call names a primitive, unless `function` is given. */
static Value *each(const Call *call, Expr (*function)(Dag *, Expr))
{
    const Value *argument = call->arguments[0];
    const Primitive *primitive = primitive_named(call->builtin->name);
    Value *result = value_new(&call->site, argument->rows, argument->columns);
    for (size_t i = 0; result && i < value_count(result); i++) {
        Scalar item = argument->items[i];
        result->items[i] =
            scalar_with(item, function ? function(call->site.dag, item.value)
                                       : expr_apply(call->site.dag, primitive, item.value));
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
            scalar_require(&call->site, scalar_with(item, expr_log(call->site.dag, item.value)),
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
    const Value *half = value_of_expr(&call->site, expr_fraction(call->site.dag, 1, 2));
    return half ? value_raised(&call->site, call->arguments[0], half,
                               call->syntax->children[0]->place)
                : NULL;
}

/* Of a vector, |x| may be a norm or be taken by elements. */
static const Value *bars(const Call *call)
{
    if (value_is_scalar(call->arguments[0]))
        return each(call, expr_abs);
    SITE_FAIL(&call->site, "bars about %s are ambiguous",
              value_shape_text(call->site.dag, call->arguments[0]));
    return suggest(call->site.error, "write norm(x), norm1(x), or abs(x) by elements");
}

// clang-format off
#define ENTIRE(name) {#name, 1, 1, #name "(x)", entire, BUILTIN_PLAIN}
// clang-format on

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
    {"log", 1, 1, "log(x), log2(x), log10(x), or log(x)/log(b) for the base b", logarithm,
     BUILTIN_PLAIN},
    {"log1p", 1, 1, "log1p(x)", logarithm_1p, BUILTIN_PLAIN},
    {"sqrt", 1, 1, "sqrt(x)", square_root, BUILTIN_PLAIN},
    {"sign", 1, 1, "sign(x)", sign, BUILTIN_PLAIN},
    {"|x|", 1, 1, "|x|", bars, BUILTIN_PLAIN},
    {0},
};
