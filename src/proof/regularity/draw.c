#include "proof/regularity/draw.h"
#include "calculus/quantity.h"
#include "calculus/terms.h"
#include "expr/print.h"
#include "expr/transform.h"
#include "proof/domination/constant.h"
#include "proof/inequality/sign.h"

enum { SPLIT_DEPTH = 4 };

static Shaped split(Dag *dag, Expr e, unsigned depth);

/* Of a sum or a select whose terms or branches, from `first` on, share their factor. */
static Shaped split_alike(Dag *dag, Expr e, size_t first, unsigned depth)
{
    g_autofree Expr *shapes = g_memdup2(e->operands, e->count * sizeof(Expr));
    Expr factor = NULL;
    for (size_t i = first; i < e->count; i++) {
        if (expr_is_zero(e->operands[i]))
            continue;
        Shaped part = split(dag, e->operands[i], depth);
        if (factor && part.factor != factor)
            return (Shaped){e, expr_integer(dag, 1)};
        factor = part.factor;
        shapes[i] = part.shape;
    }
    return (Shaped){expr_rebuild(dag, e, shapes), factor};
}

static Shaped split(Dag *dag, Expr e, unsigned depth)
{
    Shaped result = {expr_integer(dag, 1), expr_integer(dag, 1)};
    if (e->kind == EXPR_SELECT && depth > 0 && expr_has(e, HAS_PARAMETER))
        return split_alike(dag, e, 1, depth - 1);
    if (e->kind == EXPR_SUM && depth > 0 && fmpq_is_zero(e->value))
        return split_alike(dag, e, 0, depth - 1);
    if (expr_has(e, HAS_RANDOM) && !expr_has(e, HAS_PARAMETER | HAS_SINGULARITY))
        return (Shaped){result.shape, e};
    if (e->kind != EXPR_PRODUCT || depth == 0)
        return (Shaped){e, result.factor};
    for (size_t i = 0; i < e->count; i++) {
        Expr power = expr_power(dag, e->operands[i], e->weights + i);
        Shaped part = split(dag, power, fmpq_is_one(e->weights + i) ? depth - 1 : 0);
        result = (Shaped){expr_mul(dag, result.shape, part.shape),
                          expr_mul(dag, result.factor, part.factor)};
    }
    return result;
}

Shaped draw_split(Dag *dag, Expr e) { return split(dag, e, SPLIT_DEPTH); }

const Expr *draw_sizes(Ledger *ledger, ExprList shapes, const Proof *proof)
{
    Dag *dag = ledger_dag(ledger);
    if (shapes.count == 0 || proof->hints.count != 2 * shapes.count ||
        proof->premise_count != proof->hints.count)
        return NULL;
    Scope scope = scope_new(ledger_model(ledger), (Region){0}, ledger_deadline(ledger));
    Expr *sizes = DAG_NEW(dag, Expr, shapes.count);
    for (size_t i = 0; i < shapes.count; i++) {
        const Expr *ends = proof->hints.items + 2 * i;
        if (!expr_is_rational(ends[0]) || !expr_is_rational(ends[1]) ||
            !check_sign(&scope, expr_sub(dag, shapes.items[i], ends[0]), SIGNS_NONNEGATIVE,
                        proof->premises[2 * i], NULL) ||
            !check_sign(&scope, expr_sub(dag, shapes.items[i], ends[1]), SIGNS_NONPOSITIVE,
                        proof->premises[2 * i + 1], NULL))
            return NULL;
        sizes[i] = rational_max(expr_neg(dag, ends[0]), ends[1]);
    }
    return sizes;
}

DrawParts draw_parts(Ledger *ledger, const Statement *statement)
{
    Dag *dag = ledger_dag(ledger);
    if (statement->kind != STATEMENT_BOUNDED_MOMENT &&
        statement->kind != STATEMENT_BOUNDED_VARIANCE)
        return (DrawParts){0};
    const Quantity *g = derived_sample_gradient(ledger_derived(ledger));
    g_autoptr(GPtrArray) shapes = g_ptr_array_new(), weights = g_ptr_array_new();
    for (size_t i = 0; quantity_is_global(g) && i < g->values.count; i++) {
        Expr item = g->values.items[i];
        Shaped part = draw_split(
            dag, statement->kind == STATEMENT_BOUNDED_VARIANCE ? random_part(dag, item) : item);
        if (!expr_is_valid(part.shape) || !expr_is_valid(part.factor))
            return (DrawParts){0};
        guint place;
        if (!g_ptr_array_find(shapes, part.shape, &place)) {
            place = shapes->len;
            array_push(shapes, part.shape);
            array_push(weights, expr_integer(dag, 0));
        }
        weights->pdata[place] =
            (gpointer)expr_add(dag, weights->pdata[place], expr_power_si(dag, part.factor, 2));
    }
    return (DrawParts){expr_list_of(dag, shapes), expr_list_of(dag, weights)};
}

/* The mean of a batch has at most the second moment of one draw, and its variance over the size. */
static bool check_bounded_draw(Conclusion *conclusion, Ledger *ledger, const Statement *statement,
                               const Proof *proof)
{
    const Model *model = ledger_model(ledger);
    Calculus *calculus = derived_calculus(ledger_derived(ledger));
    Dag *dag = model->dag;
    DrawParts parts = draw_parts(ledger, statement);
    const Expr *sizes = draw_sizes(ledger, parts.shapes, proof);
    if (!sizes)
        return false;
    Expr square = expr_integer(dag, 0);
    for (size_t i = 0; i < parts.shapes.count; i++)
        square = expr_add(dag, square,
                          expr_mul(dag, expr_power_si(dag, sizes[i], 2), parts.weights.items[i]));
    const Quantity *mean = quantity_of_means(
        calculus, means_of(calculus, EXPR_LIST(dag, square), (Domain){0}, "the bound"));
    if (!quantity_is_global(mean))
        return false;
    bool is_variance = statement->kind == STATEMENT_BOUNDED_VARIANCE;
    Expr bound = constant_above(
        dag,
        expr_mul(dag, expr_fraction(dag, 1, is_variance ? model->batch : 1), mean->values.items[0]),
        DIGITS_KEPT);
    if (!expr_is_rational(bound))
        return false;
    conclusion->verdict = VERDICT_PROVED;
    conclusion->reason =
        "each draw is bounded by a function of the data with a finite second moment";
    conclusion_add_constant(conclusion, dag, "C0", bound);
    conclusion_add_step(
        conclusion, dag,
        dag_printf(dag, "At every θ, the squared norm of %s is at most %s, whose mean is %s.",
                   is_variance ? "the random part of a draw" : "a draw", expr_text(dag, square),
                   expr_list_text(dag, mean->values)));
    return true;
}

const Rule rule_bounded_draw = {"bounded-draw", check_bounded_draw};
