/* What the program writes. A function that returns false has said why on standard error. */
#pragma once
#include <glib.h>
#include <verify/verify.h>

/* Both always return false. The second gives the library's error. */
bool complain(const char *format, ...) G_GNUC_PRINTF(1, 2);
bool complain_for(const Verify *verify);

bool write_standard_output(const char *text);

/* Whether `path` looks writable and is none of the inputs: worth knowing before a long run. */
bool check_target(const char *path, const char *const *inputs, int input_count);

/* Replaces a regular file atomically, through any links and keeping its mode. A device, a pipe
 * or a standard stream is written to. */
bool replace_file(const char *path, const char *text);

bool create_file(const char *path, const char *text); /* never overwrites */
