/* The state of a case that is being read, and the meaning of names in it. */
#pragma once
#include "case/model.h"
#include "case/syntax.h"
#include "case/value.h"

/* A declared name: a value, or a function of `let`. */
typedef struct {
    const char *name;
    Place place;
    size_t order; /* how many were declared before it */
    const Value *value;
    bool uses_infimum;         /* the value was made from F_star, which may have cancelled */
    const Syntax *head, *body; /* h(a, b) and its expression */
} Binding;

/* Local names, innermost first. The last has no name, and says how many declarations are in sight:
 * a function sees those that came before it. NULL sees them all. */
typedef struct Scope {
    const char *name;
    const Value *value;
    const struct Scope *outer;
    size_t visible;
} Scope;

typedef struct {
    Model model; /* first, so that a model leads back to its reader */
    Dag *dag;
    Error *error;
    Overrides overrides;
    const Deadline *deadline;
    int64_t operations;
    unsigned depth, test_depth; /* of `evaluate`, and of the tests of `if` */

    GHashTable *names;       /* of Binding */
    GHashTable *definitions; /* of the built-in functions that have been parsed, as Binding */
    GHashTable *indicators;  /* for a random index, an ExprList of the columns made for it */
    GArray *parameters, *laws, *data_files, *statements, *curves;
    GHashTable *settings_used; /* items of `overrides.settings` */
    size_t random_count;

    const Value *loss; /* with its domain; NULL until its line */
    size_t declared_before_loss;
    const char *used_parameters;     /* the first text that relied on there being no more of them */
    bool used_alpha, alpha_is_fixed; /* fixed by an option */
    bool used_infimum;               /* F_star, on the line being read */
    bool formal; /* derivatives follow the expression as typed: in `loss` and `gradient` */
} Reader;

Site reader_site(Reader *reader, Place place);

Laws reader_laws(const Reader *reader); /* so far; valid until the next is added */

Signs reader_signs(Reader *reader, Expr e); /* `outcome_signs` under those laws */

/* Fails if the name is taken. */
bool reader_declare(Reader *reader, Binding binding);

/* Each is NULL if there is none. */
const Value *scope_find(const Scope *scope, const char *name);
const Binding *reader_find(const Reader *reader, const Scope *scope, const char *name);

/* Whether either of those has the name. */
bool reader_declares(const Reader *reader, const Scope *scope, const char *name);

/* Whether f, F, g and F_star have a meaning in the scope. */
bool reader_sees_loss(const Reader *reader, const Scope *scope);

/* All parameters, for the text at `place`; none may be declared after this. Empty on error. */
ExprList reader_parameters(Reader *reader, Place place);

/* One expression for each parameter; `fill` lets a scalar stand for all. Empty on error. */
ExprList reader_point(Reader *reader, const Value *value, Place place, bool fill, const char *what);

/* Variables called `name`, name[1], ... or name[1,1], ..., numbered from `first`. `signs` has one
 * item for each, or is NULL for any sign. */
Value *reader_variables(Reader *reader, const Syntax *name, Role role, size_t first, size_t rows,
                        size_t columns, const Signs *signs);

/* What a declaration such as `w` or `W[2, 3]` names, and its shape. */
typedef struct {
    const Syntax *name;
    size_t rows, columns;
    bool has_shape;
} Declarator;
bool reader_declarator(Reader *reader, Declarator *declarator, const Syntax *syntax);
