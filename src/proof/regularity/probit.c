#include "proof/regularity/probit.h"
#include "calculus/calculus.h"
#include "expr/primitive.h"
#include "expr/transform.h"

/* Without `u` if the term is of another form. */
static Probit read_probit(const Model *model, Expr term)
{
    Dag *dag = model->dag;
    ExprParts factors = expr_factors(dag, term);
    Probit probit = {expr_rational(dag, factors.constant), NULL};
    for (size_t i = 0; i < factors.count; i++) {
        Expr factor = expr_power(dag, factors.items[i], factors.weights + i);
        if (!expr_has(factor, HAS_PARAMETER)) {
            probit.coefficient = expr_mul(dag, probit.coefficient, factor);
            continue;
        }
        if (probit.u || !expr_is_application(factor, PRIMITIVE(LOG)))
            return (Probit){0};
        probit.u = normal_tail_argument(factor->operands[0]);
        if (!probit.u || !expr_is_affine_in(probit.u, model->parameters))
            return (Probit){0};
    }
    return probit;
}

ProbitSplit probit_split(const Model *model)
{
    Dag *dag = model->dag;
    if (expr_has(model->loss, HAS_EXPECT | HAS_PENDING) || !expr_has(model->loss, HAS_SINGULARITY))
        return (ProbitSplit){.rest = model->loss};
    ExprParts terms = expr_terms(dag, model->loss);
    Probit *found = DAG_NEW(dag, Probit, terms.count);
    ProbitSplit split = {found, 0, model->loss};
    for (size_t i = 0; i < terms.count; i++) {
        Expr term = expr_scale(dag, terms.weights + i, terms.items[i]);
        Probit probit = read_probit(model, term);
        if (probit.u) {
            found[split.count++] = probit;
            split.rest = expr_sub(dag, split.rest, term);
        }
    }
    return split;
}
