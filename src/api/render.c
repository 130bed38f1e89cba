/* Reports. A `VerifyReport` is a `Report`. */
#include "api/handle.h"
#include "report/report.h"

const char *verify_format(size_t index)
{
    for (size_t i = 0; formats[i]; i++)
        if (i == index)
            return formats[i]->name;
    return NULL;
}

VerifyReport *verify_report_new(const char *format, unsigned flags)
{
    const Format *found = format ? format_named(format) : NULL;
    if (!found)
        return NULL;
    return (VerifyReport *)report_new(found, flags & VERIFY_REPORT_SEVERAL,
                                      flags & VERIFY_REPORT_TERMINAL);
}

const char *verify_report_add(VerifyReport *report, const Verify *verify)
{
    DEFAULT_FLOATING_POINT;
    return verify->findings.command ? report_add((Report *)report, &verify->findings) : "";
}

const char *verify_report_end(VerifyReport *report) { return report_end((Report *)report); }

void verify_report_free(VerifyReport *report) { report_free((Report *)report); }

const char *verify_render(Verify *verify, const char *format)
{
    Error error = {0};
    VerifyReport *report = verify->findings.command ? verify_report_new(format, 0) : NULL;
    if (!report) {
        if (verify->findings.command)
            error_set(&error, "there is no format '%s'", format ? format : "");
        else
            error_set(&error, "there is no run to report");
        handle_fail(verify, &error);
        return NULL;
    }
    GString *whole = g_string_new(verify_report_add(report, verify));
    g_string_append(whole, verify_report_end(report));
    verify_report_free(report);
    return handle_keep(verify, g_string_free(whole, false));
}
