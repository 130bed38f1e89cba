/* Let Z be independent of c and of all else in h, with a density p that is positive everywhere.
 * Then E h(Z) = E h(Z - c) p(Z - c)/p(Z). For Student's law that ratio is at most a power of 1 +
 * |c|; for a lighter tail it would grow exponentially in Z, and enclose badly. */
#include "proof/table/shift.h"

#include "calculus/singular.h"
#include "calculus/terms.h"
#include "expr/transform.h"
#include "law/distribution.h"

static bool has_power_tail(const Law *law)
{
    return law->kind == LAW_NAMED && law->distribution->tail == TAIL_POWER;
}

/* Whether every power of `e` is likely to have a mean. */
static bool has_light_tails(Calculus *calculus, Expr e)
{
    for (size_t i = 0; i < calculus->laws.count; i++) {
        const Law *law = &calculus->laws.items[i];
        if ((has_power_tail(law) || law->kind == LAW_MOMENTS) && calculus_uses(calculus, e, law))
            return false;
    }
    return true;
}

/* The c of the first switch in `body` that is on a multiple of z + c, if that varies and is
 * defined everywhere; or NULL. */
static Expr offset_of_switch(Calculus *calculus, Expr body, Expr z)
{
    ExprList tests = singular_arguments(calculus->dag, body);
    for (size_t i = 0; i < tests.count; i++) {
        Expr line[2];
        if (!terms_polynomial(line, calculus->dag, tests.items[i], z, 1) ||
            !expr_is_rational(line[1]) || expr_is_zero(line[1]))
            continue;
        Expr offset = expr_div(calculus->dag, line[0], line[1]);
        bool is_defined = !expr_has(offset, HAS_SINGULARITY | HAS_EXPECT);
        return is_defined && expr_has(offset, HAS_VARIABLE) && has_light_tails(calculus, offset)
                   ? offset
                   : NULL;
    }
    return NULL;
}

static Expr shifted_body(Calculus *calculus, Expr body, const Law *law)
{
    Dag *dag = calculus->dag;
    if (law->distribution != DISTRIBUTION(STUDENT) || !expr_is_rational(law->arguments.items[0]) ||
        calculus_uses_descendant(calculus, body, law))
        return NULL;
    Expr z = law->variables.items[0], offset = offset_of_switch(calculus, body, z);
    if (!offset)
        return NULL;
    Expr moved = expr_sub(dag, z, offset);
    Expr ratio = expr_div(dag, law_density(dag, law, moved), law_density(dag, law, z));
    Expr shifted = expr_mul(dag, expr_replace(dag, body, z, moved), ratio);
    return expr_is_valid(shifted) ? shifted : NULL;
}

static Expr shift_mean(ExprMap *map, Expr node, void *context)
{
    (void)map;
    Calculus *calculus = context;
    if (node->kind != EXPR_EXPECT)
        return expr_has(node, HAS_EXPECT) ? NULL : node;
    for (size_t i = calculus->laws.count; i-- > 0;) {
        Expr body = shifted_body(calculus, node->operands[0], &calculus->laws.items[i]);
        if (body)
            return expr_expect(calculus->dag, body);
    }
    return node;
}

Expr with_fixed_switches(Calculus *calculus, Expr e)
{
    g_autoptr(ExprMap) map = expr_map_new(calculus->dag, shift_mean, calculus);
    return expr_map_apply(map, e);
}
