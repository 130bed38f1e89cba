/* The `random` line. */
#include "case/random.h"

#include "case/evaluate.h"
#include "case/limits.h"
#include "case/settled.h"
#include "case/spelling.h"
#include "case/statement.h"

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
    return value_settled(reader, value, syntax->place, "this part of the law");
}

const Syntax *random_braces(const RandomLine *line, const char *usage)
{
    const Syntax *law = line->law;
    if (law->count == 1 && law->children[0]->kind == SYNTAX_SET && law->children[0]->count > 0)
        return law->children[0];
    if (law->count == 1 && law->children[0]->kind != SYNTAX_SET &&
        law->place.source->text[law->children[0]->place.start] == '{') /* as in finite({3}) */
        return syntax_new(line->reader->dag, SYNTAX_SET, law->place, NULL, law->children, 1);
    fail_at(line->reader->error, law->place, "%s needs a list in braces", law->text);
    return suggest(line->reader->error, "write %s", usage);
}

bool random_has_one_name(const RandomLine *line)
{
    if (line->count == 1)
        return true;
    fail_at(line->reader->error, line->names[1].name->place, "%s is the law of one variable",
            line->law->text);
    return suggest(line->reader->error,
                   "for independent copies, leave out the brackets or write Z[2]");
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
        {"normal gaussian gauss n norm randn",
         "write normal(mean, sd); the second is not the variance"},
        {"mvn mvnormal multivariate_normal", "write Z[2] ~ normal(0, 1), then let X = A*Z"},
        {"u unif rand", "write uniform(a, b)"},
        {"exp expon", "write exponential(rate); its mean is 1/rate"},
        {"t student_t studentt", "write student(df)"},
        {"cauchy", "write Z ~ student(1), then let X = location + scale*Z"},
        {"lognormal", "write Z ~ normal(mean, sd), then let X = exp(Z)"},
        {"weibull", "write Z ~ exponential(1), then let X = scale*Z^(1/shape)"},
        {"gumbel", "write Z ~ exponential(1), then let X = location - scale*log(Z)"},
        {"logistic", "write U ~ uniform(0, 1), then let X = location + scale*logit(U)"},
        {"halfnormal", "write Z ~ normal(0, sd), then let X = abs(Z)"},
        {"chi2 chisq chisquare", "write gamma(df/2, 1/2)"},
        {"beta", "write A ~ gamma(a, 1) and B ~ gamma(b, 1), then let X = A/(A + B)"},
        {"categorical discrete choice randint", "write finite {1: 1/4, 2: 3/4}, or finite {1..n}"},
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
    const char *fix = synonym_fix(synonyms, law->text); /* says more than a change of case would */
    return fix ? suggest(reader->error, "%s", fix)
               : spelling_suggest(reader->error, &spelling, NULL, all->str);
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
    return suggest(parser->error, "write 'random Z ~ normal(0, 1)'; 'let' names an expression");
}

/* uniform[a, b] is uniform(a, b), and uniform {a, b} is finite {a, b}. */
static const Syntax *plain_form(const Reader *reader, const Syntax *law)
{
    bool is_interval = law->kind == SYNTAX_INDEX && law->children[0]->kind == SYNTAX_NAME;
    if (!is_interval && law->kind != SYNTAX_NAME && law->kind != SYNTAX_CALL)
        return law;
    const char *name = is_interval ? law->children[0]->text : law->text;
    bool is_uniform = named_law_distribution(name) == DISTRIBUTION(UNIFORM);
    if (is_interval)
        return is_uniform ? syntax_new(reader->dag, SYNTAX_CALL, law->place, "uniform",
                                       law->children + 1, law->count - 1)
                          : law;
    if (is_uniform && law->count == 1 && law->children[0]->kind == SYNTAX_SET)
        return syntax_new(reader->dag, SYNTAX_CALL, law->place, "finite", law->children, 1);
    return named_law_plain_form(reader, law);
}

static bool read_jointly(Reader *reader, const Syntax *const *heads, size_t count,
                         const Syntax *law)
{
    g_autofree Declarator *names = g_new(Declarator, count);
    for (size_t i = 0; i < count; i++) {
        if (!reader_declarator(reader, &names[i], heads[i]))
            return false;
        if (names[i].rows * names[i].columns > CASE_RANDOM_LIMIT)
            return fail_at(reader->error, names[i].name->place,
                           "'%s' goes past the limit of %d random variables", names[i].name->text,
                           CASE_RANDOM_LIMIT);
    }
    return read_law(&(RandomLine){reader, names, count, law});
}

/* N(0, I) is the law of a vector. One scalar would stand for all its elements at once. */
static bool has_needed_sizes(Reader *reader, const Syntax *heads, const Syntax *law)
{
    if (law->kind != SYNTAX_CALL || law->count != 2 ||
        !syntax_is(law->children[1], SYNTAX_NAME, "I") || reader_find(reader, NULL, "I"))
        return true;
    for (size_t i = 0; i < heads->count; i++) {
        const Syntax *head = heads->children[i];
        if (head->kind == SYNTAX_NAME) {
            fail_at(reader->error, head->place, "'%s' needs a length, as I does not give one",
                    head->text);
            return suggest(reader->error, "write %s[n] ~ N(0, I), or N(0, 1) for a scalar",
                           head->text);
        }
    }
    return true;
}

/* Without brackets, each of several names gets a draw of its own; but a file gives them one row. */
bool read_random(Reader *reader, Parser *parser)
{
    const Syntax *heads = parse_expressions(parser);
    const Syntax *law = heads && expect_tilde(parser) ? parse_to_end(parser) : NULL;
    if (!law || !has_needed_sizes(reader, heads, law))
        return false;
    law = plain_form(reader, law);
    if (heads->count > 1 &&
        (syntax_is(law, SYNTAX_CALL, "csv") || syntax_is(law, SYNTAX_CALL, "libsvm")))
        return read_jointly(reader, heads->children, heads->count, law);
    for (size_t i = 0; i < heads->count; i++) {
        const Syntax *head = heads->children[i];
        if (!(head->kind == SYNTAX_TUPLE ? read_jointly(reader, head->children, head->count, law)
                                         : read_jointly(reader, &head, 1, law)))
            return false;
    }
    return true;
}
