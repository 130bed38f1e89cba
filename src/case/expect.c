/* The names of statements, and what the author expects of them. */
#include "case/statement.h"

#include "case/spelling.h"

static const char *const built_in_names[STATEMENT_CONDITION] = {
    [STATEMENT_A1] = "A1",
    [STATEMENT_A2] = "A2",
    [STATEMENT_A3] = "A3",
    [STATEMENT_A4] = "A4",
    [STATEMENT_A5] = "A5",
    [STATEMENT_LIPSCHITZ] = "lipschitz",
    [STATEMENT_HOLDER] = "holder",
    [STATEMENT_L0_L1] = "l0_l1",
    [STATEMENT_BOUNDED_MOMENT] = "bounded_moment",
    [STATEMENT_BOUNDED_VARIANCE] = "bounded_variance",
    [STATEMENT_AFFINE_VARIANCE] = "affine_variance",
    [STATEMENT_EXPECTED_SMOOTHNESS] = "expected_smoothness",
    [STATEMENT_CONVEX] = "convex",
    [STATEMENT_P1] = "P1",
    [STATEMENT_P2] = "P2",
    [STATEMENT_P3] = "P3",
    [STATEMENT_P4] = "P4",
};

bool statement_is_built_in(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(built_in_names); i++)
        if (strcmp(name, built_in_names[i]) == 0)
            return true;
    return false;
}

/* A word, which may start with digits, as the number of an equation does. */
const char *parse_label(Parser *parser)
{
    const Token *first = parser->next;
    if (parser_accept(parser, TOKEN_NAME))
        return first->text;
    if (!parser_accept(parser, TOKEN_NUMBER))
        return parser_fail(parser, "a name");
    bool runs_on =
        parser->next->place.start == first->place.end && parser_accept(parser, TOKEN_NAME);
    return dag_printf(parser->dag, "%s%s", first->text, runs_on ? first[1].text : "");
}

void finish_statements(Reader *reader)
{
    size_t count = reader->model.step.count > 0 ? STATEMENT_CONDITION : STATEMENT_P1;
    Statement built_in[STATEMENT_CONDITION];
    for (size_t i = 0; i < count; i++)
        built_in[i] = (Statement){.name = built_in_names[i], .kind = (StatementKind)i};
    g_array_prepend_vals(reader->statements, built_in, (guint)count);
    reader->model.statements = (const Statement *)(void *)reader->statements->data;
    reader->model.statement_count = reader->statements->len;
}

/* From the end, as a claim hides a built-in statement of the same name. */
const Statement *model_statement(const Model *model, const char *name)
{
    for (size_t i = model->statement_count; i-- > 0;)
        if (strcmp(model->statements[i].name, name) == 0)
            return &model->statements[i];
    return NULL;
}

static bool fail_unknown_statement(Reader *reader, Place place, const char *name)
{
    static const Synonym synonyms[] = {
        {"smooth smoothness l_smooth", "L-smoothness is called lipschitz"},
        {"hölder hoelder", "write holder"},
        {"convergence stability", "expect the hypotheses of the theorem: A1, A2, P1 and so on"},
        {0},
    };
    fail_at(reader->error, place, "'%s' is not a verdict, a condition or a claim of this case",
            name);
    if (statement_is_built_in(name))
        return suggest(reader->error, "P1 to P4 need a 'step' line");
    Spelling spelling = {name, NULL, 0};
    for (size_t i = 0; i < reader->model.statement_count; i++)
        spelling_offer(&spelling, reader->model.statements[i].name);
    return spelling_suggest(reader->error, &spelling, synonyms,
                            "write 'expect A1, lipschitz proved', or '... refuted'");
}

bool read_expect(Reader *reader, Parser *parser)
{
    const Token *first = parser->next;
    g_autoptr(GPtrArray) named = g_ptr_array_new();
    do {
        Place place = parser->next->place;
        const char *name = parse_label(parser);
        const Statement *statement = name ? model_statement(&reader->model, name) : NULL;
        if (!statement)
            return name && fail_unknown_statement(reader, place, name);
        g_ptr_array_add(named, (void *)statement);
    } while (parser_accept(parser, TOKEN_COMMA));

    Verdict verdict = parser_accept_word(parser, "proved") ? VERDICT_PROVED : VERDICT_REFUTED;
    if (verdict == VERDICT_REFUTED && !parser_accept_word(parser, "refuted"))
        return parser_fail(parser, "a comma, 'proved' or 'refuted'");
    for (guint i = 0; i < named->len; i++) {
        Statement *statement = named->pdata[i];
        if (statement->expected != VERDICT_UNKNOWN && statement->expected != verdict)
            return fail_at(reader->error, first->place, "'%s' is expected both proved and refuted",
                           statement->name);
        statement->expected = verdict;
    }
    return parser_finish(parser);
}

void finish_expectations(Reader *reader)
{
    for (guint i = 0; i < reader->statements->len; i++) {
        Statement *statement = &g_array_index(reader->statements, Statement, i);
        if (statement->kind == STATEMENT_CLAIM && statement->expected == VERDICT_UNKNOWN)
            statement->expected = VERDICT_PROVED;
    }
}
