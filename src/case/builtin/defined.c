/* Functions that the case language can define. The usage of each row is its definition. */
#include "case/builtin/builtin.h"

#include "case/evaluate.h"
#include "case/statement.h"

enum { MOST_ARGUMENTS = 2 };

/* Parsed on its first use in a case. */
static const Binding *definition_of(Reader *reader, const Builtin *builtin)
{
    Binding *definition = g_hash_table_lookup(reader->definitions, builtin->name);
    if (definition)
        return definition;
    Parser parser;
    bool is_read = parser_for_text(reader, &parser, builtin->name, builtin->usage);
    g_assert(is_read);
    definition = DAG_NEW(reader->dag, Binding, 1);
    definition->head = parse_operand(&parser);
    parser_accept(&parser, TOKEN_ASSIGN);
    definition->body = parse_to_end(&parser);
    g_hash_table_insert(reader->definitions, (void *)builtin->name, definition);
    return definition;
}

/* An argument that has a default may be given by its name. */
static const Value *argument(const Call *call, const Syntax *formal, size_t index)
{
    if (index >= call->syntax->count)
        return evaluate(call->reader, NULL, formal->children[0]);
    const Syntax *given = call->syntax->children[index];
    return evaluate(call->reader, call->scope,
                    syntax_is(given, SYNTAX_OPTION, formal->text) ? given->children[0] : given);
}

/* The definition sees none of the case's names. An error in it is reported at the call. */
static const Value *defined(const Call *call)
{
    const Binding *definition = definition_of(call->reader, call->builtin);
    size_t count = definition->head->count;
    Scope locals[MOST_ARGUMENTS + 1] = {{.visible = 0}};
    for (size_t i = 0; i < count; i++) {
        const Syntax *formal = definition->head->children[i];
        locals[i + 1] = (Scope){formal->text, argument(call, formal, i), &locals[i], 0};
        if (!locals[i + 1].value)
            return NULL;
    }
    const Value *value = evaluate(call->reader, &locals[count], definition->body);
    if (value)
        return value;
    g_autofree char *message = g_strdup(call->site.error->message);
    error_clear(call->site.error);
    SITE_FAIL(&call->site, "in %s: %s", call->builtin->name, message);
    return suggest(call->site.error, "it is %s", call->builtin->usage);
}

// clang-format off
#define DEFINED(name, least, most, rest) {#name, least, most, #name rest, defined, BUILTIN_SPECIAL}
// clang-format on

const Builtin defined_builtins[] = {
    DEFINED(square, 1, 1, "(x) = x.^2"),
    DEFINED(pow, 2, 2, "(x, p) = x.^p"),
    DEFINED(log2, 1, 1, "(x) = log(x)/log(2)"),
    DEFINED(log10, 1, 1, "(x) = log(x)/log(10)"),
    DEFINED(expm1, 1, 1, "(x) = exp(x) - 1"),
    DEFINED(tan, 1, 1, "(x) = sin(x)./cos(x)"),
    DEFINED(logit, 1, 1, "(x) = log(x) - log(1 - x)"),
    DEFINED(logsigmoid, 1, 1, "(x) = -softplus(-x)"),
    DEFINED(logcosh, 1, 1, "(x) = log(cosh(x))"),
    DEFINED(logaddexp, 2, 2, "(a, b) = log(exp(a) + exp(b))"),
    DEFINED(huber, 1, 2, "(r, delta = 1) = if(abs(r) <= delta, r.^2/2, delta.*(abs(r) - delta/2))"),
    DEFINED(erfc, 1, 1, "(x) = 1 - erf(x)"),
    DEFINED(normcdf, 1, 1, "(x) = (1 + erf(x/sqrt(2)))/2"),
    DEFINED(Phi, 1, 1, "(x) = normcdf(x)"),
    DEFINED(normpdf, 1, 1, "(x) = exp(-x.^2/2)/sqrt(2*pi)"),
    DEFINED(gelu, 1, 1, "(x) = x.*normcdf(x)"),
    DEFINED(silu, 1, 1, "(x) = x.*sigmoid(x)"),
    DEFINED(mish, 1, 1, "(x) = x.*tanh(softplus(x))"),
    DEFINED(softsign, 1, 1, "(x) = x./(1 + abs(x))"),
    DEFINED(elu, 1, 2, "(x, alpha = 1) = if(x > 0, x, alpha.*(exp(x) - 1))"),
    DEFINED(leaky_relu, 1, 2, "(x, slope = 1/100) = slope.*x + (1 - slope).*relu(x)"),
    DEFINED(logsoftmax, 1, 1, "(z) = z - logsumexp(z)"),
    DEFINED(outer, 2, 2, "(a, b) = a*transpose(b)"),
    DEFINED(eye, 1, 1, "(n) = diag(ones(n))"),
    {0},
};
