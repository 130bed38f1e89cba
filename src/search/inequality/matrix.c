/* Bounds on eigenvalues and spectral norms. */
#include "search/inequality/search.h"
#include "search/inequality/shape.h"

enum { MINORS_ORDER_LIMIT = 3, ENTRYWISE_ORDER_LIMIT = 12 };

/* The tactics that suit a quadratic form with variable coefficients. */
static const Proof *by_form(Search *search, const Task *task)
{
    return IN_TURN(search, task, {by_range, 100}, {by_squares, 60}, {by_samples, 70},
                   {by_relaxing_greedily, 50}, {by_relaxing, 90}, {by_factoring, 50});
}

static const Proof *by_quadratic_form(Search *search, const Task *task)
{
    if (task->signs == SIGNS_POSITIVE)
        return by_margin(search, task);
    Proof step = {.rule = "form", .hints = EXPR_LIST(search->dag, eigenvalue_in(task->e))};
    if (!search_spend(search, 4 * (int64_t)step.hints.items[0]->count))
        return NULL;
    g_autoptr(GArray) forms = step_premises(task, &step, NULL);
    for (guint i = 0; forms && i < forms->len; i++) {
        const Task *form = &g_array_index(forms, Task, i);
        if (!remember(search, form, by_form(search, form)))
            return NULL;
    }
    return attempt(search, task, step.rule, step.hints);
}

static const Proof *by_diagonal_entry(Search *search, const Task *task)
{
    Dag *dag = search->dag;
    Expr node = eigenvalue_in(task->e);
    size_t order = node->index;
    const Proof *proof = NULL;
    for (size_t k = 0; k <= order && order <= ENTRYWISE_ORDER_LIMIT && !proof; k++) {
        Expr *hints = DAG_NEW(dag, Expr, order + 1);
        hints[0] = node;
        for (size_t i = 0; i < order; i++)
            hints[i + 1] = expr_integer(dag, i == k || k == order);
        proof = attempt(search, task, "rayleigh", (ExprList){hints, order + 1});
    }
    return proof;
}

static const Proof *by_boxes(Search *search, const Task *task)
{
    return IN_TURN(search, task, {by_inner_form, 50}, {by_cover, 100});
}

static const Proof *by_formula(Search *search, const Task *task)
{
    ExprList hints = EXPR_LIST(search->dag, eigenvalue_in(task->e));
    return attempt_then(search, task, "order two", hints, by_boxes);
}

static const Proof *by_minors(Search *search, const Task *task)
{
    Expr node = eigenvalue_in(task->e);
    return node->index <= MINORS_ORDER_LIMIT ? ATTEMPT(search, task, "minors", node) : NULL;
}

static const Proof *by_discs(Search *search, const Task *task)
{
    Expr node = eigenvalue_in(task->e);
    return node->index <= ENTRYWISE_ORDER_LIMIT ? ATTEMPT(search, task, "discs", node) : NULL;
}

const Proof *by_eigenvalues(Search *search, const Task *task)
{
    if (!eigenvalue_in(task->e))
        return NULL;
    static const Turn turns[] = {
        {by_diagonal_entry, 50}, {by_probabilities, 80}, {by_maximum, 70}, {by_discs, 15},
        {by_quadratic_form, 80}, {by_formula, 50},       {by_minors, 70},
    };
    const Proof *proof = NULL;
    for (size_t i = 0; !proof && i < G_N_ELEMENTS(turns); i++)
        proof = take_turn(search, task, turns[i].tactic, turns[i].percent);
    return proof || search->no_covers ? proof
                                      : ATTEMPT(search, task, "order two", eigenvalue_in(task->e));
}
