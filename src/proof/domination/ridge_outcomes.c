/* Slopes over finitely many outcomes, however the directions lie.
 *
 * Let phi' >= -C where a . theta >= 0, and phi' <= C where it is <= 0. Then phi' = y + e, where
 * |e| <= C, and y is 0 or has the strict sign of a . theta. The sum of E[y a] is within the sum of
 * E[|a| C] of the gradient of F, and by circuit.h it bounds each y times its probability. */
#include "proof/domination/ridge_sum.h"

#include "proof/domination/circuit.h"
#include "proof/domination/constant.h"
#include "proof/domination/outcomes.h"
#include "proof/domination/terms.h"

/* The directions of the unbounded terms, in rationals. Standardised data are irrational, so entry i
 * of a direction is taken as units[i], times a constant of its term, times a rational. */
typedef struct {
    RidgeSum *sum;
    Expr *units;
    GPtrArray *entries; /* row by row */
    GHashTable *seen;   /* the rows, as linear forms */
} Directions;

/* The constant of the term. It gives a unit to each parameter that has none yet. */
static Expr scale_of(Directions *directions, ExprList a)
{
    Dag *dag = directions->sum->dag;
    Expr scale = expr_integer(dag, 1);
    for (size_t pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < a.count; i++) {
            if (expr_is_zero(a.items[i]))
                continue;
            LOCAL_FMPQ(content);
            Expr constant = separate_factors(dag, a.items[i], HAS_RANDOM).without;
            constant = expr_primitive_part(dag, content, constant, false);
            if (pass == 0 && directions->units[i])
                scale = expr_div(dag, constant, directions->units[i]);
            if (pass == 1 && !directions->units[i])
                directions->units[i] = expr_div(dag, constant, scale);
        }
    }
    return scale;
}

/* A rational that is at least 1/|constant|. */
static Expr inverse_size(Dag *dag, Expr constant)
{
    return constant_above(dag, expr_power_si(dag, expr_abs(dag, constant), -1), DIGITS_KEPT);
}

/* Returns a bound on |y| at an outcome, as a multiple of the coefficient of its row; or NULL. */
static Expr add_rows(Directions *directions, const RidgeTerm *term)
{
    Dag *dag = directions->sum->dag;
    const Model *model = directions->sum->scope.model;
    ExprList a = term->direction;
    Outcomes outcomes;
    if (!expr_is_one(term->weight) ||
        !outcomes_of(&outcomes, dag, model->laws,
                     expr_list_join(dag, a, EXPR_LIST(dag, term->slope, term->offset))))
        return NULL;
    Expr scale = scale_of(directions, a);
    g_autofree Expr *plain = g_new(Expr, a.count);
    for (size_t i = 0; i < a.count; i++)
        plain[i] = expr_is_zero(a.items[i])
                       ? a.items[i]
                       : expr_div(dag, a.items[i], expr_mul(dag, scale, directions->units[i]));
    for (size_t k = 0; k < outcomes.count; k++) {
        ExprList row = outcomes_substitute(dag, &outcomes, k, (ExprList){plain, a.count});
        Expr form = expr_dot(dag, row.items, model->parameters.items, a.count);
        if (!expr_list_is_rational(row) || !expr_is_valid(form))
            return NULL;
        if (expr_is_zero(form) || !g_hash_table_add(directions->seen, (gpointer)form))
            continue;
        for (size_t i = 0; i < a.count; i++)
            g_ptr_array_add(directions->entries, (gpointer)row.items[i]);
    }
    return expr_div(dag, inverse_size(dag, scale), outcomes.least_probability);
}

/* A bound on the coefficient of any row, as a multiple of the size of the sum of E[y a]. */
static Expr coefficient_bound(const Directions *directions, size_t width)
{
    Dag *dag = directions->sum->dag;
    fmpq_mat_t rows;
    fmpq_mat_init(rows, (slong)(directions->entries->len / width), (slong)width);
    for (size_t k = 0; k < directions->entries->len; k++)
        fmpq_set(fmpq_mat_entry(rows, (slong)(k / width), (slong)(k % width)),
                 ((Expr)directions->entries->pdata[k])->value);
    LOCAL_FMPQ(square);
    if (directions->entries->len > 0)
        circuit_bound(square, rows);
    fmpq_mat_clear(rows);

    Expr stretch = expr_integer(dag, 0);
    for (size_t i = 0; i < width; i++)
        if (directions->units[i])
            stretch = constant_max(stretch, inverse_size(dag, directions->units[i]));
    return expr_mul(
        dag, stretch,
        constant_power(dag, expr_rational(dag, square), expr_fraction(dag, 1, 2), ROUND_UP));
}

/* C, or NULL. Where a . theta >= 0, r is at least the least offset. */
static Expr wrong_sign_bound(RidgeSum *sum, const RidgeTerm *term)
{
    Dag *dag = sum->dag;
    const Interval *offsets = cell_range(sum->everywhere, term->offset);
    Expr above = expr_sub(dag, sum->r, constant_from_arf(dag, offsets->lo, ROUND_DOWN));
    Expr below = expr_sub(dag, constant_from_arf(dag, offsets->hi, ROUND_UP), sum->r);
    const Expr *right = ridge_sum_solve(sum, above, expr_neg(dag, term->slope), NULL);
    const Expr *left = right ? ridge_sum_solve(sum, below, term->slope, NULL) : NULL;
    return left ? constant_max(*left, *right) : NULL;
}

bool ridge_sum_bound_by_outcomes(RidgeSum *sum)
{
    Dag *dag = sum->dag;
    size_t width = sum->terms->direction.count;
    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    Directions directions = {sum, DAG_NEW(dag, Expr, width), entries, seen};

    /* Random directions go first, to set the units. */
    for (size_t k = 0; k < 2 * sum->count; k++) {
        RidgeTerm *term = &sum->terms[k % sum->count];
        if (term->rate || (k < sum->count && !expr_has(term->square, HAS_RANDOM)))
            continue;
        term->rate = add_rows(&directions, term);
        term->base = term->rate ? wrong_sign_bound(sum, term) : NULL;
        if (!term->base)
            return false;
    }
    Expr error = expr_integer(dag, 0), bound = coefficient_bound(&directions, width);
    for (size_t j = 0; j < sum->count; j++)
        error = expr_add(dag, error, ridge_term_size(sum, &sum->terms[j], sum->terms[j].base));
    for (size_t j = 0; j < sum->count; j++) {
        RidgeTerm *term = &sum->terms[j];
        term->rate = expr_mul(dag, term->rate, bound);
        term->base = expr_add(dag, term->base, expr_mul(dag, term->rate, error));
    }
    return expr_is_valid(error) && expr_is_valid(bound);
}
