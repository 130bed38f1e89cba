/* The kinds of law that a `random` line can give. */
#pragma once
#include "case/reader.h"
#include "law/distribution.h"

/* random names ~ law */
typedef struct {
    Reader *reader;
    const Declarator *names;
    size_t count;
    const Syntax *law; /* a call, or a name */
} RandomLine;

/* Each adds its laws and declares the names; false on bad input. */
bool read_named_law(const RandomLine *line, const Distribution *distribution);
bool read_finite_law(const RandomLine *line);
bool read_moments_law(const RandomLine *line);
bool read_data_law(const RandomLine *line); /* csv and libsvm */

const Distribution *named_law_distribution(const char *name); /* by any of its names; or NULL */

/* normal(0, 1) for N(0, 1), and the like where the meaning is clear; else `law` itself. */
const Syntax *named_law_plain_form(const Reader *reader, const Syntax *law);

/* New random variables for `name`, as in `reader_variables`. */
Value *random_variables(Reader *reader, const Syntax *name, size_t rows, size_t columns,
                        const Signs *signs);
bool random_declare(Reader *reader, const Syntax *name, const Value *value);

/* An argument, outcome or weight of a law, which may hold earlier random variables. */
const Value *random_argument(Reader *reader, const Syntax *syntax);

/* The items between the braces of `finite {...}` or `moments {...}`; NULL on bad input. */
const Syntax *random_braces(const RandomLine *line, const char *usage);
bool random_has_one_name(const RandomLine *line);
