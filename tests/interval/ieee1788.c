/* Runs the IEEE 1788 test vectors (.itl files) of a folder on every back end: ieee1788 FOLDER. */
#include "case/model.h"
#include "interval/back_ends.h"

#include <math.h>
#include <string.h>

enum { INPUTS = 3 };

static const struct {
    const char *name, *formula;
} operations[] = {
    {"pos", "x"},
    {"neg", "-x"},
    {"add", "x + y"},
    {"sub", "x - y"},
    {"mul", "x*y"},
    {"div", "x/y"},
    {"recip", "1/x"},
    {"sqr", "x^2"},
    {"sqrt", "sqrt(x)"},
    {"cbrt", "sign(x)*abs(x)^(1/3)"},
    {"fma", "x*y + z"},
    {"pown", "x^"},
    {"pow", "x^y"},
    {"hypot", "norm([x, y])"},
    {"abs", "abs(x)"},
    {"sign", "sign(x)"},
    {"min", "min(x, y)"},
    {"max", "max(x, y)"},
    {"exp", "exp(x)"},
    {"exp2", "2^x"},
    {"exp10", "10^x"},
    {"expm1", "exp(x) - 1"},
    {"log", "log(x)"},
    {"log2", "log(x)/log(2)"},
    {"log10", "log(x)/log(10)"},
    {"logp1", "log1p(x)"},
    {"sin", "sin(x)"},
    {"cos", "cos(x)"},
    {"tan", "sin(x)/cos(x)"},
    {"cot", "cos(x)/sin(x)"},
    {"sec", "1/cos(x)"},
    {"csc", "1/sin(x)"},
    {"atan", "atan(x)"},
    {"sinh", "sinh(x)"},
    {"cosh", "cosh(x)"},
    {"tanh", "tanh(x)"},
    {"sech", "1/cosh(x)"},
    {"csch", "1/sinh(x)"},
    {"coth", "1/tanh(x)"},
};

typedef struct {
    const Model *model;
    size_t vectors, skipped;
    size_t failed[1 + ISA_COUNT], tight[1 + ISA_COUNT];
} Tally;

typedef struct {
    double lo, hi; /* lo > hi if it is empty */
} Pair;

/* Reads the interval at the next bracket, and moves past it. */
static bool read_pair(Pair *pair, const char **text)
{
    const char *open = strchr(*text, '['), *close = open ? strchr(open, ']') : NULL;
    if (!close)
        return false;
    *text = close + 1;
    char *end;
    pair->lo = pair->hi = g_ascii_strtod(open + 1, &end);
    end += strspn(end, " ");
    if (*end == ',')
        pair->hi = g_ascii_strtod(end + 1, NULL);
    if (g_str_has_prefix(open, "[entire"))
        *pair = (Pair){-INFINITY, INFINITY};
    if (g_str_has_prefix(open, "[empty"))
        *pair = (Pair){1, 0};
    return true;
}

static bool is_near(double end, double expected)
{
    return end == expected || fabs(end - expected) <= 1e-12 * fmax(1, fabs(expected));
}

/* An empty result is an operation that is defined nowhere; but here 0^0 is 1. */
static void run_vector(Tally *tally, const char *line, const char *formula, const Interval *box,
                       Pair expected)
{
    const Model *model = tally->model;
    Error error = {0};
    Expr e = model_parse_expression(model, "vector", formula, &error);
    if (!e)
        g_error("%s", error.message);
    g_auto(BackEnds) all = back_ends_of(model->dag, model->laws, model->parameters, e);
    tally->vectors++;
    for (size_t back_end = 0; back_end < back_end_count(); back_end++) {
        LOCAL_INTERVAL(result);
        Regularity regularity = back_ends_run(&all, back_end, &result, box);
        Pair got;
        interval_get_doubles(&got.lo, &got.hi, &result);
        bool empty = expected.lo > expected.hi;
        bool passed = empty ? regularity < REGULARITY_DEFINED || strcmp(formula, "x^y") == 0
                            : got.lo <= expected.lo && expected.hi <= got.hi &&
                                  regularity != REGULARITY_NOWHERE;
        tally->failed[back_end] += !passed;
        tally->tight[back_end] +=
            empty || (is_near(got.lo, expected.lo) && is_near(got.hi, expected.hi));
        if (!passed)
            printf("%s gives [%a, %a] for %s\n", back_end_name(back_end), got.lo, got.hi, line);
    }
}

static const char *formula_of(const char *line)
{
    size_t length = strcspn(line, " ");
    for (size_t i = 0; i < G_N_ELEMENTS(operations); i++) {
        if (strlen(operations[i].name) == length && strncmp(line, operations[i].name, length) == 0)
            return operations[i].formula;
    }
    return NULL;
}

/* False if it has no counterpart here: another operation, a decoration, or an empty argument. */
static bool run_line(Tally *tally, const char *line, Interval *box)
{
    const char *formula = formula_of(line), *result = strchr(line, '=');
    if (!formula || strstr(line, "]_") || strstr(line, "[nai"))
        return false;
    g_autofree char *arguments = g_strndup(line, (gsize)(result - line));
    const char *rest = arguments;
    Pair pair;
    for (size_t i = 0; i < INPUTS && read_pair(&pair, &rest); i++) {
        if (i == 0 && strcmp(formula, "x^y") == 0 && pair.hi >= 0)
            pair.lo = fmax(pair.lo, 0);
        if (pair.lo > pair.hi)
            return false;
        interval_set_doubles(&box[i], pair.lo, pair.hi);
    }
    g_autofree char *whole = g_str_has_suffix(formula, "^")
                                 ? g_strdup_printf("%s(%s)", formula, rest)
                                 : g_strdup(formula);
    if (!read_pair(&pair, &result))
        return false;
    run_vector(tally, line, whole, box, pair);
    return true;
}

static bool run_file(Tally *tally, const char *path)
{
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL))
        return false;
    g_autoptr(GRegex) comments = g_regex_new("/\\*.*?\\*/|//[^\n]*", G_REGEX_DOTALL, 0, NULL);
    g_autofree char *bare = g_regex_replace_literal(comments, text, -1, 0, "", 0, NULL);
    g_auto(GStrv) lines = g_strsplit(bare, "\n", -1);
    Interval *box = interval_vec_new(INPUTS);
    for (char **line = lines; *line; line++) {
        if (strchr(*line, '='))
            tally->skipped += !run_line(tally, g_strstrip(*line), box);
    }
    interval_vec_free(box, INPUTS);
    return true;
}

int main(int argc, char **argv)
{
    g_autoptr(GDir) folder = argc == 2 ? g_dir_open(argv[1], 0, NULL) : NULL;
    if (!folder) {
        fputs("usage: ieee1788 FOLDER\n", stderr);
        return 2;
    }
    const char *text = "param x, y, z\nloss x";
    Error error = {0};
    g_autoptr(Model) model = model_parse("vectors", text, strlen(text), &(Overrides){0}, &error);
    Tally tally = {.model = model};
    bool passed = true;
    for (const char *name; (name = g_dir_read_name(folder));) {
        g_autofree char *path = g_build_filename(argv[1], name, NULL);
        passed &= !g_str_has_suffix(name, ".itl") || run_file(&tally, path);
    }
    printf("%zu vectors; %zu more have no counterpart\n", tally.vectors, tally.skipped);
    for (size_t i = 0; i < back_end_count(); i++) {
        printf("%-8s %zu passed, %zu failed; %zu tight to 1e-12\n", back_end_name(i),
               tally.vectors - tally.failed[i], tally.failed[i], tally.tight[i]);
        passed &= tally.failed[i] == 0;
    }
    flint_cleanup();
    return !passed || tally.vectors == 0;
}
