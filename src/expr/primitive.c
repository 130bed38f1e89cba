#include "expr/node.h"
#include "expr/simplify.h"
#include "expr/transform.h"

#include <string.h>

static Expr exp_slope(Dag *dag, Expr u) { return expr_exp(dag, u); }
static Expr log_slope(Dag *dag, Expr u) { return expr_power_si(dag, u, -1); }
static Expr sin_slope(Dag *dag, Expr u) { return expr_apply(dag, PRIMITIVE(COS), u); }
static Expr cos_slope(Dag *dag, Expr u)
{
    return expr_neg(dag, expr_apply(dag, PRIMITIVE(SIN), u));
}
static Expr sinh_slope(Dag *dag, Expr u) { return expr_apply(dag, PRIMITIVE(COSH), u); }
static Expr cosh_slope(Dag *dag, Expr u) { return expr_apply(dag, PRIMITIVE(SINH), u); }
static Expr softplus_slope(Dag *dag, Expr u) { return expr_apply(dag, PRIMITIVE(SIGMOID), u); }
static Expr sigmoid_slope(Dag *dag, Expr u) { return expr_apply(dag, PRIMITIVE(SIGMOID_1), u); }
static Expr sigmoid_1_slope(Dag *dag, Expr u) { return expr_apply(dag, PRIMITIVE(SIGMOID_2), u); }
static Expr sigmoid_2_slope(Dag *dag, Expr u) { return expr_apply(dag, PRIMITIVE(SIGMOID_3), u); }
static Expr sigmoid_3_slope(Dag *dag, Expr u) { return expr_apply(dag, PRIMITIVE(SIGMOID_4), u); }

/* With b = sigmoid', the fifth derivative is b (1 - 30 b + 120 b^2). */
static Expr sigmoid_4_slope(Dag *dag, Expr u)
{
    Expr b = sigmoid_slope(dag, u);
    Expr powers[] = {expr_integer(dag, 1), b, expr_power_si(dag, b, 2)};
    return expr_mul(dag, b, expr_sum(dag, powers, (fmpq[]){{1, 1}, {-30, 1}, {120, 1}}, 3));
}

/* tanh(u) = 2 sigmoid(2u) - 1. */
static Expr tanh_slope(Dag *dag, Expr u)
{
    return expr_mul(dag, expr_integer(dag, 4), sigmoid_slope(dag, expr_add(dag, u, u)));
}

static Expr atan_slope(Dag *dag, Expr u)
{
    return expr_power_si(dag, expr_add(dag, expr_integer(dag, 1), expr_mul(dag, u, u)), -1);
}

static Expr erf_slope(Dag *dag, Expr u)
{
    Expr bell = expr_exp(dag, expr_neg(dag, expr_mul(dag, u, u)));
    return expr_div(dag, expr_add(dag, bell, bell), expr_sqrt(dag, expr_pi(dag)));
}

static Expr relu_slope(Dag *dag, Expr u)
{
    return expr_if(dag, u, SIGNS_POSITIVE, expr_integer(dag, 1), expr_integer(dag, 0));
}

static Expr abs_pieces(Dag *dag, Expr u)
{
    return expr_select(dag, u, expr_neg(dag, u), expr_integer(dag, 0), u);
}

static Expr relu_pieces(Dag *dag, Expr u)
{
    return expr_if(dag, u, SIGNS_POSITIVE, u, expr_integer(dag, 0));
}

/* clang-format off */
#define POSITIVE      {SIGNS_POSITIVE, SIGNS_POSITIVE, SIGNS_POSITIVE}
#define LIKE_ARGUMENT {SIGNS_NEGATIVE, SIGNS_ZERO, SIGNS_POSITIVE}
#define ROW(NAME, text, ...) [ELEMENTARY_##NAME] = {text, ELEMENTARY_##NAME, __VA_ARGS__}

const Primitive primitives[ELEMENTARY_COUNT] = {
    ROW(EXP, "exp", SIGNS_ANY, SHAPE_INCREASING | SHAPE_CONVEX, POSITIVE,
        .at_zero = {1, 1}, .derivative = exp_slope, .simplify = simplify_exp),
    ROW(LOG, "log", SIGNS_POSITIVE, SHAPE_INCREASING | SHAPE_CONCAVE,
        {SIGNS_NONE, SIGNS_NONE, SIGNS_ANY}, .derivative = log_slope, .simplify = simplify_log),
    ROW(SIN, "sin", SIGNS_ANY, SHAPE_ODD | SHAPE_BOUNDED | SHAPE_PERIODIC,
        {SIGNS_ANY, SIGNS_ZERO, SIGNS_ANY},
        .at_zero = {0, 1}, .derivative = sin_slope, .simplify = simplify_sin),
    ROW(COS, "cos", SIGNS_ANY, SHAPE_EVEN | SHAPE_BOUNDED | SHAPE_PERIODIC,
        {SIGNS_ANY, SIGNS_POSITIVE, SIGNS_ANY},
        .at_zero = {1, 1}, .derivative = cos_slope, .simplify = simplify_cos),
    ROW(TANH, "tanh", SIGNS_ANY, SHAPE_INCREASING | SHAPE_ODD | SHAPE_BOUNDED, LIKE_ARGUMENT,
        .at_zero = {0, 1}, .derivative = tanh_slope),
    ROW(SINH, "sinh", SIGNS_ANY, SHAPE_INCREASING | SHAPE_ODD, LIKE_ARGUMENT,
        .at_zero = {0, 1}, .derivative = sinh_slope),
    ROW(COSH, "cosh", SIGNS_ANY, SHAPE_CONVEX | SHAPE_EVEN, POSITIVE,
        .at_zero = {1, 1}, .derivative = cosh_slope),
    ROW(ATAN, "atan", SIGNS_ANY, SHAPE_INCREASING | SHAPE_ODD | SHAPE_BOUNDED, LIKE_ARGUMENT,
        .at_zero = {0, 1}, .derivative = atan_slope),
    ROW(ERF, "erf", SIGNS_ANY, SHAPE_INCREASING | SHAPE_ODD | SHAPE_BOUNDED, LIKE_ARGUMENT,
        .at_zero = {0, 1}, .derivative = erf_slope),
    ROW(GAMMA, "gamma", SIGNS_POSITIVE, SHAPE_CONVEX, {SIGNS_NONE, SIGNS_NONE, SIGNS_POSITIVE},
        .simplify = simplify_gamma),
    ROW(ABS, "abs", SIGNS_ANY, SHAPE_CONVEX | SHAPE_EVEN,
        {SIGNS_POSITIVE, SIGNS_ZERO, SIGNS_POSITIVE},
        .at_zero = {0, 1}, .derivative = expr_sign, .pieces = abs_pieces, .simplify = simplify_abs),
    ROW(RELU, "relu", SIGNS_ANY, SHAPE_INCREASING | SHAPE_CONVEX,
        {SIGNS_ZERO, SIGNS_ZERO, SIGNS_POSITIVE}, .at_zero = {0, 1},
        .derivative = relu_slope, .pieces = relu_pieces, .simplify = simplify_relu),
    ROW(SOFTPLUS, "softplus", SIGNS_ANY, SHAPE_INCREASING | SHAPE_CONVEX, POSITIVE,
        .derivative = softplus_slope, .simplify = simplify_softplus),
    ROW(SIGMOID, "sigmoid", SIGNS_ANY, SHAPE_INCREASING | SHAPE_BOUNDED, POSITIVE,
        .at_zero = {1, 2}, .logistic = 1, .derivative = sigmoid_slope),
    ROW(SIGMOID_1, "sigmoid'", SIGNS_ANY, SHAPE_EVEN | SHAPE_BOUNDED, POSITIVE,
        .at_zero = {1, 4}, .logistic = 2, .derivative = sigmoid_1_slope),
    ROW(SIGMOID_2, "sigmoid''", SIGNS_ANY, SHAPE_ODD | SHAPE_BOUNDED,
        {SIGNS_POSITIVE, SIGNS_ZERO, SIGNS_NEGATIVE},
        .at_zero = {0, 1}, .logistic = 3, .derivative = sigmoid_2_slope),
    ROW(SIGMOID_3, "sigmoid'''", SIGNS_ANY, SHAPE_EVEN | SHAPE_BOUNDED,
        {SIGNS_ANY, SIGNS_NEGATIVE, SIGNS_ANY},
        .at_zero = {-1, 8}, .logistic = 4, .derivative = sigmoid_3_slope),
    ROW(SIGMOID_4, "sigmoid''''", SIGNS_ANY, SHAPE_ODD | SHAPE_BOUNDED,
        {SIGNS_ANY, SIGNS_ZERO, SIGNS_ANY},
        .at_zero = {0, 1}, .logistic = 5, .derivative = sigmoid_4_slope),
};
/* clang-format on */

const Primitive *primitive_named(const char *name)
{
    for (size_t i = 0; i < ELEMENTARY_COUNT; i++) {
        if (strcmp(primitives[i].name, name) == 0)
            return &primitives[i];
    }
    return NULL;
}

/* By the chain rule, with sigmoid' = s - s^2. */
void sigmoid_derivative_polynomial(fmpz_poly_t p, unsigned order)
{
    fmpz_poly_t slope;
    fmpz_poly_init(slope);
    fmpz_poly_set_coeff_si(slope, 1, 1);
    fmpz_poly_set(p, slope);
    fmpz_poly_set_coeff_si(slope, 2, -1);
    for (unsigned i = 0; i < order; i++) {
        fmpz_poly_derivative(p, p);
        fmpz_poly_mul(p, p, slope);
    }
    fmpz_poly_clear(slope);
}

Expr expr_apply(Dag *dag, const Primitive *primitive, Expr argument)
{
    if (!expr_is_valid(argument))
        return argument;
    if (expr_is_zero(argument) && primitive->at_zero[1])
        return expr_fraction(dag, primitive->at_zero[0], (ulong)primitive->at_zero[1]);

    const fmpq *leading = argument->kind == EXPR_SUM ? argument->weights : argument->value;
    if (primitive->shape & (SHAPE_EVEN | SHAPE_ODD) && fmpq_sgn(leading) < 0) {
        Expr reflected = expr_apply(dag, primitive, expr_neg(dag, argument));
        return primitive->shape & SHAPE_ODD ? expr_neg(dag, reflected) : reflected;
    }
    Expr simpler = primitive->simplify ? primitive->simplify(dag, argument) : NULL;
    struct ExprNode node = {
        .kind = EXPR_APPLY, .primitive = primitive, .operands = &argument, .count = 1};
    return simpler ? simpler : dag_intern(dag, &node);
}

Expr expr_exp(Dag *dag, Expr a) { return expr_apply(dag, PRIMITIVE(EXP), a); }
Expr expr_log(Dag *dag, Expr a) { return expr_apply(dag, PRIMITIVE(LOG), a); }
Expr expr_relu(Dag *dag, Expr a) { return expr_apply(dag, PRIMITIVE(RELU), a); }
Expr expr_abs(Dag *dag, Expr a) { return expr_apply(dag, PRIMITIVE(ABS), a); }

Expr expr_as_exponentials(Dag *dag, Expr node)
{
    bool is_cosh = expr_is_application(node, PRIMITIVE(COSH));
    if (!is_cosh && !expr_is_application(node, PRIMITIVE(SINH)))
        return node;
    Expr u = node->operands[0];
    Expr halves[] = {expr_exp(dag, u), expr_exp(dag, expr_neg(dag, u))};
    return expr_sum(dag, halves, (fmpq[]){{1, 2}, {is_cosh ? 1 : -1, 2}}, 2);
}

Expr expr_log_cosh_as_softplus(Dag *dag, Expr u)
{
    Expr shift = expr_add(dag, u, expr_log(dag, expr_integer(dag, 2)));
    return expr_sub(dag, expr_apply(dag, PRIMITIVE(SOFTPLUS), expr_add(dag, u, u)), shift);
}
