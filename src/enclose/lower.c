#include "enclose/lower.h"
#include "enclose/expectations.h"
#include "enclose/ranges.h"
#include "expr/primitive.h"
#include "expr/transform.h"

/* Each branch that is written in terms of its test is a new copy, so nested ones multiply. */
enum { REFINEMENTS_LIMIT = 256, REFINED_DEPTH_LIMIT = 16 };

Frame frame_inside(Frame *outer)
{
    return (Frame){.values = outer->values,
                   .laws = outer->laws,
                   .expectations = outer->expectations,
                   .outer = outer,
                   .lowered = g_hash_table_new(NULL, NULL)};
}

void frame_clear(Frame *frame) { g_hash_table_unref(frame->lowered); }

static Frame *home_of(Frame *frame, Expr e)
{
    return frame->outer && !expr_has(e, HAS_RANDOM) ? frame->outer : frame;
}

void frame_bind(Frame *frame, Expr e, Value value)
{
    g_hash_table_insert(home_of(frame, e)->lowered, (gpointer)e, GUINT_TO_POINTER(value + 1));
}

static bool is_lowered(Frame *frame, Expr e)
{
    return g_hash_table_contains(home_of(frame, e)->lowered, e);
}

/* Terms and factors are combined level by level, so that partial results are hoisted. */
static Value lower_sum(Frame *frame, Expr e)
{
    Values *values = frame->values;
    Value sum = value_number(values, expr_rational(values->dag, e->value));
    for (Level level = 0; level < LEVEL_COUNT; level++) {
        for (int sign = 1; sign >= -1; sign -= 2) {
            for (size_t i = 0; i < e->count; i++) {
                bool is_outer = !expr_has(e->operands[i], HAS_RANDOM);
                if (fmpq_sgn(e->weights + i) != sign || (!is_outer && level < LEVEL_LOOP))
                    continue;
                Value term = lower(frame, e->operands[i]);
                if (!is_outer || value_level(values, term) == level)
                    sum = value_add_scaled(values, sum, e->weights + i, term);
            }
        }
    }
    return sum;
}

static Defects exempt_if_within(Expr argument, Signs domain)
{
    return signs_within(argument->signs, domain) ? DEFECTS_FROM(DEFECT_NOWHERE) : 0;
}

static bool has_varying_gamma(Expr e)
{
    for (size_t i = 0; e->kind == EXPR_PRODUCT && i < e->count; i++) {
        if (expr_is_application(e->operands[i], PRIMITIVE(GAMMA)) &&
            expr_has(e->operands[i], HAS_VARIABLE))
            return true;
    }
    return false;
}

static bool has_own_logarithm(Expr e)
{
    return expr_is_application(e, PRIMITIVE(GAMMA)) || expr_is_application(e, PRIMITIVE(EXP));
}

/* A mass such as exp(z log c)/gamma(z + 1) is modest where both its factors overflow. This is the
 * product of such factors of `e` and of a positive coefficient, through their logarithms. */
static Value lower_gamma_quotient(Frame *frame, Expr e, Value coefficient)
{
    Values *values = frame->values;
    Value logarithm = coefficient == values->one
                          ? VALUE_ZERO
                          : value_apply(values, ELEMENTARY_LOG, coefficient, 0, 0);
    for (size_t i = 0; i < e->count; i++) {
        Expr factor = e->operands[i];
        if (!has_own_logarithm(factor))
            continue;
        Value term = lower(frame, factor->operands[0]);
        if (factor->primitive == PRIMITIVE(GAMMA))
            term = value_emit(values, (Instruction){.operation = OP_LOG_GAMMA, .operands = {term}},
                              exempt_if_within(factor->operands[0], SIGNS_POSITIVE));
        logarithm = value_add_scaled(values, logarithm, e->weights + i, term);
    }
    return value_apply(values, ELEMENTARY_EXP, logarithm, 0, 0);
}

/* Older factors come first: they are the likeliest to be shared with other products. */
static int compare_factors(gconstpointer first, gconstpointer second, gpointer values)
{
    Value a = *(const Value *)first, b = *(const Value *)second;
    int levels = (int)value_level(values, a) - (int)value_level(values, b);
    return levels ? levels : (a > b) - (a < b);
}

/* A coefficient other than 1 is only for a product that has a varying gamma. */
static Value lower_product(Frame *frame, Expr e, Value coefficient)
{
    Values *values = frame->values;
    bool has_gamma = has_varying_gamma(e);

    g_autoptr(GArray) factors = g_array_new(FALSE, FALSE, sizeof(Value));
    for (size_t i = 0; i < e->count; i++) {
        Expr base = e->operands[i];
        if (has_gamma && has_own_logarithm(base))
            continue;
        Value power = value_power(values, lower(frame, base), e->weights + i, base->signs);
        g_array_append_val(factors, power);
    }
    g_array_sort_with_data(factors, compare_factors, values);
    Value product = values->one;
    for (guint i = 0; i < factors->len; i++) {
        Value factor = g_array_index(factors, Value, i);
        product = i == 0 ? factor : value_of(values, OP_MUL, product, factor);
    }
    return has_gamma ? value_mul(values, product, lower_gamma_quotient(frame, e, coefficient))
                     : product;
}

/* exp(u), as 1/exp(-u) if that is at hand. */
static Value lower_exponential(Frame *frame, Expr u)
{
    Values *values = frame->values;
    Expr negated = expr_neg(values->dag, u);
    if (expr_is_valid(negated) && is_lowered(frame, negated)) {
        Instruction other = {
            .operation = OP_APPLY, .detail = ELEMENTARY_EXP, .operands = {lower(frame, negated)}};
        Value known = value_find(values, other);
        if (known)
            return value_power(values, known, (fmpq[]){{-1, 1}}, SIGNS_POSITIVE);
    }
    return value_apply(values, ELEMENTARY_EXP, lower(frame, u), 0, 0);
}

static Value lower_application(Frame *frame, Expr e)
{
    Dag *dag = frame->values->dag;
    Expr u = e->operands[0];
    Elementary function = e->primitive->function;
    if (function == ELEMENTARY_EXP)
        return lower_exponential(frame, u);
    Value argument = lower(frame, u), exponential = VALUE_ZERO;
    int multiple = elementary_exponential(function);
    if (multiple)
        exponential = lower_exponential(frame, multiple == 2 ? expr_add(dag, u, u) : u);
    Defects exempt = e->primitive->pieces ? 0 : exempt_if_within(u, e->primitive->domain);
    return value_apply(frame->values, function, argument, exponential, exempt);
}

/* Writes a branch that is taken where `test` >= 0 in terms of max(test, 0), with the signs that it
 * has there. Then sqrt(x) is defined in the branch x > 0, whatever the box. */
static Expr in_terms_of_test(Frame *frame, Expr branch, Expr test, Signs signs)
{
    Values *values = frame->values;
    Dag *dag = values->dag;
    Role role = expr_has(test, HAS_RANDOM) ? ROLE_RANDOM : ROLE_SYMBOL;
    Expr clamped = expr_variable(dag, role, test->id, "test of a branch", signs);
    frame_bind(frame, clamped, value_of(values, OP_MAX, lower(frame, test), VALUE_ZERO));

    LOCAL_FMPQ(content);
    Expr part = expr_primitive_part(dag, content, test, false);
    Expr clamped_part = expr_div(dag, clamped, expr_rational(dag, content));
    Expr from[] = {test, part, expr_neg(dag, part)};
    Expr to[] = {clamped, clamped_part, expr_neg(dag, clamped_part)};
    size_t first = test == from[1] || test == from[2];
    return expr_substitute(dag, branch, (ExprList){from + first, 3 - first},
                           (ExprList){to + first, 3 - first});
}

static Value lower_branch(Frame *frame, Expr select, size_t index)
{
    Expr test = select->operands[0], branch = select->operands[1 + index];
    bool takes_zero = branch == select->operands[2];
    if (index == 1 || select->operands[1] == select->operands[3] ||
        !expr_has(branch, HAS_SINGULARITY) || expr_has(select, HAS_EXPECT | HAS_PENDING) ||
        branch->depth > REFINED_DEPTH_LIMIT || frame->refinements++ >= REFINEMENTS_LIMIT)
        return lower(frame, branch);
    Expr oriented = index == 0 ? expr_neg(frame->values->dag, test) : test;
    Expr refined =
        in_terms_of_test(frame, branch, oriented, takes_zero ? SIGNS_NONNEGATIVE : SIGNS_POSITIVE);
    return lower(frame, expr_is_valid(refined) ? refined : branch);
}

static Value lower_select(Frame *frame, Expr e)
{
    Value test = lower(frame, e->operands[0]);
    Value branches[3] = {lower_branch(frame, e, 0), VALUE_ZERO, lower_branch(frame, e, 2)};
    branches[1] = e->operands[2] == e->operands[1]   ? branches[0]
                  : e->operands[2] == e->operands[3] ? branches[2]
                                                     : lower_branch(frame, e, 1);
    return value_select(frame->values, test, branches, 0);
}

static Value lower_norm(Frame *frame, Expr e)
{
    Values *values = frame->values;
    Value sum = VALUE_ZERO;
    for (size_t i = 0; i < e->count; i++)
        sum = value_add(values, sum, value_of(values, OP_SQUARE, lower(frame, e->operands[i]), 0));
    Instruction root = {.operation = OP_POWER,
                        .operands = {sum, value_fraction(values, 1, 2)},
                        .exponent = exponent_of((fmpq[]){{1, 2}})};
    return value_emit(values, root, ~defects_at(ALL_BOXES, REGULARITY_LIPSCHITZ));
}

static Value lower_eigenvalue(Frame *frame, Expr e)
{
    RegisterMatrix *matrix =
        tape_alloc(frame->values->tape, sizeof *matrix + e->count * sizeof(Value));
    matrix->order = e->index;
    for (size_t i = 0; i < e->count; i++)
        matrix->entries[i] = lower(frame, e->operands[i]);
    uint16_t operation = e->kind == EXPR_SPECTRAL ? OP_SPECTRAL : OP_LAMBDA_MAX;
    return value_emit(frame->values, (Instruction){.operation = operation, .matrix = matrix}, 0);
}

static Value lower_anew(Frame *frame, Expr e)
{
    switch (e->kind) {
    case EXPR_VARIABLE:
        return lower_free_variable(frame, e);
    case EXPR_SUM:
        if (e->count == 1 && fmpq_is_zero(e->value) && fmpq_sgn(e->weights) > 0 &&
            has_varying_gamma(e->operands[0]))
            return lower_product(frame, e->operands[0],
                                 lower(frame, expr_rational(frame->values->dag, e->weights)));
        return lower_sum(frame, e);
    case EXPR_PRODUCT:
        return lower_product(frame, e, frame->values->one);
    case EXPR_APPLY:
        return lower_application(frame, e);
    case EXPR_SELECT:
        return lower_select(frame, e);
    case EXPR_MAX: {
        Value first = lower(frame, e->operands[0]);
        return value_of(frame->values, OP_MAX, first, lower(frame, e->operands[1]));
    }
    case EXPR_NORM:
        return lower_norm(frame, e);
    case EXPR_LAMBDA_MAX:
    case EXPR_SPECTRAL:
        return lower_eigenvalue(frame, e);
    case EXPR_EXPECT:
        return lower_expectation(frame, e);
    default:
        return value_number(frame->values, e);
    }
}

Value lower(Frame *frame, Expr e)
{
    frame = home_of(frame, e);
    Value known = GPOINTER_TO_UINT(g_hash_table_lookup(frame->lowered, e));
    if (known)
        return known - 1;
    Value value = lower_anew(frame, e);
    frame_bind(frame, e, value);
    return value;
}
