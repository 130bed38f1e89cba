/* A sum of ridges at one point. Each function is false if the deadline has passed, or if the
 * quantity is not shown to have this value there. */
#pragma once
#include "proof/rows/ridge.h"

typedef struct {
    const Ridges *ridges;
    arb_srcptr at;
    Regularity needed; /* of each row's function and its derivatives */
    const Deadline *deadline;
} RidgePoint;

/* Rational coordinates as balls that the DAG owns. */
arb_ptr balls_of(Dag *dag, ExprList rationals);

bool point_value(arb_t value, const RidgePoint *point);
bool point_gradient(arb_ptr gradient, const RidgePoint *point);

/* v^T Hessian v / |v|^2. */
bool point_curvature(arb_t curvature, const RidgePoint *point, arb_srcptr v);

/* For one draw of the formal gradient: E |g|^power, and the variance. They fail if two random forms
 * share a parameter. */
bool point_moment(arb_t moment, const RidgePoint *point, const fmpq_t power);
bool point_variance(arb_t variance, const RidgePoint *point);
