/* Greek letters and mathematical signs, by name, in Unicode and in LaTeX. */
#pragma once
#include <glib.h>

const char *greek_letter(const char *name); /* "θ" for "theta"; NULL if it names none */
const char *latex_symbol(gunichar symbol);  /* for math mode; NULL if there is none */

/* A variable's name as a stem and a subscript, which may be empty: W1, w[2,3], F_lb. A stem that
 * names a Greek letter becomes that letter. Free with g_strfreev. */
char **split_subscript(const char *name);
