/* An upper bound on the top eigenvalue of a matrix of Taylor models, plus a scalar one.
 *
 * In approximate eigenvectors of its centre the matrix is [a b^T; b C], with b small. If C is below
 * the diagonal matrix of the d_j, then for any t above them the top eigenvalue is at most
 * max(t, a + the sum of b_j^2 / (t - d_j)). That is a scalar again, and accurate to third order
 * where the top eigenvalue is simple. Elsewhere, comparison matrices take over. */
#pragma once
#include "proof/table/kernel/matrices.h"
#include "proof/table/kernel/quadratic.h"

/* These only steer; box counts change by a few percent if one is doubled or halved. */
#define BLAME_FOR_CURVATURE 0.15
#define BLAME_FOR_COUPLING 0.15
#define BLAME_FOR_RIVALS 0.2
#define OFF_DIAGONAL_SHARE 0.02 /* of the matrix's variation on the box, that Jacobi may leave */
#define LEAST_EMPHASIS 0.1

/* What is found about the boxes in hand; see BoxBound. */
typedef struct {
    Real hi, lo, estimate, *peak, *blame;
} Finding;

typedef struct {
    Solver *solver;
    const Models *models;
    size_t order, entry_count, dimension;
    Real *basis, *product;
    Real *turned; /* the matrix of each term in the basis, one after another */
    Real *linear_size, *quadratic_size; /* of each of its entries */
    Real defect, size;                  /* of the basis; a row sum of the sizes of the entries */

    /* For the side in hand: +matrix with the first vector on top, or -matrix with the last. */
    Real sign;
    size_t top;
    Real *emphasis; /* positive weights that are near the sizes of the top vector */
    Real *allowance,
        *turned_allowance; /* a diagonal matrix above every error, and it in the basis */
    Real *comparison, *weights, *scratch, *terms, *spare_peak;
} Spectrum;

static const Model *entry_model(const Spectrum *s, size_t entry)
{
    return &s->models->models[s->models->plan->entries[entry]];
}

static const Model *scalar_model(const Models *m) { return &m->models[m->plan->scalar]; }

/* Writes out a model's polynomial with every term present. */
static void spread_terms(const Models *m, Real *terms, size_t index)
{
    const Step *step = &m->plan->steps[index];
    for (size_t t = 0; t < term_total(m->plan->shape.dimension); t++)
        terms[t] = m->arith->zero;
    for (size_t t = 0; t < step->term_count; t++)
        terms[step->terms[t]] = m->models[index].coefficients[t];
}

static void add_blame(const Models *m, Real *blame, size_t index, Real weight)
{
    const Step *step = &m->plan->steps[index];
    for (size_t t = 1; wants_guesses(m) && t <= step->linear_count; t++) {
        Real *sum = &blame[step->terms[t] - 1];
        *sum = mul_add(weight, m->models[index].blame[t], *sum);
    }
}

/* The bound on a quadratic loses on its curvature, and on that of the spheres. */
static void blame_curvature(const Solver *solver, Real *blame, const Real *terms)
{
    const Models *m = solver->models;
    size_t n = m->plan->shape.dimension;
    Real weight = real_of(m->arith, BLAME_FOR_CURVATURE);
    for (size_t j = 0; wants_guesses(m) && j < n; j++) {
        blame[j] = mul_add(weight, magnitude(solver->penalty.square[j]), blame[j]);
        for (size_t i = 0; i <= j; i++) {
            Real part = mul(weight, magnitude(terms[term_of_pair(n, i, j)]));
            blame[i] = add(blame[i], part);
            blame[j] = add(blame[j], part);
        }
    }
}

/* From the ranges of the entries alone. */
static Real bound_by_ranges(Spectrum *s, bool negated, Real threshold)
{
    const Arith *k = s->models->arith;
    for (size_t j = 0; j < s->order; j++) {
        for (size_t i = 0; i <= j; i++) {
            Range range = entry_model(s, pair_index(i, j))->range;
            Real end = negated ? neg(range.lo) : range.hi;
            s->comparison[pair_index(i, j)] =
                i == j ? add(end, scalar_model(s->models)->range.hi) : range_size(range);
        }
    }
    Comparison whole = {s->comparison, 0, s->order, s->weights, s->scratch};
    return comparison_bound(k, &whole, threshold);
}

static void choose_basis(Spectrum *s)
{
    const Arith *k = s->models->arith;
    Real variation = k->zero, total = k->tiny;
    for (size_t e = 0; e < s->entry_count; e++) {
        variation = add(variation, model_spread(entry_model(s, e)));
        total = add(total, model_size(entry_model(s, e)));
    }
    Real scale = quotient(k->one, total);
    for (size_t e = 0; e < s->entry_count; e++)
        s->scratch[e] = mul(scale, entry_model(s, e)->coefficients[0]);
    Real enough =
        mul_add(mul(scale, variation), real_of(k, OFF_DIAGONAL_SHARE), rounding(k, 4, k->one));
    find_eigenvectors(k, s->basis, s->scratch, s->order, enough);
    s->defect = orthogonality_defect(k, s->basis, s->order, s->weights);

    s->size = k->zero;
    for (size_t j = 0; j < s->order; j++) {
        Real sum = k->zero;
        for (size_t i = 0; i < s->order; i++)
            sum = add(sum, model_size(entry_model(s, entry_index(i, j))));
        s->size = larger(sum, s->size);
    }
}

/* Row r of `product` becomes row r of the term's matrix times each vector. Returns those rows. */
static size_t multiply_by_basis(Spectrum *s, size_t *rows, size_t term)
{
    const Plan *plan = s->models->plan;
    size_t order = s->order, count = 0;
    uint64_t seen = 0;
    for (size_t i = plan->matrix_starts[term]; i < plan->matrix_starts[term + 1]; i++) {
        const MatrixTerm *entry = &plan->matrix_terms[i];
        Real value = s->models->coefficients[entry->offset];
        for (int mirrored = 0; mirrored <= (entry->row != entry->column); mirrored++) {
            size_t row = mirrored ? entry->column : entry->row;
            const Real *vectors = &s->basis[mirrored ? entry->row : entry->column];
            Real *sums = &s->product[row * order];
            if (seen >> row & 1) {
                for (size_t j = 0; j < order; j++)
                    sums[j] = mul_add(value, vectors[j * order], sums[j]);
                continue;
            }
            seen |= UINT64_C(1) << row;
            rows[count++] = row;
            for (size_t j = 0; j < order; j++)
                sums[j] = mul(value, vectors[j * order]);
        }
    }
    return count;
}

static void turn_terms(Spectrum *s)
{
    const Arith *k = s->models->arith;
    size_t order = s->order, rows[DIMENSION_LIMIT];
    for (size_t e = 0; e < s->entry_count; e++)
        s->linear_size[e] = s->quadratic_size[e] = k->zero;
    for (size_t term = 0; term < term_total(s->dimension); term++) {
        size_t count = multiply_by_basis(s, rows, term), e = 0;
        Real *turned = &s->turned[term * s->entry_count];
        Real *sizes = term <= s->dimension ? s->linear_size : s->quadratic_size;
        for (size_t j = 0; j < order; j++) {
            for (size_t i = 0; i <= j; i++, e++) {
                Real sum = k->zero;
                for (size_t r = 0; r < count; r++)
                    sum = mul_add(s->basis[i * order + rows[r]], s->product[rows[r] * order + j],
                                  sum);
                turned[e] = sum;
                if (term > 0)
                    sizes[e] = add(sizes[e], magnitude(sum));
            }
        }
    }
}

/* A matrix with entries at most E_ij in size is below the diagonal one with the entries
 * (sum over j of E_ij p_j) / p_i, for any positive p. Returns the largest of those. */
static Real allow_for_errors(Spectrum *s)
{
    const Arith *k = s->models->arith;
    size_t order = s->order;
    Real most = k->zero;
    for (size_t r = 0; r < order; r++)
        s->emphasis[r] = add(larger(magnitude(s->basis[s->top * order + r]), k->zero),
                             real_of(k, LEAST_EMPHASIS));
    for (size_t r = 0; r < order; r++) {
        Real sum = k->zero;
        for (size_t c = 0; c < order; c++)
            sum = mul_add(entry_model(s, entry_index(r, c))->error, s->emphasis[c], sum);
        s->allowance[r] = quotient(sum, s->emphasis[r]);
        most = larger(s->allowance[r], most);
    }
    for (size_t j = 0; j < order; j++) {
        for (size_t r = 0; r < order; r++)
            s->weights[r] = mul(s->allowance[r], s->basis[j * order + r]);
        for (size_t i = 0; i <= j; i++) {
            Real sum = k->zero;
            for (size_t r = 0; r < order; r++)
                sum = mul_add(s->weights[r], s->basis[i * order + r], sum);
            s->turned_allowance[pair_index(i, j)] = sum;
        }
    }
    return most;
}

static Real turned_constant(const Spectrum *s, size_t entry)
{
    return mul_add(s->sign, s->turned[entry], s->turned_allowance[entry]);
}

/* Sets `terms` to those of diagonal entry j, with the scalar. */
static void set_diagonal(Spectrum *s, size_t j)
{
    size_t entry = pair_index(j, j);
    spread_terms(s->models, s->terms, s->models->plan->scalar);
    s->terms[0] = add(s->terms[0], turned_constant(s, entry));
    for (size_t t = 1; t < term_total(s->dimension); t++)
        s->terms[t] = mul_add(s->sign, s->turned[t * s->entry_count + entry], s->terms[t]);
}

/* >= `terms` in the region: term by term, with and without the top entry's penalty. */
static Real bound_termwise(const Spectrum *s)
{
    const Separable *penalty = &s->solver->penalty;
    size_t n = s->dimension;
    Real plain = s->models->arith->zero, penalised = penalty->constant, mixed = s->terms[0];
    for (size_t j = 0; j < n; j++) {
        Real linear = s->terms[1 + j], square = s->terms[term_of_pair(n, j, j)];
        for (size_t i = 0; i < j; i++)
            mixed = add(mixed, magnitude(s->terms[term_of_pair(n, i, j)]));
        plain = add(plain, add(magnitude(linear), magnitude(square)));
        Real slope = larger(add(linear, penalty->linear[j]), sub(neg(linear), penalty->linear[j]));
        Real bend = larger(neg(square), add(square, penalty->square[j]));
        penalised = add(penalised, add(slope, bend));
    }
    return add(mixed, smaller(penalised, plain));
}

static void set_comparison(Spectrum *s, Real top_bound)
{
    for (size_t j = 0; j < s->order; j++) {
        for (size_t i = 0; i < j; i++) {
            size_t e = pair_index(i, j);
            s->comparison[e] =
                add(magnitude(turned_constant(s, e)), add(s->linear_size[e], s->quadratic_size[e]));
        }
        if (j != s->top)
            set_diagonal(s, j);
        s->comparison[pair_index(j, j)] = j == s->top ? top_bound : bound_termwise(s);
    }
}

/* Adds weight b^2 to `terms`, for the off-diagonal entry b. With b = l + q for its affine part l,
 * b^2 <= l^2 + |q| (2 |l| + |q|). */
static void add_square(Spectrum *s, size_t entry, Real weight, Real size_so_far)
{
    const Arith *k = s->models->arith;
    size_t n = s->dimension;
    Real start = turned_constant(s, entry), rest = s->quadratic_size[entry];
    Real affine = add(magnitude(start), s->linear_size[entry]), whole = add(affine, rest);
    Real constant = mul(weight, mul_add(start, start, mul(rest, add(affine, whole))));
    for (size_t j = 0; j < n; j++) {
        Real slope = s->turned[(1 + j) * s->entry_count + entry], weighted = mul(weight, slope);
        Real doubled = twice(weighted), half_square = mul(k->half, mul(weighted, slope));
        s->terms[1 + j] = mul_add(doubled, mul(s->sign, start), s->terms[1 + j]);
        for (size_t i = 0; i < j; i++) {
            Real *term = &s->terms[term_of_pair(n, i, j)];
            *term = mul_add(doubled, s->turned[(1 + i) * s->entry_count + entry], *term);
        }
        s->terms[term_of_pair(n, j, j)] = add(s->terms[term_of_pair(n, j, j)], half_square);
        constant = add(constant, half_square);
    }
    Real size = mul_add(weight, mul_add(whole, whole, k->tiny), size_so_far);
    s->terms[0] = add(s->terms[0], add(constant, rounding(k, 8, size)));
}

/* Sets `terms` to a + the sum of b_j^2 / (level - d_j), in the lanes that it returns. */
static Truth set_schur_complement(Spectrum *s, Real *blame, Real level)
{
    const Arith *k = s->models->arith;
    size_t first = s->top == 0;
    Comparison rest = {s->comparison, first, first + s->order - 1, s->weights, s->scratch};
    for (size_t j = rest.first; j < rest.end; j++)
        s->weights[j] = add(s->comparison[entry_index(j, s->top)], k->tiny);
    solve_for_weights(k, &rest, level);

    set_diagonal(s, s->top);
    Real size = k->zero;
    for (size_t t = 0; t < term_total(s->dimension); t++)
        size = add(size, magnitude(s->terms[t]));
    Truth valid = opposite(never());
    for (size_t j = rest.first; j < rest.end; j++) {
        size_t entry = entry_index(j, s->top);
        Real gap = sub_down(level, weighted_row(&rest, j, k->zero)), reach = s->comparison[entry];
        Truth below = less(k->tiny, gap);
        Real weight = pick(below, quotient(k->one, gap), k->zero);
        valid = both(valid, below);
        add_square(s, entry, weight, size);
        size = mul_add(twice(weight), mul(reach, reach), size);

        Real share = pick(below, smaller(mul(weight, reach), k->one), k->one);
        Real own = mul(mul(share, share), real_of(k, BLAME_FOR_RIVALS));
        share = mul(share, real_of(k, BLAME_FOR_COUPLING));
        for (size_t i = 0; i < s->dimension; i++) {
            const Real *slopes = &s->turned[(1 + i) * s->entry_count];
            blame[i] = mul_add(share, magnitude(slopes[entry]), blame[i]);
            blame[i] = mul_add(own, magnitude(slopes[pair_index(j, j)]), blame[i]);
        }
    }
    return valid;
}

static void blame_entries(const Spectrum *s, Real *blame)
{
    const Models *m = s->models;
    for (size_t i = 0; i < s->dimension; i++)
        blame[i] = m->arith->zero;
    add_blame(m, blame, m->plan->scalar, m->arith->one);
    for (size_t j = 0; j < s->order; j++) {
        for (size_t i = 0; i <= j; i++) {
            Real weight = mul(s->emphasis[i], s->emphasis[j]);
            add_blame(m, blame, m->plan->entries[pair_index(i, j)],
                      i == j ? weight : twice(weight));
        }
    }
}

/* By Ostrowski's theorem, a basis with a defect below 1/16 changes an eigenvalue by less than
 * 1.1 defect times its size. */
static Real margin_at(const Spectrum *s, Real fixed, Real value)
{
    const Models *m = s->models;
    Real size = add(magnitude(value), add(model_size(scalar_model(m)), fixed));
    return mul_add(mul(real_of(m->arith, 1.1), s->defect), size, fixed);
}

/* Needs `choose_basis` and `turn_terms`. A product of three matrices errs, in norm, by at most
 * (2 order) epsilon times order times a row sum. */
static void bound_side(Spectrum *s, Finding *found, bool negated, Real threshold)
{
    const Arith *k = s->models->arith;
    const Model *scalar = scalar_model(s->models);
    s->sign = negated ? neg(k->one) : k->one;
    s->top = negated ? s->order - 1 : 0;
    Real size = add(add(s->size, allow_for_errors(s)), model_size(scalar));
    Real fixed = add(scalar->error, rounding(k, (2 * s->order + 6) * s->order, size));
    Truth sound = both(less(s->defect, real_of(k, 1.0 / 16)),
                       less(mul(add(size, fixed), real_of(k, 0x1p20)), k->infinity));
    Real aim = larger(sub_down(threshold, twice(margin_at(s, fixed, threshold))), neg(k->infinity));

    set_diagonal(s, s->top);
    size_t top = pair_index(s->top, s->top);
    Real lo =
        sub_down(s->terms[0], add(add(s->linear_size[top], s->quadratic_size[top]),
                                  add(model_spread(scalar), twice(s->turned_allowance[top]))));
    found->lo = pick(sound, sub_down(lo, margin_at(s, twice(fixed), lo)), neg(k->infinity));
    Real hi = maximise(s->solver, found->peak, &found->estimate, s->terms, aim);
    found->estimate = sub(found->estimate, add(twice(s->turned_allowance[top]), fixed));
    set_comparison(s, hi);
    Comparison whole = {s->comparison, 0, s->order, s->weights, s->scratch};
    hi = comparison_bound(k, &whole, aim);

    blame_entries(s, found->blame);
    if (any(less(aim, hi))) {
        Real level = larger(s->comparison[top], aim), estimate;
        Truth valid = set_schur_complement(s, found->blame, level);
        Real bound = maximise(s->solver, s->spare_peak, &estimate, s->terms, aim);
        hi = pick(valid, smaller(larger(level, bound), hi), hi);
        for (size_t i = 0; i < s->dimension; i++)
            found->peak[i] = pick(valid, s->spare_peak[i], found->peak[i]);
        blame_curvature(s->solver, found->blame, s->terms);
    }
    found->hi = pick(sound, add(hi, margin_at(s, fixed, hi)), k->infinity);
}
