/* Bounds on expectations, through their integrands. */
#include "proof/domination/growth_state.h"

#include "proof/domination/constant.h"
#include "proof/domination/terms.h"

enum { WEIGHT_LIMIT = 4 };

/* E Z^k <= 1 + the sum of E |X|^k over the random variables X in Z. */
static Expr noise_moment(Growth *growth, Majorant bound)
{
    Dag *dag = growth->dag;
    Laws laws = cell_scope(growth->cell)->model->laws;
    Expr total = expr_integer(dag, 1);
    for (size_t i = 0; i < laws.count; i++) {
        for (size_t j = 0; j < laws.items[i].variables.count; j++) {
            Expr variable = laws.items[i].variables.items[j];
            if (!(variable->variables & bound.noise_variables))
                continue;
            Expr mean = expr_expect(dag, expr_pow(dag, expr_abs(dag, variable), bound.noise));
            total = expr_add(dag, total, constant_above_means(cell_derived(growth->cell), mean));
        }
    }
    return total;
}

static Majorant averaged(Growth *growth, Majorant bound)
{
    if (!majorant_exists(bound) || expr_is_zero(bound.noise))
        return bound;
    Expr moment = noise_moment(growth, bound);
    bound.noise = expr_integer(growth->dag, 0);
    bound.noise_variables = 0;
    return majorant_scale(growth->dag, moment, bound);
}

/* E t <= (a bound on t/h for all outcomes) E h, for h > 0. This spares a factor of the number of
 * rows when t grows as a power of h. */
static Majorant of_weighted_mean(Growth *growth, Expr term, ExprList means)
{
    Dag *dag = growth->dag;
    Sources directly = growth->sources;
    directly.atom_bound = NULL;
    Majorant best = averaged(growth, growth_upper(growth, term));
    for (size_t i = 0; i < MIN(means.count, WEIGHT_LIMIT) && !majorant_is_constant(best); i++) {
        Majorant weight = comparisons_bound(NULL, &directly, means.items[i], (ExprList){0});
        if (!majorant_exists(weight))
            continue;
        Majorant ratio = growth_upper(growth, expr_div(dag, term, means.items[i]->operands[0]));
        if (majorant_exists(ratio) && expr_is_zero(ratio.noise))
            best = majorant_best(dag, best, majorant_mul(dag, ratio, weight));
    }
    return best;
}

Majorant growth_upper_of_mean(Growth *growth, Expr body)
{
    Dag *dag = growth->dag;
    if (!cell_may_average(growth->cell) || growth->gauge_is_random)
        return (Majorant){0};
    Majorant whole = averaged(growth, growth_upper(growth, body));
    ExprList means = comparisons_positive_means(growth->sources.general);
    if (means.count == 0 || majorant_is_constant(whole))
        return whole;
    ExprList terms = expr_summands(dag, expand_within(dag, body, EXPANSION_LIMIT));
    Majorant total = majorant_constant(dag, expr_integer(dag, 0));
    for (size_t i = 0; i < terms.count && majorant_exists(total); i++)
        total = majorant_add(dag, total, of_weighted_mean(growth, terms.items[i], means));
    return majorant_best(dag, whole, total);
}
