#include "proof/table/clipping.h"

#include "algebra/normal.h"
#include "calculus/pieces.h"
#include "enclose/enclose.h"
#include "expr/transform.h"

enum { PRECISION = 128, NORMS_TRIED = 4, SWITCHES_LIMIT = 4 };

typedef struct {
    Dag *dag;
    Expr length; /* a symbol that stands for the norm */
    Expr square; /* the sum of the squares of its items */
} Clipping;

static void enclose_along(Interval *range, const Clipping *c, Expr e, const Interval *lengths)
{
    g_autoptr(Encloser) encloser =
        encloser_new(c->dag, (Laws){0}, EXPR_LIST(c->dag, c->length), EXPR_LIST(c->dag, e));
    if (encloser_run(encloser, range, lengths, PRECISION) == REGULARITY_NOWHERE)
        interval_set_entire(range);
}

static bool has_only_length(const Clipping *c, Expr e)
{
    ExprList variables = expr_free_variables(c->dag, (ExprList){&e, 1});
    return expr_is_valid(e) && !expr_has(e, HAS_EXPECT) &&
           variables.count == (expr_list_contains(variables, c->length) ? 1 : 0);
}

/* If e = r(n) square for a rational function r, then e = r(n) n^2, or 0 if it is defined at n = 0.
 * Interval arithmetic bounds that near 0 as it stands, and far out as a function of 1 / n. */
static void bound_piece(arf_t hi, const Clipping *c, Expr e, const Interval *lengths)
{
    Dag *dag = c->dag;
    Expr n = c->length, ratio = algebra_factor(dag, expr_div(dag, e, c->square));
    arf_pos_inf(hi);
    if (!has_only_length(c, ratio))
        return;
    Expr value = expr_mul(dag, ratio, expr_mul(dag, n, n));
    Expr turned = algebra_factor(dag, expr_replace(dag, value, n, expr_power_si(dag, n, -1)));
    LOCAL_INTERVAL(range);
    LOCAL_INTERVAL(inverses);
    enclose_along(&range, c, value, lengths);
    arf_set(hi, range.hi);
    if (interval_pow(&inverses, lengths, &(fmpq){-1, 1}, PRECISION) == REGULARITY_NOWHERE)
        return;
    if (arf_sgn(inverses.lo) < 0)
        arf_zero(inverses.lo);
    enclose_along(&range, c, turned, &inverses);
    arf_min(hi, hi, range.hi);
}

/* Whether `test` has the sign of slope (n - root) wherever it is defined: it, or n times it, is
 * that line. */
static bool as_line(Expr *root, int *slope, const Clipping *c, Expr test)
{
    Dag *dag = c->dag;
    ExprList line = algebra_coefficients(dag, test, c->length);
    if (line.count != 2 && expr_has(test, HAS_SINGULARITY))
        line = algebra_coefficients(dag, algebra_expand(dag, expr_mul(dag, test, c->length)),
                                    c->length);
    if (line.count != 2 || !expr_list_is_rational(line) || expr_is_zero(line.items[1]))
        return false;
    *root = expr_neg(dag, expr_div(dag, line.items[0], line.items[1]));
    *slope = fmpq_sgn(line.items[1]->value);
    return expr_is_rational(*root);
}

/* Those of the lengths that are below, at or above the root, as `side` is -1, 0 or 1. */
static bool narrow_to_side(Interval *part, const Interval *lengths, Expr root, int side)
{
    interval_set_fmpq(part, root->value, PRECISION);
    if (side < 0 ? arf_cmp(part->hi, lengths->lo) <= 0
                 : side > 0 && arf_cmp(part->lo, lengths->hi) >= 0)
        return false;
    if (side < 0)
        arf_neg_inf(part->lo);
    if (side > 0)
        arf_pos_inf(part->hi);
    return interval_intersect(part, part, lengths);
}

/* Raises `hi` to a bound on `e` at these lengths. */
static void bound_by_cases(arf_t hi, const Clipping *c, Expr e, const Interval *lengths, int depth)
{
    ExprList tests = pieces_tests(c->dag, e);
    for (size_t i = 0; i < tests.count && depth < SWITCHES_LIMIT; i++) {
        Expr test = tests.items[i], root = NULL;
        int slope = 0;
        if (!has_only_length(c, test) || !as_line(&root, &slope, c, test))
            continue;
        LOCAL_INTERVAL(part);
        for (int side = -1; side <= 1 && arf_is_finite(hi); side++) {
            if (narrow_to_side(&part, lengths, root, side))
                bound_by_cases(hi, c, pieces_take(c->dag, e, test, signs_of(side * slope)), &part,
                               depth + 1);
        }
        return;
    }
    LOCAL_ARF(bound);
    bound_piece(bound, c, e, lengths);
    arf_max(hi, hi, bound);
}

void bound_clipped_square(arf_t hi, Dag *dag, ExprList vector)
{
    g_autoptr(GPtrArray) nodes = expr_nodes(vector, expr_is_expectation);
    LOCAL_INTERVAL(lengths);
    arf_pos_inf(lengths.hi);
    arf_pos_inf(hi);
    for (guint i = nodes->len, tried = 0; i-- > 0 && tried < NORMS_TRIED && !arf_is_finite(hi);) {
        Expr norm = nodes->pdata[i];
        if (norm->kind != EXPR_NORM || !expr_has(norm, HAS_PARAMETER))
            continue;
        tried++;
        Clipping c = {dag, expr_variable(dag, ROLE_SYMBOL, 0, "(length)", SIGNS_NONNEGATIVE),
                      expr_dot(dag, norm->operands, norm->operands, norm->count)};
        ExprList items =
            expr_substitute_all(dag, vector, (ExprList){&norm, 1}, (ExprList){&c.length, 1});
        arf_zero(hi);
        bound_by_cases(hi, &c, expr_dot(dag, items.items, items.items, items.count), &lengths, 0);
    }
}
