/* The search for a proof of convexity. */
#include "algebra/normal.h"
#include "calculus/pieces.h"
#include "expr/transform.h"
#include "proof/inequality/cases.h"
#include "search/inequality/search.h"
#include "search/inequality/shape.h"

enum { BREAKPOINT_LIMIT = 32 };

static const Proof *by_composition(Search *search, const Task *task)
{
    const Proof *proof = ATTEMPT(search, task, "composition", expr_integer(search->dag, 1));
    return proof || expr_terms(search->dag, task->e).count > 1
               ? proof
               : ATTEMPT(search, task, "composition", expr_integer(search->dag, -1));
}

/* An affine form through which alone `e` depends on the variables, or NULL. */
static Expr ridge_form(Search *search, const Task *task, Expr e)
{
    Dag *dag = search->dag;
    Expr name = scope_fresh_variable(&task->scope, e);
    ExprList forms = inner_forms(dag, e), variables = variables_of(dag, e);
    for (size_t i = 0; i < forms.count + variables.count; i++) {
        Expr form = i < forms.count ? forms.items[i] : variables.items[i - forms.count];
        if (expr_depends_on_any(form, task->convex_in) &&
            expr_is_affine_in(form, task->convex_in) && search_spend(search, (int64_t)size_of(e)) &&
            !expr_depends_on_any(abstracted(dag, e, form, name), task->convex_in))
            return form;
    }
    return NULL;
}

static const Proof *by_ridge(Search *search, const Task *task)
{
    Expr form = ridge_form(search, task, task->e);
    if (!form || (form->kind == EXPR_VARIABLE && task->convex_in.count == 1))
        return NULL;
    Expr name = scope_fresh_variable(&task->scope, task->e);
    return ATTEMPT(search, task, "ridge", abstracted(search->dag, task->e, form, name), form);
}

/* Terms that are not convex alone may be so together: those of one ridge, or all smooth ones. */
static const Proof *by_groups(Search *search, const Task *task, bool joins_smooth)
{
    Dag *dag = search->dag;
    ExprList terms = expr_summands(dag, task->e);
    g_auto(Groups) groups = groups_new();
    for (size_t i = 0; i < terms.count; i++) {
        Expr term = terms.items[i];
        if (expr_is_affine_in(term, task->convex_in))
            continue;
        Expr key = joins_smooth && !expr_has(term, HAS_SWITCH) ? expr_integer(dag, 0)
                                                               : ridge_form(search, task, term);
        groups_add(&groups, key ? key : term, term);
    }
    guint count = groups.keys->len;
    if (count < 2)
        return NULL;
    Expr *parts = DAG_NEW(dag, Expr, count);
    for (guint i = 0; i < count; i++)
        parts[i] = groups_sum(dag, &groups, i);
    return attempt(search, task, "convex sum", (ExprList){parts, count});
}

static const Proof *by_ridge_groups(Search *search, const Task *task)
{
    return by_groups(search, task, false);
}

static const Proof *by_smooth_group(Search *search, const Task *task)
{
    return by_groups(search, task, true);
}

static const Proof *by_distributing(Search *search, const Task *task)
{
    ExprList terms = distributed(search->dag, task->e);
    bool is_new = expr_sum(search->dag, terms.items, NULL, terms.count) != task->e;
    return is_new && !is_polynomial(task->e) ? attempt(search, task, "convex sum", terms) : NULL;
}

static const Proof *by_hessian(Search *search, const Task *task)
{
    int64_t order = (int64_t)task->convex_in.count;
    int64_t work = order * order * (int64_t)size_of(task->e) / 2;
    return work < search->budget->work && search_spend(search, work)
               ? attempt(search, task, "hessian", NO_HINTS)
               : NULL;
}

/* A point inside the scope at which a test of a switch in `e` has a linear factor's zero. */
static Expr some_breakpoint(const Scope *scope, Expr e, Expr x)
{
    ExprList tests = pieces_tests(scope->dag, e);
    LOCAL_FMPQ(slope);
    for (size_t i = 0; i < tests.count; i++) {
        ExprParts factors = expr_factors(scope->dag, algebra_factor(scope->dag, tests.items[i]));
        for (size_t j = 0; j < factors.count; j++) {
            Expr zero = affine_offset(slope, scope->dag, x, factors.items[j]);
            if (zero && scope_signs(scope, factors.items[j]) == SIGNS_ANY)
                return zero;
        }
    }
    return NULL;
}

/* In rising order. */
static void find_breakpoints(GPtrArray *cuts, const Scope *scope, Expr e, Expr x, int depth)
{
    e = scope_resolve(scope, e);
    Expr cut = depth < BREAKPOINT_LIMIT && cuts->len < BREAKPOINT_LIMIT
                   ? some_breakpoint(scope, e, x)
                   : NULL;
    if (!cut)
        return;
    Scope left = scope_assume(scope, expr_sub(scope->dag, x, cut), SIGNS_NEGATIVE);
    Scope right = scope_assume(scope, expr_sub(scope->dag, x, cut), SIGNS_POSITIVE);
    find_breakpoints(cuts, &left, e, x, depth + 1);
    array_push(cuts, cut);
    find_breakpoints(cuts, &right, e, x, depth + 1);
}

static const Proof *by_breakpoints(Search *search, const Task *task)
{
    if (task->convex_in.count != 1 || !expr_has(task->e, HAS_SWITCH) ||
        expr_has(task->e, HAS_EXPECT) || !search_affords_algebra(search, task->e))
        return NULL;
    g_autoptr(GPtrArray) cuts = g_ptr_array_new();
    find_breakpoints(cuts, &task->scope, task->e, task->convex_in.items[0], 0);
    return attempt(search, task, "breakpoint", expr_list_of(search->dag, cuts));
}

const Proof *by_convexity_rules(Search *search, const Task *task)
{
    return IN_TURN(search, task, {by_composition, 60}, {by_ridge, 70}, {by_breakpoints, 70},
                   {by_distributing, 30}, {by_ridge_groups, 40}, {by_hessian, 80},
                   {by_smooth_group, 100});
}
