/* Problems whose sides are quadratic polynomials: each is a symmetric matrix in (x, 1), and the
 * inequality says that a combination of these is positive semidefinite. */
#include "search/domination/answer.h"

#include "algebra/normal.h"
#include "proof/domination/constant.h"
#include "proof/inequality/matrix.h"

enum {
    DECADE_LIMIT = 256,        /* constants are sought between 10^-this and 10^this */
    CUBED_ORDER_PER_UNIT = 16, /* of work, in a test of definiteness */
    TEST_ALLOWANCE = 60,       /* the search starts only if it can afford this many tests */
};

typedef struct {
    const Problem *problem;
    Dag *dag;
    size_t count;           /* of terms */
    fmpq_mat_struct *forms; /* of each term, and then of lhs */
    slong order;
    Budget *budget;
} Pencil;

/* Whether it is at most quadratic in the variables, with no other atom. Decides without algebra. */
static bool has_degree_within(Expr e, slong degree)
{
    if (e->kind == EXPR_RATIONAL || e->kind == EXPR_VARIABLE)
        return expr_is_rational(e) || (degree >= 1 && e->role != ROLE_RANDOM);
    if (e->kind == EXPR_PRODUCT) {
        bool is_square = e->count == 1 && fmpq_equal_si((fmpq *)e->weights, 2);
        bool is_pair = e->count == 2 && fmpq_is_one(e->weights) && fmpq_is_one(e->weights + 1);
        return degree == 2 && (is_square || is_pair) && has_degree_within(e->operands[0], 1) &&
               has_degree_within(e->operands[e->count - 1], 1);
    }
    for (size_t i = 0; e->kind == EXPR_SUM && i < e->count; i++)
        if (!has_degree_within(e->operands[i], degree))
            return false;
    return e->kind == EXPR_SUM;
}

static void set_form(fmpq_mat_t form, const Fractions *fractions, size_t index)
{
    const slong last = (slong)fractions->atoms.count;
    const fmpq_mpoly_struct *polynomial = fractions->numerators + index;
    g_autofree slong *exponents = g_new(slong, fractions->atoms.count + 1);
    for (slong k = 0; k < fmpq_mpoly_length(polynomial, fractions->context); k++) {
        fmpq_mpoly_get_term_exp_si(exponents, polynomial, k, fractions->context);
        slong places[] = {last, last}, found = 0;
        for (slong i = 0; i < last; i++)
            for (slong power = 0; power < exponents[i] && found < 2; power++)
                places[found++] = i;
        fmpq *entry = fmpq_mat_entry(form, places[0], places[1]);
        fmpq_mpoly_get_term_coeff_fmpq(entry, polynomial, k, fractions->context);
        fmpq_div_2exp(entry, entry, places[0] != places[1]);
        fmpq_set(fmpq_mat_entry(form, places[1], places[0]), entry);
    }
}

/* Whether the constants serve in the leading block of this order. */
static bool serve(const Pencil *pencil, const Expr *constants, slong order)
{
    if (!budget_spend(pencil->budget, 1 + order * order * order / CUBED_ORDER_PER_UNIT))
        return false;
    fmpq_mat_t slack;
    fmpq_mat_init(slack, order, order);
    for (slong i = 0; i < order; i++) {
        for (slong j = 0; j < order; j++) {
            fmpq *entry = fmpq_mat_entry(slack, i, j);
            fmpq_neg(entry, fmpq_mat_entry(pencil->forms + pencil->count, i, j));
            for (size_t k = 0; k < pencil->count; k++)
                fmpq_addmul(entry, constants[k]->value, fmpq_mat_entry(pencil->forms + k, i, j));
        }
    }
    bool semidefinite = matrix_is_semidefinite(slack);
    fmpq_mat_clear(slack);
    return semidefinite;
}

/* Constants that are `base` plus a number times `direction`. */
typedef struct {
    const Pencil *pencil;
    const Expr *base, *direction;
    slong order;
} Ray;

static const Expr *point_on(const Ray *ray, Expr position)
{
    Dag *dag = ray->pencil->dag;
    Expr *constants = DAG_NEW(dag, Expr, ray->pencil->count);
    for (size_t i = 0; i < ray->pencil->count; i++)
        constants[i] = expr_add(dag, ray->base[i], expr_mul(dag, position, ray->direction[i]));
    return constants;
}

static Expr decimal(Dag *dag, slong mantissa, slong exponent)
{
    return expr_mul(dag, expr_integer(dag, mantissa),
                    expr_power_si(dag, expr_integer(dag, 10), exponent));
}

static bool serves_at(const Ray *ray, slong mantissa, slong exponent)
{
    return serve(ray->pencil, point_on(ray, decimal(ray->pencil->dag, mantissa, exponent)),
                 ray->order);
}

/* The least decimal of `digits` digits that serves, or NULL. */
static Expr least_on(const Ray *ray, slong digits)
{
    Dag *dag = ray->pencil->dag;
    if (serves_at(ray, 0, 0))
        return expr_integer(dag, 0);
    slong low = -1, high = 1;
    for (; !serves_at(ray, 1, high); low = high, high *= 4)
        if (high >= DECADE_LIMIT)
            return NULL;
    for (; low < 0 && low > -DECADE_LIMIT && serves_at(ray, 1, low); low *= 4)
        high = low;
    while (high - low > 1) {
        slong middle = low + (high - low) / 2;
        if (serves_at(ray, 1, middle))
            high = middle;
        else
            low = middle;
    }

    slong exponent = high - digits, fails = 0, serves = (slong)n_pow(10, (ulong)digits);
    while (serves - fails > 1) {
        slong middle = (serves + fails) / 2;
        if (serves_at(ray, middle, exponent))
            serves = middle;
        else
            fails = middle;
    }
    return decimal(dag, serves, exponent);
}

/* The least slope often needs a large constant term, or has none that will do. */
static const Expr *constants_along(const Pencil *pencil, const Expr *weights, size_t unit,
                                   slong digits)
{
    static const slong percents[] = {100, 110, 150, 200};
    Dag *dag = pencil->dag;
    Expr *zeros = DAG_NEW(dag, Expr, pencil->count), *offsets = DAG_NEW(dag, Expr, pencil->count);
    for (size_t i = 0; i < pencil->count; i++) {
        zeros[i] = expr_integer(dag, 0);
        offsets[i] = expr_integer(dag, i == unit);
    }
    bool has_unit = unit < pencil->count;
    Ray slopes = {pencil, zeros, weights, pencil->order - has_unit};
    Expr least = least_on(&slopes, digits);
    if (!least || !has_unit)
        return least ? point_on(&slopes, least) : NULL;

    const Expr *best = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(percents); i++) {
        Expr slope = expr_is_zero(least)
                         ? expr_integer(dag, i > 0)
                         : expr_mul(dag, least, expr_fraction(dag, percents[i], 100));
        Ray rest = {pencil, point_on(&slopes, constant_above(dag, slope, digits)), offsets,
                    pencil->order};
        Expr offset = least_on(&rest, digits);
        const Expr *found = offset ? point_on(&rest, offset) : NULL;
        if (best && found &&
            constants_score(found, pencil->count) >= constants_score(best, pencil->count))
            break;
        best = found ? found : best;
    }
    return best;
}

static const Expr *quadratic_constants(Pencil *pencil, const Fractions *fractions, slong digits)
{
    const size_t count = pencil->count;
    pencil->order = (slong)fractions->atoms.count + 1;
    pencil->forms = g_new(fmpq_mat_struct, count + 1);
    for (size_t i = 0; i <= count; i++) {
        fmpq_mat_init(pencil->forms + i, pencil->order, pencil->order);
        set_form(pencil->forms + i, fractions, i);
    }
    size_t unit = count > 1 ? problem_unit(pencil->problem) : count;
    Expr *weights = DAG_NEW(pencil->dag, Expr, count);
    const Expr *constants = NULL;
    for (size_t choice = 0; !constants && choose_terms(weights, pencil->problem, unit, choice);
         choice++)
        constants = constants_along(pencil, weights, unit, digits);
    for (size_t i = 0; i <= count; i++)
        fmpq_mat_clear(pencil->forms + i);
    g_free(pencil->forms);
    return constants;
}

Answer find_quadratic(const Problem *problem, slong digits, Budget *budget)
{
    Dag *dag = problem->scope.dag;
    size_t count = problem->terms.count;
    ExprList sides = problem_sides(problem);
    for (size_t i = 0; i < sides.count; i++)
        if (!has_degree_within(sides.items[i], 2))
            return (Answer){0};
    int64_t order = (int64_t)problem_variables(problem).count + 1;
    if (order * order * order / CUBED_ORDER_PER_UNIT * TEST_ALLOWANCE > budget->work)
        return (Answer){0};
    g_autoptr(Fractions) fractions = fractions_new(dag, sides, ATOMS_PLAIN);
    Pencil pencil = {.problem = problem, .dag = dag, .count = count, .budget = budget};
    const Expr *constants =
        fractions ? quadratic_constants(&pencil, fractions, MAX(digits, DIGITS_EXACT)) : NULL;
    return constants ? prove_constants(problem, constants, budget) : (Answer){0};
}
