/* verify-check: replay alone. It links the trusted library and nothing else, which shows that
 * `verify check` needs no search and no SIMD code. */
#include "certificate/certificate.h"

int main(int count, char **arguments)
{
    if (count != 2) {
        fputs("usage: verify-check CERTIFICATE\n", stderr);
        return 2;
    }
    g_autoptr(GString) report = g_string_new(NULL);
    Error error = {0};
    Replay outcome = certificate_check_file(report, arguments[1], NULL, &error);
    fputs(report->str, stdout);
    g_autofree char *message = error.message ? error_render(&error) : NULL;
    if (message)
        fputs(message, stderr);
    error_clear(&error);
    flint_cleanup();
    return outcome == REPLAY_ACCEPTED ? 0 : outcome == REPLAY_REJECTED ? 1 : 2;
}
