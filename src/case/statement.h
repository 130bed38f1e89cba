/* The readers of statements. Each starts after its keyword, and returns false on bad input. */
#pragma once
#include "case/reader.h"

typedef bool StatementReader(Reader *reader, Parser *parser);

StatementReader read_param, read_const, read_let;
StatementReader read_random;
StatementReader read_loss, read_gradient, read_batch, read_alpha, read_center, read_radius;
StatementReader read_step, read_start, read_curve;
StatementReader read_claim, read_condition;
StatementReader read_expect; /* after `finish_statements` */

/* Reads every line, but only adds the parser of an `expect` line to `postponed`. */
bool read_lines(Reader *reader, const Source *source, GArray *postponed);

/* Sets the model's statements: the built-in ones, then those that were read. */
void finish_statements(Reader *reader);

/* A claim that no `expect` names is expected to be proved. */
void finish_expectations(Reader *reader);

bool statement_is_built_in(const char *name);
const char *parse_label(Parser *parser); /* the name of a statement; NULL on bad input */

/* The indices of symbols. */
enum { SYMBOL_K, SYMBOL_T, SYMBOL_F_STAR, FIRST_USER_SYMBOL };

/* The tokens of an option's value; `name` stands for the file in errors. The DAG owns them. */
bool parser_for_text(Reader *reader, Parser *parser, const char *name, const char *text);
