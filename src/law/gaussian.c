/* Stein's identity, E V_j R = sum of Cov(V_j, W) E dR/dW over the normal W in R, takes the
 * residuals out of the integrand one at a time. What is left is a function of the forms alone. */
#include "law/gaussian.h"
#include "expr/primitive.h"
#include "expr/transform.h"
#include "law/distribution.h"
#include "law/gaussian_frame.h"

enum { DEGREE_LIMIT = 6, STEPS_LIMIT = 200000 };

typedef struct {
    Frame frame;
    ExprList forms;      /* the frame's symbols, in terms of carriers */
    Expr length;         /* of the first vector */
    GPtrArray *kernels;  /* the integrands of the result, in order */
    GHashTable *factors; /* for each, an array of what it is multiplied by */
    long work;
} Reduction;

/* factor E(function V[0] V[1] ...), with `postponed` derivatives in the only form still to take. */
typedef struct {
    Expr factor, function;
    size_t residuals[DEGREE_LIMIT], count;
    ulong postponed;
} Monomial;

/* By Gram-Schmidt, form k is a combination of k + 1 carriers after those of the basis. */
static void place_forms(Reduction *reduction)
{
    const Frame *frame = &reduction->frame;
    Dag *dag = frame->dag;
    Expr *forms = DAG_NEW(dag, Expr, MOVING_FORMS_LIMIT), lengths[MOVING_FORMS_LIMIT],
         zero = expr_integer(dag, 0);
    const Expr *carriers = frame->carriers.items + frame->basis->len;
    ExprList rests[MOVING_FORMS_LIMIT];
    for (size_t k = 0; k < frame->form_count; k++) {
        rests[k] = frame->vectors[k];
        forms[k] = zero;
        for (size_t j = 0; j < k; j++) {
            Expr overlap = expr_dot(dag, frame->vectors[k].items, rests[j].items, rests[j].count);
            Expr share = expr_if(dag, lengths[j], SIGNS_POSITIVE,
                                 expr_div(dag, overlap, expr_power_si(dag, lengths[j], 2)), zero);
            rests[k] = vector_less(dag, rests[k], share, rests[j]);
            forms[k] = expr_add(dag, forms[k],
                                expr_mul(dag, expr_mul(dag, share, lengths[j]), carriers[j]));
        }
        lengths[k] = expr_norm(dag, rests[k].items, rests[k].count);
        forms[k] = expr_add(dag, forms[k], expr_mul(dag, lengths[k], carriers[k]));
    }
    reduction->forms = (ExprList){forms, frame->form_count};
    reduction->length = frame->form_count ? lengths[0] : NULL;
}

static Expr hermite(Dag *dag, ulong order, Expr x)
{
    Expr before = expr_integer(dag, 0), current = expr_integer(dag, 1);
    for (slong k = 0; k < (slong)order; k++) {
        Expr next =
            expr_sub(dag, expr_mul(dag, x, current), expr_mul(dag, expr_integer(dag, k), before));
        before = current;
        current = next;
    }
    return current;
}

/* Without derivatives: E h^(k)(b X) is E He_k(X) h(b X) / b^k. If b is 0, so is the factor. */
static void add_kernel(Reduction *reduction, Monomial monomial)
{
    const Frame *frame = &reduction->frame;
    Dag *dag = frame->dag;
    Expr kernel = expr_substitute(dag, monomial.function,
                                  (ExprList){frame->symbols, frame->form_count}, reduction->forms);
    if (monomial.postponed > 0) {
        Expr scale = expr_power_si(dag, reduction->length, -(slong)monomial.postponed);
        monomial.factor = expr_if(dag, reduction->length, SIGNS_POSITIVE,
                                  expr_mul(dag, monomial.factor, scale), expr_integer(dag, 0));
        kernel =
            expr_mul(dag, kernel,
                     hermite(dag, monomial.postponed, frame->carriers.items[frame->basis->len]));
    }
    if (expr_has(monomial.factor, HAS_RANDOM)) {
        kernel = expr_mul(dag, kernel, monomial.factor);
        monomial.factor = expr_integer(dag, 1);
    }
    LOCAL_FMPQ(content); /* Multiples of one kernel must share its mean, for symmetries to show. */
    kernel = expr_primitive_part(dag, content, kernel, false);
    monomial.factor = expr_scale(dag, content, monomial.factor);
    GPtrArray *factors = g_hash_table_lookup(reduction->factors, kernel);
    if (!factors) {
        g_hash_table_insert(reduction->factors, (gpointer)kernel, factors = g_ptr_array_new());
        g_ptr_array_add(reduction->kernels, (gpointer)kernel);
    }
    g_ptr_array_add(factors, (gpointer)monomial.factor);
}

/* Whether the node is a smooth function of this operand, for all its values. */
static bool is_smooth_in_operand(Expr node, size_t index)
{
    if (node->kind == EXPR_SUM || node->kind == EXPR_SELECT)
        return node->kind == EXPR_SUM || index > 0;
    if (node->kind != EXPR_PRODUCT && node->kind != EXPR_APPLY)
        return false;
    if (node->operands[index]->signs == SIGNS_POSITIVE)
        return true;
    if (node->kind == EXPR_APPLY)
        return !node->primitive->pieces && node->primitive->domain == SIGNS_ANY;
    return rational_is_integer(node->weights + index) && fmpq_sgn(node->weights + index) > 0;
}

static bool is_smooth_in(Expr function, Expr symbol)
{
    g_autoptr(GPtrArray) nodes = expr_nodes((ExprList){&function, 1}, NULL);
    for (guint i = 0; i < nodes->len; i++) {
        Expr node = nodes->pdata[i];
        for (size_t j = 0; j < node->count; j++) {
            if (!is_smooth_in_operand(node, j) && expr_depends_on(node->operands[j], symbol))
                return false;
        }
    }
    return true;
}

static void contract(Reduction *reduction, Monomial monomial)
{
    const Frame *frame = &reduction->frame;
    Dag *dag = frame->dag;
    if (--reduction->work < 0 || expr_is_zero(monomial.factor) || expr_is_zero(monomial.function))
        return;
    if (monomial.count == 0) {
        add_kernel(reduction, monomial);
        return;
    }
    size_t j = monomial.residuals[--monomial.count];
    ExprList covariances = monomial.count
                               ? frame_project(frame, frame_unit(frame, frame->residuals.items[j]))
                               : (ExprList){0};
    for (size_t i = 0; i < monomial.count; i++) {
        Monomial paired = monomial;
        paired.factor = expr_mul(dag, paired.factor, covariances.items[paired.residuals[i]]);
        paired.residuals[i] = paired.residuals[--paired.count];
        contract(reduction, paired);
    }
    for (size_t k = 0; k < frame->form_count; k++) {
        Monomial moved = monomial;
        moved.factor = expr_mul(dag, moved.factor, frame->vectors[k].items[j]);
        if (is_smooth_in(moved.function, frame->symbols[k]))
            moved.function = expr_derivative(dag, moved.function, frame->symbols[k]);
        else if (frame->form_count == 1)
            moved.postponed++;
        else
            reduction->work = -1;
        contract(reduction, moved);
    }
}

static bool is_fixed(const Frame *frame, Expr e)
{
    return !expr_has(e, HAS_RANDOM) &&
           !expr_depends_on_any(e, (ExprList){frame->symbols, frame->form_count});
}

/* Multiplies out only what holds a residual. */
static void expand(Reduction *reduction, Expr e, size_t next, Monomial monomial)
{
    const Frame *frame = &reduction->frame;
    Dag *dag = frame->dag;
    while (next < frame->residuals.count && !expr_depends_on(e, frame->residuals.items[next]))
        next++;
    if (next == frame->residuals.count) {
        ExprParts factors = expr_factors(dag, e);
        monomial.factor = expr_rational(dag, factors.constant);
        for (size_t i = 0; i < factors.count; i++) {
            Expr *part = is_fixed(frame, factors.items[i]) ? &monomial.factor : &monomial.function;
            *part = expr_mul(dag, *part, expr_power(dag, factors.items[i], factors.weights + i));
        }
        contract(reduction, monomial);
        return;
    }
    /* Taylor's formula, which ends. */
    Expr residual = frame->residuals.items[next];
    for (ulong order = 1; !expr_is_zero(e) && --reduction->work >= 0; order++) {
        expand(reduction, expr_replace(dag, e, residual, expr_integer(dag, 0)), next + 1, monomial);
        e = expr_mul(dag, expr_fraction(dag, 1, order), expr_derivative(dag, e, residual));
        if (!expr_is_valid(e) || (monomial.count == DEGREE_LIMIT && !expr_is_zero(e)))
            reduction->work = -1;
        else if (!expr_is_zero(e))
            monomial.residuals[monomial.count++] = next;
    }
}

static Expr reduced_mean(Dag *dag, Laws laws, Expr integrand)
{
    g_autoptr(GPtrArray) kernels = g_ptr_array_new(), terms = g_ptr_array_new();
    g_autoptr(GHashTable) factors =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    Reduction reduction = {.kernels = kernels, .factors = factors, .work = STEPS_LIMIT};
    if (!frame_of(&reduction.frame, dag, laws, integrand))
        return NULL;
    place_forms(&reduction);
    expand(&reduction, reduction.frame.integrand, 0, (Monomial){.function = expr_integer(dag, 1)});
    for (guint i = 0; i < kernels->len; i++) {
        const GPtrArray *own = g_hash_table_lookup(factors, kernels->pdata[i]);
        Expr factor = expr_sum(dag, (const Expr *)own->pdata, NULL, own->len);
        g_ptr_array_add(terms,
                        (gpointer)expr_mul(dag, factor, expr_expect(dag, kernels->pdata[i])));
    }
    Expr sum = expr_sum(dag, (const Expr *)terms->pdata, NULL, terms->len);
    return reduction.work >= 0 && expr_is_valid(sum) ? sum : NULL;
}

typedef struct {
    Dag *dag;
    Laws laws;
} Setting;

static Expr reduce_node(ExprMap *map, Expr node, void *context)
{
    const Setting *setting = context;
    if (node->kind != EXPR_EXPECT)
        return expr_has(node, HAS_EXPECT) ? NULL : node;
    Expr integrand = expr_map_apply(map, node->operands[0]);
    return reduced_mean(setting->dag, setting->laws, integrand);
}

Expr gaussian_reduce(Dag *dag, Laws laws, Expr e)
{
    size_t normals = 0;
    for (size_t i = 0; i < laws.count; i++)
        normals += laws.items[i].distribution == DISTRIBUTION(NORMAL);
    if (normals < 2 || !expr_has(e, HAS_EXPECT))
        return e;
    g_autoptr(ExprMap) map = expr_map_new(dag, reduce_node, &(Setting){dag, laws});
    return expr_map_apply(map, e);
}
