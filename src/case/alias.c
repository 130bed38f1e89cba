#include "case/alias.h"

#include "case/builtin/builtin.h"
#include "expr/print_symbols.h"

typedef struct {
    Reader *reader;
    const Scope *scope;
} Sight;

/* Functions by their other names, which are compared in lower case. */
static const char *const other_names[][2] = {
    {"ln", "log"},
    {"log_2", "log2"},
    {"log_10", "log10"},
    {"arctan", "atan"},
    {"sgn", "sign"},
    {"fabs", "abs"},
    {"power", "pow"},
    {"maximum", "max"},
    {"minimum", "min"},
    {"clamp", "clip"},
    {"where", "if"},
    {"ifelse", "if"},
    {"expit", "sigmoid"},
    {"swish", "silu"},
    {"pnorm", "normcdf"},
    {"leakyrelu", "leaky_relu"},
    {"log_cosh", "logcosh"},
    {"log_sigmoid", "logsigmoid"},
    {"log_softmax", "logsoftmax"},
    {"tr", "trace"},
    {"λ_min", "lambda_min"},
    {"λ_max", "lambda_max"},
};

static bool has_meaning(Sight sight, const char *name)
{
    return reader_declares(sight.reader, sight.scope, name) || builtin_named(name);
}

/* The built-in function of this name, unless the case hides it; else NULL. */
static const Builtin *function_named(Sight sight, const char *name)
{
    const Builtin *builtin =
        reader_declares(sight.reader, sight.scope, name) ? NULL : builtin_named(name);
    return builtin && builtin->most > 0 ? builtin : NULL;
}

static const Syntax *node_like(Sight sight, const Syntax *typed, SyntaxKind kind, const char *text,
                               const Syntax *const *children, size_t count)
{
    return syntax_new(sight.reader->dag, kind, typed->place, text, children, count);
}

/* `name` if it is declared; or else θ for theta, or theta for θ, if that is; or else NULL. */
static const char *declared_spelling(Sight sight, const char *name)
{
    if (reader_declares(sight.reader, sight.scope, name))
        return name;
    const char *other = greek_letter(name);
    const char *command = g_utf8_strlen(name, -1) == 1 ? latex_symbol(g_utf8_get_char(name)) : NULL;
    if (command && *command == '\\' && greek_letter(command + 1))
        other = command + 1;
    return other && reader_declares(sight.reader, sight.scope, other) ? other : NULL;
}

static const Builtin *by_other_name(const char *name)
{
    if (strcmp(name, "Φ") == 0) /* unlike φ, the density */
        return builtin_named("Phi");
    g_autofree char *lower = g_utf8_strdown(name, -1);
    for (size_t i = 0; i < G_N_ELEMENTS(other_names); i++)
        if (strcmp(lower, other_names[i][0]) == 0)
            return builtin_named(other_names[i][1]);
    return strlen(lower) > 1 ? builtin_named(lower) : NULL;
}

/* Only a function of one scalar is sure to mean the same in a library: np.linalg.norm, for one, is
 * not `norm` of a matrix. JAX's gelu is an approximation by tanh. */
static const Builtin *from_library(const char *name)
{
    static const char *const libraries[] = {"np", "numpy", "math", "scipy", "torch",
                                            "F",  "jnp",   "jax",  "tf",    NULL};
    g_autofree char *library = g_strndup(name, strcspn(name, "."));
    const Builtin *builtin =
        g_strv_contains(libraries, library) ? by_other_name(strrchr(name, '.') + 1) : NULL;
    if (!builtin || (strcmp(library, "jax") == 0 && strcmp(builtin->name, "gelu") == 0))
        return NULL;
    return builtin_is_of_one_scalar(builtin) ? builtin : NULL;
}

/* w_1, w₁ or w_i for w[1] or w[i]. Plain w2 may be a pasted w², and W_12 either W[12] or W[1, 2].
 */
static const Syntax *element_by_subscript(Sight sight, const Syntax *name)
{
    const char *text = name->text, *mark = strrchr(text, '_'),
               *index = mark ? mark + 1 : text + strlen(text);
    while (!mark && index > text && g_ascii_isdigit(index[-1]))
        index--;
    if (!*index || (!mark && strpbrk(place_line(sight.reader->dag, name->place), "0123456789")))
        return name;
    const char *stem = declared_spelling(
        sight, dag_printf(sight.reader->dag, "%.*s", (int)((mark ? mark : index) - text), text));
    const Value *whole = stem ? scope_find(sight.scope, stem) : NULL;
    if (stem && !whole)
        whole = reader_find(sight.reader, sight.scope, stem)->value;
    bool is_number = !index[strspn(index, "0123456789")];
    if (!whole || value_is_scalar(whole) ||
        (is_number ? value_is_matrix(whole) : !reader_declares(sight.reader, sight.scope, index)))
        return name;
    const Syntax *parts[] = {
        node_like(sight, name, SYNTAX_NAME, stem, NULL, 0),
        node_like(sight, name, is_number ? SYNTAX_NUMBER : SYNTAX_NAME, index, NULL, 0),
    };
    return node_like(sight, name, SYNTAX_INDEX, NULL, parts, 2);
}

static bool is_latex_command(Sight sight, const Syntax *name)
{
    g_autofree char *command = g_strconcat("\\", name->text, NULL);
    return strstr(place_line(sight.reader->dag, name->place), command);
}

/* \alpha and \pi show a letter, so a declared α or π comes before the built-in name. */
static const Syntax *resolve_name(Sight sight, const Syntax *syntax)
{
    if (reader_declares(sight.reader, sight.scope, syntax->text))
        return syntax;
    const char *declared = declared_spelling(sight, syntax->text);
    if (builtin_named(syntax->text) && !(declared && is_latex_command(sight, syntax)))
        return syntax;
    if (declared)
        return node_like(sight, syntax, syntax->kind, declared, syntax->children, syntax->count);
    bool is_call = syntax->kind == SYNTAX_CALL, has_prefix = strchr(syntax->text, '.');
    if (!is_call && !has_prefix)
        return element_by_subscript(sight, syntax);
    const Builtin *builtin = has_prefix ? from_library(syntax->text) : by_other_name(syntax->text);
    if (!builtin || is_call != (builtin->most > 0))
        return syntax;
    return node_like(sight, syntax, SYNTAX_NOTATION, builtin->name, syntax->children,
                     syntax->count);
}

/* e^2 is left alone: it is as likely the square of a noise that was never declared. */
static const Syntax *resolve_power(Sight sight, const Syntax *power)
{
    const Syntax *base = power->children[0], *exponent = power->children[1];
    if (syntax_is(exponent, SYNTAX_NAME, "T") && !has_meaning(sight, "T"))
        return node_like(sight, power, SYNTAX_NOTATION, "transpose", &base, 1);
    if (syntax_is(base, SYNTAX_NAME, "e") && !has_meaning(sight, "e") &&
        exponent->kind != SYNTAX_NUMBER)
        return node_like(sight, power, SYNTAX_NOTATION, "exp", &exponent, 1);
    return power;
}

/* \exp{x} and max{a, b}. Other functions might take the items for a vector. */
static const Syntax *resolve_call(Sight sight, const Syntax *call)
{
    call = resolve_name(sight, call);
    const Syntax *set =
        call->count == 1 && call->children[0]->kind == SYNTAX_SET ? call->children[0] : NULL;
    if (!set || (call->kind == SYNTAX_CALL && !function_named(sight, call->text)) ||
        (set->count > 1 && strcmp(call->text, "max") != 0 && strcmp(call->text, "min") != 0))
        return call;
    return node_like(sight, call, call->kind, call->text, set->children, set->count);
}

/* E[x], Var[x] and log[x]; but not grad[1], nor \sqrt[3], which starts a cube root. */
static const Syntax *resolve_index(Sight sight, const Syntax *syntax)
{
    const Syntax *head = syntax->children[0];
    const Builtin *function =
        head->kind == SYNTAX_NAME && syntax->count == 2 ? function_named(sight, head->text) : NULL;
    if (!function || strcmp(head->text, "sqrt") == 0 ||
        !(strcmp(head->text, "E") == 0 || strcmp(head->text, "Var") == 0 ||
          builtin_is_of_one_scalar(function)))
        return syntax;
    return node_like(sight, syntax, SYNTAX_CALL, head->text, syntax->children + 1, 1);
}

const Syntax *alias_resolve(Reader *reader, const Scope *scope, const Syntax *syntax)
{
    Sight sight = {reader, scope};
    switch (syntax->kind) {
    case SYNTAX_NAME:
        return resolve_name(sight, syntax);
    case SYNTAX_CALL:
        return resolve_call(sight, syntax);
    case SYNTAX_POWER:
        return resolve_power(sight, syntax);
    case SYNTAX_INDEX:
        return resolve_index(sight, syntax);
    default:
        return syntax;
    }
}
