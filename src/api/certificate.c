/* Writing and replaying certificates. */
#include "certificate/certificate.h"

#include "api/handle.h"

void verify_keep_proofs(Verify *verify, bool keep) { verify->keep_proofs = keep; }

const char *verify_certificate(Verify *verify)
{
    DEFAULT_FLOATING_POINT;
    const Result *result = verify->findings.result;
    if (!verify->has_proofs)
        return NULL;
    return handle_keep(verify,
                       certificate_write(result->ledger, &verify->overrides, result->extrema,
                                         result->extremum_count, result->tolerance));
}

VerifyStatus verify_run_check(Verify *verify, const char *path)
{
    static const VerifyStatus statuses[] = {
        [REPLAY_ACCEPTED] = VERIFY_OK,
        [REPLAY_REJECTED] = VERIFY_CONTRADICTED,
        [REPLAY_UNREADABLE] = VERIFY_BAD_INPUT,
        [REPLAY_STOPPED] = VERIFY_UNDECIDED,
    };
    DEFAULT_FLOATING_POINT;
    char *copy = g_strdup(path ? path : "");
    handle_forget_results(verify);
    const char *file = handle_keep(verify, copy);
    const Options *options = &verify->options;
    Deadline deadline = deadline_in(
        options_text(options, OPTION_TIME) ? options_number(options, OPTION_TIME) : G_MAXDOUBLE,
        &verify->cancelled);
    g_autoptr(GString) account = g_string_new(NULL);
    Error error = {0};
    Replay replay = certificate_check_file(account, file, &deadline, &error);
    atomic_store(&verify->cancelled, false);

    verify->check = (CertificateCheck){
        .file = file,
        .lines = (const char *const *)g_strsplit(g_strchomp(account->str), "\n", -1),
        .objection = handle_keep(verify, g_strdup(error.message)),
    };
    if (replay != REPLAY_UNREADABLE)
        verify->findings = (Findings){.check = &verify->check, .command = "check"};
    if (error.message)
        handle_fail(verify, &error);
    return statuses[replay];
}
