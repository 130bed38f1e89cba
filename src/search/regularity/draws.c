/* Bounds on the shapes in one draw of the gradient, or in its slopes. */
#include "proof/regularity/draw.h"
#include "proof/regularity/probit.h"
#include "proof/regularity/slopes.h"
#include "search/inequality/prove.h"
#include "search/regularity/searches.h"

#include <math.h>

enum { SHAPES_LIMIT = 16 };

/* Where the laws are finite, other rules see the same and give better constants. */
static bool is_worth_bounding_draws(Ledger *ledger)
{
    const Model *model = ledger_model(ledger);
    return model->gradient.count > 0 ||
           !calculus_is_finitely_valued(derived_calculus(ledger_derived(ledger)), model->loss);
}

static bool bound_shapes(Ledger *ledger, const Statement *statement, const Rule *rule,
                         ExprList shapes, const Effort *effort)
{
    const Model *model = ledger_model(ledger);
    Dag *dag = model->dag;
    if (shapes.count == 0 || shapes.count > SHAPES_LIMIT)
        return false;
    Scope scope = scope_new(model, (Region){0}, effort->deadline);
    Expr ends[2 * SHAPES_LIMIT];
    const Proof *premises[2 * SHAPES_LIMIT];
    for (size_t i = 0; i < 2 * shapes.count; i++) {
        Bound bound = find_bound(&scope, shapes.items[i / 2], i % 2 ? SIDE_UPPER : SIDE_LOWER,
                                 INFINITY, &(Budget){WORK_QUICK, effort->deadline});
        if (!bound.value)
            return false;
        ends[i] = bound.value;
        premises[i] = bound.proof;
    }
    Proof *proof = proof_new(dag, rule->name, expr_list(dag, ends, 2 * shapes.count));
    proof_set_premises(dag, proof, premises, 2 * shapes.count);
    return ledger_submit(ledger, statement, proof);
}

bool find_bounded_draw(Ledger *ledger, const Statement *statement, const Effort *effort)
{
    return is_worth_bounding_draws(ledger) &&
           bound_shapes(ledger, statement, &rule_bounded_draw, draw_parts(ledger, statement).shapes,
                        effort);
}

bool find_bounded_slopes(Ledger *ledger, const Statement *statement, const Effort *effort)
{
    return (is_worth_bounding_draws(ledger) || probit_split(ledger_model(ledger)).count > 0) &&
           bound_shapes(ledger, statement, &rule_bounded_slopes, slope_shapes(ledger, statement),
                        effort);
}
