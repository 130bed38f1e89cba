/* Sums whose positive part shows only when terms are taken together. */
#include "search/domination/relations.h"

#include "algebra/normal.h"
#include "expr/transform.h"
#include "proof/domination/constant.h"
#include "proof/domination/terms.h"
#include "search/inequality/minimum.h"
#include "search/inequality/prove.h"
#include "search/inequality/shape.h"
#include "search/short_numbers.h"

#include <math.h>

enum { FACTOR_WORK = 40, LEMMA_SHARE = 40 /* percent of the work */ };

/* The polynomial factor of a term, whose degree is added to `degree`. */
static Expr polynomial_part(Dag *dag, fmpq_t degree, Expr term)
{
    ExprParts factors = expr_factors(dag, term);
    Expr part = expr_rational(dag, factors.constant);
    for (size_t i = 0; i < factors.count; i++) {
        const fmpq *exponent = factors.weights + i;
        if (factors.items[i]->kind != EXPR_VARIABLE || !rational_is_integer(exponent))
            continue;
        part = expr_mul(dag, part, expr_power(dag, factors.items[i], exponent));
        fmpq_add(degree, degree, exponent);
    }
    return part;
}

void offer_gathered(CaseSearch *search, ExprList wholes, Expr sum)
{
    Dag *dag = search->dag;
    ExprList parts = expr_summands(dag, sum);
    g_auto(Groups) groups = groups_new();
    Expr marker = scope_fresh_variables(cell_scope(search->calculus.cell), sum, 1).items[0];
    for (size_t i = 0; i < parts.count; i++) {
        LOCAL_FMPQ(degree);
        Expr polynomial = polynomial_part(dag, degree, parts.items[i]);
        groups_add(&groups,
                   expr_mul(dag, expr_power(dag, marker, degree),
                            expr_div(dag, parts.items[i], polynomial)),
                   polynomial);
    }
    if (groups.keys->len == parts.count ||
        !budget_spend(search->budget, FACTOR_WORK * (int64_t)parts.count))
        return;

    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    for (size_t i = 0; i < wholes.count; i++)
        g_ptr_array_add(kept, (gpointer)wholes.items[i]);
    for (guint k = 0; k < groups.keys->len; k++) {
        Expr polynomial = groups_sum(dag, &groups, k);
        Expr rest = expr_replace(dag, groups.keys->pdata[k], marker, expr_integer(dag, 1));
        Expr gathered = expr_mul(dag, rest, algebra_factor(dag, polynomial));
        if (!has_several_terms(polynomial) ||
            !cell_has_signs(search->calculus.cell, gathered, SIGNS_NONNEGATIVE))
            continue;
        g_ptr_array_add(kept, (gpointer)expr_neg(dag, gathered));
        sum = expr_sub(dag, sum, expand_in_case(search, expr_mul(dag, rest, polynomial)));
    }
    if (kept->len > wholes.count)
        offer_identity(search, expr_list_of(dag, kept), sum);
}

/* That a leading form less some of its pure powers is >= 0. */
typedef struct {
    Expr surplus;
    const Proof *proof; /* NULL if none was found */
} Lemma;

/* The variable and exponent of a term c x^n with c > 0 and n even; else false. */
static bool is_pure_power(Dag *dag, Expr term, Expr *variable, Expr *exponent)
{
    ExprParts factors = expr_factors(dag, term);
    if (factors.count != 1 || factors.items[0]->kind != EXPR_VARIABLE ||
        term->signs != SIGNS_NONNEGATIVE || !rational_is_integer(factors.weights))
        return false;
    *variable = factors.items[0];
    *exponent = expr_rational(dag, factors.weights);
    return fmpq_sgn(factors.weights) > 0;
}

/* Whether the term is a polynomial whose degree is 1 when each x^tops[x] has degree 1. */
static bool is_leading(Dag *dag, Expr term, GHashTable *tops)
{
    ExprParts factors = expr_factors(dag, term);
    Expr degree = expr_integer(dag, 0);
    for (size_t i = 0; i < factors.count; i++) {
        Expr top = g_hash_table_lookup(tops, factors.items[i]);
        if (!top)
            return false;
        degree = expr_add(dag, degree, expr_div(dag, expr_rational(dag, factors.weights + i), top));
    }
    return expr_is_one(degree);
}

/* Sets the leading form of `sum`, and its pure powers. False if it has no term that may be < 0. */
static bool split_leading_form(Expr *form, Expr *pure, Dag *dag, Expr sum)
{
    ExprList terms = expr_summands(dag, sum);
    g_autoptr(GHashTable) tops = g_hash_table_new(NULL, NULL);
    Expr variable = NULL, exponent = NULL;
    for (size_t i = 0; i < terms.count; i++) {
        if (!is_pure_power(dag, terms.items[i], &variable, &exponent))
            continue;
        Expr top = g_hash_table_lookup(tops, variable);
        g_hash_table_insert(tops, (gpointer)variable,
                            (gpointer)(top ? constant_max(top, exponent) : exponent));
    }
    *form = *pure = expr_integer(dag, 0);
    for (size_t i = 0; i < terms.count; i++) {
        if (!is_leading(dag, terms.items[i], tops))
            continue;
        *form = expr_add(dag, *form, terms.items[i]);
        if (is_pure_power(dag, terms.items[i], &variable, &exponent))
            *pure = expr_add(dag, *pure, terms.items[i]);
    }
    return (*form)->signs & SIGNS_NEGATIVE;
}

/* A share of the pure powers that the form seems to stay above with room to spare, or NULL. */
static Expr guess_share(const CaseSearch *search, Expr form, Expr pure)
{
    Dag *dag = search->dag;
    Scope all = scope_new(search->problem->scope.model, (Region){0}, search->budget->deadline);
    Budget part = {MIN(search->budget->work, WORK_QUICK), search->budget->deadline};
    budget_spend(search->budget, part.work);
    double least = guess_minimum(&all, expr_div(dag, form, pure), &part).value;
    budget_return(search->budget, &part);
    return least > 1e-6 && isfinite(least) ? shortest_near(dag, 0.5 * least, 0.1 * least) : NULL;
}

/* The leading form is definite on all of space or not at all, so one attempt serves every case. */
static const Lemma *coercivity(CaseSearch *search, Expr form, Expr pure)
{
    Dag *dag = search->dag;
    Lemma *lemma = g_hash_table_lookup(search->lemmas, form);
    if (lemma)
        return lemma;
    lemma = DAG_NEW(dag, Lemma, 1);
    g_hash_table_insert(search->lemmas, (gpointer)form, lemma);
    Expr share = guess_share(search, form, pure);
    if (!share)
        return lemma;
    lemma->surplus = expr_sub(dag, form, expr_mul(dag, share, pure));
    Scope all = scope_new(search->problem->scope.model, (Region){0}, search->budget->deadline);
    Budget part = budget_borrow(search->budget, LEMMA_SHARE);
    lemma->proof = find_sign(&all, lemma->surplus, SIGNS_NONNEGATIVE, &part);
    budget_return(search->budget, &part);
    return lemma;
}

void offer_coercive(CaseSearch *search, ExprList wholes, Expr sum)
{
    Dag *dag = search->dag;
    guint known = search->relations->len;
    offer_identity(search, wholes, sum);
    Expr form = NULL, pure = NULL;
    if (search->relations->len > known || !split_leading_form(&form, &pure, dag, sum))
        return;
    const Lemma *lemma = coercivity(search, form, pure);
    if (!lemma->proof)
        return;
    ExprList terms =
        relation_terms(dag, wholes, expr_sub(dag, sum, lemma->surplus), expr_integer(dag, 1));
    if (check_sign(cell_scope(search->calculus.cell), relation_sum(dag, terms), SIGNS_NONNEGATIVE,
                   lemma->proof, NULL))
        offer_relation(search, terms, lemma->proof);
}
