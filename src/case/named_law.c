/* Laws with a name, such as normal(0, 1). */
#include "case/random.h"

#include "case/outcomes.h"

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
        !outcome_is_integer(reader_laws(reader), arguments[index]))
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

bool read_named_law(const RandomLine *line, const Distribution *distribution)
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

/* Names from papers, in lower case. */
static const struct {
    const char *name;
    DistributionName distribution;
} other_names[] = {
    {"n", DISTRIBUTION_NORMAL},        {"gaussian", DISTRIBUTION_NORMAL},
    {"u", DISTRIBUTION_UNIFORM},       {"unif", DISTRIBUTION_UNIFORM},
    {"exp", DISTRIBUTION_EXPONENTIAL}, {"t", DISTRIBUTION_STUDENT},
    {"bern", DISTRIBUTION_BERNOULLI},  {"ber", DISTRIBUTION_BERNOULLI},
    {"binom", DISTRIBUTION_BINOMIAL},  {"bin", DISTRIBUTION_BINOMIAL},
    {"pois", DISTRIBUTION_POISSON},
};

const Distribution *named_law_distribution(const char *name)
{
    g_autofree char *lower = g_utf8_strdown(name, -1);
    for (size_t i = 0; i < G_N_ELEMENTS(other_names); i++)
        if (strcmp(lower, other_names[i].name) == 0)
            return &distributions[other_names[i].distribution];
    return distribution_named(lower);
}

/* The standard deviation that the second argument is sure to mean, or NULL. It may be 1, I or
 * named; and N(m, s^2) always has a variance. */
static const Syntax *deviation_of(const Reader *reader, const Syntax *law)
{
    const Syntax *spread = law->children[1];
    if (syntax_is(spread, SYNTAX_NAME, "I") && !reader_find(reader, NULL, "I"))
        return syntax_new(reader->dag, SYNTAX_NUMBER, spread->place, "1", NULL, 0);
    if (strcmp(law->text, "N") == 0 && spread->kind == SYNTAX_POWER &&
        syntax_is(spread->children[1], SYNTAX_NUMBER, "2"))
        return syntax_new(reader->dag, SYNTAX_NOTATION, spread->place, "abs", spread->children, 1);
    return spread->kind == SYNTAX_OPTION || syntax_is(spread, SYNTAX_NUMBER, "1") ? spread : NULL;
}

/* Whether all books read these arguments alike. Some have a scale where others have a rate, and
 * they differ in where a geometric law starts and in the order of a Pareto law's arguments. */
static bool has_one_reading(const Distribution *distribution, const Syntax *law)
{
    if (distribution == DISTRIBUTION(EXPONENTIAL) || distribution == DISTRIBUTION(GAMMA)) {
        const Syntax *rate = law->children[law->count - 1];
        return rate->kind == SYNTAX_OPTION || syntax_is(rate, SYNTAX_NUMBER, "1");
    }
    const Distribution *const plain[] = {DISTRIBUTION(BERNOULLI), DISTRIBUTION(RADEMACHER),
                                         DISTRIBUTION(BINOMIAL),  DISTRIBUTION(POISSON),
                                         DISTRIBUTION(UNIFORM),   DISTRIBUTION(LAPLACE),
                                         DISTRIBUTION(STUDENT)};
    for (size_t i = 0; i < G_N_ELEMENTS(plain); i++)
        if (distribution == plain[i])
            return true;
    return false;
}

const Syntax *named_law_plain_form(const Reader *reader, const Syntax *law)
{
    const Distribution *distribution =
        distribution_named(law->text) ? NULL : named_law_distribution(law->text);
    if (!distribution || law->count != distribution->arity)
        return law;
    const Syntax *plain = NULL;
    if (distribution == DISTRIBUTION(NORMAL)) {
        const Syntax *arguments[] = {law->children[0], deviation_of(reader, law)};
        plain = syntax_new(reader->dag, law->kind, law->place, distribution->name, arguments, 2);
    } else if (has_one_reading(distribution, law)) {
        plain = syntax_new(reader->dag, law->kind, law->place, distribution->name, law->children,
                           law->count);
    }
    return plain ? plain : law;
}
