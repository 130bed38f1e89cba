/* The arguments of csv(...) and libsvm(...). */
#pragma once
#include "case/data/sheet.h"
#include "case/random.h"

static inline bool data_is_libsvm(const RandomLine *line)
{
    return g_str_equal(line->law->text, "libsvm");
}

/* Sets the options, and in `forms` what each of the line's names takes. The first argument is then
 * known to be a string, the path. False on bad input. */
bool data_read_arguments(const RandomLine *line, DataOptions *options, const Syntax **forms);
