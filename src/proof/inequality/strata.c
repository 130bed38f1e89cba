#include "proof/inequality/strata.h"

#include "law/distribution.h"

enum { PREC = RANGE_PRECISION };

/* In halves of the law's scale, from its location. */
static const slong cuts[STRATA - 1] = {-24, -12, -8, -6, -4, -2, 0, 2, 4, 6, 8, 12, 24};

/* The first law in `e` that has a density and constant arguments; or NULL. */
static const Law *continuous_law(const Scope *scope, Expr e)
{
    ExprList variables = variables_of(scope->dag, e);
    for (size_t i = 0; i < variables.count; i++) {
        Expr x = variables.items[i];
        const Law *law = x->role == ROLE_RANDOM ? laws_find(scope->model->laws, x, NULL) : NULL;
        if (law && law_has_density(law) && expr_list_is_rational(law->arguments))
            return law;
    }
    return NULL;
}

void narrow_by_strata(Extent *z, const Scope *scope, ExprList variables, const Interval *box,
                      Expr mean)
{
    Dag *dag = scope->dag;
    const Law *law = continuous_law(scope, mean->operands[0]);
    if (!law)
        return;
    StandardForm form = law_standard(dag, law);
    Expr x = law->variables.items[0], zero = expr_integer(dag, 0), one = expr_integer(dag, 1);
    LOCAL_INTERVAL(term);
    LOCAL_INTERVAL(sum);
    End ends[2] = {{0}};
    for (size_t k = 0; k < STRATA; k++) {
        ends[SIDE_LOWER] = ends[SIDE_UPPER];
        ends[SIDE_UPPER].value =
            k + 1 == STRATA ? NULL
                            : expr_add(dag, form.location,
                                       expr_mul(dag, form.scale, expr_fraction(dag, cuts[k], 2)));
        Scope stratum = scope_with_ends(scope, x, ends);
        g_autoptr(Ranger) ranger = ranger_new(&stratum);
        ranger_set_box(ranger, variables, box);
        if (!ranger_extent(ranger, x)->signs)
            continue;
        Expr chance = one;
        for (Side side = SIDE_LOWER; side <= SIDE_UPPER; side++) {
            if (ends[side].value)
                chance = expr_if(dag, expr_sub(dag, x, ends[side].value),
                                 signs_of(side_inward(side)), chance, zero);
        }
        interval_set(&term, integrate_on_box(scope, expr_expect(dag, chance), (ExprList){0}, NULL));
        interval_mul(&term, &term, ranger_interval(ranger, mean->operands[0]), PREC);
        interval_add(&sum, &sum, &term, PREC);
    }
    extent_narrow(z, &sum);
}
