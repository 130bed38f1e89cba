/* The built-in names and functions: one row each, in the table of their file. */
#pragma once
#include "case/reader.h"

typedef struct {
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

typedef struct {
    const char *name;
    size_t least, most; /* arguments; a name that is no function has none */
    const char *usage;
    const Value *(*apply)(const Call *call);
    BuiltinKind kind;
} Builtin;

/* Each ends with a row that has no name, and the list of tables with NULL. */
extern const Builtin scalar_builtins[], array_builtins[], model_builtins[];
extern const Builtin *const builtin_tables[];

const Builtin *builtin_named(const char *name); /* or NULL */
const Builtin *builtin_find(const Reader *reader, const Scope *scope,
                            const char *name); /* in sight */
const Value *builtin_call(Reader *reader, const Scope *scope, const Builtin *builtin,
                          const Syntax *syntax);
