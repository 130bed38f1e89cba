/* Vectors of doubles, for searches. Rounding is ignored: nothing here proves anything. */
#pragma once
#include <stddef.h>

void vector_copy(double *to, const double *from, size_t count);
double vector_dot(const double *x, const double *y, size_t count);
double vector_length(const double *x, size_t count);

/* The largest |x[i]| that is not NaN, or 0. */
double vector_largest_size(const double *x, size_t count);

/* The first index at which x is least, for count > 0. */
size_t vector_lowest(const double *x, size_t count);

/* z = x + factor y; z may be either of them. */
void vector_add_scaled(double *z, const double *x, double factor, const double *y, size_t count);
void vector_scale(double *x, double factor, size_t count);

/* Sorts into ascending order; x has no NaN. */
void vector_sort(double *x, size_t count);
