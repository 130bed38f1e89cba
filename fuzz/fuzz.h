/* What the libFuzzer targets share. fuzz/run builds and runs them. */
#pragma once
#include "case/model.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

/* Whether a case in these bytes could read a file, of a name that the fuzzer chose. */
bool names_data_file(const uint8_t *bytes, size_t length);

/* Aborts unless exactly one of the two is set: every refusal has a message, in UTF-8. */
void require_result_or_error(bool has_result, Error *error);

/* Reads the case, and aborts if its model breaks the contract of case/model.h. */
void fuzz_case(const char *text, size_t length);
