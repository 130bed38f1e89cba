/* From syntax to values. Each function returns NULL or false on bad input, with the error set. */
#pragma once
#include "case/reader.h"

const Value *evaluate(Reader *reader, const Scope *scope, const Syntax *syntax);

/* `what` starts a sentence in errors: "a radius". */
const Value *evaluate_scalar(Reader *reader, const Scope *scope, const Syntax *syntax,
                             const char *what);

/* w[i], W[i, j] or w[1..n]. */
const Value *evaluate_element(Reader *reader, const Scope *scope, const Syntax *syntax);

/* Reports a name or a function that has no meaning in the scope. Returns NULL. */
void *fail_unknown_name(Reader *reader, const Scope *scope, const Syntax *name);

/* Whether every name in the body of a function has a meaning where it is defined. In the scope, its
 * arguments have `unknown_value`. */
extern const Value unknown_value;
bool check_function_body(Reader *reader, const Scope *scope, const Syntax *body);
