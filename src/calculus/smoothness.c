#include "calculus/envelope.h"
#include "calculus/pieces.h"
#include "calculus/seam_lemmas.h"
#include "expr/primitive.h"
#include "expr/transform.h"

/* Operands that failed attempts to close seams may visit; selects that add an assumption. */
enum { CLOSING_WORK = 40000, NESTING_LIMIT = 3 };

/* A factor or a term with more seams than this is not expected to lose them. */
enum { CROWD_LIMIT = 6 };

static Analyst *analyst_with(Analyst prototype)
{
    prototype.results = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    return g_memdup2(&prototype, sizeof prototype);
}

Analyst *analyst_new(Calculus *calculus, const Assumption *known, AnalysisMode mode)
{
    Attempts *shared = DAG_NEW(calculus->dag, Attempts, 1);
    shared->work = CLOSING_WORK;
    return analyst_with(
        (Analyst){.calculus = calculus, .known = known, .mode = mode, .shared = shared});
}

void analyst_free(Analyst *analyst)
{
    g_hash_table_unref(analyst->results);
    g_free(analyst);
}

static bool is_nonzero(const Analyst *analyst, Expr e)
{
    return holds_given(analyst->calculus, analyst->known, e, SIGNS_NONZERO);
}

static bool has_constant_floor(Expr e)
{
    return e->kind == EXPR_SUM && !fmpq_is_zero(e->value) && signs_keep_a_side(e->signs);
}

/* Whether the tails of the laws keep `e` from 0, almost surely and uniformly near each point. */
static bool has_bounded_reciprocal(const Analyst *analyst, Expr e)
{
    if (calculus_is_finitely_valued(analyst->calculus, e))
        return false;
    g_autoptr(Gauge) gauge = gauge_new(analyst->calculus, analyst->known, GAUGE_PLAIN);
    return !envelope_of_reciprocal(gauge, e).culprit;
}

/* Of 1/base or log(base). Across a jump, a base that is never 0 may still come close to it. */
static Smoothness with_pole(const Analyst *analyst, Smoothness base)
{
    Dag *dag = analyst->calculus->dag;
    if (!varies(base.value) || has_constant_floor(base.value))
        return base;
    base = smoothness_with_all_seams(dag, base, true);
    return is_nonzero(analyst, base.value) || has_bounded_reciprocal(analyst, base.value)
               ? base
               : smoothness_with_seam(dag, base, seam_at_zeros(dag, base.value, true));
}

/* |a^q - b^q| <= |a - b|^q for q < 1. A sum of squares is the square of its Lipschitz norm. */
static Smoothness with_root(const Analyst *analyst, Smoothness base, const fmpq_t exponent)
{
    Dag *dag = analyst->calculus->dag;
    if (!varies(base.value) || is_nonzero(analyst, base.value))
        return base;
    Expr order = expr_rational(dag, exponent), root = seam_at_zeros(dag, base.value, false).value;
    if (root->kind == EXPR_NORM && base.value->kind == EXPR_SUM && base.value->count > 1 &&
        expr_is_one(base.holder) && !expr_has(base.value, HAS_SINGULARITY))
        order = expr_add(dag, order, order);
    base.holder = expr_mul(dag, base.holder, rational_min(order, expr_integer(dag, 1)));
    base.smooth = false;
    return base;
}

static Smoothness as_operand(const Analyst *analyst, Expr e, size_t index, Smoothness operand)
{
    if (e->kind == EXPR_PRODUCT && fmpq_sgn(e->weights + index) < 0)
        return with_pole(analyst, operand);
    if (e->kind == EXPR_PRODUCT && !rational_is_integer(e->weights + index))
        return with_root(analyst, operand, e->weights + index);
    if (e->kind != EXPR_APPLY)
        return operand;
    if (e->primitive->domain != SIGNS_ANY)
        return with_pole(analyst, operand);
    return e->primitive->shape & SHAPE_BOUNDED
               ? smoothness_with_all_seams(analyst->calculus->dag, operand, false)
               : operand;
}

static bool has_kink(const Analyst *analyst, Expr e)
{
    if (expr_is_eigenvalue(e))
        return true;
    Expr test = e->kind == EXPR_NORM ? e : switch_test(analyst->calculus->dag, e);
    return test && varies(test) && !is_nonzero(analyst, test);
}

static Smoothness of_operation(Analyst *analyst, Expr e)
{
    Dag *dag = analyst->calculus->dag;
    g_autofree Smoothness *parts = g_new(Smoothness, e->count);
    g_autofree Expr *values = g_new(Expr, e->count);
    bool changed = false;
    for (size_t i = 0; i < e->count; i++) {
        parts[i] = as_operand(analyst, e, i, smoothness_of(analyst, e->operands[i]));
        values[i] = parts[i].value;
        changed = changed || values[i] != e->operands[i];
    }
    Smoothness result = smoothness_join_all(dag, parts, e->count);
    result.value = changed ? expr_rebuild(dag, e, values) : e;
    result.smooth = result.smooth && !has_kink(analyst, e);
    return result;
}

Smoothness smoothness_in_branch(Analyst *analyst, Expr branch, Expr test, Signs sign)
{
    Calculus *calculus = analyst->calculus;
    Dag *dag = calculus->dag;
    if (!expr_has(branch, HAS_SINGULARITY | HAS_SWITCH))
        return smoothness_of(analyst, branch);
    const Assumption *inside = assume(calculus, analyst->known, test, sign);
    Analyst near = *analyst; /* the branch matters up to the edge of its region */
    near.known = varies(test) ? assume(calculus, analyst->known, test, sign | SIGNS_ZERO) : inside;
    near.nesting++;
    g_autoptr(Analyst) own = analyst_with(near);
    bool is_worth_it = expr_has(branch, HAS_SINGULARITY) && near.nesting <= NESTING_LIMIT;
    Smoothness whole = smoothness_of(is_worth_it ? own : analyst, branch), result = whole;
    for (size_t i = 0; i < whole.seam_count && --analyst->shared->work > 0; i++) {
        Seam seam = whole.seams[i];
        if (seam.value == test || !holds_given(calculus, inside, seam.value, SIGNS_NONZERO))
            continue;
        bool reaches_edge = !holds_given(calculus, near.known, seam.value, SIGNS_NONZERO);
        /* No envelope sees a finitely valued pole, so a mean must not lose it with the test. */
        if (reaches_edge && seam.unbounded && calculus_is_finitely_valued(calculus, seam.value) &&
            !calculus_is_finitely_valued(calculus, test))
            continue;
        result = smoothness_without_seam(dag, result, seam.value);
        if (reaches_edge)
            result = smoothness_with_seam(dag, result, (Seam){test, seam.unbounded});
    }
    return result;
}

static Smoothness of_select(Analyst *analyst, Expr select)
{
    Dag *dag = analyst->calculus->dag;
    Expr test = select->operands[0];
    /* A mended test could send a null set, and what is undefined there, to another branch. */
    Analyst exact = *analyst;
    exact.mode = ANALYSIS_EXACT;
    g_autoptr(Analyst) own = analyst_with(exact);
    Smoothness parts[4] = {smoothness_with_all_seams(
        dag, smoothness_of(analyst->mode == ANALYSIS_EXACT ? analyst : own, test), false)};
    parts[0].holder = expr_integer(dag, 1);
    for (unsigned i = 1; i < 4; i++) {
        bool is_reached = test->signs & 1U << (i - 1) && expr_is_valid(select->operands[i]);
        parts[i] = is_reached
                       ? smoothness_in_branch(analyst, select->operands[i], test, 1U << (i - 1))
                       : smoothness_plain(dag, select->operands[i]);
    }
    Smoothness result = smoothness_join_all(dag, parts, 4);
    result.value = expr_select(dag, test, parts[1].value, parts[2].value, parts[3].value);
    return has_kink(analyst, select) ? smoothness_with_seam(dag, result, (Seam){test, false})
                                     : result;
}

/* The terms of a sum that have the seam, if there are two or more: one alone cannot lose it. */
static Expr terms_with_seam(Analyst *analyst, Expr sum, Expr seam)
{
    g_autoptr(GPtrArray) terms = g_ptr_array_new();
    for (size_t i = 0; i < sum->count; i++) {
        Smoothness own = smoothness_of(analyst, sum->operands[i]);
        if (!smoothness_seam(own, seam))
            continue;
        if (own.seam_count > CROWD_LIMIT)
            return NULL;
        array_push(terms, expr_scale(analyst->calculus->dag, sum->weights + i, sum->operands[i]));
    }
    return terms->len > 1 ? sum_of_array(analyst->calculus->dag, terms) : NULL;
}

/* Closes the seam, or learns that it is bounded, in the terms that have it. */
static bool close_in_terms(Smoothness *result, Analyst *analyst, Expr sum, Expr part, Seam seam)
{
    Dag *dag = analyst->calculus->dag;
    Smoothness joint = smoothness_of(analyst, part);
    const Seam *left = smoothness_seam(joint, seam.value);
    if (left && left->unbounded == seam.unbounded)
        return false;
    Smoothness rest = smoothness_of(analyst, expr_sub(dag, sum, part));
    *result = smoothness_join(dag, joint, rest);
    result->value = expr_add(dag, joint.value, rest.value);
    return true;
}

static bool is_worth_closing(const Analyst *analyst, Seam seam)
{
    const Seam *given_up = smoothness_seam(analyst->shared->given_up, seam.value);
    return varies(seam.value) && (!given_up || (seam.unbounded && !given_up->unbounded));
}

static Smoothness with_seams_closed(Analyst *analyst, Expr e, Smoothness open)
{
    Smoothness result = open;
    if (e->kind != EXPR_SUM && open.seam_count > CROWD_LIMIT)
        return open;
    for (size_t i = 0; i < open.seam_count && analyst->shared->work > 0; i++) {
        Seam seam = open.seams[i];
        Expr part = !is_worth_closing(analyst, seam) ? NULL
                    : e->kind == EXPR_SUM            ? terms_with_seam(analyst, e, seam.value)
                                                     : e;
        if (!part)
            continue;
        long cost = (long)size_of(part);
        analyst->shared->work -= cost;
        /* Analysing parts or pieces afresh has tried their other seams. */
        if (part != e ? close_in_terms(&result, analyst, e, part, seam)
                      : close_by_pieces(&result, analyst, e, seam.value)) {
            analyst->shared->work += cost - 1;
            break;
        }
        if (part == e)
            close_by_limits(&result, analyst, seam.value);
    }
    return result;
}

static Smoothness remember(Analyst *analyst, Expr e, Smoothness result)
{
    g_hash_table_insert(analyst->results, (gpointer)e, g_memdup2(&result, sizeof result));
    return result;
}

static Smoothness analyse(Analyst *analyst, Expr e)
{
    if (e->kind == EXPR_EXPECT)
        return smoothness_of_mean(analyst, e->operands[0], smoothness_of(analyst, e->operands[0]));
    Smoothness open = e->kind == EXPR_SELECT ? of_select(analyst, e) : of_operation(analyst, e);
    return with_seams_closed(analyst, e, remember(analyst, e, open)); /* a lemma may ask about e */
}

Smoothness smoothness_of(Analyst *analyst, Expr e)
{
    Dag *dag = analyst->calculus->dag;
    if (!expr_is_valid(e) || expr_has(e, HAS_PENDING))
        return smoothness_unknown(dag, smoothness_plain(dag, e), true);
    if (!varies(e) || !expr_has(e, HAS_SWITCH | HAS_SINGULARITY | HAS_EXPECT))
        return smoothness_plain(dag, e);
    const Smoothness *found = g_hash_table_lookup(analyst->results, e);
    return found ? *found : remember(analyst, e, analyse(analyst, e));
}
