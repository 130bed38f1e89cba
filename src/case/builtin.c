#include "case/builtin.h"

#include "case/evaluate.h"

const Builtin *const builtin_tables[] = {scalar_builtins, array_builtins, model_builtins, NULL};

const Builtin *builtin_named(const char *name)
{
    for (const Builtin *const *table = builtin_tables; *table; table++)
        for (const Builtin *row = *table; row->name; row++)
            if (strcmp(row->name, name) == 0)
                return row;
    return NULL;
}

const Builtin *builtin_find(const Reader *reader, const Scope *scope, const char *name)
{
    const Builtin *builtin = builtin_named(name);
    bool too_early =
        builtin && builtin->kind == BUILTIN_AFTER_LOSS && !reader_sees_loss(reader, scope);
    return too_early ? NULL : builtin;
}

const Value *builtin_call(Reader *reader, const Scope *scope, const Builtin *builtin,
                          const Syntax *syntax)
{
    Call call = {reader, scope, syntax, reader_site(reader, syntax->place), NULL};
    if (syntax->count < builtin->least || syntax->count > builtin->most) {
        if (builtin->most == 0)
            SITE_FAIL(&call.site, "'%s' is not a function", builtin->name);
        else
            SITE_FAIL(&call.site, "%s does not take %zu argument%s", builtin->name, syntax->count,
                      syntax->count == 1 ? "" : "s");
        return suggest(reader->error, "write %s", builtin->usage);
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
