#include "decide/box.h"

#include "decide/turns.h"
#include "enclose/enclose.h"
#include "enclose/fast.h"
#include "expr/print.h"
#include "proof/ledger.h"
#include "search/inequality/prove.h"
#include "search/table/maximum.h"

#include <math.h>

enum {
    FIRST_PRECISION = 64,
    LAST_PRECISION = 8192,
    TINY_EXPONENT = -110,   /* of two: well within 1e-30, where ends count as converged */
    REFINED_PARAMETERS = 8, /* with more, splitting the box gains little */
    BOXES_FOR_EACH_END = 4000,
};

typedef struct {
    const Model *model;
    const Effort *effort; /* its deadline is that of the current turn */
    ExprList lo, hi;
    Scope scope;
    size_t thin_sides;
    bool is_rational;
} Box;

static bool holds(const Box *box, Expr value, Signs signs)
{
    Budget budget = {WORK_THOROUGH, box->effort->deadline};
    return check_sign(&box->scope, value, signs, find_sign(&box->scope, value, signs, &budget),
                      NULL);
}

/* The first requirement that is not shown to hold throughout the box, or NULL. */
static const Requirement *first_doubt(const Box *box, Domain domain)
{
    for (size_t i = 0; i < domain.count; i++) {
        if (!holds(box, domain.items[i].value, domain.items[i].signs))
            return &domain.items[i];
    }
    return NULL;
}

static bool is_narrow(const Interval *x, double tolerance)
{
    LOCAL_ARB(ball);
    interval_get_arb(ball, x, LAST_PRECISION);
    return arb_rel_accuracy_bits(ball) > 4 - (slong)floor(log2(tolerance)) ||
           (arf_cmpabs_2exp_si(x->lo, TINY_EXPONENT) < 0 &&
            arf_cmpabs_2exp_si(x->hi, TINY_EXPONENT) < 0);
}

/* At a point, values should be narrow; on a box, finite. */
static bool suffice(const Interval *values, size_t count, const Box *box)
{
    bool is_point = box->thin_sides == box->model->parameters.count;
    for (size_t i = 0; i < count; i++) {
        if (!(is_point ? is_narrow(&values[i], box->effort->tolerance)
                       : interval_is_finite(&values[i])))
            return false;
    }
    return true;
}

static void enclose_side(Interval *side, const Box *box, size_t index, slong prec)
{
    const Model *model = box->model;
    LOCAL_INTERVAL(end);
    enclose_range(side, model->dag, model->laws, box->lo.items[index], prec);
    enclose_range(&end, model->dag, model->laws, box->hi.items[index], prec);
    interval_hull(side, side, &end);
}

/* Whether doubles, which are much the faster on sums and integrals, suffice. */
static bool enclose_in_doubles(Interval *values, const Box *box, ExprList expressions)
{
    const Model *model = box->model;
    Isa isa = arithmetic_isa(box->effort->arithmetic);
    g_autoptr(FastTape) tape =
        fast_tape_new(model->dag, model->laws, model->parameters, expressions);
    g_autoptr(FastEncloser) encloser = fast_encloser_new(tape, isa);
    g_autofree Lanes *sides = lanes_new(model->parameters.count);
    g_autofree Lanes *outputs = lanes_new(expressions.count);
    LOCAL_INTERVAL(side);
    for (size_t i = 0; i < model->parameters.count; i++) {
        enclose_side(&side, box, i, FIRST_PRECISION);
        lanes_fill_interval(&sides[i], &side);
    }
    Regularity regularities[LANES];
    fast_encloser_set_deadline(encloser, box->effort->deadline);
    fast_encloser_run(encloser, outputs, sides);
    fast_encloser_regularity(encloser, regularities, 0, expressions.count);
    for (size_t i = 0; regularities[0] >= REGULARITY_DEFINED && i < expressions.count; i++)
        interval_set_doubles(&values[i], outputs[i].lo[0], outputs[i].hi[0]);
    return suffice(values, expressions.count, box);
}

/* Narrows `values`, at rising precision. False if the expressions are defined nowhere on the box.
 */
static bool enclose_naturally(Interval *values, const Box *box, ExprList expressions)
{
    const Model *model = box->model;
    bool has_mean = false;
    for (size_t i = 0; i < expressions.count; i++)
        has_mean = has_mean || expr_has(expressions.items[i], HAS_EXPECT);
    if (has_mean && box->effort->arithmetic != ARITHMETIC_ARB &&
        enclose_in_doubles(values, box, expressions))
        return true;

    size_t dimension = model->parameters.count;
    g_autoptr(Encloser) encloser =
        encloser_new(model->dag, model->laws, model->parameters, expressions);
    encloser_set_deadline(encloser, box->effort->deadline);
    Interval *sides = dag_intervals(model->dag, dimension),
             *found = dag_intervals(model->dag, expressions.count);
    slong last = has_mean ? 2 * FIRST_PRECISION : LAST_PRECISION;
    for (slong prec = FIRST_PRECISION; prec <= last; prec *= 2) {
        for (size_t i = 0; i < dimension; i++)
            enclose_side(&sides[i], box, i, prec);
        if (encloser_run(encloser, found, sides, prec) == REGULARITY_NOWHERE)
            return false;
        for (size_t i = 0; i < expressions.count; i++)
            interval_intersect(&values[i], &values[i], &found[i]);
        if (suffice(values, expressions.count, box) || deadline_passed(box->effort->deadline))
            break;
    }
    return true;
}

static void tighten_upper_end(Interval *value, const Box *box, Expr e, bool off_switches,
                              size_t searches_left)
{
    const Model *model = box->model;
    Maximand maximand =
        maximand_on_box(model->dag, model->laws, e, model->parameters, box->lo, box->hi);
    maximand.almost_everywhere = off_switches;
    Deadline turn = turn_among(box->effort->deadline, searches_left);
    Effort effort = *box->effort;
    effort.deadline = &turn;
    const Maximum *maximum =
        find_maximum(model->dag, &maximand, &(Aim){.box_limit = BOXES_FOR_EACH_END}, &effort);
    if (arf_cmp(maximum->value.hi, value->lo) >= 0)
        arf_min(value->hi, value->hi, maximum->value.hi);
}

/* Branch and bound brings each end close to the true extremum. */
static void tighten(Interval *values, const Box *box, const Quantity *quantity)
{
    ExprList items = quantity->values;
    for (size_t i = 0; i < items.count && !deadline_passed(box->effort->deadline); i++) {
        size_t twin = 0;
        while (items.items[twin] != items.items[i])
            twin++;
        if (twin < i || !expr_has(items.items[i], HAS_PARAMETER)) {
            interval_set(&values[i], &values[twin]);
            continue;
        }
        tighten_upper_end(&values[i], box, items.items[i], quantity->off_switches,
                          2 * (items.count - i));
        interval_neg(&values[i], &values[i]);
        tighten_upper_end(&values[i], box, expr_neg(box->model->dag, items.items[i]),
                          quantity->off_switches, 2 * (items.count - i) - 1);
        interval_neg(&values[i], &values[i]);
    }
}

static Interval *whole_lines(Dag *dag, size_t count)
{
    Interval *values = dag_intervals(dag, count);
    for (size_t i = 0; i < count; i++)
        interval_set_entire(&values[i]);
    return values;
}

static Enclosure enclose_quantity(const Box *box, const Quantity *quantity, size_t count)
{
    size_t dimension = box->model->parameters.count;
    Interval *values = whole_lines(box->model->dag, count);
    const Requirement *doubt = first_doubt(box, quantity->domain);
    if (doubt && count == 1 && doubt->failure == FAILURE_INFINITE &&
        holds(box, doubt->value, SIGNS_ANY ^ doubt->signs))
        arf_pos_inf(values->lo);
    if (doubt || quantity->obstacle)
        return (Enclosure){values, count, doubt ? doubt->reason : quantity->obstacle};

    /* Where a derivative exists on a switch, it lies in the hull of its values beside the switch,
     * which only a box with an interior is sure to contain. */
    const char *caveat = NULL;
    if (quantity->off_switches &&
        (first_doubt(box, quantity->switches) || !quantity->switches.count)) {
        if (box->thin_sides)
            return (Enclosure){values, count, "it may not exist here, on a kink or a jump"};
        caveat = "over the points where it exists: the box may meet a kink or a jump";
    }
    if (!enclose_naturally(values, box, quantity->values))
        return (Enclosure){whole_lines(box->model->dag, count), count, "it is undefined here"};
    if (box->is_rational && box->thin_sides < dimension && dimension <= REFINED_PARAMETERS)
        tighten(values, box, quantity);
    return (Enclosure){values, count, caveat ? caveat : quantity->missing};
}

static bool describe_box(Box *box, Error *error)
{
    const Model *model = box->model;
    size_t dimension = model->parameters.count;
    if (box->lo.count != dimension || box->hi.count != dimension)
        return error_set(error, "the box has %zu side%s, but the case has %zu parameter%s",
                         box->lo.count, box->lo.count == 1 ? "" : "s", dimension,
                         dimension == 1 ? "" : "s");
    Range *ranges = DAG_NEW(model->dag, Range, dimension);
    box->is_rational = true;
    for (size_t i = 0; i < dimension; i++) {
        Range range = ranges[i] =
            (Range){model->parameters.items[i], box->lo.items[i], box->hi.items[i]};
        if (expr_has(range.lo, HAS_VARIABLE | HAS_EXPECT) ||
            expr_has(range.hi, HAS_VARIABLE | HAS_EXPECT))
            return error_set(error, "the ends of %s in the box must be numbers",
                             range.variable->name);
        Signs width =
            enclose_signs(model->dag, model->laws, expr_sub(model->dag, range.hi, range.lo));
        if (width & SIGNS_NEGATIVE)
            return error_set(error,
                             "the side %s:%s of the box must run from its lower end to its upper",
                             expr_text(model->dag, range.lo), expr_text(model->dag, range.hi));
        box->thin_sides += width != SIGNS_POSITIVE;
        box->is_rational &= expr_is_rational(range.lo) && expr_is_rational(range.hi);
    }
    box->scope = scope_new(model, (Region){ranges, dimension, NULL}, box->effort->deadline);
    return true;
}

const BoxResult *decide_box(const Model *model, ExprList lo, ExprList hi, const Effort *effort,
                            Error *error)
{
    Deadline whole = effort->deadline ? *effort->deadline : deadline_in(G_MAXDOUBLE, NULL),
             turn = whole;
    Effort in_turn = *effort;
    in_turn.deadline = &turn;
    Box box = {.model = model, .effort = &in_turn, .lo = lo, .hi = hi};
    if (!describe_box(&box, error))
        return NULL;
    size_t dimension = model->parameters.count;
    BoxResult *result = DAG_NEW(model->dag, BoxResult, 1);
    *result = (BoxResult){.model = model, .lo = lo, .hi = hi};
    const struct {
        Enclosure *enclosure;
        const Quantity *(*derive)(Derived *derived);
        size_t count;
    } parts[] = {
        {&result->objective, derived_objective, 1},
        {&result->gradient, derived_gradient, dimension},
        {&result->moment, derived_moment, 1},
        {&result->hessian, derived_hessian, dimension * dimension},
    };

    dag_set_deadline(model->dag, effort->deadline);
    Derived *derived = derived_new(model);
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        const Quantity *quantity = parts[i].derive(derived);
        turn = turn_among(&whole, G_N_ELEMENTS(parts) - i);
        *parts[i].enclosure = enclose_quantity(&box, quantity, parts[i].count);
    }
    dag_set_deadline(model->dag, NULL);
    return result;
}
