#include "search/refutation/hunt.h"

#include "algebra/normal.h"
#include "enclose/enclose.h"
#include "expr/transform.h"
#include "search/refutation/sampler.h"

/* A question to the series engine costs this much, and this much more for each of its own units. */
enum { QUESTION_OVERHEAD = 15, SERIES_UNIT = 2 };
enum { LINEAR_DEPTH_LIMIT = 3 };

static bool is_below(const Model *model, Expr a, Expr b)
{
    return enclose_signs(model->dag, model->laws, expr_sub(model->dag, a, b)) == SIGNS_NEGATIVE;
}

/* Narrows the span by a requirement, if that is linear in `x` alone. */
static void narrow(Span *span, bool *open, const Model *model, Expr x, Expr value, Signs signs)
{
    Dag *dag = model->dag;
    if (value->variables != x->variables || value->depth > LINEAR_DEPTH_LIMIT ||
        signs == SIGNS_ZERO)
        return;
    ExprList line = algebra_coefficients(dag, value, x);
    if (line.count != 2 || !expr_is_rational(line.items[1]) ||
        expr_has(line.items[0], HAS_VARIABLE))
        return;
    Expr end = expr_neg(dag, expr_div(dag, line.items[0], line.items[1]));
    if (fmpq_sgn(line.items[1]->value) < 0)
        signs = signs_negate(signs);
    if (!(signs & SIGNS_NEGATIVE) && (!span->lo || is_below(model, span->lo, end)))
        span->lo = end;
    if (!(signs & SIGNS_POSITIVE) && (!span->hi || is_below(model, end, span->hi)))
        span->hi = end;
    *open |= expr_is_zero(end) && !(signs & SIGNS_ZERO) && signs != SIGNS_NONZERO;
}

static Span span_of(const Demand *demand, size_t index)
{
    const Model *model = ledger_model(demand->ledger);
    Dag *dag = model->dag;
    Expr x = demand->variables.items[index], one = expr_integer(dag, 1);
    bool in_ball = demand->statement->region.radius && index < model->center.count;
    Span span = {.home = in_ball ? model->center.items[index] : expr_integer(dag, 0)};
    bool open = false;
    narrow(&span, &open, model, x, x, x->signs);
    for (size_t i = 0; i < demand->domain.count; i++)
        narrow(&span, &open, model, x, demand->domain.items[i].value,
               demand->domain.items[i].signs);

    if (!open && !(span.lo && is_below(model, span.home, span.lo)) &&
        !(span.hi && is_below(model, span.hi, span.home)))
        return span;
    if (span.lo && span.hi)
        span.home = expr_mul(dag, expr_fraction(dag, 1, 2), expr_add(dag, span.lo, span.hi));
    else
        span.home = span.lo ? expr_add(dag, span.lo, one) : expr_sub(dag, span.hi, one);
    return span;
}

void hunt_init(Hunt *hunt, const Demand *demand, bool thorough, Budget budget)
{
    const Model *model = ledger_model(demand->ledger);
    size_t count = demand_base_count(demand);
    Span *spans = DAG_NEW(model->dag, Span, count);
    for (size_t i = 0; i < count; i++)
        spans[i] = span_of(demand, i);
    *hunt = (Hunt){
        .demand = demand,
        .model = model,
        .dag = model->dag,
        .count = count,
        .spans = spans,
        .thorough = thorough,
        .budget = budget,
        .seen =
            g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL),
    };
}

void hunt_clear(Hunt *hunt)
{
    g_clear_pointer(&hunt->seen, g_hash_table_unref);
    g_clear_pointer(&hunt->sampler, sampler_free);
}

bool hunt_is_over(Hunt *hunt) { return hunt->proof || !budget_spend(&hunt->budget, 1); }

void hunt_spend_on_series(Hunt *hunt, int64_t work)
{
    budget_spend(&hunt->budget, QUESTION_OVERHEAD + SERIES_UNIT * work);
}

void hunt_with_share(Hunt *hunt, void (*search)(Hunt *hunt), double share)
{
    int64_t reserve = (int64_t)((1 - share) * (double)MAX(hunt->budget.work, 0));
    hunt->budget.work -= reserve;
    search(hunt);
    hunt->budget.work = MAX(hunt->budget.work, 0) + reserve;
}

GBytes *list_key(const Expr *values, size_t count)
{
    return g_bytes_new(values, count * sizeof(Expr));
}

bool hunt_is_new(Hunt *hunt, const Expr *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!expr_is_valid(values[i]))
            return false;
    return g_hash_table_add(hunt->seen, list_key(values, count));
}

Expr *hunt_homes(const Hunt *hunt)
{
    Expr *values = DAG_NEW(hunt->dag, Expr, hunt->demand->variables.count);
    for (size_t i = 0; i < hunt->demand->variables.count; i++)
        values[i] = hunt->spans[i % hunt->count].home;
    return values;
}

Expr hunt_move(const Hunt *hunt, size_t variable, Move move)
{
    Dag *dag = hunt->dag;
    const Span *span = &hunt->spans[variable];
    if (move == MOVE_STAY)
        return span->home;
    if (move == MOVE_ASIDE)
        return span->hi
                   ? expr_mul(dag, expr_fraction(dag, 1, 2), expr_add(dag, span->home, span->hi))
                   : expr_add(dag, span->home, expr_integer(dag, 1));
    Expr end = move == MOVE_UP ? span->hi : span->lo, sign = expr_integer(dag, move);
    return end ? expr_sub(dag, end, expr_div(dag, sign, hunt->model->t))
               : expr_mul(dag, sign, hunt->model->t);
}

Expr *hunt_pattern(const Hunt *hunt, size_t axis, Move move, Move others)
{
    Expr *values = hunt_homes(hunt);
    for (size_t i = 0; i < hunt->count; i++)
        values[i] = hunt_move(hunt, i, i == axis ? move : others);
    return values;
}

Expr *hunt_copy(const Hunt *hunt, const Expr *values)
{
    Expr *copy = hunt_homes(hunt);
    for (size_t i = 0; i < hunt->count; i++)
        copy[i] = values[i];
    return copy;
}
