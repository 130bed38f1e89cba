/* Small symmetric matrices, stored by `pair_index`. */
#pragma once
#include "proof/table/kernel/models.h"

enum { SWEEP_LIMIT = 14, PERRON_STEPS = 1 };

static inline size_t entry_index(size_t i, size_t j)
{
    return i < j ? pair_index(i, j) : pair_index(j, i);
}

INLINE void turn(Real *a, Real *b, Real cosine, Real sine)
{
    Real first = *a;
    *a = mul_add(neg(sine), *b, mul(cosine, first));
    *b = mul_add(sine, first, mul(cosine, *b));
}

/* One step of Jacobi's method. Row j of `basis` is the j-th vector. */
static void rotate_plane(const Arith *k, Real *a, Real *basis, size_t order, size_t p, size_t q)
{
    Real off = a[pair_index(p, q)],
         gap = mul(k->half, sub(a[pair_index(q, q)], a[pair_index(p, p)]));
    Real length = add(add(magnitude(gap), root(mul_add(gap, gap, mul(off, off)))), k->tiny);
    Real tangent = quotient(off, pick(less(gap, k->zero), neg(length), length));
    Real cosine = quotient(k->one, root(mul_add(tangent, tangent, k->one)));
    Real sine = mul(tangent, cosine), shift = mul(tangent, off);
    a[pair_index(p, p)] = sub(a[pair_index(p, p)], shift);
    a[pair_index(q, q)] = add(a[pair_index(q, q)], shift);
    a[pair_index(p, q)] = k->zero;
    for (size_t r = 0; r < order; r++) {
        if (r != p && r != q)
            turn(&a[entry_index(r, p)], &a[entry_index(r, q)], cosine, sine);
        turn(&basis[p * order + r], &basis[q * order + r], cosine, sine);
    }
}

INLINE void swap_where(Truth lanes, Real *a, Real *b)
{
    Real first = *a;
    *a = pick(lanes, *b, first);
    *b = pick(lanes, first, *b);
}

static void order_vectors(Real *a, Real *basis, size_t order, size_t high, size_t low)
{
    Truth wrong = less(a[pair_index(high, high)], a[pair_index(low, low)]);
    if (!any(wrong))
        return;
    swap_where(wrong, &a[pair_index(high, high)], &a[pair_index(low, low)]);
    for (size_t r = 0; r < order; r++)
        swap_where(wrong, &basis[high * order + r], &basis[low * order + r]);
}

/* Approximate eigenvectors of `a`, whose entries are at most about 1: the top one first, and the
 * bottom one last. Off-diagonal entries whose sizes sum to `enough` may remain. */
static void find_eigenvectors(const Arith *k, Real *basis, Real *a, size_t order, Real enough)
{
    for (size_t i = 0; i < order * order; i++)
        basis[i] = i % (order + 1) == 0 ? k->one : k->zero;
    for (int sweep = 0; sweep < SWEEP_LIMIT; sweep++) {
        Real off = k->zero;
        for (size_t q = 1; q < order; q++) {
            for (size_t p = 0; p < q; p++)
                off = add(off, magnitude(a[pair_index(p, q)]));
        }
        if (!any(less(enough, off)))
            break;
        for (size_t apart = 1; apart < order; apart++) {
            for (size_t p = 0; p + apart < order; p++)
                rotate_plane(k, a, basis, order, p, p + apart);
        }
    }
    for (size_t j = 1; j < order; j++)
        order_vectors(a, basis, order, 0, j);
    for (size_t j = 1; j + 1 < order; j++)
        order_vectors(a, basis, order, j, order - 1);
}

/* >= the norm of (basis basis^T - I), by its largest row sum. */
static Real orthogonality_defect(const Arith *k, const Real *basis, size_t order, Real *sums)
{
    for (size_t j = 0; j < order; j++) {
        sums[j] = k->zero;
        for (size_t i = 0; i <= j; i++) {
            Real dot = i == j ? neg(k->one) : k->zero;
            for (size_t r = 0; r < order; r++)
                dot = mul_add(basis[i * order + r], basis[j * order + r], dot);
            sums[j] = add(sums[j], magnitude(dot));
            if (i != j)
                sums[i] = add(sums[i], magnitude(dot));
        }
    }
    Real most = k->zero, total = k->zero;
    for (size_t j = 0; j < order; j++) {
        most = larger(sums[j], most);
        total = add(total, sums[j]);
    }
    most = add(most, rounding(k, 2 * order * (order + 1), k->one));
    return pick(less(total, k->one), most, k->infinity);
}

/* A comparison matrix has no negative entry off its diagonal. Rows `first` to `end` - 1 count. */
typedef struct {
    const Real *entries;
    size_t first, end;
    Real *weights, *scratch;
} Comparison;

/* For any positive weights, the matrix is below the diagonal one with these entries. */
static Real weighted_row(const Comparison *c, size_t j, Real zero)
{
    Real sum = zero;
    for (size_t i = c->first; i < c->end; i++) {
        if (i != j)
            sum = mul_add(c->entries[entry_index(i, j)], c->weights[i], sum);
    }
    return add(c->entries[pair_index(j, j)], quotient(sum, c->weights[j]));
}

/* Replaces the weights w by about (shift - matrix)^-1 w, scaled to lie in (0, 1]. */
static void solve_for_weights(const Arith *k, const Comparison *c, Real shift)
{
    Real *a = c->scratch, *w = c->weights, total = k->zero;
    for (size_t j = c->first; j < c->end; j++) {
        for (size_t i = c->first; i <= j; i++)
            a[pair_index(i, j)] = c->entries[pair_index(i, j)];
    }
    for (size_t j = c->end; j-- > c->first;) {
        Real inverse = quotient(k->one, larger(sub(shift, a[pair_index(j, j)]), k->tiny));
        a[pair_index(j, j)] = inverse;
        for (size_t q = c->first; q < j; q++) {
            Real factor = mul(inverse, a[pair_index(q, j)]);
            w[q] = mul_add(factor, w[j], w[q]);
            for (size_t p = c->first; p <= q; p++)
                a[pair_index(p, q)] = mul_add(factor, a[pair_index(p, j)], a[pair_index(p, q)]);
        }
    }
    for (size_t j = c->first; j < c->end; j++) {
        for (size_t i = c->first; i < j; i++)
            w[j] = mul_add(a[pair_index(i, j)], w[i], w[j]);
        w[j] = mul(w[j], a[pair_index(j, j)]);
        total = add(total, w[j]);
    }
    Real scale = quotient(k->one, total);
    for (size_t j = c->first; j < c->end; j++)
        w[j] = smaller(larger(mul(w[j], scale), k->epsilon), k->one);
}

/* >= the top eigenvalue, by Collatz and Wielandt, with weights from Noda's iteration. No entry may
 * be NaN or -inf. */
static Real comparison_bound(const Arith *k, const Comparison *c, Real threshold)
{
    Real bound = k->infinity, diagonal = neg(k->infinity);
    for (size_t j = c->first; j < c->end; j++) {
        c->weights[j] = k->one;
        diagonal = larger(c->entries[pair_index(j, j)], diagonal);
    }
    for (int step = 0;; step++) {
        Real most = neg(k->infinity);
        for (size_t j = c->first; j < c->end; j++)
            most = larger(weighted_row(c, j, k->zero), most);
        bound = smaller(most, bound);
        if (step == PERRON_STEPS || !any(less(threshold, bound)))
            return bound;
        solve_for_weights(k, c, mul_add(real_of(k, 1.0 / 64), sub(bound, diagonal), bound));
    }
}
