/* The texts that the program carries. */
#pragma once

char *help_text(void); /* free with g_free */
extern const char starter_case[];
