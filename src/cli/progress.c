#include "cli/progress.h"

#include <glib.h>
#include <math.h>
#include <stdio.h>
#include <unistd.h>

enum { TERMINAL_PAUSE = G_USEC_PER_SEC / 10, LOG_PAUSE = 5 * G_USEC_PER_SEC };

void progress_start(Progress *progress, const char *name)
{
    int64_t now = g_get_monotonic_time();
    *progress = (Progress){name, now, now + G_USEC_PER_SEC, isatty(STDERR_FILENO), false};
}

void progress_show(void *context, const char *task, double gap)
{
    Progress *progress = context;
    int64_t now = g_get_monotonic_time();
    if (now < progress->next)
        return;
    progress->next = now + (progress->terminal ? TERMINAL_PAUSE : LOG_PAUSE);
    g_autofree char *name = g_path_get_basename(progress->name);
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "%.1f s  %s: %s", (double)(now - progress->start) / G_USEC_PER_SEC, name,
                    task);
    if (!isnan(gap))
        g_string_append_printf(line, ", gap %.2g", gap);
    /* On a terminal, wrapping is off while the line is written, so that it stays one line. */
    fprintf(stderr, progress->terminal ? "\r\033[K\033[?7l%s\033[?7h" : "%s\n", line->str);
    progress->visible = progress->terminal;
}

void progress_end(Progress *progress)
{
    if (progress->visible)
        fputs("\r\033[K", stderr);
    progress->visible = false;
}
