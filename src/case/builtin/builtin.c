#include "case/builtin/builtin.h"

#include "case/evaluate.h"

const Builtin *const builtin_tables[] = {scalar_builtins,
                                         choice_builtins,
                                         array_builtins,
                                         norm_builtins,
                                         model_builtins,
                                         defined_builtins,
                                         NULL};

static const Builtin *row_named(const Builtin *table, const char *name)
{
    for (const Builtin *row = table; row->name; row++)
        if (*row->name == *name && strcmp(row->name, name) == 0)
            return row;
    return NULL;
}

const Builtin *builtin_named(const char *name)
{
    const Builtin *row = NULL;
    for (const Builtin *const *table = builtin_tables; *table && !row; table++)
        row = row_named(*table, name);
    return row;
}

bool builtin_is_of_one_scalar(const Builtin *builtin)
{
    return row_named(scalar_builtins, builtin->name) ||
           (row_named(defined_builtins, builtin->name) && strstr(builtin->usage, "(x) = "));
}

const Builtin *builtin_find(const Reader *reader, const Scope *scope, const char *name)
{
    const Builtin *builtin = builtin_named(name);
    bool too_early =
        builtin && builtin->kind == BUILTIN_AFTER_LOSS && !reader_sees_loss(reader, scope);
    return too_early ? NULL : builtin;
}

bool call_has_square_matrix(const Call *call)
{
    const Value *matrix = call->arguments[0];
    return matrix->rows == matrix->columns ||
           SITE_FAIL(&call->site, "%s needs a square matrix, not %s", call->syntax->text,
                     value_shape_text(call->site.dag, matrix));
}

const Value *builtin_call(Reader *reader, const Scope *scope, const Builtin *builtin,
                          const Syntax *syntax)
{
    Call call = {builtin, reader, scope, syntax, reader_site(reader, syntax->place), NULL};
    if (syntax->count < builtin->least || syntax->count > builtin->most) {
        if (builtin->most == 0)
            SITE_FAIL(&call.site, "'%s' is not a function", builtin->name);
        else
            SITE_FAIL(&call.site, "%s does not take %zu argument%s", builtin->name, syntax->count,
                      syntax->count == 1 ? "" : "s");
        const char *definition = strstr(builtin->usage, ") = ");
        return suggest(reader->error, "write %.*s",
                       definition ? (int)(definition - builtin->usage) + 1 : INT_MAX,
                       builtin->usage);
    }
    if (builtin->kind == BUILTIN_SPECIAL)
        return builtin->apply(&call);

    g_autofree const Value **arguments = g_new0(const Value *, syntax->count + 1);
    for (size_t i = 0; i < syntax->count; i++) {
        arguments[i] = evaluate(reader, scope, syntax->children[i]);
        if (!arguments[i])
            return NULL;
    }
    call.arguments = arguments;
    return builtin->apply(&call);
}
