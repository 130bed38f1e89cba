/* Values that must be settled while the case is read: constants, integers and arguments of laws.
 * Each function returns NULL or false on bad input, with the error set. `what` starts a sentence in
 * errors: "a radius". */
#pragma once
#include "case/reader.h"

/* Whether `value` holds only what `allowed` names, and no symbol other than `symbol` (or NULL). */
bool value_holds_only(Reader *reader, const Value *value, ExprTraits allowed, Expr symbol,
                      Place place, const char *what);

/* `value` without its domain, which is proved to hold almost surely. */
const Value *value_settled(Reader *reader, const Value *value, Place place, const char *what);

/* A settled value that holds nothing but numbers. NULL if `syntax` is. */
const Value *evaluate_constant(Reader *reader, const Syntax *syntax, const char *what);

/* Of size at most CASE_INTEGER_LIMIT. False if `value` is NULL. */
bool value_get_integer(Reader *reader, slong *integer, const Value *value, Place place,
                       const char *what);
bool evaluate_integer(Reader *reader, const Scope *scope, slong *integer, const Syntax *syntax,
                      const char *what);
bool evaluate_size(Reader *reader, const Scope *scope, size_t *size,
                   const Syntax *syntax); /* >= 1 */

/* The ends of `1..n`. */
bool evaluate_range(Reader *reader, const Scope *scope, slong ends[2], const Syntax *range);
