/* The hard ends of a line, where derivatives take over from boxes. */
#include "algebra/normal.h"
#include "expr/primitive.h"
#include "expr/transform.h"
#include "proof/inequality/defined.h"
#include "search/inequality/line.h"
#include "search/inequality/probe.h"
#include "search/inequality/shape.h"

#include <math.h>

enum { DERIVATIVE_LIMIT = 12, CUTS = 9, TAYLOR_CUTS = 5, NEAR_BITS = 5, FAR_BITS = 512 };

/* Whether ranges show e to have its signs from 2^bits outward. */
static bool is_tame_beyond(const Line *line, Expr e, Side side, slong bits)
{
    LOCAL_INTERVAL(tail);
    interval_set_entire(&tail);
    arf_set_si_2exp_si(side == SIDE_UPPER ? tail.lo : tail.hi, -side_inward(side), bits);
    g_autoptr(Ranger) ranger = ranger_new(&line->task->scope);
    ranger_set_box(ranger, (ExprList){&line->x, 1}, &tail);
    search_spend(line->search, 2 * evaluation_cost(&line->task->scope, e));
    return signs_within(ranger_extent(ranger, e)->signs, line->task->signs);
}

static bool is_tame(const Line *line, Expr e, Side side)
{
    return is_tame_beyond(line, e, side, NEAR_BITS) || is_tame_beyond(line, e, side, FAR_BITS);
}

bool line_end_is_hard(const Line *line, Side side)
{
    if (line->ends[side].value)
        return line_is_delicate(line, line->ends[side].value);
    return !is_tame(line, line->task->e, side);
}

static ExprList monotone_hints(const Line *line, Side from)
{
    Dag *dag = line->search->dag;
    End end = line->ends[from];
    Expr start = end.value ? expr_replace(dag, line->task->e, line->x, end.value) : NULL;
    bool by_limit =
        !start || !expr_is_valid(start) ||
        (!expr_has(start, HAS_EXPECT) && !constant_is_defined(&line->task->scope, start)) ||
        !is_admissible(&line->task->scope, line->x, end.value);
    bool strictly =
        line->task->signs == SIGNS_POSITIVE && (by_limit || line_is_delicate(line, end.value));
    int flags = (by_limit ? START_BY_LIMIT : 0) | (strictly ? START_STRICTLY : 0);
    return EXPR_LIST(dag, line->x, expr_integer(dag, from), expr_integer(dag, flags));
}

/* The hints of a promising "monotone" step, or none. A limit at infinity is tried last. */
static ExprList promising_descent(const Line *line)
{
    Side first = line->ends[SIDE_LOWER].value ? SIDE_LOWER : SIDE_UPPER;
    Expr slope = expr_derivative(line->search->dag, line->task->e, line->x);
    Signs seen = sampled_signs(line->search, &line->task->scope, slope) & SIGNS_NONZERO;
    if (seen == SIGNS_NONZERO || !expr_is_valid(slope))
        return NO_HINTS;
    ExprList hints = monotone_hints(line, !seen                    ? first
                                          : seen == SIGNS_POSITIVE ? SIDE_LOWER
                                                                   : SIDE_UPPER);
    return is_promising(line->search, line->task, "monotone", hints) ? hints : NO_HINTS;
}

const Proof *by_descent(Search *search, const Task *task)
{
    Line line = line_of(search, task);
    ExprList hints = search->derivatives < DERIVATIVE_LIMIT ? promising_descent(&line) : NO_HINTS;
    search->derivatives++;
    const Proof *proof = hints.count ? attempt(search, task, "monotone", hints) : NULL;
    search->derivatives--;
    return proof;
}

/* The k-th of the points that approach an end. */
static Expr cut_towards(const Line *line, Side side, int k)
{
    static const int octaves[CUTS] = {0, 1, 2, 4, 6, 10, 20, 50, 160};
    const Scope *scope = &line->task->scope;
    End end = line->ends[side], other = line->ends[!side];
    double far = other.value ? approximate(scope, other.value) : 0;
    if (!end.value) {
        double reach = exp2(octaves[k] + ceil(log2(fmax(-side_inward(side) * far, 0) + 1)));
        return expr_from_double(scope->dag, -side_inward(side) * reach);
    }
    double width = other.value ? fabs(far - approximate(scope, end.value)) : 2;
    double step = exp2(floor(log2(fmin(width, 2))) - 1 - octaves[k]) * side_inward(side);
    return expr_add(scope->dag, end.value, expr_from_double(scope->dag, step));
}

/* e with its products multiplied out, if ranges then settle the tail; else NULL. */
static Expr tamer_form(const Line *line, Side side)
{
    ExprList terms = distributed(line->search->dag, line->task->e);
    Expr sum = expr_sum(line->search->dag, terms.items, NULL, terms.count);
    return sum != line->task->e && is_tame(line, sum, side) ? sum : NULL;
}

static const Proof *by_small_cover(Search *search, const Task *task)
{
    const Proof *proof = by_range(search, task);
    return proof ? proof : by_cover(search, task);
}

/* Differentiates for as long as the result vanishes at this end; ranges or boxes settle the last.
 */
static const Proof *by_vanishing_derivatives(Search *search, const Task *task, Side side,
                                             Tactic *next)
{
    const Proof *proof = by_range(search, task);
    if (proof || variables_of(search->dag, task->e).count != 1)
        return proof;
    Line line = line_of(search, task);
    if (!line_is_delicate(&line, line.ends[side].value))
        return by_cover(search, task);
    search->derivatives++;
    if (search->derivatives <= DERIVATIVE_LIMIT)
        proof = attempt_then(search, task, "monotone", monotone_hints(&line, side), next);
    search->derivatives--;
    return proof;
}

static const Proof *from_lower_zero(Search *search, const Task *task)
{
    return by_vanishing_derivatives(search, task, SIDE_LOWER, from_lower_zero);
}

static const Proof *from_upper_zero(Search *search, const Task *task)
{
    return by_vanishing_derivatives(search, task, SIDE_UPPER, from_upper_zero);
}

/* The innermost error function of a variable in `e`, or NULL. */
static Expr error_function_in(Expr e)
{
    g_autoptr(GPtrArray) nodes = outer_nodes(e);
    for (guint i = 0; i < nodes->len; i++) {
        if (expr_is_application(nodes->pdata[i], PRIMITIVE(ERF)) &&
            expr_has(nodes->pdata[i], HAS_VARIABLE))
            return nodes->pdata[i];
    }
    return NULL;
}

/* Far out each erf is 1 or -1 and a remainder that decays, and then the growing terms cancel. */
static const Proof *by_saturating(Search *search, const Task *task)
{
    Expr node = error_function_in(task->e);
    if (node)
        return attempt_then(search, task, "saturation", EXPR_LIST(search->dag, node),
                            by_saturating);
    return search_affords_algebra(search, task->e)
               ? attempt_then(search, task, "expand", NO_HINTS, by_range)
               : NULL;
}

/* Next to the hard end of the line, ranges or Taylor's theorem settle the piece. */
static const Proof *by_plain_piece(const Line *line, Side side, const Task *piece, Expr tamer)
{
    Search *search = line->search;
    if (line->ends[side].value)
        return on_share(search, piece, side == SIDE_LOWER ? from_lower_zero : from_upper_zero, 25);
    return tamer ? attempt_then(search, piece, "rewrite", EXPR_LIST(search->dag, tamer), by_range)
                 : by_saturating(search, piece);
}

/* Cuts off a piece at the hard end, so that the rest has no hard end there. `deeply`, the first
 * piece on which e is monotone goes to the whole prover. */
static const Proof *by_cutting_off(const Line *line, Side side, bool deeply)
{
    Search *search = line->search;
    Dag *dag = search->dag;
    End end = line->ends[side];
    Expr tamer = end.value || deeply ? NULL : tamer_form(line, side);
    if (!deeply && !(end.value ? expr_is_valid(expr_replace(dag, line->task->e, line->x, end.value))
                               : tamer || error_function_in(line->task->e)))
        return NULL;
    Signs outer = side == SIDE_UPPER ? SIGNS_NONNEGATIVE : SIGNS_NONPOSITIVE;
    for (int k = 0; k < (deeply || !end.value ? CUTS : TAYLOR_CUTS) && !search_is_spent(search);
         k++) {
        Expr cut = cut_towards(line, side, k);
        if (!expr_is_valid(cut) || !line_has_inside(line, cut))
            continue;
        Task piece = *line->task;
        piece.scope = scope_assume(&piece.scope, expr_sub(dag, line->x, cut), outer);
        const Proof *proof =
            deeply ? by_range(search, &piece) : by_plain_piece(line, side, &piece, tamer);
        Line near = line_of(search, &piece);
        bool descends = !proof && deeply && promising_descent(&near).count;
        proof = descends ? by_descent(search, &piece) : proof;
        if (remember(search, &piece, proof))
            return line_cut(line, cut, outer, signs_negate(outer),
                            line_end_is_hard(line, !side) ? prove : by_small_cover);
        if (descends)
            break;
    }
    return NULL;
}

/* A function that differentiation turns into a simpler kind. */
static bool is_integral_like(Expr e)
{
    return e->kind == EXPR_APPLY && expr_has(e, HAS_VARIABLE) &&
           (e->primitive == PRIMITIVE(LOG) || e->primitive == PRIMITIVE(SOFTPLUS) ||
            e->primitive == PRIMITIVE(ATAN) || e->primitive == PRIMITIVE(ERF));
}

/* For e = a h + b with such an h: a (h + b/a), so that one derivative removes h. It is e itself if
 * a is constant, and NULL if there is no such h. */
static Expr with_integral_isolated(const Line *line)
{
    Dag *dag = line->search->dag;
    g_autoptr(GPtrArray) nodes = outer_nodes(line->task->e);
    for (guint i = nodes->len; i-- > 0;) {
        Expr h = nodes->pdata[i];
        if (!is_integral_like(h) || !search_affords_algebra(line->search, line->task->e))
            continue;
        ExprList parts = algebra_coefficients(dag, line->task->e, h);
        if (parts.count != 2)
            continue;
        Expr a = parts.items[1];
        return expr_has(a, HAS_VARIABLE)
                   ? expr_mul(dag, a, expr_add(dag, h, expr_div(dag, parts.items[0], a)))
                   : line->task->e;
    }
    return NULL;
}

/* Removes what would keep a chain of derivatives from ending: common factors and denominators. */
static const Proof *by_normalising(Search *search, const Task *task)
{
    Line line = line_of(search, task);
    Expr isolated = with_integral_isolated(&line);
    if (!isolated)
        return by_factoring(search, task);
    if (isolated == task->e)
        return NULL;
    for (Side side = SIDE_LOWER; side <= SIDE_UPPER; side++) {
        End end = line.ends[side];
        if (end.value && !end.open && line_is_delicate(&line, end.value))
            return line_cut(&line, end.value, SIGNS_ZERO, signs_of(side_inward(side)), prove);
    }
    return attempt_then(search, task, "rewrite", EXPR_LIST(search->dag, isolated), by_factors);
}

const Proof *by_hard_end(const Line *line, Side side)
{
    Search *search = line->search;
    const Task *task = line->task;
    bool has_end = line->ends[SIDE_LOWER].value || line->ends[SIDE_UPPER].value;
    const Proof *proof = NULL;
    if (line->ends[side].value)
        proof = on_share(search, task, side == SIDE_LOWER ? from_lower_zero : from_upper_zero, 20);
    proof = proof ? proof : by_cutting_off(line, side, false);
    proof = proof ? proof : on_share(search, task, by_normalising, 60);
    proof = proof || !has_end ? proof : on_share(search, task, by_descent, 70);
    return proof ? proof : by_cutting_off(line, side, true);
}
