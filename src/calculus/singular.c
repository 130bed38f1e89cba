#include "calculus/singular.h"
#include "calculus/convergence.h"
#include "calculus/pieces.h"
#include "calculus/quantity.h"
#include "calculus/smoothness.h"
#include "calculus/terms.h"
#include "expr/primitive.h"
#include "expr/transform.h"
#include "law/distribution.h"
#include "law/rows.h"

enum { WRITTEN_LIMIT = 2000, FIRST_OUTCOMES_LIMIT = 256 };

static bool is_analytic(Expr e) { return !varies(e) || !expr_has(e, HAS_SWITCH | HAS_SINGULARITY); }

ExprList singular_arguments(Dag *dag, Expr e)
{
    g_autoptr(GPtrArray) nodes = expr_nodes((ExprList){&e, 1}, is_analytic),
                         found = g_ptr_array_new();
    for (guint i = 0; i < nodes->len; i++) {
        Expr node = nodes->pdata[i], test = node->kind == EXPR_NORM ? node : switch_test(dag, node);
        if (expr_is_eigenvalue(node))
            test = expr_integer(dag, 0);
        if (test && varies(node) && (varies(test) || expr_is_zero(test)) &&
            test->signs != SIGNS_POSITIVE)
            array_push(found, test);
        for (size_t j = 0; j < node->count; j++) {
            Expr base = node->operands[j];
            if (is_singular_operand(node, j) && varies(base) && base->signs != SIGNS_POSITIVE)
                array_push(found, base);
        }
    }
    return expr_list_of(dag, found);
}

static bool none_is_zero(Calculus *calculus, ExprList constants)
{
    for (size_t i = 0; i < constants.count; i++) {
        if (!holds_given(calculus, NULL, constants.items[i], SIGNS_NONZERO))
            return false;
    }
    return true;
}

static ExprList arguments_at(Calculus *calculus, Expr e, ExprList point)
{
    return expr_substitute_all(calculus->dag, singular_arguments(calculus->dag, e),
                               calculus->parameters, point);
}

static bool has_lipschitz_gradient(Calculus *calculus, Expr e)
{
    const Quantity *gradient = quantity_derivative(
        calculus, quantity_new(calculus, (ExprList){&e, 1}, (Domain){0}), false);
    return quantity_is_locally_lipschitz(gradient) && gradient->domain.count == 0;
}

static Expr row_weight(Dag *dag, const Table *table, size_t row)
{
    return table->weights ? expr_rational(dag, table->weights + row)
                          : expr_fraction(dag, 1, table->rows);
}

static Expr singular_rows(Calculus *calculus, Expr integrand, const Law *law, ExprList point)
{
    Dag *dag = calculus->dag;
    ExprList arguments = arguments_at(calculus, integrand, point),
             used = expr_free_variables(dag, arguments);
    g_autofree size_t *columns = g_new(size_t, used.count + 1);
    g_autofree Expr *cells = g_new(Expr, used.count + 1);
    for (size_t j = 0; j < used.count; j++)
        laws_find(calculus->laws, used.items[j], columns + j);
    g_autoptr(GPtrArray) terms = g_ptr_array_new();
    LOCAL_FMPQ(cell);
    for (size_t row = 0; row < law->table->rows; row++) {
        for (size_t j = 0; j < used.count; j++) {
            table_cell(cell, law->table, row, columns[j]);
            cells[j] = expr_rational(dag, cell);
        }
        if (none_is_zero(calculus,
                         expr_substitute_all(dag, arguments, used, (ExprList){cells, used.count})))
            continue;
        Expr value =
            expr_substitute(dag, integrand, law->variables, table_row(dag, law->table, row));
        if (terms->len >= WRITTEN_LIMIT || !expr_is_valid(value))
            return expr_failed(dag);
        array_push(terms, expr_mul(dag, row_weight(dag, law->table, row),
                                   singular_part(calculus, value, point)));
    }
    return sum_of_array(dag, terms);
}

/* The integrand as it is near the point for all z >= *count, where no test changes sign any more.
 * NULL unless the tests are affine in z. */
static Expr eventual_integrand(Calculus *calculus, Expr integrand, Expr z, ExprList point,
                               slong *count)
{
    Dag *dag = calculus->dag;
    for (ExprList tests = pieces_tests(dag, integrand); tests.count > 0;
         tests = pieces_tests(dag, integrand)) {
        Expr c[2];
        if (expr_has(tests.items[0], HAS_SINGULARITY) ||
            !terms_polynomial(c, dag, tests.items[0], z, 1))
            return NULL;
        ExprList at = expr_substitute_all(dag, (ExprList){c, 2}, calculus->parameters, point);
        Signs sign = calculus_signs(calculus, at.items[1]);
        if (sign != SIGNS_POSITIVE && sign != SIGNS_NEGATIVE)
            return NULL;
        while (!holds_given(
            calculus, NULL,
            expr_add(dag, at.items[0], expr_mul(dag, at.items[1], expr_integer(dag, *count))),
            sign)) {
            if (++*count > FIRST_OUTCOMES_LIMIT)
                return NULL;
        }
        integrand = pieces_take(dag, integrand, tests.items[0], sign);
    }
    return expr_has(integrand, HAS_SWITCH | HAS_SINGULARITY) ? NULL : integrand;
}

/* E h is E(eventual) plus the sum over the first outcomes of mass (h - eventual). */
static Expr singular_outcomes(Calculus *calculus, Expr integrand, const Law *law, ExprList point)
{
    Dag *dag = calculus->dag;
    Expr z = law->variables.items[0];
    slong count = 0;
    Expr eventual = eventual_integrand(calculus, integrand, z, point, &count);
    g_autoptr(Gauge) gauge = gauge_new(calculus, NULL, GAUGE_PLAIN);
    if (!eventual || !is_integrable(gauge, eventual) ||
        !has_lipschitz_gradient(calculus, expr_expect(dag, eventual)))
        return NULL;
    g_autoptr(GPtrArray) terms = g_ptr_array_new();
    Expr last = law_support(dag, law).hi;
    for (slong k = 0;
         k < count && (!last || (expr_is_rational(last) && fmpq_cmp_si(last->value, k) >= 0));
         k++) {
        Expr outcome = expr_integer(dag, k);
        array_push(terms, expr_mul(dag, law_density(dag, law, outcome),
                                   singular_part(calculus, expr_replace(dag, integrand, z, outcome),
                                                 point)));
    }
    return !last || expr_is_rational(last) ? sum_of_array(dag, terms) : NULL;
}

static Expr singular_term(Calculus *calculus, Expr term, ExprList point)
{
    Dag *dag = calculus->dag;
    if (!expr_has(term, HAS_EXPECT))
        return none_is_zero(calculus, arguments_at(calculus, term, point)) ? expr_integer(dag, 0)
                                                                           : term;
    if (has_lipschitz_gradient(calculus, term))
        return expr_integer(dag, 0);
    if (term->kind != EXPR_EXPECT || expr_has(term->operands[0], HAS_EXPECT))
        return term;
    const Law *law = calculus_sole_law(calculus, (ExprList){term->operands, 1});
    if (law && law->kind == LAW_TABLE)
        return singular_rows(calculus, term->operands[0], law, point);
    Expr part = law && law->kind == LAW_NAMED && law->distribution->discrete
                    ? singular_outcomes(calculus, term->operands[0], law, point)
                    : NULL;
    return part ? part : term;
}

Expr singular_part(Calculus *calculus, Expr e, ExprList point)
{
    Dag *dag = calculus->dag;
    if (!expr_is_valid(e))
        return e;
    ExprParts terms = expr_terms(dag, e);
    g_autofree Expr *kept = g_new(Expr, terms.count + 1);
    for (size_t i = 0; i < terms.count; i++)
        kept[i] = singular_term(calculus, terms.items[i], point);
    return expr_sum(dag, kept, terms.weights, terms.count);
}
