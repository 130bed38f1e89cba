/* Products of powers in canonical form. No rule here shrinks the domain of its input. */
#include "expr/node.h"

typedef struct {
    Dag *dag;
    fmpq_t coefficient;
    WeightedList powers;
    Expr invalid;
} Product;

static const fmpq one = {1, 1}, half = {1, 2};

static void multiply(Product *product, Expr base, const fmpq_t exponent);

static bool is_even(const fmpq_t q)
{
    return rational_is_integer(q) && fmpz_is_even(fmpq_numref(q));
}

static bool within_limit(const fmpq_t exponent)
{
    return fmpz_cmp_si(fmpq_numref(exponent), EXPR_EXPONENT_LIMIT) <= 0 &&
           fmpz_cmp_si(fmpq_numref(exponent), -EXPR_EXPONENT_LIMIT) >= 0 &&
           fmpz_cmp_si(fmpq_denref(exponent), EXPR_EXPONENT_LIMIT) <= 0;
}

static void spoil(Product *product, Expr invalid)
{
    if (!product->invalid || invalid->kind == EXPR_FAILED)
        product->invalid = invalid;
}

static void multiply_number(Product *product, const fmpq_t base, const fmpq_t exponent)
{
    if (fmpq_is_zero(base) && fmpq_sgn(exponent) > 0) {
        fmpq_zero(product->coefficient);
    } else if (fmpq_is_zero(base) || (fmpq_sgn(base) < 0 && !rational_is_integer(exponent))) {
        spoil(product, expr_undefined(product->dag));
    } else if (!rational_is_integer(exponent)) {
        weighted_push_factors(product->dag, &product->powers, base, exponent);
    } else if (!fmpq_is_one(base)) {
        slong n = fmpz_get_si(fmpq_numref(exponent));
        ulong bits = (fmpq_height_bits(base) - 1) * (ulong)ABS(n);
        if (bits + fmpq_height_bits(product->coefficient) > EXPR_BITS_LIMIT) {
            spoil(product, expr_failed(product->dag));
            return;
        }
        LOCAL_FMPQ(power);
        fmpq_pow_si(power, base, n);
        fmpq_mul(product->coefficient, product->coefficient, power);
    }
}

/* (b^e)^q = b^(e q) if q is an integer or b >= 0; for an even e, it is |b|^(e q). */
static void multiply_power_of_power(Product *product, Expr base, const fmpq_t inner,
                                    const fmpq_t outer)
{
    LOCAL_FMPQ(exponent);
    fmpq_mul(exponent, inner, outer);
    bool loses_sign = is_even(inner) && !rational_is_integer(outer);
    multiply(product, loses_sign ? expr_abs(product->dag, base) : base, exponent);
}

static bool is_nonnegative_power(Expr base, const fmpq_t exponent)
{
    return signs_within(base->signs, SIGNS_NONNEGATIVE) || is_even(exponent) ||
           !rational_is_integer(exponent);
}

/* A root of a product splits if no factor is negative. Otherwise only positive factors leave it:
 * sqrt(y^2 x) is defined at y = 0 for every x, and |y| sqrt(x) is not. */
static void multiply_product(Product *product, Expr base, const fmpq_t exponent)
{
    bool splits = true;
    for (size_t i = 0; !rational_is_integer(exponent) && base->count > 1 && i < base->count; i++)
        splits = splits && is_nonnegative_power(base->operands[i], base->weights + i);

    g_auto(WeightedList) rest = {0};
    for (size_t i = 0; i < base->count; i++) {
        if (splits || base->operands[i]->signs == SIGNS_POSITIVE)
            multiply_power_of_power(product, base->operands[i], base->weights + i, exponent);
        else
            weighted_push(&rest, base->operands[i], base->weights + i);
    }
    if (rest.count == 1) {
        multiply_power_of_power(product, rest.items->expr, &rest.items->weight, exponent);
    } else if (rest.count > 1) {
        Expr radicand = weighted_intern(product->dag, EXPR_PRODUCT, &rest, NULL);
        weighted_push(&product->powers, radicand, exponent);
    }
}

/* The norm whose square is `sum`, if that is a sum of squares that may vanish; else NULL. */
static Expr norm_with_square(Dag *dag, Expr sum)
{
    if (!fmpq_is_zero(sum->value) || sum->signs != SIGNS_NONNEGATIVE)
        return NULL;
    g_autofree Expr *roots = g_new(Expr, sum->count);
    for (size_t i = 0; i < sum->count; i++) {
        Expr term = sum->operands[i];
        if (term->kind != EXPR_PRODUCT || fmpq_sgn(sum->weights + i) < 0)
            return NULL;
        roots[i] = expr_sqrt(dag, expr_rational(dag, sum->weights + i));
        for (size_t j = 0; j < term->count; j++) {
            if (!is_even(term->weights + j))
                return NULL;
            slong exponent = fmpz_get_si(fmpq_numref(term->weights + j)) / 2;
            roots[i] = expr_mul(dag, roots[i], expr_power_si(dag, term->operands[j], exponent));
        }
    }
    return expr_norm(dag, roots, sum->count);
}

static bool is_one_plus_exp(Expr sum)
{
    return sum->count == 1 && fmpq_is_one(sum->value) && fmpq_is_one(sum->weights) &&
           expr_is_application(sum->operands[0], PRIMITIVE(EXP));
}

static void multiply_sum(Product *product, Expr sum, const fmpq_t exponent)
{
    Dag *dag = product->dag;
    LOCAL_FMPQ(number);
    Expr base = expr_primitive_part(dag, number, sum, !rational_is_integer(exponent));
    multiply_number(product, number, exponent);
    if (base->kind != EXPR_SUM) {
        multiply(product, base, exponent);
        return;
    }
    Expr norm = fmpz_equal_si(fmpq_denref(exponent), 2) ? norm_with_square(dag, base) : NULL;
    if (norm) {
        fmpq_mul_si(number, exponent, 2);
        multiply(product, norm, number);
    } else if (fmpq_sgn(exponent) < 0 && is_one_plus_exp(base)) {
        Expr reflected = expr_neg(dag, base->operands[0]->operands[0]);
        fmpq_neg(number, exponent);
        multiply(product, expr_apply(dag, PRIMITIVE(SIGMOID), reflected), number);
    } else {
        weighted_push(&product->powers, base, exponent);
    }
}

static void multiply(Product *product, Expr base, const fmpq_t exponent)
{
    Dag *dag = product->dag;
    if (!expr_is_valid(base)) {
        spoil(product, base);
    } else if (fmpq_is_zero(exponent)) {
        return;
    } else if (!within_limit(exponent)) {
        spoil(product, expr_failed(dag));
    } else if (base->kind == EXPR_RATIONAL) {
        multiply_number(product, base->value, exponent);
    } else if (base->kind == EXPR_PRODUCT) {
        multiply_product(product, base, exponent);
    } else if (base->kind == EXPR_SUM) {
        multiply_sum(product, base, exponent);
    } else if (is_even(exponent) && expr_is_application(base, PRIMITIVE(ABS))) {
        multiply(product, base->operands[0], exponent);
    } else if (is_even(exponent) && base->kind == EXPR_NORM) {
        Expr square = expr_dot(dag, base->operands, base->operands, base->count);
        multiply_power_of_power(product, square, &half, exponent);
    } else {
        weighted_push(&product->powers, base, exponent);
    }
}

/* Takes a power out of the list, to be multiplied in again in another form. */
static void take(fmpq_t exponent, Weighted *power)
{
    fmpq_zero(exponent);
    fmpq_swap(exponent, &power->weight);
}

/* Adding exponents can give a power that `multiply` would have rewritten. Each of these functions
 * makes one such change to the merged list, and says whether it did. */
static bool settle_exponent(Product *product)
{
    LOCAL_FMPQ(exponent);
    for (size_t i = 0; i < product->powers.count; i++) {
        Weighted *power = &product->powers.items[i];
        Expr base = power->expr;
        const fmpq *q = &power->weight;
        bool is_unsigned = base->kind == EXPR_NORM || expr_is_application(base, PRIMITIVE(ABS));
        bool is_compound =
            base->kind == EXPR_PRODUCT || (base->kind == EXPR_SUM && fmpq_sgn(base->weights) < 0);
        if (!expr_is_valid(base) || !within_limit(q) || (is_unsigned && is_even(q)) ||
            (is_compound && rational_is_integer(q))) {
            take(exponent, power);
            multiply(product, base, exponent);
            return true;
        }
        if (expr_is_rational(base) && (fmpq_sgn(q) < 0 || fmpq_cmp(q, &one) >= 0)) {
            fmpz_fdiv_q(fmpq_numref(exponent), fmpq_numref(q), fmpq_denref(q));
            fmpq_sub(&power->weight, q, exponent);
            multiply_number(product, base->value, exponent);
            return true;
        }
    }
    return false;
}

static bool merge_exponentials(Product *product)
{
    size_t count = 0;
    for (size_t i = 0; i < product->powers.count; i++) {
        const Weighted *power = &product->powers.items[i];
        if (expr_is_application(power->expr, PRIMITIVE(EXP)))
            count += fmpq_is_one(&power->weight) ? 1 : 2;
    }
    if (count < 2)
        return false;
    Expr argument = expr_integer(product->dag, 0);
    LOCAL_FMPQ(exponent);
    for (size_t i = 0; i < product->powers.count; i++) {
        Weighted *power = &product->powers.items[i];
        if (!expr_is_application(power->expr, PRIMITIVE(EXP)))
            continue;
        take(exponent, power);
        Expr term = expr_scale(product->dag, exponent, power->expr->operands[0]);
        argument = expr_add(product->dag, argument, term);
    }
    multiply(product, expr_exp(product->dag, argument), &one);
    return true;
}

/* exp(-u) sigmoid(u) = sigmoid(-u), and sigmoid(-u) sigmoid(u) = sigmoid'(u). */
static bool fold_sigmoid(Product *product)
{
    Dag *dag = product->dag;
    Weighted *powers = product->powers.items;
    for (size_t i = 0; i < product->powers.count; i++) {
        if (!expr_is_application(powers[i].expr, PRIMITIVE(SIGMOID)) ||
            fmpq_cmp(&powers[i].weight, &one) < 0)
            continue;
        for (size_t j = 0; j < product->powers.count; j++) {
            Expr other = powers[j].expr;
            bool is_exp = expr_is_application(other, PRIMITIVE(EXP));
            if (i == j || !(is_exp || expr_is_application(other, PRIMITIVE(SIGMOID))) ||
                fmpq_cmp(&powers[j].weight, &one) < 0 ||
                other->operands[0] != expr_neg(dag, powers[i].expr->operands[0]))
                continue;
            fmpq_sub_si(&powers[i].weight, &powers[i].weight, 1);
            fmpq_sub_si(&powers[j].weight, &powers[j].weight, 1);
            const Primitive *folded = is_exp ? PRIMITIVE(SIGMOID) : PRIMITIVE(SIGMOID_1);
            multiply(product, expr_apply(dag, folded, other->operands[0]), &one);
            return true;
        }
    }
    return false;
}

/* (1 + exp(u))^q = sigmoid(-u)^-q, so beside that sigmoid it joins it. */
static bool cancel_sigmoid(Product *product)
{
    Weighted *powers = product->powers.items;
    for (size_t i = 0; i < product->powers.count; i++) {
        if (powers[i].expr->kind != EXPR_SUM || !is_one_plus_exp(powers[i].expr))
            continue;
        Expr reflected = expr_neg(product->dag, powers[i].expr->operands[0]->operands[0]);
        for (size_t j = 0; j < product->powers.count; j++) {
            if (expr_is_application(powers[j].expr, PRIMITIVE(SIGMOID)) &&
                powers[j].expr->operands[0] == reflected) {
                fmpq_sub(&powers[j].weight, &powers[j].weight, &powers[i].weight);
                fmpq_zero(&powers[i].weight);
                return true;
            }
        }
    }
    return false;
}

static Expr finish(Product *product)
{
    do
        weighted_merge(&product->powers);
    while (!product->invalid && (settle_exponent(product) || merge_exponentials(product) ||
                                 cancel_sigmoid(product) || fold_sigmoid(product)));

    const WeightedList *powers = &product->powers;
    if (product->invalid)
        return product->invalid;
    if (powers->count == 0 || fmpq_is_zero(product->coefficient))
        return expr_rational(product->dag, product->coefficient);
    Expr monomial = powers->count == 1 && fmpq_is_one(&powers->items->weight)
                        ? powers->items->expr
                        : weighted_intern(product->dag, EXPR_PRODUCT, powers, NULL);
    return expr_scale(product->dag, product->coefficient, monomial);
}

Expr expr_product(Dag *dag, const Expr *bases, const fmpq *exponents, size_t count)
{
    Product product = {.dag = dag, .coefficient = {one}};
    for (size_t i = 0; i < count; i++)
        multiply(&product, bases[i], exponents ? exponents + i : &one);
    Expr result = finish(&product);
    weighted_clear(&product.powers);
    fmpq_clear(product.coefficient);
    return result;
}

Expr expr_mul(Dag *dag, Expr a, Expr b)
{
    if (expr_is_rational(a))
        return expr_scale(dag, a->value, b);
    if (expr_is_rational(b))
        return expr_scale(dag, b->value, a);
    return expr_product(dag, (Expr[]){a, b}, NULL, 2);
}

Expr expr_div(Dag *dag, Expr a, Expr b)
{
    return expr_product(dag, (Expr[]){a, b}, (fmpq[]){one, {-1, 1}}, 2);
}

Expr expr_power(Dag *dag, Expr base, const fmpq_t exponent)
{
    return expr_product(dag, &base, exponent, 1);
}

Expr expr_power_si(Dag *dag, Expr base, slong exponent)
{
    LOCAL_FMPQ(q);
    fmpq_set_si(q, exponent, 1);
    return expr_power(dag, base, q);
}

Expr expr_sqrt(Dag *dag, Expr a) { return expr_power(dag, a, &half); }

/* It has the sign of `e`. */
static Expr without_positive_factors(Dag *dag, Expr e)
{
    ExprParts factors = expr_factors(dag, e);
    Expr rest = expr_rational(dag, factors.constant);
    for (size_t i = 0; i < factors.count; i++) {
        if (factors.items[i]->signs != SIGNS_POSITIVE)
            rest = expr_mul(dag, rest, expr_power(dag, factors.items[i], factors.weights + i));
    }
    return rest;
}

Expr expr_pow(Dag *dag, Expr base, Expr exponent)
{
    if (expr_is_rational(exponent) &&
        (rational_is_integer(exponent->value) || within_limit(exponent->value)))
        return expr_power(dag, base, exponent->value);

    /* A random or symbolic exponent may be an integer n, and then b^n = cos(pi n) |b|^n. */
    Expr undefined = expr_undefined(dag), if_negative = undefined;
    if (base->signs & SIGNS_NEGATIVE && expr_has(exponent, HAS_RANDOM | HAS_SYMBOL)) {
        Expr parity = expr_apply(dag, PRIMITIVE(COS), expr_mul(dag, expr_pi(dag), exponent));
        Expr size = expr_exp(dag, expr_mul(dag, exponent, expr_log(dag, expr_neg(dag, base))));
        if_negative = expr_mul(dag, parity, size);
    }
    Expr if_zero =
        expr_select(dag, exponent, undefined, expr_integer(dag, 1), expr_integer(dag, 0));
    Expr if_positive = expr_exp(dag, expr_mul(dag, exponent, expr_log(dag, base)));
    Expr test = expr_is_valid(base) ? without_positive_factors(dag, base) : base;
    return expr_select(dag, test, if_negative, if_zero, if_positive);
}
