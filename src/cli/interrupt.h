/* Ctrl-C and SIGTERM: the first ends the search, which keeps what it has; a second, the program. */
#pragma once
#include <verify/verify.h>

/* From now on a signal cancels this handle's run; NULL for none. */
void catch_interrupts(Verify *verify);

bool was_interrupted(void);
