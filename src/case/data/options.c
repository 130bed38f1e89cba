#include "case/data/options.h"

#include "case/limits.h"
#include "case/settled.h"
#include "case/spelling.h"

typedef enum {
    OPTION_DELIMITER,
    OPTION_DECIMAL,
    OPTION_THOUSANDS,
    OPTION_HEADER,
    OPTION_SKIP,
    OPTION_FOOTER,
    OPTION_LABELS,
    OPTION_MISSING,
    OPTION_ENCODING,
    OPTION_FEATURES,
    OPTION_COUNT,
} OptionName;

typedef struct {
    const char *name;
    const char *format; /* NULL for both */
    enum { TAKES_CHOICE, TAKES_TEXT, TAKES_COUNT } takes;
    const char *choices[9];
} Option;

static const Option all_options[OPTION_COUNT] = {
    [OPTION_DELIMITER] = {"delimiter",
                          "csv",
                          TAKES_CHOICE,
                          {",", ";", "tab", "\\t", "\t", "|", " ", ":"}},
    [OPTION_DECIMAL] = {"decimal", "csv", TAKES_CHOICE, {".", ","}},
    [OPTION_THOUSANDS] = {"thousands", "csv", TAKES_CHOICE, {",", ".", " ", "'", "’"}},
    [OPTION_HEADER] = {"header", "csv", TAKES_CHOICE, {"yes", "no"}},
    [OPTION_SKIP] = {"skip", "csv", TAKES_COUNT, {NULL}},
    [OPTION_FOOTER] = {"footer", "csv", TAKES_COUNT, {NULL}},
    [OPTION_LABELS] = {"labels", NULL, TAKES_CHOICE, {"exact", "loose"}},
    [OPTION_MISSING] = {"missing", NULL, TAKES_CHOICE, {"drop", "error"}},
    [OPTION_ENCODING] = {"encoding", NULL, TAKES_TEXT, {NULL}},
    [OPTION_FEATURES] = {"features", "libsvm", TAKES_COUNT, {NULL}},
};

/* What the line gave for one option; {0} if nothing. */
typedef struct {
    const Syntax *syntax;
    size_t count;
} Given;

static bool read_count(Reader *reader, Given *given, const Option *option)
{
    slong count = 0;
    if (!evaluate_integer(reader, NULL, &count, given->syntax, option->name))
        return false;
    given->count = (size_t)count;
    return (count >= 0 && count <= DATA_COLUMN_LIMIT) ||
           fail_at(reader->error, given->syntax->place, "%s runs from 0 to the limit of %d",
                   option->name, DATA_COLUMN_LIMIT);
}

static bool read_text(Reader *reader, Given *given, const Option *option)
{
    const Syntax *value = given->syntax;
    if (value->kind == SYNTAX_STRING &&
        (option->takes == TAKES_TEXT || g_strv_contains(option->choices, value->text)))
        return true;
    fail_at(reader->error, value->place, "%s cannot be %s", option->name,
            place_brief(reader->dag, value->place));
    g_autofree char *choices = g_strjoinv("\" or \"", (char **)option->choices);
    return suggest(reader->error, "write \"%s\"", option->takes == TAKES_TEXT ? "UTF-16" : choices);
}

static bool read_option(const RandomLine *line, Given *given, const Syntax *syntax)
{
    static const Synonym synonyms[] = {
        {"sep separator delim", "write delimiter = \";\""},
        {"dec", "write decimal = \",\""},
        {"skiprows", "write skip = 2"},
        {"na dropna", "write missing = \"drop\""},
        {0},
    };
    Reader *reader = line->reader;
    Spelling spelling = {syntax->text, NULL, 0};
    for (size_t i = 0; i < OPTION_COUNT; i++) {
        const Option *option = &all_options[i];
        if (option->format && strcmp(option->format, line->law->text) != 0)
            continue;
        if (strcmp(option->name, syntax->text) == 0) {
            given[i].syntax = syntax->children[0];
            return (option->takes == TAKES_COUNT ? read_count : read_text)(reader, &given[i],
                                                                           option);
        }
        spelling_offer(&spelling, option->name);
    }
    for (size_t i = 0; i < line->count; i++)
        spelling_offer(&spelling, line->names[i].name->text);
    fail_at(reader->error, syntax->place,
            "'%s' is neither a variable of this line nor an option of %s", syntax->text,
            line->law->text);
    return spelling_suggest(reader->error, &spelling, synonyms, "name it before the '~'");
}

static const char *text_of(Given given) { return given.syntax ? given.syntax->text : ""; }

static DataOptions options_of(const Given *given)
{
    const char *delimiter = text_of(given[OPTION_DELIMITER]);
    DataOptions options = {
        .delimiter = (char)(strlen(delimiter) > 1 ? '\t' : *delimiter),
        .decimal = *text_of(given[OPTION_DECIMAL]),
        .thousands = text_of(given[OPTION_THOUSANDS]),
        .encoding = text_of(given[OPTION_ENCODING]),
        .has_skip = given[OPTION_SKIP].syntax,
        .has_footer = given[OPTION_FOOTER].syntax,
        .skip = given[OPTION_SKIP].count,
        .footer = given[OPTION_FOOTER].count,
        .drop_missing = g_str_equal(text_of(given[OPTION_MISSING]), "drop"),
        .features = given[OPTION_FEATURES].count,
    };
    if (given[OPTION_HEADER].syntax)
        options.header =
            g_str_equal(text_of(given[OPTION_HEADER]), "yes") ? HEADER_PRESENT : HEADER_ABSENT;
    if (given[OPTION_LABELS].syntax)
        options.labels =
            g_str_equal(text_of(given[OPTION_LABELS]), "exact") ? LABELS_EXACT : LABELS_LOOSE;
    return options;
}

static bool settle_decimal_mark(const RandomLine *line, DataOptions *options)
{
    if (data_is_libsvm(line))
        options->decimal = '.';
    if (!*options->thousands)
        return true;
    if (!options->decimal)
        options->decimal = *options->thousands == '.' ? ',' : '.';
    return options->decimal != *options->thousands ||
           fail_at(line->reader->error, line->law->place,
                   "one mark cannot serve for decimals and for thousands");
}

/* Of two names for a LIBSVM file, the first is the label and the second the rest. Any other name
 * takes the column that is called the same. */
static const Syntax *default_form(const RandomLine *line, size_t index)
{
    Syntax *form = DAG_NEW(line->reader->dag, Syntax, 1);
    *form = *line->names[index].name;
    form->kind = SYNTAX_STRING;
    if (data_is_libsvm(line) && line->count == 2) {
        form->kind = index == 0 ? SYNTAX_STRING : SYNTAX_NAME;
        form->text = index == 0 ? "label" : "rest";
    }
    return form;
}

bool data_read_arguments(const RandomLine *line, DataOptions *options, const Syntax **forms)
{
    Reader *reader = line->reader;
    const Syntax *law = line->law;
    if (law->count == 0 || law->children[0]->kind != SYNTAX_STRING) {
        fail_at(reader->error, law->place, "%s needs the name of a file, in quotes", law->text);
        return suggest(reader->error,
                       "write csv(\"d.csv\", y = \"label\", x = rest) or libsvm(\"d\")");
    }
    for (size_t i = 0; i < line->count; i++)
        forms[i] = default_form(line, i);
    Given given[OPTION_COUNT] = {0};
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 1; i < law->count; i++) {
        const Syntax *option = law->children[i];
        if (option->kind != SYNTAX_OPTION) {
            fail_at(reader->error, option->place, "expected NAME = COLUMNS after the file");
            return suggest(reader->error, "write y = \"label\", or x = [\"a\", \"b\"] for several");
        }
        if (!g_hash_table_add(seen, (void *)option->text))
            return fail_at(reader->error, option->place, "'%s' is given twice", option->text);
        size_t owner = 0;
        while (owner < line->count && strcmp(line->names[owner].name->text, option->text) != 0)
            owner++;
        if (owner < line->count)
            forms[owner] = option->children[0];
        else if (!read_option(line, given, option))
            return false;
    }
    *options = options_of(given);
    return settle_decimal_mark(line, options);
}
