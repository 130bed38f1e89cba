/* Scalar expressions: immutable nodes of a hash-consed DAG, with exact rational numbers.
 *
 * Equal structure means equal pointers. The constructors simplify, and the result agrees with the
 * operation wherever that is defined; it may be defined in more places (x/x is 1). Whoever builds
 * from a user's text keeps the domain beside the value: see expr/domain.h. */
#pragma once
#include "base/budget.h"
#include "base/decimal.h"
#include "base/signs.h"

typedef struct Dag Dag;
typedef struct Primitive Primitive;
typedef const struct ExprNode *Expr;

typedef enum {
    EXPR_RATIONAL, /* value */
    EXPR_PI,
    EXPR_VARIABLE,   /* role, index, name */
    EXPR_SUM,        /* value + sum of weights[i] operands[i]; no operand is a sum or a rational */
    EXPR_PRODUCT,    /* product of operands[i]^weights[i]; a fractional power needs a base >= 0 */
    EXPR_APPLY,      /* primitive(operands[0]) */
    EXPR_SELECT,     /* operands[1], [2] or [3] as operands[0] is < 0, = 0 or > 0; only that one
                        need be defined */
    EXPR_MAX,        /* of two operands */
    EXPR_NORM,       /* Euclidean, of two or more operands */
    EXPR_LAMBDA_MAX, /* of the symmetric matrix of order `index` >= 2; operands row by row */
    EXPR_SPECTRAL,   /* its spectral norm */
    EXPR_EXPECT,     /* the mean of operands[0] over all random variables, which it binds */
    EXPR_DERIVATIVE, /* pending: the true derivative of operands[0] in the parameter operands[1] */
    EXPR_AT,         /* pending: operands[0] with the parameters set to operands[1..] */
    EXPR_UNDEFINED,  /* 1/0, log(-1); spreads, except out of a branch */
    EXPR_FAILED,     /* past a size limit or the deadline; spreads to everything built from it */
} ExprKind;

typedef enum {
    ROLE_PARAMETER, /* index: its place in theta */
    ROLE_RANDOM,    /* index: its place among the scalar random variables */
    ROLE_GRADIENT,  /* pending: component `index` of the stochastic gradient g */
    ROLE_SYMBOL,    /* any other unknown: t, k, C0, F_star */
} Role;

/* What occurs in an expression. */
typedef enum {
    HAS_PARAMETER = 1 << 0,
    HAS_RANDOM = 1 << 1, /* outside every expectation */
    HAS_SYMBOL = 1 << 2,
    HAS_EXPECT = 1 << 3,
    HAS_PENDING = 1 << 4,
    HAS_SWITCH = 1 << 5,      /* select, max, norm, an eigenvalue, abs or relu */
    HAS_SINGULARITY = 1 << 6, /* a log, a division or a root whose argument may not be positive
                                 (for a division: may be zero); without either, it is analytic */
    HAS_VARIABLE = HAS_PARAMETER | HAS_RANDOM | HAS_SYMBOL,
} ExprTraits;

struct ExprNode {
    ExprKind kind;
    ExprTraits traits;
    Signs signs;        /* those it may take where it is defined, read off its structure */
    uint32_t id;        /* dense, in order of creation: operands have smaller ones */
    uint32_t depth;     /* at most EXPR_DEPTH_LIMIT, so recursion is safe */
    uint64_t hash;      /* of the structure alone; it orders operands */
    uint64_t variables; /* one bit for each variable inside; variables may share a bit */
    size_t count;
    const Expr *operands;
    const fmpq *weights;
    fmpq_t value;
    const Primitive *primitive;
    Role role;
    size_t index;
    const char *name;
};

typedef struct {
    const Expr *items;
    size_t count;
} ExprList;

enum {
    EXPR_DEPTH_LIMIT = 1000,
    EXPR_BITS_LIMIT = 1 << 20,     /* of a rational */
    EXPR_EXPONENT_LIMIT = 1 << 20, /* of an exponent's numerator and denominator */
    DAG_MEGABYTES_LIMIT = 768,
};

/* The DAG owns every node, and whatever else is allocated through it. One thread builds at a time;
 * any number may read. Once its deadline has passed, new compound nodes are EXPR_FAILED. */
Dag *dag_new(void);
void dag_free(Dag *dag);
void dag_set_deadline(Dag *dag, const Deadline *deadline); /* kept by pointer; NULL for none */
const Deadline *dag_deadline(const Dag *dag);
size_t dag_size(const Dag *dag);         /* above every id */
void *dag_alloc(Dag *dag, size_t bytes); /* zeroed */
#define DAG_NEW(dag, Type, count) ((Type *)dag_alloc(dag, sizeof(Type) * (count)))
const char *dag_printf(Dag *dag, const char *format, ...) G_GNUC_PRINTF(2, 3);
const char *dag_words(Dag *dag, const char *const *words, size_t count); /* "a, b and c" */
void *dag_adopt(Dag *dag, void *object, GDestroyNotify destroy); /* destroyed with the DAG */
ExprList expr_list(Dag *dag, const Expr *items, size_t count);   /* a copy */
ExprList expr_list_of(Dag *dag, const GPtrArray *expressions);
ExprList expr_list_join(Dag *dag, ExprList first, ExprList second);
bool expr_list_is_rational(ExprList list);
bool expr_list_contains(ExprList list, Expr e);
#define EXPR_LIST(dag, ...)                                                                        \
    expr_list(dag, (Expr[]){__VA_ARGS__}, sizeof((Expr[]){__VA_ARGS__}) / sizeof(Expr))

Expr expr_rational(Dag *dag, const fmpq_t value);
Expr expr_integer(Dag *dag, slong value);
Expr expr_fraction(Dag *dag, slong numerator, ulong denominator);
Expr expr_from_arf(Dag *dag, const arf_t value); /* exact; fails if huge, tiny or not finite */
Expr expr_from_double(Dag *dag, double value);   /* likewise */
Expr expr_from_decimal(Dag *dag, const Decimal *value); /* likewise */
Expr expr_pi(Dag *dag);
Expr expr_undefined(Dag *dag);
Expr expr_failed(Dag *dag);

/* All four arguments identify the variable. Simplification relies on `signs`, so substitute for it
 * only what has those signs. */
Expr expr_variable(Dag *dag, Role role, size_t index, const char *name, Signs signs);

Expr expr_add(Dag *dag, Expr a, Expr b);
Expr expr_sub(Dag *dag, Expr a, Expr b);
Expr expr_neg(Dag *dag, Expr a);
Expr expr_scale(Dag *dag, const fmpq_t factor, Expr a);
Expr expr_mul(Dag *dag, Expr a, Expr b); /* never multiplies out: see algebra/ */
Expr expr_div(Dag *dag, Expr a, Expr b);
Expr expr_power(Dag *dag, Expr base, const fmpq_t exponent); /* 0^0 is 1 */
Expr expr_power_si(Dag *dag, Expr base, slong exponent);
Expr expr_sqrt(Dag *dag, Expr a);
Expr expr_pow(Dag *dag, Expr base, Expr exponent); /* any exponent; base >= 0 unless an integer */

/* Use these for many operands: a chain of expr_add is quadratic. NULL weights are all 1. */
Expr expr_sum(Dag *dag, const Expr *terms, const fmpq *weights, size_t count);
Expr expr_product(Dag *dag, const Expr *bases, const fmpq *exponents, size_t count);
Expr expr_dot(Dag *dag, const Expr *a, const Expr *b, size_t count);

Expr expr_apply(Dag *dag, const Primitive *primitive, Expr argument);
Expr expr_exp(Dag *dag, Expr a);
Expr expr_log(Dag *dag, Expr a);
Expr expr_abs(Dag *dag, Expr a);
Expr expr_relu(Dag *dag, Expr a);
Expr expr_sign(Dag *dag, Expr a); /* a select; sign(0) is 0 */
Expr expr_select(Dag *dag, Expr test, Expr if_negative, Expr if_zero, Expr if_positive);
Expr expr_if(Dag *dag, Expr test, Signs signs, Expr then, Expr otherwise);
Expr expr_max(Dag *dag, Expr a, Expr b);
Expr expr_min(Dag *dag, Expr a, Expr b); /* -max(-a, -b) */
Expr expr_norm(Dag *dag, const Expr *items, size_t count);
Expr expr_lambda_max(Dag *dag, const Expr *symmetric, size_t order);
Expr expr_spectral(Dag *dag, const Expr *symmetric, size_t order);
Expr expr_expect(Dag *dag, Expr body); /* evaluates nothing, but a body that is not random stays */
Expr expr_pending_derivative(Dag *dag, Expr body, Expr parameter);
Expr expr_pending_at(Dag *dag, Expr body, ExprList point);

/* A node like `node`, on other operands, simplified again. */
Expr expr_rebuild(Dag *dag, Expr node, const Expr *operands);

static inline bool expr_is_rational(Expr e) { return e->kind == EXPR_RATIONAL; }
static inline bool expr_is_zero(Expr e) { return expr_is_rational(e) && fmpq_is_zero(e->value); }
static inline bool expr_is_one(Expr e) { return expr_is_rational(e) && fmpq_is_one(e->value); }
static inline bool expr_has(Expr e, ExprTraits traits) { return e->traits & traits; }

static inline bool expr_is_expectation(Expr e) { return e->kind == EXPR_EXPECT; }
static inline bool expr_is_not_random(Expr e) { return !expr_has(e, HAS_RANDOM); }
static inline bool expr_has_no_expectation(Expr e) { return !expr_has(e, HAS_EXPECT); }

static inline bool expr_is_eigenvalue(Expr e)
{
    return e->kind == EXPR_LAMBDA_MAX || e->kind == EXPR_SPECTRAL;
}

static inline bool expr_is_integer(Expr e)
{
    return expr_is_rational(e) && rational_is_integer(e->value);
}

/* Sets `value` to `e` if that is an integer from `least` to `most`. */
bool expr_get_integer(slong *value, Expr e, slong least, slong most);

/* Two failed or undefined expressions are one pointer and yet not equal: test this first. */
static inline bool expr_is_valid(Expr e)
{
    return e->kind != EXPR_FAILED && e->kind != EXPR_UNDEFINED;
}

static inline bool expr_is_application(Expr e, const Primitive *primitive)
{
    return e->kind == EXPR_APPLY && e->primitive == primitive;
}

/* The representative of all rational multiples of `e`: e = content * result. With `keep_sign`
 * the content is positive. A nonzero rational gives 1 or -1; zero gives itself. */
Expr expr_primitive_part(Dag *dag, fmpq_t content, Expr e, bool keep_sign);

/* Any expression as a sum and as a product, for rules that treat one term like many. The constant
 * term or factor is left out. The DAG owns the result. */
typedef struct {
    const Expr *items;
    const fmpq *weights; /* coefficients, or exponents */
    size_t count;
    const fmpq *constant;
} ExprParts;
ExprParts expr_terms(Dag *dag, Expr e);
ExprParts expr_factors(Dag *dag, Expr e);

/* The terms of `e`, each with its coefficient, and last the constant unless it is 0. */
ExprList expr_summands(Dag *dag, Expr e);

/* A total order that depends on structure alone. */
int expr_compare(Expr a, Expr b);
