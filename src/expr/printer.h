/* What the two halves of the printer share: print.c has arithmetic, and print_calls.c the rest. */
#pragma once
#include "expr/print_notation.h"
#include "expr/print_terms.h"

enum { STACK_LIMIT = 30 }; /* on nesting in typeset formulas: TeX has only 255 levels of groups */

/* Where something is written, from the place that takes anything to the one that takes least. */
typedef enum { AS_SUM, AS_FACTOR, AS_DIVISOR, AS_BASE } Place;

typedef struct {
    GString *out;
    const Notation *notation;
    size_t symbols_left;
    size_t depth;
    bool cut;
} Printer;

static inline void put(Printer *printer, const char *text) { g_string_append(printer->out, text); }

static inline void open_if(Printer *printer, bool needed)
{
    put(printer, needed ? printer->notation->brackets.open : "");
}

static inline void close_if(Printer *printer, bool needed)
{
    put(printer, needed ? printer->notation->brackets.close : "");
}

/* Writes an ellipsis if there is no room for more. */
static inline bool ran_out(Printer *printer)
{
    if (printer->symbols_left > 0 && !(printer->notation->stacked && printer->depth > STACK_LIMIT))
        return false;
    put(printer, printer->notation->ellipsis);
    printer->cut = true;
    return true;
}

static inline void spend(Printer *printer, size_t symbols)
{
    printer->symbols_left -= MIN(symbols, printer->symbols_left);
}

void write_signed(Printer *printer, Expr e, bool negate, Place place);
void write_terms(Printer *printer, Piece *terms, size_t count, Place place);

/* Anything but a rational, a sum or a product goes without brackets. */
void write_base(Printer *printer, Expr e, Place place);
void write_items(Printer *printer, const Fence *fence, const Expr *items, size_t count,
                 bool negate);
void write_list(Printer *printer, const Expr *items, size_t count); /* a single item stands bare */

/* A maximum, or its negative as a minimum; a number goes last. */
void write_extreme(Printer *printer, Expr e, bool negate);
