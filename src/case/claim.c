/* claim and condition. */
#include "case/statement.h"

#include "case/arithmetic.h"
#include "case/evaluate.h"
#include "case/limits.h"
#include "case/settled.h"

/* A statement whose clauses are being read. */
typedef struct {
    Reader *reader;
    Statement statement;
    GArray *ranges, *constants;
    GHashTable *ranging; /* the variables of `ranges` */
    const Scope *scope;
} Draft;

static Expr new_symbol(Draft *draft, const Syntax *name, Signs signs)
{
    Reader *reader = draft->reader;
    Site site = reader_site(reader, name->place);
    size_t count = 0;
    for (const Scope *local = draft->scope; local; local = local->outer)
        count++;
    if (scope_find(draft->scope, name->text))
        return SITE_FAIL(&site, "'%s' is named twice", name->text);
    if (count >= CASE_ARGUMENT_LIMIT)
        return SITE_FAIL(&site, "this is past the limit of %d new names", CASE_ARGUMENT_LIMIT);
    Expr symbol =
        expr_variable(site.dag, ROLE_SYMBOL, FIRST_USER_SYMBOL + count, name->text, signs);
    Scope *scope = DAG_NEW(site.dag, Scope, 1);
    *scope = (Scope){name->text, value_of_expr(&site, symbol), draft->scope, 0};
    draft->scope = scope;
    return scope->value ? symbol : NULL;
}

static bool read_constants(Draft *draft, Parser *parser)
{
    Reader *reader = draft->reader;
    do {
        const Token *token = parser->next;
        if (!parser_accept(parser, TOKEN_NAME))
            return parser_fail(parser, "the name of a constant");
        const Binding *declared = reader_find(reader, NULL, token->text);
        if (declared && declared->value && expr_has(declared->value->items[0].value, HAS_VARIABLE))
            return fail_at(reader->error, token->place,
                           "'%s' is already declared; the constant needs a new name", token->text);
        Syntax name = {.kind = SYNTAX_NAME, .place = token->place, .text = token->text};
        Expr symbol = new_symbol(draft, &name, SIGNS_NONNEGATIVE);
        if (!symbol)
            return false;
        g_array_append_val(draft->constants, symbol);
        if (draft->statement.least && draft->constants->len > 1)
            return fail_at(reader->error, token->place, "'for least' takes one constant");
    } while (parser_accept(parser, TOKEN_COMMA));
    return true;
}

/* The parameters that the subject of a clause names, or a new variable. */
static const Value *ranging_variables(Draft *draft, const Syntax *subject)
{
    Reader *reader = draft->reader;
    if (subject->kind == SYNTAX_NAME && !reader_find(reader, NULL, subject->text) &&
        strcmp(subject->text, "params") != 0)
        return new_symbol(draft, subject, SIGNS_ANY) ? scope_find(draft->scope, subject->text)
                                                     : NULL;
    const Value *value = evaluate(reader, NULL, subject);
    for (size_t i = 0; value && i < value_count(value); i++) {
        Scalar item = value->items[i];
        if (item.value->kind != EXPR_VARIABLE || item.value->role != ROLE_PARAMETER ||
            item.domain.count > 0)
            return fail_at(reader->error, subject->place,
                           "only a parameter or a new name can have a range, and '%s' is neither",
                           place_brief(reader->dag, subject->place));
    }
    return value;
}

static Expr scalar_constant(Reader *reader, const Syntax *syntax, const char *what)
{
    const Value *value = evaluate_constant(reader, syntax, what);
    if (value && !value_is_scalar(value))
        return fail_at(reader->error, syntax->place, "%s must be a scalar", what);
    return value ? value->items[0].value : NULL;
}

/* An infinite end is NULL. */
static bool read_end(Reader *reader, Expr *end, const Syntax *syntax, bool is_lower)
{
    bool negated = syntax->kind == SYNTAX_NEGATION;
    if (syntax_is(negated ? syntax->children[0] : syntax, SYNTAX_NAME, "inf") &&
        !reader_find(reader, NULL, "inf")) {
        *end = NULL;
        return negated == is_lower || fail_at(reader->error, syntax->place, "this range is empty");
    }
    *end = scalar_constant(reader, syntax, "the end of a range");
    return *end;
}

static bool add_ranges(Draft *draft, const Value *variables, const Syntax *interval)
{
    Reader *reader = draft->reader;
    Range range;
    Site site = reader_site(reader, interval->place);
    if (!site_spend(&site, value_count(variables)))
        return false;
    if (!read_end(reader, &range.lo, interval->children[0], true) ||
        !read_end(reader, &range.hi, interval->children[1], false))
        return false;
    if (range.lo && range.hi &&
        reader_signs(reader, expr_sub(reader->dag, range.hi, range.lo)) & SIGNS_NEGATIVE) {
        fail_at(reader->error, interval->place, "this range is empty");
        return suggest(reader->error, "the lower end comes first");
    }
    for (size_t i = 0; i < value_count(variables); i++) {
        range.variable = variables->items[i].value;
        if (!g_hash_table_add(draft->ranging, (void *)range.variable))
            return fail_at(reader->error, interval->place, "%s has two ranges",
                           range.variable->name);
        g_array_append_val(draft->ranges, range);
    }
    return true;
}

static bool add_ball(Draft *draft, const Value *variables, const Syntax *clause)
{
    Reader *reader = draft->reader;
    ExprList parameters = reader_parameters(reader, clause->place);
    bool all = value_count(variables) == parameters.count && !draft->statement.region.radius;
    for (size_t i = 0; all && i < parameters.count; i++)
        all = variables->items[i].value == parameters.items[i];
    if (!all) {
        fail_at(reader->error, clause->place, "there is one ball, and it holds all the parameters");
        return suggest(reader->error, "write 'for params in ball(R)'");
    }
    const Syntax *syntax = clause->children[1]->children[0];
    Expr radius = scalar_constant(reader, syntax, "the radius");
    draft->statement.region.radius = radius;
    return radius && (reader_signs(reader, radius) == SIGNS_POSITIVE ||
                      fail_at(reader->error, syntax->place, "the radius must be positive"));
}

static bool read_region_clause(Draft *draft, Parser *parser)
{
    const Syntax *clause = parse_expression(parser);
    if (!clause)
        return false;
    const Syntax *set = clause->kind == SYNTAX_IN ? clause->children[1] : clause;
    bool is_ball = syntax_is(set, SYNTAX_CALL, "ball") && set->count == 1;
    if (clause->kind != SYNTAX_IN || !(is_ball || (set->kind == SYNTAX_LIST && set->count == 2))) {
        fail_at(parser->error, set->place, "expected a closed range or a ball, not '%s'",
                place_brief(parser->dag, set->place));
        return suggest(parser->error, "write 'for x in [0, inf]' or 'for params in ball(2)'");
    }
    const Value *variables = ranging_variables(draft, clause->children[0]);
    return variables &&
           (is_ball ? add_ball(draft, variables, clause) : add_ranges(draft, variables, set));
}

/* After the first, a clause may start with a comma, with `for`, or with both. */
static bool read_clauses(Draft *draft, Parser *parser)
{
    for (bool first = true;; first = false) {
        bool comma = !first && parser_accept(parser, TOKEN_COMMA);
        if (!parser_accept_word(parser, "for") && !comma)
            return parser_finish(parser);
        const Token *word = parser->next;
        bool least = parser_accept_word(parser, "least");
        bool has_constants = least || parser_accept_word(parser, "some");
        if (has_constants && draft->statement.kind == STATEMENT_CLAIM) {
            fail_at(parser->error, word->place, "a claim has no constants to choose");
            return suggest(parser->error, "write 'condition' in place of 'claim'");
        }
        draft->statement.least |= least;
        if (!(has_constants ? read_constants : read_region_clause)(draft, parser))
            return false;
    }
}

static bool check_shapes(const Draft *draft, const Site *site, const Value *shape)
{
    if (draft->statement.kind == STATEMENT_CONDITION && !value_is_scalar(shape)) {
        SITE_FAIL(site, "a condition compares scalars, not %s", value_shape_text(site->dag, shape));
        return suggest(site->error, "use norm(...), lambda_min(...) or lambda_max(...)");
    }
    if (MIN(shape->rows, shape->columns) > 1 && draft->statement.relation != SIGNS_ZERO) {
        SITE_FAIL(site, "an inequality between matrices is ambiguous");
        return suggest(site->error, "compare lambda_min(...), lambda_max(...) or max(...)");
    }
    return true;
}

static bool set_sides(Draft *draft, const Syntax *comparison)
{
    Reader *reader = draft->reader;
    Statement *statement = &draft->statement;
    Signs signs = comparison_signs(comparison->children[1]->joint);
    bool turned = signs & SIGNS_POSITIVE;
    statement->relation = turned ? signs_negate(signs) : signs;

    const Value *sides[2];
    for (size_t i = 0; i < 2; i++) {
        sides[i] = evaluate(reader, draft->scope, comparison->children[i]);
        if (!sides[i])
            return false;
    }
    Site site = reader_site(reader, comparison->place);
    Value *shape = value_broadcast(&site, sides, 2);
    if (!shape || !check_shapes(draft, &site, shape))
        return false;
    for (size_t side = 0; side < 2; side++) {
        for (size_t i = 0; i < value_count(shape); i++)
            shape->items[i] = value_item(sides[side], i);
        *(side == turned ? &statement->lhs : &statement->rhs) = value_expressions(site.dag, shape);
    }
    return value_domain(&site, &statement->domain, sides, 2);
}

static const Syntax *read_comparison(Parser *parser)
{
    const Syntax *syntax = parse_expression(parser);
    if (syntax && syntax->kind != SYNTAX_COMPARISON) {
        parser_fail(parser, "a comparison: ==, <=, <, >= or >");
        return parser->next->kind == TOKEN_ASSIGN ? suggest(parser->error, "equality is ==") : NULL;
    }
    if (syntax && syntax->count > 2) {
        fail_at(parser->error, syntax->children[2]->place, "a statement has one comparison");
        return suggest(parser->error, "give each its own line");
    }
    if (syntax && syntax->children[1]->joint == TOKEN_UNEQUAL) {
        fail_at(parser->error, syntax->place, "a statement cannot use !=");
        return suggest(parser->error, "write abs(a - b) > 0");
    }
    return syntax;
}

static bool read_heading(Draft *draft, Parser *parser)
{
    Reader *reader = draft->reader;
    Place place = parser->next->place;
    const char *name = parse_label(parser);
    if (!name || !parser_accept(parser, TOKEN_COLON)) {
        parser_fail(parser, "a colon after the name");
        return suggest(reader->error, "write NAME: A <= B, with letters, digits and _ in the name");
    }
    bool taken = draft->statement.kind == STATEMENT_CONDITION && statement_is_built_in(name);
    for (guint i = 0; i < reader->statements->len; i++)
        taken |= strcmp(g_array_index(reader->statements, Statement, i).name, name) == 0;
    if (taken) {
        fail_at(reader->error, place, "there is already a statement called '%s'", name);
        return suggest(reader->error, "choose another name");
    }
    draft->statement.name = name;
    return reader->statements->len < CASE_LIST_LIMIT ||
           fail_at(reader->error, place, "this is past the limit of %d claims and conditions",
                   CASE_LIST_LIMIT);
}

static bool read_statement(Reader *reader, Parser *parser, StatementKind kind)
{
    g_autoptr(GArray) ranges = g_array_new(false, false, sizeof(Range));
    g_autoptr(GArray) constants = g_array_new(false, false, sizeof(Expr));
    g_autoptr(GHashTable) ranging = g_hash_table_new(NULL, NULL);
    Draft draft = {reader, {.kind = kind}, ranges, constants, ranging, NULL};
    const Syntax *comparison = read_heading(&draft, parser) ? read_comparison(parser) : NULL;
    if (!comparison || !read_clauses(&draft, parser))
        return false;
    if (kind == STATEMENT_CONDITION && constants->len == 0) {
        parser_fail(parser, "'for some' and the constants");
        return suggest(reader->error, "add 'for some C0, C1', or write 'claim' if it has none");
    }
    if (!set_sides(&draft, comparison))
        return false;

    Statement *statement = &draft.statement;
    Place text = comparison->place;
    text.end = parser->next->place.end;
    statement->uses_infimum = reader->used_infimum;
    statement->text = place_line(reader->dag, text);
    statement->constants = expr_list(reader->dag, (Expr *)(void *)constants->data, constants->len);
    statement->region.range_count = ranges->len;
    statement->region.ranges = dag_adopt(reader->dag, g_array_steal(ranges, NULL), g_free);
    g_array_append_val(reader->statements, *statement);
    return true;
}

bool read_claim(Reader *reader, Parser *parser)
{
    return read_statement(reader, parser, STATEMENT_CLAIM);
}

bool read_condition(Reader *reader, Parser *parser)
{
    return read_statement(reader, parser, STATEMENT_CONDITION);
}
