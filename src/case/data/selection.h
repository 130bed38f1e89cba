/* Which columns of a sheet a name takes, and in what form. */
#pragma once
#include "case/data/sheet.h"
#include "case/reader.h"

typedef enum { PICK_NUMBER, PICK_EQUAL, PICK_UNEQUAL, PICK_ONEHOT, PICK_REST } PickKind;

typedef struct {
    PickKind kind;
    size_t owner; /* the place of its name in the line */
    size_t column;
    const char *label; /* that is compared with */
    bool standardized;
    const Syntax *syntax;
} Pick;

/* Adds the names of the columns that `form` mentions. */
void selection_names(GPtrArray *names, const Syntax *form);

/* The picks of `forms[0]`, then of `forms[1]`, and so on, with `rest` written out. NULL on bad
 * input. */
GArray *selection_picks(Reader *reader, const Sheet *sheet, const Syntax *const *forms,
                        size_t count);
