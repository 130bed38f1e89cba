/* The built-in names and functions: one row each, in the table of their file. */
#pragma once
#include "case/reader.h"

typedef struct Builtin Builtin;

typedef struct {
    const Builtin *builtin;
    Reader *reader;
    const Scope *scope;
    const Syntax *syntax;
    Site site;
    const Value *const *arguments; /* syntax->count of them; NULL for a special form */
} Call;

typedef enum {
    BUILTIN_PLAIN,
    BUILTIN_SPECIAL,    /* evaluates its arguments itself */
    BUILTIN_AFTER_LOSS, /* has a meaning only after the `loss` line */
} BuiltinKind;

struct Builtin {
    const char *name;
    size_t least, most; /* arguments; a name that is no function has none */
    const char *usage;
    const Value *(*apply)(const Call *call);
    BuiltinKind kind;
};

/* Each ends with a row that has no name, and the list of tables with NULL. */
extern const Builtin scalar_builtins[], choice_builtins[], array_builtins[], norm_builtins[],
    model_builtins[], defined_builtins[];
extern const Builtin *const builtin_tables[];

/* Each is NULL if there is none; the second also if it has no meaning yet in the scope. */
const Builtin *builtin_named(const char *name);
const Builtin *builtin_find(const Reader *reader, const Scope *scope, const char *name);

bool builtin_is_of_one_scalar(const Builtin *builtin); /* or of none, as pi is */

bool call_has_square_matrix(const Call *call); /* as its first argument; if not, sets the error */

/* NULL on bad input, with the error set. */
const Value *builtin_call(Reader *reader, const Scope *scope, const Builtin *builtin,
                          const Syntax *syntax);
