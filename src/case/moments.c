/* moments {order: value, ...}: any law that has them. */
#include "case/random.h"

#include "case/limits.h"
#include "case/settled.h"

enum { ORDERS = CASE_MOMENT_LIMIT + 1 };

/* Item k is E Z^k, or NULL where it is not known. */
typedef struct {
    Reader *reader;
    Expr items[ORDERS];
    size_t count;
} Moments;

static bool is_surely(const Moments *moments, Expr e, Signs signs)
{
    return e && expr_is_valid(e) && signs_within(reader_signs(moments->reader, e), signs);
}

/* Item k is the coefficient of Z^k, or NULL for 0. The leading one is 1. */
typedef struct {
    Expr items[ORDERS];
    size_t degree;
} Polynomial;

/* E p(Z) Z^shift, leaving out the terms of p from `end` on; NULL if a moment is missing. */
static Expr mean_of(const Moments *moments, const Polynomial *p, size_t shift, size_t end)
{
    Dag *dag = moments->reader->dag;
    Expr mean = expr_integer(dag, 0);
    for (size_t k = 0; k < end; k++) {
        if (!p->items[k] || expr_is_zero(p->items[k]))
            continue;
        if (!moments->items[k + shift])
            return NULL;
        mean = expr_add(dag, mean, expr_mul(dag, p->items[k], moments->items[k + shift]));
    }
    return mean;
}

/* If p(Z) = 0, then E p(Z) Z^j = 0 gives each moment from earlier ones. */
static bool recurrence_is_possible(Moments moments, const Polynomial *p)
{
    Dag *dag = moments.reader->dag;
    for (size_t j = 0; p->degree + j < moments.count; j++) {
        Expr rest = mean_of(&moments, p, j, p->degree), *next = &moments.items[p->degree + j];
        if (rest && !*next)
            *next = expr_neg(dag, rest);
        else if (rest && is_surely(&moments, expr_add(dag, *next, rest), SIGNS_NONZERO))
            return false;
    }
    return true;
}

/* Gram-Schmidt on Z^first, Z^(first + stride), ..., in the inner product E p q. Each polynomial
 * that it gives must have E p^2 >= 0, and if that is 0 then p(Z) = 0. */
static bool gram_matrix_is_possible(const Moments *moments, size_t first, size_t stride)
{
    Dag *dag = moments->reader->dag;
    Polynomial basis[ORDERS / 2 + 1];
    Expr squares[ORDERS / 2 + 1];
    for (size_t i = 0, degree = first; 2 * degree < moments->count; i++, degree += stride) {
        Polynomial *p = &basis[i];
        *p = (Polynomial){.degree = degree};
        p->items[degree] = expr_integer(dag, 1);
        for (size_t j = 0; j < i; j++) {
            Expr overlap = mean_of(moments, &basis[j], degree, basis[j].degree + 1);
            if (!overlap)
                return true;
            Expr factor = expr_neg(dag, expr_div(dag, overlap, squares[j]));
            for (size_t k = first; k <= basis[j].degree; k += stride) {
                Expr share = expr_mul(dag, factor, basis[j].items[k]);
                p->items[k] = p->items[k] ? expr_add(dag, p->items[k], share) : share;
            }
        }
        squares[i] = mean_of(moments, p, degree, degree + 1);
        if (is_surely(moments, squares[i], SIGNS_ZERO))
            return recurrence_is_possible(*moments, p);
        if (!is_surely(moments, squares[i], SIGNS_POSITIVE))
            return !is_surely(moments, squares[i], SIGNS_NEGATIVE);
    }
    return true;
}

/* Hölder: |E Z^j|^(k - i) <= (E Z^i)^(k - j) (E Z^k)^(j - i) for even i and k with j between. */
static bool between_is_possible(const Moments *moments, slong i, slong j, slong k)
{
    Dag *dag = moments->reader->dag;
    const Expr *m = moments->items;
    if (!m[i] || !m[j] || !m[k])
        return true;
    Expr bound = expr_mul(dag, expr_power_si(dag, m[i], k - j), expr_power_si(dag, m[k], j - i));
    return !is_surely(moments, expr_sub(dag, bound, expr_power_si(dag, m[j], k - i)),
                      SIGNS_NEGATIVE);
}

/* If no odd moment is other than 0, a random sign keeps those given, and makes every odd one 0. */
static void fill_odd_moments(Moments *moments)
{
    for (size_t k = 1; k < moments->count; k += 2)
        if (moments->items[k] && !expr_is_zero(moments->items[k]))
            return;
    for (size_t k = 1; k < moments->count; k += 2)
        moments->items[k] = expr_integer(moments->reader->dag, 0);
}

/* Each test is necessary. Together they are sufficient when no order is missing. */
static bool is_possible(Moments moments)
{
    fill_odd_moments(&moments);
    size_t half = (moments.count - 1) / 2;
    for (size_t first = 0; first <= half; first++)
        for (size_t stride = 1; stride <= MAX(half - first, 1); stride++)
            if (!gram_matrix_is_possible(&moments, first, stride))
                return false;
    for (slong k = 2; k < (slong)moments.count; k += 2)
        for (slong i = 0; i < k; i += 2)
            for (slong j = i + 1; j < k; j++)
                if (!between_is_possible(&moments, i, j, k))
                    return false;
    return true;
}

static bool read_moment(Moments *moments, const Syntax *pair)
{
    Reader *reader = moments->reader;
    slong order = 0;
    if (pair->kind != SYNTAX_PAIR)
        return fail_at(reader->error, pair->place, "expected an order and its moment, as in 2: 1");
    if (!evaluate_integer(reader, NULL, &order, pair->children[0], "the order of a moment"))
        return false;
    if (order < 1 || order > CASE_MOMENT_LIMIT)
        return fail_at(reader->error, pair->place,
                       "the order of a moment runs from 1 to the limit of %d", CASE_MOMENT_LIMIT);
    if (moments->items[order])
        return fail_at(reader->error, pair->place, "the moment of order %ld is given twice", order);
    const Value *value = random_argument(reader, pair->children[1]);
    if (value && !value_is_scalar(value))
        return fail_at(reader->error, pair->children[1]->place, "a moment must be a scalar");
    moments->items[order] = value ? value->items[0].value : NULL;
    moments->count = MAX(moments->count, (size_t)order + 1);
    return value;
}

bool read_moments_law(const RandomLine *line)
{
    Reader *reader = line->reader;
    const Syntax *set = random_braces(line, "moments {1: 0, 2: 1}");
    if (!set || !random_has_one_name(line))
        return false;
    Moments moments = {reader, {expr_integer(reader->dag, 1)}, 1};
    for (size_t i = 0; i < set->count; i++)
        if (!read_moment(&moments, set->children[i]))
            return false;
    if (!is_possible(moments)) {
        fail_at(reader->error, set->place, "no law has these moments");
        return suggest(reader->error, "they are raw moments E Z^k, so E Z^2 ≥ (E Z)^2 and "
                                      "E Z^4 ≥ (E Z^2)^2");
    }
    const Declarator *name = &line->names[0];
    const Value *value = random_variables(reader, name->name, name->rows, name->columns, NULL);
    Law law = {.kind = LAW_MOMENTS,
               .moments = expr_list(reader->dag, moments.items, moments.count)};
    for (size_t i = 0; value && i < value_count(value); i++) {
        law.variables = EXPR_LIST(reader->dag, value->items[i].value);
        g_array_append_val(reader->laws, law);
    }
    return random_declare(reader, name->name, value);
}
