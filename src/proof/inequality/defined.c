#include "proof/inequality/defined.h"

#include "enclose/enclose.h"
#include "expr/primitive.h"
#include "expr/transform.h"

typedef enum { QUALITY_DEFINED, QUALITY_CONTINUOUS, QUALITY_SMOOTH } Quality;

typedef struct {
    Step *step;
    const Scope *scope;
    Ranger *ranger;
    Quality quality;
    ExprList variables, values;
    GHashTable *given; /* for each node that the step's expression evaluates, the signs it needs */
    GHashTable *seen;
} Walk;

/* The signs that `node` needs of one of its operands. */
static Signs needed_signs(Expr node, size_t operand, Quality quality)
{
    if (node->kind == EXPR_APPLY)
        return quality == QUALITY_SMOOTH && node->primitive->pieces ? SIGNS_NONZERO
                                                                    : node->primitive->domain;
    if (node->kind != EXPR_PRODUCT)
        return SIGNS_ANY;
    const fmpq *exponent = node->weights + operand;
    if (rational_is_integer(exponent))
        return fmpq_sgn(exponent) < 0 ? SIGNS_NONZERO : SIGNS_ANY;
    return fmpq_sgn(exponent) < 0 || quality == QUALITY_SMOOTH ? SIGNS_POSITIVE : SIGNS_NONNEGATIVE;
}

static Signs given_signs(GHashTable *given, Expr e)
{
    return (Signs)GPOINTER_TO_UINT(g_hash_table_lookup(given, e));
}

static void collect_given(GHashTable *given, Expr e, Signs signs)
{
    Signs earlier = given_signs(given, e);
    if (!earlier || earlier & signs)
        g_hash_table_insert(given, (gpointer)e,
                            GUINT_TO_POINTER(earlier ? earlier & signs : signs));
    size_t evaluated = e->kind == EXPR_SELECT ? 1 : e->kind == EXPR_EXPECT ? 0 : e->count;
    for (size_t i = 0; i < evaluated && !earlier; i++)
        collect_given(given, e->operands[i], needed_signs(e, i, QUALITY_DEFINED));
}

static void require_signs(Walk *walk, Expr operand, Signs needed)
{
    if (needed == SIGNS_ANY)
        return;
    Signs signs = ranger_signs(walk->ranger, operand);
    if (walk->given && !signs_within(signs, needed)) {
        Expr instance = expr_substitute(walk->step->dag, operand, walk->variables, walk->values);
        Signs given = expr_is_valid(instance) ? given_signs(walk->given, instance) : SIGNS_NONE;
        signs &= given ? given : SIGNS_ANY;
    }
    if (!signs_within(signs, needed))
        step_require(walk->step, walk->scope, operand, needed);
}

/* Whether `e` needs no look inside. */
static bool is_settled(const Walk *walk, Expr e)
{
    if (!expr_has(e, HAS_SINGULARITY | HAS_EXPECT | HAS_SWITCH))
        return true;
    return !expr_depends_on_any(e, walk->variables) &&
           (!walk->given || given_signs(walk->given, e));
}

static bool visit(Walk *walk, Expr e)
{
    if (!expr_is_valid(e))
        return false;
    if (!g_hash_table_add(walk->seen, (gpointer)e) || is_settled(walk, e))
        return true;
    if (e->kind == EXPR_EXPECT)
        return walk->quality != QUALITY_DEFINED && walk->scope->smooth_means;
    bool is_switch = e->kind == EXPR_MAX || expr_is_eigenvalue(e);
    if ((e->kind == EXPR_SELECT && walk->quality != QUALITY_DEFINED) ||
        (is_switch && walk->quality == QUALITY_SMOOTH))
        return false;
    for (size_t i = 0; i < e->count; i++) {
        if (!visit(walk, e->operands[i]))
            return false;
        if (walk->given || expr_depends_on_any(e->operands[i], walk->variables))
            require_signs(walk, e->operands[i], needed_signs(e, i, walk->quality));
    }
    if (e->kind == EXPR_NORM && walk->quality == QUALITY_SMOOTH)
        require_signs(walk, e, SIGNS_POSITIVE);
    return true;
}

static bool run(Walk walk, Expr e)
{
    if (expr_is_valid(e) && !expr_has(e, HAS_SINGULARITY | HAS_EXPECT | HAS_SWITCH))
        return true;
    g_autoptr(Ranger) ranger = ranger_new(walk.scope);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) given = g_hash_table_new(NULL, NULL);
    walk.ranger = ranger;
    walk.seen = seen;
    if (walk.quality == QUALITY_DEFINED) {
        walk.given = given;
        collect_given(given, walk.step->e, SIGNS_ANY);
    }
    return visit(&walk, e);
}

bool require_pattern_defined(Step *step, const Scope *scope, Expr pattern, ExprList variables,
                             ExprList values)
{
    return run((Walk){step, scope, .variables = variables, .values = values}, pattern);
}

bool require_defined(Step *step, Expr hint)
{
    return run((Walk){.step = step, .scope = step->scope}, hint);
}

bool require_continuous(Step *step, const Scope *scope, Expr e, ExprList variables)
{
    return run((Walk){step, scope, .quality = QUALITY_CONTINUOUS, .variables = variables}, e);
}

bool require_smooth(Step *step, const Scope *scope, Expr e, ExprList variables)
{
    return run((Walk){step, scope, .quality = QUALITY_SMOOTH, .variables = variables}, e);
}

bool constant_is_defined(const Scope *scope, Expr e)
{
    if (!expr_is_valid(e) || expr_has(e, HAS_VARIABLE | HAS_PENDING | HAS_EXPECT))
        return false;
    LOCAL_INTERVAL(range);
    return !expr_has(e, HAS_SINGULARITY) || enclose_range(&range, scope->dag, scope->model->laws, e,
                                                          RANGE_PRECISION) >= REGULARITY_DEFINED;
}

bool is_movable(Expr e)
{
    return e->kind == EXPR_VARIABLE && e->role != ROLE_RANDOM && e->signs != SIGNS_NONZERO;
}

bool is_admissible(const Scope *scope, Expr variable, Expr value)
{
    return variable->signs == SIGNS_ANY || signs_within(scope_signs(scope, value), variable->signs);
}
