/* Each looks at one variable with the others held fixed: if that inner mean is infinite with
 * positive probability, so is the whole. */
#include "calculus/divergence.h"
#include "calculus/conditional.h"
#include "calculus/leading.h"
#include "calculus/requirement.h"
#include "calculus/terms.h"
#include "expr/primitive.h"
#include "expr/print.h"
#include "expr/transform.h"
#include "law/distribution.h"
#include "series/series.h"

enum { ELIMINATIONS_LIMIT = 4 };

typedef struct {
    Calculus *calculus;
    const Assumption *known;
    Expr power;
    Failure failure;
    const char *what;
    Domain domain;
} Necessity;

/* Requires `signs` of `value` where `guard` is not zero. */
static void require(Necessity *necessity, Expr guard, Expr value, Signs signs, const Law *law)
{
    Dag *dag = necessity->calculus->dag;
    if (!expr_is_valid(value) || !expr_is_valid(guard))
        return;
    LOCAL_FMPQ(content);
    value = expr_primitive_part(dag, content, value, signs != SIGNS_ZERO);
    const char *relation = signs == SIGNS_ZERO ? "=" : signs == SIGNS_POSITIVE ? ">" : "≥";
    const char *unless = expr_has(value, HAS_VARIABLE)
                             ? dag_printf(dag, " unless %s %s 0", expr_text(dag, value), relation)
                             : "";
    const char *reason =
        dag_printf(dag, "%s %s%s, by the law of %s", necessity->what,
                   necessity->failure == FAILURE_INFINITE ? "is infinite" : "does not converge",
                   unless, law->variables.items[0]->name);
    Domain added = {&(Requirement){value, signs, necessity->failure, reason}, 1};
    if (!holds_given(necessity->calculus, necessity->known, guard, SIGNS_NONZERO))
        added = domain_in_branch(dag, added, guard, SIGNS_NONZERO);
    necessity->domain = domain_join(dag, necessity->domain, added);
}

/* Whether E |Z^degree|^power is infinite, at infinity or at 0. */
static bool lacks_moment(const Necessity *necessity, const Law *law, Expr degree)
{
    Dag *dag = necessity->calculus->dag;
    const Distribution *distribution = law->distribution;
    Expr order = expr_mul(dag, degree, necessity->power), lo = law_support(dag, law).lo,
         room = NULL;
    if (distribution->tail == TAIL_POWER)
        room = expr_sub(dag, law_tail_index(dag, law), order);
    else if (!distribution->discrete && (!lo || expr_is_zero(lo)))
        room = expr_add(dag, law_shape_at_zero(dag, law), order);
    return room && holds_given(necessity->calculus, necessity->known, room, SIGNS_NONPOSITIVE);
}

/* For a sum of powers of Z. Returns it without those that cancel or must vanish; else NULL. */
static Expr require_no_high_power(Necessity *necessity, Expr item, Terms terms, const Law *law)
{
    Dag *dag = necessity->calculus->dag;
    Expr z = law->variables.items[0], kept = expr_integer(dag, 0);
    for (size_t i = 0; i < terms.count; i++) {
        Expr kernel = terms.items[i].kernel;
        if (kernel != expr_pow(dag, z, kernel_parts(dag, kernel, z).power))
            return NULL;
    }
    bool drops = false;
    for (size_t i = 0; i < terms.count; i++) {
        Term term = terms.items[i];
        if (lacks_moment(necessity, law, kernel_parts(dag, term.kernel, z).power)) {
            require(necessity, expr_integer(dag, 1), term.coefficient, SIGNS_ZERO, law);
            drops = true;
        } else {
            kept = expr_add(dag, kept, expr_mul(dag, term.coefficient, term.kernel));
        }
    }
    return drops || law->distribution->tail == TAIL_POWER ? kept : item;
}

static bool is_open_side(Dag *dag, const Law *law, int side)
{
    Support support = law_support(dag, law);
    return !(side < 0 ? support.lo : support.hi);
}

static Leading leading_at(const Necessity *necessity, Expr e, const Law *law, int side)
{
    return leading_power(necessity->calculus, necessity->known, e, law->variables.items[0], side);
}

static void require_slow_growth(Necessity *necessity, Expr item, const Law *law)
{
    Calculus *calculus = necessity->calculus;
    for (int side = -1; side <= 1; side += 2) {
        if (!is_open_side(calculus->dag, law, side))
            continue;
        Leading top = leading_at(necessity, item, law, side);
        if (top.coefficient && lacks_moment(necessity, law, top.degree))
            require(necessity, expr_integer(calculus->dag, 1), top.coefficient, SIGNS_ZERO, law);
    }
}

/* factor exp(linear z + quadratic z^2) */
typedef struct {
    Expr factor, linear, quadratic;
} Mode;

static GArray *modes_of(Dag *dag, Terms terms, Expr z)
{
    GArray *modes = g_array_new(false, false, sizeof(Mode));
    for (size_t i = 0; i < terms.count; i++) {
        KernelParts parts = kernel_parts(dag, terms.items[i].kernel, z);
        Expr factor = expr_mul(dag, terms.items[i].coefficient,
                               expr_mul(dag, expr_pow(dag, z, parts.power), parts.rest));
        Mode *mode = (Mode *)modes->data, *end = mode + modes->len;
        while (mode < end && (mode->linear != parts.linear || mode->quadratic != parts.quadratic))
            mode++;
        if (mode < end)
            mode->factor = expr_add(dag, mode->factor, factor);
        else
            g_array_append_val(modes, ((Mode){factor, parts.linear, parts.quadratic}));
    }
    return modes;
}

/* Where the mode's exponential has a finite moment of this power, as far as its top term says. */
static Domain mode_margins(const Necessity *necessity, Mode mode, const Law *law)
{
    Dag *dag = necessity->calculus->dag;
    Expr t = expr_mul(dag, mode.linear, necessity->power),
         s = expr_mul(dag, mode.quadratic, necessity->power);
    ExprList values =
        distribution_exponential_margins(dag, law->distribution, law->arguments.items, t);
    Signs signs = SIGNS_POSITIVE;
    if (law->distribution->tail == TAIL_GAUSSIAN) {
        values = EXPR_LIST(dag, normal_tilt(dag, law->arguments.items, t, s).margin);
    } else if (!expr_is_zero(s) || law->distribution->tail == TAIL_POWER) {
        values = EXPR_LIST(dag, expr_neg(dag, expr_is_zero(s) ? t : s));
        signs = expr_is_zero(s) && is_open_side(dag, law, -1) ? SIGNS_ZERO : SIGNS_NONNEGATIVE;
    }
    Domain margins = {0};
    for (size_t i = 0; i < values.count; i++)
        margins = domain_require(dag, margins,
                                 (Requirement){values.items[i], signs, FAILURE_UNKNOWN, ""});
    return margins;
}

/* Whether `other` is exponentially smaller than `mode` wherever a margin of `mode` fails. */
static bool is_outgrown(const Necessity *necessity, Mode other, Mode mode, const Law *law)
{
    Dag *dag = necessity->calculus->dag;
    bool is_quadratic = !expr_is_zero(mode.quadratic);
    if (!is_quadratic && !expr_is_zero(other.quadratic))
        return false;
    Expr ratio = is_quadratic ? expr_div(dag, other.quadratic, mode.quadratic)
                              : expr_div(dag, other.linear, mode.linear);
    if (expr_is_rational(ratio) && fmpq_cmp_ui(ratio->value, 1) < 0)
        return true;
    return domain_follows(necessity->calculus, necessity->known,
                          mode_margins(necessity, other, law));
}

/* Whether the mode's factor grows no faster than a power at each infinite end. */
static bool is_of_power_growth(const Necessity *necessity, Mode mode, const Law *law)
{
    for (int side = -1; side <= 1; side += 2) {
        if (is_open_side(necessity->calculus->dag, law, side) &&
            !leading_at(necessity, mode.factor, law, side).degree)
            return false;
    }
    return true;
}

/* Nonzero only where the mode's factor is at least a constant at each infinite end; or NULL. */
static Expr factor_guard(const Necessity *necessity, Mode mode, const Law *law)
{
    Dag *dag = necessity->calculus->dag;
    Expr guard = expr_integer(dag, 1);
    for (int side = -1; side <= 1; side += 2) {
        if (!is_open_side(dag, law, side))
            continue;
        Leading top = leading_at(necessity, mode.factor, law, side);
        if (!top.coefficient || top.degree->signs == SIGNS_NEGATIVE)
            return NULL;
        guard = expr_mul(dag, guard, top.coefficient);
    }
    return guard;
}

static void require_margins(Necessity *necessity, Terms terms, const Law *law)
{
    g_autoptr(GArray) modes = modes_of(necessity->calculus->dag, terms, law->variables.items[0]);
    for (guint i = 0; i < modes->len; i++) {
        Mode mode = g_array_index(modes, Mode, i);
        Domain margins = mode_margins(necessity, mode, law);
        Expr guard = margins.count ? factor_guard(necessity, mode, law) : NULL;
        for (guint j = 0; guard && j < modes->len; j++) {
            Mode other = g_array_index(modes, Mode, j);
            if (j != i && !(is_of_power_growth(necessity, other, law) &&
                            is_outgrown(necessity, other, mode, law)))
                guard = NULL;
        }
        for (size_t j = 0; guard && j < margins.count; j++)
            require(necessity, guard, margins.items[j].value, margins.items[j].signs, law);
    }
}

/* Z^c is an exponential of log Z, and the margins depend on the tail alone. */
static void require_margins_of_powers(Necessity *necessity, Expr item, const Law *law)
{
    Dag *dag = necessity->calculus->dag;
    Law exponential;
    Terms terms;
    Expr z = law->variables.items[0], value = law_in_logarithms(&exponential, dag, law);
    if (value && has_node_where((ExprList){&item, 1}, is_logarithm) &&
        terms_in(&terms, dag, expr_replace(dag, item, z, value), z))
        require_margins(necessity, terms, &exponential);
}

/* Whether the law has outcomes as far out as one likes. */
static bool is_unbounded(const Necessity *necessity, const Law *law)
{
    Dag *dag = necessity->calculus->dag;
    const Distribution *distribution = law->distribution;
    return distribution->tail != TAIL_BOUNDED &&
           (!distribution->discrete ||
            holds_given(necessity->calculus, necessity->known,
                        law_density(dag, law, expr_integer(dag, 1)), SIGNS_POSITIVE));
}

/* The root of an affine form with a rational slope that `item` divides by; or NULL. */
static Expr pole_of(Dag *dag, Expr item, Expr z)
{
    g_autoptr(GPtrArray) nodes = expr_nodes((ExprList){&item, 1}, expr_is_not_random);
    for (guint i = 0; i < nodes->len; i++) {
        Expr node = nodes->pdata[i], c[2];
        for (size_t j = 0; node->kind == EXPR_PRODUCT && j < node->count; j++) {
            if (fmpq_sgn(node->weights + j) < 0 &&
                terms_polynomial(c, dag, without_abs(dag, node->operands[j]), z, 1) &&
                expr_is_rational(c[1]) && !expr_is_zero(c[1]))
                return affine_root(dag, c);
        }
    }
    return NULL;
}

/* Inside the support the density is positive, so just above a point there the item must grow more
 * slowly than the distance to the power -1/power. */
static void require_mild_pole(Necessity *necessity, Expr item, const Law *law)
{
    Calculus *calculus = necessity->calculus;
    Dag *dag = calculus->dag;
    Expr z = law->variables.items[0], pole = pole_of(dag, item, z);
    if (!pole || expr_has(pole, HAS_SINGULARITY)) /* it may be defined only in a branch */
        return;
    Expr nearness = calculus_symbol(calculus, "nearness", 0, SIGNS_POSITIVE);
    Expr near = expr_replace(dag, item, z, expr_add(dag, pole, expr_power_si(dag, nearness, -1)));
    Leading top = leading_power(calculus, necessity->known, near, nearness, 1);
    if (!top.coefficient || fmpq_cmp_ui(expr_mul(dag, top.degree, necessity->power)->value, 1) < 0)
        return;
    Support support = law_support(dag, law);
    Expr zero = expr_integer(dag, 0), value = top.coefficient;
    if (support.hi)
        value = expr_if(dag, expr_sub(dag, support.hi, pole), SIGNS_POSITIVE, value, zero);
    if (support.lo)
        value = expr_if(dag, expr_sub(dag, pole, support.lo), SIGNS_POSITIVE, value, zero);
    require(necessity, expr_integer(dag, 1), value, SIGNS_ZERO, law);
}

/* Every density and mass is at least exp(-C z^2) far out. So if one term is a multiple of
 * exp(c k(z)) with k(z)/z^2 -> inf, and the others are at most exp(C z^2), then c <= 0. */
static void require_no_explosion(Necessity *necessity, Terms terms, const Law *law)
{
    Calculus *calculus = necessity->calculus;
    Dag *dag = calculus->dag;
    Expr z = law->variables.items[0], guard = NULL, fast = NULL;
    for (size_t i = 0; i < terms.count; i++) {
        Expr rest = kernel_parts(dag, terms.items[i].kernel, z).rest;
        if (expr_is_one(rest))
            continue;
        if (fast || !expr_is_application(rest, PRIMITIVE(EXP)))
            return;
        fast = rest->operands[0];
        guard = terms.items[i].coefficient;
    }
    Terms exponents;
    if (!fast || !terms_in(&exponents, dag, fast, z))
        return;
    const Term *top = NULL;
    for (const Term *term = exponents.items; term < exponents.items + exponents.count; term++) {
        Expr c[3];
        if (terms_polynomial(c, dag, term->kernel, z, 2))
            continue;
        if (top)
            return;
        top = term;
    }
    Expr t = calculus_symbol(calculus, "distance", 0, SIGNS_POSITIVE);
    g_autoptr(Expander) expander = expander_new(dag, t, false);
    for (slong side = -1; top && side <= 1; side += 2) {
        Expr ratio = expr_replace(dag, expr_div(dag, top->kernel, expr_power_si(dag, z, 2)), z,
                                  expr_mul(dag, expr_integer(dag, side), t));
        LimitKind limit = is_open_side(dag, law, (int)side)
                              ? series_asymptote(expander, ratio).limit
                              : LIMIT_UNKNOWN;
        if (limit == LIMIT_PLUS_INF || limit == LIMIT_MINUS_INF)
            require(necessity, guard,
                    limit == LIMIT_PLUS_INF ? expr_neg(dag, top->coefficient) : top->coefficient,
                    SIGNS_NONNEGATIVE, law);
    }
}

static Expr require_of_item(Necessity *necessity, Expr item, const Law *law)
{
    Dag *dag = necessity->calculus->dag;
    Terms terms;
    if (!terms_in(&terms, dag, item, law->variables.items[0]))
        return item;
    Expr kept = require_no_high_power(necessity, item, terms, law);
    if (law_has_density(law))
        require_mild_pole(necessity, kept ? kept : item, law);
    if (!kept)
        require_margins_of_powers(necessity, item, law);
    if (kept || !is_unbounded(necessity, law))
        return kept ? kept : item;
    if (law->distribution->tail == TAIL_POWER)
        require_slow_growth(necessity, item, law);
    require_margins(necessity, terms, law);
    require_no_explosion(necessity, terms, law);
    /* Terms of one sign cannot cancel. */
    bool is_one_signed = item->kind == EXPR_SUM && signs_keep_a_side(item->signs);
    for (size_t i = 0; is_one_signed && item->count > 1 && i < item->count; i++)
        require_of_item(necessity, item->operands[i], law);
    return item;
}

/* By Jensen's inequality, what a conditional mean of the item needs, the item needs. */
static Expr require_of_laws(Necessity *necessity, Expr item, unsigned eliminations)
{
    Calculus *calculus = necessity->calculus;
    const Law *last = NULL;
    for (size_t i = 0; i < calculus->laws.count; i++) {
        const Law *law = calculus->laws.items + i;
        if (law->kind == LAW_NAMED && calculus_is_innermost(calculus, item, law))
            item = require_of_item(necessity, item, law);
        last = calculus_uses(calculus, item, law) ? law : last;
    }
    if (!last || eliminations == 0)
        return item;
    Necessity outer = *necessity;
    Expr integrand = item;
    if (outer.power == expr_integer(calculus->dag, 2)) {
        integrand = expr_power_si(calculus->dag, item, 2);
        outer.power = expr_integer(calculus->dag, 1);
    }
    Expr mean = conditional_mean(calculus, outer.known, integrand, last, false);
    if (mean)
        require_of_laws(&outer, mean, eliminations - 1);
    necessity->domain = outer.domain;
    return item;
}

Divergence divergence_of(Calculus *calculus, const Assumption *known, ExprList items, Expr power,
                         Failure failure, const char *what)
{
    Necessity necessity = {calculus, known, power, failure, what, {0}};
    Expr *kept = DAG_NEW(calculus->dag, Expr, items.count);
    for (size_t i = 0; i < items.count; i++)
        kept[i] = require_of_laws(&necessity, items.items[i], ELIMINATIONS_LIMIT);
    return (Divergence){necessity.domain, {kept, items.count}};
}
