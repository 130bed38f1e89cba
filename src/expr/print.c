/* Printing numbers, sums, products and powers. */
#include "base/decimal.h"
#include "expr/printer.h"

enum {
    TEXT_LIMIT = 64,        /* symbols in `expr_text` */
    SHORT_DENOMINATOR = 64, /* with a larger one, a fraction is written as a decimal if it is one */
    LONG_NUMBER_BITS = 100, /* a longer number is cut short, to this many digits: */
    CUT_DIGITS = 10,
};

static bool is_long(const fmpq_t x) { return fmpq_height_bits(x) > LONG_NUMBER_BITS; }

/* `x` >= 0 as one decimal, or NULL if it reads better as a fraction. */
static char *as_decimal(Printer *printer, const fmpq_t x)
{
    LOCAL_DECIMAL(decimal);
    bool ends = decimal_set_exact(&decimal, x);
    if (ends && fmpz_sizeinbase(decimal.mantissa, 10) <= CUT_DIGITS &&
        fmpz_cmp_ui(fmpq_denref(x), SHORT_DENOMINATOR) > 0)
        return decimal_text(&decimal);
    if (ends && rational_is_integer(x) && fmpz_bits(decimal.mantissa) <= LONG_NUMBER_BITS)
        return is_long(x) ? decimal_text(&decimal) : decimal_text_of_fmpz(fmpq_numref(x));
    if (!is_long(x))
        return NULL;
    g_autofree char *rounded = decimal_text_of_fmpq(x, CUT_DIGITS, ROUND_DOWN);
    int length = (int)strcspn(rounded, "e");
    printer->cut = true;
    return g_strdup_printf("%.*s...%s", length, rounded, rounded + length);
}

static void write_number(Printer *printer, const char *decimal)
{
    spend(printer, 1 + strlen(decimal) / 4);
    printer->notation->number(printer->out, decimal);
}

/* An exponent stays on one line in every notation. */
static void write_exponent(Printer *printer, const fmpq_t exponent)
{
    bool fraction = !rational_is_integer(exponent);
    g_autofree char *numerator = decimal_text_of_fmpz(fmpq_numref(exponent));
    g_autofree char *denominator = decimal_text_of_fmpz(fmpq_denref(exponent));
    g_autofree char *text = g_strconcat(numerator, fraction ? "/" : NULL, denominator, NULL);
    open_if(printer, fraction && !printer->notation->stacked);
    printer->notation->number(printer->out, text);
    close_if(printer, fraction && !printer->notation->stacked);
}

static bool is_square_root(const Piece *factor)
{
    return fmpz_is_pm1(fmpq_numref(&factor->weight)) &&
           fmpz_equal_ui(fmpq_denref(&factor->weight), 2);
}

/* The factor with its exponent made positive; `minimum`, if it is the base, is written negated. */
static void write_factor(Printer *printer, const Piece *factor, Expr minimum, Place place)
{
    const Notation *notation = printer->notation;
    LOCAL_FMPQ(exponent);
    fmpq_abs(exponent, &factor->weight);
    if (is_square_root(factor)) {
        write_items(printer, &notation->root, &factor->body, 1, false);
        return;
    }
    bool raised = !fmpq_is_one(exponent);
    open_if(printer, raised && place == AS_BASE);
    put(printer, raised ? notation->power.open : "");
    if (factor->body == minimum) {
        spend(printer, 1);
        write_extreme(printer, minimum, true);
    } else {
        write_base(printer, factor->body, raised ? AS_BASE : place);
    }
    if (raised) {
        put(printer, notation->power.between);
        write_exponent(printer, exponent);
        put(printer, notation->power.close);
    }
    close_if(printer, raised && place == AS_BASE);
}

/* One side of a quotient: a number, and the factors whose exponents have a given sign. */
typedef struct {
    const char *number; /* or NULL */
    const GArray *factors;
    int sign;
    Expr minimum;
} Side;

static size_t side_length(const Side *side)
{
    size_t length = side->number != NULL;
    for (size_t i = 0; i < side->factors->len; i++)
        length += fmpq_sgn(&g_array_index(side->factors, Piece, i).weight) == side->sign;
    return length;
}

static void write_side(Printer *printer, const Side *side, Place place)
{
    size_t length = side_length(side);
    bool scientific = side->number && strchr(side->number, 'e');
    bool bracket = length > 1 ? place >= AS_DIVISOR : scientific && place == AS_BASE;
    bool started = side->number || length == 0;
    open_if(printer, bracket);
    if (started)
        write_number(printer, side->number ? side->number : "1");
    for (size_t i = 0; i < side->factors->len; i++) {
        const Piece *factor = &g_array_index(side->factors, Piece, i);
        if (fmpq_sgn(&factor->weight) != side->sign)
            continue;
        if (started) {
            bool digit = expr_is_rational(factor->body) && !is_square_root(factor);
            put(printer, digit ? printer->notation->times_number : printer->notation->times);
            if (ran_out(printer))
                break;
        }
        write_factor(printer, factor, side->minimum, length > 1 ? AS_FACTOR : place);
        started = true;
    }
    close_if(printer, bracket);
}

static void write_quotient(Printer *printer, const Side *above, const Side *below)
{
    const Notation *notation = printer->notation;
    put(printer, notation->quotient.open);
    write_side(printer, above, notation->stacked ? AS_SUM : AS_FACTOR);
    put(printer, notation->quotient.between);
    write_side(printer, below, notation->stacked ? AS_SUM : AS_DIVISOR);
    put(printer, notation->quotient.close);
}

static char *text_unless_one(const fmpz_t x)
{
    return fmpz_is_one(x) ? NULL : decimal_text_of_fmpz(x);
}

/* size * (the product of the factors), for size > 0. */
static void write_product(Printer *printer, const fmpq_t size, const GArray *factors, Expr minimum,
                          Place place)
{
    g_autofree char *decimal = fmpq_is_one(size) ? NULL : as_decimal(printer, size);
    g_autofree char *numerator = decimal ? NULL : text_unless_one(fmpq_numref(size));
    g_autofree char *denominator = decimal ? NULL : text_unless_one(fmpq_denref(size));
    Side above = {decimal ? decimal : numerator, factors, 1, minimum};
    Side below = {denominator, factors, -1, minimum};
    if (side_length(&below) == 0) {
        write_side(printer, &above, place);
        return;
    }
    open_if(printer, place >= AS_DIVISOR);
    if (printer->notation->stacked && denominator && side_length(&below) == 1 && factors->len) {
        /* A coefficient stands in front, where it does not keep a long term from breaking. */
        g_autoptr(GArray) none = pieces_of_product(NULL);
        write_quotient(printer, &(Side){numerator, none, 1, NULL},
                       &(Side){denominator, none, -1, NULL});
        const Piece *first = &g_array_index(factors, Piece, 0);
        put(printer, expr_is_rational(first->body) ? printer->notation->times_number
                                                   : printer->notation->times);
        write_side(printer, &(Side){NULL, factors, 1, minimum}, AS_FACTOR);
    } else {
        write_quotient(printer, &above, &below);
    }
    close_if(printer, place >= AS_DIVISOR);
}

/* A maximum among the factors that is better written as a minimum, or NULL. If its power is odd,
 * it takes up the term's minus sign. */
static Expr find_minimum(const GArray *factors, bool *negative)
{
    for (size_t i = 0; i < factors->len; i++) {
        const Piece *factor = &g_array_index(factors, Piece, i);
        if (!reads_as_min(factor->body) || !rational_is_integer(&factor->weight))
            continue;
        if (fmpz_is_even(fmpq_numref(&factor->weight)))
            return factor->body;
        if (*negative) {
            *negative = false;
            return factor->body;
        }
    }
    return NULL;
}

static void write_term(Printer *printer, const Piece *term, bool first, Place place)
{
    const Notation *notation = printer->notation;
    g_autoptr(GArray) factors = pieces_of_product(term->body);
    bool negative = fmpq_sgn(&term->weight) < 0;
    Expr minimum = find_minimum(factors, &negative);
    LOCAL_FMPQ(size);
    fmpq_abs(size, &term->weight);
    open_if(printer, negative && place > AS_SUM);
    if (first)
        put(printer, negative ? notation->negate : "");
    else
        put(printer, negative ? notation->minus : notation->plus);
    write_product(printer, size, factors, minimum, negative || !first ? AS_FACTOR : place);
    close_if(printer, negative && place > AS_SUM);
}

void write_terms(Printer *printer, Piece *terms, size_t count, Place place)
{
    bool bracket = count > 1 && place > AS_SUM;
    if (count == 0)
        write_number(printer, "0");
    open_if(printer, bracket);
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && printer->symbols_left == 0) {
            put(printer, printer->notation->plus);
            ran_out(printer);
            break;
        }
        write_term(printer, &terms[i], i == 0, count > 1 ? AS_SUM : place);
    }
    close_if(printer, bracket);
}

void write_signed(Printer *printer, Expr e, bool negate, Place place)
{
    if (e->count > 0 && ran_out(printer))
        return;
    g_autoptr(GArray) terms = pieces_of_sum(e, negate);
    printer->depth++;
    write_terms(printer, (Piece *)terms->data, terms->len, place);
    printer->depth--;
}

bool expr_list_write(GString *out, ExprList list, const Notation *notation, size_t limit)
{
    Printer printer = {.out = out, .notation = notation, .symbols_left = limit};
    write_list(&printer, list.items, list.count);
    return !printer.cut;
}

const char *expr_list_text(Dag *dag, ExprList list)
{
    g_autoptr(GString) text = g_string_new(NULL);
    expr_list_write(text, list, &notation_text, TEXT_LIMIT);
    return dag_printf(dag, "%s", text->str);
}

const char *expr_text(Dag *dag, Expr e) { return expr_list_text(dag, (ExprList){&e, 1}); }
