#include "proof/inequality/range.h"

#include "calculus/calculus.h"
#include "enclose/enclose.h"
#include "expr/primitive.h"
#include "proof/inequality/indeterminate.h"
#include "proof/inequality/strata.h"

enum { PREC = RANGE_PRECISION, TERM_LIMIT = 300, EFFORT_LIMIT = 60000 };

struct Ranger {
    Scope scope;
    GHashTable *extents;
    ExprList variables;
    const Interval *box;
    int64_t terms_left;  /* for other forms of sums and products */
    int64_t effort_left; /* for expectations, in evaluations of nodes */
};

static void extent_free(void *extent)
{
    interval_clear(&((Extent *)extent)->interval);
    g_free(extent);
}

Ranger *ranger_new(const Scope *scope)
{
    Ranger *ranger = g_new(Ranger, 1);
    *ranger = (Ranger){*scope, g_hash_table_new_full(NULL, NULL, NULL, extent_free),
                       .terms_left = TERM_LIMIT, .effort_left = EFFORT_LIMIT};
    return ranger;
}

void ranger_free(Ranger *ranger)
{
    if (ranger)
        g_hash_table_destroy(ranger->extents);
    g_free(ranger);
}

void ranger_set_box(Ranger *ranger, ExprList variables, const Interval *box)
{
    g_hash_table_remove_all(ranger->extents);
    ranger->variables = variables;
    ranger->box = box;
    ranger->terms_left = TERM_LIMIT;
    ranger->effort_left = EFFORT_LIMIT;
}

Dag *ranger_dag(const Ranger *ranger) { return ranger->scope.dag; }

bool ranger_affords_terms(Ranger *ranger, size_t count)
{
    ranger->terms_left -= (int64_t)count;
    return ranger->terms_left >= 0;
}

void extent_narrow(Extent *z, const Interval *x)
{
    LOCAL_INTERVAL(both);
    if (!interval_intersect(&both, &z->interval, x)) {
        z->signs = SIGNS_NONE;
        return;
    }
    z->open[SIDE_LOWER] &= arf_equal(both.lo, z->interval.lo);
    z->open[SIDE_UPPER] &= arf_equal(both.hi, z->interval.hi);
    interval_set(&z->interval, &both);
}

/* Uses that the value minus some number in `offset` has one of `signs`. */
static void narrow_by_signs(Extent *z, const Interval *offset, Signs signs)
{
    LOCAL_INTERVAL(allowed);
    interval_set(&allowed, offset);
    if (signs & SIGNS_NEGATIVE)
        arf_neg_inf(allowed.lo);
    if (signs & SIGNS_POSITIVE)
        arf_pos_inf(allowed.hi);
    extent_narrow(z, &allowed);
    if (signs == SIGNS_POSITIVE && arf_equal(z->interval.lo, allowed.lo))
        z->open[SIDE_LOWER] = true;
    if (signs == SIGNS_NEGATIVE && arf_equal(z->interval.hi, allowed.hi))
        z->open[SIDE_UPPER] = true;
}

static bool is_unattained(const Extent *x, Side side)
{
    return x->open[side] || arf_is_inf(interval_end(&x->interval, side));
}

static void bound_sum(Extent *z, Ranger *ranger, Expr sum)
{
    LOCAL_INTERVAL(term);
    interval_set_fmpq(&z->interval, sum->value, PREC);
    z->signs = signs_of(fmpq_sgn(sum->value));
    for (size_t i = 0; i < sum->count; i++) {
        const Extent *x = ranger_extent(ranger, sum->operands[i]);
        int sign = fmpq_sgn(sum->weights + i);
        interval_set_fmpq(&term, sum->weights + i, PREC);
        interval_mul(&term, &term, &x->interval, PREC);
        interval_add(&z->interval, &z->interval, &term, PREC);
        z->signs = signs_add(z->signs, signs_multiply(signs_of(sign), x->signs));
        z->open[SIDE_LOWER] |= x->open[sign < 0];
        z->open[SIDE_UPPER] |= x->open[sign > 0];
    }
    if (sum->count > 1)
        narrow_sum(z, ranger, sum);
}

static Signs power_signs(Signs base, const fmpq_t exponent)
{
    if (fmpq_sgn(exponent) < 0)
        base &= SIGNS_NONZERO;
    if (!rational_is_integer(exponent))
        return base & SIGNS_NONNEGATIVE;
    return fmpz_is_even(fmpq_numref(exponent)) ? (base | signs_negate(base)) & SIGNS_NONNEGATIVE
                                               : base;
}

static void bound_product(Extent *z, Ranger *ranger, Expr product)
{
    LOCAL_INTERVAL(factor);
    interval_set_si(&z->interval, 1);
    z->signs = SIGNS_POSITIVE;
    for (size_t i = 0; i < product->count; i++) {
        const Extent *x = ranger_extent(ranger, product->operands[i]);
        Signs signs = power_signs(x->signs, product->weights + i);
        interval_pow(&factor, &x->interval, product->weights + i, PREC);
        interval_mul(&z->interval, &z->interval, &factor, PREC);
        z->signs = signs && z->signs ? signs_multiply(z->signs, signs) : SIGNS_NONE;
    }
    if (product->count > 1 && z->signs)
        narrow_product(z, ranger, product);
}

static void bound_application(Extent *z, Ranger *ranger, Expr node)
{
    const Primitive *primitive = node->primitive;
    const Extent *x = ranger_extent(ranger, node->operands[0]);
    interval_apply(&z->interval, primitive->function, &x->interval, PREC);
    z->signs = SIGNS_NONE;
    for (unsigned i = 0; i < 3; i++)
        z->signs |= x->signs & primitive->domain & 1U << i ? primitive->signs[i] : SIGNS_NONE;

    /* An analytic function that increases does so strictly. */
    if (primitive->shape & SHAPE_INCREASING && !primitive->pieces) {
        z->open[SIDE_LOWER] = is_unattained(x, SIDE_LOWER);
        z->open[SIDE_UPPER] = is_unattained(x, SIDE_UPPER);
    }
}

static void bound_select(Extent *z, Ranger *ranger, Expr select)
{
    Signs test = ranger_extent(ranger, select->operands[0])->signs;
    z->signs = SIGNS_NONE;
    for (unsigned i = 0; i < 3; i++) {
        const Extent *x = test & 1U << i ? ranger_extent(ranger, select->operands[i + 1]) : NULL;
        if (!x || !x->signs)
            continue;
        interval_hull(&z->interval, z->signs ? &z->interval : &x->interval, &x->interval);
        z->signs |= x->signs;
    }
}

static void bound_norm(Extent *z, Ranger *ranger, Expr norm)
{
    LOCAL_INTERVAL(square);
    interval_set_si(&z->interval, 0);
    for (size_t i = 0; i < norm->count; i++) {
        const Extent *x = ranger_extent(ranger, norm->operands[i]);
        interval_pow(&square, &x->interval, &(fmpq){2, 1}, PREC);
        interval_add(&z->interval, &z->interval, &square, PREC);
        z->signs &= x->signs & SIGNS_ZERO ? SIGNS_ANY : SIGNS_POSITIVE;
    }
    interval_pow(&z->interval, &z->interval, &(fmpq){1, 2}, PREC);
}

/* At least a diagonal entry, and at most the far end of a Gershgorin disc. */
static void bound_eigenvalue(Extent *z, Ranger *ranger, Expr node)
{
    LOCAL_INTERVAL(disc);
    LOCAL_INTERVAL(size);
    size_t order = node->index;
    for (size_t i = 0; i < order; i++) {
        interval_set(&disc, ranger_interval(ranger, node->operands[i * order + i]));
        if (node->kind == EXPR_SPECTRAL)
            interval_apply(&disc, ELEMENTARY_ABS, &disc, PREC);
        for (size_t j = 0; j < order; j++) {
            const Interval *entry = ranger_interval(ranger, node->operands[i * order + j]);
            interval_apply(&size, ELEMENTARY_ABS, entry, PREC);
            if (j != i)
                arf_add(disc.hi, disc.hi, size.hi, PREC, ARF_RND_CEIL);
        }
        interval_max(&z->interval, i ? &z->interval : &disc, &disc);
    }
}

/* A mean that is not constant is worth only a short sum. */
static bool is_worth_integrating(Ranger *ranger, Expr mean)
{
    if (!expr_has(mean, HAS_VARIABLE))
        return is_affordable_constant(&ranger->scope, mean);
    if (ranger->effort_left <= 0 || has_quadrature(&ranger->scope, mean))
        return false;
    ranger->effort_left -= mean_effort(&ranger->scope, mean) * (int64_t)size_of(mean);
    return ranger->effort_left > 0;
}

static void bound_by_integration(Extent *z, Ranger *ranger, Expr mean)
{
    ExprList variables = variables_of(ranger->scope.dag, mean);
    Interval *box = interval_vec_new(variables.count);
    for (size_t i = 0; i < variables.count; i++)
        interval_set(box + i, ranger_interval(ranger, variables.items[i]));
    extent_narrow(z, integrate_on_box(&ranger->scope, mean, variables, box));
    interval_vec_free(box, variables.count);
}

/* A mean lies between the ends of its integrand's range. */
static void bound_mean(Extent *z, Ranger *ranger, Expr mean)
{
    Scope unconditional = scope_without_random(&ranger->scope);
    g_autoptr(Ranger) inner = ranger_new(&unconditional);
    bool is_box_random = false;
    for (size_t i = 0; i < ranger->variables.count; i++)
        is_box_random = is_box_random || expr_has(ranger->variables.items[i], HAS_RANDOM);
    if (!is_box_random)
        ranger_set_box(inner, ranger->variables, ranger->box);
    const Extent *body = ranger_extent(inner, mean->operands[0]);
    interval_set(&z->interval, &body->interval);
    z->signs = signs_add(body->signs, body->signs);
    if (is_worth_integrating(ranger, mean))
        bound_by_integration(z, ranger, mean);
    else if (inner->box)
        narrow_by_strata(z, &unconditional, inner->variables, inner->box, mean);
}

static void bound_variable(Extent *z, Ranger *ranger, Expr variable)
{
    const Scope *scope = &ranger->scope;
    if (variable->role == ROLE_RANDOM)
        extent_narrow(z, integrate_on_box(scope, variable, (ExprList){0}, NULL));
    for (size_t i = 0; i < ranger->variables.count; i++) {
        if (ranger->variables.items[i] == variable)
            extent_narrow(z, ranger->box + i);
    }
}

/* `z` starts as the whole line. */
static void bound_node(Extent *z, Ranger *ranger, Expr e)
{
    LOCAL_ARB(pi);
    switch (e->kind) {
    case EXPR_RATIONAL:
        interval_set_fmpq(&z->interval, e->value, PREC);
        break;
    case EXPR_PI:
        arb_const_pi(pi, PREC);
        interval_set_arb(&z->interval, pi, PREC);
        break;
    case EXPR_VARIABLE:
        bound_variable(z, ranger, e);
        break;
    case EXPR_SUM:
        bound_sum(z, ranger, e);
        break;
    case EXPR_PRODUCT:
        bound_product(z, ranger, e);
        break;
    case EXPR_APPLY:
        bound_application(z, ranger, e);
        break;
    case EXPR_SELECT:
        bound_select(z, ranger, e);
        break;
    case EXPR_MAX:
        interval_max(&z->interval, ranger_interval(ranger, e->operands[0]),
                     ranger_interval(ranger, e->operands[1]));
        break;
    case EXPR_NORM:
        bound_norm(z, ranger, e);
        break;
    case EXPR_LAMBDA_MAX:
    case EXPR_SPECTRAL:
        bound_eigenvalue(z, ranger, e);
        break;
    case EXPR_EXPECT:
        bound_mean(z, ranger, e);
        break;
    default:
        break;
    }
}

static void narrow_by_facts(Extent *z, Ranger *ranger, Expr e)
{
    LOCAL_FMPQ(slope);
    for (const Fact *fact = ranger->scope.facts; fact; fact = fact->next) {
        Expr offset = affine_offset(slope, ranger->scope.dag, e, fact->value);
        if (!offset)
            continue;
        const Extent *shift = ranger_extent(ranger, offset);
        Signs signs = signs_multiply(signs_of(fmpq_sgn(slope)), fact->signs);
        narrow_by_signs(z, &shift->interval, signs);
        z->signs &= signs_add(signs, shift->signs);
    }
}

/* Lets the interval and the signs each gain from the other. */
static void reconcile(Extent *z)
{
    LOCAL_INTERVAL(zero);
    z->signs &= interval_signs(&z->interval);
    if ((z->open[SIDE_LOWER] && arf_is_zero(z->interval.lo)) ||
        (z->open[SIDE_UPPER] && arf_is_zero(z->interval.hi)))
        z->signs &= SIGNS_NONZERO;
    if (z->signs)
        narrow_by_signs(z, &zero, z->signs);
}

const Extent *ranger_extent(Ranger *ranger, Expr e)
{
    Extent *z = g_hash_table_lookup(ranger->extents, e);
    if (z)
        return z;
    /* It is entered last, so a product that is met again while it is multiplied out gets an extent
     * of its own, which the first must not replace while it is in use. */
    z = g_new0(Extent, 1);
    interval_init(&z->interval);
    interval_set_entire(&z->interval);
    z->signs = SIGNS_ANY;
    bound_node(z, ranger, e);
    *ranger->scope.work += e->kind == EXPR_PRODUCT && e->count > 1 ? 2 : e->kind == EXPR_APPLY;
    z->signs &= expr_is_valid(e) ? e->signs : SIGNS_ANY;
    if (expr_has(e, HAS_VARIABLE))
        narrow_by_facts(z, ranger, e);
    reconcile(z);
    Extent *inner = g_hash_table_lookup(ranger->extents, e);
    if (inner)
        extent_free(z);
    else
        g_hash_table_insert(ranger->extents, (gpointer)e, z);
    return inner ? inner : z;
}

Signs ranger_signs(Ranger *ranger, Expr e)
{
    Signs signs = ranger_extent(ranger, e)->signs;
    bool is_open = signs & SIGNS_ZERO && signs != SIGNS_ZERO;
    if (is_open && !expr_has(e, HAS_VARIABLE | HAS_EXPECT) && expr_is_valid(e))
        signs &= enclose_signs(ranger->scope.dag, ranger->scope.model->laws, e);
    return signs;
}

bool ranger_is_empty(Ranger *ranger)
{
    for (const Fact *fact = ranger->scope.facts; fact; fact = fact->next) {
        if (!(ranger_signs(ranger, fact->value) & fact->signs))
            return true;
    }
    return false;
}

Signs scope_signs(const Scope *scope, Expr e)
{
    g_autoptr(Ranger) ranger = ranger_new(scope);
    return ranger_signs(ranger, e);
}
