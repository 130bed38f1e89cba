#include "case/arithmetic.h"

#include "case/outcomes.h"
#include "enclose/enclose.h"
#include "expr/primitive.h"

enum { TERMS_AT_ONCE = 4096 };

/* By halves, so that growing coefficients meet the limit on their size early. */
static Expr long_sum(Dag *dag, const Expr *terms, const fmpq *weights, size_t count)
{
    if (count <= TERMS_AT_ONCE)
        return expr_sum(dag, terms, weights, count);
    size_t half = count / 2;
    Expr first = long_sum(dag, terms, weights, half);
    if (first->kind == EXPR_FAILED)
        return first;
    return expr_add(dag, first, long_sum(dag, terms + half, weights + half, count - half));
}

const Value *value_sum(const Site *site, const Value *const *terms, const bool *negated,
                       size_t count)
{
    Value *result = value_broadcast(site, terms, count);
    if (!result)
        return NULL;
    g_autofree Scalar *operands = g_new(Scalar, count);
    g_autofree Expr *values = g_new(Expr, count);
    fmpq *weights = _fmpq_vec_init((slong)count);
    for (size_t j = 0; j < count; j++)
        fmpq_set_si(weights + j, negated && negated[j] ? -1 : 1, 1);
    for (size_t i = 0; i < value_count(result); i++) {
        for (size_t j = 0; j < count; j++) {
            operands[j] = value_item(terms[j], i);
            values[j] = operands[j].value;
        }
        Expr sum = long_sum(site->dag, values, weights, count);
        result->items[i] = scalar_from(site, sum, operands, count);
    }
    _fmpq_vec_clear(weights, (slong)count);
    return result;
}

const Value *value_difference(const Site *site, const Value *a, const Value *b)
{
    return a && b ? value_sum(site, (const Value *[]){a, b}, (bool[]){false, true}, 2) : NULL;
}

static const Value *by_elements(const Site *site, bool divide, const Value *a, const Value *b,
                                Place b_place)
{
    Value *result = value_broadcast(site, (const Value *[]){a, b}, 2);
    for (size_t i = 0; result && i < value_count(result); i++) {
        Scalar operands[] = {value_item(a, i), value_item(b, i)};
        Expr value =
            (divide ? expr_div : expr_mul)(site->dag, operands[0].value, operands[1].value);
        result->items[i] = scalar_from(site, value, operands, 2);
        if (divide)
            result->items[i] = scalar_require(site, result->items[i], operands[1].value,
                                              SIGNS_NONZERO, b_place, "≠ 0");
    }
    return result;
}

/* The sum of a[k] b[k stride]. */
static Scalar inner_product(const Site *site, const Scalar *a, const Scalar *b, size_t stride,
                            size_t count)
{
    g_autofree Scalar *operands = g_new(Scalar, 2 * count);
    g_autofree Expr *values = g_new(Expr, 2 * count);
    for (size_t k = 0; k < count; k++) {
        operands[k] = a[k];
        operands[count + k] = b[k * stride];
        values[k] = a[k].value;
        values[count + k] = b[k * stride].value;
    }
    return scalar_from(site, expr_dot(site->dag, values, values + count, count), operands,
                       2 * count);
}

static const Value *matrix_product(const Site *site, const Value *a, const Value *b)
{
    if (a->columns != b->rows) {
        SITE_FAIL(site, "the shapes in %s do not match: cannot multiply %s by %s",
                  place_brief(site->dag, site->place), value_shape_text(site->dag, a),
                  value_shape_text(site->dag, b));
        if (!value_is_matrix(a) && !value_is_matrix(b))
            return suggest(site->error, "write dot(a, b) for the inner product, a .* b by "
                                        "elements, or a*transpose(b) for the outer product");
        return suggest(site->error, "transpose(...) one of them, or multiply by elements with .*");
    }
    if (!site_spend(site, value_count(a) * b->columns))
        return NULL;
    Value *result = value_new(site, a->rows, b->columns);
    for (size_t i = 0; result && i < value_count(result); i++)
        result->items[i] = inner_product(site, a->items + i / b->columns * a->columns,
                                         b->items + i % b->columns, b->columns, b->rows);
    return result;
}

const Value *value_dot(const Site *site, const Value *a, const Value *b)
{
    bool both_flat = MIN(a->rows, a->columns) == 1 && MIN(b->rows, b->columns) == 1;
    if (!value_same_shape(a, b) && !(both_flat && value_count(a) == value_count(b))) {
        SITE_FAIL(site, "dot needs two vectors of one length, not %s and %s",
                  value_shape_text(site->dag, a), value_shape_text(site->dag, b));
        return suggest(site->error, "%s",
                       value_is_matrix(a) || value_is_matrix(b)
                           ? "the matrix product is A*x"
                           : "len(x) gives a length, as in 'param w[len(x)]'");
    }
    if (!site_spend(site, value_count(a)))
        return NULL;
    return value_of_scalar(site, inner_product(site, a->items, b->items, 1, value_count(a)));
}

const Value *value_product(const Site *site, TokenKind operation, const Value *a, const Value *b,
                           Place b_place)
{
    bool divide = operation == TOKEN_DIVIDE || operation == TOKEN_EACH_DIVIDE;
    if (value_is_scalar(a) || value_is_scalar(b) || operation == TOKEN_EACH_TIMES ||
        operation == TOKEN_EACH_DIVIDE)
        return by_elements(site, divide, a, b, b_place);
    if (divide) {
        SITE_FAIL(site, "cannot divide %s by %s", value_shape_text(site->dag, a),
                  value_shape_text(site->dag, b));
        return suggest(site->error, "divide by elements with ./");
    }
    if (operation == TOKEN_CENTRE_DOT && !value_is_matrix(a) && !value_is_matrix(b))
        return value_dot(site, a, b);
    return matrix_product(site, a, b);
}

static Scalar rational_power(const Site *site, Scalar power, Expr base, const fmpq_t exponent,
                             Place base_place)
{
    bool negative = fmpq_sgn(exponent) < 0;
    if (!rational_is_integer(exponent))
        return scalar_require(site, power, base, negative ? SIGNS_POSITIVE : SIGNS_NONNEGATIVE,
                              base_place, negative ? "> 0" : "≥ 0");
    return negative ? scalar_require(site, power, base, SIGNS_NONZERO, base_place, "≠ 0") : power;
}

/* Where b = 0 the formula for b^e is a constant. For e = 1 and e = 2 that has the right value, but
 * not the slope or the curvature of b^e, so these are written out. */
static Expr with_slopes_at_zero(Dag *dag, Expr power, Expr base, Expr exponent)
{
    if (!expr_has(base, HAS_PARAMETER) || !expr_has(exponent, HAS_VARIABLE))
        return power;
    Expr at_zero = expr_if(dag, exponent, SIGNS_ZERO, expr_integer(dag, 1), expr_integer(dag, 0));
    for (slong n = 1; n <= 2; n++)
        at_zero = expr_if(dag, expr_sub(dag, exponent, expr_integer(dag, n)), SIGNS_ZERO,
                          expr_power_si(dag, base, n), at_zero);
    return expr_if(dag, base, SIGNS_ZERO, at_zero, power);
}

/* b^e is exp(e log b) for b > 0. At b = 0 it needs e >= 0. For b < 0 it needs an integer e, which
 * is sin(pi e) = 0, and is then cos(pi e) |b|^e. */
static Scalar general_power(const Site *site, Scalar power, Expr base, Expr exponent,
                            Place base_place)
{
    Dag *dag = site->dag;
    Expr zero = expr_integer(dag, 0);
    if (base->signs & SIGNS_NEGATIVE) {
        Expr angle = expr_mul(dag, expr_pi(dag), exponent);
        Expr sine = expr_apply(dag, PRIMITIVE(SIN), angle);
        if (!expr_has(sine, HAS_VARIABLE) && !(enclose_signs(dag, site->laws, sine) & SIGNS_ZERO))
            return general_power(
                site, scalar_require(site, power, base, SIGNS_NONNEGATIVE, base_place, "≥ 0"),
                expr_abs(dag, base), exponent, base_place);
        Expr sign = expr_if(dag, base, SIGNS_NEGATIVE, expr_apply(dag, PRIMITIVE(COS), angle),
                            expr_integer(dag, 1));
        power.value = expr_mul(dag, sign, expr_pow(dag, expr_abs(dag, base), exponent));
        if (!outcome_is_integer(site->laws, exponent))
            power = scalar_require(site, power, expr_if(dag, base, SIGNS_NEGATIVE, sine, zero),
                                   SIGNS_ZERO, base_place, "≥ 0, or an integer exponent");
    }
    power.value = with_slopes_at_zero(dag, power.value, base, exponent);
    return scalar_require(site, power, expr_if(dag, base, SIGNS_ZERO, exponent, zero),
                          SIGNS_NONNEGATIVE, base_place, "≠ 0, or an exponent ≥ 0");
}

const Value *value_raised(const Site *site, const Value *base, const Value *exponent,
                          Place base_place)
{
    Value *result = value_broadcast(site, (const Value *[]){base, exponent}, 2);
    for (size_t i = 0; result && i < value_count(result); i++) {
        Scalar operands[] = {value_item(base, i), value_item(exponent, i)};
        Expr b = operands[0].value, e = operands[1].value;
        Scalar power = scalar_from(site, expr_pow(site->dag, b, e), operands, 2);
        result->items[i] = expr_is_rational(e)
                               ? rational_power(site, power, b, e->value, base_place)
                               : general_power(site, power, b, e, base_place);
    }
    return result;
}

const Value *value_transpose(const Site *site, const Value *a)
{
    Value *result = value_new(site, a->columns, a->rows);
    for (size_t i = 0; result && i < value_count(a); i++)
        result->items[i] = a->items[i % a->rows * a->columns + i / a->rows];
    return result;
}

Expr reduction_sum(Dag *dag, const Expr *items, size_t count)
{
    return expr_sum(dag, items, NULL, count);
}

Expr reduction_product(Dag *dag, const Expr *items, size_t count)
{
    return expr_product(dag, items, NULL, count);
}

/* Halves keep the depth logarithmic. */
static Expr by_halves(Dag *dag, Expr (*pair)(Dag *, Expr, Expr), const Expr *items, size_t count)
{
    if (count == 1)
        return items[0];
    size_t half = (count + 1) / 2;
    Expr first = by_halves(dag, pair, items, half);
    return pair(dag, first, by_halves(dag, pair, items + half, count - half));
}

Expr reduction_min(Dag *dag, const Expr *items, size_t count)
{
    return by_halves(dag, expr_min, items, count);
}
Expr reduction_max(Dag *dag, const Expr *items, size_t count)
{
    return by_halves(dag, expr_max, items, count);
}

const Value *value_combine(const Site *site, const Value *const *operands, size_t count,
                           Reduction *reduction)
{
    Value *result = value_broadcast(site, operands, count);
    g_autofree Scalar *items = g_new(Scalar, count);
    g_autofree Expr *values = g_new(Expr, count);
    for (size_t i = 0; result && i < value_count(result); i++) {
        for (size_t j = 0; j < count; j++) {
            items[j] = value_item(operands[j], i);
            values[j] = items[j].value;
        }
        result->items[i] = scalar_from(site, reduction(site->dag, values, count), items, count);
    }
    return result;
}

Value *value_reduce(const Site *site, const Value *value, Expr (*function)(Dag *, Expr),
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

Scalar scalar_in_branch(const Site *site, Scalar branch, Expr test, Signs signs)
{
    if (!site_spend(site, branch.domain.count * (1 + branch.domain.count / 256)))
        return scalar_of(expr_failed(site->dag));
    Domain whole = branch.domain;
    branch.domain = domain_in_branch(site->dag, whole, test, signs);
    for (size_t i = 0; branch.averaged && expr_has(test, HAS_RANDOM) && i < whole.count; i++) {
        /* If it holds for every draw, it holds under the expectation too. */
        Requirement always = whole.items[i];
        always.failure = FAILURE_UNKNOWN;
        if (expr_has(always.value, HAS_RANDOM))
            branch.domain = domain_require(site->dag, branch.domain, always);
    }
    return branch;
}

const Value *value_if(const Site *site, const Value *test, Signs signs, const Value *then,
                      const Value *otherwise)
{
    Value *result = value_broadcast(site, (const Value *[]){test, then, otherwise}, 3);
    for (size_t i = 0; result && i < value_count(result); i++) {
        Scalar choice = value_item(test, i);
        Scalar operands[] = {
            choice,
            scalar_in_branch(site, value_item(then, i), choice.value, signs),
            scalar_in_branch(site, value_item(otherwise, i), choice.value, SIGNS_ANY & ~signs),
        };
        Expr value = expr_if(site->dag, choice.value, signs, operands[1].value, operands[2].value);
        result->items[i] = scalar_from(site, value, operands, 3);
    }
    return result;
}

Signs comparison_signs(TokenKind comparison)
{
    static const Signs signs[] = {
        [TOKEN_LESS] = SIGNS_NEGATIVE,        [TOKEN_AT_MOST] = SIGNS_NONPOSITIVE,
        [TOKEN_EQUAL] = SIGNS_ZERO,           [TOKEN_UNEQUAL] = SIGNS_NONZERO,
        [TOKEN_AT_LEAST] = SIGNS_NONNEGATIVE, [TOKEN_GREATER] = SIGNS_POSITIVE,
    };
    return signs[comparison];
}
