#include "case/spelling.h"

#include "case/builtin.h"
#include "law/distribution.h"

enum { LONGEST_WORD = 64 };

/* Insertions, deletions, changes and swaps of neighbours, without regard to case. */
static size_t edit_distance(const gunichar *a, size_t m, const gunichar *b, size_t n)
{
    size_t table[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (size_t i = 0; i <= m; i++) {
        for (size_t j = 0; j <= n; j++) {
            size_t best = i + j;
            if (i > 0 && j > 0)
                best = MIN(MIN(table[i - 1][j], table[i][j - 1]) + 1,
                           table[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = MIN(best, table[i - 2][j - 2] + 1);
            table[i][j] = best;
        }
    }
    return table[m][n];
}

static size_t lower_case(gunichar letters[LONGEST_WORD], const char *word)
{
    size_t count = 0;
    for (; *word && count < LONGEST_WORD; word = g_utf8_next_char(word))
        letters[count++] = g_unichar_tolower(g_utf8_get_char(word));
    return count;
}

/* Ties go to the first in the alphabet, so the order of offers does not matter. */
void spelling_offer(Spelling *spelling, const char *candidate)
{
    gunichar a[LONGEST_WORD], b[LONGEST_WORD];
    size_t m = lower_case(a, spelling->word), n = lower_case(b, candidate);
    size_t distance = edit_distance(a, m, b, n);
    if (distance > MAX(m, n) / 3)
        return;
    if (!spelling->nearest || distance < spelling->distance ||
        (distance == spelling->distance && strcmp(candidate, spelling->nearest) < 0))
        *spelling = (Spelling){spelling->word, candidate, distance};
}

void *spelling_suggest(Error *error, const Spelling *spelling, const Synonym *synonyms,
                       const char *otherwise)
{
    if (spelling->nearest && spelling->distance == 0 && spelling->word[1] != '\0')
        return suggest(error, "did you mean '%s'? Letter case matters", spelling->nearest);
    g_autofree char *lower = g_utf8_strdown(spelling->word, -1);
    for (; synonyms && synonyms->words; synonyms++) {
        g_auto(GStrv) words = g_strsplit(synonyms->words, " ", 0);
        if (g_strv_contains((const char *const *)words, lower))
            return suggest(error, "%s", synonyms->fix);
    }
    if (spelling->nearest)
        return suggest(error, "did you mean '%s'?", spelling->nearest);
    return otherwise ? suggest(error, "%s", otherwise) : NULL;
}

static const Synonym function_synonyms[] = {
    {"ln", "the natural logarithm is log(x)"},
    {"log2 log10 lg", "write log(x)/log(2) or log(x)/log(10)"},
    {"tan", "write sin(x)/cos(x)"},
    {"arctan", "write atan(x)"},
    {"pow power square", "write a power with ^, as in x^2"},
    {"logistic expit sigma σ", "the logistic function is sigmoid(x)"},
    {"logit", "write log(p/(1 - p))"},
    {"logsigmoid log_sigmoid", "write -softplus(-x)"},
    {"expm1", "write exp(x) - 1"},
    {"sgn", "write sign(x)"},
    {"fabs absolute", "write abs(x)"},
    {"maximum minimum fmax fmin", "write max(a, b) or min(a, b)"},
    {"clamp", "write clip(x, lo, hi)"},
    {"hinge", "write relu(1 - y*score)"},
    {"huber", "define it: let huber(r) = if(abs(r) <= 1, r^2/2, abs(r) - 1/2)"},
    {"gelu", "define it: let gelu(x) = x*(1 + erf(x/sqrt(2)))/2"},
    {"phi φ normcdf pnorm", "the normal distribution function is (1 + erf(x/sqrt(2)))/2"},
    {"where ifelse indicator heaviside", "write if(a <= b, x, y)"},
    {"mean average expectation 𝔼",
     "an expectation is E(x), and the mean of a vector sum(x)/len(x)"},
    {"variance", "write Var(x)"},
    {"length size", "write len(x)"},
    {"inner matmul", "write dot(a, b) or A*x"},
    {"norm2 l2", "write norm(x)"},
    {"t", "write transpose(A)"},
    {"tr", "write trace(A)"},
    {"product", "write prod(x)"},
    {"gradient nabla diff", "write grad(F)"},
    {"hessian", "write hess(F)"},
    {"eig eigmin eigmax", "write lambda_min(A) or lambda_max(A)"},
    {"zeros ones eye", "write the entries out: [0, 0] or diag([1, 1])"},
    {0},
};

static const Synonym name_synonyms[] = {
    {"e", "write exp(x) for e^x"},
    {"k", "k is known only in a 'step' line; elsewhere, declare it first"},
    {"t",
     "t is known only in a 'curve' line or after 'for t in [a, b]'; a transpose is transpose(A)"},
    {"inf infinity", "inf can only end a range: for x in [0, inf]"},
    {"f_lb f_min f_opt fstar", "the infimum of F is F_star"},
    {0},
};

static void offer_names_in_sight(Spelling *spelling, const Reader *reader, const Scope *scope)
{
    for (const Scope *local = scope; local && local->name; local = local->outer)
        spelling_offer(spelling, local->name);
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, reader->names);
    for (void *name; g_hash_table_iter_next(&iterator, &name, NULL);)
        spelling_offer(spelling, name);
    for (const Builtin *const *table = builtin_tables; *table; table++)
        for (const Builtin *row = *table; row->name; row++)
            if (row->name[1] != '\0' && builtin_find(reader, scope, row->name))
                spelling_offer(spelling, row->name);
}

/* Print runs names together: wx for w*x, and w_1 or w1 for w[1]. */
static void suggest_split(Reader *reader, const Scope *scope, const char *word)
{
    for (const char *tail = g_utf8_next_char(word); *tail; tail = g_utf8_next_char(tail)) {
        g_autofree char *head = g_strndup(word, (size_t)(tail - word));
        const Binding *first = reader_find(reader, scope, head);
        const char *index = tail + (*tail == '_');
        if (!first || !first->value)
            continue;
        if (reader_find(reader, scope, tail))
            suggest(reader->error, "write a product with '*': %s*%s", head, tail);
        else if (!value_is_scalar(first->value) &&
                 (g_ascii_isdigit(*index) || scope_find(scope, index)))
            suggest(reader->error, "an element is %s[%s]", head, index);
    }
}

void *fail_unknown_name(Reader *reader, const Scope *scope, const Syntax *name)
{
    bool is_call = name->kind == SYNTAX_CALL;
    if (builtin_named(name->text)) {
        fail_at(reader->error, name->place, "'%s' has a meaning only after the 'loss' line",
                name->text);
        return suggest(reader->error, "move this line below it, or declare '%s' first", name->text);
    }
    fail_at(reader->error, name->place, "unknown %s '%s'", is_call ? "function" : "name",
            name->text);
    if (is_call && distribution_named(name->text))
        suggest(reader->error, "give the random variable a line first: random Z ~ %s",
                place_brief(reader->dag, name->place));
    suggest_split(reader, scope, name->text);
    Spelling spelling = {name->text, NULL, 0};
    offer_names_in_sight(&spelling, reader, scope);
    return spelling_suggest(
        reader->error, &spelling, is_call ? function_synonyms : name_synonyms,
        is_call ? "define it on an earlier line: let h(r) = ..."
                : "declare it on an earlier line, with param, const, random or let");
}
