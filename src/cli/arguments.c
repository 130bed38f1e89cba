#include "cli/arguments.h"

#include "cli/output.h"

#include <getopt.h>
#include <limits.h>
#include <string.h>

const CommandInfo commands[COMMAND_COUNT] = {
    [COMMAND_ALL] = {"", "CASE...", "verdicts, claims and the table", 1, INT_MAX},
    [COMMAND_TABLE] = {"table", "CASE...", "the table alone", 1, INT_MAX},
    [COMMAND_EVAL] = {"eval", "CASE --box=BOX", "F, its derivatives and G over a box", 1, 1},
    [COMMAND_WITNESS] = {"witness", "CASE NAME", "a point at which given constants fail", 2, 2},
    [COMMAND_CHECK] = {"check", "CERTIFICATE", "replay a certificate", 1, 1},
    [COMMAND_NEW] = {"new", "FILE", "write a commented starter case", 1, 1},
};

const VerifyOption flags[FLAG_COUNT] = {
    [FLAG_FORMAT] = {"format", "NAME", "text, json, csv, markdown, latex or html"},
    [FLAG_OUTPUT] = {"output", "FILE", "write the report there; its ending picks a format"},
    [FLAG_CERTIFICATE] = {"certificate", "FILE", "write the proofs there, for `verify check`"},
    [FLAG_BOX] = {"box", "LO:HI,...", "for eval: a range or a value for each parameter"},
    [FLAG_CONSTANTS] = {"constants", "NAME=VALUE,...", "for witness: the constants to break"},
    [FLAG_QUIET] = {"quiet", NULL, "show no progress"},
    [FLAG_HELP] = {"help", NULL, "show this help"},
    [FLAG_VERSION] = {"version", NULL, "show the version"},
};

enum { FIRST_CODE = 256 }; /* getopt_long returns this plus an option's index */

static const VerifyOption *option_at(size_t index)
{
    return index < FLAG_COUNT ? &flags[index] : verify_option(index - FLAG_COUNT);
}

/* What other programs call things. */
static const struct {
    const char *words, *option;
} synonyms[] = {
    {"json", "--format json"},
    {"csv", "--format csv"},
    {"latex tex", "--format latex"},
    {"html", "--format html"},
    {"markdown md", "--format markdown"},
    {"timeout time-limit limit t", "--time"},
    {"jobs cores j", "--threads"},
    {"at point", "--box"},
    {"tolerance precision eps", "--tol"},
    {"radii r R", "--radius"},
    {"verbose proof why v", "--explain"},
    {"q silent", "--quiet"},
    {"V", "--version"},
    {"f", "--format"},
};

static bool complain_of_unknown(const char *option)
{
    const char *start = option + strspn(option, "-");
    g_autofree char *name = g_strndup(start, strcspn(start, "="));
    for (size_t i = 0; i < G_N_ELEMENTS(synonyms); i++) {
        g_auto(GStrv) words = g_strsplit(synonyms[i].words, " ", -1);
        if (g_strv_contains((const char *const *)words, name))
            return complain("there is no option %s; did you mean %s?", option, synonyms[i].option);
    }
    return complain("there is no option %s; see `verify --help`", option);
}

static bool take_option(Arguments *arguments, Verify *verify, size_t index, const char *value)
{
    const char *name = option_at(index)->name;
    if (value && g_str_has_prefix(value, "--") && g_ascii_isalpha(value[2]))
        return complain("--%s needs %s before %s", name, option_at(index)->argument, value);
    if (index < FLAG_COUNT && value && !*value)
        return complain("--%s needs %s", name, flags[index].argument);
    if (index < FLAG_COUNT) {
        arguments->flags[index] = value ? value : "";
        return true;
    }
    if (g_str_equal(name, "alpha"))
        arguments->alphas = value;
    return verify_set(verify, name, value ? value : "yes") || complain_for(verify);
}

static bool read_options(Arguments *arguments, Verify *verify, int argc, char **argv)
{
    g_autoptr(GArray) options = g_array_new(true, true, sizeof(struct option));
    for (size_t i = 0; option_at(i); i++) {
        struct option option = {option_at(i)->name,
                                option_at(i)->argument ? required_argument : no_argument, NULL,
                                FIRST_CODE + (int)i};
        g_array_append_val(options, option);
    }
    for (int code;
         (code = getopt_long(argc, argv, ":ho:", (struct option *)options->data, NULL)) >= 0;) {
        if (code == ':')
            return complain("%s needs a value", argv[optind - 1]);
        if (code == '?') {
            bool is_short = optopt > 0 && optopt < FIRST_CODE;
            return complain_of_unknown(is_short ? (char[]){'-', (char)optopt, '\0'}
                                                : argv[optind - 1]);
        }
        size_t index = code == 'h'   ? FLAG_HELP
                       : code == 'o' ? FLAG_OUTPUT
                                     : (size_t)code - FIRST_CODE;
        if (!take_option(arguments, verify, index, optarg))
            return false;
    }
    return true;
}

static void read_command(Arguments *arguments)
{
    for (Command command = COMMAND_ALL + 1; command < COMMAND_COUNT; command++) {
        if (arguments->operand_count > 0 &&
            g_str_equal(arguments->operands[0], commands[command].name)) {
            arguments->command = command;
            arguments->operands++;
            arguments->operand_count--;
            return;
        }
    }
}

/* Why an operand that is no file may have been typed; NULL if there is no likely reason. */
static char *explain_stray(const Arguments *arguments, int index)
{
    static const char *const verbs[] = {"run", "all", "prove", "report", "verify", NULL};
    const char *operand = arguments->operands[index];
    g_autofree char *with_ending = g_strconcat(operand, ".case", NULL);
    if (g_file_test(operand, G_FILE_TEST_EXISTS))
        return NULL;
    if (g_file_test(with_ending, G_FILE_TEST_EXISTS))
        return g_strdup_printf("did you mean %s?", with_ending);
    if (index == 0 && g_strv_contains(verbs, operand))
        return g_strdup("`verify CASE` needs no command; see `verify --help`");
    if (g_regex_match_simple("^[0-9][0-9./,]*$", operand, 0, 0))
        return g_strdup("join an option's values by commas alone, as in --radius 1,2,4");
    return NULL;
}

static bool check_operands(const Arguments *arguments)
{
    const char *first = arguments->operands[0];
    if (arguments->command == COMMAND_CHECK && g_str_has_suffix(first, ".case"))
        return complain("`verify check` replays a certificate, and %s is a case; run `verify %s`",
                        first, first);
    for (int i = 0; arguments->command < COMMAND_CHECK && i < arguments_input_count(arguments);
         i++) {
        g_autofree char *reason = explain_stray(arguments, i);
        if (reason)
            return complain("there is no file %s; %s", arguments->operands[i], reason);
    }
    return true;
}

static bool check_usage(const Arguments *arguments)
{
    Command command = arguments->command;
    const CommandInfo *info = &commands[command];
    const char *const *given = arguments->flags;
    if (arguments->operand_count < info->least || arguments->operand_count > info->most ||
        (command == COMMAND_EVAL && !given[FLAG_BOX]))
        return complain("expected `verify %s%s%s`; see `verify --help`", info->name,
                        *info->name ? " " : "", info->operands);
    if (given[FLAG_BOX] && command != COMMAND_EVAL)
        return complain("--box belongs to `verify eval`");
    if (given[FLAG_CONSTANTS] && command != COMMAND_WITNESS)
        return complain("--constants belongs to `verify witness`");
    if (given[FLAG_CERTIFICATE] && command > COMMAND_TABLE)
        return complain("--certificate belongs to `verify CASE` and `verify table`");
    if (given[FLAG_CERTIFICATE] && g_strcmp0(given[FLAG_CERTIFICATE], given[FLAG_OUTPUT]) == 0)
        return complain("--certificate and --output name the same file");
    return check_operands(arguments);
}

bool arguments_read(Arguments *arguments, Verify *verify, int argc, char **argv)
{
    *arguments = (Arguments){0};
    if (!read_options(arguments, verify, argc, argv))
        return false;
    arguments->operands = argv + optind;
    arguments->operand_count = argc - optind;
    read_command(arguments);
    if (g_strcmp0(arguments->flags[FLAG_OUTPUT], "-") == 0)
        arguments->flags[FLAG_OUTPUT] = NULL;
    if (arguments->operand_count == 1 && g_str_equal(arguments->operands[0], "help"))
        arguments->flags[FLAG_HELP] = "";
    return arguments->flags[FLAG_HELP] || arguments->flags[FLAG_VERSION] || check_usage(arguments);
}

int arguments_input_count(const Arguments *arguments)
{
    return arguments->command == COMMAND_WITNESS ? 1 : arguments->operand_count;
}
