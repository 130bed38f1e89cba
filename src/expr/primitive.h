/* The functions of one argument. A row states facts; shared code turns them into rules. */
#pragma once
#include "expr/expr.h"
#include "interval/interval.h"

typedef enum {
    SHAPE_INCREASING = 1 << 0, /* weakly */
    SHAPE_CONVEX = 1 << 1,
    SHAPE_CONCAVE = 1 << 2,
    SHAPE_EVEN = 1 << 3,
    SHAPE_ODD = 1 << 4,
    SHAPE_BOUNDED = 1 << 5,
    SHAPE_PERIODIC = 1 << 6, /* with period 2 pi */
} Shape;

struct Primitive {
    const char *name;
    Elementary function;
    Signs domain; /* of the argument */
    Shape shape;
    Signs signs[3];    /* of the value, for a negative, zero and positive argument */
    int at_zero[2];    /* its value at 0, as a fraction; denominator 0 if there is none */
    unsigned logistic; /* n + 1 for the n-th derivative of the sigmoid, else 0 */
    Expr (*derivative)(Dag *dag, Expr u); /* NULL if there is none in this table */
    Expr (*pieces)(Dag *dag, Expr u);     /* as a select, if it has a kink; else it is analytic */
    Expr (*simplify)(Dag *dag, Expr u);   /* a better form, or NULL */
};

extern const Primitive primitives[ELEMENTARY_COUNT];
#define PRIMITIVE(NAME) (&primitives[ELEMENTARY_##NAME])

const Primitive *primitive_named(const char *name); /* or NULL */

/* Sets `p` to the polynomial for which the `order`-th derivative of the sigmoid is p(sigmoid). */
void sigmoid_derivative_polynomial(fmpz_poly_t p, unsigned order);
