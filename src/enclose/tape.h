/* Expressions compiled to instructions on registers, which every back end runs. */
#pragma once
#include "enclose/gauss.h"
#include "interval/defects.h"
#include "interval/exponent.h"
#include "law/law.h"

typedef uint32_t Register; /* holds an interval and its defects; register 0 holds [0, 0] */

/* The operands are a, b, c and d. */
typedef enum {
    OP_LEAF, /* set from outside, and never run */
    OP_COPY,
    OP_NEG,
    OP_ADD,
    OP_SUB,
    OP_MUL,
    OP_MUL_ADD,   /* a b + c */
    OP_SCALE,     /* a b, where a is a positive number */
    OP_SCALE_ADD, /* likewise, a b + c */
    OP_SQUARE,
    OP_POWER, /* a^exponent; b is the exponent's size */
    OP_APPLY, /* the Elementary `detail` at a; b is the exponential that it is computed from */
    OP_LOG_GAMMA,
    OP_MAX,
    OP_HULL,
    OP_INTERSECT,  /* with the defects of a */
    OP_SELECT,     /* b, c or d as a is negative, zero or positive */
    OP_LAMBDA_MAX, /* of `matrix` */
    OP_SPECTRAL,
    OP_DEFINED, /* a, which is free of inputs and known to be defined */
    OP_MEAN,    /* b, a mean of a; with the defects of a, unless it may not exist */
    OP_UNLESS,  /* b, unless a has the Defect `detail`; then c */
    OP_LOOP,    /* sets the totals of `loop` */
} Operation;

typedef struct {
    size_t order;
    Register entries[];
} RegisterMatrix;

typedef struct Loop Loop;

enum { OPERANDS = 4 };

typedef struct {
    uint16_t operation, detail;
    Register result;
    Register operands[OPERANDS]; /* 0 if unused; the result may share a register with any of them */
    Defects counted;             /* which of the operation's own defects are real ones */
    union {
        Exponent exponent;
        const RegisterMatrix *matrix;
        const Loop *loop;
    };
} Instruction;

typedef struct {
    const Instruction *instructions;
    size_t length;
    const Register *outputs;
    size_t count;
} Block;

/* A leaf that is a rational or pi, or that is undefined, or unknown. NULL stands for [0, inf). */
typedef struct {
    Register target;
    Expr value;
} Number;

/* The outcomes of one law, one after another. */
typedef struct {
    size_t rows, count;
    const Register *targets;   /* `count` of them, which each row sets */
    const Instruction *copies; /* that set them, row by row; NULL for a table */
    const Table *table;
    const size_t *columns; /* one for each target; past the law's last, its weights */
    size_t index;          /* among the tape's enumerations */
} Enumeration;

/* The cell of a table that goes to one target: sets its numerator and returns its denominator. */
const fmpz *enumeration_cell(fmpz_t numerator, const Enumeration *enumeration, size_t row,
                             size_t target);

enum { AXES_LIMIT = 6 };

/* A variable that is summed or integrated over [lo, hi]. */
typedef struct {
    bool discrete;
    double lo, hi;
    Register value, corner, width; /* the last two of the current cell */
    /* For an end that is infinite or singular: for each total, an enclosure of its part from
     * `Loop.cut` on, later axes included, as a density in the earlier ones. Otherwise empty. */
    Block ends[2];

    /* The rest is for a continuous axis. */
    Defect kink;                        /* what stands for a kink along it */
    Register real_part, imaginary_part; /* a rectangle, on the scale in which the cell is [0, 1] */
    /* For each total [-M, M], where the integrand is analytic on the rectangle and within M of a
     * constant there; or the whole line. */
    Block deviations;
} Axis;

/* Expectations over the same laws: sums over enumerations, of integrals over axes. */
struct Loop {
    size_t count;

    Enumeration *enumerations;
    size_t enumeration_count;
    Axis axes[AXES_LIMIT];
    size_t axis_count, continuous_count;
    bool may_diverge;
    /* If the loop is a long pass over one table and depends on inputs: sets the targets to the
     * ranges of their columns. That replaces the pass on an unbounded box. Otherwise NULL. */
    const Instruction *column_ranges;
    Register cut;
    Block integrands; /* weights and densities included */
    Block accumulate; /* adds the integrands to the totals, which are its outputs */

    /* The rest is for a loop with a continuous axis. */
    const GaussRule *rules;
    size_t last_continuous;
    Register node_weight;
    Block add_node; /* adds the integrands times that weight to the sums, which are its outputs */
    /* For each axis and total [-w, w], with the integrand's defects. Its slopes along the axis, on
     * the scale in which the cell is [0, 1], differ by at most w. */
    Block slopes;
};

typedef struct {
    const Dag *dag;
    size_t register_count; /* the inputs are in registers 1, 2, ... */
    size_t input_count;
    bool has_free_variables; /* other than random ones; they are unbounded */
    GArray *numbers;
    Block constants; /* to be run once, after the numbers are set */
    Block main;
    GPtrArray *enumerations;
    GPtrArray *memory; /* all that it owns */
} Tape;

Tape *tape_new(Dag *dag, Laws laws, ExprList inputs, ExprList outputs);
void tape_free(Tape *tape);

void *tape_alloc(Tape *tape, size_t bytes); /* zeroed; never NULL */
#define TAPE_NEW(tape, Type, count) ((Type *)tape_alloc(tape, sizeof(Type) * (count)))
