/* Increasing slopes, such as exp, on bounded directions.
 *
 * Let phi' increase, and neither it nor o be random. Then y = phi'(r) - phi'(o) has the sign of
 * s = a . theta/|theta|, so that E[w y s] <= B = |grad F| + the sum of E[w |a| |phi'(o)|], where a
 * bounded slope stands with its bound. Both relu(y) and relu(s) increase with s. So by Chebyshev's
 * sum inequality, E[w relu(y)] E[w relu(s)] <= E[w] E[w relu(y) relu(s)], and likewise for -y and
 * -s. Hence E[w |y|] <= B E[w] / reach. */
#include "proof/domination/ridge_sum.h"

#include "expr/transform.h"
#include "proof/domination/constant.h"

static bool is_increasing(const RidgeSum *sum, const RidgeTerm *term)
{
    Expr curvature = ridge_term_curvature(sum, term);
    return !expr_has(term->slope, HAS_RANDOM) && !expr_has(term->offset, HAS_RANDOM) &&
           expr_is_valid(curvature) &&
           cell_has_signs(sum->everywhere, curvature, SIGNS_NONNEGATIVE);
}

/* At least sup |a|^2 E[w] / (reach E[w |a|^2]). */
static Expr rate_of(const RidgeSum *sum, const RidgeTerm *term)
{
    Dag *dag = sum->dag;
    Expr largest = constant_from_arf(dag, cell_range(sum->everywhere, term->square)->hi, ROUND_UP);
    Expr reach = expr_is_valid(largest) ? ridge_term_reach(sum, term) : largest;
    if (!constant_is_less(expr_integer(dag, 0), reach))
        return expr_failed(dag);
    Expr ratio = expr_div(dag, expr_expect(dag, term->weight),
                          expr_expect(dag, expr_mul(dag, term->weight, term->square)));
    return expr_mul(dag, expr_div(dag, largest, reach), constant_above_means(sum->derived, ratio));
}

bool ridge_sum_bound_in_mean(RidgeSum *sum)
{
    Dag *dag = sum->dag;
    Expr error = expr_integer(dag, 0);
    for (size_t j = 0; j < sum->count; j++) {
        RidgeTerm *term = &sum->terms[j];
        if (!term->base) {
            if (!is_increasing(sum, term))
                return false;
            term->base = expr_abs(dag, expr_replace(dag, term->slope, sum->r, term->offset));
            term->rate = rate_of(sum, term);
        }
        error = expr_add(dag, error, ridge_term_size(sum, term, term->base));
    }
    for (size_t j = 0; j < sum->count; j++)
        sum->terms[j].base =
            expr_add(dag, sum->terms[j].base, expr_mul(dag, sum->terms[j].rate, error));
    return true;
}
