/* param, const and let. */
#include "case/statement.h"

#include "case/evaluate.h"
#include "case/limits.h"
#include "case/settled.h"

static const char unconstrained[] =
    "parameters range over all reals, so write a positive one as exp(s)";

/* `w in R^3` is `w[3]`, and `a in R` is `a`. In `v, w in R^3` the `bare` name v may be either. */
static const Syntax *with_space(Parser *parser, const Syntax *name, const Syntax *bare)
{
    const Syntax *space = parse_expression(parser);
    if (!space || syntax_is(space, SYNTAX_NAME, "R"))
        return space ? name : NULL;
    if (bare) {
        fail_at(parser->error, bare->place, "it is not clear whether '%s' is in %s too", bare->text,
                place_brief(parser->dag, space->place));
        return suggest(parser->error, "give each name its space: a in R, w in R^3");
    }
    if (space->kind == SYNTAX_POWER && syntax_is(space->children[0], SYNTAX_NAME, "R") &&
        space->children[1]->kind != SYNTAX_PRODUCT)
        return syntax_new(parser->dag, SYNTAX_INDEX, name->place, NULL,
                          (const Syntax *[]){name, space->children[1]}, 2);
    fail_at(parser->error, space->place, "expected R or R^n, not '%s'",
            place_brief(parser->dag, space->place));
    return suggest(parser->error, "a matrix is W[2,3]; %s", unconstrained);
}

static bool declare_parameter(Reader *reader, const Syntax *syntax)
{
    Declarator declarator;
    if (!reader_declarator(reader, &declarator, syntax))
        return false;
    if (reader->used_parameters) {
        fail_at(reader->error, syntax->place,
                "this parameter comes after '%s', which needs them all", reader->used_parameters);
        return suggest(reader->error, "move this line up");
    }
    const Value *value =
        reader_variables(reader, declarator.name, ROLE_PARAMETER, reader->parameters->len,
                         declarator.rows, declarator.columns, NULL);
    for (size_t i = 0; value && i < value_count(value); i++)
        g_array_append_val(reader->parameters, value->items[i].value);
    return value && reader_declare(reader, (Binding){.name = declarator.name->text,
                                                     .place = syntax->place,
                                                     .value = value});
}

bool read_param(Reader *reader, Parser *parser)
{
    const Syntax *bare = NULL;
    do {
        const Syntax *syntax = parse_operand(parser);
        bool has_space = syntax && parser_accept_word(parser, "in");
        if (has_space)
            syntax = with_space(parser, syntax, bare);
        if (!syntax || !declare_parameter(reader, syntax))
            return false;
        bare = !has_space && syntax->kind == SYNTAX_NAME ? syntax : NULL;
    } while (parser_accept(parser, TOKEN_COMMA));
    if (parser_finish(parser))
        return true;
    if (parser->next->kind == TOKEN_ASSIGN)
        return suggest(reader->error,
                       "a parameter has no value; see 'const', 'start' and 'center'");
    if (parser->next->kind >= TOKEN_LESS)
        return suggest(reader->error, "%s", unconstrained);
    return suggest(reader->error, "write param a, b, w[4], W[2,3]");
}

static bool expect_assignment(Parser *parser)
{
    if (parser_accept(parser, TOKEN_ASSIGN))
        return true;
    parser_fail(parser, "'='");
    if (parser->next->kind == TOKEN_TILDE)
        return suggest(parser->error, "a random variable is declared with 'random'");
    return suggest(parser->error, "write NAME = EXPR");
}

/* The last `--set` of the constant, or else `typed`. */
static const Syntax *overridden(Reader *reader, const char *name, const Syntax *typed)
{
    const Syntax *syntax = typed;
    for (const char *const *setting = reader->overrides.settings; setting && *setting; setting++) {
        Parser parser;
        if (!parser_for_text(reader, &parser, "--set", *setting))
            return NULL;
        if (!parser_accept_word(&parser, name))
            continue;
        g_hash_table_add(reader->settings_used, (void *)*setting);
        syntax = expect_assignment(&parser) ? parse_to_end(&parser) : NULL;
        if (!syntax)
            return NULL;
    }
    return syntax;
}

/* A shape after the name is checked, and a scalar fills it. */
static bool declare_value(Reader *reader, const Declarator *declarator, const Value *value)
{
    Site site = reader_site(reader, declarator->name->place);
    if (declarator->has_shape) {
        Value *shaped = value_new(&site, declarator->rows, declarator->columns);
        if (!shaped)
            return false;
        if (!value_is_scalar(value) && !value_same_shape(value, shaped))
            return SITE_FAIL(&site, "'%s' is declared as %s, but its value is %s",
                             declarator->name->text, value_shape_text(site.dag, shaped),
                             value_shape_text(site.dag, value));
        for (size_t i = 0; i < value_count(shaped); i++)
            shaped->items[i] = value_item(value, i);
        value = shaped;
    }
    return reader_declare(
        reader, (Binding){.name = declarator->name->text, .place = site.place, .value = value});
}

static bool declare_constant(Reader *reader, Parser *parser)
{
    Declarator declarator;
    const Syntax *head = parse_operand(parser);
    if (!head || !reader_declarator(reader, &declarator, head) || !expect_assignment(parser))
        return false;
    const Syntax *typed = parse_expression(parser);
    const Syntax *syntax = typed ? overridden(reader, declarator.name->text, typed) : NULL;
    const Value *value = syntax ? evaluate(reader, NULL, syntax) : NULL;
    if (!value)
        return false;
    if (!value_holds_only(reader, value, 0, NULL, syntax->place, "a constant"))
        return syntax == typed && suggest(reader->error, "'let' names any expression");
    value = value_settled(reader, value, syntax->place, "a constant");
    return value && declare_value(reader, &declarator, value);
}

bool read_const(Reader *reader, Parser *parser)
{
    do {
        if (!declare_constant(reader, parser))
            return false;
    } while (parser->next->kind == TOKEN_COMMA && parser->next[1].kind == TOKEN_NAME &&
             parser_accept(parser, TOKEN_COMMA));
    return parser_finish(parser);
}

static bool declare_function(Reader *reader, const Syntax *head, const Syntax *body)
{
    if (head->count > CASE_ARGUMENT_LIMIT)
        return fail_at(reader->error, head->place,
                       "this function is past the limit of %d arguments", CASE_ARGUMENT_LIMIT);
    Scope locals[CASE_ARGUMENT_LIMIT];
    const Scope *scope = NULL;
    for (size_t i = 0; i < head->count; i++) {
        const Syntax *argument = head->children[i];
        if (argument->kind != SYNTAX_NAME || scope_find(scope, argument->text))
            return fail_at(reader->error, argument->place,
                           "the arguments of a function must be distinct names");
        locals[i] = (Scope){argument->text, &unknown_value, scope, 0};
        scope = &locals[i];
    }
    return check_function_body(reader, scope, body) &&
           reader_declare(
               reader,
               (Binding){.name = head->text, .place = head->place, .head = head, .body = body});
}

bool read_let(Reader *reader, Parser *parser)
{
    const Syntax *head = parse_operand(parser);
    const Syntax *body = head && expect_assignment(parser) ? parse_to_end(parser) : NULL;
    if (!body)
        return false;
    if (head->kind == SYNTAX_CALL)
        return declare_function(reader, head, body);
    if (head->kind != SYNTAX_NAME) {
        fail_at(reader->error, head->place, "expected a name to declare, not '%s'",
                place_brief(reader->dag, head->place));
        return suggest(reader->error, "write 'let u = [a, b]' or 'let h(r) = EXPR'");
    }
    const Value *value = evaluate(reader, NULL, body);
    return value && declare_value(reader, &(Declarator){.name = head}, value);
}
