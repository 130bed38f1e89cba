#include "expr/print_terms.h"

/* The order is only cosmetic, so a glance at this many nodes of each piece settles it. */
enum { GLANCE = 24 };

typedef enum { TERM_FUNCTION, TERM_POWER, TERM_CONSTANT, TERM_NUMBER } TermGroup;
typedef enum { FACTOR_CONSTANT, FACTOR_VARIABLE, FACTOR_SUM, FACTOR_FUNCTION } FactorGroup;

typedef struct {
    int nodes_left;
    bool has_function;
    Expr first_variable;
} Glance;

/* Symbols come first, as in C1*x, then random variables, as in Z*theta. */
static int compare_variables(Expr a, Expr b)
{
    if (!a || !b)
        return !a - !b;
    if (a->role != b->role)
        return a->role > b->role ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

/* Returns the degree of `e`, counting a function as its argument. */
static double glance_at(Glance *glance, Expr e)
{
    if (e->kind == EXPR_VARIABLE) {
        if (compare_variables(e, glance->first_variable) < 0)
            glance->first_variable = e;
        return 1;
    }
    if (!expr_has(e, HAS_VARIABLE | HAS_EXPECT))
        return 0;
    glance->has_function |= e->kind != EXPR_SUM && e->kind != EXPR_PRODUCT;
    double degree = 0;
    for (size_t i = 0; i < e->count && glance->nodes_left-- > 0; i++) {
        double inner = glance_at(glance, e->operands[i]);
        degree = e->kind == EXPR_PRODUCT ? degree + inner * fmpq_get_d(&e->weights[i])
                                         : MAX(degree, inner);
    }
    return degree;
}

static void piece_clear(void *piece) { fmpq_clear(&((Piece *)piece)->weight); }

static GArray *pieces_new(void)
{
    GArray *pieces = g_array_new(false, false, sizeof(Piece));
    g_array_set_clear_func(pieces, piece_clear);
    return pieces;
}

/* A NULL weight is 1. */
static Piece *pieces_add(GArray *pieces, const fmpq *weight, Expr body)
{
    Piece piece = {.body = body, .group = TERM_NUMBER};
    fmpq_init(&piece.weight);
    fmpq_one(&piece.weight);
    if (weight)
        fmpq_set(&piece.weight, weight);
    if (body) {
        Glance glance = {.nodes_left = GLANCE};
        piece.degree = glance_at(&glance, body);
        piece.first_variable = glance.first_variable;
        piece.group = glance.has_function     ? TERM_FUNCTION
                      : glance.first_variable ? TERM_POWER
                                              : TERM_CONSTANT;
    }
    g_array_append_val(pieces, piece);
    return &g_array_index(pieces, Piece, pieces->len - 1);
}

static int compare_pieces(const void *left, const void *right)
{
    const Piece *a = left, *b = right;
    if (a->group != b->group)
        return a->group - b->group;
    if (a->degree != b->degree)
        return a->degree > b->degree ? -1 : 1;
    return compare_variables(a->first_variable, b->first_variable);
}

static void lead_with_positive_term(GArray *terms)
{
    Piece *items = (Piece *)terms->data;
    for (size_t i = 0; i < terms->len; i++) {
        if (fmpq_sgn(&items[i].weight) > 0) {
            Piece positive = items[i];
            memmove(items + 1, items, i * sizeof *items);
            items[0] = positive;
            return;
        }
    }
}

GArray *pieces_of_sum(Expr e, bool negate)
{
    GArray *terms = pieces_new();
    if (e->kind != EXPR_SUM && e->kind != EXPR_RATIONAL)
        pieces_add(terms, NULL, e);
    else if (!fmpq_is_zero(e->value))
        pieces_add(terms, e->value, NULL);
    for (size_t i = 0; e->kind == EXPR_SUM && i < e->count; i++)
        pieces_add(terms, &e->weights[i], e->operands[i]);
    for (size_t i = 0; negate && i < terms->len; i++) {
        fmpq *weight = &g_array_index(terms, Piece, i).weight;
        fmpq_neg(weight, weight);
    }
    g_array_sort(terms, compare_pieces);
    lead_with_positive_term(terms);
    return terms;
}

static void add_factor(GArray *factors, const fmpq *exponent, Expr base)
{
    Piece *factor = pieces_add(factors, exponent, base);
    factor->degree = 0;
    factor->group = factor->group == TERM_CONSTANT ? FACTOR_CONSTANT
                    : base->kind == EXPR_VARIABLE  ? FACTOR_VARIABLE
                    : base->kind == EXPR_SUM       ? FACTOR_SUM
                                                   : FACTOR_FUNCTION;
}

GArray *pieces_of_product(Expr e)
{
    GArray *factors = pieces_new();
    if (e && e->kind != EXPR_PRODUCT)
        add_factor(factors, NULL, e);
    for (size_t i = 0; e && e->kind == EXPR_PRODUCT && i < e->count; i++)
        add_factor(factors, &e->weights[i], e->operands[i]);
    g_array_sort(factors, compare_pieces);
    return factors;
}

/* The number of plus signs in `e`, less that of minus signs. */
static slong surplus_of_plus_signs(Expr e)
{
    if (e->kind != EXPR_SUM && e->kind != EXPR_RATIONAL)
        return 1;
    slong surplus = fmpq_sgn(e->value);
    for (size_t i = 0; i < e->count; i++)
        surplus += fmpq_sgn(&e->weights[i]);
    return surplus;
}

bool reads_as_min(Expr e)
{
    return e->kind == EXPR_MAX &&
           surplus_of_plus_signs(e->operands[0]) + surplus_of_plus_signs(e->operands[1]) < 0;
}
