#include "proof/domination/ridge_sum.h"

#include "algebra/normal.h"
#include "calculus/simplify.h"
#include "expr/transform.h"
#include "proof/domination/constant.h"
#include "proof/domination/pattern.h"
#include "proof/domination/terms.h"

/* Beside a linear term and a penalty for each parameter. */
enum { SPARE_FORMS = 16 };

typedef struct {
    Expr test, lhs, term;
    const Expr *constants;
} Solved;

/* What is shown for each r almost surely must also hold at a random r: so the outcomes are finitely
 * many, or the slope is continuous in them. */
static bool is_usable_slope(const RidgeSum *sum, Expr slope)
{
    return expr_is_valid(slope) && cell_defines(sum->everywhere, slope) &&
           (!expr_has(slope, HAS_SWITCH) ||
            calculus_is_finitely_valued(derived_calculus(sum->derived), slope));
}

static RidgeTerm term_of(const RidgeSum *sum, Expr weight, Expr slope, Expr form)
{
    Dag *dag = sum->dag;
    ExprList x = sum->scope.model->parameters, a = expr_gradient(dag, form, x);
    RidgeTerm term = {.slope = slope,
                      .weight = weight,
                      .form = form,
                      .direction = a,
                      .square = expr_dot(dag, a.items, a.items, a.count),
                      .offset = expr_substitute(dag, form, x, origin_of(dag, x.count))};
    Expr size = expr_abs(dag, slope);
    if (expr_depends_on(slope, sum->r))
        size = constant_from_arf(dag, cell_range(sum->everywhere, size)->hi, ROUND_UP);
    if (expr_is_valid(size)) {
        term.base = size;
        term.rate = expr_integer(dag, 0);
    }
    return term;
}

/* The random factors of a summand of a slope, if they have one sign; else 1. */
static Expr weight_of(const RidgeSum *sum, Expr summand)
{
    Dag *dag = sum->dag;
    Expr weight =
        separate_factors(dag, separate_factors(dag, summand, HAS_SYMBOL).without, HAS_RANDOM).with;
    if (!expr_depends_on(summand, sum->r) || !cell_defines(sum->everywhere, weight))
        return expr_integer(dag, 1);
    if (cell_has_signs(sum->everywhere, weight, SIGNS_NONPOSITIVE))
        return expr_neg(dag, weight);
    return cell_has_signs(sum->everywhere, weight, SIGNS_NONNEGATIVE) ? weight
                                                                      : expr_integer(dag, 1);
}

/* One term for each weight, as y and 1 - y are in a likelihood. */
static bool add_terms(GArray *terms, const RidgeSum *sum, Expr slope, Expr form)
{
    Dag *dag = sum->dag;
    Calculus *calculus = derived_calculus(sum->derived);
    bool is_finite =
        calculus_is_finitely_valued(calculus, slope) && calculus_is_finitely_valued(calculus, form);
    ExprList summands = expr_summands(dag, slope);
    g_autofree Expr *weights = g_new(Expr, summands.count + 1);
    for (size_t i = 0; i < summands.count; i++)
        weights[i] = is_finite ? expr_integer(dag, 1) : weight_of(sum, summands.items[i]);
    for (size_t i = 0; i < summands.count; i++) {
        if (expr_list_contains((ExprList){weights, i}, weights[i]))
            continue;
        Expr part = expr_integer(dag, 0);
        for (size_t k = i; k < summands.count; k++)
            if (weights[k] == weights[i])
                part = expr_add(dag, part, expr_div(dag, summands.items[k], weights[i]));
        if (!is_usable_slope(sum, part))
            return false;
        RidgeTerm term = term_of(sum, weights[i], part, form);
        g_array_append_val(terms, term);
    }
    return true;
}

/* The chain rule through the forms must agree with g as typed, at kinks too. */
static bool gives_gradient(const RidgeSum *sum)
{
    Dag *dag = sum->dag;
    ExprList draw = derived_loss_gradient(sum->derived)->values;
    g_autofree Expr *slopes = g_new(Expr, sum->count);
    g_autofree Expr *column = g_new(Expr, sum->count);
    for (size_t j = 0; j < sum->count; j++) {
        const RidgeTerm *term = &sum->terms[j];
        slopes[j] = expr_mul(dag, term->weight, expr_replace(dag, term->slope, sum->r, term->form));
    }
    for (size_t i = 0; i < draw.count; i++) {
        for (size_t j = 0; j < sum->count; j++)
            column[j] = sum->terms[j].direction.items[i];
        ExprList chain = EXPR_LIST(dag, expr_dot(dag, slopes, column, sum->count));
        if (!algebra_equal(dag, draw.items[i], chain.items[0]) &&
            !algebra_equal(dag, draw.items[i],
                           simplified(derived_calculus(sum->derived), chain).items[0]))
            return false;
    }
    return true;
}

static bool split_loss(RidgeSum *sum)
{
    const Model *model = sum->scope.model;
    Dag *dag = sum->dag;
    ExprList names =
        scope_fresh_variables(&sum->scope, model->loss, 2 * model->parameters.count + SPARE_FORMS);
    Pattern pattern = pattern_of(model, model->loss, names);
    if (!expr_is_valid(pattern.outer))
        return false;
    GArray *terms =
        dag_adopt(dag, g_array_new(false, false, sizeof(RidgeTerm)), (GDestroyNotify)g_array_unref);
    for (size_t j = 0; j < pattern.forms.count; j++) {
        Expr slope = expr_derivative(dag, pattern.outer, names.items[j]),
             form = pattern.forms.items[j];
        slope = expr_replace(dag, slope, names.items[j], sum->r);
        if (!expr_is_valid(slope) || expr_depends_on_any(slope, names) ||
            !cell_defines(sum->everywhere, form) || !add_terms(terms, sum, slope, form))
            return false;
    }
    sum->terms = (RidgeTerm *)(void *)terms->data;
    sum->count = terms->len;
    return sum->count > 0 && gives_gradient(sum);
}

RidgeSum *ridge_sum_new(Ledger *ledger, Solver solver)
{
    const Model *model = ledger_model(ledger);
    Dag *dag = model->dag;
    Derived *derived = ledger_derived(ledger);
    if (expr_has(model->loss, HAS_PENDING | HAS_EXPECT) ||
        !quantity_is_global(derived_gradient(derived)) ||
        !quantity_is_global(derived_loss_gradient(derived)))
        return NULL;
    RidgeSum *sum = DAG_NEW(dag, RidgeSum, 1);
    *sum = (RidgeSum){.derived = derived,
                      .dag = dag,
                      .scope = scope_new(model, (Region){0}, ledger_deadline(ledger)),
                      .r = expr_variable(dag, ROLE_SYMBOL, 0, "r", SIGNS_ANY),
                      .solver = solver,
                      .answers = dag_adopt(dag, g_array_new(false, false, sizeof(Solved)),
                                           (GDestroyNotify)g_array_unref)};
    sum->everywhere =
        dag_adopt(dag, cell_new(&sum->scope, derived, (ExprList){0}), (GDestroyNotify)cell_free);
    return split_loss(sum) && derived_interchanges(derived) ? sum : NULL;
}

const Expr *ridge_sum_solve(RidgeSum *sum, Expr test, Expr lhs, Expr term)
{
    for (guint i = 0; i < sum->answers->len; i++) {
        const Solved *known = &g_array_index(sum->answers, Solved, i);
        if (known->test == test && known->lhs == lhs && known->term == term)
            return known->constants;
    }
    if ((test && !expr_is_valid(test)) || !expr_is_valid(lhs))
        return NULL;
    Dag *dag = sum->dag;
    Expr one = expr_integer(dag, 1);
    Problem problem = {sum->derived,
                       test ? scope_assume(&sum->scope, test, SIGNS_NONNEGATIVE) : sum->scope, lhs,
                       term ? EXPR_LIST(dag, one, term) : EXPR_LIST(dag, one), NULL};
    Solved solved = {test, lhs, term, solver_answer(sum->solver, &problem)};
    g_array_append_val(sum->answers, solved);
    return solved.constants;
}
