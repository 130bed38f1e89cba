#include "proof/inequality/scope.h"

#include "enclose/enclose.h"
#include "expr/transform.h"

enum { FIRST_FRESH_INDEX = 1 << 20 };

static Scope with_fact(const Scope *scope, Expr value, Signs signs)
{
    Fact *fact = DAG_NEW(scope->dag, Fact, 1);
    *fact = (Fact){value, signs, scope->facts};
    Scope narrowed = *scope;
    narrowed.facts = fact;
    return narrowed;
}

static Scope with_end(const Scope *scope, Expr variable, Side side, End end)
{
    if (!end.value)
        return *scope;
    Signs inside = signs_of(side_inward(side)) | (end.open ? SIGNS_NONE : SIGNS_ZERO);
    return with_fact(scope, expr_sub(scope->dag, variable, end.value), inside);
}

static bool is_square(Expr e)
{
    return e->kind == EXPR_PRODUCT && e->count == 1 && fmpq_equal_si((fmpq *)e->weights, 2);
}

/* The constant c, if `room` is c - sum of w_i b_i^2 with w_i > 0; else NULL. */
static Expr level_of_squares(Dag *dag, Expr room)
{
    if (room->kind != EXPR_SUM)
        return NULL;
    Expr constant = expr_rational(dag, room->value);
    for (size_t i = 0; i < room->count; i++) {
        Expr term = room->operands[i];
        if (!expr_has(term, HAS_VARIABLE))
            constant = expr_add(dag, constant, expr_scale(dag, room->weights + i, term));
        else if (!is_square(term) || fmpq_sgn(room->weights + i) > 0)
            return NULL;
    }
    return constant;
}

/* c - sum of w_i b_i^2 >= 0 gives |b_i| <= sqrt(c / w_i). */
static Scope with_box_of_ellipsoid(const Scope *scope, Expr room)
{
    Dag *dag = scope->dag;
    Expr constant = level_of_squares(dag, room);
    Scope boxed = *scope;
    for (size_t i = 0; constant && constant->signs == SIGNS_POSITIVE && i < room->count; i++) {
        if (!expr_has(room->operands[i], HAS_VARIABLE))
            continue;
        Expr base = room->operands[i]->operands[0];
        Expr weight = expr_neg(dag, expr_rational(dag, room->weights + i));
        Expr reach = expr_sqrt(dag, expr_div(dag, constant, weight));
        boxed = with_end(&boxed, base, SIDE_LOWER, (End){expr_neg(dag, reach), false});
        boxed = with_end(&boxed, base, SIDE_UPPER, (End){reach, false});
    }
    return boxed;
}

Scope scope_assume(const Scope *scope, Expr value, Signs signs)
{
    Scope narrowed = with_fact(scope, value, signs);
    if (has_both_sides(signs))
        return narrowed;
    return with_box_of_ellipsoid(&narrowed,
                                 signs & SIGNS_NEGATIVE ? expr_neg(scope->dag, value) : value);
}

static void free_table(void *table) { g_hash_table_destroy(table); }

Scope scope_new(const Model *model, Region region, const Deadline *deadline)
{
    Dag *dag = model->dag;
    GHashTable *means = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Scope scope = {dag, model, deadline, .means = dag_adopt(dag, means, free_table),
                   .work = DAG_NEW(dag, int64_t, 1)};
    for (size_t i = 0; i < region.range_count; i++) {
        Range range = region.ranges[i];
        scope = with_end(&scope, range.variable, SIDE_LOWER, (End){range.lo, false});
        scope = with_end(&scope, range.variable, SIDE_UPPER, (End){range.hi, false});
    }
    if (!region.radius)
        return scope;
    size_t count = model->parameters.count;
    g_autofree Expr *offsets = g_new(Expr, count);
    for (size_t i = 0; i < count; i++)
        offsets[i] = expr_sub(dag, model->parameters.items[i], model->center.items[i]);
    Expr room =
        expr_sub(dag, expr_power_si(dag, region.radius, 2), expr_dot(dag, offsets, offsets, count));
    return scope_assume(&scope, room, SIGNS_NONNEGATIVE);
}

static void tighten(End *end, const Scope *scope, Side side, End candidate)
{
    Signs gain = SIGNS_POSITIVE;
    if (end->value) {
        Expr step = expr_sub(scope->dag, candidate.value, end->value);
        gain = expr_is_rational(step) ? step->signs
                                      : enclose_signs(scope->dag, scope->model->laws, step);
        gain = side == SIDE_LOWER ? gain : signs_negate(gain);
    }
    if (gain == SIGNS_POSITIVE || (gain == SIGNS_ZERO && candidate.open))
        *end = candidate;
}

/* From "variable - value has one of `signs`". */
static void tighten_ends(End ends[2], const Scope *scope, Expr value, Signs signs)
{
    End candidate = {value, !(signs & SIGNS_ZERO)};
    if (!(signs & SIGNS_NEGATIVE))
        tighten(&ends[SIDE_LOWER], scope, SIDE_LOWER, candidate);
    if (!(signs & SIGNS_POSITIVE))
        tighten(&ends[SIDE_UPPER], scope, SIDE_UPPER, candidate);
}

void scope_ends(End ends[2], const Scope *scope, Expr variable)
{
    ends[SIDE_LOWER] = ends[SIDE_UPPER] = (End){0};
    tighten_ends(ends, scope, expr_integer(scope->dag, 0), variable->signs);
    LOCAL_FMPQ(slope);
    for (const Fact *fact = scope->facts; fact; fact = fact->next) {
        Expr offset = affine_offset(slope, scope->dag, variable, fact->value);
        if (offset)
            tighten_ends(ends, scope, offset,
                         signs_multiply(signs_of(fmpq_sgn(slope)), fact->signs));
    }
}

/* Keeps the facts that are free of the variable; if that is NULL, of all random variables. */
static Scope without(const Scope *scope, Expr variable)
{
    Scope larger = *scope;
    larger.facts = NULL;
    bool changed = false;
    for (const Fact *fact = scope->facts; fact; fact = fact->next) {
        if (variable ? expr_depends_on(fact->value, variable) : expr_has(fact->value, HAS_RANDOM))
            changed = true;
        else
            larger = with_fact(&larger, fact->value, fact->signs);
    }
    return changed ? larger : *scope;
}

Scope scope_without_random(const Scope *scope) { return without(scope, NULL); }

Scope scope_with_ends(const Scope *scope, Expr variable, const End ends[2])
{
    Scope result = without(scope, variable);
    result = with_end(&result, variable, SIDE_LOWER, ends[SIDE_LOWER]);
    return with_end(&result, variable, SIDE_UPPER, ends[SIDE_UPPER]);
}

Scope scope_box(const Scope *scope, ExprList variables)
{
    Scope box = *scope;
    for (size_t i = 0; i < variables.count && scope->facts; i++) {
        End ends[2];
        scope_ends(ends, scope, variables.items[i]);
        box = scope_with_ends(&box, variables.items[i], ends);
    }
    return box;
}

static bool is_ellipsoid(Dag *dag, Expr room, ExprList variables)
{
    bool is_convex = level_of_squares(dag, room) != NULL;
    for (size_t i = 0; is_convex && i < room->count; i++)
        is_convex = !expr_has(room->operands[i], HAS_VARIABLE) ||
                    expr_is_affine_in(room->operands[i]->operands[0], variables);
    return is_convex;
}

Scope scope_convex_hull(const Scope *scope, ExprList variables)
{
    Scope hull = scope_box(scope, variables);
    Ties ties = scope_ties(scope, variables);
    for (size_t i = ties.values.count; i-- > 0;) {
        if (!(ties.signs[i] & SIGNS_NEGATIVE) &&
            is_ellipsoid(scope->dag, ties.values.items[i], variables))
            hull = with_fact(&hull, ties.values.items[i], ties.signs[i] | SIGNS_POSITIVE);
    }
    return hull;
}

/* A step that moves F_star or a parameter drops the facts that depend on it, the gap among them. */
Expr scope_infimum(const Scope *scope)
{
    for (const Fact *fact = scope->facts; fact; fact = fact->next) {
        if (fact == scope->gap)
            return scope->model->f_star;
    }
    return scope->ledger ? ledger_conclusion(scope->ledger, &scope->model->statements[STATEMENT_A1])
                               ->best_exact
                         : NULL;
}

Ties scope_ties(const Scope *scope, ExprList variables)
{
    size_t count = 0;
    for (const Fact *fact = scope->facts; fact; fact = fact->next)
        count++;
    Expr *values = DAG_NEW(scope->dag, Expr, count);
    Signs *signs = DAG_NEW(scope->dag, Signs, count);
    count = 0;
    for (const Fact *fact = scope->facts; fact; fact = fact->next) {
        if (!affine_variable(fact->value) && expr_depends_on_any(fact->value, variables)) {
            values[count] = fact->value;
            signs[count++] = fact->signs;
        }
    }
    return (Ties){{values, count}, signs};
}

bool scope_mentions(const Scope *scope, Expr variable)
{
    for (const Fact *fact = scope->facts; fact; fact = fact->next) {
        if (expr_depends_on(fact->value, variable))
            return true;
    }
    return false;
}

static bool has_no_symbol(Expr e) { return !expr_has(e, HAS_SYMBOL); }

static size_t index_above_symbols(size_t index, Expr e)
{
    g_autoptr(GPtrArray) nodes = expr_nodes((ExprList){&e, 1}, has_no_symbol);
    for (guint i = 0; i < nodes->len; i++) {
        Expr node = nodes->pdata[i];
        if (node->kind == EXPR_VARIABLE)
            index = MAX(index, node->index + 1);
    }
    return index;
}

ExprList scope_fresh_variables(const Scope *scope, Expr e, size_t count)
{
    size_t index = index_above_symbols(FIRST_FRESH_INDEX, e);
    for (const Fact *fact = scope->facts; fact; fact = fact->next)
        index = index_above_symbols(index, fact->value);
    Expr *variables = DAG_NEW(scope->dag, Expr, count);
    for (size_t i = 0; i < count; i++, index++) {
        const char *name = dag_printf(scope->dag, "u%zu", index - FIRST_FRESH_INDEX + 1);
        variables[i] = expr_variable(scope->dag, ROLE_SYMBOL, index, name, SIGNS_ANY);
    }
    return (ExprList){variables, count};
}
