#include "proof/goal.h"

#include "algebra/normal.h"
#include "expr/transform.h"

enum { MOST_TERMS = 3 };

/* The quantities that built-in statements compare. */
typedef enum {
    SIDE_NONE,
    SIDE_ONE,
    SIDE_GAP,
    SIDE_GRADIENT_NORM,
    SIDE_GRADIENT_SQUARED,
    SIDE_HESSIAN_NORM,
    SIDE_SECOND_MOMENT,
    SIDE_VARIANCE,
} Side;

static const struct {
    Side lhs;
    Side terms[MOST_TERMS];
    const char *names[MOST_TERMS];
} built_ins[STATEMENT_CONDITION] = {
    [STATEMENT_LIPSCHITZ] = {SIDE_HESSIAN_NORM, {SIDE_ONE}, {"L"}},
    [STATEMENT_L0_L1] = {SIDE_HESSIAN_NORM, {SIDE_ONE, SIDE_GRADIENT_NORM}, {"L0", "L1"}},
    [STATEMENT_BOUNDED_MOMENT] = {SIDE_SECOND_MOMENT, {SIDE_ONE}, {"C0"}},
    [STATEMENT_BOUNDED_VARIANCE] = {SIDE_VARIANCE, {SIDE_ONE}, {"C0"}},
    [STATEMENT_AFFINE_VARIANCE] = {SIDE_SECOND_MOMENT,
                                   {SIDE_ONE, SIDE_GRADIENT_SQUARED},
                                   {"C0", "C2"}},
    [STATEMENT_EXPECTED_SMOOTHNESS] = {SIDE_SECOND_MOMENT,
                                       {SIDE_ONE, SIDE_GAP, SIDE_GRADIENT_SQUARED},
                                       {"C0", "C1", "C2"}},
};

/* A statement's goals, and what A1 had established when they were formed. */
typedef struct {
    const Goal *goals;
    size_t count;
    Expr lower_bound, infimum;
} Formed;

static const Quantity *source_of(Derived *derived, Side side)
{
    switch (side) {
    case SIDE_GAP:
        return derived_objective(derived);
    case SIDE_HESSIAN_NORM:
        return derived_hessian(derived);
    case SIDE_SECOND_MOMENT:
        return derived_second_moment(derived);
    case SIDE_VARIANCE:
        return derived_variance(derived);
    default:
        return derived_gradient(derived);
    }
}

/* Makes the goal rest on the quantity too; false if that could not be derived. */
static bool rely_on(Goal *goal, Dag *dag, const Quantity *quantity)
{
    if (goal->obstacle || quantity->obstacle) {
        goal->obstacle = goal->obstacle ? goal->obstacle : quantity->obstacle;
        return false;
    }
    goal->domain = domain_join(dag, goal->domain, quantity->domain);
    goal->switches = domain_join(dag, goal->switches, quantity->switches);
    goal->off_switches = goal->off_switches || quantity->off_switches;
    goal->continuous = goal->continuous && quantity->continuous;
    goal->smooth = goal->smooth && quantity->smooth;
    return true;
}

static Expr side_value(Goal *goal, Ledger *ledger, Side side, Expr lower_bound)
{
    Dag *dag = ledger_dag(ledger);
    if (side == SIDE_ONE)
        return expr_integer(dag, 1);
    const Quantity *source = source_of(ledger_derived(ledger), side);
    if (!rely_on(goal, dag, source))
        return expr_failed(dag);
    ExprList values = source->values;
    switch (side) {
    case SIDE_GAP:
        return lower_bound ? expr_sub(dag, values.items[0], lower_bound) : values.items[0];
    case SIDE_GRADIENT_NORM:
        return expr_norm(dag, values.items, values.count);
    case SIDE_GRADIENT_SQUARED:
        return expr_dot(dag, values.items, values.items, values.count);
    case SIDE_HESSIAN_NORM:
        return expr_spectral(dag, values.items, ledger_model(ledger)->parameters.count);
    default:
        return values.items[0];
    }
}

static void form_built_in(Goal *goal, Ledger *ledger, StatementKind kind, Expr lower_bound)
{
    goal->relation = SIGNS_NONPOSITIVE;
    goal->names = built_ins[kind].names;
    goal->lhs = side_value(goal, ledger, built_ins[kind].lhs, lower_bound);
    goal->lhs_domain = goal->domain;
    Expr terms[MOST_TERMS];
    size_t count = 0;
    for (; count < MOST_TERMS && built_ins[kind].terms[count]; count++)
        terms[count] = side_value(goal, ledger, built_ins[kind].terms[count], lower_bound);
    goal->terms = expr_list(ledger_dag(ledger), terms, count);
}

static Expr at_zero(Dag *dag, Expr e, ExprList variables)
{
    for (size_t i = 0; i < variables.count; i++)
        e = expr_replace(dag, e, variables.items[i], expr_integer(dag, 0));
    return e;
}

/* Writes goal->lhs, so far the difference of the sides, as lhs - sum of C_i terms[i]. */
static void split_off_constants(Goal *goal, Dag *dag, ExprList constants)
{
    Expr difference = goal->lhs;
    goal->terms = expr_gradient(dag, expr_neg(dag, difference), constants);
    goal->lhs = at_zero(dag, difference, constants);
    Expr bound = expr_dot(dag, constants.items, goal->terms.items, constants.count);

    /* An identity that holds inside an expectation is beyond the algebra; without a switch, slopes
     * that are free of the constants show it. */
    bool is_linear = !expr_has(difference, HAS_SWITCH) ||
                     algebra_equal(dag, difference, expr_sub(dag, goal->lhs, bound));
    const char **names = DAG_NEW(dag, const char *, constants.count);
    for (size_t i = 0; i < constants.count; i++) {
        names[i] = constants.items[i]->name;
        is_linear = is_linear && !expr_depends_on_any(goal->terms.items[i], constants);
    }
    for (size_t i = 0; i < goal->domain.count; i++)
        is_linear = is_linear && !expr_depends_on_any(goal->domain.items[i].value, constants);
    goal->names = names;
    if (!is_linear)
        goal->obstacle = "the constants must enter linearly, as in A <= C0 + C1*B";
}

static void form_own(Goal *goal, Ledger *ledger, const Statement *statement, size_t component,
                     Expr infimum)
{
    Dag *dag = ledger_dag(ledger);
    Expr f_star = ledger_model(ledger)->f_star;
    ExprList sides =
        EXPR_LIST(dag, statement->lhs.items[component], statement->rhs.items[component]);
    const Quantity *both = derived_resolve(ledger_derived(ledger), sides, statement->domain);
    goal->relation = statement->relation;
    goal->region = statement->region;
    if (!rely_on(goal, dag, both))
        return;
    goal->lhs = expr_sub(dag, both->values.items[0], both->values.items[1]);
    if (infimum) {
        goal->lhs = expr_replace(dag, goal->lhs, f_star, infimum);
        goal->domain =
            domain_substitute(dag, goal->domain, (ExprList){&f_star, 1}, (ExprList){&infimum, 1});
    }
    goal->lhs_domain = goal->domain;
    if (statement->constants.count == 0)
        return;

    split_off_constants(goal, dag, statement->constants);
    ExprList fixed = EXPR_LIST(dag, at_zero(dag, sides.items[0], statement->constants),
                               at_zero(dag, sides.items[1], statement->constants));
    const Quantity *alone = derived_resolve(ledger_derived(ledger), fixed, statement->domain);
    if (!alone->obstacle && !infimum)
        goal->lhs_domain = alone->domain;
}

static bool has_failed(const Goal *goal)
{
    for (size_t i = 0; i < goal->terms.count; i++) {
        if (goal->terms.items[i]->kind == EXPR_FAILED)
            return true;
    }
    return goal->lhs->kind == EXPR_FAILED;
}

static void form(Formed *formed, Ledger *ledger, const Statement *statement)
{
    bool is_own = statement->kind >= STATEMENT_CONDITION;
    formed->count = is_own ? statement->lhs.count : built_ins[statement->kind].lhs != SIDE_NONE;
    Goal *goals = DAG_NEW(ledger_dag(ledger), Goal, formed->count);
    for (size_t i = 0; i < formed->count; i++) {
        goals[i].continuous = goals[i].smooth = true;
        if (is_own)
            form_own(&goals[i], ledger, statement, i, formed->infimum);
        else
            form_built_in(&goals[i], ledger, statement->kind, formed->lower_bound);
        if (!goals[i].obstacle && has_failed(&goals[i]))
            goals[i].obstacle = "its formulas are too large";
    }
    formed->goals = goals;
}

const Goal *goals_of(Ledger *ledger, const Statement *statement, size_t *count)
{
    static const char key = 0;
    const Model *model = ledger_model(ledger);
    void **slot = ledger_memo(ledger, &key);
    if (!*slot)
        *slot = DAG_NEW(model->dag, Formed, model->statement_count);
    Formed *formed = (Formed *)*slot + (statement - model->statements);

    Expr lower_bound = ledger_constant(ledger, STATEMENT_A1, "F_lb");
    Expr infimum = ledger_conclusion(ledger, &model->statements[STATEMENT_A1])->best_exact;
    if (!formed->goals || formed->lower_bound != lower_bound || formed->infimum != infimum) {
        *formed = (Formed){.lower_bound = lower_bound, .infimum = infimum};
        form(formed, ledger, statement);
    }
    *count = formed->count;
    return formed->goals;
}
