#include "search/numeric/vector.h"

#include <math.h>
#include <stdlib.h>

void vector_copy(double *to, const double *from, size_t count)
{
    for (size_t i = 0; i < count; i++)
        to[i] = from[i];
}

double vector_dot(const double *x, const double *y, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += x[i] * y[i];
    return sum;
}

double vector_length(const double *x, size_t count) { return sqrt(vector_dot(x, x, count)); }

double vector_largest_size(const double *x, size_t count)
{
    double largest = 0;
    for (size_t i = 0; i < count; i++)
        largest = fmax(largest, fabs(x[i]));
    return largest;
}

size_t vector_lowest(const double *x, size_t count)
{
    size_t lowest = 0;
    for (size_t i = 1; i < count; i++)
        lowest = x[i] < x[lowest] ? i : lowest;
    return lowest;
}

void vector_add_scaled(double *z, const double *x, double factor, const double *y, size_t count)
{
    for (size_t i = 0; i < count; i++)
        z[i] = x[i] + factor * y[i];
}

void vector_scale(double *x, double factor, size_t count)
{
    for (size_t i = 0; i < count; i++)
        x[i] *= factor;
}

static int compare_doubles(const void *a, const void *b)
{
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

void vector_sort(double *x, size_t count)
{
    if (count > 1)
        qsort(x, count, sizeof(double), compare_doubles);
}
