/* The lines of a case: which statement each is. */
#include "case/statement.h"

#include "case/spelling.h"

typedef enum {
    KEYWORD_ONCE = 1,
    KEYWORD_FORMAL = 2,   /* see Reader */
    KEYWORD_LAST = 4,     /* read after all other lines */
    KEYWORD_ASSIGNED = 8, /* '=' or ':' may follow; but `alpha = 0.1` is likelier a constant */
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
    {"loss", read_loss, KEYWORD_ONCE | KEYWORD_FORMAL | KEYWORD_ASSIGNED},
    {"gradient", read_gradient, KEYWORD_ONCE | KEYWORD_FORMAL | KEYWORD_ASSIGNED},
    {"batch", read_batch, KEYWORD_ONCE | KEYWORD_ASSIGNED},
    {"alpha", read_alpha, KEYWORD_ONCE},
    {"center", read_center, KEYWORD_ONCE | KEYWORD_ASSIGNED},
    {"radius", read_radius, KEYWORD_ONCE | KEYWORD_ASSIGNED},
    {"step", read_step, KEYWORD_ONCE | KEYWORD_ASSIGNED},
    {"start", read_start, KEYWORD_ONCE | KEYWORD_ASSIGNED},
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

static void *fail_unknown_keyword(Reader *reader, Lexer *lexer, const Token *token)
{
    static const Synonym synonyms[] = {
        {"params parameter parameters var variable weights", "declare parameters with 'param'"},
        {"objective minimize minimise cost f l", "give the loss as 'loss EXPR'"},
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
    bool assigns = lexer_token(lexer, &next) && next.kind == TOKEN_ASSIGN;
    if (assigns && !synonym_fix(synonyms, token->text))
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
    *parser = (Parser){reader->dag, reader->error, first, 0, TOKEN_END};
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
        const char *title = lexer_rest_of_line(lexer);
        reader->model.title =
            *title == ':' || *title == '=' ? title + 1 + strspn(title + 1, " \t") : title;
        return true;
    }
    Parser parser;
    if (!parser_for_statement(reader, &parser, lexer))
        return false;
    Place place = parser.next->place;
    bool has_mark = parser_accept(&parser, TOKEN_ASSIGN) || parser_accept(&parser, TOKEN_COLON);
    if (has_mark && !(keyword->traits & KEYWORD_ASSIGNED)) {
        const char *mark = place_brief(reader->dag, place);
        fail_at(reader->error, place, "no '%s' follows '%s'", mark, keyword->word);
        if (keyword->read == read_alpha)
            suggest(reader->error, "write 'alpha 1/2' for the Hölder exponent, or 'const alpha = "
                                   "...' for a constant of your own");
        return suggest(reader->error, "remove the '%s'", mark);
    }
    if (keyword->traits & KEYWORD_LAST) {
        g_array_append_val(postponed, parser);
        return true;
    }
    reader->formal = !reader->loss || keyword->traits & KEYWORD_FORMAL;
    return keyword->read(reader, &parser);
}

/* Whether the line is `Z ~ LAW`, which needs no keyword. */
static bool gives_a_law(Lexer lexer)
{
    Error ignored = {0};
    lexer.error = &ignored;
    Token token = {0};
    TokenKind last;
    do
        last = token.kind;
    while (lexer_token(&lexer, &token) && token.kind != TOKEN_END && token.kind != TOKEN_TILDE &&
           !(last == TOKEN_NAME && token.kind == TOKEN_NAME)); /* as after a misspelt keyword */
    error_clear(&ignored);
    return token.kind == TOKEN_TILDE;
}

/* Passes the keyword of the line; NULL on bad input. */
static const Keyword *read_keyword(Reader *reader, Lexer *lexer)
{
    Lexer start = *lexer;
    Token token;
    if (!lexer_token(lexer, &token))
        return NULL;
    const Keyword *keyword = token.kind == TOKEN_NAME ? keyword_named(token.text) : NULL;
    if (keyword)
        return keyword;
    if (!gives_a_law(start))
        return fail_unknown_keyword(reader, lexer, &token);
    *lexer = start;
    return keyword_named("random");
}

bool read_lines(Reader *reader, const Source *source, GArray *postponed)
{
    Lexer lexer = {reader->dag, source, reader->error, is_keyword, 0, 0};
    bool seen[G_N_ELEMENTS(keywords)] = {false};
    while (lexer_find_statement(&lexer)) {
        Place place = {source, lexer.offset, lexer.offset};
        const Keyword *keyword = read_keyword(reader, &lexer);
        if (!keyword)
            return false;
        if (seen[keyword - keywords] && keyword->traits & KEYWORD_ONCE) {
            fail_at(reader->error, place, "the case already has a '%s' line", keyword->word);
            return suggest(reader->error, "keep one of the two");
        }
        seen[keyword - keywords] = true;
        if (deadline_passed(reader->deadline))
            return fail_at(reader->error, place, "the time limit was reached at this line");
        if (!read_line(reader, &lexer, keyword, postponed))
            return false;
    }
    reader->formal = false;
    return true;
}
