/* Values that must be settled while the case is read: constants, integers and arguments of laws. */
#include "case/evaluate.h"

#include "case/limits.h"
#include "enclose/enclose.h"
#include "expr/transform.h"
#include "law/distribution.h"

enum { OUTCOME_BUDGET = 4096 };

/* The last finite law on which `e` depends, or NULL. */
static const Law *last_finite_law(Dag *dag, Laws laws, Expr e)
{
    const Law *last = NULL;
    ExprList variables = expr_free_variables(dag, (ExprList){&e, 1});
    for (size_t i = 0; i < variables.count; i++) {
        const Law *law = laws_find(laws, variables.items[i], NULL);
        if (law && law->kind == LAW_FINITE)
            last = law;
    }
    return last;
}

/* Goes through the outcomes of finite laws, since a range does not see how variables are tied. */
static Signs signs_over_outcomes(Dag *dag, Laws laws, Expr e, int *budget)
{
    if (!expr_is_valid(e))
        return SIGNS_ANY;
    if (e->signs == SIGNS_NEGATIVE || e->signs == SIGNS_ZERO || e->signs == SIGNS_POSITIVE)
        return e->signs;
    const Law *law = last_finite_law(dag, laws, e);
    if (!law || (*budget -= (int)law->probabilities.count) < 0)
        return e->signs & enclose_signs(dag, laws, e);
    Signs signs = SIGNS_NONE;
    size_t width = law->variables.count;
    for (size_t i = 0; i < law->probabilities.count; i++) {
        ExprList outcome = {law->outcomes.items + i * width, width};
        signs |= signs_over_outcomes(dag, laws, expr_substitute(dag, e, law->variables, outcome),
                                     budget);
    }
    return signs;
}

/* A variable with a density is almost surely not 0. */
static Signs signs_off_null_sets(Dag *dag, Laws laws, Expr e)
{
    ExprList variables = expr_free_variables(dag, (ExprList){&e, 1});
    g_autofree Expr *symbols = g_new(Expr, variables.count + 1);
    for (size_t i = 0; i < variables.count; i++) {
        Expr variable = variables.items[i];
        const Law *law = laws_find(laws, variable, NULL);
        symbols[i] = law && law_has_density(law)
                         ? expr_variable(dag, ROLE_SYMBOL, i, "nonzero draw",
                                         variable->signs & SIGNS_NONZERO)
                         : variable;
    }
    Expr pattern = expr_substitute(dag, e, variables, (ExprList){symbols, variables.count});
    return expr_is_valid(pattern) ? pattern->signs : SIGNS_ANY;
}

Signs reader_signs(Reader *reader, Expr e)
{
    int budget = OUTCOME_BUDGET;
    Laws laws = reader_laws(reader);
    Signs signs = signs_over_outcomes(reader->dag, laws, e, &budget);
    return signs & SIGNS_ZERO && expr_has(e, HAS_RANDOM)
               ? signs & signs_off_null_sets(reader->dag, laws, e)
               : signs;
}

static bool fail_dependence(Reader *reader, Place place, const char *what, Expr variable)
{
    static const char *const roles[] = {
        [ROLE_PARAMETER] = "the parameter ",
        [ROLE_RANDOM] = "the random variable ",
        [ROLE_GRADIENT] = "the gradient ",
        [ROLE_SYMBOL] = "",
    };
    return fail_at(reader->error, place, "%s cannot depend on %s%s", what, roles[variable->role],
                   variable->name);
}

bool value_holds_only(Reader *reader, const Value *value, ExprTraits allowed, Expr symbol,
                      Place place, const char *what)
{
    static const ExprTraits needed[] = {
        [ROLE_PARAMETER] = HAS_PARAMETER,
        [ROLE_RANDOM] = HAS_RANDOM,
        [ROLE_GRADIENT] = HAS_SYMBOL, /* g is allowed only where everything is */
        [ROLE_SYMBOL] = HAS_SYMBOL,
    };
    g_autoptr(GPtrArray) roots = g_ptr_array_new();
    ExprTraits traits = 0;
    for (size_t i = 0; i < value_count(value); i++) {
        Scalar item = value->items[i];
        g_ptr_array_add(roots, (void *)item.value);
        bool repeated = i > 0 && item.domain.items == value->items[i - 1].domain.items;
        for (size_t j = 0; !repeated && j < item.domain.count; j++)
            g_ptr_array_add(roots, (void *)item.domain.items[j].value);
    }
    for (guint i = 0; i < roots->len; i++)
        traits |= ((Expr)roots->pdata[i])->traits;
    if (!(traits & (HAS_VARIABLE | HAS_EXPECT | HAS_PENDING)))
        return true;

    g_autoptr(GPtrArray) nodes = expr_nodes((ExprList){(Expr *)roots->pdata, roots->len}, NULL);
    for (guint i = 0; i < nodes->len; i++) {
        Expr node = nodes->pdata[i];
        if (node->kind == EXPR_VARIABLE && node != symbol && !(allowed & needed[node->role]) &&
            (traits & needed[node->role] || node->role == ROLE_GRADIENT))
            return fail_dependence(reader, place, what, node);
    }
    if (traits & ~allowed & (HAS_EXPECT | HAS_PENDING))
        return fail_at(reader->error, place, "%s cannot hold an expectation or a derivative", what);
    return true;
}

static bool is_defined(Reader *reader, Scalar scalar, Place place, const char *what)
{
    for (size_t i = 0; i < scalar.domain.count; i++) {
        Requirement requirement = scalar.domain.items[i];
        Signs signs = reader_signs(reader, requirement.value);
        if (!signs_within(signs, requirement.signs))
            return fail_at(reader->error, place, "%s %s: %s", what,
                           signs & requirement.signs ? "may be undefined" : "is undefined",
                           requirement.reason);
    }
    return expr_is_valid(scalar.value) || fail_at(reader->error, place, "%s is undefined", what);
}

const Value *evaluate_settled(Reader *reader, const Scope *scope, const Syntax *syntax,
                              ExprTraits allowed, const char *what)
{
    const Value *value = evaluate(reader, scope, syntax);
    if (!value || !value_holds_only(reader, value, allowed, NULL, syntax->place, what))
        return NULL;
    Site site = reader_site(reader, syntax->place);
    Value *settled = value_new(&site, value->rows, value->columns);
    for (size_t i = 0; settled && i < value_count(value); i++) {
        if (!is_defined(reader, value->items[i], syntax->place, what))
            return NULL;
        settled->items[i].value = value->items[i].value;
    }
    return settled;
}

bool evaluate_integer(Reader *reader, const Scope *scope, slong *integer, const Syntax *syntax,
                      const char *what)
{
    const Value *value = evaluate_settled(reader, scope, syntax, 0, what);
    if (!value)
        return false;
    Expr e = value->items[0].value;
    if (!value_is_scalar(value) || !expr_is_integer(e))
        return fail_at(reader->error, syntax->place, "%s must be an integer, and %s is not", what,
                       place_brief(reader->dag, syntax->place));
    const fmpz *numerator = fmpq_numref(e->value);
    if (fmpz_cmp_si(numerator, CASE_INTEGER_LIMIT) > 0 ||
        fmpz_cmp_si(numerator, -CASE_INTEGER_LIMIT) < 0)
        return fail_at(reader->error, syntax->place, "%s is past the limit of %d", what,
                       CASE_INTEGER_LIMIT);
    *integer = fmpz_get_si(numerator);
    return true;
}

bool evaluate_range(Reader *reader, const Scope *scope, slong ends[2], const Syntax *range)
{
    if (range->kind != SYNTAX_RANGE)
        return fail_at(reader->error, range->place, "expected a range such as 1..4, not '%s'",
                       place_brief(reader->dag, range->place));
    return evaluate_integer(reader, scope, ends, range->children[0], "the end of a range") &&
           evaluate_integer(reader, scope, ends + 1, range->children[1], "the end of a range");
}
