/* The error for a name that has no meaning, with what was probably meant. */
#include "case/evaluate.h"

#include "case/builtin/builtin.h"
#include "case/spelling.h"
#include "law/distribution.h"

static const Synonym function_synonyms[] = {
    {"lg", "write log2(x) or log10(x)"},
    {"logistic sigma σ", "the logistic function is sigmoid(x)"},
    {"absolute", "write abs(x)"},
    {"fmax fmin", "write max(a, b) or min(a, b)"},
    {"hinge", "write relu(1 - y*score)"},
    {"pinball quantile", "write max(tau*r, (tau - 1)*r)"},
    {"mse", "write (score - y)^2"},
    {"bce", "for y in {0, 1}, write softplus(score) - y*score"},
    {"cross_entropy crossentropy", "for a label y in 1..n, write logsumexp(z) - z[y]"},
    {"phi φ", "write normcdf(x), or normpdf(x) for the density"},
    {"heaviside ind i", "write indicator(a <= b)"},
    {"floor ceil round mod", "there is no rounding; write a few steps with if(a <= b, x, y)"},
    {"average expectation", "an expectation is E(x), and the mean of a vector mean(x)"},
    {"var variance", "write Var(x)"},
    {"length size", "write len(x)"},
    {"inner matmul", "write dot(a, b) or A*x"},
    {"norm2 l2", "write norm(x)"},
    {"t", "write transpose(A)"},
    {"product", "write prod(x)"},
    {"gradient nabla diff", "write grad(F)"},
    {"hessian", "write hess(F)"},
    {"eig eigmin eigmax", "write lambda_min(A) or lambda_max(A)"},
    {0},
};

static const Synonym name_synonyms[] = {
    {"e", "write exp(x) for e^x, or declare e on an earlier line"},
    {"k", "k is known only in a 'step' line; elsewhere, declare it first"},
    {"t", "a 'step' line counts with k = 0, 1, ...; t is known only in a 'curve' line, or after "
          "'for t in [a, b]'"},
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
            if (row->name[1] != '\0' && *row->name != '|' && builtin_find(reader, scope, row->name))
                spelling_offer(spelling, row->name);
}

/* Print runs names together: wx for w*x, and w2 for w[2] or w². */
static void suggest_split(Reader *reader, const Scope *scope, const char *word)
{
    for (const char *tail = g_utf8_next_char(word); *tail; tail = g_utf8_next_char(tail)) {
        g_autofree char *head = g_strndup(word, (size_t)(tail - word));
        const Binding *first = reader_find(reader, scope, head);
        const char *index = tail + (*tail == '_');
        if (!first || !first->value)
            continue;
        bool is_index = *index && (!index[strspn(index, "0123456789")] || scope_find(scope, index));
        if (reader_find(reader, scope, tail))
            suggest(reader->error, "write a product with '*': %s*%s", head, tail);
        else if (is_index && !value_is_scalar(first->value))
            suggest(reader->error, "an element is %s[%s]", head, index);
        else if (strcmp(tail, "_i") == 0 && expr_has(first->value->items[0].value, HAS_RANDOM))
            suggest(reader->error, "the loss is that of one sample, so write %s alone", head);
        else if (strcmp(tail, "2") == 0)
            suggest(reader->error, "a square is %s^2; or declare it on an earlier line", head);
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
    const char *unprefixed = strrchr(name->text, '.');
    if (unprefixed && builtin_named(unprefixed + 1))
        suggest(reader->error, "functions have no prefix: write %s",
                builtin_named(unprefixed + 1)->usage);
    else if (unprefixed)
        suggest(reader->error,
                "functions have no prefix, and values no methods: write exp(x) or dot(a, b)");
    suggest_split(reader, scope, name->text);
    Spelling spelling = {name->text, NULL, 0};
    offer_names_in_sight(&spelling, reader, scope);
    return spelling_suggest(
        reader->error, &spelling, is_call ? function_synonyms : name_synonyms,
        is_call ? "define it on an earlier line: let h(r) = ..."
                : "declare it on an earlier line, with param, const, random or let");
}
