#include "case/evaluate.h"

#include "case/alias.h"
#include "case/arithmetic.h"
#include "case/builtin/builtin.h"
#include "case/limits.h"
#include "case/numeral.h"

const Value unknown_value = {0};

static const Value *number(const Site *site, const Syntax *syntax)
{
    LOCAL_FMPZ(mantissa);
    LOCAL_FMPQ(value);
    slong exponent = 0;
    NumeralStatus status = numeral_read(mantissa, &exponent, syntax->text, strlen(syntax->text),
                                        '.', CASE_DIGITS_LIMIT);
    if (status == NUMERAL_MALFORMED)
        return SITE_FAIL(site, "'%s' is not a number", place_brief(site->dag, site->place));
    if (status == NUMERAL_TOO_LARGE)
        return SITE_FAIL(site,
                         "this number is past the limit of %d for digits and for the exponent",
                         CASE_DIGITS_LIMIT);
    numeral_to_fmpq(value, mantissa, exponent);
    if (!site_spend(site, (size_t)FLINT_ABS(exponent) / 100))
        return NULL;
    return value_of_expr(site, expr_rational(site->dag, value));
}

static const Value *name(Reader *reader, const Scope *scope, const Syntax *syntax)
{
    const Value *local = scope_find(scope, syntax->text);
    if (local)
        return local;
    const Binding *binding = reader_find(reader, scope, syntax->text);
    if (binding && binding->value) {
        reader->used_infimum |= binding->uses_infimum;
        return binding->value;
    }
    const Builtin *builtin = binding ? NULL : builtin_find(reader, scope, syntax->text);
    if (builtin && builtin->most == 0)
        return builtin_call(reader, scope, builtin, syntax);
    if (!binding && !builtin)
        return fail_unknown_name(reader, scope, syntax);
    fail_at(reader->error, syntax->place, "'%s' is a function, and has no arguments here",
            syntax->text);
    return suggest(reader->error, "write %s(...); a power of it is %s(...)^2", syntax->text,
                   syntax->text);
}

/* An argument carries its domain, so it need be defined only where the body uses it. */
static const Value *call_defined(Reader *reader, const Scope *scope, const Syntax *call,
                                 const Binding *function)
{
    size_t count = function->head->count;
    if (call->count != count) {
        fail_at(reader->error, call->place, "%s takes %zu argument%s, not %zu", call->text, count,
                count == 1 ? "" : "s", call->count);
        return suggest(reader->error, "write %s", place_brief(reader->dag, function->head->place));
    }
    g_autofree Scope *locals = g_new0(Scope, count + 1);
    locals[0].visible = function->order;
    for (size_t i = 0; i < count; i++) {
        const Value *argument = evaluate(reader, scope, call->children[i]);
        if (!argument)
            return NULL;
        locals[i + 1] = (Scope){function->head->children[i]->text, argument, &locals[i], 0};
    }
    return evaluate(reader, &locals[count], function->body);
}

static const Value *call(Reader *reader, const Scope *scope, const Syntax *syntax)
{
    bool is_local = scope_find(scope, syntax->text);
    const Binding *binding = is_local ? NULL : reader_find(reader, scope, syntax->text);
    if (binding && binding->body)
        return call_defined(reader, scope, syntax, binding);
    if (is_local || binding) {
        fail_at(reader->error, syntax->place, "'%s' is not a function", syntax->text);
        return suggest(reader->error, "a product is %s*(...), and an element %s[...]", syntax->text,
                       syntax->text);
    }
    const Builtin *builtin = builtin_find(reader, scope, syntax->text);
    return builtin ? builtin_call(reader, scope, builtin, syntax)
                   : fail_unknown_name(reader, scope, syntax);
}

/* Vectors alone are the rows of a matrix; with a scalar among them, they are joined end to end. */
static const Value *list(const Site *site, const Value *const *items, size_t count)
{
    size_t total = 0, shortest = SIZE_MAX;
    for (size_t i = 0; i < count; i++) {
        if (value_is_matrix(items[i]))
            return SITE_FAIL(site, "a list holds scalars or vectors, not %s",
                             value_shape_text(site->dag, items[i]));
        total += items[i]->rows;
        shortest = MIN(shortest, items[i]->rows);
    }
    if (shortest > 1 && total != shortest * count)
        return SITE_FAIL(site, "the rows of this matrix differ in length");
    Value *result = value_new(site, total / shortest, shortest);
    for (size_t i = 0, used = 0; result && i < count; used += items[i++]->rows)
        memcpy(result->items + used, items[i]->items, items[i]->rows * sizeof(Scalar));
    return result;
}

static const Value *sum(const Site *site, const Syntax *syntax, const Value *const *terms)
{
    g_autofree bool *negated = g_new(bool, syntax->count);
    for (size_t i = 0; i < syntax->count; i++)
        negated[i] = syntax->children[i]->joint == TOKEN_MINUS;
    return value_sum(site, terms, negated, syntax->count);
}

static const Value *product(Site site, const Syntax *syntax, const Value *const *factors)
{
    const Value *result = factors[0];
    for (size_t i = 1; result && i < syntax->count; i++) {
        const Syntax *factor = syntax->children[i];
        site.place.end = i + 1 < syntax->count ? factor->place.end : syntax->place.end;
        if (!site_spend(&site, result->items[0].value->count))
            return NULL;
        result = value_product(&site, factor->joint, result, factors[i], factor->place);
    }
    return result;
}

static const Value *power(const Site *site, const Syntax *syntax, const Value *const *operands)
{
    const Value *base = operands[0];
    if (MIN(base->rows, base->columns) > 1 && syntax->children[1]->joint != TOKEN_EACH_POWER) {
        SITE_FAIL(site, "a power of a matrix is ambiguous");
        return suggest(site->error, "write A*A for the matrix product, or A.^2 by elements");
    }
    return value_raised(site, base, operands[1], syntax->children[0]->place);
}

static const Value *operation(Reader *reader, const Scope *scope, const Site *site,
                              const Syntax *syntax)
{
    if (syntax->count == 0)
        return SITE_FAIL(site, "a vector needs at least one element");
    g_autofree const Value **operands = g_new0(const Value *, syntax->count);
    for (size_t i = 0; i < syntax->count; i++) {
        operands[i] = evaluate(reader, scope, syntax->children[i]);
        if (!operands[i])
            return NULL;
    }
    switch (syntax->kind) {
    case SYNTAX_LIST:
        return list(site, operands, syntax->count);
    case SYNTAX_SUM:
        return sum(site, syntax, operands);
    case SYNTAX_PRODUCT:
        return product(*site, syntax, operands);
    case SYNTAX_POWER:
        return power(site, syntax, operands);
    default:
        return value_sum(site, operands, (bool[]){true}, 1);
    }
}

/* For the kinds of syntax that have no value of their own. */
static const char *const misplaced[SYNTAX_KIND_COUNT] = {
    [SYNTAX_STRING] = "text in quotes belongs in csv(...) or libsvm(...)",
    [SYNTAX_TUPLE] = "a vector has square brackets, [a, b], and a decimal has a point, 0.5",
    [SYNTAX_SET] = "group with round brackets; a finite law is 'finite {...}'",
    [SYNTAX_PAIR] = "a range is written 1..n",
    [SYNTAX_OPTION] = "arguments have no names, and equality is ==",
    [SYNTAX_IN] = "write sum(i in 1..n, EXPR)",
    [SYNTAX_EXCEPT] = "'except' belongs in csv(...)",
    [SYNTAX_RANGE] = "write sum(i in 1..n, EXPR), or w[1..n]",
    [SYNTAX_COMPARISON] = "an indicator is if(a <= b, 1, 0), or indicator(a <= b)",
    [SYNTAX_AND] = "'and' belongs in the test of an if",
    [SYNTAX_OR] = "'or' belongs in the test of an if",
};

static const Value *dispatch(Reader *reader, const Scope *scope, const Site *site,
                             const Syntax *syntax)
{
    if (misplaced[syntax->kind]) {
        SITE_FAIL(site, "'%s' has no value here", place_brief(site->dag, site->place));
        return suggest(site->error, "%s", misplaced[syntax->kind]);
    }
    switch (syntax->kind) {
    case SYNTAX_NUMBER:
        return number(site, syntax);
    case SYNTAX_NAME:
        return name(reader, scope, syntax);
    case SYNTAX_CALL:
        return call(reader, scope, syntax);
    case SYNTAX_NOTATION:
        return builtin_call(reader, scope, builtin_named(syntax->text), syntax);
    case SYNTAX_INDEX:
        return evaluate_element(reader, scope, syntax);
    default:
        return operation(reader, scope, site, syntax);
    }
}

static bool has_failed(const Value *value)
{
    for (size_t i = 0; i < value_count(value); i++)
        if (value->items[i].value->kind == EXPR_FAILED)
            return true;
    return false;
}

const Value *evaluate(Reader *reader, const Scope *scope, const Syntax *syntax)
{
    Site site = reader_site(reader, syntax->place);
    if (reader->depth >= CASE_CALL_DEPTH_LIMIT)
        return SITE_FAIL(&site, "calls of functions are past the nesting limit of %d levels",
                         CASE_CALL_DEPTH_LIMIT);
    reader->depth++;
    syntax = alias_resolve(reader, scope, syntax);
    const Value *value = site_spend(&site, 1) ? dispatch(reader, scope, &site, syntax) : NULL;
    reader->depth--;
    if (!value || syntax->kind == SYNTAX_NAME || !has_failed(value))
        return value;
    if (!site_spend(&site, 0))
        return NULL;
    return SITE_FAIL(&site,
                     "%s is past a size limit: exponents up to %d, numbers up to %d bits, "
                     "%d levels of nesting, %d MB in all",
                     place_brief(site.dag, site.place), EXPR_EXPONENT_LIMIT, EXPR_BITS_LIMIT,
                     EXPR_DEPTH_LIMIT, DAG_MEGABYTES_LIMIT);
}

const Value *evaluate_scalar(Reader *reader, const Scope *scope, const Syntax *syntax,
                             const char *what)
{
    const Value *value = evaluate(reader, scope, syntax);
    if (!value || value_is_scalar(value))
        return value;
    fail_at(reader->error, syntax->place, "%s must be a scalar, not %s", what,
            value_shape_text(reader->dag, value));
    return suggest(reader->error, "reduce it with sum(...), dot(a, b) or norm(...)");
}

bool check_function_body(Reader *reader, const Scope *scope, const Syntax *body)
{
    body = alias_resolve(reader, scope, body);
    if ((body->kind == SYNTAX_NAME || body->kind == SYNTAX_CALL) &&
        !reader_declares(reader, scope, body->text) && !builtin_find(reader, scope, body->text))
        return fail_unknown_name(reader, scope, body);

    Scope with_index = {NULL, &unknown_value, scope, 0};
    if (body->count > 0 && body->children[0]->kind == SYNTAX_IN &&
        body->children[0]->children[0]->kind == SYNTAX_NAME) {
        with_index.name = body->children[0]->children[0]->text;
        scope = &with_index;
    }
    for (size_t i = 0; i < body->count; i++)
        if (!check_function_body(reader, scope, body->children[i]))
            return false;
    return true;
}
