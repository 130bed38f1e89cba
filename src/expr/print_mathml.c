/* Formulas in MathML Core, and text in HTML. */
#include "expr/print_notation.h"
#include "expr/print_symbols.h"

static void write_text(GString *out, const char *utf8)
{
    g_autofree char *escaped = g_markup_escape_text(utf8, -1);
    g_string_append(out, escaped);
}

static void write_element(GString *out, const char *tag, const char *text)
{
    g_string_append_printf(out, "<%s>", tag);
    write_text(out, text);
    g_string_append_printf(out, "</%s>", tag);
}

static void write_variable(GString *out, const char *name)
{
    g_auto(GStrv) parts = split_subscript(name);
    g_string_append(out, *parts[1] ? "<msub>" : "");
    write_element(out, "mi", parts[0]);
    if (*parts[1]) {
        write_element(out, g_ascii_isdigit(*parts[1]) ? "mn" : "mi", parts[1]);
        g_string_append(out, "</msub>");
    }
}

static void write_function(GString *out, const char *name)
{
    if (g_str_has_prefix(name, "sigmoid")) {
        g_string_append(out, "<mi>σ");
        for (const char *prime = name + strlen("sigmoid"); *prime; prime++)
            g_string_append(out, "′");
        g_string_append(out, "</mi>");
    } else if (g_str_equal(name, "E") || g_str_equal(name, "gamma")) {
        g_string_append_printf(out, "<mi mathvariant=\"normal\">%s</mi>", *name == 'E' ? "E" : "Γ");
    } else if (g_str_equal(name, "lambda_max")) {
        write_variable(out, name);
    } else {
        write_element(out, "mi", name);
    }
}

static void write_number(GString *out, const char *decimal)
{
    if (*decimal == '-') {
        g_string_append(out, "<mo form=\"prefix\">−</mo>");
        decimal++;
    }
    int length = (int)strcspn(decimal, "e");
    g_string_append_printf(out, "<mn>%.*s</mn>", length,
                           g_str_equal(decimal, "inf") ? "∞" : decimal);
    if (decimal[length])
        g_string_append_printf(out, "<mo>×</mo><msup><mn>10</mn><mn>%s%s</mn></msup>",
                               decimal[length + 1] == '-' ? "−" : "", decimal + length + 2);
}

#define FENCE(symbol) "<mo stretchy=\"false\" lspace=\"0\" rspace=\"0\">" symbol "</mo>"

const Notation notation_mathml = {
    .brackets = {"<mrow>" FENCE("("), "<mo>,</mo>", FENCE(")") "</mrow>"},
    .list = {"<mrow>" FENCE("("), "<mo>,</mo>", FENCE(")") "</mrow>"},
    .quotient = {"<mfrac><mrow>", "</mrow><mrow>", "</mrow></mfrac>"},
    .power = {"<msup><mrow>", "</mrow><mrow>", "</mrow></msup>"},
    .root = {"<msqrt>", "", "</msqrt>"},
    .absolute = {"<mrow>" FENCE("|"), "", FENCE("|") "</mrow>"},
    .norm = {"<mrow>" FENCE("‖"), "", FENCE("‖") "</mrow>"},
    .exponential = {"<msup><mi mathvariant=\"normal\">e</mi><mrow>", "", "</mrow></msup>"},
    .stacked = true,
    .plus = "<mo>+</mo>",
    .minus = "<mo>−</mo>",
    .negate = "<mo form=\"prefix\">−</mo>",
    .times = "<mspace width=\"0.15em\"></mspace>",
    .times_number = "<mo>·</mo>",
    .ellipsis = "<mi>…</mi>",
    .relations = {NULL, "<mo>&lt;</mo>", "<mo>=</mo>", "<mo>≤</mo>", "<mo>&gt;</mo>", "<mo>≠</mo>",
                  "<mo>≥</mo>"},
    .variable = write_variable,
    .function = write_function,
    .number = write_number,
    .text = write_text,
};
