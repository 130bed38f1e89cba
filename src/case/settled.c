#include "case/settled.h"

#include "case/evaluate.h"
#include "case/limits.h"
#include "expr/transform.h"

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

/* The items and their requirements. Neighbours often share one domain. */
static GPtrArray *roots_of(const Value *value)
{
    GPtrArray *roots = g_ptr_array_new();
    for (size_t i = 0; i < value_count(value); i++) {
        Scalar item = value->items[i];
        g_ptr_array_add(roots, (void *)item.value);
        bool repeated = i > 0 && item.domain.items == value->items[i - 1].domain.items;
        for (size_t j = 0; !repeated && j < item.domain.count; j++)
            g_ptr_array_add(roots, (void *)item.domain.items[j].value);
    }
    return roots;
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
    g_autoptr(GPtrArray) roots = roots_of(value);
    ExprTraits traits = 0;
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

const Value *value_settled(Reader *reader, const Value *value, Place place, const char *what)
{
    Site site = reader_site(reader, place);
    Value *settled = value_new(&site, value->rows, value->columns);
    for (size_t i = 0; settled && i < value_count(value); i++) {
        if (!is_defined(reader, value->items[i], place, what))
            return NULL;
        settled->items[i].value = value->items[i].value;
    }
    return settled;
}

static const Value *as_constant(Reader *reader, const Value *value, Place place, const char *what)
{
    return value && value_holds_only(reader, value, 0, NULL, place, what)
               ? value_settled(reader, value, place, what)
               : NULL;
}

const Value *evaluate_constant(Reader *reader, const Syntax *syntax, const char *what)
{
    return syntax ? as_constant(reader, evaluate(reader, NULL, syntax), syntax->place, what) : NULL;
}

bool value_get_integer(Reader *reader, slong *integer, const Value *value, Place place,
                       const char *what)
{
    value = as_constant(reader, value, place, what);
    if (!value)
        return false;
    if (!value_is_scalar(value) || !expr_is_integer(value->items[0].value))
        return fail_at(reader->error, place, "%s must be an integer, and %s is not", what,
                       place_brief(reader->dag, place));
    return expr_get_integer(integer, value->items[0].value, -CASE_INTEGER_LIMIT,
                            CASE_INTEGER_LIMIT) ||
           fail_at(reader->error, place, "%s is past the limit of %d", what, CASE_INTEGER_LIMIT);
}

bool evaluate_integer(Reader *reader, const Scope *scope, slong *integer, const Syntax *syntax,
                      const char *what)
{
    return value_get_integer(reader, integer, evaluate(reader, scope, syntax), syntax->place, what);
}

bool evaluate_size(Reader *reader, const Scope *scope, size_t *size, const Syntax *syntax)
{
    slong integer = 0;
    if (!evaluate_integer(reader, scope, &integer, syntax, "a size"))
        return false;
    *size = (size_t)integer;
    return integer > 0 ||
           fail_at(reader->error, syntax->place, "a size must be at least 1, not %ld", integer);
}

bool evaluate_range(Reader *reader, const Scope *scope, slong ends[2], const Syntax *range)
{
    if (range->kind != SYNTAX_RANGE)
        return fail_at(reader->error, range->place, "expected a range such as 1..4, not '%s'",
                       place_brief(reader->dag, range->place));
    return evaluate_integer(reader, scope, ends, range->children[0], "the end of a range") &&
           evaluate_integer(reader, scope, ends + 1, range->children[1], "the end of a range");
}
