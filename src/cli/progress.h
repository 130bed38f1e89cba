/* Progress on standard error, once a run has passed a second. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    const char *name;
    int64_t start, next; /* monotonic microseconds */
    bool terminal;       /* one line is rewritten; elsewhere a line is added now and then */
    bool visible;
} Progress;

void progress_start(Progress *progress, const char *name);
void progress_show(void *context, const char *task, double gap); /* the context is a Progress */
void progress_end(Progress *progress);
