#include "search/rows/supremum.h"

#include "search/inequality/prove.h"
#include "search/rows/climb.h"
#include "search/rows/design_blas.h"
#include "search/rows/trust_region.h"

enum { CAPPED_FUNCTIONS_LIMIT = 4, PIECES_IN_ALL = 8192, MOST_PIECES = 32 };

bool pose_problem(RidgeProblem *problem, Ledger *ledger, EntryKey key, Expr alpha)
{
    rows_set_arithmetic(ledger, &design_on_blas);
    return problem_on_ridges(problem, ledger, key, alpha);
}

static void add_caps(GPtrArray *hints, GPtrArray *premises, const RidgeProblem *problem,
                     size_t index, int order)
{
    const Model *model = problem->ridges->model;
    Dag *dag = model->dag;
    Expr e = outer_derivative(&problem->ridges->items[index], order);
    LOCAL_INTERVAL(range);
    enclose_range(&range, dag, model->laws, e, ROWS_PRECISION);
    Scope scope = scope_new(model, (Region){0}, ledger_deadline(problem->ledger));
    for (int side = 1; side >= -1 && !expr_has(e, HAS_SINGULARITY); side -= 2) {
        Budget budget = {WORK_THOROUGH / 10, scope.deadline};
        if (arf_is_finite(side > 0 ? range.hi : range.lo))
            continue;
        Bound bound = find_bound(&scope, e, side > 0 ? SIDE_UPPER : SIDE_LOWER, 1e-8, &budget);
        if (!bound.value)
            return;
        Expr cap[] = {expr_integer(dag, (slong)index), expr_integer(dag, order),
                      expr_integer(dag, side), bound.value};
        for (size_t i = 0; i < G_N_ELEMENTS(cap); i++)
            g_ptr_array_add(hints, (gpointer)cap[i]);
        g_ptr_array_add(premises, (gpointer)bound.proof);
    }
}

const Proof *find_caps(const RidgeProblem *problem)
{
    const Ridges *ridges = problem->ridges;
    void **slot = ledger_memo(problem->ledger, ridges);
    if (*slot)
        return *slot;
    g_autoptr(GPtrArray) hints = g_ptr_array_new();
    g_autoptr(GPtrArray) premises = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (size_t r = 0; r < ridges->count && g_hash_table_size(seen) < CAPPED_FUNCTIONS_LIMIT; r++) {
        if (ridges->items[r].symbols.count != 1 ||
            !g_hash_table_add(seen, (gpointer)ridges->items[r].outer))
            continue;
        add_caps(hints, premises, problem, r, 1);
        add_caps(hints, premises, problem, r, 2);
    }
    Dag *dag = ridges->model->dag;
    Proof *caps = proof_new(dag, "caps", (ExprList){(const Expr *)hints->pdata, hints->len});
    proof_set_premises(dag, caps, (const Proof *const *)premises->pdata, premises->len);
    return *slot = caps;
}

void leave_slack(Interval *value, double tolerance)
{
    if (!arf_is_finite(value->hi))
        return;
    LOCAL_ARF(slack);
    arf_set_d(slack, is_within_tolerance(value, tolerance) ? MIN(tolerance / 20, 1e-9) : 1e-5);
    arf_mul(slack, slack, value->hi, ROWS_PRECISION, ARF_RND_UP);
    arf_abs(slack, slack);
    arf_add(value->hi, value->hi, slack, ROWS_PRECISION, ARF_RND_CEIL);
}

static Supremum *supremum_new(const RidgeProblem *problem)
{
    Dag *dag = ledger_dag(problem->ledger);
    Supremum *supremum = DAG_NEW(dag, Supremum, 1);
    interval_init(dag_adopt(dag, &supremum->value, (GDestroyNotify)interval_clear));
    interval_set_entire(&supremum->value);
    supremum->evidence.caps = find_caps(problem);
    return supremum;
}

static void lower_ceiling(Supremum *supremum, Solver *solver, const RidgeProblem *problem,
                          Expr radius, size_t pieces)
{
    Evidence evidence = {
        .pieces = pieces, .place = supremum->attained, .caps = supremum->evidence.caps};
    Ball ball = evidence_ball(problem, &evidence, radius);
    LOCAL_ARF(hi);
    g_ptr_array_set_size(solver->multipliers, 0);
    g_ptr_array_set_size(solver->maximisers, 0);
    ridges_upper_bound(hi, problem, &ball, evidence.place.at, &solver->oracle);
    if (arf_cmp(hi, supremum->value.hi) < 0) {
        arf_set(supremum->value.hi, hi);
        evidence.multipliers = solver_hints(solver);
        supremum->evidence = evidence;
    }
}

static void raise_floor(Supremum *supremum, const RidgeProblem *problem, Place place)
{
    LOCAL_ARF(lo);
    ridges_lower_bound(lo, problem, place);
    if (arf_cmp(lo, supremum->value.lo) > 0) {
        arf_set(supremum->value.lo, lo);
        supremum->attained = place;
    }
}

static Expr least_radius(const Model *model)
{
    Expr least = model->radii.items[0];
    for (size_t i = 1; i < model->radii.count; i++)
        least = fmpq_cmp(model->radii.items[i]->value, least->value) < 0 ? model->radii.items[i]
                                                                         : least;
    return least;
}

const Supremum *find_lipschitz_constant(const RidgeProblem *problem, const Effort *effort)
{
    static const char key = 0;
    void **slot = ledger_memo(problem->ledger, &key);
    if (*slot)
        return *slot;
    Supremum *supremum = supremum_new(problem);
    g_auto(Solver) solver = solver_new(ledger_dag(problem->ledger));
    lower_ceiling(supremum, &solver, problem, NULL, 0);
    if (arf_is_finite(supremum->value.hi))
        raise_floor(supremum, problem,
                    climb_ridges(problem, least_radius(problem->ridges->model), solver.maximisers,
                                 false, effort->deadline));
    if (!deadline_passed(effort->deadline))
        *slot = supremum;
    return supremum;
}

static size_t affordable_pieces(const Ridges *ridges)
{
    size_t rows = 1;
    for (size_t r = 0; r < ridges->count; r++)
        rows += ridges->items[r].rows.count;
    return CLAMP(PIECES_IN_ALL / rows, 1, MOST_PIECES);
}

/* What a target reached in the last ball that was searched, and that ball's radius. */
typedef struct {
    Expr radius;
    Place place;
} Reached;

/* The best place of a smaller ball lies in this one too. */
static void inherit_place(Supremum *supremum, const RidgeProblem *problem, Expr radius)
{
    static const char keys[TARGET_VARIANCE + 1][2] = {{0}};
    void **slot = ledger_memo(problem->ledger, &keys[problem->target][problem->sign > 0]);
    Reached *last = *slot = *slot ? *slot : DAG_NEW(ledger_dag(problem->ledger), Reached, 1);
    if (last->radius && fmpq_cmp(last->radius->value, radius->value) < 0)
        raise_floor(supremum, problem, last->place);
    *last = (Reached){radius, supremum->attained};
}

/* The cheap steps come first, and are exact for quadratics and for logistic regression's L. */
const Supremum *find_supremum(const RidgeProblem *problem, Expr radius, const Effort *effort)
{
    const Model *model = problem->ridges->model;
    bool is_lipschitz = problem->target == TARGET_HOLDER && expr_is_one(problem->alpha);
    if (is_lipschitz && fmpq_cmp(radius->value, least_radius(model)->value) >= 0) {
        const Supremum *global = find_lipschitz_constant(problem, effort);
        if (is_within_tolerance(&global->value, effort->tolerance))
            return global;
    }
    Supremum *supremum = supremum_new(problem);
    g_auto(Solver) solver = solver_new(model->dag);
    size_t pieces = affordable_pieces(problem->ridges);
    if (problem->target == TARGET_VALUE)
        raise_floor(supremum, problem, (Place){model->center, {0}});
    lower_ceiling(supremum, &solver, problem, radius, pieces);
    for (int ascend = 0; ascend < 2; ascend++) {
        raise_floor(supremum, problem,
                    climb_ridges(problem, radius, solver.maximisers, ascend, effort->deadline));
        if (is_within_tolerance(&supremum->value, effort->tolerance))
            return supremum;
    }
    inherit_place(supremum, problem, radius);
    if (problem->target == TARGET_VALUE)
        lower_ceiling(supremum, &solver, problem, radius, pieces);
    return supremum;
}
