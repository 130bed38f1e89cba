/* Design matrices: the coefficients a_i of a linear form in the parameters, for each row i. */
#pragma once
#include "law/table.h"
#include "proof/rows/rows.h"

/* Entry i is scale * integers[i] + shift if there are `integers`; otherwise values[i] if there are
 * `values`, and else just shift. */
typedef struct {
    arb_srcptr scale, shift, values;
    const Numerators *integers;
} DesignColumn;

void design_column_entry(arb_t entry, const DesignColumn *column, size_t row);

typedef struct Design Design;

/* The products with a design matrix. Each result contains the exact one for all values in the balls
 * given. `design_on_arb` is the trusted way; a search may bring a faster rigorous one. */
typedef struct {
    void *(*prepare)(Dag *dag, const Design *design);                  /* its own state, or NULL */
    void (*apply)(arb_ptr by_row, const Design *design, arb_srcptr x); /* a_i . x */
    void (*squares)(arb_ptr by_row, const Design *design);             /* a_i . a_i */
    void (*sum)(arb_ptr by_column, const Design *design, arb_srcptr weights); /* sum of w_i a_i */
    void (*gram)(arb_mat_t gram, const Design *design, arb_srcptr weights);   /* of w_i a_i a_i^T */
} DesignArithmetic;

extern const DesignArithmetic design_on_arb;

struct Design {
    size_t rows, count;
    const size_t *parameters; /* the index of the one that each column multiplies */
    const DesignColumn *columns;
    const DesignArithmetic *arithmetic;
    void *state;
    arb_srcptr squares; /* a_i . a_i */
};

Design design_new(const Rows *rows, const size_t *parameters, ExprList coefficients,
                  const DesignArithmetic *arithmetic);

/* These take and give vectors and matrices over all the parameters. */
void design_apply(arb_ptr by_row, const Design *design, arb_srcptr point);
void design_add_sum(arb_ptr total, const Design *design, arb_srcptr weights);
void design_add_gram(arb_mat_t total, const Design *design, arb_srcptr weights);
