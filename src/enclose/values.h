/* A tape under construction: values that are each computed once, before they get registers.
 * Equal operations are shared, but no algebra is done: x - x is as wide as two copies of x. */
#pragma once
#include "enclose/tape.h"

typedef uint32_t Value; /* operands have smaller ones */
enum { VALUE_ZERO = 0 };

typedef enum {
    ON_NOTHING = 0,
    ON_INPUT = 1 << 0,
    ON_LOOP = 1 << 1,
    ON_FIRST_AXIS = 1 << 2, /* among the continuous ones */
    ON_LATER_AXIS = 1 << 3,
} Dependence;

/* Where a value is computed. */
typedef enum { LEVEL_CONSTANT, LEVEL_MAIN, LEVEL_LOOP, LEVEL_COUNT } Level;

typedef struct {
    Instruction instruction; /* its operands are values */
    Dependence dependence;
    Register pinned; /* of a leaf, or of a value that an inner level reads; else 0 */
} ValueInfo;

typedef struct {
    Dag *dag;
    Tape *tape;
    GPtrArray *infos;
    GHashTable *operations, *numbers;
    GArray *wanted[LEVEL_COUNT]; /* the pinned values that each level must compute */
    Value one;
} Values;

void values_init(Values *values, Dag *dag, Tape *tape);
void values_clear(Values *values);

static inline ValueInfo *value_info(const Values *values, Value x)
{
    return values->infos->pdata[x];
}

Level value_level(const Values *values, Value x);

/* The register in which loops and the caller find a value that is not itself inside a loop. */
Register value_pin(Values *values, Value x);

Value value_leaf(Values *values, Dependence dependence);
Value value_number(Values *values, Expr number); /* see Number */
Value value_fraction(Values *values, slong numerator, ulong denominator);
Value value_half_line(Values *values);
Value value_entire(Values *values);

/* Any instruction. Its operation is known to have none of the defects in `exempt`. */
Value value_emit(Values *values, Instruction instruction, Defects exempt);
Value value_find(const Values *values, Instruction instruction); /* VALUE_ZERO if not emitted */
Value value_of(Values *values, Operation operation, Value a, Value b);
Value value_varying(Values *values, Value range); /* counts as an input */
Value value_loop(Values *values, const Loop *loop, Dependence dependence);

/* These leave out zeros and ones. */
Value value_add(Values *values, Value a, Value b);
Value value_sub(Values *values, Value a, Value b);
Value value_mul(Values *values, Value a, Value b);
Value value_scale(Values *values, const fmpq_t factor, Value a);
Value value_add_scaled(Values *values, Value sum, const fmpq_t factor, Value a);
Value value_power(Values *values, Value base, const fmpq_t exponent, Signs base_signs);

Value value_plus_or_minus(Values *values, Value a); /* the hull of a and -a */
Value value_select(Values *values, Value test, const Value branches[3], Defects exempt);
/* `exponential` is that of `elementary_exponential`, or VALUE_ZERO if there is none. */
Value value_apply(Values *values, Elementary function, Value argument, Value exponential,
                  Defects exempt);

/* The instructions at `level` that compute `roots`, with registers reused. What they read from
 * outer levels is pinned, so schedule from the inside out. */
Block values_schedule(Values *values, const Value *roots, size_t count, Level level);
