/* A locally Lipschitz formula agrees with each branch where that is taken, so almost everywhere it
 * has its formal derivatives. Bounds on those are then bounds on its difference quotients. */
#include "proof/regularity/slopes.h"
#include "calculus/quantity.h"
#include "calculus/requirement.h"
#include "enclose/enclose.h"
#include "expr/print.h"
#include "expr/transform.h"
#include "proof/domination/constant.h"
#include "proof/regularity/draw.h"
#include "proof/regularity/probit.h"

enum { ENTRIES_LIMIT = 1024, MEAN_PRECISION = 64 };

/* The slope of component `row` in variable `column` is the sum of its terms, shape times factor. */
typedef struct {
    size_t row, column, shape;
    Expr factor;
} SlopeTerm;

typedef struct {
    ExprList variables; /* the parameters, or the random variables */
    size_t rows;
    GPtrArray *shapes; /* distinct */
    GArray *terms;
} Slopes;

static void slopes_clear(Slopes *slopes)
{
    g_ptr_array_unref(slopes->shapes);
    g_array_unref(slopes->terms);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Slopes, slopes_clear)

static Slopes slopes_empty(void)
{
    return (Slopes){.shapes = g_ptr_array_new(),
                    .terms = g_array_new(false, false, sizeof(SlopeTerm))};
}

static guint place_in(GPtrArray *array, Expr e)
{
    guint place;
    array_push_new(array, e);
    g_ptr_array_find(array, e, &place);
    return place;
}

static bool is_defined_everywhere(Calculus *calculus, Expr e)
{
    return expr_is_valid(e) && !expr_has(e, HAS_EXPECT) &&
           domain_settle(calculus, NULL, domain_of(calculus->dag, e)).count == 0;
}

/* Terms with the same factor share a shape, in which they may cancel. */
static bool add_slope(Slopes *slopes, Dag *dag, Expr slope, size_t row, size_t column)
{
    ExprParts terms = expr_terms(dag, slope);
    g_autoptr(GPtrArray) factors = g_ptr_array_new();
    g_autofree Expr *shapes = g_new0(Expr, terms.count + 1);
    shapes[place_in(factors, expr_integer(dag, 1))] = expr_rational(dag, terms.constant);
    for (size_t i = 0; i < terms.count; i++) {
        Shaped part = draw_split(dag, terms.items[i]);
        Expr *shape = shapes + place_in(factors, part.factor);
        Expr term = expr_scale(dag, terms.weights + i, part.shape);
        *shape = *shape ? expr_add(dag, *shape, term) : term;
    }
    for (guint i = 0; i < factors->len; i++) {
        if (!expr_is_valid(shapes[i]) || !expr_is_valid(factors->pdata[i]))
            return false;
        if (expr_is_zero(shapes[i]))
            continue;
        SlopeTerm term = {row, column, place_in(slopes->shapes, shapes[i]), factors->pdata[i]};
        g_array_append_val(slopes->terms, term);
    }
    return true;
}

static bool add_slopes(Slopes *slopes, Calculus *calculus, const Quantity *draw, ExprList variables)
{
    if (!quantity_is_global(draw) || !quantity_is_locally_lipschitz(draw) ||
        draw->values.count * variables.count > ENTRIES_LIMIT)
        return false;
    slopes->rows = draw->values.count;
    for (size_t i = 0; i < slopes->rows; i++) {
        if (!is_defined_everywhere(calculus, draw->values.items[i]))
            return false;
        for (size_t j = 0; j < variables.count; j++) {
            Expr slope = expr_derivative(calculus->dag, draw->values.items[i], variables.items[j]);
            if (!is_defined_everywhere(calculus, slope) ||
                !add_slope(slopes, calculus->dag, slope, i, j))
                return false;
        }
    }
    return true;
}

/* These terms are at least as large as the true slopes. */
static bool add_probit_slopes(Slopes *slopes, Calculus *calculus, Probit probit)
{
    Dag *dag = calculus->dag;
    ExprList form = expr_gradient(dag, probit.u, slopes->variables);
    Expr twice = expr_add(dag, probit.coefficient, probit.coefficient);
    for (size_t i = 0; i < form.count * form.count; i++) {
        size_t row = i / form.count, column = i % form.count;
        Expr slope = expr_mul(dag, twice, expr_mul(dag, form.items[row], form.items[column]));
        if (!is_defined_everywhere(calculus, slope) || !add_slope(slopes, dag, slope, row, column))
            return false;
    }
    return true;
}

static bool slopes_in_parameters(Slopes *slopes, Derived *derived)
{
    const Model *model = derived_model(derived);
    Calculus *calculus = derived_calculus(derived);
    Dag *dag = model->dag;
    slopes->variables = model->parameters;
    if (model->parameters.count * model->parameters.count > ENTRIES_LIMIT ||
        !quantity_is_global(derived_gradient(derived)) || !derived_interchanges(derived))
        return false;
    ProbitSplit split = probit_split(model);
    if (split.count == 0)
        return add_slopes(slopes, calculus, derived_loss_gradient(derived), model->parameters);
    for (size_t i = 0; i < split.count; i++) {
        if (!add_probit_slopes(slopes, calculus, split.terms[i]))
            return false;
    }
    ExprList gradient = expr_gradient(dag, split.rest, model->parameters);
    return add_slopes(slopes, calculus,
                      quantity_analysed(calculus, gradient, (Domain){0}, ANALYSIS_EXACT),
                      model->parameters);
}

/* Symbols extend the formula of g from the support of the data to all of space. */
static bool slopes_in_data(Slopes *slopes, Derived *derived)
{
    Calculus *calculus = derived_calculus(derived);
    Dag *dag = calculus->dag;
    const Quantity *g = derived_sample_gradient(derived);
    if (!quantity_is_global(g))
        return false;
    ExprList variables = expr_free_variables(dag, g->values);
    g_autoptr(GPtrArray) data = g_ptr_array_new(), symbols = g_ptr_array_new();
    for (size_t i = 0; i < variables.count; i++) {
        if (variables.items[i]->role != ROLE_RANDOM)
            continue;
        array_push(data, variables.items[i]);
        array_push(symbols, calculus_symbol(calculus, "datum", i, SIGNS_ANY));
    }
    if (g->values.count * data->len > ENTRIES_LIMIT)
        return false;
    slopes->variables = expr_list_of(dag, data);
    ExprList unknowns = expr_list_of(dag, symbols);
    ExprList extended = expr_substitute_all(dag, g->values, slopes->variables, unknowns);
    return add_slopes(slopes, calculus,
                      quantity_analysed(calculus, extended, (Domain){0}, ANALYSIS_EXACT), unknowns);
}

static bool slopes_for(Slopes *slopes, Ledger *ledger, const Statement *statement)
{
    if (statement->kind == STATEMENT_LIPSCHITZ)
        return slopes_in_parameters(slopes, ledger_derived(ledger));
    return statement->kind == STATEMENT_BOUNDED_VARIANCE &&
           slopes_in_data(slopes, ledger_derived(ledger));
}

ExprList slope_shapes(Ledger *ledger, const Statement *statement)
{
    g_auto(Slopes) slopes = slopes_empty();
    return slopes_for(&slopes, ledger, statement) ? expr_list_of(ledger_dag(ledger), slopes.shapes)
                                                  : (ExprList){0};
}

/* In closed form, or EXPR_FAILED. */
static Expr closed_mean(Calculus *calculus, Expr e)
{
    Dag *dag = calculus->dag;
    const Quantity *mean = quantity_of_means(
        calculus, means_of(calculus, EXPR_LIST(dag, e), (Domain){0}, "the bound"));
    return quantity_is_global(mean) && !expr_has(mean->values.items[0], HAS_EXPECT)
               ? mean->values.items[0]
               : expr_failed(dag);
}

/* At least E |factor|. */
static Expr mean_size(Calculus *calculus, Expr factor)
{
    Dag *dag = calculus->dag;
    Expr size = closed_mean(calculus, expr_abs(dag, factor));
    LOCAL_INTERVAL(sum);
    if (!expr_is_valid(size) && calculus_is_finitely_valued(calculus, factor) &&
        enclose_range(&sum, dag, calculus->laws, expr_expect(dag, expr_abs(dag, factor)),
                      MEAN_PRECISION) >= REGULARITY_DEFINED)
        return constant_from_arf(dag, sum.hi, ROUND_UP);
    if (!expr_is_valid(size))
        size = expr_sqrt(dag, closed_mean(calculus, expr_power_si(dag, factor, 2)));
    return expr_is_rational(size) ? size : constant_above(dag, size, DIGITS_KEPT);
}

static Expr deviation(Calculus *calculus, Expr variable)
{
    Dag *dag = calculus->dag;
    return expr_sqrt(dag, expr_sub(dag, closed_mean(calculus, expr_power_si(dag, variable, 2)),
                                   expr_power_si(dag, closed_mean(calculus, variable), 2)));
}

static Expr *zeros(Dag *dag, size_t count)
{
    Expr *items = DAG_NEW(dag, Expr, count);
    for (size_t i = 0; i < count; i++)
        items[i] = expr_integer(dag, 0);
    return items;
}

/* The Hessian exists almost everywhere, is symmetric, and has entries of size at most B_ij, the
 * mean bound on that slope. Its norm is at most the greatest row sum of B. */
static Expr lipschitz_constant(Calculus *calculus, const Slopes *slopes, const Expr *sizes)
{
    Dag *dag = calculus->dag;
    Expr *sums = zeros(dag, slopes->rows), greatest = expr_integer(dag, 0);
    for (guint i = 0; i < slopes->terms->len; i++) {
        SlopeTerm term = g_array_index(slopes->terms, SlopeTerm, i);
        sums[term.row] =
            expr_add(dag, sums[term.row],
                     expr_mul(dag, sizes[term.shape], mean_size(calculus, term.factor)));
        greatest = constant_max(greatest, sums[term.row]);
    }
    return greatest;
}

/* With slopes of size at most c_k, |g_i(X) - g_i(E X)| <= sum of c_k |X_k - E X_k|. By Minkowski's
 * inequality the standard deviation of g_i is at most the sum of c_k sd(X_k). Every factor is 1. */
static Expr variance_bound(Calculus *calculus, const Slopes *slopes, const Expr *sizes)
{
    Dag *dag = calculus->dag;
    Expr *sums = zeros(dag, slopes->rows);
    for (guint i = 0; i < slopes->terms->len; i++) {
        SlopeTerm term = g_array_index(slopes->terms, SlopeTerm, i);
        Expr spread = deviation(calculus, slopes->variables.items[term.column]);
        sums[term.row] = expr_add(dag, sums[term.row], expr_mul(dag, sizes[term.shape], spread));
    }
    return expr_dot(dag, sums, sums, slopes->rows);
}

static bool check_bounded_slopes(Conclusion *conclusion, Ledger *ledger, const Statement *statement,
                                 const Proof *proof)
{
    Calculus *calculus = derived_calculus(ledger_derived(ledger));
    Dag *dag = calculus->dag;
    g_auto(Slopes) slopes = slopes_empty();
    const Expr *sizes = slopes_for(&slopes, ledger, statement)
                            ? draw_sizes(ledger, expr_list_of(dag, slopes.shapes), proof)
                            : NULL;
    if (!sizes)
        return false;
    bool is_variance = statement->kind == STATEMENT_BOUNDED_VARIANCE;
    Expr exact = is_variance ? expr_mul(dag, expr_fraction(dag, 1, ledger_model(ledger)->batch),
                                        variance_bound(calculus, &slopes, sizes))
                             : lipschitz_constant(calculus, &slopes, sizes);
    Expr bound = constant_above(dag, exact, DIGITS_KEPT);
    if (!expr_is_rational(bound))
        return false;
    conclusion->verdict = VERDICT_PROVED;
    conclusion->reason = is_variance
                             ? "g is Lipschitz in the data, whose variance is finite"
                             : "each sample's gradient is Lipschitz, with an integrable constant";
    conclusion_add_constant(conclusion, dag, is_variance ? "C0" : "L", bound);
    conclusion_add_step(
        conclusion, dag,
        is_variance ? "Each component of a draw is continuous in the data X, with slopes of size "
                      "at most cₖ for all θ, so its standard deviation is at most Σ cₖ sd(Xₖ)."
                    : "∇F = E ∇f, and ∇f is continuous in θ, with slopes that functions of the "
                      "data bound. The means of these bound the entries of ∇²F, and their greatest "
                      "row sum bounds its norm.");
    conclusion_add_step(conclusion, dag,
                        dag_printf(dag, "This gives the bound %s.", expr_text(dag, exact)));
    return true;
}

const Rule rule_bounded_slopes = {"bounded-slopes", check_bounded_slopes};
