#include "search/regularity/places.h"
#include "calculus/kink.h"
#include "calculus/pieces.h"
#include "expr/transform.h"

#include "search/refutation/solve.h"

#include <string.h>

enum { AXES_LIMIT = 3, PIECES_LIMIT = 16, GENERIC_PLACES = 4, BISECTIONS = 12 };

ExprList unit_vector(Dag *dag, size_t count, size_t i, slong sign)
{
    Expr *items = DAG_NEW(dag, Expr, count);
    for (size_t j = 0; j < count; j++)
        items[j] = expr_integer(dag, j == i ? sign : 0);
    return (ExprList){items, count};
}

static void add_place(GArray *places, ExprList place)
{
    for (guint i = 0; i < places->len; i++) {
        if (memcmp(g_array_index(places, ExprList, i).items, place.items,
                   place.count * sizeof(Expr)) == 0)
            return;
    }
    g_array_append_val(places, place);
}

/* Each offset has length at most 1, and entries that differ in size. */
void add_sample_places(GArray *places, Dag *dag, ExprList centre, Expr scale)
{
    add_place(places, centre);
    g_autofree Expr *offset = g_new(Expr, centre.count);
    ulong shrink = n_sqrt(centre.count - 1) + 1;
    for (size_t k = 0; k < GENERIC_PLACES; k++) {
        for (size_t i = 0; i < centre.count; i++) {
            slong sign = (k + (k > 1 ? i : 0)) % 2 ? -1 : 1;
            offset[i] =
                expr_fraction(dag, sign * (slong)(8 - (3 * i + 5 * (k / 2)) % 7), 8 * shrink);
        }
        add_place(places, point_along(dag, centre, (ExprList){offset, centre.count}, scale));
    }
}

static void add_roots(GPtrArray *roots, Dag *dag, Expr e, Expr x, int *work)
{
    if (--*work < 0 || !expr_is_valid(e) || !expr_depends_on(e, x))
        return;
    ExprList tests = pieces_tests(dag, e),
             found = tests.count ? (ExprList){0} : guess_roots(dag, e, x);
    for (size_t i = 0; i < found.count; i++) {
        if (expr_is_valid(found.items[i]))
            array_push_new(roots, found.items[i]);
    }
    if (tests.count == 0)
        return;
    add_roots(roots, dag, pieces_take(dag, e, tests.items[0], SIGNS_POSITIVE), x, work);
    add_roots(roots, dag, pieces_take(dag, e, tests.items[0], SIGNS_NEGATIVE), x, work);
    add_roots(roots, dag, tests.items[0], x, work);
}

static void add_zeros_on_line(GArray *places, Dag *dag, Expr e, ExprList variables, ExprList base,
                              ExprList direction)
{
    Expr s = expr_variable(dag, ROLE_SYMBOL, 0, "along", SIGNS_ANY);
    Expr on_line = expr_substitute(dag, e, variables, point_along(dag, base, direction, s));
    g_autoptr(GPtrArray) roots = g_ptr_array_new();
    int work = PIECES_LIMIT;
    if (on_line->kind == EXPR_NORM)
        on_line = on_line->operands[0];
    add_roots(roots, dag, on_line, s, &work);

    for (guint i = 0; i < roots->len; i++) {
        if (!expr_has(roots->pdata[i], HAS_VARIABLE | HAS_EXPECT))
            add_place(places, point_along(dag, base, direction, roots->pdata[i]));
    }
}

/* Solves the equations one after another, each for a variable, and takes the rest from `base`. */
static void add_common_zero(GArray *places, Dag *dag, ExprList equations, ExprList variables,
                            ExprList base)
{
    ExprList place = variables;
    for (size_t i = 0; i < equations.count; i++) {
        Expr equation = expr_substitute(dag, equations.items[i], variables, place);
        ExprList unknowns = expr_free_variables(dag, (ExprList){&equation, 1});
        ExprList roots = unknowns.count ? guess_roots(dag, equation, unknowns.items[0]) : unknowns;
        if (roots.count > 0)
            place = expr_substitute_all(dag, place, (ExprList){unknowns.items, 1},
                                        (ExprList){roots.items, 1});
    }
    add_place(places, expr_substitute_all(dag, place, variables, base));
}

void add_zeros(GArray *places, Dag *dag, Expr e, ExprList variables, ExprList base)
{
    if (e->kind == EXPR_NORM ||
        (e->kind == EXPR_SUM && e->count > 1 && e->signs == SIGNS_NONNEGATIVE)) {
        add_common_zero(places, dag, (ExprList){e->operands, e->count}, variables, base);
        return;
    }
    if (expr_is_zero(expr_substitute(dag, e, variables, base)))
        add_place(places, base);
    size_t tried = 0;
    for (size_t i = 0; i < variables.count && tried < AXES_LIMIT; i++) {
        if (!expr_depends_on(e, variables.items[i]))
            continue;
        add_zeros_on_line(places, dag, e, variables, base, unit_vector(dag, variables.count, i, 1));
        tried++;
    }
    ExprList normal = expr_substitute_all(dag, expr_gradient(dag, e, variables), variables, base);
    if (tried > 1 && expr_list_is_rational(normal))
        add_zeros_on_line(places, dag, e, variables, base, normal);
}

Signs signs_at(Calculus *calculus, Expr e, ExprList variables, ExprList place)
{
    return calculus_signs(calculus, expr_substitute(calculus->dag, e, variables, place));
}

/* Makes `place` the end that has its sign; false if that is not strict. */
static bool move_end(ExprList ends[2], Calculus *calculus, Expr e, ExprList variables,
                     ExprList place)
{
    Signs signs = signs_at(calculus, e, variables, place);
    if (signs == SIGNS_NEGATIVE || signs == SIGNS_POSITIVE)
        ends[signs == SIGNS_POSITIVE] = place;
    return signs == SIGNS_NEGATIVE || signs == SIGNS_POSITIVE;
}

bool bracket_zero(ExprList ends[2], Calculus *calculus, Expr e, ExprList variables,
                  const GArray *places)
{
    Dag *dag = calculus->dag;
    ends[0] = ends[1] = (ExprList){0};
    for (guint i = 0; i < places->len && !(ends[0].items && ends[1].items); i++)
        move_end(ends, calculus, e, variables, g_array_index(places, ExprList, i));
    for (int i = 0; i < BISECTIONS && ends[0].items && ends[1].items; i++) {
        ExprList span = point_along(dag, ends[1], ends[0], expr_integer(dag, -1));
        if (!move_end(ends, calculus, e, variables,
                      point_along(dag, ends[0], span, expr_fraction(dag, 1, 2))))
            break;
    }
    return ends[0].items && ends[1].items;
}
