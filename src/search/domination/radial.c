/* The gradient times the point: where F grows, this is a sum of large positive terms. */
#include "search/domination/relations.h"

#include "algebra/normal.h"
#include "expr/transform.h"
#include "proof/domination/terms.h"
#include "search/inequality/shape.h"

enum { FORM_LIMIT = 48, TERM_LIMIT = 300 };

/* The affine forms in several parameters that the gradient is a nonlinear function of. */
static ExprList affine_forms(Dag *dag, ExprList gradient)
{
    g_autoptr(GPtrArray) nodes = expr_nodes(gradient, expr_is_expectation);
    g_autoptr(GPtrArray) forms = g_ptr_array_new();
    for (guint i = 0; i < nodes->len; i++) {
        Expr node = nodes->pdata[i];
        for (size_t j = 0; node->kind != EXPR_SUM && !expr_is_expectation(node) && j < node->count;
             j++) {
            LOCAL_FMPQ(content);
            Expr form = expr_primitive_part(dag, content, node->operands[j], false);
            if (is_affine_sum(form) && form->count > 1 && forms->len <= FORM_LIMIT &&
                !g_ptr_array_find(forms, form, NULL))
                g_ptr_array_add(forms, (gpointer)form);
        }
    }
    return expr_list(dag, (const Expr *)forms->pdata, forms->len > FORM_LIMIT ? 0 : forms->len);
}

/* The terms of sum of x_i gradient[i]. Terms that differ only in the factor x_i are gathered, and
 * if that gives a multiple of a form's linear part, the form stays whole. */
static void add_gathered_terms(GPtrArray *terms, const CaseSearch *search, ExprList gradient,
                               ExprList forms)
{
    Dag *dag = search->dag;
    ExprList x = search->problem->scope.model->parameters;
    const Scope *scope = cell_scope(search->calculus.cell);
    ExprList names =
        scope_fresh_variables(scope, expr_norm(dag, gradient.items, gradient.count), forms.count);
    g_auto(Groups) groups = groups_new();
    for (size_t i = 0; i < gradient.count; i++) {
        Expr named = expr_substitute(dag, gradient.items[i], forms, names);
        ExprList parts = expr_summands(dag, expand_within(dag, named, TERM_LIMIT));
        for (size_t k = 0; k < parts.count; k++) {
            Expr weight = expr_rational(dag, expr_factors(dag, parts.items[k]).constant);
            if (!expr_is_zero(weight))
                groups_add(&groups, expr_div(dag, parts.items[k], weight),
                           expr_mul(dag, weight, x.items[i]));
        }
    }
    LOCAL_FMPQ(slope);
    for (guint k = 0; k < groups.keys->len; k++) {
        Expr key = expr_substitute(dag, groups.keys->pdata[k], names, forms);
        Expr linear = groups_sum(dag, &groups, k);
        ExprList parts = expr_summands(dag, linear);
        for (size_t j = 0; j < forms.count; j++) {
            Expr offset = affine_offset(slope, dag, linear, forms.items[j]);
            if (offset)
                parts = EXPR_LIST(dag, expr_scale(dag, slope, forms.items[j]), offset);
        }
        for (size_t j = 0; j < parts.count; j++)
            g_ptr_array_add(terms, (gpointer)expr_neg(dag, expr_mul(dag, key, parts.items[j])));
    }
}

/* The terms of sum of x_i gradient[i] again, with each x_i written in a basis of the forms and
 * parameters. A basis vector across which F is constant adds nothing. */
static void add_terms_in_basis(GPtrArray *terms, Dag *dag, ExprList x, ExprList gradient,
                               ExprList forms)
{
    const slong count = (slong)forms.count, order = (slong)x.count;
    fmpq_mat_t matrix;
    fmpq_mat_init(matrix, order, count + order);
    for (slong i = 0; i < order; i++) {
        for (slong j = 0; j < count; j++)
            fmpq_set(fmpq_mat_entry(matrix, i, j),
                     expr_derivative(dag, forms.items[j], x.items[i])->value);
        fmpq_one(fmpq_mat_entry(matrix, i, count + i));
    }
    fmpq_mat_rref(matrix, matrix);
    for (slong row = 0, pivot = 0; row < order; row++) {
        while (fmpq_is_zero(fmpq_mat_entry(matrix, row, pivot)))
            pivot++;
        const fmpq *weights = fmpq_mat_entry(matrix, row, count);
        if (algebra_is_zero(dag, expr_sum(dag, gradient.items, weights, x.count)))
            continue;
        Expr vector = pivot < count ? forms.items[pivot] : x.items[pivot - count], offset = vector;
        for (size_t i = 0; i < x.count; i++)
            offset = expr_replace(dag, offset, x.items[i], expr_integer(dag, 0));
        for (size_t i = 0; i < x.count; i++) {
            Expr component = expr_scale(dag, weights + i, gradient.items[i]);
            g_ptr_array_add(terms, (gpointer)expr_mul(dag, vector, component));
            g_ptr_array_add(terms, (gpointer)expr_neg(dag, expr_mul(dag, offset, component)));
        }
    }
    fmpq_mat_clear(matrix);
}

static void offer_radial_in_forms(CaseSearch *search, ExprList gradient)
{
    Dag *dag = search->dag;
    ExprList forms = affine_forms(dag, gradient), x = search->problem->scope.model->parameters;
    if (forms.count == 0 ||
        !budget_spend(search->budget, (int64_t)(x.count * x.count * forms.count)))
        return;
    g_autoptr(GPtrArray) terms = g_ptr_array_new();
    add_terms_in_basis(terms, dag, x, gradient, forms);
    add_gathered_terms(terms, search, gradient, forms);
    offer_relation(search, expr_list_of(dag, terms), NULL);
}

/* The products x_i gradient[i], as they are and multiplied out; none if the gradient has no bound.
 */
typedef struct {
    ExprList gradient, wholes;
    const Expr *sums;
} Radial;

static Radial radial_of(const CaseSearch *search)
{
    Dag *dag = search->dag;
    ExprList gradient = bounded_gradient(search), x = search->problem->scope.model->parameters;
    Expr *wholes = DAG_NEW(dag, Expr, gradient.count + 1);
    Expr *sums = DAG_NEW(dag, Expr, gradient.count + 1);
    for (size_t i = 0; i < gradient.count; i++) {
        wholes[i] = expr_mul(dag, x.items[i], gradient.items[i]);
        sums[i] = expand_in_case(search, wholes[i]);
    }
    return (Radial){gradient, {wholes, gradient.count}, sums};
}

void offer_radial_gathered(CaseSearch *search)
{
    Radial radial = radial_of(search);
    if (radial.wholes.count > 1)
        offer_gathered(search, radial.wholes,
                       expr_sum(search->dag, radial.sums, NULL, radial.wholes.count));
}

static bool is_settled(const CaseSearch *search)
{
    return majorant_exists(growth_case_bound(&search->calculus));
}

void offer_radial(CaseSearch *search)
{
    Radial radial = radial_of(search);
    size_t count = radial.wholes.count;
    if (count > 1)
        offer_radial_in_forms(search, radial.gradient);
    for (size_t i = 0; i < count && !is_settled(search); i++)
        offer_identity(search, (ExprList){radial.wholes.items + i, 1}, radial.sums[i]);
    if (count > 1 && !is_settled(search))
        offer_coercive(search, radial.wholes, expr_sum(search->dag, radial.sums, NULL, count));
}
