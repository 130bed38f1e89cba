/* A problem's objective as a list of steps on second-order Taylor models.
 *
 * On a box x = m + r d, with each |d_i| <= 1, a model is a combination of the terms 1, d_i, d_i d_j
 * and 2 d_i^2 - 1, which all lie in [-1, 1], and a bound on its error. Each step keeps only the
 * terms that can occur in it. */
#pragma once
#include "proof/table/box.h"

/* Terms are numbered 0 for the constant, 1 + i for d_i, and then by pairs i <= j. */
typedef uint16_t Term;

static inline size_t pair_index(size_t i, size_t j) { return j * (j + 1) / 2 + i; } /* i <= j */
static inline size_t term_of_pair(size_t dimension, size_t i, size_t j)
{
    return 1 + dimension + (i < j ? pair_index(i, j) : pair_index(j, i));
}
static inline size_t term_total(size_t dimension) { return term_of_pair(dimension, 0, dimension); }

typedef enum {
    STEP_CONSTANT, /* constants[index] */
    STEP_VARIABLE, /* x[index] */
    STEP_SUM, /* constants[index] + the sum of constants[index + 1 + k] operands[k]; each weight has
                 one sign */
    STEP_PRODUCT,  /* of two operands */
    STEP_FUNCTION, /* functions[index] of one operand */
    STEP_MAX,      /* of operands 1 and 2, whose difference is operand 0 */
    STEP_SELECT,   /* as EXPR_SELECT; `index` is its switch, or SWITCH_LIMIT if it has none */
    STEP_EITHER,   /* two forms of one value */
    STEP_OPAQUE,   /* an expectation or eigenvalue; `index` is its place in `jets` */
} StepKind;

typedef struct {
    size_t step;
    const Term *places; /* where each of its terms stands among those of its user */
} Operand;

/* The product of two linear terms: their places in the operands, and its place in the result. */
typedef struct {
    Term left, right, place;
    bool same; /* coordinate */
} Pair;

typedef struct {
    StepKind kind;
    size_t index;
    const Operand *operands;
    size_t operand_count;
    const Term *terms; /* increasing: the constant, `linear_count` linear terms, and the rest */
    size_t term_count, linear_count;
    const Term (*factors)[2]; /* for each quadratic term, the places of its two linear ones */
    size_t offset;            /* of its terms among those of all steps */
    const Pair *pairs;        /* of a square or a function, only those with left <= right */
    size_t pair_count;
    const Interval *clamp; /* contains its values in the region; or NULL */
    Signs signs, branches; /* of a select: the signs that count, and those with a defined branch */
    size_t center_index;   /* of an opaque step: its place in `center_jets` */
    unsigned degree;       /* of an opaque step: up to which order `jets` has its derivatives */
    size_t tested;         /* 1 + the switch whose test it is; or 0 */
    bool partial;          /* perhaps undefined somewhere */
} Step;

/* A function of `Plan.argument`. */
typedef struct {
    Expr value, third_derivative;
} Function;

/* One term of one entry of the matrix, with row <= column. */
typedef struct {
    size_t row, column, offset;
} MatrixTerm;

/* The objective is `scalar` + the top eigenvalue of the matrix, if there is one, or the larger of
 * that and the same for minus the matrix. With `is_root`, it is the square root of `scalar`. */
typedef struct {
    BoxShape shape;
    const Step *steps;
    size_t step_count, term_count;
    ExprList constants;
    Expr argument;
    const Function *functions;
    size_t function_count;
    ExprList jets;        /* each opaque step's value, then its derivatives in the order of terms */
    ExprList center_jets; /* the same without second derivatives, and without steps of degree 0 */

    size_t scalar;
    bool is_root, is_quadratic, two_sided;
    bool has_free_variables; /* besides the coordinates: no box is narrow in them */
    size_t order;
    const size_t *entries;          /* steps, by `pair_index` */
    const MatrixTerm *matrix_terms; /* those of term t start at matrix_starts[t] */
    const size_t *matrix_starts;
    uint64_t cost; /* of one box, roughly, in arithmetic operations */
} Plan;

/* NULL if the problem has no coordinate or is too large, or its objective is not valid. The DAG
 * owns the plan, which keeps a pointer to the problem. */
const Plan *plan_new(Dag *dag, const Problem *problem);
