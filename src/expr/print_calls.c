/* Printing functions, choices and lists. */
#include "expr/primitive.h"
#include "expr/printer.h"

enum { SHORT_EXPONENT_DEPTH = 3 };

static void write_whole(Printer *printer, Expr e) { write_signed(printer, e, false, AS_SUM); }

void write_items(Printer *printer, const Fence *fence, const Expr *items, size_t count, bool negate)
{
    put(printer, fence->open);
    for (size_t i = 0; i < count; i++) {
        put(printer, i ? fence->between : "");
        if (ran_out(printer))
            break;
        write_signed(printer, items[i], negate, AS_SUM);
    }
    put(printer, fence->close);
}

static void write_call(Printer *printer, const char *name, const Expr *arguments, size_t count)
{
    printer->notation->function(printer->out, name);
    write_items(printer, &printer->notation->brackets, arguments, count, false);
}

void write_extreme(Printer *printer, Expr e, bool negate)
{
    bool swap = expr_is_rational(e->operands[0]);
    Expr operands[] = {e->operands[swap], e->operands[!swap]};
    printer->notation->function(printer->out, negate ? "min" : "max");
    write_items(printer, &printer->notation->brackets, operands, 2, negate);
}

static void open_call(Printer *printer, const char *name)
{
    printer->notation->function(printer->out, name);
    open_if(printer, true);
}

/* "x + 1 < y" for the test x - y + 1. */
static void write_comparison(Printer *printer, Expr test, Signs signs)
{
    g_autoptr(GArray) terms = pieces_of_sum(test, false);
    g_autoptr(GArray) left = g_array_new(false, false, sizeof(Piece));
    g_autoptr(GArray) right = g_array_new(false, false, sizeof(Piece));
    for (size_t i = 0; i < terms->len; i++) {
        Piece *term = &g_array_index(terms, Piece, i);
        bool negative = fmpq_sgn(&term->weight) < 0;
        fmpq_abs(&term->weight, &term->weight);
        g_array_append_val(negative ? right : left, *term);
    }
    bool turn = left->len == 0 || !g_array_index(left, Piece, 0).body;
    GArray *first = turn ? right : left, *second = turn ? left : right;
    write_terms(printer, (Piece *)first->data, first->len, AS_SUM);
    put(printer, printer->notation->relations[turn ? signs_negate(signs) : signs]);
    write_terms(printer, (Piece *)second->data, second->len, AS_SUM);
}

static void open_if_call(Printer *printer, Expr test, Signs signs, Expr then)
{
    open_call(printer, "if");
    write_comparison(printer, test, signs);
    put(printer, printer->notation->brackets.between);
    write_whole(printer, then);
    put(printer, printer->notation->brackets.between);
}

static void write_select(Printer *printer, Expr e)
{
    Expr test = e->operands[0];
    Expr negative = e->operands[1], zero = e->operands[2], positive = e->operands[3];
    if (expr_is_rational(negative) && fmpq_equal_si((fmpq *)negative->value, -1) &&
        expr_is_zero(zero) && expr_is_one(positive)) {
        write_call(printer, "sign", &test, 1);
        return;
    }
    bool three_ways = negative != zero && zero != positive && negative != positive;
    if (negative == positive)
        open_if_call(printer, test, SIGNS_ZERO, zero);
    else
        open_if_call(printer, test, negative == zero ? SIGNS_NONPOSITIVE : SIGNS_NEGATIVE,
                     negative);
    if (three_ways)
        open_if_call(printer, test, SIGNS_ZERO, zero);
    write_whole(printer, positive);
    close_if(printer, three_ways);
    close_if(printer, true);
}

static void write_matrix_call(Printer *printer, const char *name, Expr e)
{
    const Fence *list = &printer->notation->list;
    open_call(printer, name);
    put(printer, list->open);
    for (size_t row = 0; row < e->index; row++) {
        put(printer, row ? list->between : "");
        if (ran_out(printer))
            break;
        write_items(printer, list, e->operands + row * e->index, e->index, false);
    }
    put(printer, list->close);
    close_if(printer, true);
}

void write_list(Printer *printer, const Expr *items, size_t count)
{
    if (count == 1)
        write_whole(printer, items[0]);
    else
        write_items(printer, &printer->notation->list, items, count, false);
}

static void write_application(Printer *printer, Expr e, Place place)
{
    const Notation *notation = printer->notation;
    Expr argument = e->operands[0];
    if (e->primitive->function == ELEMENTARY_ABS) {
        write_items(printer, &notation->absolute, &argument, 1, false);
    } else if (e->primitive->function == ELEMENTARY_EXP && notation->exponential.open &&
               argument->depth <= SHORT_EXPONENT_DEPTH && place < AS_BASE) {
        write_items(printer, &notation->exponential, &argument, 1, false);
    } else if (e->primitive->logistic > 1) {
        g_autofree char *primes = g_strnfill(e->primitive->logistic - 1, '\'');
        g_autofree char *name = g_strconcat("sigmoid", primes, NULL);
        write_call(printer, name, &argument, 1);
    } else {
        write_call(printer, e->primitive->name, &argument, 1);
    }
}

void write_base(Printer *printer, Expr e, Place place)
{
    const Notation *notation = printer->notation;
    if (e->kind == EXPR_RATIONAL || e->kind == EXPR_SUM || e->kind == EXPR_PRODUCT) {
        write_signed(printer, e, false, place);
        return;
    }
    if (e->count > 0 && ran_out(printer))
        return;
    spend(printer, 1);
    switch (e->kind) {
    case EXPR_PI:
    case EXPR_VARIABLE:
        notation->variable(printer->out, e->kind == EXPR_PI ? "pi" : e->name);
        break;
    case EXPR_APPLY:
        write_application(printer, e, place);
        break;
    case EXPR_SELECT:
        write_select(printer, e);
        break;
    case EXPR_MAX:
        write_extreme(printer, e, false);
        break;
    case EXPR_NORM:
        put(printer, notation->norm.open);
        write_list(printer, e->operands, e->count);
        put(printer, notation->norm.close);
        break;
    case EXPR_LAMBDA_MAX:
    case EXPR_SPECTRAL:
        write_matrix_call(printer, e->kind == EXPR_SPECTRAL ? "norm" : "lambda_max", e);
        break;
    case EXPR_EXPECT:
    case EXPR_DERIVATIVE:
        write_call(printer, e->kind == EXPR_EXPECT ? "E" : "derivative", e->operands, e->count);
        break;
    case EXPR_AT:
        open_call(printer, "at");
        write_whole(printer, e->operands[0]);
        put(printer, notation->brackets.between);
        write_list(printer, e->operands + 1, e->count - 1);
        close_if(printer, true);
        break;
    default:
        notation->function(printer->out, e->kind == EXPR_UNDEFINED ? "undefined" : "too_large");
    }
}
