#include "search/inequality/bound.h"

#include "base/decimal.h"
#include "search/inequality/cover.h"
#include "search/inequality/shape.h"

enum { LINE_WORK = 4000, BOX_WORK = 300000, QUADRATURE_WORK = 900000, FEW_VARIABLES = 3 };

Task ratio_task(const Ratio *ratio, Expr value)
{
    Dag *dag = ratio->scope.dag;
    return task_sign(&ratio->scope, expr_sub(dag, ratio->e, expr_mul(dag, value, ratio->weight)),
                     ratio->signs);
}

bool is_reportable(const Ratio *ratio, Expr value)
{
    LOCAL_DECIMAL(decimal);
    return !(ratio->weight->signs & SIGNS_NEGATIVE) ||
           (expr_is_rational(value) && decimal_set_exact(&decimal, value->value));
}

/* The way that suits the region. Coercion is slow to fail, and is not tried for an upper bound. */
static Bound bound_by_region(Search *search, const Ratio *ratio, Expr target, bool is_tame)
{
    const Scope *scope = &ratio->scope;
    if (is_bounded_in(scope, variables_of(search->dag, ratio->e)))
        return bound_by_maximum(search, scope, ratio->e, target);
    Bound bound = bound_on_simplex(search, scope, ratio->e, target);
    if (!bound.proof && is_tame)
        bound = bound_by_ball_and_outside(search, scope, ratio->e, target);
    if (!bound.proof)
        bound = bound_by_cover(search, scope, ratio->e, target);
    return bound.proof || is_tame || ratio->limit
               ? bound
               : bound_by_ball_and_outside(search, scope, ratio->e, target);
}

/* For a statement's best constant they get work of their own, where they are likely to converge. */
Bound bound_by_boxes(Search *search, const Ratio *ratio, Expr target)
{
    Task aim = ratio_task(ratio, target);
    ExprList variables = variables_of(search->dag, ratio->e);
    bool is_tame = suits_cover(search, variables) && has_tame_tails(search, &aim, variables);
    bool is_dear = has_quadrature(&ratio->scope, ratio->e);
    bool may_converge =
        is_dear ? variables.count == 1 : is_tame && variables.count <= FEW_VARIABLES;
    if (search->is_polishing && search->depth == 0 && may_converge) {
        GRANT(search, MAX(search->budget->work, is_dear ? QUADRATURE_WORK : BOX_WORK));
        return bound_by_region(search, ratio, target, is_tame);
    }
    RESERVE(search, search_share(search, 65));
    return bound_by_region(search, ratio, target, is_tame);
}

/* A bound in one variable gets LINE_WORK at least, while the search has credit. */
static int64_t loan_for(const Search *search, const Memo *memo, const Scope *scope, Expr e)
{
    bool is_due = search->budget->work < LINE_WORK && memo->failed_with < LINE_WORK &&
                  search->credit > 0 && !expr_has(e, HAS_EXPECT) && sole_argument(scope, e);
    return is_due ? LINE_WORK - search->budget->work : 0;
}

static void improve_bound(Memo *memo, Search *search, const Scope *scope, Expr e, double tolerance)
{
    int64_t loan = loan_for(search, memo, scope, e), work = search->budget->work + loan;
    if (work / RETRY_RATIO < memo->failed_with)
        return;
    memo->failed_with = INT64_MAX;
    search->budget->work = work;
    Ratio ratio = {*scope, e, expr_integer(search->dag, 1), SIGNS_NONNEGATIVE, NULL};
    Bound bound = prove_ratio(search, &ratio, tolerance);
    if (!memo->bound.proof ||
        (bound.proof && fmpq_cmp(bound.value->value, memo->bound.value->value) > 0))
        memo->bound = bound;
    memo->failed_with = work;
    memo->is_sharp = bound.proof && search->budget->work > work / 2;
    if (loan) {
        search->credit -= work - search->budget->work;
        search->budget->work = work - loan;
    }
}

Bound prove_bound(Search *search, const Scope *scope, Expr e, Side side, double tolerance)
{
    Dag *dag = search->dag;
    e = side == SIDE_LOWER ? e : expr_neg(dag, e);
    if (!expr_is_valid(e) || expr_has(e, HAS_PENDING))
        return (Bound){0};
    Memo *memo = search_memo(search, &(Task){*scope, e, .signs = SIGNS_ANY});
    if (!memo->is_sharp)
        improve_bound(memo, search, scope, e, tolerance);
    Bound bound = memo->bound;
    if (bound.proof && side == SIDE_UPPER)
        bound.value = expr_neg(dag, bound.value);
    return bound.proof ? bound : (Bound){0};
}

Expr least_on_share(Search *search, const Scope *scope, Expr e, double tolerance, int percent)
{
    RESERVE(search, search_share(search, percent));
    return prove_bound(search, scope, e, SIDE_LOWER, tolerance).value;
}

Bound find_bound(const Scope *scope, Expr e, Side side, double tolerance, Budget *budget)
{
    g_auto(Search) search = search_new(scope->dag, budget);
    *scope->work = 0;
    return prove_bound(&search, scope, e, side, tolerance);
}
