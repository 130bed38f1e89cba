#include "case/data/options.h"

#include "case/evaluate.h"
#include "case/limits.h"
#include "case/spelling.h"

/* `text` is the string that was given, or `choice` its place among the row's choices, or `choice`
 * is the integer. */
typedef void Setter(DataOptions *options, const char *text, size_t choice);

static void set_delimiter(DataOptions *options, const char *text, size_t choice)
{
    (void)text;
    options->delimiter = ",;\t\t\t| :"[choice];
}

static void set_decimal(DataOptions *options, const char *text, size_t choice)
{
    (void)choice;
    options->decimal = text[0];
}

static void set_thousands(DataOptions *options, const char *text, size_t choice)
{
    (void)choice;
    options->thousands = text;
}

static void set_encoding(DataOptions *options, const char *text, size_t choice)
{
    (void)choice;
    options->encoding = text;
}

static void set_header(DataOptions *options, const char *text, size_t choice)
{
    (void)text;
    options->header = choice == 0 ? HEADER_PRESENT : HEADER_ABSENT;
}

static void set_labels(DataOptions *options, const char *text, size_t choice)
{
    (void)text;
    options->labels = choice == 0 ? LABELS_EXACT : LABELS_LOOSE;
}

static void set_missing(DataOptions *options, const char *text, size_t choice)
{
    (void)text;
    options->drop_missing = choice == 0;
}

static void set_skip(DataOptions *options, const char *text, size_t choice)
{
    (void)text;
    options->has_skip = true;
    options->skip = choice;
}

static void set_footer(DataOptions *options, const char *text, size_t choice)
{
    (void)text;
    options->has_footer = true;
    options->footer = choice;
}

static void set_features(DataOptions *options, const char *text, size_t choice)
{
    (void)text;
    options->features = choice;
}

typedef struct {
    const char *name;
    const char *format; /* NULL for both */
    enum { TAKES_CHOICE, TAKES_TEXT, TAKES_COUNT } takes;
    const char *choices[9];
    Setter *set;
} Option;

static const Option all_options[] = {
    {"delimiter",
     "csv",
     TAKES_CHOICE,
     {",", ";", "tab", "\\t", "\t", "|", " ", ":"},
     set_delimiter},
    {"decimal", "csv", TAKES_CHOICE, {".", ","}, set_decimal},
    {"thousands", "csv", TAKES_CHOICE, {",", ".", " ", "'", "’"}, set_thousands},
    {"header", "csv", TAKES_CHOICE, {"yes", "no"}, set_header},
    {"skip", "csv", TAKES_COUNT, {NULL}, set_skip},
    {"footer", "csv", TAKES_COUNT, {NULL}, set_footer},
    {"labels", NULL, TAKES_CHOICE, {"exact", "loose"}, set_labels},
    {"missing", NULL, TAKES_CHOICE, {"drop", "error"}, set_missing},
    {"encoding", NULL, TAKES_TEXT, {NULL}, set_encoding},
    {"features", "libsvm", TAKES_COUNT, {NULL}, set_features},
};

static bool read_count(Reader *reader, DataOptions *options, const Option *option,
                       const Syntax *value)
{
    slong count = 0;
    if (!evaluate_integer(reader, NULL, &count, value, option->name))
        return false;
    if (count < 0 || count > DATA_COLUMN_LIMIT)
        return fail_at(reader->error, value->place, "%s runs from 0 to the limit of %d",
                       option->name, DATA_COLUMN_LIMIT);
    option->set(options, NULL, (size_t)count);
    return true;
}

static bool read_text(Reader *reader, DataOptions *options, const Option *option,
                      const Syntax *value)
{
    size_t choice = 0;
    while (option->choices[choice] && !syntax_is(value, SYNTAX_STRING, option->choices[choice]))
        choice++;
    if (option->takes == TAKES_TEXT ? value->kind == SYNTAX_STRING
                                    : option->choices[choice] != NULL) {
        option->set(options, value->text, choice);
        return true;
    }
    fail_at(reader->error, value->place, "%s cannot be %s", option->name,
            place_brief(reader->dag, value->place));
    g_autofree char *choices = g_strjoinv("\" or \"", (char **)option->choices);
    return suggest(reader->error, "write \"%s\"", option->takes == TAKES_TEXT ? "UTF-16" : choices);
}

bool data_read_option(const RandomLine *line, DataOptions *options, const Syntax *syntax)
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
    for (size_t i = 0; i < G_N_ELEMENTS(all_options); i++) {
        const Option *option = &all_options[i];
        if (option->format && strcmp(option->format, line->law->text) != 0)
            continue;
        if (strcmp(option->name, syntax->text) == 0)
            return (option->takes == TAKES_COUNT ? read_count : read_text)(reader, options, option,
                                                                           syntax->children[0]);
        spelling_offer(&spelling, option->name);
    }
    for (size_t i = 0; i < line->count; i++)
        spelling_offer(&spelling, line->names[i].name->text);
    fail_at(reader->error, syntax->place,
            "'%s' is neither a variable of this line nor an option of %s", syntax->text,
            line->law->text);
    return spelling_suggest(reader->error, &spelling, synonyms, "name it before the '~'");
}

bool data_finish_options(const RandomLine *line, DataOptions *options)
{
    if (strcmp(line->law->text, "libsvm") == 0)
        options->decimal = '.';
    if (!options->thousands)
        return true;
    if (!options->decimal)
        options->decimal = *options->thousands == '.' ? ',' : '.';
    return options->decimal != *options->thousands ||
           fail_at(line->reader->error, line->law->place,
                   "one mark cannot serve for decimals and for thousands");
}
