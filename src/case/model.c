#include "case/model.h"

#include "case/evaluate.h"
#include "case/limits.h"
#include "case/spelling.h"
#include "case/statement.h"

/* Reading may take this long whatever the deadline, so that a short one gives a report. */
static const double least_reading_seconds = 0.5;

typedef enum {
    KEYWORD_ONCE = 1,
    KEYWORD_FORMAL = 2, /* see Reader */
    KEYWORD_LAST = 4,   /* read after all other lines */
} KeywordTraits;

typedef struct {
    const char *word;
    StatementReader *read; /* NULL for the title, which is not cut into tokens */
    KeywordTraits traits;
} Keyword;

static const Keyword keywords[] = {
    {"title", NULL, KEYWORD_ONCE},
    {"param", read_param, 0},
    {"const", read_const, 0},
    {"random", read_random, 0},
    {"let", read_let, 0},
    {"loss", read_loss, KEYWORD_ONCE | KEYWORD_FORMAL},
    {"gradient", read_gradient, KEYWORD_ONCE | KEYWORD_FORMAL},
    {"batch", read_batch, KEYWORD_ONCE},
    {"alpha", read_alpha, KEYWORD_ONCE},
    {"center", read_center, KEYWORD_ONCE},
    {"radius", read_radius, KEYWORD_ONCE},
    {"step", read_step, KEYWORD_ONCE},
    {"start", read_start, KEYWORD_ONCE},
    {"claim", read_claim, 0},
    {"condition", read_condition, 0},
    {"curve", read_curve, 0},
    {"expect", read_expect, KEYWORD_LAST},
};

static const Keyword *keyword_named(const char *word)
{
    for (size_t i = 0; i < G_N_ELEMENTS(keywords); i++)
        if (strcmp(keywords[i].word, word) == 0)
            return &keywords[i];
    return NULL;
}

static bool is_keyword(const char *word) { return keyword_named(word); }

static bool fail_unknown_keyword(Reader *reader, Lexer *lexer, const Token *token)
{
    static const Synonym synonyms[] = {
        {"params parameter parameters var variable weights", "declare parameters with 'param'"},
        {"objective minimize minimise cost f", "give the loss as 'loss EXPR'"},
        {"constant", "write 'const c = 1'"},
        {"def define function", "write 'let h(r) = EXPR'"},
        {"data", "write 'random (y, x) ~ csv(\"file.csv\", y = \"label\", x = rest)'"},
        {"radii", "write 'radius 1, 2, 4'"},
        {"lr learning_rate stepsize step_size", "write 'step 1/(k+1)'"},
        {"batch_size batchsize minibatch", "write 'batch 32'"},
        {"assert assume", "write 'claim NAME: A <= B'"},
        {"grad", "write 'gradient EXPR'"},
        {"α", "write 'alpha 1/2'"},
        {"for", "'for' belongs on the line of its claim"},
        {0},
    };
    const char *text = place_brief(reader->dag, token->place);
    fail_at(reader->error, token->place, "a statement cannot start with '%s'", text);
    if (token->kind == TOKEN_DIVIDE)
        return suggest(reader->error,
                       "comments start with #; a long line breaks after an operator");
    if (token->kind != TOKEN_NAME)
        return suggest(reader->error, "to run on, a line must end in an operator or a comma");
    Token next;
    if (lexer_token(lexer, &next) && next.kind == TOKEN_TILDE)
        return suggest(reader->error, "write 'random %s ~ ...'", text);
    if (next.kind == TOKEN_ASSIGN)
        return suggest(reader->error, "write 'let %s = ...' or 'const %s = ...'", text, text);
    Spelling spelling = {token->text, NULL, 0};
    for (size_t i = 0; i < G_N_ELEMENTS(keywords); i++)
        spelling_offer(&spelling, keywords[i].word);
    return spelling_suggest(reader->error, &spelling, synonyms,
                            "a line starts with param, const, random, let, loss or the like");
}

/* Leaves the parser at the start of the lexer's tokens. */
static bool parser_for_statement(Reader *reader, Parser *parser, Lexer *lexer)
{
    GArray *tokens = lexer_statement(lexer);
    if (!tokens)
        return false;
    const Token *first = dag_adopt(reader->dag, g_array_free(tokens, false), g_free);
    *parser = (Parser){reader->dag, reader->error, first, 0};
    return true;
}

bool parser_for_text(Reader *reader, Parser *parser, const char *name, const char *text)
{
    const Source *source = source_new(reader->dag, name, text, strlen(text), reader->error);
    Lexer lexer = {reader->dag, source, reader->error, is_keyword, 0, 0};
    if (!source || !parser_for_statement(reader, parser, &lexer))
        return false;
    return !lexer_find_statement(&lexer) ||
           fail_at(reader->error, (Place){source, lexer.offset, lexer.offset},
                   "expected one line, not several");
}

static bool read_line(Reader *reader, Lexer *lexer, const Keyword *keyword, GArray *postponed)
{
    reader->used_infimum = false;
    if (!keyword->read) {
        reader->model.title = lexer_rest_of_line(lexer);
        return true;
    }
    Parser parser;
    if (!parser_for_statement(reader, &parser, lexer))
        return false;
    if (parser.next->kind == TOKEN_ASSIGN || parser.next->kind == TOKEN_COLON) {
        const char *mark = place_brief(reader->dag, parser.next->place);
        fail_at(reader->error, parser.next->place, "no '%s' follows '%s'", mark, keyword->word);
        return suggest(reader->error, "remove the '%s'", mark);
    }
    if (keyword->traits & KEYWORD_LAST) {
        g_array_append_val(postponed, parser);
        return true;
    }
    reader->formal = !reader->loss || keyword->traits & KEYWORD_FORMAL;
    return keyword->read(reader, &parser);
}

static bool read_lines(Reader *reader, const Source *source, GArray *postponed)
{
    Lexer lexer = {reader->dag, source, reader->error, is_keyword, 0, 0};
    bool seen[G_N_ELEMENTS(keywords)] = {false};
    while (lexer_find_statement(&lexer)) {
        Token token;
        if (!lexer_token(&lexer, &token))
            return false;
        const Keyword *keyword = token.kind == TOKEN_NAME ? keyword_named(token.text) : NULL;
        if (!keyword)
            return fail_unknown_keyword(reader, &lexer, &token);
        if (seen[keyword - keywords] && keyword->traits & KEYWORD_ONCE) {
            fail_at(reader->error, token.place, "the case already has a '%s' line", keyword->word);
            return suggest(reader->error, "keep one of the two");
        }
        seen[keyword - keywords] = true;
        if (deadline_passed(reader->deadline))
            return fail_at(reader->error, token.place, "the time limit was reached at this line");
        if (!read_line(reader, &lexer, keyword, postponed))
            return false;
    }
    reader->formal = false;
    return true;
}

static bool read_option(Reader *reader, StatementReader *read, const char *name, const char *text)
{
    Parser parser;
    return !text || (parser_for_text(reader, &parser, name, text) && read(reader, &parser));
}

static bool check_settings_used(Reader *reader)
{
    for (const char *const *setting = reader->overrides.settings; setting && *setting; setting++) {
        if (g_hash_table_contains(reader->settings_used, *setting))
            continue;
        Parser parser;
        if (!parser_for_text(reader, &parser, "--set", *setting))
            return false;
        fail_at(reader->error, parser.next->place, "the case has no constant '%s'",
                place_brief(reader->dag, parser.next->place));
        return suggest(reader->error, "--set NAME=VALUE overrides a line 'const NAME = ...'");
    }
    return true;
}

static bool check_required_lines(Reader *reader, const Source *source)
{
    size_t length = strlen(source->text);
    while (length > 0 && g_ascii_isspace(source->text[length - 1]))
        length--;
    Place end = {source, length, length};
    if (reader->parameters->len == 0) {
        fail_at(reader->error, end, "the case has no 'param' line%s",
                reader->loss ? "" : " and no 'loss' line");
        return suggest(reader->error, "the shortest case is 'param theta', then 'loss theta^2'");
    }
    if (!reader->loss) {
        fail_at(reader->error, end, "the case has no 'loss' line");
        return suggest(reader->error, "add the loss of one sample, as in 'loss (theta - Z)^2'");
    }
    return reader_parameters(reader, end).count > 0;
}

static void finish_model(Reader *reader)
{
    Model *model = &reader->model;
    if (model->center.count == 0) {
        Expr *origin = DAG_NEW(reader->dag, Expr, model->parameters.count);
        for (size_t i = 0; i < model->parameters.count; i++)
            origin[i] = expr_integer(reader->dag, 0);
        model->center = (ExprList){origin, model->parameters.count};
    }
    if (model->start.count == 0)
        model->start = model->center;
    model->laws = reader_laws(reader);
    model->curves = (const ExprList *)(void *)reader->curves->data;
    model->curve_count = reader->curves->len;
    model->data_files = (const DataFile *)(void *)reader->data_files->data;
    model->data_file_count = reader->data_files->len;
    finish_statements(reader);
}

static bool read_case(Reader *reader, const Source *source)
{
    g_autoptr(GArray) postponed = g_array_new(false, false, sizeof(Parser));
    if (!read_option(reader, read_alpha, "--alpha", reader->overrides.alpha))
        return false;
    reader->alpha_is_fixed = reader->overrides.alpha;
    if (!read_lines(reader, source, postponed) || !check_required_lines(reader, source) ||
        !check_settings_used(reader) ||
        !read_option(reader, read_radius, "--radius", reader->overrides.radii))
        return false;
    finish_model(reader);
    for (guint i = 0; i < postponed->len; i++)
        if (!read_expect(reader, &g_array_index(postponed, Parser, i)))
            return false;
    finish_expectations(reader);
    return true;
}

static GArray *owned_array(Dag *dag, size_t item_size)
{
    return dag_adopt(dag, g_array_new(false, false, (guint)item_size),
                     (GDestroyNotify)g_array_unref);
}

static GHashTable *owned_table(Dag *dag)
{
    return dag_adopt(dag, g_hash_table_new(g_str_hash, g_str_equal),
                     (GDestroyNotify)g_hash_table_unref);
}

static Reader *reader_new(Dag *dag, const Source *source, Error *error)
{
    Reader *reader = DAG_NEW(dag, Reader, 1);
    g_autofree char *base_name = g_filename_display_basename(source->name);
    if (g_str_has_suffix(base_name, ".case"))
        *strrchr(base_name, '.') = '\0';
    *reader = (Reader){
        .model = {.dag = dag,
                  .file = source->name,
                  .source = source->text,
                  .title = dag_printf(dag, "%s", base_name),
                  .batch = 1,
                  .alpha = expr_integer(dag, 1),
                  .radii = EXPR_LIST(dag, expr_integer(dag, 1), expr_integer(dag, 2),
                                     expr_integer(dag, 4)),
                  .k = expr_variable(dag, ROLE_SYMBOL, SYMBOL_K, "k", SIGNS_NONNEGATIVE),
                  .t = expr_variable(dag, ROLE_SYMBOL, SYMBOL_T, "t", SIGNS_POSITIVE),
                  .f_star = expr_variable(dag, ROLE_SYMBOL, SYMBOL_F_STAR, "F_star", SIGNS_ANY)},
        .dag = dag,
        .error = error,
        .operations = CASE_OPERATION_LIMIT,
        .names = owned_table(dag),
        .parameters = owned_array(dag, sizeof(Expr)),
        .laws = owned_array(dag, sizeof(Law)),
        .data_files = owned_array(dag, sizeof(DataFile)),
        .statements = owned_array(dag, sizeof(Statement)),
        .curves = owned_array(dag, sizeof(ExprList)),
    };
    return reader;
}

static Model *read_model(Dag *dag, const Source *source, const Overrides *overrides, Error *error)
{
    Reader *reader = reader_new(dag, source, error);
    g_autoptr(GHashTable) settings_used = g_hash_table_new(g_str_hash, g_str_equal);
    reader->settings_used = settings_used;
    if (overrides)
        reader->overrides = *overrides;
    Deadline deadline;
    if (reader->overrides.deadline) {
        deadline = deadline_in(least_reading_seconds, reader->overrides.deadline->cancelled);
        deadline.end = MAX(deadline.end, reader->overrides.deadline->end);
        reader->deadline = &deadline;
    }
    dag_set_deadline(dag, reader->deadline);
    bool valid = read_case(reader, source) && !error->message;
    reader->deadline = NULL;
    dag_set_deadline(dag, NULL);
    return valid ? &reader->model : NULL;
}

Model *model_parse(const char *file, const char *text, size_t length, const Overrides *overrides,
                   Error *error)
{
    if (length > (size_t)CASE_MEGABYTES_LIMIT << 20) {
        error_set(error, "the case %s is past the size limit of %d MB", file, CASE_MEGABYTES_LIMIT);
        return NULL;
    }
    Dag *dag = dag_new();
    const Source *source = source_new(dag, file, text, length, error);
    Model *model = source ? read_model(dag, source, overrides, error) : NULL;
    if (!model)
        dag_free(dag);
    return model;
}

Model *model_load(const char *file, const Overrides *overrides, Error *error)
{
    size_t length = 0;
    g_autofree char *text = source_read_file(file, "case", CASE_MEGABYTES_LIMIT, &length, error);
    return text ? model_parse(file, text, length, overrides, error) : NULL;
}

void model_free(Model *model)
{
    if (model)
        dag_free(model->dag);
}

Expr model_parse_expression(const Model *model, const char *what, const char *text, Error *error)
{
    Reader reader = *(const Reader *)model;
    reader.error = error;
    reader.operations = CASE_OPERATION_LIMIT;
    Parser parser;
    const Syntax *syntax =
        parser_for_text(&reader, &parser, what, text) ? parse_expression(&parser) : NULL;
    if (!syntax || !parser_finish(&parser))
        return NULL;
    const Value *value = evaluate_scalar(&reader, NULL, syntax, "this");
    if (value && !expr_is_valid(value->items[0].value))
        return fail_at(error, syntax->place, "this is undefined");
    return value ? value->items[0].value : NULL;
}
