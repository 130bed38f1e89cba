/* The laws of a case's random variables. */
#pragma once
#include "expr/domain.h"

/* Integers, packed: doubles printed in full outgrow a word, and an fmpz then takes eight. */
typedef struct {
    ulong *words; /* `width` for each row, in two's complement; read them with law/table.h */
    size_t width;
    slong bits;  /* of the largest */
    Signs signs; /* that occur */
} Numerators;

/* Exact rows of data: a cell is that row of numerators[column], over denominators[column]. */
typedef struct {
    size_t rows, columns;
    Numerators *numerators;
    fmpz *denominators;
    fmpq *weights; /* positive, with sum 1; NULL if rows are equally likely */
} Table;

typedef struct Distribution Distribution; /* a row of law/distribution.h */

typedef enum {
    LAW_FINITE,  /* a few outcomes, which are written out */
    LAW_TABLE,   /* many outcomes, which are looped over; variable j is column j */
    LAW_NAMED,   /* one variable with a distribution */
    LAW_MOMENTS, /* one variable of which only some moments are known */
} LawKind;

/* Arguments and outcomes may depend on variables of earlier laws; otherwise laws are independent.
 */
typedef struct {
    LawKind kind;
    ExprList variables;
    ExprList outcomes, probabilities; /* LAW_FINITE: one outcome after another; none is null */
    const Table *table;               /* LAW_TABLE */
    const Distribution *distribution; /* LAW_NAMED */
    ExprList arguments;
    ExprList moments; /* LAW_MOMENTS: item k is E Z^k, or NULL if not given; the last is given */
} Law;

typedef struct {
    const Law *items; /* in order of declaration */
    size_t count;
} Laws;

/* The law of a random variable; its place among the law's variables goes to `column`, if given. */
const Law *laws_find(Laws laws, Expr variable, size_t *column);

/* Of a LAW_FINITE: the values of its variables in outcome `index`. */
static inline ExprList law_outcome(const Law *law, size_t index)
{
    return (ExprList){law->outcomes.items + index * law->variables.count, law->variables.count};
}
