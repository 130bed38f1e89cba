/* From syntax to values. Each function returns NULL or false on bad input, with the error set. */
#pragma once
#include "case/reader.h"

const Value *evaluate(Reader *reader, const Scope *scope, const Syntax *syntax);

/* `what` starts a sentence in errors: "a radius". */
const Value *evaluate_scalar(Reader *reader, const Scope *scope, const Syntax *syntax,
                             const char *what);
bool evaluate_integer(Reader *reader, const Scope *scope, slong *integer, const Syntax *syntax,
                      const char *what); /* of size at most CASE_INTEGER_LIMIT */

/* The ends of `1..n`. */
bool evaluate_range(Reader *reader, const Scope *scope, slong ends[2], const Syntax *range);

/* A value that holds nothing but numbers and what `allowed` names (HAS_RANDOM or nothing), and is
 * proved to be defined, almost surely. Its items have no domain left. */
const Value *evaluate_settled(Reader *reader, const Scope *scope, const Syntax *syntax,
                              ExprTraits allowed, const char *what);

/* Whether `value` holds only what `allowed` names, and no symbol other than `symbol` (or NULL). */
bool value_holds_only(Reader *reader, const Value *value, ExprTraits allowed, Expr symbol,
                      Place place, const char *what);

/* The signs that `e` can take with positive probability, under the laws declared so far. */
Signs reader_signs(Reader *reader, Expr e);

/* Whether every name in the body of a function has a meaning where it is defined. */
bool check_function_body(Reader *reader, const Scope *scope, const Syntax *body);
