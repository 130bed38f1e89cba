/* What differs between the ways to write a formula. */
#pragma once
#include "expr/print.h"

typedef struct {
    const char *open, *between, *close;
} Fence;

struct Notation {
    Fence brackets, list, quotient, power, root, absolute, norm;
    Fence exponential; /* e to a short power; {0} to write it as a call */
    bool stacked;      /* quotients and exponents are set apart without brackets */
    const char *plus, *minus, *negate, *times, *ellipsis;
    const char *times_number; /* before a factor that starts with a digit */
    const char *relations[SIGNS_ANY];

    void (*variable)(GString *out, const char *name); /* "theta", "W1", "w[2,3]", "F_lb" */
    void (*function)(GString *out, const char *name);
    void (*number)(GString *out, const char *decimal); /* "-1.5", "2e+30", "0.123...", "inf" */
    void (*text)(GString *out, const char *utf8);      /* as text, outside any formula */
};
