#include "algebra/atoms.h"

#include "expr/primitive.h"
#include "expr/transform.h"

enum { LARGEST_MULTIPLE = 64 }; /* of a unit; beyond, a power is an atom of its own */

typedef struct {
    Dag *dag;
    AtomChoice choice;
    GPtrArray *atoms;
    GHashTable *placeholders;
    /* For exp(w v), and for b^w with a fractional or (ATOMS_PLAIN) negative w: the gcd of all w
     * that occur with each v or b, as an expression. Roots and inverse roots are apart. */
    GHashTable *exp_units, *root_units[2];
    bool unit_changed;
} Abstraction;

static Expr placeholder(Abstraction *abstraction, Expr atom)
{
    if (!expr_is_valid(atom))
        return expr_failed(abstraction->dag);
    Expr variable = g_hash_table_lookup(abstraction->placeholders, atom);
    if (!variable) {
        variable =
            expr_variable(abstraction->dag, ROLE_SYMBOL, abstraction->atoms->len, "@", SIGNS_ANY);
        g_ptr_array_add(abstraction->atoms, (gpointer)atom);
        g_hash_table_insert(abstraction->placeholders, (gpointer)atom, (gpointer)variable);
    }
    return variable;
}

/* Writes weight = multiple * unit, with a unit > 0 shared by the uses of `key` where possible. */
static slong in_units(Abstraction *abstraction, fmpq_t unit, GHashTable *units, Expr key,
                      const fmpq_t weight)
{
    Expr known = g_hash_table_lookup(units, key);
    fmpq_abs(unit, weight);
    if (known)
        fmpq_gcd(unit, unit, known->value);
    LOCAL_FMPQ(multiple);
    fmpq_div(multiple, weight, unit);
    bool is_modest = fmpq_height_bits(multiple) <= FLINT_BIT_COUNT(LARGEST_MULTIPLE);
    Expr shared = expr_rational(abstraction->dag, unit);
    if (!is_modest || !expr_is_valid(shared)) {
        fmpq_abs(unit, weight);
        return fmpq_sgn(weight);
    }
    abstraction->unit_changed |= known && known != shared;
    g_hash_table_insert(units, (gpointer)key, (gpointer)shared);
    return fmpz_get_si(fmpq_numref(multiple));
}

static Expr abstract_exp_of_multiple(Abstraction *abstraction, Expr v, const fmpq_t weight)
{
    Dag *dag = abstraction->dag;
    if (fmpq_is_zero(weight))
        return expr_integer(dag, 1);
    LOCAL_FMPQ(unit);
    slong multiple = in_units(abstraction, unit, abstraction->exp_units, v, weight);
    Expr atom = expr_exp(dag, expr_scale(dag, unit, v));
    return expr_power_si(dag, placeholder(abstraction, atom), multiple);
}

static Expr abstract_exp(Abstraction *abstraction, Expr argument)
{
    Dag *dag = abstraction->dag;
    if (abstraction->choice == ATOMS_PLAIN) {
        LOCAL_FMPQ(content);
        Expr part = expr_primitive_part(dag, content, argument, true);
        return abstract_exp_of_multiple(abstraction, part, content);
    }
    Expr expanded = algebra_expand(dag, argument);
    ExprParts terms = expr_terms(dag, expr_is_valid(expanded) ? expanded : argument);
    g_autofree Expr *factors = g_new(Expr, terms.count + 1);
    for (size_t i = 0; i < terms.count; i++)
        factors[i] = abstract_exp_of_multiple(abstraction, terms.items[i], terms.weights + i);
    factors[terms.count] =
        abstract_exp_of_multiple(abstraction, expr_integer(dag, 1), terms.constant);
    return expr_product(dag, factors, NULL, terms.count + 1);
}

static Expr abstract_root(Abstraction *abstraction, Expr base, const fmpq_t exponent)
{
    bool is_inverse = fmpq_sgn(exponent) < 0;
    LOCAL_FMPQ(unit);
    slong multiple =
        in_units(abstraction, unit, abstraction->root_units[is_inverse], base, exponent);
    if (is_inverse)
        fmpq_neg(unit, unit);
    Expr atom = expr_power(abstraction->dag, base, unit);
    return expr_power_si(abstraction->dag, placeholder(abstraction, atom), ABS(multiple));
}

static Expr abstract_power(ExprMap *map, Abstraction *abstraction, Expr base, const fmpq_t exponent)
{
    Dag *dag = abstraction->dag;
    bool is_integer = rational_is_integer(exponent);
    if (abstraction->choice == ATOMS_PLAIN && (!is_integer || fmpq_sgn(exponent) < 0))
        return abstract_root(abstraction, base, exponent);

    LOCAL_FMPQ(whole);
    LOCAL_FMPQ(fraction);
    fmpz_fdiv_q(fmpq_numref(whole), fmpq_numref(exponent), fmpq_denref(exponent));
    fmpq_sub(fraction, exponent, whole);
    Expr power = fmpq_is_zero(whole) ? expr_integer(dag, 1)
                                     : expr_power(dag, expr_map_apply(map, base), whole);
    return is_integer ? power : expr_mul(dag, power, abstract_root(abstraction, base, fraction));
}

/* p(s) for s = e / (1 + e), where p gives the derivative of the sigmoid of this order. */
static Expr logistic_in(Dag *dag, Expr e, unsigned order)
{
    fmpz_poly_t p;
    fmpz_poly_init(p);
    sigmoid_derivative_polynomial(p, order);
    Expr s = expr_div(dag, e, expr_add(dag, e, expr_integer(dag, 1))), value = expr_integer(dag, 0);
    for (slong i = fmpz_poly_degree(p); i >= 0; i--)
        value =
            expr_add(dag, expr_mul(dag, value, s), expr_integer(dag, fmpz_poly_get_coeff_si(p, i)));
    fmpz_poly_clear(p);
    return value;
}

/* NULL for a function that stays an atom. */
static Expr abstract_elementary(ExprMap *map, Abstraction *abstraction, Expr node)
{
    Dag *dag = abstraction->dag;
    Expr u = node->operands[0], one = expr_integer(dag, 1), two = expr_integer(dag, 2);
    if (node->primitive->logistic)
        return logistic_in(dag, abstract_exp(abstraction, u), node->primitive->logistic - 1);
    switch (node->primitive->function) {
    case ELEMENTARY_TANH: {
        Expr e = abstract_exp(abstraction, expr_mul(dag, two, u));
        return expr_div(dag, expr_sub(dag, e, one), expr_add(dag, e, one));
    }
    case ELEMENTARY_SINH:
    case ELEMENTARY_COSH: {
        Expr e = abstract_exp(abstraction, u);
        Expr sign = expr_integer(dag, node->primitive == PRIMITIVE(COSH) ? 1 : -1);
        return expr_div(dag, expr_add(dag, e, expr_div(dag, sign, e)), two);
    }
    case ELEMENTARY_SOFTPLUS: /* softplus(u) = u + softplus(-u) */
        if (fmpq_sgn(u->kind == EXPR_SUM ? u->weights : u->value) >= 0)
            return NULL;
        return expr_add(dag, expr_map_apply(map, u),
                        expr_map_apply(map, expr_apply(dag, node->primitive, expr_neg(dag, u))));
    case ELEMENTARY_LOG:
        if (!expr_is_application(u, PRIMITIVE(COSH)))
            return NULL;
        return expr_map_apply(map, expr_log_cosh_as_softplus(dag, u->operands[0]));
    default:
        return NULL;
    }
}

static Expr abstract_node(ExprMap *map, Expr node, void *context)
{
    Abstraction *abstraction = context;
    if (node->kind == EXPR_RATIONAL || node->kind == EXPR_SUM)
        return NULL;
    if (node->kind == EXPR_PRODUCT) {
        g_autofree Expr *factors = g_new(Expr, node->count);
        for (size_t i = 0; i < node->count; i++)
            factors[i] = abstract_power(map, abstraction, node->operands[i], node->weights + i);
        return expr_product(abstraction->dag, factors, NULL, node->count);
    }
    if (expr_is_application(node, PRIMITIVE(EXP)))
        return abstract_exp(abstraction, node->operands[0]);
    Expr rewritten = node->kind == EXPR_APPLY && abstraction->choice == ATOMS_ELEMENTARY
                         ? abstract_elementary(map, abstraction, node)
                         : NULL;
    return rewritten ? rewritten : placeholder(abstraction, node);
}

ExprList atoms_abstract(Dag *dag, ExprList *atoms, ExprList roots, AtomChoice choice)
{
    g_autoptr(GHashTable) exp_units = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) root_units = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) inverse_units = g_hash_table_new(NULL, NULL);
    Expr *results = DAG_NEW(dag, Expr, roots.count);

    /* Units shrink as powers are met. A second pass has them all from the start. */
    for (int pass = 0; pass < 2; pass++) {
        g_autoptr(GPtrArray) found = g_ptr_array_new();
        g_autoptr(GHashTable) placeholders = g_hash_table_new(NULL, NULL);
        Abstraction abstraction = {
            dag, choice, found, placeholders, exp_units, {root_units, inverse_units}, false};
        g_autoptr(ExprMap) map = expr_map_new(dag, abstract_node, &abstraction);
        for (size_t i = 0; i < roots.count; i++)
            results[i] = expr_map_apply(map, roots.items[i]);
        *atoms = expr_list_of(dag, found);
        if (!abstraction.unit_changed)
            break;
    }
    return (ExprList){results, roots.count};
}
