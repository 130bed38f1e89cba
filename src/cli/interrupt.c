#include "cli/interrupt.h"

#include <glib.h>
#include <signal.h>
#include <stdatomic.h>

/* A wrapper such as `timeout` passes on a signal that the terminal has also sent. */
enum { ECHO_MICROSECONDS = G_USEC_PER_SEC / 5 };

/* A signal handler has no argument but these. */
static Verify *_Atomic interruptible;
static _Atomic int64_t first_signal_time;

static void interrupt(int signal_number)
{
    int64_t first = 0, now = g_get_monotonic_time();
    if (!atomic_compare_exchange_strong(&first_signal_time, &first, now) &&
        now - first > ECHO_MICROSECONDS) {
        signal(signal_number, SIG_DFL);
        raise(signal_number);
    }
    Verify *verify = atomic_load(&interruptible);
    if (verify)
        verify_cancel(verify);
}

void catch_interrupts(Verify *verify)
{
    atomic_store(&interruptible, verify);
    struct sigaction action = {.sa_handler = interrupt, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

bool was_interrupted(void) { return atomic_load(&first_signal_time) != 0; }
