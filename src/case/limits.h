/* Limits on input, far above real use. docs/limits.md lists them. */
#pragma once

enum {
    CASE_MEGABYTES_LIMIT = 8,
    CASE_NESTING_LIMIT = 200,        /* of brackets, signs and powers in one expression */
    CASE_CALL_DEPTH_LIMIT = 1000,    /* the same, counted through calls of `let` functions */
    CASE_TOKEN_LIMIT = 1000000,      /* of a case */
    CASE_ARGUMENT_LIMIT = 100,       /* of a `let` function */
    CASE_NAME_LIMIT = 200,           /* bytes */
    CASE_OPERATION_LIMIT = 2000000,  /* on scalars, once vectors and sums are written out */
    CASE_REQUIREMENT_LIMIT = 10000,  /* logs, divisions and roots that may be undefined */
    CASE_PARAMETER_LIMIT = 10000,    /* scalar ones */
    CASE_RANDOM_LIMIT = 20000,       /* scalar ones, columns of data included */
    CASE_LIST_LIMIT = 1000,          /* of radii, of curves, and of claims and conditions */
    CASE_DIGITS_LIMIT = 100000,      /* of a typed number, and of its decimal exponent */
    CASE_MOMENT_LIMIT = 32,          /* the highest order in `moments` */
    CASE_ALPHA_LIMIT = 100000,       /* of its denominator */
    CASE_INTEGER_LIMIT = 1000000000, /* of an index, a size or a batch */
    CASE_WRITTEN_OUT_OUTCOMES = 64,  /* a finite law with more is looped over, if it is rational */
    DATA_MEGABYTES_LIMIT = 1024,     /* of a file */
    DATA_ROW_LIMIT = 10000000,       /* of a file */
    DATA_COLUMN_LIMIT = 100000,      /* of a file, used or not */
    DATA_ROW_MEGABYTES_LIMIT = 4,    /* of one row */
    DATA_CELL_LIMIT = 50000000,      /* rows times the columns used */
    DATA_DIGITS_LIMIT = 400,         /* of a cell, and of its decimal exponent */
    DATA_TABLE_MEGABYTES_LIMIT = 1024, /* of the exact cells in memory */
};
