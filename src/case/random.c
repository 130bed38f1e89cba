/* The `random` line, and named distributions. */
#include "case/random.h"

#include "case/evaluate.h"
#include "case/integer.h"
#include "case/limits.h"
#include "case/spelling.h"
#include "case/statement.h"
#include "law/distribution.h"

Value *random_variables(Reader *reader, const Syntax *name, size_t rows, size_t columns,
                        const Signs *signs)
{
    Value *value =
        reader_variables(reader, name, ROLE_RANDOM, reader->random_count, rows, columns, signs);
    reader->random_count += rows * columns;
    return value;
}

bool random_declare(Reader *reader, const Syntax *name, const Value *value)
{
    return value &&
           reader_declare(reader,
                          (Binding){.name = name->text, .place = name->place, .value = value});
}

const Value *random_argument(Reader *reader, const Syntax *syntax)
{
    const Value *value = evaluate(reader, NULL, syntax);
    if (!value)
        return NULL;
    if (!value_holds_only(reader, value, HAS_RANDOM, NULL, syntax->place, "a law"))
        return suggest(reader->error, "draw plain noise, and transform it: let X = theta + Z");
    return evaluate_settled(reader, NULL, syntax, HAS_RANDOM, "this part of the law");
}

const Syntax *random_braces(const RandomLine *line, const char *usage)
{
    const Syntax *law = line->law;
    if (law->count == 1 && law->children[0]->kind == SYNTAX_SET && law->children[0]->count > 0)
        return law->children[0];
    fail_at(line->reader->error, law->place, "%s needs a list in braces", law->text);
    return suggest(line->reader->error, "write %s", usage);
}

bool random_has_one_name(const RandomLine *line)
{
    if (line->count == 1)
        return true;
    fail_at(line->reader->error, line->names[1].name->place, "%s is the law of one variable",
            line->law->text);
    return suggest(line->reader->error, "give each a line, or write Z[2] for independent copies");
}

static const char *usage_of(Dag *dag, const Distribution *distribution)
{
    const Argument *arguments = distribution->arguments;
    if (distribution->arity == 0)
        return distribution->name;
    return dag_printf(dag, "%s(%s%s%s)", distribution->name, arguments[0].name,
                      distribution->arity > 1 ? ", " : "",
                      distribution->arity > 1 ? arguments[1].name : "");
}

static bool check_argument(const RandomLine *line, const Distribution *distribution,
                           const Expr *arguments, size_t index)
{
    Reader *reader = line->reader;
    Place place = line->law->children[index]->place;
    Domain domain = distribution_requirements(reader->dag, distribution, arguments, index);
    for (size_t i = 0; i < domain.count; i++) {
        Signs signs = reader_signs(reader, domain.items[i].value);
        if (signs_within(signs, domain.items[i].signs))
            continue;
        fail_at(reader->error, place, "%s, which %s for %s", domain.items[i].reason,
                signs & domain.items[i].signs ? "may fail" : "fails",
                place_brief(reader->dag, place));
        return suggest(reader->error, "the law is %s", usage_of(reader->dag, distribution));
    }
    if (distribution->arguments[index].range == ARGUMENT_COUNT &&
        !is_surely_integer(reader_laws(reader), arguments[index]))
        return fail_at(reader->error, place, "%s needs an integer %s", distribution->name,
                       distribution->arguments[index].name);
    return true;
}

/* An argument is a scalar, or has one item for each copy. An argument may carry its own name. */
static bool read_arguments(const RandomLine *line, const Distribution *distribution,
                           const Value **values)
{
    Reader *reader = line->reader;
    const Declarator *declarator = &line->names[0];
    if (line->law->count != distribution->arity) {
        fail_at(reader->error, line->law->place, "%s takes %zu argument%s, not %zu",
                distribution->name, distribution->arity, distribution->arity == 1 ? "" : "s",
                line->law->count);
        return suggest(reader->error, "write %s", usage_of(reader->dag, distribution));
    }
    for (size_t i = 0; i < distribution->arity; i++) {
        const Syntax *syntax = line->law->children[i];
        if (syntax_is(syntax, SYNTAX_OPTION, distribution->arguments[i].name)) {
            syntax = syntax->children[0];
        } else if (syntax->kind == SYNTAX_OPTION) {
            fail_at(reader->error, syntax->place, "argument %zu of %s is %s, not %s", i + 1,
                    distribution->name, distribution->arguments[i].name, syntax->text);
            return suggest(reader->error, "write %s", usage_of(reader->dag, distribution));
        }
        values[i] = random_argument(reader, syntax);
        if (!values[i])
            return false;
        if (!value_is_scalar(values[i]) &&
            (values[i]->rows != declarator->rows || values[i]->columns != declarator->columns)) {
            fail_at(reader->error, syntax->place, "this argument of %s is %s, unlike '%s'",
                    distribution->name, value_shape_text(reader->dag, values[i]),
                    declarator->name->text);
            return suggest(reader->error, "Z[2] ~ normal([0, 1], 1) is two independent variables; "
                                          "correlate them with 'let X = A*Z'");
        }
    }
    return true;
}

static bool read_named_law(const RandomLine *line, const Distribution *distribution)
{
    Reader *reader = line->reader;
    const Declarator *declarator = &line->names[0];
    const Value *values[G_N_ELEMENTS(distribution->arguments)] = {NULL};
    if (!random_has_one_name(line) || !read_arguments(line, distribution, values))
        return false;
    size_t arity = distribution->arity, copies = declarator->rows * declarator->columns;
    Expr *arguments = DAG_NEW(reader->dag, Expr, arity * copies + 1);
    g_autofree Signs *signs = g_new(Signs, copies);
    for (size_t copy = 0; copy < copies; copy++) {
        Expr *own = arguments + copy * arity;
        for (size_t i = 0; i < arity; i++) {
            own[i] = value_item(values[i], copy).value;
            if (!check_argument(line, distribution, own, i))
                return false;
        }
        signs[copy] = distribution_signs(reader->dag, distribution, own);
    }
    const Value *value =
        random_variables(reader, declarator->name, declarator->rows, declarator->columns, signs);
    for (size_t copy = 0; value && copy < copies; copy++) {
        Law law =
            distribution_law(reader->dag, distribution, (ExprList){arguments + copy * arity, arity},
                             value->items[copy].value);
        g_array_append_val(reader->laws, law);
    }
    return random_declare(reader, declarator->name, value);
}

static const struct {
    const char *name;
    bool (*read)(const RandomLine *line);
} other_laws[] = {
    {"finite", read_finite_law},
    {"moments", read_moments_law},
    {"csv", read_data_law},
    {"libsvm", read_data_law},
};

static bool fail_unknown_law(Reader *reader, const Syntax *law)
{
    static const Synonym synonyms[] = {
        {"gaussian gauss n norm randn", "write normal(mean, sd); the second is not the variance"},
        {"mvn mvnormal multivariate_normal", "write Z[2] ~ normal(0, 1), then let X = A*Z"},
        {"u unif rand", "write uniform(a, b)"},
        {"exp expon", "write exponential(rate)"},
        {"t student_t studentt", "write student(df)"},
        {"cauchy", "write student(1)"},
        {"lognormal", "write Z ~ normal(mean, sd), then let X = exp(Z)"},
        {"chi2 chisq chisquare", "write gamma(df/2, 1/2)"},
        {"beta", "write A ~ gamma(a, 1) and B ~ gamma(b, 1), then let X = A/(A + B)"},
        {"bern ber", "write bernoulli(p)"},
        {"binom bin", "write binomial(n, p)"},
        {"pois poi", "write poisson(mean)"},
        {"categorical discrete choice", "write finite {0: 1/4, 1: 3/4}"},
        {"data read_csv file tsv", "write csv(\"file.csv\", y = \"label\", x = rest)"},
        {0},
    };
    if (law->kind != SYNTAX_NAME && law->kind != SYNTAX_CALL) {
        fail_at(reader->error, law->place, "expected a distribution, not '%s'",
                place_brief(reader->dag, law->place));
        return suggest(reader->error,
                       "write normal(0, 1) or finite {0, 1}, and transform it with 'let'");
    }
    fail_at(reader->error, law->place, "unknown distribution '%s'", law->text);
    Spelling spelling = {law->text, NULL, 0};
    g_autoptr(GString) all = g_string_new("the distributions are");
    for (size_t i = 0; i < DISTRIBUTION_COUNT + G_N_ELEMENTS(other_laws); i++) {
        const char *name = i < DISTRIBUTION_COUNT ? distributions[i].name
                                                  : other_laws[i - DISTRIBUTION_COUNT].name;
        spelling_offer(&spelling, name);
        g_string_append_printf(all, "%s %s", i > 0 ? "," : "", name);
    }
    return spelling_suggest(reader->error, &spelling, synonyms, all->str);
}

static bool read_law(const RandomLine *line)
{
    if (line->law->kind == SYNTAX_NAME || line->law->kind == SYNTAX_CALL) {
        const Distribution *distribution = distribution_named(line->law->text);
        if (distribution)
            return read_named_law(line, distribution);
        for (size_t i = 0; i < G_N_ELEMENTS(other_laws); i++)
            if (strcmp(line->law->text, other_laws[i].name) == 0)
                return other_laws[i].read(line);
    }
    return fail_unknown_law(line->reader, line->law);
}

static bool expect_tilde(Parser *parser)
{
    if (parser_accept(parser, TOKEN_TILDE))
        return true;
    parser_fail(parser, "'~'");
    if (parser->next->kind == TOKEN_COMMA)
        return suggest(parser->error, "give each variable a line, or write (Y, Z) for a joint law");
    return suggest(parser->error, "write 'random Z ~ normal(0, 1)'; 'let' names an expression");
}

bool read_random(Reader *reader, Parser *parser)
{
    const Syntax *head = parse_operand(parser);
    const Syntax *law = head && expect_tilde(parser) ? parse_expression(parser) : NULL;
    if (!law || !parser_finish(parser))
        return false;
    bool joint = head->kind == SYNTAX_TUPLE;
    size_t count = joint ? head->count : 1;
    g_autofree Declarator *names = g_new(Declarator, count);
    for (size_t i = 0; i < count; i++) {
        if (!reader_declarator(reader, &names[i], joint ? head->children[i] : head))
            return false;
        if (names[i].rows * names[i].columns > CASE_RANDOM_LIMIT)
            return fail_at(reader->error, names[i].name->place,
                           "'%s' goes past the limit of %d random variables", names[i].name->text,
                           CASE_RANDOM_LIMIT);
    }
    return read_law(&(RandomLine){reader, names, count, law});
}
