/* The program: a client of the public API alone. */
#include "cli/arguments.h"
#include "cli/help.h"
#include "cli/output.h"
#include "cli/session.h"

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
    return session_run(verify, &arguments);
}

int main(int argc, char **argv)
{
    Verify *verify = verify_new();
    VerifyStatus status = run(verify, argc, argv);
    verify_free(verify);
    verify_thread_cleanup();
    return (int)status;
}
