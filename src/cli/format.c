#include "cli/format.h"

#include "cli/arguments.h"
#include "cli/output.h"

#include <string.h>

/* A file's ending also serves as a name. */
static const struct {
    const char *ending, *format;
} endings[] = {{"txt", "text"}, {"md", "markdown"}, {"tex", "latex"}, {"htm", "html"}};

/* Text under such a name would be a file that its program cannot open. */
static const struct {
    const char *ending, *advice;
} foreign_endings[] = {
    {"pdf", "write a .tex file, and run pdflatex on it"},
    {"xlsx", "write a .csv file"},
    {"xls", "write a .csv file"},
    {"docx", "write a .html or .md file"},
    {"png", "the plots are in a .html file"},
    {"svg", "the plots are in a .html file"},
};

static const char *format_called(const char *word)
{
    for (size_t i = 0; verify_format(i); i++)
        if (g_ascii_strcasecmp(word, verify_format(i)) == 0)
            return verify_format(i);
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++)
        if (g_ascii_strcasecmp(word, endings[i].ending) == 0)
            return endings[i].format;
    return NULL;
}

const char *choose_format(const char *name, const char *output)
{
    if (name) {
        if (!format_called(name))
            complain("--format needs %s, not '%s'", flags[FLAG_FORMAT].help, name);
        return format_called(name);
    }
    const char *dot = output ? strrchr(output, '.') : NULL, *ending = dot ? dot + 1 : "";
    for (size_t i = 0; i < G_N_ELEMENTS(foreign_endings); i++) {
        if (g_ascii_strcasecmp(ending, foreign_endings[i].ending) == 0) {
            complain("there is no format for %s; %s", output, foreign_endings[i].advice);
            return NULL;
        }
    }
    return format_called(ending) ? format_called(ending) : "text";
}
