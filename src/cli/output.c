#include "cli/output.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

bool complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    fprintf(stderr, "verify: error: %s\n", message);
    return false;
}

bool complain_for(const Verify *verify)
{
    const char *error = verify_error(verify);
    fprintf(stderr, "%s%s", g_str_has_prefix(error, "error:") ? "verify: " : "", error);
    return false;
}

static bool complain_of_writing(const char *path)
{
    return complain("cannot write %s: %s", path, g_strerror(errno));
}

bool write_standard_output(const char *text)
{
    return (fputs(text, stdout) >= 0 && fflush(stdout) == 0) || complain_of_writing("the report");
}

bool check_target(const char *path, const char *const *inputs, int input_count)
{
    struct stat target, input;
    if (stat(path, &target) != 0) {
        g_autofree char *folder = g_path_get_dirname(path);
        return access(folder, W_OK) == 0 || complain_of_writing(path);
    }
    if (g_str_has_suffix(path, ".case"))
        return complain("%s is an input, by its name, and would be overwritten", path);
    if (S_ISDIR(target.st_mode))
        return complain("cannot write %s: it is a folder", path);
    for (int i = 0; i < input_count && S_ISREG(target.st_mode); i++)
        if (stat(inputs[i], &input) == 0 && input.st_dev == target.st_dev &&
            input.st_ino == target.st_ino)
            return complain("%s is an input, and would be overwritten", path);
    return access(path, W_OK) == 0 || complain_of_writing(path);
}

static bool write_stream(const char *path, const char *mode, const char *text)
{
    FILE *stream = fopen(path, mode);
    if (!stream)
        return complain_of_writing(path);
    bool written = fputs(text, stream) >= 0;
    return (fclose(stream) == 0 && written) || complain_of_writing(path);
}

bool replace_file(const char *path, const char *text)
{
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (exists && (!S_ISREG(old.st_mode) || g_str_has_prefix(path, "/dev/std")))
        return write_stream(path, "a", text);
    g_autofree char *resolved = realpath(path, NULL);
    g_autoptr(GError) error = NULL;
    return g_file_set_contents_full(resolved ? resolved : path, text, -1,
                                    G_FILE_SET_CONTENTS_CONSISTENT,
                                    exists ? (int)(old.st_mode & 0777) : 0666, &error) ||
           complain("cannot write %s: %s", path, error->message);
}

bool create_file(const char *path, const char *text) { return write_stream(path, "wx", text); }
