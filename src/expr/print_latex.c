/* Formulas and text in LaTeX, for pdflatex with T1 fonts, amsmath and amssymb. */
#include "expr/print_notation.h"
#include "expr/print_symbols.h"

/* Letters of Latin-1 and Latin Extended-A that T1 fonts have. */
static bool is_latin_letter(gunichar c)
{
    return c >= 0xc0 && c <= 0x17e && g_unichar_isalpha(c) && !g_utf8_strchr("ĦħĸĿŀŉŦŧ", -1, c);
}

static void write_character(GString *out, gunichar c)
{
    static const char *const commands[128] = {
        ['\\'] = "\\textbackslash{}",
        ['^'] = "\\textasciicircum{}",
        ['~'] = "\\textasciitilde{}",
        ['<'] = "\\textless{}",
        ['>'] = "\\textgreater{}",
        ['|'] = "\\textbar{}",
        ['['] = "{[}",
        [']'] = "{]}",
        ['`'] = "\\textasciigrave{}",
        ['\n'] = " ",
        ['\t'] = " ",
    };
    const char *symbol = c < 128 ? NULL : latex_symbol(c);
    if (c < 128 && commands[c])
        g_string_append(out, commands[c]);
    else if (c < 128 && strchr("#$%&_{}", (int)c))
        g_string_append_printf(out, "\\%c", (int)c);
    else if (symbol)
        g_string_append_printf(out, "\\ensuremath{{%s}}", symbol);
    else if ((c >= ' ' && c < 127) || is_latin_letter(c) || g_utf8_strchr("–—‘’“”", -1, c))
        g_string_append_unichar(out, c);
    else
        g_string_append_printf(out, "{[U+%04X]}", c);
}

static void write_text(GString *out, const char *utf8)
{
    for (const char *c = utf8; *c; c = g_utf8_next_char(c)) {
        write_character(out, g_utf8_get_char(c));
        if (c[0] == c[1] && strchr("-,'", *c))
            g_string_append(out, "{}"); /* or the pair would become a dash or a quotation mark */
    }
}

/* One letter is a mathematical letter, and more are a word. */
static void write_word(GString *out, const char *word, const char *font)
{
    const char *symbol = latex_symbol(g_utf8_get_char(word));
    bool single = g_utf8_strlen(word, -1) == 1;
    if (single && symbol) {
        g_string_append_printf(out, "{%s}", symbol);
    } else if ((single && g_ascii_isalpha(*word)) || !word[strspn(word, "0123456789,")]) {
        g_string_append(out, word);
    } else {
        g_string_append_printf(out, "\\%s{", font);
        write_text(out, word);
        g_string_append_c(out, '}');
    }
}

static void write_variable(GString *out, const char *name)
{
    g_auto(GStrv) parts = split_subscript(name);
    write_word(out, parts[0], "textit");
    if (*parts[1]) {
        g_string_append(out, "_{");
        write_word(out, parts[1], "textup");
        g_string_append_c(out, '}');
    }
}

static void write_function(GString *out, const char *name)
{
    if (g_str_has_prefix(name, "sigmoid")) {
        g_string_append_printf(out, "\\sigma%s", name + strlen("sigmoid"));
    } else if (g_str_equal(name, "E")) {
        g_string_append(out, "\\mathbb{E}");
    } else if (g_str_equal(name, "gamma")) {
        g_string_append(out, "\\Gamma");
    } else if (g_str_equal(name, "lambda_max")) {
        g_string_append(out, "\\lambda_{\\max}");
    } else {
        g_string_append(out, "\\operatorname{");
        write_text(out, name);
        g_string_append_c(out, '}');
    }
}

/* An exponent may be longer than a line, so a long one is written after a caret, with breaks. */
static void write_power_of_ten(GString *out, const char *exponent)
{
    enum { LONG_EXPONENT = 24 };
    if (strlen(exponent) <= LONG_EXPONENT) {
        g_string_append_printf(out, "10^{%s}", exponent);
        return;
    }
    g_string_append(out, "10\\text{\\textasciicircum}");
    for (size_t i = 0; exponent[i]; i++)
        g_string_append_printf(out, "%s%c", i % 4 ? "" : "\\allowbreak", exponent[i]);
}

static void write_number(GString *out, const char *decimal)
{
    size_t length = strcspn(decimal, "e");
    if (g_str_has_suffix(decimal, "inf")) {
        g_string_append(out, *decimal == '-' ? "-\\infty " : "\\infty ");
        return;
    }
    if (!g_str_has_prefix(decimal, "1e")) {
        g_string_append_len(out, decimal, (gssize)length);
        g_string_append(out, decimal[length] ? "\\times " : "");
    }
    if (decimal[length])
        write_power_of_ten(out, decimal + length + 1 + (decimal[length + 1] == '+'));
}

/* Plain brackets, unlike \left and \right, let a long formula break across lines. */
const Notation notation_latex = {
    .brackets = {"(", ",\\allowbreak ", ")"},
    .list = {"(", ",\\allowbreak\\, ", ")"},
    .quotient = {"\\frac{", "}{", "}"},
    .power = {"", "^{", "}"},
    .root = {"\\sqrt{", "", "}"},
    .absolute = {"\\lvert ", "", "\\rvert "},
    .norm = {"\\lVert ", "", "\\rVert "},
    .exponential = {"\\mathrm{e}^{", "", "}"},
    .stacked = true,
    .plus = " + ",
    .minus = " - ",
    .negate = "-",
    .times = "\\,",
    .times_number = "\\cdot ",
    .ellipsis = "\\dots ",
    .relations = {NULL, " < ", " = ", " \\le ", " > ", " \\ne ", " \\ge "},
    .variable = write_variable,
    .function = write_function,
    .number = write_number,
    .text = write_text,
};
