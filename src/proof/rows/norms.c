#include "proof/rows/norms.h"

#include "expr/primitive.h"
#include "expr/transform.h"
#include "proof/rows/profile.h"
#include "proof/rows/scratch.h"

#include <math.h>

enum { UNROLLED_POWER_LIMIT = 4 };

/* What is known of one node on the ball. */
typedef struct {
    Interval range, center;
    Profile size, slope, curvature; /* bound its absolute value, gradient and Hessian */
    Regularity regularity;
    fmpz_t variables; /* bit j: it depends on z_j */
} Jet;

struct Norms {
    const Ridge *ridge;
    Dag *dag;
    GPtrArray *nodes;
    GHashTable *jets, *curves;
    RowFunction constants; /* the nodes that are free of the symbols, in order */
    mag_t radius;
    NormBounds result;
};

static Jet *jet_new(void)
{
    Jet *jet = g_new0(Jet, 1);
    interval_init(&jet->range);
    interval_init(&jet->center);
    return jet;
}

static void jet_free(Jet *jet)
{
    interval_clear(&jet->range);
    interval_clear(&jet->center);
    profile_clear(&jet->size);
    profile_clear(&jet->slope);
    profile_clear(&jet->curvature);
    fmpz_clear(jet->variables);
    g_free(jet);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Jet, jet_free)

static void jet_set(Jet *z, const Jet *x)
{
    interval_set(&z->range, &x->range);
    interval_set(&z->center, &x->center);
    profile_set(&z->size, &x->size);
    profile_set(&z->slope, &x->slope);
    profile_set(&z->curvature, &x->curvature);
    z->regularity = x->regularity;
    fmpz_set(z->variables, x->variables);
}

static void jet_set_constant(Jet *z, const Interval *value, Regularity regularity)
{
    LOCAL_MAG(size);
    profile_set_constant(&z->slope, size);
    profile_set_constant(&z->curvature, size);
    interval_get_mag(size, value);
    profile_set_constant(&z->size, size);
    interval_set(&z->range, value);
    interval_set(&z->center, value);
    z->regularity = regularity;
    fmpz_zero(z->variables);
}

static void jet_set_unknown(Jet *z)
{
    LOCAL_MAG(infinite);
    mag_inf(infinite);
    interval_set_entire(&z->range);
    interval_set_entire(&z->center);
    profile_set_constant(&z->size, infinite);
    profile_set_constant(&z->slope, infinite);
    profile_set_constant(&z->curvature, infinite);
    z->regularity = REGULARITY_UNKNOWN;
}

/* Makes z depend on what x does; returns whether they were apart. */
static bool absorb(Jet *z, const Jet *x)
{
    LOCAL_FMPZ(shared);
    fmpz_and(shared, z->variables, x->variables);
    fmpz_or(z->variables, z->variables, x->variables);
    z->regularity = MIN(z->regularity, x->regularity);
    return fmpz_is_zero(shared);
}

static void narrow_to(Interval *range, const Interval *middle, const mag_t distance)
{
    LOCAL_INTERVAL(reach);
    arf_set_mag(reach.hi, distance);
    arf_neg(reach.lo, reach.hi);
    interval_add(&reach, &reach, middle, ROWS_PRECISION);
    if (interval_intersect(&reach, &reach, range))
        interval_set(range, &reach);
}

/* The range, the size and, by the mean value theorem, the slope each bound the others. */
static void reconcile(const Norms *norms, Jet *z)
{
    LOCAL_MAG(held);
    LOCAL_MAG(offered);
    LOCAL_INTERVAL(zero);
    profile_at_edge(held, &z->size);
    narrow_to(&z->range, &zero, held);
    if (z->regularity >= REGULARITY_LIPSCHITZ) {
        LOCAL_PROFILE(moved);
        profile_integrate(&moved, &z->slope, norms->radius);
        profile_at_edge(offered, &moved);
        narrow_to(&z->range, &z->center, offered);
        interval_get_mag(moved.c, &z->center);
        profile_at_edge(offered, &moved);
        if (mag_cmp(offered, held) < 0) {
            profile_set(&z->size, &moved);
            mag_set(held, offered);
        }
    }
    /* A bound that grows from the centre is worth more than a constant that is a little lower. */
    interval_get_mag(offered, &z->range);
    mag_mul_ui_lower(held, held, 7);
    mag_mul_2exp_si(held, held, -3);
    if (mag_cmp(offered, held) < 0)
        profile_set_constant(&z->size, offered);
}

static void jet_add(Jet *z, const Jet *x)
{
    bool apart = absorb(z, x);
    interval_add(&z->range, &z->range, &x->range, ROWS_PRECISION);
    interval_add(&z->center, &z->center, &x->center, ROWS_PRECISION);
    profile_add(&z->size, &z->size, &x->size, apart);
    if (apart) { /* the gradients are orthogonal, and the Hessian is block diagonal */
        profile_hypot(&z->slope, &z->slope, &x->slope, true);
        profile_max(&z->curvature, &z->curvature, &x->curvature);
    } else {
        profile_add(&z->slope, &z->slope, &x->slope, false);
        profile_add(&z->curvature, &z->curvature, &x->curvature, false);
    }
}

/* Hess(z x) = z Hess x + x Hess z + grad z grad x^T + its transpose; apart, the last two together
 * have the norm of one. */
static void jet_mul(Jet *z, const Jet *x)
{
    bool apart = absorb(z, x);
    LOCAL_PROFILE(term);
    profile_mul(&z->curvature, &z->curvature, &x->size, apart);
    profile_mul(&term, &z->size, &x->curvature, apart);
    profile_add(&z->curvature, &z->curvature, &term, false);
    profile_mul(&term, &z->slope, &x->slope, apart);
    for (int copies = apart ? 1 : 2; copies > 0; copies--)
        profile_add(&z->curvature, &z->curvature, &term, false);

    profile_mul(&z->slope, &z->slope, &x->size, apart);
    profile_mul(&term, &z->size, &x->slope, apart);
    (apart ? profile_hypot : profile_add)(&z->slope, &z->slope, &term, false);
    profile_mul(&z->size, &z->size, &x->size, apart);
    interval_mul(&z->range, &z->range, &x->range, ROWS_PRECISION);
    interval_mul(&z->center, &z->center, &x->center, ROWS_PRECISION);
}

static const Jet *jet_of(const Norms *norms, Expr e) { return g_hash_table_lookup(norms->jets, e); }

static Expr argument_symbol(Dag *dag) { return expr_variable(dag, ROLE_SYMBOL, 0, "x", SIGNS_ANY); }

/* The function itself (order 0) or one of its derivatives, over an interval. */
static Regularity enclose_curve(Norms *norms, Interval *value, Expr curve, int order,
                                const Interval *x)
{
    Expr argument = argument_symbol(norms->dag);
    for (int k = 0; k < order; k++)
        curve = expr_derivative(norms->dag, curve, argument);
    Encloser *encloser = g_hash_table_lookup(norms->curves, curve);
    if (!encloser) {
        encloser = encloser_new(norms->dag, (Laws){0}, EXPR_LIST(norms->dag, argument),
                                EXPR_LIST(norms->dag, curve));
        g_hash_table_insert(norms->curves, (gpointer)curve, encloser);
    }
    Regularity regularity = encloser_run(encloser, value, x, ROWS_PRECISION);
    if (regularity < REGULARITY_DEFINED)
        interval_set_entire(value);
    return regularity;
}

/* z = curve(x), by the chain rule. */
static void jet_compose(Norms *norms, Jet *z, Expr curve, const Jet *x)
{
    jet_set(z, x);
    Regularity regularity = enclose_curve(norms, &z->range, curve, 0, &x->range);
    z->regularity = MIN(regularity, x->regularity);
    enclose_curve(norms, &z->center, curve, 0, &x->center);
    LOCAL_MAG(bound);
    interval_get_mag(bound, &z->range);
    profile_set_constant(&z->size, bound);

    LOCAL_INTERVAL(derivative);
    enclose_curve(norms, &derivative, curve, 1, &x->range);
    interval_get_mag(bound, &derivative);
    profile_scale(&z->slope, &x->slope, bound);
    profile_scale(&z->curvature, &x->curvature, bound);

    LOCAL_PROFILE(bend);
    enclose_curve(norms, &derivative, curve, 2, &x->range);
    interval_get_mag(bound, &derivative);
    profile_mul(&bend, &x->slope, &x->slope, false);
    profile_scale(&bend, &bend, bound);
    profile_add(&z->curvature, &z->curvature, &bend, false);
}

static void jet_power(Norms *norms, Jet *z, const Jet *x, const fmpq_t exponent)
{
    if (!rational_is_integer(exponent) || fmpq_sgn(exponent) < 0 ||
        fmpq_cmp_ui(exponent, UNROLLED_POWER_LIMIT) > 0) {
        jet_compose(norms, z, expr_power(norms->dag, argument_symbol(norms->dag), exponent), x);
    } else {
        jet_set(z, x);
        for (slong k = fmpz_get_si(fmpq_numref(exponent)); k > 1; k--)
            jet_mul(z, x);
        interval_pow(&z->range, &x->range, exponent, ROWS_PRECISION);
    }
    reconcile(norms, z);
}

static void jet_set_rational(Jet *z, const fmpq_t value)
{
    LOCAL_INTERVAL(number);
    interval_set_fmpq(&number, value, ROWS_PRECISION);
    jet_set_constant(z, &number, REGULARITY_SMOOTH);
}

static void evaluate_sum(Norms *norms, Jet *z, Expr sum)
{
    g_autoptr(Jet) term = jet_new();
    jet_set_rational(z, sum->value);
    for (size_t i = 0; i < sum->count; i++) {
        jet_set_rational(term, sum->weights + i);
        jet_mul(term, jet_of(norms, sum->operands[i]));
        jet_add(z, term);
    }
}

static void evaluate_product(Norms *norms, Jet *z, Expr product)
{
    g_autoptr(Jet) factor = jet_new();
    jet_power(norms, z, jet_of(norms, product->operands[0]), product->weights);
    for (size_t i = 1; i < product->count; i++) {
        jet_power(norms, factor, jet_of(norms, product->operands[i]), product->weights + i);
        jet_mul(z, factor);
    }
}

/* For the log of a positive combination of exp(e_j), the gradient is a mean of the gradients of the
 * e_j, and the Hessian a mean of their Hessians plus the gradients' covariance. By Popoviciu's
 * inequality that is at most a quarter of their squared diameter. */
static void improve_log_sum_exp(Norms *norms, Jet *z, Expr sum)
{
    if (sum->kind != EXPR_SUM || fmpq_sgn(sum->value) < 0)
        return;
    g_autoptr(Jet) largest = jet_new();
    largest->regularity = REGULARITY_SMOOTH;
    bool apart = true;
    for (size_t i = 0; i < sum->count; i++) {
        Expr term = sum->operands[i];
        if (fmpq_sgn(sum->weights + i) < 0 || !expr_is_application(term, PRIMITIVE(EXP)) ||
            !expr_has(term, HAS_SYMBOL))
            return;
        const Jet *exponent = jet_of(norms, term->operands[0]);
        apart = absorb(largest, exponent) && apart;
        profile_max(&largest->slope, &largest->slope, &exponent->slope);
        profile_max(&largest->curvature, &largest->curvature, &exponent->curvature);
    }
    LOCAL_MAG(share);
    mag_set_ui_2exp_si(share, 1, apart ? -1 : 0);
    profile_set(&z->slope, &largest->slope);
    profile_mul(&z->curvature, &z->slope, &z->slope, false);
    profile_scale(&z->curvature, &z->curvature, share);
    profile_add(&z->curvature, &z->curvature, &largest->curvature, false);
    z->regularity = largest->regularity;
}

/* Whichever of the operands first..count-1 is taken, with its formal derivatives or their mean. */
static void evaluate_choice(Norms *norms, Jet *z, Expr node, size_t first, Regularity regularity)
{
    jet_set(z, jet_of(norms, node->operands[first]));
    z->regularity = MIN(z->regularity, regularity);
    for (size_t i = 0; i < node->count; i++) {
        const Jet *x = jet_of(norms, node->operands[i]);
        absorb(z, x);
        if (i <= first)
            continue;
        (node->kind == EXPR_MAX ? interval_max : interval_hull)(&z->range, &z->range, &x->range);
        interval_hull(&z->center, &z->center, &x->center);
        profile_max(&z->size, &z->size, &x->size);
        profile_max(&z->slope, &z->slope, &x->slope);
        profile_max(&z->curvature, &z->curvature, &x->curvature);
    }
}

static void evaluate_select(Norms *norms, Jet *z, Expr select)
{
    const Jet *test = jet_of(norms, select->operands[0]);
    Signs signs = interval_signs(&test->range);
    if (test->regularity >= REGULARITY_DEFINED &&
        (signs == SIGNS_NEGATIVE || signs == SIGNS_POSITIVE))
        jet_set(z, jet_of(norms, select->operands[signs == SIGNS_NEGATIVE ? 1 : 3]));
    else
        evaluate_choice(norms, z, select, 1,
                        expr_has(select->operands[0], HAS_SYMBOL) ? REGULARITY_DEFINED
                                                                  : REGULARITY_SMOOTH);
}

/* |grad norm(v)| is at most the norm of the Jacobian of v: of its largest row, if they are apart.
 */
static void evaluate_norm(Norms *norms, Jet *z, Expr norm)
{
    g_autoptr(Jet) parts = jet_new();
    parts->regularity = REGULARITY_LIPSCHITZ;
    for (size_t i = 0; i < norm->count; i++) {
        const Jet *x = jet_of(norms, norm->operands[i]);
        bool apart = absorb(parts, x);
        profile_hypot(&parts->size, &parts->size, &x->size, apart);
        if (apart)
            profile_max(&parts->slope, &parts->slope, &x->slope);
        else
            profile_hypot(&parts->slope, &parts->slope, &x->slope, false);
    }
    jet_set(z, parts);
    interval_set_doubles(&z->range, 0, HUGE_VAL);
    interval_set(&z->center, &z->range);
    mag_inf(z->curvature.c);
}

static void evaluate(Norms *norms, Jet *z, Expr node)
{
    switch (node->kind) {
    case EXPR_SUM:
        evaluate_sum(norms, z, node);
        break;
    case EXPR_PRODUCT:
        evaluate_product(norms, z, node);
        break;
    case EXPR_APPLY:
        jet_compose(norms, z, expr_apply(norms->dag, node->primitive, argument_symbol(norms->dag)),
                    jet_of(norms, node->operands[0]));
        if (node->primitive == PRIMITIVE(LOG))
            improve_log_sum_exp(norms, z, node->operands[0]);
        break;
    case EXPR_SELECT:
        evaluate_select(norms, z, node);
        break;
    case EXPR_MAX:
        evaluate_choice(norms, z, node, 0, REGULARITY_LIPSCHITZ);
        break;
    case EXPR_NORM:
        evaluate_norm(norms, z, node);
        break;
    default:
        z->regularity = REGULARITY_UNKNOWN;
    }
    if (z->regularity < REGULARITY_DEFINED)
        jet_set_unknown(z);
    reconcile(norms, z);
}

static void evaluate_symbol(Norms *norms, Jet *z, size_t index, const Interval *center,
                            const mag_t length, const mag_t radius)
{
    LOCAL_MAG(reach);
    jet_set_constant(z, center, REGULARITY_SMOOTH);
    fmpz_setbit(z->variables, index);
    profile_set_constant(&z->slope, length);
    mag_mul(z->size.c + 1, length, norms->radius);
    mag_mul(reach, length, radius);
    interval_set_entire(&z->range);
    narrow_to(&z->range, center, reach);
    reconcile(norms, z);
}

static bool is_constant(Expr e) { return !expr_has(e, HAS_SYMBOL); }

Norms *norms_new(const Ridge *ridge)
{
    Norms *norms = g_new0(Norms, 1);
    norms->ridge = ridge;
    norms->dag = ridge->rows.model->dag;
    norms->nodes = expr_nodes((ExprList){&ridge->outer, 1}, is_constant);
    norms->jets = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)jet_free);
    norms->curves = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)encloser_free);
    interval_init(&norms->result.range);
    g_autoptr(GPtrArray) constants = g_ptr_array_new();
    for (guint i = 0; i < norms->nodes->len; i++) {
        g_hash_table_insert(norms->jets, norms->nodes->pdata[i], jet_new());
        if (is_constant(norms->nodes->pdata[i]))
            g_ptr_array_add(constants, norms->nodes->pdata[i]);
    }
    norms->constants =
        row_function_new(&ridge->rows, (ExprList){0}, expr_list_of(norms->dag, constants));
    return norms;
}

void norms_free(Norms *norms)
{
    g_ptr_array_unref(norms->nodes);
    g_hash_table_destroy(norms->jets);
    g_hash_table_destroy(norms->curves);
    row_function_clear(&norms->constants);
    interval_clear(&norms->result.range);
    mag_clear(norms->result.slope);
    mag_clear(norms->result.curvature);
    mag_clear(norms->radius);
    g_free(norms);
}

const NormBounds *norms_run(Norms *norms, size_t first, size_t last, const Interval *centers,
                            mag_srcptr lengths, const mag_t radius)
{
    mag_set_ui(norms->radius, norms->ridge->overlap);
    mag_sqrt(norms->radius, norms->radius);
    mag_mul(norms->radius, norms->radius, radius);
    row_function_load(&norms->constants, first, last);
    bool is_defined = row_function_run(&norms->constants) >= REGULARITY_DEFINED;

    const Interval *constant = norms->constants.outputs;
    for (guint i = 0; i < norms->nodes->len; i++) {
        Expr node = norms->nodes->pdata[i];
        Jet *z = g_hash_table_lookup(norms->jets, node);
        if (is_constant(node))
            jet_set_constant(z, constant++, is_defined ? REGULARITY_SMOOTH : REGULARITY_UNKNOWN);
        else if (node->kind == EXPR_VARIABLE)
            evaluate_symbol(norms, z, node->index, centers + node->index, lengths + node->index,
                            radius);
        else
            evaluate(norms, z, node);
    }
    const Jet *outer = jet_of(norms, norms->ridge->outer);
    NormBounds *result = &norms->result;
    interval_set(&result->range, &outer->range);
    profile_at_edge(result->slope, &outer->slope);
    profile_at_edge(result->curvature, &outer->curvature);
    result->regularity = outer->regularity;
    return result;
}
