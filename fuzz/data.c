/* The input's first line has the arguments of csv(...) and libsvm(...); the rest is their file. */
#include "fuzz.h"

#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    const uint8_t *line_end = memchr(bytes, '\n', length);
    size_t line_length = line_end ? (size_t)(line_end - bytes) : 0;
    if (!line_end || names_data_file(bytes, line_length))
        return 0;
    int file = memfd_create("data", 0);
    ssize_t written = write(file, line_end + 1, length - line_length - 1);
    g_assert(written == (ssize_t)(length - line_length - 1));
    for (const char *const *format = (const char *[]){"csv", "libsvm", NULL}; *format; format++) {
        g_autofree char *text =
            g_strdup_printf("random (y, x) ~ %s(\"/proc/self/fd/%d\", %.*s)\n"
                            "param w[len(x)]\nloss dot(w, x) - sum(y)",
                            *format, file, (int)line_length, (const char *)bytes);
        fuzz_case(text, strlen(text));
    }
    close(file);
    return 0;
}
