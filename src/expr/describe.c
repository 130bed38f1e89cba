/* What can be read off a node's structure: its signs, traits and order. */
#include "expr/node.h"

static Signs power_signs(Signs base, const fmpq_t exponent)
{
    Signs signs = base & SIGNS_POSITIVE;
    if (fmpq_sgn(exponent) > 0)
        signs |= base & SIGNS_ZERO;
    if (base & SIGNS_NEGATIVE && rational_is_integer(exponent))
        signs |= fmpz_is_even(fmpq_numref(exponent)) ? SIGNS_POSITIVE : SIGNS_NEGATIVE;
    return signs;
}

/* The union of the entries of `by_sign` (for negative, zero, positive) that `signs` can reach. */
static Signs reachable(Signs signs, const Signs by_sign[3])
{
    return (signs & SIGNS_NEGATIVE ? by_sign[0] : SIGNS_NONE) |
           (signs & SIGNS_ZERO ? by_sign[1] : SIGNS_NONE) |
           (signs & SIGNS_POSITIVE ? by_sign[2] : SIGNS_NONE);
}

static Signs max_signs(Signs a, Signs b)
{
    return reachable(a, (Signs[]){b, (b & SIGNS_POSITIVE) | SIGNS_ZERO, SIGNS_POSITIVE});
}

static Signs structural_signs(Expr node)
{
    const Expr *operands = node->operands;
    Signs signs = SIGNS_POSITIVE;
    switch (node->kind) {
    case EXPR_RATIONAL:
        return signs_of(fmpq_sgn(node->value));
    case EXPR_PI:
        return SIGNS_POSITIVE;
    case EXPR_VARIABLE:
        return node->signs;
    case EXPR_SUM:
        signs = signs_of(fmpq_sgn(node->value));
        for (size_t i = 0; i < node->count; i++) {
            Signs weight = signs_of(fmpq_sgn(node->weights + i));
            signs = signs_add(signs, signs_multiply(weight, operands[i]->signs));
        }
        return signs;
    case EXPR_PRODUCT:
        for (size_t i = 0; i < node->count; i++) {
            Signs factor = power_signs(operands[i]->signs, node->weights + i);
            signs = factor && signs ? signs_multiply(signs, factor) : SIGNS_NONE;
        }
        return signs;
    case EXPR_APPLY:
        return reachable(operands[0]->signs & node->primitive->domain, node->primitive->signs);
    case EXPR_SELECT:
        for (size_t i = 1; i < 4; i++) /* an undefined branch adds no sign */
            signs = (i == 1 ? SIGNS_NONE : signs) |
                    (expr_is_valid(operands[i]) ? operands[i]->signs : SIGNS_NONE);
        return signs;
    case EXPR_MAX:
        return max_signs(operands[0]->signs, operands[1]->signs);
    case EXPR_NORM:
    case EXPR_SPECTRAL:
        return SIGNS_NONNEGATIVE;
    case EXPR_EXPECT: /* a mean lies in the convex hull of the values */
        return signs_add(operands[0]->signs, operands[0]->signs);
    case EXPR_AT:
        return operands[0]->signs;
    default:
        return SIGNS_ANY;
    }
}

static bool is_singular_power(Expr base, const fmpq_t exponent)
{
    if (!rational_is_integer(exponent))
        return base->signs != SIGNS_POSITIVE;
    return fmpq_sgn(exponent) < 0 && base->signs & SIGNS_ZERO;
}

static ExprTraits own_traits(Expr node)
{
    static const ExprTraits of_role[] = {
        [ROLE_PARAMETER] = HAS_PARAMETER,
        [ROLE_RANDOM] = HAS_RANDOM,
        [ROLE_GRADIENT] = HAS_PARAMETER | HAS_RANDOM | HAS_PENDING,
        [ROLE_SYMBOL] = HAS_SYMBOL,
    };
    switch (node->kind) {
    case EXPR_VARIABLE:
        return of_role[node->role];
    case EXPR_PRODUCT:
        for (size_t i = 0; i < node->count; i++) {
            if (is_singular_power(node->operands[i], node->weights + i))
                return HAS_SINGULARITY;
        }
        return 0;
    case EXPR_APPLY:
        if (node->primitive->pieces)
            return HAS_SWITCH;
        return signs_within(node->operands[0]->signs, node->primitive->domain) ? 0
                                                                               : HAS_SINGULARITY;
    case EXPR_SELECT:
    case EXPR_MAX:
    case EXPR_NORM:
    case EXPR_LAMBDA_MAX:
    case EXPR_SPECTRAL:
        return HAS_SWITCH;
    case EXPR_EXPECT:
        return HAS_EXPECT;
    case EXPR_DERIVATIVE:
    case EXPR_AT:
        return HAS_PENDING;
    case EXPR_UNDEFINED:
    case EXPR_FAILED:
        return HAS_SINGULARITY;
    default:
        return 0;
    }
}

/* Parameters have bits 0-39, random variables 40-55 and symbols 56-63. */
static uint64_t variable_bits(Expr variable)
{
    switch (variable->role) {
    case ROLE_PARAMETER:
        return UINT64_C(1) << variable->index % 40;
    case ROLE_RANDOM:
        return UINT64_C(1) << (40 + variable->index % 16);
    case ROLE_SYMBOL:
        return UINT64_C(1) << (56 + variable->hash % 8);
    default:
        return UINT64_MAX;
    }
}

void node_describe(struct ExprNode *node)
{
    node->signs = structural_signs(node);
    node->traits = own_traits(node);
    node->variables = node->kind == EXPR_VARIABLE ? variable_bits(node) : 0;
    node->depth = 0;
    for (size_t i = 0; i < node->count; i++) {
        node->traits |= node->operands[i]->traits;
        node->variables |= node->operands[i]->variables;
        node->depth = MAX(node->depth, node->operands[i]->depth + 1);
    }
    if (node->kind == EXPR_EXPECT)
        node->traits &= ~(unsigned)HAS_RANDOM;
}

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

int expr_compare(Expr a, Expr b)
{
    if (a->kind != b->kind)
        return COMPARE(a->kind, b->kind);
    if (a->role != b->role)
        return COMPARE(a->role, b->role);
    if (a->index != b->index)
        return COMPARE(a->index, b->index);
    return a->hash != b->hash ? COMPARE(a->hash, b->hash) : COMPARE(a->id, b->id);
}

Expr first_invalid(const Expr *operands, size_t count)
{
    Expr invalid = NULL;
    for (size_t i = 0; i < count; i++) {
        if (operands[i]->kind == EXPR_FAILED)
            return operands[i];
        if (operands[i]->kind == EXPR_UNDEFINED)
            invalid = operands[i];
    }
    return invalid;
}

bool keeps_sign_smoothly(Expr u)
{
    if ((u->signs & SIGNS_NONZERO) == SIGNS_NONZERO)
        return false;
    /* A symbol may stand for a function of the parameters, and be differentiated in. */
    return !(u->signs & SIGNS_ZERO) || !expr_has(u, HAS_SWITCH) ||
           !expr_has(u, HAS_PARAMETER | HAS_SYMBOL);
}
