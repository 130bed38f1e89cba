#include "api/options.h"

#include "search/effort.h"

#include <math.h>
#include <string.h>

typedef enum {
    VALUE_CASE,     /* one text in the case language */
    VALUE_SETTINGS, /* likewise, and each adds to the earlier ones */
    VALUE_NAMES,    /* separated by commas */
    VALUE_CHOICE,   /* one of `choices`, of which the first is the default */
    VALUE_REAL,
    VALUE_WHOLE,
} ValueKind;

typedef struct {
    VerifyOption about;
    ValueKind kind;
    double least, most, fallback; /* a fallback of 0 leaves the choice to the code that asks */
    const char *choices[4];
} Option;

static const Option table[OPTION_COUNT] = {
    [OPTION_RADIUS] = {.about = {"radius", "R,...", "the table's radii, in place of the case's"}},
    [OPTION_ALPHA] = {.about = {"alpha", "A",
                                "the exponent, in (0, 1]; a list gives a report for each"}},
    [OPTION_SET] = {{"set", "NAME=VALUE", "override a const; may be repeated"},
                    .kind = VALUE_SETTINGS},
    [OPTION_ONLY] = {{"only", "KEY,...", "only these table entries, verdicts and claims"},
                     .kind = VALUE_NAMES},
    [OPTION_EXPLAIN] = {{"explain", "KEY,...", "the steps of these proofs or refutations"},
                        .kind = VALUE_NAMES},
    [OPTION_TOL] = {{"tol", "T", "relative width of a converged entry (default 1e-6)"},
                    VALUE_REAL,
                    .least = 1e-100,
                    .most = 0.999,
                    .fallback = 1e-6},
    [OPTION_TIME] = {{"time", "SECONDS", "limit for the whole of one case (default 10)"},
                     VALUE_REAL,
                     .least = 1e-6,
                     .most = 1e9,
                     .fallback = 10},
    [OPTION_THREADS] = {{"threads", "N", "how many to use (default: all cores)"},
                        VALUE_WHOLE,
                        .least = 1,
                        .most = 1024},
    [OPTION_DIGITS] = {{"digits", "N", "significant digits (default: what --tol needs)"},
                       VALUE_WHOLE,
                       .least = 1,
                       .most = 1000},
    [OPTION_ARITHMETIC] = {{"arithmetic", "KIND", "fastest, portable or arb"},
                           VALUE_CHOICE,
                           .choices = {[ARITHMETIC_FASTEST] = "fastest",
                                       [ARITHMETIC_PORTABLE] = "portable",
                                       [ARITHMETIC_ARB] = "arb"}},
    [OPTION_CROSS_CHECK] = {{"cross-check", NULL,
                             "also try to overturn settled verdicts, as a self-test"},
                            VALUE_CHOICE,
                            .choices = {"no", "yes"}},
};

const VerifyOption *verify_option(size_t index)
{
    return index < OPTION_COUNT ? &table[index].about : NULL;
}

void options_clear(Options *options)
{
    for (OptionKey key = 0; key < OPTION_COUNT; key++)
        g_clear_pointer(&options->values[key], g_ptr_array_unref);
}

static bool check_number(const Option *option, const char *value, Error *error)
{
    char *end = NULL;
    double number = g_ascii_strtod(value, &end);
    bool whole = option->kind == VALUE_WHOLE;
    if (end != value && !*end && number >= option->least && number <= option->most &&
        (!whole || number == floor(number)))
        return true;
    return error_set(error, "--%s needs a %snumber from %g to %g, not '%s'", option->about.name,
                     whole ? "whole " : "", option->least, option->most, value);
}

static void add_value(GPtrArray **values, const char *value)
{
    if (!*values) {
        *values = g_ptr_array_new_with_free_func(g_free);
        g_ptr_array_add(*values, NULL);
    }
    g_ptr_array_insert(*values, (int)(*values)->len - 1, g_strdup(value));
}

static bool set_value(GPtrArray **values, const Option *option, const char *value, Error *error)
{
    if (value && !g_utf8_validate(value, -1, NULL))
        return error_set(error, "the value of --%s is not UTF-8", option->about.name);
    if (value && option->kind == VALUE_CHOICE && !g_strv_contains(option->choices, value)) {
        g_autofree char *choices = g_strjoinv(", ", (char **)option->choices);
        return error_set(error, "--%s needs one of %s, not '%s'", option->about.name, choices,
                         value);
    }
    if (value && !value[strspn(value, ", ")])
        return error_set(error, "--%s needs %s", option->about.name, option->about.argument);
    if (value && option->kind >= VALUE_REAL && !check_number(option, value, error))
        return false;
    if (!value || option->kind != VALUE_SETTINGS)
        g_clear_pointer(values, g_ptr_array_unref);
    if (value && option->kind == VALUE_NAMES) {
        g_auto(GStrv) names = g_strsplit_set(value, ", ", -1);
        for (char **name = names; *name; name++)
            if (**name)
                add_value(values, *name);
    } else if (value) {
        add_value(values, value);
    }
    return true;
}

bool options_set(Options *options, const char *name, const char *value, bool *changes_case,
                 Error *error)
{
    for (OptionKey key = 0; key < OPTION_COUNT; key++) {
        if (g_strcmp0(table[key].about.name, name) == 0) {
            *changes_case = table[key].kind <= VALUE_SETTINGS;
            return set_value(&options->values[key], &table[key], value, error);
        }
    }
    return error_set(error, "there is no option '%s'", name ? name : "");
}

const char *const *options_values(const Options *options, OptionKey key)
{
    return options->values[key] ? (const char *const *)options->values[key]->pdata : NULL;
}

const char *options_text(const Options *options, OptionKey key)
{
    return options->values[key] ? options->values[key]->pdata[0] : NULL;
}

double options_number(const Options *options, OptionKey key)
{
    const char *text = options_text(options, key);
    return text ? g_ascii_strtod(text, NULL) : table[key].fallback;
}

size_t options_choice(const Options *options, OptionKey key)
{
    const char *text = options_text(options, key);
    size_t place = 0;
    while (text && !g_str_equal(table[key].choices[place], text))
        place++;
    return place;
}

void append_argument(GString *command, const char *word)
{
    bool plain = *word && !word[strspn(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "+,-./:=_")];
    g_autofree char *quoted = plain ? g_strdup(word) : g_shell_quote(word);
    g_string_append_printf(command, "%s%s", command->len ? " " : "", quoted);
}

void options_append(GString *command, const Options *options)
{
    for (OptionKey key = 0; key < OPTION_COUNT; key++) {
        const char *const *values = options_values(options, key);
        if (!values || key == OPTION_THREADS ||
            (table[key].kind == VALUE_CHOICE && !options_choice(options, key)))
            continue;
        g_autofree char *joined = g_strjoinv(",", (char **)values);
        const char *const as_one[] = {joined, NULL};
        if (table[key].kind == VALUE_NAMES)
            values = as_one;
        for (; *values; values++) {
            g_string_append_printf(command, " --%s", table[key].about.name);
            if (table[key].about.argument)
                append_argument(command, *values);
        }
    }
}
