#include "search/domination/relations.h"

#include "expr/primitive.h"
#include "expr/transform.h"
#include "proof/domination/constant.h"
#include "proof/domination/terms.h"

enum { ROUNDS = 3, TERM_LIMIT = 600, SHORT_SUM = 4, TERM_WORK = 6 };

static void learn(CaseSearch *search, ExprList terms, const Proof *premise)
{
    Lesson lesson = growth_learn(search->calculus.growth, terms);
    if (!lesson.term)
        return;
    Proof *relation = proof_new(search->dag, PROOF_RELATION, terms);
    if (premise)
        proof_set_premises(search->dag, relation, &premise, 1);
    g_ptr_array_add(search->relations, relation);
}

void offer_relation(CaseSearch *search, ExprList terms, const Proof *premise)
{
    if (!budget_spend(search->budget, TERM_WORK * (int64_t)terms.count))
        return;
    Expr *negated = DAG_NEW(search->dag, Expr, terms.count);
    for (size_t i = 0; i < terms.count; i++) {
        if (!cell_defines(search->calculus.cell, terms.items[i]))
            return;
        negated[i] = expr_neg(search->dag, terms.items[i]);
    }
    learn(search, terms, premise);
    if (!premise)
        learn(search, (ExprList){negated, terms.count}, NULL);
}

ExprList relation_terms(Dag *dag, ExprList wholes, Expr sum, Expr factor)
{
    ExprList parts = expr_summands(dag, expr_neg(dag, sum));
    Expr *terms = DAG_NEW(dag, Expr, wholes.count + parts.count);
    for (size_t i = 0; i < wholes.count + parts.count; i++)
        terms[i] = expr_mul(dag, factor,
                            i < wholes.count ? wholes.items[i] : parts.items[i - wholes.count]);
    return (ExprList){terms, wholes.count + parts.count};
}

void offer_identity(CaseSearch *search, ExprList wholes, Expr sum)
{
    offer_relation(search, relation_terms(search->dag, wholes, sum, expr_integer(search->dag, 1)),
                   NULL);
}

static bool is_function_value(Expr e) { return e->kind != EXPR_SUM && e->kind != EXPR_PRODUCT; }

/* A sigmoid is replaced by a symbol first, as the DAG would undo 1 - sigmoid(-u) at once. */
Expr expand_in_case(const CaseSearch *search, Expr e)
{
    Dag *dag = search->dag;
    g_autoptr(GPtrArray) nodes = expr_nodes((ExprList){&e, 1}, is_function_value);
    Expr *found = DAG_NEW(dag, Expr, nodes->len), *complements = DAG_NEW(dag, Expr, nodes->len);
    size_t count = 0;
    for (guint i = 0; i < nodes->len; i++) {
        Expr node = nodes->pdata[i];
        if (expr_is_application(node, PRIMITIVE(SIGMOID)) &&
            cell_has_signs(search->calculus.cell, node->operands[0], SIGNS_NONNEGATIVE))
            found[count++] = node;
    }
    ExprList symbols = scope_fresh_variables(cell_scope(search->calculus.cell), e, count);
    for (size_t i = 0; i < count; i++)
        complements[i] = expr_sub(dag, expr_integer(dag, 1), symbols.items[i]);
    e = expr_substitute(dag, e, (ExprList){found, count}, (ExprList){complements, count});
    e = expand_within(dag, e, TERM_LIMIT);
    budget_spend(search->budget, TERM_WORK * (int64_t)e->count);
    for (size_t i = 0; i < count; i++)
        complements[i] = expr_sub(dag, expr_integer(dag, 1), found[i]);
    return expr_substitute(dag, e, symbols, (ExprList){complements, count});
}

/* The sums inside the gauge that have a bound, outer ones first. */
static ExprList bounded_sums(const CaseSearch *search)
{
    ExprList parts = cell_parts(search->calculus.cell);
    g_autoptr(GPtrArray) nodes =
        expr_nodes((ExprList){parts.items + 1, parts.count - 1}, expr_is_expectation);
    Expr *sums = DAG_NEW(search->dag, Expr, nodes->len + 1);
    size_t count = 0;
    for (guint i = nodes->len; i-- > 0;) {
        Expr node = nodes->pdata[i];
        if (has_several_terms(node) && expr_has(node, HAS_VARIABLE) &&
            majorant_exists(growth_size(search->calculus.growth, node)))
            sums[count++] = node;
    }
    return (ExprList){sums, count};
}

ExprList bounded_gradient(const CaseSearch *search)
{
    const Quantity *gradient = derived_gradient(search->problem->derived);
    if (gradient->obstacle || !cell_may_average(search->calculus.cell))
        return (ExprList){0};
    Expr *components = DAG_NEW(search->dag, Expr, gradient->values.count);
    for (size_t i = 0; i < gradient->values.count; i++) {
        components[i] = cell_simplify(search->calculus.cell, gradient->values.items[i]);
        if (!majorant_exists(growth_size(search->calculus.growth, components[i])))
            return (ExprList){0};
    }
    return (ExprList){components, gradient->values.count};
}

bool is_affine_sum(Expr e)
{
    for (size_t i = 0; e->kind == EXPR_SUM && i < e->count; i++)
        if (e->operands[i]->kind != EXPR_VARIABLE && expr_has(e->operands[i], HAS_VARIABLE))
            return false;
    return has_several_terms(e);
}

/* The multiple of `part` that leaves no term of `whole` that they share with a positive weight. */
static Expr cancelling_multiple(Dag *dag, Expr whole, Expr part)
{
    ExprParts wholes = expr_terms(dag, whole), parts = expr_terms(dag, part);
    Expr multiple = expr_integer(dag, 0);
    for (size_t i = 0; i < wholes.count; i++)
        for (size_t j = 0; j < parts.count; j++)
            if (wholes.items[i] == parts.items[j])
                multiple =
                    constant_max(multiple, expr_div(dag, expr_rational(dag, wholes.weights + i),
                                                    expr_rational(dag, parts.weights + j)));
    return multiple;
}

/* lhs = c (a part of the gauge) + what is left after cancelling. */
static void by_cancelling(CaseSearch *search)
{
    Dag *dag = search->dag;
    ExprList parts = cell_parts(search->calculus.cell);
    if (parts.items[0]->kind != EXPR_SUM)
        return;
    Expr lhs = expand_in_case(search, parts.items[0]);
    for (size_t i = 1; i < parts.count; i++) {
        Expr part = expand_in_case(search, parts.items[i]);
        Expr multiple = cancelling_multiple(dag, lhs, part);
        if (expr_is_zero(multiple))
            continue;
        ExprList wholes =
            EXPR_LIST(dag, expr_mul(dag, multiple, parts.items[i]), expr_neg(dag, parts.items[0]));
        Expr left = expr_sub(dag, expr_mul(dag, multiple, part), lhs);
        offer_identity(search, wholes, left);
    }
}

static void by_terms(CaseSearch *search)
{
    ExprList sums = bounded_sums(search);
    for (size_t i = 0; i < sums.count; i++)
        offer_identity(search, (ExprList){sums.items + i, 1}, sums.items[i]);
}

static void by_gradient(CaseSearch *search)
{
    offer_combinations(search, bounded_gradient(search));
}

static void by_affine_sums(CaseSearch *search)
{
    ExprList sums = bounded_sums(search);
    Expr *affine = DAG_NEW(search->dag, Expr, sums.count + 1);
    size_t count = 0;
    for (size_t i = 0; i < sums.count; i++)
        if (is_affine_sum(sums.items[i]))
            affine[count++] = sums.items[i];
    offer_combinations(search, (ExprList){affine, count});
}

/* The product of the largest denominators among the terms of `sum`. */
static Expr common_denominator(Dag *dag, Expr sum)
{
    Expr denominator = expr_integer(dag, 1);
    for (size_t i = 0; i < sum->count; i++) {
        ExprParts factors = expr_factors(dag, expr_mul(dag, denominator, sum->operands[i]));
        for (size_t j = 0; j < factors.count; j++)
            if (fmpq_sgn(factors.weights + j) < 0)
                denominator = expr_div(dag, denominator,
                                       expr_power(dag, factors.items[j], factors.weights + j));
    }
    return denominator;
}

static void offer_multiple(CaseSearch *search, Expr whole, Expr expanded, Expr factor)
{
    Dag *dag = search->dag;
    ExprList terms = expr_summands(dag, expanded);
    Expr *products = DAG_NEW(dag, Expr, terms.count + 1);
    for (size_t i = 0; i < terms.count; i++)
        products[i] = expr_mul(dag, factor, terms.items[i]);
    offer_identity(search, EXPR_LIST(dag, expr_mul(dag, factor, whole)),
                   expand_in_case(search, expr_sum(dag, products, NULL, terms.count)));
}

static void by_expanding(CaseSearch *search)
{
    ExprList sums = bounded_sums(search);
    for (size_t i = 0; i < sums.count; i++) {
        Expr expanded = expand_in_case(search, sums.items[i]);
        offer_gathered(search, (ExprList){sums.items + i, 1}, expanded);
        offer_coercive(search, (ExprList){sums.items + i, 1}, expanded);
        Expr plain = expand_within(search->dag, sums.items[i], TERM_LIMIT);
        if (plain != expanded) /* writing sigmoids through their complements may mix signs */
            offer_identity(search, (ExprList){sums.items + i, 1}, plain);
        if (expanded->kind != EXPR_SUM)
            continue;
        Expr denominator = common_denominator(search->dag, expanded);
        if (!expr_is_one(denominator))
            offer_multiple(search, sums.items[i], expanded, denominator);
    }
}

/* A term of unknown sign is bounded through its square. */
static void by_pivots(CaseSearch *search)
{
    Dag *dag = search->dag;
    ExprList sums = bounded_sums(search);
    for (size_t i = 0; i < sums.count; i++) {
        Expr sum = sums.items[i];
        for (size_t j = 0; sum->count <= SHORT_SUM && j < sum->count; j++)
            if ((cell_signs(search->calculus.cell, sum->operands[j]) & SIGNS_NONZERO) ==
                SIGNS_NONZERO)
                offer_relation(
                    search, relation_terms(dag, (ExprList){&sum, 1}, sum, sum->operands[j]), NULL);
    }
}

const Proof *find_case(CaseSearch *search)
{
    /* Those that tend to give the smallest constants come first. */
    static void (*const sources[])(CaseSearch *) = {
        by_cancelling, by_terms,  offer_radial_gathered, by_gradient, by_affine_sums,
        offer_radial,  by_pivots, by_expanding,
    };
    const size_t count = G_N_ELEMENTS(sources);
    size_t fruitless = 0;
    for (size_t i = 0; !majorant_exists(growth_case_bound(&search->calculus)); i++) {
        if (fruitless == count || i == ROUNDS * count || !budget_spend(search->budget, 1))
            return NULL;
        guint known = search->relations->len;
        sources[i % count](search);
        fruitless = search->relations->len > known ? 0 : fruitless + 1;
    }
    Proof *proof = proof_new(search->dag, PROOF_CASE, (ExprList){0});
    proof_set_premises(search->dag, proof, (const Proof *const *)search->relations->pdata,
                       search->relations->len);
    return proof;
}
