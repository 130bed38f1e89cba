#include "proof/table/maximand.h"

#include "enclose/enclose.h"
#include "expr/transform.h"
#include "proof/table/cover.h"
#include "proof/table/parts.h"

enum { BLURRED_PRECISION_LIMIT = 256 }; /* where precision is not all that limits accuracy */

Maximand maximand_on_ball(Dag *dag, Laws laws, Expr objective, ExprList variables, ExprList center,
                          Expr radius)
{
    Expr *radii = DAG_NEW(dag, Expr, variables.count);
    for (size_t i = 0; i < variables.count; i++)
        radii[i] = radius;
    return (Maximand){laws,
                      objective,
                      variables,
                      center,
                      {radii, variables.count},
                      .ball_count = 1,
                      .ball_size = variables.count};
}

Maximand maximand_on_box(Dag *dag, Laws laws, Expr objective, ExprList variables, ExprList lo,
                         ExprList hi)
{
    size_t count = variables.count;
    Expr *center = DAG_NEW(dag, Expr, count), *radii = DAG_NEW(dag, Expr, count);
    for (size_t i = 0; i < count; i++) {
        center[i] = expr_scale(dag, &(fmpq){1, 2}, expr_add(dag, lo.items[i], hi.items[i]));
        radii[i] = expr_sub(dag, hi.items[i], center[i]);
    }
    return (Maximand){laws, objective, variables, {center, count}, {radii, count}, .ball_count = 0};
}

bool maximand_contains(const Maximand *maximand, ExprList point)
{
    LOCAL_FMPQ(offset);
    LOCAL_FMPQ(sum);
    if (point.count != maximand->variables.count)
        return false;
    for (size_t i = 0; i < point.count; i++) {
        if (!expr_is_rational(point.items[i]))
            return false;
        if (i >= maximand->ball_count * maximand->ball_size || i % maximand->ball_size == 0)
            fmpq_zero(sum);
        fmpq_sub(offset, point.items[i]->value, maximand->center.items[i]->value);
        if (fmpq_is_zero(offset))
            continue;
        if (expr_is_zero(maximand->radii.items[i]))
            return false;
        fmpq_div(offset, offset, maximand->radii.items[i]->value);
        fmpq_addmul(sum, offset, offset);
        if (fmpq_cmp_ui(sum, 1) > 0)
            return false;
    }
    return true;
}

/* Precision rises until the bound reaches `goal`, if there is one, or else has `bits` bits. */
typedef struct {
    const arf_struct *goal;
    slong bits;
    const Deadline *deadline;
} Wish;

static bool is_granted(Wish wish, const Interval *x)
{
    enum { NEGLIGIBLE_EXPONENT = -130 };
    if (wish.goal)
        return arf_cmp(x->lo, wish.goal) >= 0 || arf_cmp(x->hi, wish.goal) < 0;
    if (!interval_is_finite(x))
        return false;
    LOCAL_ARF(width);
    arf_sub(width, x->hi, x->lo, 32, ARF_RND_CEIL);
    if (arf_cmpabs_2exp_si(width, NEGLIGIBLE_EXPONENT) < 0 && interval_signs(x) & SIGNS_ZERO)
        return true;
    arf_mul_2exp_si(width, width, wish.bits);
    return arf_cmpabs(width, x->lo) <= 0;
}

/* Raises `lo` to a lower bound on `e` at the point, and returns whether the wish is granted. */
static bool raise_to_value(arf_t lo, Dag *dag, const Maximand *maximand, Expr e, ExprList point,
                           Wish wish)
{
    g_autoptr(Encloser) encloser =
        encloser_new(dag, maximand->laws, maximand->variables, EXPR_LIST(dag, e));
    encloser_set_deadline(encloser, wish.deadline);
    Interval *box = interval_vec_new(point.count);
    LOCAL_INTERVAL(value);
    bool granted = false, hopeful = true;
    slong limit = expr_has(e, HAS_EXPECT | HAS_RANDOM | HAS_SYMBOL) ? BLURRED_PRECISION_LIMIT
                                                                    : COVER_PRECISION_MOST;
    for (slong precision = COVER_PRECISION_LEAST; !granted && hopeful; precision *= 2) {
        for (size_t i = 0; i < point.count; i++)
            interval_set_fmpq(&box[i], point.items[i]->value, precision);
        Regularity regularity = encloser_run(encloser, &value, box, precision);
        if (regularity >= REGULARITY_DEFINED) {
            arf_max(lo, lo, value.lo);
            granted = is_granted(wish, &value);
        }
        hopeful = !deadline_passed(wish.deadline) &&
                  precision < (regularity >= REGULARITY_CONTINUOUS ? limit : MIN(limit, 1024));
    }
    interval_vec_free(box, point.count);
    return granted;
}

static bool is_off_switches(Dag *dag, const Maximand *maximand, ExprList point)
{
    for (size_t i = 0; maximand->almost_everywhere && i < maximand->switches.count; i++) {
        const Requirement *requirement = &maximand->switches.items[i];
        Expr value = expr_substitute(dag, requirement->value, maximand->variables, point);
        Signs signs = requirement->signs;
        if (expr_has(value, HAS_RANDOM)) { /* it holds almost surely if it fails with chance 0 */
            value = expr_expect(
                dag, expr_if(dag, value, signs, expr_integer(dag, 0), expr_integer(dag, 1)));
            signs = SIGNS_NONPOSITIVE;
        }
        if (!expr_is_valid(value) ||
            !signs_within(enclose_signs(dag, maximand->laws, value), signs))
            return false;
    }
    return true;
}

static void bound_at(arf_t lo, Dag *dag, const Maximand *maximand, ExprList point, Wish wish)
{
    arf_neg_inf(lo);
    if (!expr_is_valid(maximand->objective) || !maximand_contains(maximand, point) ||
        !is_off_switches(dag, maximand, point))
        return;
    ExprList parts = objective_parts(dag, maximand->objective);
    for (size_t i = 0; i < parts.count; i++) {
        Expr part = parts.items[i];
        if (raise_to_value(lo, dag, maximand, part, point, wish) ||
            !expr_has(part, HAS_SWITCH | HAS_SINGULARITY))
            continue;
        /* On a switch or at the edge of the domain, only exact arithmetic finds the branch. */
        Expr exact = expr_substitute(dag, part, maximand->variables, point);
        if (expr_is_valid(exact))
            raise_to_value(lo, dag, maximand, exact, point, wish);
    }
}

void maximand_lower_bound(arf_t lo, Dag *dag, const Maximand *maximand, ExprList point, slong bits,
                          const Deadline *deadline)
{
    bound_at(lo, dag, maximand, point, (Wish){.bits = bits, .deadline = deadline});
}

bool check_attained(Dag *dag, const Maximand *maximand, const arf_t lo, ExprList point)
{
    LOCAL_ARF(value);
    bound_at(value, dag, maximand, point, (Wish){.goal = lo, .deadline = dag_deadline(dag)});
    return !arf_is_nan(lo) && arf_cmp(value, lo) >= 0;
}
