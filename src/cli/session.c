#include "cli/session.h"

#include "cli/format.h"
#include "cli/interrupt.h"
#include "cli/output.h"
#include "cli/progress.h"

#include <string.h>
#include <unistd.h>

typedef struct {
    Verify *verify;
    const Arguments *arguments;
    VerifyReport *report;
    char *const *alphas;               /* or NULL */
    GString *collected, *certificates; /* for the files, which are replaced at the end */
    Progress progress;
    VerifyStatus status;
    bool failed_to_write;
    bool would_overwrite; /* a data file */
} Session;

static void note_status(Session *session, VerifyStatus status)
{
    static const int severity[] = {
        [VERIFY_OK] = 0, [VERIFY_UNDECIDED] = 1, [VERIFY_CONTRADICTED] = 2, [VERIFY_BAD_INPUT] = 3};
    if (severity[status] > severity[session->status])
        session->status = status;
}

static void emit(Session *session, const char *piece)
{
    if (session->arguments->flags[FLAG_OUTPUT])
        g_string_append(session->collected, piece);
    else if (!session->failed_to_write)
        session->failed_to_write = !write_standard_output(piece);
}

static VerifyStatus run_command(Verify *verify, const Arguments *arguments)
{
    switch (arguments->command) {
    case COMMAND_TABLE:
        return verify_run_table(verify);
    case COMMAND_EVAL:
        return verify_run_box(verify, arguments->flags[FLAG_BOX]);
    case COMMAND_WITNESS:
        return verify_run_witness(verify, arguments->operands[1], arguments->flags[FLAG_CONSTANTS]);
    default:
        return verify_run(verify);
    }
}

/* False on bad input. */
static bool record(Session *session, VerifyStatus status)
{
    Verify *verify = session->verify;
    progress_end(&session->progress);
    note_status(session, status);
    if (status != VERIFY_BAD_INPUT) {
        emit(session, verify_report_add(session->report, verify));
        const char *certificate = verify_certificate(verify);
        g_string_append(session->certificates, certificate ? certificate : "");
    }
    if (verify_error(verify))
        complain_for(verify);
    return status != VERIFY_BAD_INPUT;
}

/* Whether neither file that is to be written is one of these inputs, and both look writable. */
static bool check_targets(const Arguments *arguments, const char *const *inputs, int count)
{
    const char *output = arguments->flags[FLAG_OUTPUT],
               *certificate = arguments->flags[FLAG_CERTIFICATE];
    return (!output || check_target(output, inputs, count)) &&
           (!certificate || check_target(certificate, inputs, count));
}

static bool spares_data(const Session *session)
{
    const char *path;
    for (size_t i = 0; (path = verify_data_file(session->verify, i)); i++)
        if (!check_targets(session->arguments, &path, 1))
            return false;
    return true;
}

/* One report for each alpha. The file is read once, as it may be a pipe. */
static void run_operand(Session *session, const char *operand)
{
    Verify *verify = session->verify;
    const char *path = g_str_equal(operand, "-") ? "/dev/stdin" : operand;
    if (session->arguments->command == COMMAND_CHECK) {
        record(session, verify_run_check(verify, path));
        return;
    }
    char *const *alphas = session->alphas;
    for (size_t i = 0; i == 0 || (alphas && alphas[i] && !was_interrupted()); i++) {
        progress_start(&session->progress, path);
        bool ready = verify_set(verify, "alpha", alphas ? alphas[i] : NULL) &&
                     (i > 0 || verify_load_file(verify, path));
        session->would_overwrite = ready && !spares_data(session);
        if (session->would_overwrite ||
            !record(session, ready ? run_command(verify, session->arguments) : VERIFY_BAD_INPUT))
            return;
    }
}

static bool wants_colour(void)
{
    const char *no_colour = g_getenv("NO_COLOR");
    return isatty(STDOUT_FILENO) && !(no_colour && *no_colour) &&
           g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

static VerifyReport *open_report(const Arguments *arguments)
{
    const char *output = arguments->flags[FLAG_OUTPUT];
    if (!check_targets(arguments, (const char *const *)arguments->operands,
                       arguments_input_count(arguments)))
        return NULL;
    bool several = arguments_input_count(arguments) > 1 ||
                   (arguments->alphas && strchr(arguments->alphas, ','));
    const char *format = choose_format(arguments->flags[FLAG_FORMAT], output);
    unsigned report_flags = (several ? VERIFY_REPORT_SEVERAL : 0) |
                            (!output && wants_colour() ? VERIFY_REPORT_TERMINAL : 0);
    return format ? verify_report_new(format, report_flags) : NULL;
}

/* An old file is kept if there is nothing to replace it by. */
static void save(Session *session, const char *path, const GString *text)
{
    if (path && text->len > 0 && !replace_file(path, text->str))
        session->failed_to_write = true;
}

static bool has_failed(const Session *session)
{
    return session->failed_to_write || session->would_overwrite;
}

VerifyStatus session_run(Verify *verify, const Arguments *arguments)
{
    g_auto(GStrv) alphas = arguments->alphas ? g_strsplit(arguments->alphas, ",", -1) : NULL;
    g_autoptr(GString) collected = g_string_new(NULL);
    g_autoptr(GString) certificates = g_string_new(NULL);
    Session session = {
        .verify = verify,
        .arguments = arguments,
        .alphas = alphas,
        .report = open_report(arguments),
        .collected = collected,
        .certificates = certificates,
    };
    if (!session.report)
        return VERIFY_BAD_INPUT;
    verify_keep_proofs(verify, arguments->flags[FLAG_CERTIFICATE]);
    if (!arguments->flags[FLAG_QUIET])
        verify_on_progress(verify, progress_show, &session.progress);

    catch_interrupts(verify);
    for (int i = 0;
         i < arguments_input_count(arguments) && !was_interrupted() && !has_failed(&session); i++)
        run_operand(&session, arguments->operands[i]);
    catch_interrupts(NULL);
    note_status(&session, was_interrupted() ? VERIFY_UNDECIDED : VERIFY_OK);

    emit(&session, verify_report_end(session.report));
    verify_report_free(session.report);
    if (!session.would_overwrite) {
        save(&session, arguments->flags[FLAG_OUTPUT], collected);
        save(&session, arguments->flags[FLAG_CERTIFICATE], certificates);
    }
    return has_failed(&session) ? VERIFY_BAD_INPUT : session.status;
}
