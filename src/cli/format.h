/* Which format the user means. */
#pragma once

/* By `name`, or else by the ending of the file `output`; either may be NULL. Returns the library's
 * name for it, or NULL after saying why there is none. */
const char *choose_format(const char *name, const char *output);
