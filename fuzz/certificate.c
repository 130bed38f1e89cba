/* The input is a certificate. */
#include "certificate/certificate.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    if (names_data_file(bytes, length))
        return 0;
    Deadline deadline = deadline_in(1, NULL);
    Error error = {0};
    g_autoptr(GString) report = g_string_new(NULL);
    Replay replay =
        certificate_check(report, "fuzz.json", (const char *)bytes, length, &deadline, &error);
    require_result_or_error(replay == REPLAY_ACCEPTED, &error);
    return 0;
}
