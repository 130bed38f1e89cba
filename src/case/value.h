/* What typed expressions stand for: matrices of scalars, each with its domain. */
#pragma once
#include "case/source.h"
#include "law/law.h"

/* A requirement with SIGNS_ANY says that an expectation or a derivative must exist, even if it
 * cancels. */
typedef struct {
    Expr value;
    Domain domain;
    /* Some random requirement was made under an expectation. It speaks of another draw than the
     * random variables outside, so it must not be tied to a random test or point. */
    bool averaged;
} Scalar;

static inline Scalar scalar_of(Expr value) { return (Scalar){.value = value}; }

/* `value`, defined where `scalar` is. */
static inline Scalar scalar_with(Scalar scalar, Expr value)
{
    scalar.value = value;
    return scalar;
}

/* A scalar is 1 by 1, and a vector has one column. The DAG owns it. */
typedef struct {
    size_t rows, columns;
    Scalar items[]; /* row by row */
} Value;

/* Where values are built. A function of a site that returns NULL or false has set the error. */
typedef struct {
    Dag *dag;
    Error *error;
    Laws laws;
    const Deadline *deadline;
    int64_t *operations; /* how many more the case may take */
    Place place;         /* of the operation being applied */
} Site;

#define SITE_FAIL(site, ...) fail_at((site)->error, (site)->place, __VA_ARGS__)

/* False past the limit on operations, or past the deadline. */
bool site_spend(const Site *site, size_t operations);

Value *value_new(const Site *site, size_t rows, size_t columns);
Value *value_of_scalar(const Site *site, Scalar scalar);

/* Each is defined everywhere. */
Value *value_of_expr(const Site *site, Expr e);
Value *value_of_list(const Site *site, ExprList list); /* a vector */

static inline size_t value_count(const Value *value) { return value->rows * value->columns; }
static inline bool value_is_scalar(const Value *value) { return value_count(value) == 1; }
static inline bool value_is_matrix(const Value *value) { return value->columns > 1; }

static inline bool value_same_shape(const Value *a, const Value *b)
{
    return a->rows == b->rows && a->columns == b->columns;
}

/* A scalar stands for any number of copies of itself. */
static inline Scalar value_item(const Value *value, size_t index)
{
    return value->items[value_is_scalar(value) ? 0 : index];
}

/* Room for an operation by elements, on scalars and values of one shape. */
Value *value_broadcast(const Site *site, const Value *const *operands, size_t count);

const char *value_shape_text(Dag *dag, const Value *value); /* "a vector of length 3" */
ExprList value_expressions(Dag *dag, const Value *value);

/* `value`, defined where all the operands are. Fails, as an expression, past a limit. */
Scalar scalar_from(const Site *site, Expr value, const Scalar *operands, size_t count);

/* `scalar`, defined only where `test` also has one of `signs`. The reason for users is "OPERATION
 * needs SUBJECT CONDITION", with the subject as typed. */
Scalar scalar_require(const Site *site, Scalar scalar, Expr test, Signs signs, Place subject,
                      const char *condition);

/* `scalar`, marked as something that may not exist. */
Scalar scalar_partial(const Site *site, Scalar scalar);

/* The domain of all the values together, as the model keeps it. */
bool value_domain(const Site *site, Domain *domain, const Value *const *values, size_t count);
