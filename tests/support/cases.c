#include "support/cases.h"

#include "support/suite.h"

#include <glib/gstdio.h>
#include <string.h>

const Model *test_model(const char *text)
{
    Error error = {0};
    Model *model =
        model_parse(SOURCE_ROOT "/cases/test.case", text, strlen(text), &(Overrides){0}, &error);
    ck_assert_msg(model != NULL, "%s", model ? "" : error_render(&error));
    suite_free_later(model, (GDestroyNotify)model_free);
    return model;
}

Expr test_expr(const Model *model, const char *text)
{
    Error error = {0};
    Expr e = model_parse_expression(model, "test", text, &error);
    ck_assert_msg(e != NULL, "%s", e ? "" : error_render(&error));
    return e;
}

Ledger *test_ledger(const Model *model) { return ledger_new(derived_new(model), NULL); }

const Result *test_decide(const Model *model, const char *only)
{
    g_auto(GStrv) names = only ? g_strsplit(only, ",", -1) : NULL;
    Request request = {.effort = {.tolerance = 1e-6, .threads = 1, .keep_proofs = true},
                       .only = (const char *const *)names};
    Error error = {0};
    const Result *result = decide(model, &request, &error);
    ck_assert_msg(result != NULL, "%s", result ? "" : error_render(&error));
    return result;
}

const Conclusion *test_conclusion(const char *text, const char *name)
{
    const Model *model = test_model(text);
    return ledger_conclusion(test_decide(model, name)->ledger, model_statement(model, name));
}

static void remove_file(void *path)
{
    g_remove(path);
    g_free(path);
}

const char *test_file(const char *contents)
{
    char *path = NULL;
    g_close(g_file_open_tmp("verify-XXXXXX", &path, NULL), NULL);
    ck_assert(g_file_set_contents(path, contents, -1, NULL));
    suite_free_later(path, remove_file);
    return path;
}

void assert_refused(const char *text, const Overrides *overrides, const char *expected)
{
    Error error = {0};
    g_autoptr(Model) model = model_parse("m.case", text, strlen(text), overrides, &error);
    ck_assert_msg(model == NULL, "accepted: %.200s", text);
    g_autofree char *rendered = error_render(&error);
    ck_assert_msg(strstr(rendered, expected) != NULL, "no '%s' in: %.600s", expected, rendered);
    error_clear(&error);
}

const char *test_printf(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    suite_free_later(text, g_free);
    return text;
}
