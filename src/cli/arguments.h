/* The command line, read. */
#pragma once
#include <glib.h>
#include <verify/verify.h>

typedef enum {
    COMMAND_ALL,
    COMMAND_TABLE,
    COMMAND_EVAL,
    COMMAND_WITNESS,
    COMMAND_CHECK,
    COMMAND_NEW,
    COMMAND_COUNT,
} Command;

/* The program's own options; the library has the rest. */
typedef enum {
    FLAG_FORMAT,
    FLAG_OUTPUT,
    FLAG_CERTIFICATE,
    FLAG_BOX,
    FLAG_CONSTANTS,
    FLAG_QUIET,
    FLAG_HELP,
    FLAG_VERSION,
    FLAG_COUNT,
} Flag;

typedef struct {
    const char *name, *operands, *help;
    int least, most; /* operands */
} CommandInfo;

extern const CommandInfo commands[COMMAND_COUNT];
extern const VerifyOption flags[FLAG_COUNT];

/* Points into argv. */
typedef struct {
    Command command;
    char **operands;
    int operand_count;
    const char *flags[FLAG_COUNT]; /* NULL if absent; "" for a switch */
    const char *alphas;            /* the list, or NULL */
} Arguments;

/* Passes the library's options to `verify`. False, having said why, on bad usage. */
bool arguments_read(Arguments *arguments, Verify *verify, int argc, char **argv);

/* How many of the first operands are files. */
int arguments_input_count(const Arguments *arguments);
