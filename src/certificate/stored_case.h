/* The case inside a certificate. */
#pragma once
#include "certificate/objects.h"

/* Reads it, with its data, and compares their digests. NULL, with `error` set, if one differs. */
Model *stored_case_read(json_t *description, const char *certificate_file, const Deadline *deadline,
                        Error *error);
