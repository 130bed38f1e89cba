#include "law/gaussian_frame.h"
#include "expr/transform.h"
#include "law/distribution.h"

/* A power of a form with more terms than this is not multiplied out. */
enum { WIDE_FORM = 3 };

static Expr dot(Dag *dag, ExprList a, ExprList b)
{
    return expr_dot(dag, a.items, b.items, a.count);
}

ExprList vector_less(Dag *dag, ExprList a, Expr factor, ExprList b)
{
    Expr *items = DAG_NEW(dag, Expr, a.count);
    for (size_t i = 0; i < a.count; i++)
        items[i] = expr_sub(dag, a.items[i], expr_mul(dag, factor, b.items[i]));
    return (ExprList){items, a.count};
}

ExprList frame_project(const Frame *frame, ExprList vector)
{
    Dag *dag = frame->dag;
    for (guint k = 0; k < frame->basis->len; k++) {
        ExprList q = g_array_index(frame->basis, ExprList, k);
        vector = vector_less(dag, vector, expr_div(dag, dot(dag, vector, q), dot(dag, q, q)), q);
    }
    return vector;
}

static bool list_depends_on(ExprList list, Expr variable)
{
    for (size_t i = 0; i < list.count; i++) {
        if (expr_depends_on(list.items[i], variable))
            return true;
    }
    return false;
}

static bool law_depends_on(const Law *law, Expr variable)
{
    return list_depends_on(law->arguments, variable) || list_depends_on(law->outcomes, variable) ||
           list_depends_on(law->probabilities, variable);
}

/* Writes the integrand in symbols for the standardised normal variables on which no other variable
 * that it involves depends. Fills in the carriers and those symbols, as the residuals. */
static Expr standardised(Frame *frame, Laws laws, Expr integrand)
{
    Dag *dag = frame->dag;
    g_autoptr(GPtrArray) pinned = g_ptr_array_new();
    Expr *carriers = DAG_NEW(dag, Expr, laws.count), *symbols = DAG_NEW(dag, Expr, laws.count);
    size_t first = laws.count;
    for (size_t i = laws.count; i-- > 0;) {
        const Law *law = laws.items + i;
        bool is_pinned = false, is_used = false;
        for (size_t j = 0; j < law->variables.count; j++) {
            is_used = is_used || expr_depends_on(integrand, law->variables.items[j]);
            for (guint k = 0; k < pinned->len; k++)
                is_pinned = is_pinned || law_depends_on(pinned->pdata[k], law->variables.items[j]);
        }
        if (is_pinned || (is_used && law->distribution != DISTRIBUTION(NORMAL))) {
            g_ptr_array_add(pinned, (gpointer)law);
        } else if (is_used) {
            Expr z = law->variables.items[0], mean = law->arguments.items[0],
                 sd = law->arguments.items[1];
            symbols[--first] = expr_variable(dag, ROLE_SYMBOL, i, "residual", SIGNS_ANY);
            carriers[first] = expr_div(dag, expr_sub(dag, z, mean), sd);
            integrand = expr_replace(dag, integrand, z,
                                     expr_add(dag, mean, expr_mul(dag, sd, symbols[first])));
        }
    }
    frame->carriers = (ExprList){carriers + first, laws.count - first};
    frame->residuals = (ExprList){symbols + first, laws.count - first};
    return integrand;
}

static bool has_residual(const Frame *frame, Expr e)
{
    return expr_has(e, HAS_SYMBOL) && expr_depends_on_any(e, frame->residuals);
}

/* Whether `e` is a residual, or a sum of such with a constant, times a factor that has none. */
static bool is_affine(const Frame *frame, Expr e)
{
    size_t varying = 0;
    for (size_t i = 0; i < e->count; i++) {
        if (!has_residual(frame, e->operands[i]))
            continue;
        bool is_linear = e->kind == EXPR_SUM ||
                         (e->kind == EXPR_PRODUCT && fmpq_is_one(e->weights + i) && varying++ == 0);
        if (!is_linear || !is_affine(frame, e->operands[i]))
            return false;
    }
    return true;
}

typedef struct {
    Frame *frame;
    ExprMap *inside;
    bool gathers; /* the first pass only builds the basis */
    bool names_length;
    bool failed;
} Rewriter;

static bool is_zero_vector(ExprList vector)
{
    for (size_t i = 0; i < vector.count; i++) {
        if (!expr_is_zero(vector.items[i]))
            return false;
    }
    return true;
}

/* The product of `vector` and the part of U along the basis. */
static Expr along_basis(const Frame *frame, ExprList vector)
{
    Dag *dag = frame->dag;
    Expr sum = expr_integer(dag, 0);
    for (guint k = 0; k < frame->basis->len; k++) {
        ExprList q = g_array_index(frame->basis, ExprList, k);
        Expr length = expr_div(dag, dot(dag, vector, q), expr_sqrt(dag, dot(dag, q, q)));
        sum = expr_add(dag, sum, expr_mul(dag, length, frame->carriers.items[k]));
    }
    return sum;
}

/* The product of `vector`, which is orthogonal to the basis, and V. */
static Expr moving_form(Rewriter *rewriter, ExprList vector)
{
    Frame *frame = rewriter->frame;
    Dag *dag = frame->dag;
    if (is_zero_vector(vector))
        return expr_integer(dag, 0);
    size_t lead = 0;
    while (expr_is_zero(vector.items[lead]))
        lead++;
    for (size_t k = 0; k < frame->form_count; k++) {
        Expr ratio = expr_div(dag, vector.items[lead], frame->vectors[k].items[lead]);
        if (expr_is_valid(ratio) && !expr_has(ratio, HAS_SINGULARITY) &&
            is_zero_vector(vector_less(dag, vector, ratio, frame->vectors[k])))
            return expr_mul(dag, ratio, frame->symbols[k]);
    }
    rewriter->failed = rewriter->failed || frame->form_count == MOVING_FORMS_LIMIT;
    if (rewriter->failed)
        return expr_failed(dag);
    frame->vectors[frame->form_count] = vector;
    frame->symbols[frame->form_count] =
        expr_variable(dag, ROLE_SYMBOL, frame->form_count, "linear form", SIGNS_ANY);
    return frame->symbols[frame->form_count++];
}

static Expr rewrite_form(Rewriter *rewriter, Expr form)
{
    Frame *frame = rewriter->frame;
    Dag *dag = frame->dag;
    ExprList vector = expr_gradient(dag, form, frame->residuals),
             rest = frame_project(frame, vector);
    if (rewriter->gathers) {
        if (expr_list_is_rational(vector) && !is_zero_vector(rest))
            g_array_append_val(frame->basis, rest);
        return form;
    }
    ExprList zeros = vector_less(dag, vector, expr_integer(dag, 1), vector);
    Expr constant = expr_substitute(dag, form, frame->residuals, zeros);
    return expr_add(dag, expr_add(dag, constant, along_basis(frame, vector)),
                    moving_form(rewriter, rest));
}

/* Below a node that is not polynomial, the affine terms of each sum make one form. */
static Expr rewrite_inside(ExprMap *map, Expr node, void *context)
{
    Rewriter *rewriter = context;
    Dag *dag = rewriter->frame->dag;
    if (!has_residual(rewriter->frame, node))
        return node;
    if (node->kind == EXPR_VARIABLE)
        return rewrite_form(rewriter, node);
    if (node->kind != EXPR_SUM || node->count == 1)
        return NULL;
    Expr form = expr_integer(dag, 0), rest = expr_rational(dag, node->value);
    for (size_t i = 0; i < node->count; i++) {
        Expr term = node->operands[i];
        if (has_residual(rewriter->frame, term) && is_affine(rewriter->frame, term))
            form = expr_add(dag, form, expr_scale(dag, node->weights + i, term));
        else
            rest =
                expr_add(dag, rest, expr_scale(dag, node->weights + i, expr_map_apply(map, term)));
    }
    return expr_add(dag, rest, rewrite_form(rewriter, form));
}

ExprList frame_unit(const Frame *frame, Expr residual)
{
    return expr_gradient(frame->dag, residual, frame->residuals);
}

static Expr squared_length(const Frame *frame)
{
    return dot(frame->dag, frame->residuals, frame->residuals);
}

static Expr length_symbol(Dag *dag)
{
    return expr_variable(dag, ROLE_SYMBOL, 0, "squared length", SIGNS_ANY);
}

/* For a sum with the terms c |U|^2: the same with a symbol for |U|^2. Else NULL. */
static Expr with_length_symbol(const Frame *frame, Expr sum)
{
    Dag *dag = frame->dag;
    Expr first = expr_power_si(dag, frame->residuals.items[0], 2);
    for (size_t i = 0; sum->count >= frame->residuals.count && i < sum->count; i++) {
        if (sum->operands[i] != first)
            continue;
        Expr rest = expr_sub(dag, sum, expr_scale(dag, sum->weights + i, squared_length(frame)));
        return has_residual(frame, rest)
                   ? NULL
                   : expr_add(dag, rest, expr_scale(dag, sum->weights + i, length_symbol(dag)));
    }
    return NULL;
}

static Expr rewrite_outside(ExprMap *map, Expr node, void *context)
{
    Rewriter *rewriter = context;
    Frame *frame = rewriter->frame;
    if (!has_residual(frame, node))
        return node;
    if (node->kind == EXPR_VARIABLE && !rewriter->gathers) {
        ExprList unit = frame_unit(frame, node);
        Expr along = along_basis(frame, unit);
        return is_zero_vector(frame_project(frame, unit)) ? along
                                                          : expr_add(frame->dag, along, node);
    }
    if (node->kind == EXPR_SUM || node->kind == EXPR_VARIABLE)
        return node->kind == EXPR_SUM && rewriter->names_length ? with_length_symbol(frame, node)
                                                                : NULL;
    if (node->kind != EXPR_PRODUCT)
        return expr_map_apply(rewriter->inside, node);
    g_autofree Expr *bases = g_new(Expr, node->count);
    for (size_t i = 0; i < node->count; i++) {
        bool is_polynomial =
            rational_is_integer(node->weights + i) && fmpq_sgn(node->weights + i) > 0;
        /* A power of a form that moves has too many monomials. */
        bool is_form =
            fmpq_cmp_si(node->weights + i, 1) > 0 && node->operands[i]->kind == EXPR_SUM &&
            node->operands[i]->count > WIDE_FORM && expr_has(node->operands[i], HAS_PARAMETER) &&
            is_affine(frame, node->operands[i]);
        bases[i] =
            expr_map_apply(is_polynomial && !is_form ? map : rewriter->inside, node->operands[i]);
    }
    return expr_rebuild(frame->dag, node, bases);
}

static Expr rewritten(Rewriter rewriter, Expr integrand)
{
    Frame *frame = rewriter.frame;
    g_autoptr(ExprMap) inside = expr_map_new(frame->dag, rewrite_inside, &rewriter);
    rewriter.inside = inside;
    g_autoptr(ExprMap) outside = expr_map_new(frame->dag, rewrite_outside, &rewriter);
    return expr_map_apply(outside, integrand);
}

/* Where |U|^2 enters linearly and beside no residual, the directions that no form sees add their
 * number to it. */
static Expr with_unseen_directions(Frame *frame, Expr integrand)
{
    Dag *dag = frame->dag;
    Expr symbol = length_symbol(dag),
         named = rewritten((Rewriter){.frame = frame, .names_length = true}, integrand);
    Expr factor = expr_derivative(dag, named, symbol);
    if (!expr_is_valid(factor) || has_residual(frame, factor) || expr_depends_on(factor, symbol))
        return rewritten((Rewriter){.frame = frame}, integrand);
    ExprList seen = {frame->carriers.items,
                     MIN(frame->basis->len + frame->form_count, frame->carriers.count)};
    return expr_replace(dag, named, symbol,
                        expr_add(dag, dot(dag, seen, seen),
                                 expr_integer(dag, (slong)(frame->carriers.count - seen.count))));
}

bool frame_of(Frame *frame, Dag *dag, Laws laws, Expr integrand)
{
    *frame = (Frame){.dag = dag};
    integrand = standardised(frame, laws, integrand);
    if (frame->carriers.count < 2)
        return false;
    frame->basis =
        dag_adopt(dag, g_array_new(false, false, sizeof(ExprList)), (GDestroyNotify)g_array_unref);
    rewritten((Rewriter){.frame = frame, .gathers = true}, integrand);
    if (frame->basis->len >= frame->carriers.count)
        return false;
    frame->integrand = with_unseen_directions(frame, integrand);
    return expr_is_valid(frame->integrand) &&
           frame->basis->len + frame->form_count < frame->carriers.count;
}
