#include "calculus/poles.h"
#include "expr/primitive.h"
#include "expr/print.h"
#include "expr/transform.h"
#include "law/distribution.h"

typedef struct Walk Walk;
struct Walk {
    Dag *dag;
    Laws laws;
    Domain (*add_own)(const Walk *walk, Domain domain, Expr node, size_t operand);
    bool skips_tests;
    GHashTable *domains;
};

static Domain domain_of_node(const Walk *walk, Expr e)
{
    Dag *dag = walk->dag;
    if (!expr_has(e, HAS_SINGULARITY))
        return (Domain){0};
    const Domain *found = g_hash_table_lookup(walk->domains, e);
    if (found)
        return *found;
    Domain domain = expr_is_valid(e) ? (Domain){0} : walk->add_own(walk, (Domain){0}, e, 0);
    for (size_t i = e->kind == EXPR_SELECT && walk->skips_tests; i < e->count; i++) {
        Domain inner = domain_of_node(walk, e->operands[i]);
        if (e->kind == EXPR_SELECT && i > 0)
            inner = domain_in_branch(dag, inner, e->operands[0], 1U << (i - 1));
        domain = walk->add_own(walk, domain_join(dag, domain, inner), e, i);
    }
    g_hash_table_insert(walk->domains, (gpointer)e, g_memdup2(&domain, sizeof domain));
    return domain;
}

static Domain walked(Walk walk, Expr e)
{
    g_autoptr(GHashTable) domains = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    walk.domains = domains;
    return domain_of_node(&walk, e);
}

static Signs operand_domain(Expr node, size_t index)
{
    if (node->kind != EXPR_PRODUCT)
        return node->kind == EXPR_APPLY ? node->primitive->domain : SIGNS_ANY;
    const fmpq *exponent = node->weights + index;
    return (rational_is_integer(exponent) ? SIGNS_NONZERO : SIGNS_POSITIVE) |
           (fmpq_sgn(exponent) > 0 ? SIGNS_ZERO : SIGNS_NONE);
}

static Domain add_definition(const Walk *walk, Domain domain, Expr node, size_t index)
{
    Dag *dag = walk->dag;
    Expr operand = expr_is_valid(node) ? node->operands[index] : expr_integer(dag, 0);
    Signs signs = expr_is_valid(node) ? operand_domain(node, index) : SIGNS_NONZERO;
    if (signs_within(operand->signs, signs))
        return domain;
    const char *relation = signs == SIGNS_NONZERO ? "≠" : signs == SIGNS_POSITIVE ? ">" : "≥";
    const char *reason = dag_printf(dag, "%s needs %s %s 0", expr_text(dag, node),
                                    expr_text(dag, operand), relation);
    return domain_require(dag, domain, (Requirement){operand, signs, FAILURE_UNKNOWN, reason});
}

Domain domain_of(Dag *dag, Expr e)
{
    return walked((Walk){.dag = dag, .add_own = add_definition}, e);
}

static Requirement finite_slope(Dag *dag, Expr value, Signs signs, Expr base)
{
    return (Requirement){
        value, signs, FAILURE_UNKNOWN,
        dag_printf(dag, "the chain rule gives 0 · ∞ for g where %s = 0", expr_text(dag, base))};
}

static Domain add_root(const Walk *walk, Domain domain, Expr node, size_t index)
{
    if (node->kind != EXPR_PRODUCT || fmpq_sgn(node->weights + index) < 0 ||
        fmpq_cmp_ui(node->weights + index, 1) >= 0 || !varies(node->operands[index]))
        return domain;
    Expr base = node->operands[index];
    return domain_require(walk->dag, domain, finite_slope(walk->dag, base, SIGNS_NONZERO, base));
}

Domain domain_of_roots(Dag *dag, Expr e)
{
    return walked((Walk){.dag = dag, .add_own = add_root, .skips_tests = true}, e);
}

static bool is_count(Laws laws, Expr e)
{
    const Law *law = laws_find(laws, e, NULL);
    return law && law->kind == LAW_NAMED && law->distribution->discrete;
}

/* b^e is a select on b, with exp(e log b) above 0. Its slope at b = 0 is finite if e >= 1, or if e
 * is 0 and stays so. */
static Domain add_power(const Walk *walk, Domain domain, Expr node, size_t index)
{
    Dag *dag = walk->dag;
    if (node->kind != EXPR_SELECT || index != 3 || !varies(node->operands[0]))
        return domain;
    ExprParts factors = expr_factors(dag, node->operands[3]);
    Expr test = node->operands[0], zero = expr_integer(dag, 0),
         symbol = expr_variable(dag, ROLE_SYMBOL, 0, "logarithm", SIGNS_ANY);
    for (size_t i = 0; i < factors.count; i++) {
        if (!expr_is_application(factors.items[i], PRIMITIVE(EXP)))
            continue;
        Expr argument = factors.items[i]->operands[0];
        g_autoptr(GPtrArray) nodes = expr_nodes((ExprList){&argument, 1}, NULL);
        for (guint j = 0; j < nodes->len; j++) {
            Expr log = nodes->pdata[j];
            if (!expr_is_application(log, PRIMITIVE(LOG)) || !varies(log) ||
                !(log->operands[0]->signs & SIGNS_ZERO))
                continue;
            Expr exponent = expr_derivative(dag, expr_replace(dag, argument, log, symbol), symbol);
            exponent = expr_replace(dag, exponent, symbol, log);
            Expr excess = expr_sub(dag, exponent, expr_integer(dag, 1));
            if (!varies(exponent))
                excess = is_count(walk->laws, exponent)
                             ? zero
                             : expr_if(dag, exponent, SIGNS_ZERO, zero, excess);
            domain = domain_require(dag, domain,
                                    finite_slope(dag, expr_if(dag, test, SIGNS_ZERO, excess, zero),
                                                 SIGNS_NONNEGATIVE, test));
        }
    }
    return domain;
}

Domain domain_of_powers(Dag *dag, Laws laws, Expr e)
{
    return walked((Walk){.dag = dag, .laws = laws, .add_own = add_power, .skips_tests = true}, e);
}
