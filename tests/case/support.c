#include "case/support.h"

#include <string.h>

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
