/* The program: a client of the public API alone. */
#include "cli/arguments.h"
#include "cli/help.h"
#include "cli/output.h"
#include "cli/progress.h"

#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

typedef struct {
    Verify *verify;
    const Arguments *arguments;
    VerifyReport *report;
    GString *collected; /* for --output; NULL if pieces go to standard output */
    Progress progress;
    VerifyStatus status;
    bool failed_to_write;
} Session;

/* A signal handler has no argument but these. */
static Verify *_Atomic interruptible;
static atomic_bool interrupted;

static void interrupt(G_GNUC_UNUSED int signal_number)
{
    atomic_store(&interrupted, true);
    Verify *verify = atomic_load(&interruptible);
    if (verify)
        verify_cancel(verify);
}

/* The first Ctrl-C ends the search and prints what it has; a second ends the program. */
static void catch_interrupts(Verify *verify)
{
    atomic_store(&interruptible, verify);
    struct sigaction action = {.sa_handler = interrupt, .sa_flags = (int)SA_RESETHAND | SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

static void note_status(Session *session, VerifyStatus status)
{
    static const int severity[] = {
        [VERIFY_OK] = 0, [VERIFY_UNDECIDED] = 1, [VERIFY_CONTRADICTED] = 2, [VERIFY_BAD_INPUT] = 3};
    if (severity[status] > severity[session->status])
        session->status = status;
}

static void emit(Session *session, const char *piece)
{
    if (session->collected)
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

/* One report for each alpha. The file is read once, as it may be a pipe. */
static void run_case(Session *session, const char *path, char *const *alphas)
{
    Verify *verify = session->verify;
    for (size_t i = 0; i == 0 || (alphas && alphas[i] && !interrupted); i++) {
        progress_start(&session->progress, path);
        bool ready =
            verify_set(verify, "alpha", alphas ? alphas[i] : NULL) &&
            (i > 0 || verify_load_file(verify, g_str_equal(path, "-") ? "/dev/stdin" : path));
        VerifyStatus status = ready ? run_command(verify, session->arguments) : VERIFY_BAD_INPUT;
        progress_end(&session->progress);
        note_status(session, status);
        if (status == VERIFY_BAD_INPUT) {
            complain_for(verify);
            return;
        }
        emit(session, verify_report_add(session->report, verify));
    }
}

static const char *choose_format(const Arguments *arguments)
{
    static const char *const endings[][2] = {
        {".json", "json"}, {".csv", "csv"},   {".md", "markdown"},
        {".tex", "latex"}, {".html", "html"},
    };
    const char *output = arguments->flags[FLAG_OUTPUT];
    if (arguments->flags[FLAG_FORMAT])
        return arguments->flags[FLAG_FORMAT];
    for (size_t i = 0; output && i < G_N_ELEMENTS(endings); i++)
        if (g_str_has_suffix(output, endings[i][0]))
            return endings[i][1];
    return "text";
}

static bool wants_colour(void)
{
    const char *no_colour = g_getenv("NO_COLOR");
    return isatty(STDOUT_FILENO) && !(no_colour && *no_colour) &&
           g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

static VerifyStatus run_cases(Verify *verify, const Arguments *arguments)
{
    const char *output = arguments->flags[FLAG_OUTPUT];
    g_auto(GStrv) alphas = arguments->alphas ? g_strsplit(arguments->alphas, ",", -1) : NULL;
    int case_count = arguments->command <= COMMAND_TABLE ? arguments->operand_count : 1;
    if (output && !check_target(output, arguments->operands, case_count))
        return VERIFY_BAD_INPUT;
    unsigned style = (case_count > 1 || (alphas && alphas[1]) ? VERIFY_REPORT_SEVERAL : 0) |
                     (!output && wants_colour() ? VERIFY_REPORT_TERMINAL : 0);
    g_autoptr(GString) collected = output ? g_string_new(NULL) : NULL;
    Session session = {
        .verify = verify,
        .arguments = arguments,
        .report = verify_report_new(choose_format(arguments), style),
        .collected = collected,
    };
    if (!session.report) {
        complain("--format needs %s, not '%s'", flags[FLAG_FORMAT].help, choose_format(arguments));
        return VERIFY_BAD_INPUT;
    }
    if (!arguments->flags[FLAG_QUIET])
        verify_on_progress(verify, progress_show, &session.progress);

    catch_interrupts(verify);
    for (int i = 0; i < case_count && !interrupted && !session.failed_to_write; i++)
        run_case(&session, arguments->operands[i], alphas);
    atomic_store(&interruptible, NULL);
    note_status(&session, interrupted ? VERIFY_UNDECIDED : VERIFY_OK);

    emit(&session, verify_report_end(session.report));
    verify_report_free(session.report);
    if (output && collected->len > 0 && !replace_file(output, collected->str))
        return VERIFY_BAD_INPUT;
    return session.failed_to_write ? VERIFY_BAD_INPUT : session.status;
}

static VerifyStatus status_of(bool done) { return done ? VERIFY_OK : VERIFY_BAD_INPUT; }

static VerifyStatus run(Verify *verify, int argc, char **argv)
{
    Arguments arguments;
    if (!arguments_read(&arguments, verify, argc, argv))
        return VERIFY_BAD_INPUT;
    if (arguments.flags[FLAG_HELP] || arguments.flags[FLAG_VERSION]) {
        g_autofree char *text = arguments.flags[FLAG_HELP]
                                    ? help_text()
                                    : g_strdup_printf("verify %s\n", verify_version());
        return status_of(write_standard_output(text));
    }
    if (arguments.command == COMMAND_NEW)
        return status_of(create_file(arguments.operands[0], starter_case));
    return run_cases(verify, &arguments);
}

int main(int argc, char **argv)
{
    Verify *verify = verify_new();
    VerifyStatus status = run(verify, argc, argv);
    verify_free(verify);
    verify_thread_cleanup();
    return (int)status;
}
