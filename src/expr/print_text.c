/* Formulas in the case language. */
#include "expr/print_notation.h"

static void write_verbatim(GString *out, const char *text) { g_string_append(out, text); }

const Notation notation_text = {
    .brackets = {"(", ", ", ")"},
    .list = {"[", ", ", "]"},
    .quotient = {"", "/", ""},
    .power = {"", "^", ""},
    .root = {"sqrt(", "", ")"},
    .absolute = {"abs(", "", ")"},
    .norm = {"norm(", "", ")"},
    .plus = " + ",
    .minus = " - ",
    .negate = "-",
    .times = "*",
    .times_number = "*",
    .ellipsis = "...",
    .relations = {NULL, " < ", " == ", " <= ", " > ", " != ", " >= "},
    .variable = write_verbatim,
    .function = write_verbatim,
    .number = write_verbatim,
    .text = write_verbatim,
};
