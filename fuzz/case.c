/* The input is a case. */
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    if (!names_data_file(bytes, length))
        fuzz_case((const char *)bytes, length);
    return 0;
}
