/* Continuity across a switch: the pieces are regular up to it, and agree on it.
 *
 * A piece may have terms with a pole on the seam, if they vanish there like a positive power k of
 * its value: such a term is homogeneous of degree k in Hölder functions, so Hölder with min(k, 1)
 * times their exponent. A continuous selection among Hölder pieces is Hölder. */
#include "algebra/normal.h"
#include "calculus/order.h"
#include "calculus/pieces.h"
#include "calculus/requirement.h"
#include "calculus/seam_lemmas.h"
#include "calculus/zeros.h"
#include "expr/primitive.h"
#include "expr/transform.h"

enum { ORDER_DEPTH = 6, MERGE_NODES_LIMIT = 200 };

typedef struct {
    Analyst *analyst;
    Expr seam;
    Signs side;
    Smoothness parts; /* joins those of the functions that the term is built from */
} Vanishing;

/* k if |e| is a constant times |seam|^k; else NULL. */
static Expr exact_order(Dag *dag, Expr e, Expr seam)
{
    LOCAL_FMPQ(content);
    e = without_abs(dag, e);
    if (e == seam)
        return expr_integer(dag, 1);
    bool is_square = e == expr_primitive_part(dag, content, expr_power_si(dag, seam, 2), false);
    return is_square && expr_is_valid(e) ? expr_integer(dag, 2) : NULL;
}

static Expr order_of(Vanishing *vanishing, Expr e, unsigned depth);

static Expr order_of_power(Vanishing *vanishing, Expr base, const fmpq_t exponent, unsigned depth)
{
    Dag *dag = vanishing->analyst->calculus->dag;
    Expr order = exact_order(dag, base, vanishing->seam);
    ulong count;
    if (!order && !is_natural(&count, exponent, UINT32_MAX))
        return order_of(vanishing, expr_power(dag, base, exponent), 0);
    order = order ? order : order_of(vanishing, base, depth);
    return order ? expr_scale(dag, exponent, order) : NULL;
}

/* A rational k with |e| <= C |seam|^k near the seam; or NULL. */
static Expr order_of(Vanishing *vanishing, Expr e, unsigned depth)
{
    Calculus *calculus = vanishing->analyst->calculus;
    Dag *dag = calculus->dag;
    Expr order = exact_order(dag, e, vanishing->seam);
    if (order)
        return order;
    if (expr_is_application(e, PRIMITIVE(LOG)) && exact_order(dag, e->operands[0], vanishing->seam))
        return expr_fraction(dag, -1, LOG_ROOT);
    order = order_within(calculus, e, vanishing->seam);
    if (order || depth == 0 || (e->kind != EXPR_SUM && e->kind != EXPR_PRODUCT)) {
        Smoothness own =
            smoothness_in_branch(vanishing->analyst, e, vanishing->seam, vanishing->side);
        vanishing->parts = smoothness_join(dag, vanishing->parts, own);
        if (smoothness_seam(own, vanishing->seam) || own.value != e)
            return NULL;
        return order ? rational_min(order, expr_integer(dag, 1)) : expr_integer(dag, 0);
    }
    order = e->kind == EXPR_PRODUCT || !fmpq_is_zero(e->value) ? expr_integer(dag, 0) : NULL;
    for (size_t i = 0; i < e->count; i++) {
        Expr part = e->kind == EXPR_SUM
                        ? order_of(vanishing, e->operands[i], depth - 1)
                        : order_of_power(vanishing, e->operands[i], e->weights + i, depth - 1);
        if (!part || !expr_is_rational(part))
            return NULL;
        order = e->kind == EXPR_PRODUCT ? expr_add(dag, order, part)
                : order                 ? rational_min(order, part)
                                        : part;
    }
    return expr_is_rational(order) ? order : NULL;
}

typedef struct {
    Smoothness smoothness; /* without the seam */
    Expr edge;             /* its value on the seam; NULL if it has no limit there */
    bool bounded;
} Side;

/* With `is_whole` the term is the expression under analysis, so only its parts may be asked about.
 */
static Side side_of_term(Analyst *analyst, Expr term, Expr seam, Signs sign, bool is_whole)
{
    Dag *dag = analyst->calculus->dag;
    if (!is_whole) {
        Smoothness own = smoothness_in_branch(analyst, term, seam, sign);
        if (!smoothness_seam(own, seam))
            return (Side){own, own.value, true};
    }
    Vanishing vanishing = {analyst, seam, sign, smoothness_plain(dag, term)};
    Expr order = term->kind == EXPR_PRODUCT ? order_of(&vanishing, term, ORDER_DEPTH) : NULL;
    if (!order || order->signs != SIGNS_POSITIVE)
        return (Side){vanishing.parts, NULL, order && expr_is_zero(order)};
    Expr inner = rational_min(vanishing.parts.holder, smoothness_of(analyst, seam).holder);
    vanishing.parts.holder = expr_mul(dag, inner, rational_min(order, expr_integer(dag, 1)));
    return (Side){vanishing.parts, expr_integer(dag, 0), true};
}

static Side side_of(Analyst *analyst, Expr piece, Expr seam, Signs sign, bool is_whole)
{
    Dag *dag = analyst->calculus->dag;
    if (piece->kind != EXPR_SUM)
        return side_of_term(analyst, piece, seam, sign, is_whole);
    if (!is_whole) {
        Smoothness own = smoothness_in_branch(analyst, piece, seam, sign);
        if (!smoothness_seam(own, seam))
            return (Side){own, own.value, true};
    }
    Expr constant = expr_rational(dag, piece->value), value = constant;
    Side sum = {smoothness_plain(dag, piece), constant, true};
    for (size_t i = 0; i < piece->count && sum.bounded; i++) {
        Side term = side_of_term(analyst, piece->operands[i], seam, sign, false);
        sum.smoothness = smoothness_join(dag, sum.smoothness, term.smoothness);
        value = expr_add(dag, value, expr_scale(dag, piece->weights + i, term.smoothness.value));
        sum.edge = sum.edge && term.edge
                       ? expr_add(dag, sum.edge, expr_scale(dag, piece->weights + i, term.edge))
                       : NULL;
        sum.bounded = term.bounded;
    }
    sum.smoothness.value = value;
    return sum;
}

static bool agree(Calculus *calculus, Expr a, Expr b, Expr seam)
{
    return a && b && expr_is_valid(a) && expr_is_valid(b) &&
           pieces_vanishes_on(calculus, NULL, expr_sub(calculus->dag, a, b), seam);
}

/* One formula for both sides, if they are the same function; else NULL. */
static Expr merged(Dag *dag, Side below, Side above)
{
    Expr a = below.smoothness.value, b = above.smoothness.value;
    if (a != below.edge || b != above.edge || expr_has(a, HAS_SINGULARITY) ||
        expr_has(b, HAS_SINGULARITY))
        return NULL;
    if (a != b && !(is_small(a, MERGE_NODES_LIMIT) && is_small(b, MERGE_NODES_LIMIT) &&
                    algebra_equal(dag, a, b)))
        return NULL;
    return size_of(a) < size_of(b) ? a : b;
}

/* Whether the expression has the value `edge` on the seam. */
static bool takes_edge(Analyst *analyst, Expr e, Expr edge, Expr seam)
{
    Expr on_seam = pieces_take(analyst->calculus->dag, e, seam, SIGNS_ZERO);
    if (on_seam == e || !expr_is_valid(on_seam))
        return false;
    Smoothness own = smoothness_in_branch(analyst, on_seam, seam, SIGNS_ZERO);
    return own.value == on_seam && !smoothness_seam(own, seam) &&
           agree(analyst->calculus, on_seam, edge, seam);
}

bool close_by_pieces(Smoothness *result, Analyst *analyst, Expr e, Expr seam)
{
    Calculus *calculus = analyst->calculus;
    Dag *dag = calculus->dag;
    /* The two sides of a seam from inside a branch need not cover the points outside that. */
    if (domain_lost(calculus, analyst->known, e, seam).count > 0)
        return false;
    Signs signs[] = {seam->signs & SIGNS_NEGATIVE ? SIGNS_NEGATIVE : SIGNS_POSITIVE,
                     seam->signs & SIGNS_POSITIVE ? SIGNS_POSITIVE : SIGNS_NEGATIVE};
    Side sides[2];
    bool is_unchanged = true;
    for (size_t i = 0; i < 2; i++) {
        Expr piece = pieces_take(dag, e, seam, signs[i]);
        sides[i] = side_of(analyst, piece, seam, signs[i], piece == e);
        if (!sides[i].bounded || !expr_is_valid(piece))
            return false;
        is_unchanged = is_unchanged && sides[i].smoothness.value == piece;
    }
    Smoothness test = smoothness_of(analyst, seam),
               joint = smoothness_join(dag, sides[0].smoothness, sides[1].smoothness);
    test.holder = joint.holder;
    joint = smoothness_join(dag, joint, test);
    Expr edge = sides[1].edge;
    bool has_limit = agree(calculus, sides[0].edge, edge, seam);
    bool is_right = has_limit && takes_edge(analyst, e, edge, seam);
    if (is_right || (has_limit && analyst->mode == ANALYSIS_MENDING && is_thin(calculus, seam))) {
        Expr one_formula = merged(dag, sides[0], sides[1]);
        joint.smooth = false;
        joint.value = is_right && is_unchanged ? e
                                               : expr_select(dag, seam, sides[0].smoothness.value,
                                                             edge, sides[1].smoothness.value);
        *result = one_formula ? smoothness_of(analyst, one_formula) : joint;
        return true;
    }
    /* It is bounded near the seam, at the points where it is defined. */
    Expr on_seam = pieces_take(dag, e, seam, SIGNS_ZERO);
    if (on_seam == e || !expr_has(on_seam, HAS_SINGULARITY)) {
        joint = smoothness_join(dag, smoothness_without_seam(dag, *result, seam), joint);
        *result = smoothness_with_seam(dag, joint, (Seam){seam, false});
    }
    return false;
}
