/* Certificates that releases wrote must replay in every later one. Never rewrite these files: a
 * rule that changes what it accepts takes a new name, or the format a migration. */
#include "certificate/certificate.h"
#include "support/suite.h"

START_TEST(certificates_of_format_1_replay)
{
    g_autoptr(GString) report = g_string_new(NULL);
    Error error = {0};
    Replay outcome = certificate_check_file(report, SOURCE_ROOT "/tests/certificate/format1.proof",
                                            NULL, &error);
    ck_assert_msg(outcome == REPLAY_ACCEPTED, "%s", error.message);
}
END_TEST

TEST_SUITE(stored_certificates) { tcase_add_test(tests, certificates_of_format_1_replay); }
