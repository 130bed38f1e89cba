/* Puts curves to the test, with the partners and directions that a demand may need. */
#include "expr/transform.h"
#include "search/refutation/hunt.h"

enum { SMALL_ORDER = 8, LARGE_AXES = 3, PARTNER_AXES = 3, LEAST_QUESTION_WORK = 2000 };

typedef struct {
    GHashTable *by_curve[2]; /* for real t, and for whole t */
} Expanders;

/* The statements of a case are tried on much the same curves, and share their expansions. */
static Expander *expander_for(Hunt *hunt, const Expr *values, bool integers)
{
    static const char key = 0;
    Ledger *ledger = hunt->demand->ledger;
    void **slot = ledger_memo(ledger, &key);
    if (!*slot)
        *slot = DAG_NEW(hunt->dag, Expanders, 1);
    GHashTable **table = &((Expanders *)*slot)->by_curve[integers];
    if (!*table)
        *table = dag_adopt(hunt->dag,
                           g_hash_table_new_full(g_bytes_hash, g_bytes_equal,
                                                 (GDestroyNotify)g_bytes_unref,
                                                 (GDestroyNotify)expander_free),
                           (GDestroyNotify)g_hash_table_unref);
    g_autoptr(GBytes) curve = list_key(values, hunt->count);
    Expander *expander = g_hash_table_lookup(*table, curve);
    if (!expander) {
        expander = curve_expander(ledger, integers);
        g_hash_table_insert(*table, g_bytes_ref(curve), expander);
    }
    return expander;
}

typedef struct {
    Hunt *hunt;
    Expander *expander;
    ExprList values;
    bool integers;
} Trial;

static bool succeeds(const Trial *trial, ExprList direction)
{
    Hunt *hunt = trial->hunt;
    const Demand *demand =
        direction.count ? demand_in_direction(hunt->demand, direction) : hunt->demand;
    if (!demand || deadline_passed(hunt->budget.deadline))
        return false;
    int64_t before = expander_work(trial->expander);
    bool favoured = hunt->thorough && hunt->curves_tried <= 1 + hunt->model->curve_count;
    expander_limit_questions(
        trial->expander, favoured ? INT64_MAX : MAX(hunt->budget.work / 2, LEAST_QUESTION_WORK));
    bool refutes = curve_refutes(demand, trial->expander, trial->values);
    g_autoptr(GPtrArray) nodes = expr_nodes((ExprList){&demand->lhs, 1}, NULL);
    hunt_spend_on_series(hunt, nodes->len + expander_work(trial->expander) - before);
    if (refutes) {
        hunt->values = expr_list(hunt->dag, trial->values.items, trial->values.count);
        hunt->proof = curve_proof(hunt->demand, hunt->values, direction, trial->integers);
    }
    return refutes;
}

static bool succeeds_on_axis(const Trial *trial, size_t order, size_t axis)
{
    Dag *dag = trial->hunt->dag;
    Expr *direction = DAG_NEW(dag, Expr, order);
    for (size_t i = 0; i < order; i++)
        direction[i] = expr_integer(dag, i == axis);
    return succeeds(trial, (ExprList){direction, order});
}

/* Along a straight valley, the curvature is least in the direction of the valley. */
static bool succeeds_along_tangent(const Trial *trial, size_t order)
{
    Hunt *hunt = trial->hunt;
    if (order > hunt->count)
        return false;
    Expr *tangent = DAG_NEW(hunt->dag, Expr, order);
    for (size_t i = 0; i < order; i++)
        tangent[i] = expr_derivative(hunt->dag, trial->values.items[i], hunt->model->t);
    return succeeds(trial, (ExprList){tangent, order});
}

/* Whether the proof that was found would show an eigenvalue in its leading term. */
static bool reads_badly(const Trial *trial)
{
    const Demand *demand = trial->hunt->demand;
    Expr lhs = expr_substitute(trial->hunt->dag, demand->lhs, demand->variables, trial->values);
    Expr coefficient = series_asymptote(trial->expander, lhs).coefficient;
    return coefficient && expr_has(coefficient, HAS_SWITCH);
}

/* Whether a diagonal entry varies along the curve. A5's matrix is the Hessian times G. */
static bool varies_on_axis(const Trial *trial, Expr eigenvalue, size_t axis)
{
    const Demand *demand = trial->hunt->demand;
    const Expr *matrix = demand->statement->kind == STATEMENT_A5
                             ? derived_hessian(ledger_derived(demand->ledger))->values.items
                             : eigenvalue->operands;
    budget_spend(&trial->hunt->budget, (int64_t)demand->variables.count);
    return expr_has(expr_substitute(trial->hunt->dag, matrix[axis * (eigenvalue->index + 1)],
                                    demand->variables, trial->values),
                    HAS_SYMBOL);
}

/* A large matrix is read in a few directions only. The norm of a small one is taken whole, which
 * settles it; but its top eigenvalue may be lost among larger entries. */
static void try_directions(const Trial *trial, size_t axis)
{
    Expr eigenvalue = demand_eigenvalue(trial->hunt->demand);
    size_t order = eigenvalue ? eigenvalue->index : 0;
    if (order <= SMALL_ORDER) {
        bool refutes = succeeds(trial, (ExprList){0});
        if (order <= 2 || (refutes ? !reads_badly(trial) : eigenvalue->kind == EXPR_SPECTRAL))
            return;
    }
    for (size_t i = 0, tries = 0; i < order && (order <= SMALL_ORDER || tries < LARGE_AXES); i++) {
        size_t next = (axis + i) % order;
        if (i > 0 && order > SMALL_ORDER && !varies_on_axis(trial, eigenvalue, next))
            continue;
        if (succeeds_on_axis(trial, order, next))
            return;
        tries++;
    }
    if (eigenvalue->kind == EXPR_LAMBDA_MAX)
        succeeds_along_tangent(trial, order);
}

/* The partner is the curve moved by `step` along one axis. */
static void try_step(const Trial *trial, Expr *values, size_t axis, Expr step)
{
    Hunt *hunt = trial->hunt;
    for (size_t i = 0; i < hunt->demand->partner_count; i++)
        values[hunt->count + i] = i == axis ? expr_add(hunt->dag, values[i], step) : values[i];
    if (!hunt_is_over(hunt))
        succeeds(trial, (ExprList){0});
}

static void try_partners(const Trial *trial, Expr *values, size_t axis)
{
    Hunt *hunt = trial->hunt;
    Dag *dag = hunt->dag;
    Expr t = hunt->model->t;
    if (hunt->demand->statement->kind != STATEMENT_A5) {
        for (size_t i = 0; i < hunt->demand->partner_count; i++) {
            Asymptote end = series_asymptote(trial->expander, values[i]);
            values[hunt->count + i] = end.limit == LIMIT_FINITE ? end.value : hunt->spans[i].home;
        }
        succeeds(trial, (ExprList){0});
    }
    Expr steps[] = {expr_integer(dag, 1), expr_integer(dag, -1), t, expr_power_si(dag, t, -1),
                    expr_power_si(dag, t, -3)};
    for (size_t k = 0; k < (hunt->thorough ? G_N_ELEMENTS(steps) : 1); k++)
        for (size_t i = 0; i < MIN(hunt->count, PARTNER_AXES); i++)
            try_step(trial, values, (axis + i) % hunt->count, steps[k]);
}

static void try_values(Hunt *hunt, Expr *values, size_t axis, bool integers)
{
    bool moves = false;
    for (size_t i = 0; i < hunt->count; i++)
        moves |= expr_has(values[i], HAS_SYMBOL);
    if (!moves || hunt_is_over(hunt) || !hunt_is_new(hunt, values, hunt->count))
        return;
    hunt->curves_tried++;

    /* What is known of F_star can change, and an expander would remember the old. */
    g_autoptr(Expander) own =
        hunt->demand->infimum ? curve_expander(hunt->demand->ledger, integers) : NULL;
    Trial trial = {hunt,
                   own ? own : expander_for(hunt, values, integers),
                   {values, hunt->demand->variables.count},
                   integers};
    if (hunt->demand->partner_count)
        try_partners(&trial, values, axis);
    else
        try_directions(&trial, axis);
}

void try_curve(Hunt *hunt, Expr *values, size_t axis)
{
    try_values(hunt, values, axis, hunt->demand->discrete);
}

void try_sequence(Hunt *hunt, Expr *values, size_t axis) { try_values(hunt, values, axis, true); }

static void try_given(Hunt *hunt, ExprList curve, bool integers)
{
    Expr *values = hunt_homes(hunt);
    size_t axis = 0;
    for (size_t i = MIN(curve.count, hunt->count); i-- > 0;) {
        values[i] = curve.items[i];
        axis = expr_has(values[i], HAS_SYMBOL) ? i : axis;
    }
    try_values(hunt, values, axis, integers);
}

/* Users' curves, and the witnesses of other statements. */
static void try_known_curves(Hunt *hunt)
{
    const Model *model = hunt->model;
    for (size_t i = 0; i < model->curve_count; i++) {
        try_given(hunt, model->curves[i], false);
        g_autoptr(GBytes) key = list_key(model->curves[i].items, model->curves[i].count);
        if (g_hash_table_remove(hunt->seen, key))
            try_given(hunt, model->curves[i], true);
    }
    for (size_t i = 0; i < model->statement_count; i++) {
        const Witness *witness =
            &ledger_conclusion(hunt->demand->ledger, &model->statements[i])->witness;
        if (witness->is_curve && witness->at.count > 0)
            try_given(hunt, witness->at, witness->integers);
    }
}

static void try_rays(Hunt *hunt) { visit_rays(hunt, try_curve); }

/* Each family has its share of what is left, so that a large one cannot starve the next. */
void hunt_curves(Hunt *hunt)
{
    static const struct {
        void (*try)(Hunt *hunt);
        double share;
    } families[] = {
        {try_rays, 0.4},
        {try_periodic_sequences, 0.3},
        {try_valleys, 0.4},
        {try_limits, 0.6},
        {try_approaches, 0.25},
        {try_balances, 0.3},
        {try_steepest_curves, 0.5},
        {try_scaled_curves, 1},
    };
    if (hunt->demand->local) {
        try_known_curves(hunt);
        try_approaches(hunt);
        return;
    }
    if (!hunt->thorough) {
        if (hunt->model->curve_count > 0)
            try_known_curves(hunt);
        try_rays(hunt);
        return;
    }
    try_known_curves(hunt);
    for (size_t i = 0; i < G_N_ELEMENTS(families) && !hunt_is_over(hunt); i++)
        hunt_with_share(hunt, families[i].try, families[i].share);
}
