#include "proof/rows/norms.h"

#include "expr/primitive.h"
#include "expr/transform.h"
#include "proof/rows/norm_jet.h"
#include "proof/rows/scratch.h"
#include "proof/rows/vertices.h"

#include <math.h>

enum { UNROLLED_POWER_LIMIT = 4 };

struct Norms {
    const Ridge *ridge;
    Dag *dag;
    GPtrArray *nodes;
    GHashTable *jets, *curves;
    RowFunction constants; /* the nodes that are free of the symbols, in order */
    RowFunction vertices;  /* those of vertices.h */
    mag_t radius;
    NormBounds result;
};

static const NormJet *jet_of(const Norms *norms, Expr e)
{
    return g_hash_table_lookup(norms->jets, e);
}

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
static void jet_compose(Norms *norms, NormJet *z, Expr curve, const NormJet *x)
{
    norm_jet_set(z, x);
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

static void jet_power(Norms *norms, NormJet *z, const NormJet *x, const fmpq_t exponent)
{
    if (!rational_is_integer(exponent) || fmpq_sgn(exponent) < 0 ||
        fmpq_cmp_ui(exponent, UNROLLED_POWER_LIMIT) > 0) {
        jet_compose(norms, z, expr_power(norms->dag, argument_symbol(norms->dag), exponent), x);
    } else {
        norm_jet_set(z, x);
        for (slong k = fmpz_get_si(fmpq_numref(exponent)); k > 1; k--)
            norm_jet_mul(z, x);
        interval_pow(&z->range, &x->range, exponent, ROWS_PRECISION);
    }
    norm_jet_reconcile(z, norms->radius);
}

static void evaluate_sum(Norms *norms, NormJet *z, Expr sum)
{
    g_autoptr(NormJet) term = norm_jet_new();
    norm_jet_set_rational(z, sum->value);
    for (size_t i = 0; i < sum->count; i++) {
        norm_jet_set_rational(term, sum->weights + i);
        norm_jet_mul(term, jet_of(norms, sum->operands[i]));
        norm_jet_add(z, term);
    }
}

static void evaluate_product(Norms *norms, NormJet *z, Expr product)
{
    g_autoptr(NormJet) factor = norm_jet_new();
    jet_power(norms, z, jet_of(norms, product->operands[0]), product->weights);
    for (size_t i = 1; i < product->count; i++) {
        jet_power(norms, factor, jet_of(norms, product->operands[i]), product->weights + i);
        norm_jet_mul(z, factor);
    }
}

/* For the log of a positive combination of exp(e_j), the gradient is a mean of the gradients of the
 * e_j, and the Hessian a mean of their Hessians plus the gradients' covariance. By Popoviciu's
 * inequality that is at most a quarter of their squared diameter. */
static void improve_log_sum_exp(Norms *norms, NormJet *z, Expr sum)
{
    if (sum->kind != EXPR_SUM || fmpq_sgn(sum->value) < 0)
        return;
    g_autoptr(NormJet) largest = norm_jet_new();
    largest->regularity = REGULARITY_SMOOTH;
    bool apart = true;
    for (size_t i = 0; i < sum->count; i++) {
        Expr term = sum->operands[i];
        if (fmpq_sgn(sum->weights + i) < 0 || !expr_is_application(term, PRIMITIVE(EXP)) ||
            !expr_has(term, HAS_SYMBOL))
            return;
        const NormJet *exponent = jet_of(norms, term->operands[0]);
        apart = norm_jet_absorb(largest, exponent) && apart;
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
static void evaluate_choice(Norms *norms, NormJet *z, Expr node, size_t first,
                            Regularity regularity)
{
    norm_jet_set(z, jet_of(norms, node->operands[first]));
    z->regularity = MIN(z->regularity, regularity);
    for (size_t i = 0; i < node->count; i++) {
        const NormJet *x = jet_of(norms, node->operands[i]);
        norm_jet_absorb(z, x);
        if (i <= first)
            continue;
        (node->kind == EXPR_MAX ? interval_max : interval_hull)(&z->range, &z->range, &x->range);
        interval_hull(&z->center, &z->center, &x->center);
        profile_max(&z->size, &z->size, &x->size);
        profile_max(&z->slope, &z->slope, &x->slope);
        profile_max(&z->curvature, &z->curvature, &x->curvature);
    }
}

static void evaluate_select(Norms *norms, NormJet *z, Expr select)
{
    const NormJet *test = jet_of(norms, select->operands[0]);
    Signs signs = interval_signs(&test->range);
    if (test->regularity >= REGULARITY_DEFINED &&
        (signs == SIGNS_NEGATIVE || signs == SIGNS_POSITIVE))
        norm_jet_set(z, jet_of(norms, select->operands[signs == SIGNS_NEGATIVE ? 1 : 3]));
    else
        evaluate_choice(norms, z, select, 1,
                        expr_has(select->operands[0], HAS_SYMBOL) ? REGULARITY_DEFINED
                                                                  : REGULARITY_SMOOTH);
}

/* |grad norm(v)| is at most the norm of v's Jacobian: of its largest row, if they are apart. */
static void evaluate_norm(Norms *norms, NormJet *z, Expr norm)
{
    g_autoptr(NormJet) parts = norm_jet_new();
    parts->regularity = REGULARITY_LIPSCHITZ;
    for (size_t i = 0; i < norm->count; i++) {
        const NormJet *x = jet_of(norms, norm->operands[i]);
        bool apart = norm_jet_absorb(parts, x);
        profile_hypot(&parts->size, &parts->size, &x->size, apart);
        if (apart)
            profile_max(&parts->slope, &parts->slope, &x->slope);
        else
            profile_hypot(&parts->slope, &parts->slope, &x->slope, false);
    }
    norm_jet_set(z, parts);
    interval_set_doubles(&z->range, 0, HUGE_VAL);
    interval_set(&z->center, &z->range);
    mag_inf(z->curvature.c);
}

static void evaluate(Norms *norms, NormJet *z, Expr node)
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
        norm_jet_set_unknown(z);
    norm_jet_reconcile(z, norms->radius);
}

static bool is_constant(Expr e) { return !expr_has(e, HAS_SYMBOL); }

Norms *norms_new(const Ridge *ridge)
{
    Norms *norms = g_new0(Norms, 1);
    norms->ridge = ridge;
    norms->dag = ridge->rows.model->dag;
    norms->nodes = expr_nodes((ExprList){&ridge->outer, 1}, is_constant);
    norms->jets = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)norm_jet_free);
    norms->curves = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)encloser_free);
    interval_init(&norms->result.range);
    g_autoptr(GPtrArray) constants = g_ptr_array_new();
    for (guint i = 0; i < norms->nodes->len; i++) {
        g_hash_table_insert(norms->jets, norms->nodes->pdata[i], norm_jet_new());
        if (is_constant(norms->nodes->pdata[i]))
            g_ptr_array_add(constants, norms->nodes->pdata[i]);
    }
    norms->constants =
        row_function_new(&ridge->rows, (ExprList){0}, expr_list_of(norms->dag, constants));
    norms->vertices = row_function_new(&ridge->rows, (ExprList){0}, gradient_vertices(ridge));
    return norms;
}

void norms_free(Norms *norms)
{
    g_ptr_array_unref(norms->nodes);
    g_hash_table_destroy(norms->jets);
    g_hash_table_destroy(norms->curves);
    row_function_clear(&norms->constants);
    row_function_clear(&norms->vertices);
    interval_clear(&norms->result.range);
    mag_clear(norms->result.slope);
    mag_clear(norms->result.curvature);
    mag_clear(norms->radius);
    g_free(norms);
}

/* A norm is convex, so on a simplex it is largest at a vertex. */
static void lower_to_vertices(mag_t slope, Norms *norms, size_t first, size_t last,
                              mag_srcptr lengths)
{
    RowFunction *vertices = &norms->vertices;
    size_t forms = norms->ridge->symbols.count;
    if (vertices->output_count == 0)
        return;
    row_function_load(vertices, first, last);
    row_function_run(vertices);
    LOCAL_MAG(longest);
    LOCAL_MAG(length);
    LOCAL_MAG(entry);
    for (size_t start = 0; start < vertices->output_count; start += forms) {
        mag_zero(length);
        for (size_t j = 0; j < forms; j++) {
            interval_get_mag(entry, &vertices->outputs[start + j]);
            mag_mul(entry, entry, lengths + j);
            mag_hypot(length, length, entry);
        }
        mag_max(longest, longest, length);
    }
    mag_min(slope, slope, longest);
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
        NormJet *z = g_hash_table_lookup(norms->jets, node);
        if (is_constant(node))
            norm_jet_set_constant(z, constant++,
                                  is_defined ? REGULARITY_SMOOTH : REGULARITY_UNKNOWN);
        else if (node->kind == EXPR_VARIABLE)
            norm_jet_set_variable(z, node->index, centers + node->index, lengths + node->index,
                                  radius, norms->radius);
        else
            evaluate(norms, z, node);
    }
    const NormJet *outer = jet_of(norms, norms->ridge->outer);
    NormBounds *result = &norms->result;
    interval_set(&result->range, &outer->range);
    profile_at_edge(result->slope, &outer->slope);
    lower_to_vertices(result->slope, norms, first, last, lengths);
    profile_at_edge(result->curvature, &outer->curvature);
    result->regularity = outer->regularity;
    return result;
}
