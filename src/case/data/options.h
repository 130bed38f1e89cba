/* The options of csv(...) and libsvm(...). */
#pragma once
#include "case/data/sheet.h"
#include "case/random.h"

/* Reads one `name = value` of the line's law that names no variable. False on bad input. */
bool data_read_option(const RandomLine *line, DataOptions *options, const Syntax *option);

/* Fills in what the options imply. False if they contradict each other. */
bool data_finish_options(const RandomLine *line, DataOptions *options);
