#include "enclose/integral.h"
#include "expr/transform.h"

#include <math.h>

enum {
    ROWS_LIMIT = 1 << 17, /* of all listed laws together, unless that is mostly one table */
    ROWS_PER_TABLE_ROW = 64,
    EXACT_BITS = 50, /* of an end of an axis, so that doubles hold all its counts */
};

typedef struct {
    Dag *dag;
    Integral integral;
    GPtrArray *from, *to;      /* the case's variables, and what stands for them */
    double rows, largest_rows; /* of all listed laws together, and of the largest */
} Arrangement;

static ExprList substituted(const Arrangement *arrangement, ExprList list)
{
    ExprList from = {(const Expr *)arrangement->from->pdata, arrangement->from->len};
    ExprList to = {(const Expr *)arrangement->to->pdata, arrangement->to->len};
    return from.count ? expr_substitute_all(arrangement->dag, list, from, to) : list;
}

static void replace(Arrangement *arrangement, Expr variable, Expr value)
{
    g_ptr_array_add(arrangement->from, (gpointer)variable);
    g_ptr_array_add(arrangement->to, (gpointer)value);
}

static bool any_variable(ExprList list)
{
    for (size_t i = 0; i < list.count; i++) {
        if (list.items[i] && expr_has(list.items[i], HAS_VARIABLE))
            return true;
    }
    return false;
}

/* These return false if the law neither fits nor may range. */

static bool add_dimension(Arrangement *arrangement, Dimension dimension, bool is_independent)
{
    Integral *integral = &arrangement->integral;
    if (integral->dimension_count == AXES_LIMIT) {
        integral->has_ranging = true;
        return is_independent;
    }

    integral->dimensions[integral->dimension_count++] = dimension;
    return true;
}

static bool add_listed(Arrangement *arrangement, const Law *law)
{
    double rows = (double)(law->table ? law->table->rows : law->probabilities.count);
    double largest = fmax(arrangement->largest_rows, rows);
    if (arrangement->rows * rows > fmax(ROWS_LIMIT, ROWS_PER_TABLE_ROW * largest)) {
        arrangement->integral.has_ranging = true;
        return true;
    }
    arrangement->rows *= rows;
    arrangement->largest_rows = largest;
    arrangement->integral.listed[arrangement->integral.listed_count++] = law;
    return true;
}

/* items[stride n], for an integer n < count. */
static Expr chosen(Dag *dag, Expr n, const Expr *items, size_t stride, size_t count)
{
    if (count == 1)
        return items[0];
    size_t half = count / 2;
    Expr rest = expr_sub(dag, n, expr_integer(dag, (slong)half));
    return expr_if(dag, rest, SIGNS_NEGATIVE, chosen(dag, n, items, stride, half),
                   chosen(dag, rest, items + half * stride, stride, count - half));
}

static bool add_conditional_outcomes(Arrangement *arrangement, const Law *law)
{
    Dag *dag = arrangement->dag;
    size_t count = law->probabilities.count, stride = law->variables.count;
    Expr number = expr_variable(dag, ROLE_RANDOM, law->variables.items[0]->index,
                                "number of an outcome", SIGNS_NONNEGATIVE);
    ExprList outcomes = substituted(arrangement, law->outcomes);
    Expr mass = chosen(dag, number, substituted(arrangement, law->probabilities).items, 1, count);
    for (size_t i = 0; i < stride; i++)
        replace(arrangement, law->variables.items[i],
                chosen(dag, number, outcomes.items + i, stride, count));
    Dimension dimension = {
        .variable = number, .density = mass, .discrete = true, .hi = (double)count - 1};
    return add_dimension(arrangement, dimension, false);
}

static bool is_small_integer(Expr e)
{
    return expr_is_integer(e) && fmpz_bits(fmpq_numref(e->value)) < EXACT_BITS;
}

/* The finite ends of counts and of standard forms are integers, and only an upper one may vary. */
static bool add_distribution(Arrangement *arrangement, Dimension dimension)
{
    Dag *dag = arrangement->dag;
    Support support = dimension.distribution->support(dag, dimension.arguments);
    if (support.lo && !is_small_integer(support.lo))
        return false;
    dimension.lo = support.lo ? fmpz_get_d(fmpq_numref(support.lo->value)) : -INFINITY;
    dimension.hi = INFINITY;
    dimension.density =
        dimension.distribution->density(dag, dimension.arguments, dimension.variable);
    if (support.hi && is_small_integer(support.hi))
        dimension.hi = fmpz_get_d(fmpq_numref(support.hi->value));
    else
        dimension.last = support.hi;
    ExprList arguments = {dimension.arguments, dimension.distribution->arity};
    return add_dimension(arrangement, dimension, !any_variable(arguments));
}

static bool add_named(Arrangement *arrangement, const Law *law)
{
    Dag *dag = arrangement->dag;
    const Distribution *distribution = law->distribution;
    const Expr *arguments = substituted(arrangement, law->arguments).items;
    Dimension dimension = {.variable = law->variables.items[0],
                           .discrete = distribution->discrete,
                           .distribution = distribution};
    if (distribution->discrete) {
        for (size_t i = 0; i < distribution->arity; i++)
            dimension.arguments[i] = arguments[i];
        return add_distribution(arrangement, dimension);
    }
    /* An end of the support has probability 0, and is left out. */
    StandardForm form = distribution->standard(dag, arguments);
    Signs signs = distribution->support(dag, form.arguments).lo ? SIGNS_POSITIVE : SIGNS_ANY;
    Expr standard =
        expr_variable(dag, ROLE_RANDOM, dimension.variable->index, "standard form", signs);
    size_t count = arrangement->integral.dimension_count;
    bool fits = add_distribution(arrangement,
                                 (Dimension){.variable = standard,
                                             .distribution = distribution,
                                             .arguments = {form.arguments[0], form.arguments[1]}});
    if (arrangement->integral.dimension_count > count || any_variable(law->arguments))
        replace(arrangement, dimension.variable,
                expr_add(dag, form.location, expr_mul(dag, form.scale, standard)));
    return fits;
}

static bool add_law(Arrangement *arrangement, const Law *law)
{
    if (law->kind == LAW_NAMED)
        return add_named(arrangement, law);
    if (law->kind == LAW_MOMENTS) {
        arrangement->integral.has_ranging = true;
        return true;
    }
    if (any_variable(law->outcomes) || any_variable(law->probabilities))
        return add_conditional_outcomes(arrangement, law);
    return add_listed(arrangement, law);
}

/* Makes the mass and the bodies 0 past the random end of a count. */
static void cut_off(Dag *dag, Dimension *dimension, Expr *bodies, size_t count)
{
    Expr excess = expr_sub(dag, dimension->variable, dimension->last), zero = expr_integer(dag, 0);
    dimension->density = expr_if(dag, excess, SIGNS_POSITIVE, zero, dimension->density);
    for (size_t i = 0; i < count; i++)
        bodies[i] = expr_if(dag, excess, SIGNS_POSITIVE, zero, bodies[i]);
}

Integral integral_of(Dag *dag, const GPtrArray *laws, ExprList bodies)
{
    g_autoptr(GPtrArray) from = g_ptr_array_new(), to = g_ptr_array_new();
    Arrangement arrangement = {
        dag, {.listed = DAG_NEW(dag, const Law *, laws->len)}, from, to, .rows = 1};
    for (guint i = 0; i < laws->len; i++) {
        if (!add_law(&arrangement, laws->pdata[i]))
            return (Integral){.bodies = bodies, .has_ranging = true};
    }
    Integral integral = arrangement.integral;
    Expr *own = DAG_NEW(dag, Expr, bodies.count);
    bodies = substituted(&arrangement, bodies);
    for (size_t i = 0; i < bodies.count; i++)
        own[i] = bodies.items[i];
    for (size_t i = integral.dimension_count; i-- > 0;) {
        if (integral.dimensions[i].last)
            cut_off(dag, &integral.dimensions[i], own, bodies.count);
    }
    integral.bodies = (ExprList){own, bodies.count};
    return integral;
}
