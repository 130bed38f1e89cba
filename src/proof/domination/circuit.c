/* With A for the rows, A x is a sum of vectors w = A y of minimal support, none of which differs
 * from it in sign (Rockafellar). Take one with w_k != 0. No term of w . z is negative, so
 *
 *     |w_k z_k| <= w . z = y . A^T z <= |y| |A^T z|.
 *
 * Up to its scale and the kernel of A, such a y is fixed by being orthogonal to rank - 1
 * independent rows. With the columns scaled to integers, minors of these rows give an integer y,
 * and so |w_k| >= 1. */
#include "proof/domination/circuit.h"

#include <stdlib.h>

enum { ENUMERATION_WORK = 3000000 }; /* in products of integers */

typedef struct {
    fmpz_mat_t rows; /* column i is multiplied by scales[i] */
    fmpz *scales;
    slong height, width;
    slong rank;
    fmpz_mat_t chosen, kernel; /* scratch */
    fmpq *largest;
} Circuits;

static int compare_falling(const void *a, const void *b) { return fmpz_cmp(b, a); }

/* By Hadamard's inequality, |y| is at most the product of the lengths of the rows. */
static void bound_by_lengths(const Circuits *circuits)
{
    fmpz *squares = _fmpz_vec_init(circuits->height);
    for (slong k = 0; k < circuits->height; k++) {
        const fmpz *row = fmpz_mat_entry(circuits->rows, k, 0);
        _fmpz_vec_dot(squares + k, row, row, circuits->width);
    }
    qsort(squares, (size_t)circuits->height, sizeof(fmpz), compare_falling);
    fmpz *product = fmpq_numref(circuits->largest);
    _fmpz_vec_height(product, circuits->scales, circuits->width);
    fmpz_mul(product, product, product);
    for (slong k = 0; k < circuits->rank - 1; k++)
        fmpz_mul(product, product, squares + k);
    _fmpz_vec_clear(squares, circuits->height);
}

/* Takes in |y|^2 / w_k^2 for each w_k != 0, where y is this column of the kernel. Whether there is
 * such a k. */
static bool measure(Circuits *circuits, slong column)
{
    LOCAL_FMPZ(length);
    LOCAL_FMPZ(entry);
    LOCAL_FMPZ(least);
    for (slong k = 0; k < circuits->height; k++) {
        fmpz_zero(entry);
        for (slong i = 0; i < circuits->width; i++)
            fmpz_addmul(entry, fmpz_mat_entry(circuits->rows, k, i),
                        fmpz_mat_entry(circuits->kernel, i, column));
        if (!fmpz_is_zero(entry) && (fmpz_is_zero(least) || fmpz_cmpabs(entry, least) < 0))
            fmpz_set(least, entry);
    }
    if (fmpz_is_zero(least))
        return false;
    for (slong i = 0; i < circuits->width; i++) {
        fmpz_mul(entry, circuits->scales + i, fmpz_mat_entry(circuits->kernel, i, column));
        fmpz_addmul(length, entry, entry);
    }
    LOCAL_FMPQ(ratio);
    fmpz_mul(least, least, least);
    fmpq_set_fmpz_frac(ratio, length, least);
    if (fmpq_cmp(ratio, circuits->largest) > 0)
        fmpq_set(circuits->largest, ratio);
    return true;
}

/* Completes the `count` chosen rows to rank - 1, in every way, by rows from `first` on. */
static void enumerate(Circuits *circuits, slong count, slong first)
{
    if (count < circuits->rank - 1) {
        for (slong k = first; k <= circuits->height - (circuits->rank - 1 - count); k++) {
            _fmpz_vec_set(fmpz_mat_entry(circuits->chosen, count, 0),
                          fmpz_mat_entry(circuits->rows, k, 0), circuits->width);
            enumerate(circuits, count + 1, k + 1);
        }
        return;
    }
    slong nullity = fmpz_mat_nullspace(circuits->kernel, circuits->chosen);
    bool are_independent = nullity == circuits->width - count;
    for (slong column = 0; are_independent && column < nullity; column++)
        if (measure(circuits, column))
            return;
}

static bool is_small(const Circuits *circuits)
{
    LOCAL_FMPZ(work);
    slong width = circuits->width;
    fmpz_bin_uiui(work, (ulong)circuits->height, (ulong)(circuits->rank - 1));
    fmpz_mul_si(work, work, width * (circuits->height + width * width));
    return fmpz_cmp_si(work, ENUMERATION_WORK) <= 0;
}

void circuit_bound(fmpq_t square, const fmpq_mat_t rows)
{
    Circuits circuits = {
        .height = fmpq_mat_nrows(rows), .width = fmpq_mat_ncols(rows), .largest = square};
    fmpq_zero(square);
    fmpz_mat_init(circuits.rows, circuits.height, circuits.width);
    circuits.scales = _fmpz_vec_init(circuits.width);
    fmpq_mat_get_fmpz_mat_colwise(circuits.rows, circuits.scales, rows);
    circuits.rank = fmpz_mat_rank(circuits.rows);
    if (circuits.rank > 0 && is_small(&circuits)) {
        fmpz_mat_init(circuits.chosen, circuits.rank, circuits.width); /* the last row stays 0 */
        fmpz_mat_init(circuits.kernel, circuits.width, circuits.width);
        enumerate(&circuits, 0, 0);
        fmpz_mat_clear(circuits.chosen);
        fmpz_mat_clear(circuits.kernel);
    } else if (circuits.rank > 0) {
        bound_by_lengths(&circuits);
    }
    _fmpz_vec_clear(circuits.scales, circuits.width);
    fmpz_mat_clear(circuits.rows);
}
