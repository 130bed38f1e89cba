#include "proof/table/reduction.h"

#include "algebra/normal.h"
#include "expr/transform.h"
#include "law/gaussian.h"
#include "proof/table/invariance.h"
#include "proof/table/mills.h"
#include "proof/table/parts.h"
#include "proof/table/shares.h"
#include "proof/table/unroll.h"

#include <stdlib.h>
#include <string.h>

static size_t dimension_of(const Reduction *reduction)
{
    return reduction->problem.variables.count;
}

static void drop_unused(Reduction *reduction)
{
    ExprList used =
        expr_free_variables(reduction->dag, (ExprList){&reduction->problem.objective, 1});
    for (size_t i = 0; i < dimension_of(reduction); i++)
        reduction->dropped[i] = true;
    for (size_t i = 0; i < used.count; i++) {
        int coordinate = problem_coordinate(&reduction->problem, used.items[i]);
        if (coordinate >= 0)
            reduction->dropped[coordinate] = false;
    }
}

Reduction *reduction_new(Dag *dag, const Maximand *maximand)
{
    Reduction *reduction = g_new(Reduction, 1);
    Problem problem = problem_of(dag, maximand);
    bool is_round = maximand->invariant != NULL;
    for (size_t i = 0; i < maximand->radii.count; i++)
        is_round = is_round && maximand->radii.items[i] == maximand->radii.items[0];
    *reduction = (Reduction){
        .dag = dag,
        .problem = problem,
        .invariant = is_round ? expr_substitute(dag, maximand->invariant, maximand->variables,
                                                problem.originals)
                              : problem.objective,
        .up_to_sign = is_round,
        .defined = maximand->defined,
        .dropped = g_new(bool, problem.variables.count + 1),
        .permutations = g_array_new(FALSE, FALSE, sizeof(int)),
        .proofs = g_ptr_array_new(),
    };
    reduction->invariant = gaussian_reduce(dag, problem.laws, reduction->invariant);
    drop_unused(reduction);
    return reduction;
}

void reduction_free(Reduction *reduction)
{
    g_free(reduction->dropped);
    g_array_unref(reduction->permutations);
    g_ptr_array_unref(reduction->proofs);
    g_free(reduction);
}

/* A form that equals the objective where that is defined; symmetries are still the invariant's. */
static bool take_form(Reduction *reduction, ExprList hints, Expr form)
{
    if (hints.count > 0 || reduction->has_moved || !expr_is_valid(form) ||
        form == reduction->problem.objective)
        return false;
    reduction->problem.objective = form;
    drop_unused(reduction);
    return true;
}

static bool write_out_rows(Reduction *reduction, ExprList hints)
{
    const Problem *problem = &reduction->problem;
    return take_form(reduction, hints,
                     unroll_rows(reduction->dag, problem->laws, problem->objective));
}

static bool write_in_shares(Reduction *reduction, ExprList hints)
{
    return take_form(reduction, hints, in_shares(reduction->dag, reduction->problem.objective));
}

/* New symbols must not meet those of an earlier use. */
static bool write_mills_ratios(Reduction *reduction, ExprList hints)
{
    return !expr_has(reduction->problem.objective, HAS_SYMBOL) &&
           take_form(reduction, hints, with_mills_ratios(reduction->dag, &reduction->problem));
}

/* Algebra speaks only of points at which both sides are defined. */
static bool algebra_applies(const Reduction *reduction)
{
    return reduction->defined ||
           !expr_has(reduction->invariant, HAS_SINGULARITY | HAS_SWITCH | HAS_EXPECT);
}

/* Sets scales[j] to the reciprocal of the length of vector j, if the vectors are orthogonal. */
static bool is_orthogonal(Expr *scales, Dag *dag, const Expr *vectors, size_t n)
{
    for (size_t i = 0; i < n * n; i++) {
        if (!expr_is_rational(vectors[i]))
            return false;
    }
    for (size_t j = 0; j < n; j++) {
        for (size_t i = 0; i < j; i++) {
            if (!expr_is_zero(expr_dot(dag, vectors + i * n, vectors + j * n, n)))
                return false;
        }
        scales[j] =
            expr_power(dag, expr_dot(dag, vectors + j * n, vectors + j * n, n), &(fmpq){-1, 2});
        if (!expr_is_valid(scales[j]))
            return false;
    }
    return true;
}

static bool change_basis(Reduction *reduction, ExprList vectors)
{
    Dag *dag = reduction->dag;
    Problem *problem = &reduction->problem;
    size_t n = dimension_of(reduction);
    g_autofree Expr *scaled = g_new(Expr, n + 1), *column = g_new(Expr, n + 1);
    if (reduction->has_moved || n == 0 || problem->balls[n - 1] != 0 || vectors.count != n * n ||
        !is_orthogonal(scaled, dag, vectors.items, n))
        return false;
    Expr *values = DAG_NEW(dag, Expr, n);
    for (size_t j = 0; j < n; j++)
        scaled[j] = expr_mul(dag, scaled[j], problem->variables.items[j]);
    for (size_t i = 0; i < n; i++) {
        for (size_t j = 0; j < n; j++)
            column[j] = vectors.items[j * n + i];
        values[i] = expr_dot(dag, column, scaled, n);
    }
    reduction->invariant =
        expr_substitute(dag, reduction->invariant, problem->variables, (ExprList){values, n});
    problem_substitute(problem, dag, (ExprList){values, n});
    drop_unused(reduction);
    return true;
}

/* A formula that is right only off its switches serves on a slice only if they stay thin there. */
static bool holds_on_slice(const Reduction *reduction, size_t next)
{
    Dag *dag = reduction->dag;
    const Problem *problem = &reduction->problem;
    if (!problem->almost_everywhere)
        return true;
    g_autofree Expr *values =
        g_memdup2(problem->variables.items, sizeof(Expr) * dimension_of(reduction));
    for (size_t i = 0; i < dimension_of(reduction); i++)
        values[i] = reduction->dropped[i] || i == next ? expr_integer(dag, 0) : values[i];
    g_autoptr(GPtrArray) nodes = expr_nodes((ExprList){&problem->objective, 1}, NULL);
    for (guint i = 0; i < nodes->len; i++) {
        Expr node = nodes->pdata[i];
        if (node->kind == EXPR_SELECT &&
            !problem_is_thin(dag, problem,
                             expr_substitute(dag, node->operands[0], problem->variables,
                                             (ExprList){values, dimension_of(reduction)})))
            return false;
    }
    return true;
}

/* The planes are disjoint, each lies in one ball, and none disturbs a coordinate that is 0. */
static bool rotate(Reduction *reduction, ExprList planes)
{
    Dag *dag = reduction->dag;
    const Problem *problem = &reduction->problem;
    size_t n = dimension_of(reduction);
    if (planes.count == 0 || planes.count % 2 || planes.count > n ||
        reduction->permutations->len > 0 || !algebra_applies(reduction))
        return false;
    g_autofree bool *used = g_memdup2(reduction->dropped, n * sizeof(bool));
    g_autofree slong *axes = g_new(slong, planes.count);
    Expr *moved = DAG_NEW(dag, Expr, planes.count), *velocities = DAG_NEW(dag, Expr, planes.count);
    for (size_t i = 0; i < planes.count; i++) {
        if (!expr_get_integer(&axes[i], planes.items[i], 0, (slong)n - 1) || used[axes[i]] ||
            problem->balls[axes[i]] == NO_BALL ||
            problem->balls[axes[i]] != problem->balls[axes[i - i % 2]])
            return false;
        used[axes[i]] = true;
        moved[i] = problem->variables.items[axes[i]];
        velocities[i ^ 1] = i % 2 ? expr_neg(dag, moved[i]) : moved[i];
    }
    if (!is_constant_along(dag, reduction->invariant, (ExprList){moved, planes.count},
                           (ExprList){velocities, planes.count}) ||
        !holds_on_slice(reduction, (size_t)axes[1]))
        return false;
    reduction->dropped[axes[1]] = true;
    return true;
}

/* It must be a signed permutation that maps balls to balls, and the slice to itself. */
static bool read_permutation(int *images, const Reduction *reduction, ExprList hints)
{
    size_t n = dimension_of(reduction);
    const int *balls = reduction->problem.balls;
    g_autofree bool *used = g_new0(bool, n + 1);
    for (size_t i = 0; i < n; i++) {
        slong image;
        if (!expr_get_integer(&image, hints.items[i], -(slong)n, (slong)n) || image == 0)
            return false;
        size_t j = (size_t)labs(image) - 1;
        if (used[j] || reduction->dropped[i] != reduction->dropped[j] ||
            (balls[i] == NO_BALL) != (balls[j] == NO_BALL))
            return false;
        if (i > 0 && balls[i] == balls[i - 1] && balls[j] != balls[abs(images[i - 1]) - 1])
            return false;
        used[j] = true;
        images[i] = (int)image;
    }
    return true;
}

static bool is_unchanged(const Reduction *reduction, Expr moved)
{
    Dag *dag = reduction->dag;
    Expr e = reduction->invariant, opposite = reduction->up_to_sign ? expr_neg(dag, e) : NULL;
    if (!expr_is_valid(moved) || !expr_is_valid(e))
        return false;
    return moved == e || moved == opposite ||
           (algebra_applies(reduction) &&
            (algebra_equal(dag, moved, e) || (opposite && algebra_equal(dag, moved, opposite))));
}

static bool permute(Reduction *reduction, ExprList hints)
{
    Dag *dag = reduction->dag;
    ExprList variables = reduction->problem.variables;
    g_autofree int *images = g_new(int, variables.count + 1);
    if (hints.count != variables.count || !read_permutation(images, reduction, hints))
        return false;
    g_autofree Expr *values = g_new(Expr, variables.count + 1);
    for (size_t i = 0; i < variables.count; i++) {
        Expr image = variables.items[abs(images[i]) - 1];
        values[i] = images[i] < 0 ? expr_neg(dag, image) : image;
    }
    if (!is_unchanged(reduction, expr_substitute(dag, reduction->invariant, variables,
                                                 (ExprList){values, variables.count})))
        return false;
    g_array_append_vals(reduction->permutations, images, (guint)variables.count);
    return true;
}

bool reduction_apply(Reduction *reduction, const Proof *proof)
{
    static const struct {
        const char *rule;
        bool (*apply)(Reduction *, ExprList);
        bool moves;
    } rules[] = {
        {RULE_ROWS, write_out_rows, false},      {RULE_SHARES, write_in_shares, false},
        {RULE_MILLS, write_mills_ratios, false}, {RULE_BASIS, change_basis, true},
        {RULE_ROTATION, rotate, true},           {RULE_PERMUTATION, permute, true},
    };
    for (size_t i = 0; proof && i < G_N_ELEMENTS(rules); i++) {
        if (strcmp(proof->rule, rules[i].rule) == 0 && rules[i].apply(reduction, proof->hints)) {
            g_ptr_array_add(reduction->proofs, (gpointer)proof);
            reduction->has_moved = rules[i].moves;
            return true;
        }
    }
    return false;
}

static bool fixes_before(const Reduction *reduction, const int *images, size_t base)
{
    for (size_t i = 0; i < base; i++) {
        if (!reduction->dropped[i] && images[i] != (int)i + 1)
            return false;
    }
    return true;
}

void reduction_orbit(const Reduction *reduction, bool *reached, size_t base)
{
    size_t n = dimension_of(reduction);
    memset(reached, 0, 2 * n * sizeof(bool));
    reached[2 * base] = true;
    for (bool grew = true; grew;) {
        grew = false;
        for (size_t start = 0; start < reduction->permutations->len; start += n) {
            const int *images = &g_array_index(reduction->permutations, int, start);
            for (size_t from = 0; fixes_before(reduction, images, base) && from < 2 * n; from++) {
                int image = images[from / 2];
                size_t to = 2 * (size_t)(abs(image) - 1) + ((image < 0) != from % 2);
                grew = grew || (reached[from] && !reached[to]);
                reached[to] = reached[to] || reached[from];
            }
        }
    }
}

/* The lexicographically largest point of an orbit has x_base >= whatever can take its place while
 * the earlier coordinates stay. */
static void set_cuts(Problem *result, const Reduction *reduction, const size_t *places)
{
    size_t n = dimension_of(reduction);
    GArray *cuts = g_array_new(FALSE, FALSE, sizeof(Cut));
    g_autofree bool *reached = g_new(bool, 2 * n + 1);
    for (size_t base = 0; reduction->permutations->len > 0 && base < n; base++) {
        reduction_orbit(reduction, reached, base);
        for (size_t to = 2 * base + 1; !reduction->dropped[base] && to < 2 * n; to++) {
            Cut cut = {places[base], places[to / 2], to % 2 ? -1 : 1};
            if (reached[to])
                g_array_append_val(cuts, cut);
        }
    }
    result->cut_count = cuts->len;
    result->cuts = dag_adopt(reduction->dag, g_array_free(cuts, FALSE), g_free);
}

const Problem *reduction_result(const Reduction *reduction)
{
    Dag *dag = reduction->dag;
    size_t n = dimension_of(reduction), count = 0;
    Problem *result = DAG_NEW(dag, Problem, 1);
    *result = reduction->problem;
    Expr *kept = DAG_NEW(dag, Expr, n), *values = DAG_NEW(dag, Expr, n);
    int *balls = DAG_NEW(dag, int, n);
    g_autofree size_t *places = g_new0(size_t, n + 1);
    for (size_t i = 0; i < n; i++) {
        values[i] = reduction->dropped[i] ? expr_integer(dag, 0) : result->variables.items[i];
        if (reduction->dropped[i])
            continue;
        places[i] = count;
        balls[count] = result->balls[i];
        kept[count++] = values[i];
    }
    if (count < n) {
        problem_substitute(result, dag, (ExprList){values, n});
        result->objective = objective_without_repeats(dag, result->objective);
    }
    result->variables = (ExprList){kept, count};
    result->balls = balls;
    set_cuts(result, reduction, places);
    return result;
}
