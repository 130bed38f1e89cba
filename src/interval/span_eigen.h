/* The extreme eigenvalues of symmetric interval matrices, for both back ends. Matrices are given
 * row by row. Include interval/span.h first. */
#pragma once
#include "interval/jacobi.h"

typedef struct {
    Span least, largest;
} Spectrum;

enum { SPECTRUM_ROTATION_LIMIT = 200 }; /* the largest order at which eigenvectors are used */

SPAN_INLINE Span *span_vec_new(size_t count)
{
    Span *spans = aligned_alloc(_Alignof(Span), count * sizeof(Span));
    if (!spans)
        g_error("out of memory");
    return spans;
}

/* (a + c)/2 + sqrt((a - c)^2/4 + b^2), which increases with a, c and |b|. */
SPAN_ROUTINE Span largest_of_two_at(End a, End b, End c)
{
    Span half = span_constant(a, 0.5, 0.5), first = span_point(a), last = span_point(c);
    Span gap = span_scale(half, span_sub(first, last));
    Span radius = span_sqrt(span_add(span_square(gap), span_square(span_point(b))));
    return span_add(span_scale(half, span_add(first, last)), radius);
}

SPAN_INLINE End largest_of_two_end(End a, End b, End c, Direction way)
{
    Mask finite = end_finite(a) & end_finite(b) & end_finite(c);
    End zero = end_zero(a);
    Span value = largest_of_two_at(end_select(finite, a, zero), end_select(finite, b, zero),
                                   end_select(finite, c, zero));
    return span_end(span_select(finite, value, span_entire(a)), way);
}

SPAN_INLINE Span largest_of_two(Span a, Span b, Span c)
{
    return (Span){largest_of_two_end(a.lo, span_mignitude(b), c.lo, DOWN),
                  largest_of_two_end(a.hi, span_magnitude(b), c.hi, UP)};
}

/* The eigenvalues lie in Gershgorin's discs, and reach at least as far as the diagonal. */
SPAN_ROUTINE Spectrum spectrum_by_discs(const Span *matrix, size_t order)
{
    Spectrum spectrum = {matrix[0], matrix[0]};
    for (size_t i = 0; i < order; i++) {
        Span centre = matrix[i * order + i];
        End radius = end_zero(centre.lo);
        for (size_t j = 0; j < order; j++) {
            if (j != i)
                radius = end_add(radius, span_magnitude(matrix[i * order + j]), UP);
        }
        spectrum.least.lo = end_min(spectrum.least.lo, end_sub(centre.lo, radius, DOWN));
        spectrum.least.hi = end_min(spectrum.least.hi, centre.hi);
        spectrum.largest.lo = end_max(spectrum.largest.lo, centre.lo);
        spectrum.largest.hi = end_max(spectrum.largest.hi, end_add(centre.hi, radius, UP));
    }
    return spectrum;
}

/* Sets `centre` to a symmetric point matrix, and returns a bound on the norm of `matrix` less that:
 * the largest row sum. */
SPAN_INLINE End matrix_centre(Span *centre, const Span *matrix, size_t order)
{
    End zero = end_zero(matrix->lo), distance = zero;
    for (size_t i = 0; i < order; i++) {
        End row = zero;
        for (size_t j = 0; j < order; j++) {
            Span entry = matrix[MIN(i, j) * order + MAX(i, j)];
            Span finite = span_select(span_is_finite(entry), entry, span_point(zero));
            End middle = end_add(end_half(finite.lo, DOWN), end_half(finite.hi, DOWN), DOWN);
            centre[i * order + j] = span_point(middle);
            row = end_add(row, span_magnitude(span_sub(entry, span_point(middle))), UP);
        }
        distance = end_max(distance, row);
    }
    return distance;
}

/* Sets the rows of `basis` to approximate eigenvectors of the point matrix `centre`. */
SPAN_INLINE void matrix_basis(Span *basis, const Span *centre, size_t order)
{
    size_t size = order * order;
    End unit = end_zero(centre->lo);
    for (size_t i = 0; i < size; i++)
        unit = end_max(unit, end_abs(centre[i].lo));
    unit = end_select(end_positive(unit), unit, end_one(unit));

    double *matrix = g_new(double, (WIDTH + 1) * size), *vectors = matrix + size;
    for (size_t lane = 0; lane < WIDTH; lane++) {
        for (size_t i = 0; i < size; i++)
            matrix[i] = end_approx_ratio(centre[i].lo, unit, lane);
        jacobi_diagonalise(matrix, vectors + lane * size, order);
    }
    for (size_t i = 0; i < size; i++) {
        double entries[WIDTH];
        for (size_t lane = 0; lane < WIDTH; lane++)
            entries[lane] = isfinite(vectors[lane * size + i]) ? vectors[lane * size + i] : 0;
        basis[i] = span_point(end_from_doubles(unit, entries));
    }
    g_free(matrix);
}

/* product = points * transpose(other), for a point matrix `points`. */
SPAN_ROUTINE void matrix_product(Span *product, const Span *points, const Span *other, size_t order)
{
    for (size_t i = 0; i < order; i++) {
        for (size_t j = 0; j < order; j++) {
            Span sum = span_point(end_zero(points->lo));
            for (size_t k = 0; k < order; k++)
                sum = span_add(sum, span_mul_end(points[i * order + k].lo, other[j * order + k]));
            product[i * order + j] = sum;
        }
    }
}

/* For an invertible V, each eigenvalue of V C V' is that of C times a number between the extreme
 * eigenvalues of V V' (Ostrowski). Those of the matrix are within its distance from C (Weyl). */
SPAN_ROUTINE Spectrum spectrum_by_rotation(const Span *matrix, size_t order)
{
    size_t size = order * order;
    Span *centre = span_vec_new(3 * size), *basis = centre + size, *product = basis + size;
    End distance = matrix_centre(centre, matrix, order);
    matrix_basis(basis, centre, order);
    matrix_product(product, basis, centre, order);
    matrix_product(centre, basis, product, order);
    Spectrum rotated = spectrum_by_discs(centre, order);
    matrix_product(product, basis, basis, order);
    Spectrum stretch = spectrum_by_discs(product, order);
    free(centre);

    Span factor = span_invert(span_hull(stretch.least, stretch.largest));
    Span error = span_select(end_positive(stretch.least.lo), (Span){end_neg(distance), distance},
                             span_entire(distance));
    return (Spectrum){span_add(span_mul(rotated.least, factor), error),
                      span_add(span_mul(rotated.largest, factor), error)};
}

/* Exact to rounding for order 2. Otherwise good to some 1e-15 of the norm, plus the widths. */
SPAN_INLINE Spectrum span_spectrum(const Span *matrix, size_t order)
{
    Spectrum discs = spectrum_by_discs(matrix, order), other = discs;
    if (order == 2) {
        Span negated = largest_of_two(span_neg(matrix[0]), matrix[1], span_neg(matrix[3]));
        other = (Spectrum){span_neg(negated), largest_of_two(matrix[0], matrix[1], matrix[3])};
    } else if (order <= SPECTRUM_ROTATION_LIMIT) {
        other = spectrum_by_rotation(matrix, order);
    }
    return (Spectrum){span_intersect(discs.least, other.least),
                      span_intersect(discs.largest, other.largest)};
}

SPAN_INLINE Span spectrum_norm(Spectrum spectrum)
{
    return span_max(span_abs(spectrum.least), span_abs(spectrum.largest));
}
