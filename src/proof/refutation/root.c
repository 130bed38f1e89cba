/* A small box in which the demand's lhs has the wrong sign, and which holds a common zero of its
 * terms: a stationary point that has no closed form, say. */
#include "enclose/enclose.h"
#include "expr/primitive.h"
#include "expr/print.h"
#include "expr/transform.h"
#include "proof/refutation/shared.h"

enum { PRECISION = 128 };

/* Encloses `outputs` on the box; true if they are at least this regular there. */
static bool enclose_on(Interval *ranges, const Demand *demand, ExprList outputs,
                       const Interval *box, Regularity needed)
{
    const Model *model = ledger_model(demand->ledger);
    size_t count = demand->variables.count;
    g_autofree Expr *inputs = g_new(Expr, count + 1);
    Interval *whole = interval_vec_new(count + 1);
    for (size_t i = 0; i < count; i++) {
        inputs[i] = demand->variables.items[i];
        interval_set(&whole[i], &box[i]);
    }
    inputs[count] = model->f_star;
    interval_set_entire(&whole[count]);
    if (demand->infimum)
        interval_set(&whole[count], demand->infimum);
    g_autoptr(Encloser) encloser =
        encloser_new(model->dag, model->laws, (ExprList){inputs, count + 1}, outputs);
    encloser_set_deadline(encloser, ledger_deadline(demand->ledger));
    Regularity regularity = encloser_run(encloser, ranges, whole, PRECISION);
    interval_vec_free(whole, count + 1);
    return regularity >= needed;
}

static bool has_signs_on(const Demand *demand, Expr e, Signs signs, const Interval *box)
{
    LOCAL_INTERVAL(range);
    return expr_is_valid(e) &&
           enclose_on(&range, demand, (ExprList){&e, 1}, box, REGULARITY_DEFINED) &&
           signs_within(interval_signs(&range), signs);
}

/* Whether `e` is a multiple of F - F_star for a convex F, so that it is 0 where the gradient is. */
static bool is_convex_gap(const Demand *demand, Expr e)
{
    Ledger *ledger = demand->ledger;
    const Model *model = ledger_model(ledger);
    if (e->kind != EXPR_SUM || ledger_verdict(ledger, STATEMENT_CONVEX) != VERDICT_PROVED ||
        !quantity_is_global(derived_gradient(ledger_derived(ledger))))
        return false;
    Expr exact = ledger_conclusion(ledger, &model->statements[STATEMENT_A1])->best_exact;
    Expr gap = expr_sub(model->dag, derived_objective(ledger_derived(ledger))->values.items[0],
                        exact ? exact : model->f_star);
    LOCAL_FMPQ(content);
    return expr_is_valid(gap) && expr_primitive_part(model->dag, content, e, false) ==
                                     expr_primitive_part(model->dag, content, gap, false);
}

/* Adds equations that make `e` zero wherever it is defined. */
static bool add_equations(GPtrArray *equations, const Demand *demand, Expr e, const Interval *box)
{
    if (!(e->signs & SIGNS_ZERO) || !expr_has(e, HAS_VARIABLE))
        return expr_is_zero(e);
    if (is_convex_gap(demand, e)) {
        ExprList gradient = derived_gradient(ledger_derived(demand->ledger))->values;
        return add_equations(equations, demand,
                             expr_norm(ledger_dag(demand->ledger), gradient.items, gradient.count),
                             box);
    }
    if (e->kind == EXPR_PRODUCT) {
        for (size_t i = 0; i < e->count; i++) {
            Expr base = e->operands[i];
            if (fmpq_sgn(&e->weights[i]) > 0 && base->signs & SIGNS_ZERO &&
                expr_has(base, HAS_VARIABLE) &&
                !(box && has_signs_on(demand, base, SIGNS_NONZERO, box)))
                return add_equations(equations, demand, base, box);
        }
        return false;
    }
    bool one_signed = (e->signs & SIGNS_NONZERO) != SIGNS_NONZERO;
    if (e->kind == EXPR_NORM || expr_is_application(e, PRIMITIVE(ABS)) ||
        (e->kind == EXPR_SUM && fmpq_is_zero(e->value) && (one_signed || e->count == 1))) {
        for (size_t i = 0; i < e->count; i++)
            if (!add_equations(equations, demand, e->operands[i], box))
                return false;
        return true;
    }
    if (!g_ptr_array_find(equations, e, NULL))
        g_ptr_array_add(equations, (void *)e);
    return true;
}

ExprList root_equations(const Demand *demand, const Interval *box)
{
    g_autoptr(GPtrArray) equations = g_ptr_array_new();
    for (size_t i = 0; i < demand->terms.count; i++)
        if (!add_equations(equations, demand, demand->terms.items[i], box))
            return (ExprList){0};
    return expr_list_of(ledger_dag(demand->ledger), equations);
}

/* The equations f = 0 in the variables whose radius is positive. */
typedef struct {
    const Demand *demand;
    ExprList equations, radii;
    const Interval *box, *middle;
    const size_t *unknowns; /* as many as equations */
} System;

/* False unless the entries are smooth and bounded on the box. */
static bool enclose_matrix(arb_mat_t matrix, const Demand *demand, const Expr *entries,
                           const Interval *box)
{
    slong columns = arb_mat_ncols(matrix);
    size_t count = (size_t)(arb_mat_nrows(matrix) * columns);
    Interval *ranges = interval_vec_new(count);
    bool known = enclose_on(ranges, demand, (ExprList){entries, count}, box, REGULARITY_SMOOTH);
    for (slong i = 0; i < (slong)count; i++) {
        known = known && interval_is_finite(&ranges[i]);
        interval_get_arb(arb_mat_entry(matrix, i / columns, i % columns), &ranges[i], PRECISION);
    }
    interval_vec_free(ranges, count);
    return known;
}

/* Under a mean too, formal slopes that have a finite enclosure satisfy the mean value theorem. */
static bool enclose_jacobian(arb_mat_t jacobian, const System *system)
{
    const Demand *demand = system->demand;
    size_t n = system->equations.count;
    g_autofree Expr *slopes = g_new(Expr, n * n);
    for (size_t i = 0; i < n * n; i++) {
        Expr equation = system->equations.items[i / n];
        slopes[i] = expr_derivative(ledger_dag(demand->ledger), equation,
                                    demand->variables.items[system->unknowns[i % n]]);
        if (!expr_is_valid(slopes[i]) || expr_has(equation, HAS_SYMBOL))
            return false;
    }
    return enclose_matrix(jacobian, demand, slopes, system->box);
}

/* Whether step + (product - I) X lies inside X, the box about 0 with the radii of the unknowns. */
static bool maps_inside(const System *system, const arb_mat_t step, const arb_mat_t product)
{
    const Expr *radii = system->radii.items;
    LOCAL_ARB(size);
    LOCAL_ARB(entry);
    LOCAL_ARB(radius);
    for (slong i = 0; i < arb_mat_nrows(product); i++) {
        arb_abs(size, arb_mat_entry(step, i, 0));
        for (slong j = 0; j < arb_mat_ncols(product); j++) {
            arb_sub_ui(entry, arb_mat_entry(product, i, j), i == j, PRECISION);
            arb_abs(entry, entry);
            arb_set_fmpq(radius, radii[system->unknowns[j]]->value, PRECISION);
            arb_addmul(size, entry, radius, PRECISION);
        }
        arb_set_fmpq(radius, radii[system->unknowns[i]]->value, PRECISION);
        if (!arb_is_finite(size) || !arb_lt(size, radius))
            return false;
    }
    return true;
}

/* Krawczyk: if f is smooth on c + X, and -Y f(c) + (I - Y f'(c + X)) X lies inside X for some
 * matrix Y, then f has a zero in c + X. */
static bool has_zero(const System *system)
{
    slong n = (slong)system->equations.count;
    arb_mat_t jacobian, inverse, value;
    arb_mat_init(jacobian, n, n);
    arb_mat_init(inverse, n, n);
    arb_mat_init(value, n, 1);

    /* The first enclosure only shows f to be smooth on the box. */
    const Expr *f = system->equations.items;
    bool found = enclose_matrix(value, system->demand, f, system->box) &&
                 enclose_matrix(value, system->demand, f, system->middle) &&
                 enclose_jacobian(jacobian, system) &&
                 arb_mat_approx_inv(inverse, jacobian, PRECISION);
    if (found) {
        arb_mat_get_mid(inverse, inverse);
        arb_mat_mul(value, inverse, value, PRECISION);
        arb_mat_mul(jacobian, inverse, jacobian, PRECISION);
        found = maps_inside(system, value, jacobian);
    }
    arb_mat_clear(jacobian);
    arb_mat_clear(inverse);
    arb_mat_clear(value);
    return found;
}

static bool fails_throughout(const Demand *demand, const Interval *box)
{
    for (size_t i = 0; i < demand->variables.count; i++)
        if (!signs_within(interval_signs(&box[i]), demand->variables.items[i]->signs))
            return false;
    for (size_t i = 0; i < demand->domain.count; i++)
        if (!has_signs_on(demand, demand->domain.items[i].value, demand->domain.items[i].signs,
                          box))
            return false;
    return has_signs_on(demand, demand->lhs, SIGNS_ANY & ~demand->relation, box);
}

bool root_refutes(const Demand *demand, ExprList center, ExprList radii)
{
    size_t count = center.count, unknown_count = 0;
    if (radii.count != count)
        return false;
    for (size_t i = 0; i < count; i++)
        if (!expr_is_rational(center.items[i]) || !expr_is_rational(radii.items[i]) ||
            fmpq_sgn(radii.items[i]->value) < 0)
            return false;

    Interval *box = interval_vec_new(count), *middle = interval_vec_new(count);
    g_autofree size_t *unknowns = g_new0(size_t, count);
    for (size_t i = 0; i < count; i++) {
        interval_set_fmpq(&middle[i], center.items[i]->value, PRECISION);
        interval_set_fmpq(&box[i], radii.items[i]->value, PRECISION);
        arf_neg(box[i].lo, box[i].hi);
        interval_add(&box[i], &box[i], &middle[i], PRECISION);
        if (!expr_is_zero(radii.items[i]))
            unknowns[unknown_count++] = i;
    }
    System system = {demand, root_equations(demand, box), radii, box, middle, unknowns};
    bool refutes = unknown_count > 0 && system.equations.count == unknown_count &&
                   fails_throughout(demand, box) && has_zero(&system);
    interval_vec_free(box, count);
    interval_vec_free(middle, count);
    return refutes;
}

const Proof *root_proof(const Demand *demand, ExprList center, ExprList radii)
{
    return refutation_proof(demand, rule_root.name, center, radii, false);
}

Expr largest_radius(Dag *dag, ExprList radii)
{
    Expr largest = radii.items[0];
    for (size_t i = 1; i < radii.count; i++)
        largest = expr_max(dag, largest, radii.items[i]);
    return largest;
}

static bool check_root(Conclusion *conclusion, Ledger *ledger, const Statement *statement,
                       const Proof *proof)
{
    Dag *dag = ledger_dag(ledger);
    ExprList center, radii;
    bool flag;
    const Demand *demand = refutation_read(&center, &radii, &flag, ledger, statement, proof);
    if (!demand || flag || !root_refutes(demand, center, radii))
        return false;

    refutation_begin(conclusion, demand, center);
    conclusion->reason = "it fails at a zero of every term with a constant, which lies next to the "
                         "point shown";
    conclusion_add_step(
        conclusion, dag,
        dag_printf(dag,
                   "By Krawczyk's test, the terms with constants have a common zero "
                   "within %s of %s, in each coordinate.",
                   expr_text(dag, largest_radius(dag, radii)), place_text(demand, center)));
    conclusion_add_step(conclusion, dag, "Without those terms, it fails throughout that box.");
    return true;
}

const Rule rule_root = {"refuting root", check_root};
