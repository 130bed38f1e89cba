/* The options of a handle. */
#pragma once
#include "base/error.h"

#include <verify/verify.h>

typedef enum {
    OPTION_RADIUS,
    OPTION_ALPHA,
    OPTION_SET,
    OPTION_ONLY,
    OPTION_EXPLAIN,
    OPTION_TOL,
    OPTION_TIME,
    OPTION_THREADS,
    OPTION_DIGITS,
    OPTION_ARITHMETIC,
    OPTION_CROSS_CHECK,
    OPTION_COUNT,
} OptionKey;

/* Starts as {0}, with every option at its default. */
typedef struct {
    GPtrArray *values[OPTION_COUNT]; /* as typed, ended by NULL; NULL for the default */
} Options;

void options_clear(Options *options);

/* `changes_case` says whether the option alters what a case says. */
bool options_set(Options *options, const char *name, const char *value, bool *changes_case,
                 Error *error);

const char *const *options_values(const Options *options, OptionKey key); /* or NULL */
const char *options_text(const Options *options, OptionKey key);          /* or NULL */
double options_number(const Options *options, OptionKey key);
size_t options_choice(const Options *options, OptionKey key); /* its place among the choices */

/* Appends a word to a command line, quoted if a shell needs that. */
void append_argument(GString *command, const char *word);

/* Appends the options that are set and can affect a report. */
void options_append(GString *command, const Options *options);
