#include "case/reader.h"

#include "case/limits.h"
#include "case/outcomes.h"
#include "case/settled.h"

Site reader_site(Reader *reader, Place place)
{
    return (Site){reader->dag,      reader->error,       reader_laws(reader),
                  reader->deadline, &reader->operations, place};
}

Laws reader_laws(const Reader *reader)
{
    return (Laws){(const Law *)(void *)reader->laws->data, reader->laws->len};
}

Signs reader_signs(Reader *reader, Expr e)
{
    return outcome_signs(reader->dag, reader_laws(reader), e);
}

bool reader_declare(Reader *reader, Binding binding)
{
    const Binding *earlier = g_hash_table_lookup(reader->names, binding.name);
    if (earlier) {
        size_t line = 1;
        for (size_t i = 0; i < earlier->place.start; i++)
            line += earlier->place.source->text[i] == '\n';
        fail_at(reader->error, binding.place, "'%s' is already declared, on line %zu", binding.name,
                line);
        return suggest(reader->error, "choose another name");
    }
    Binding *kept = DAG_NEW(reader->dag, Binding, 1);
    *kept = binding;
    kept->uses_infimum = reader->used_infimum;
    kept->order = g_hash_table_size(reader->names);
    return g_hash_table_insert(reader->names, (void *)kept->name, kept);
}

const Value *scope_find(const Scope *scope, const char *name)
{
    for (; scope && scope->name; scope = scope->outer)
        if (strcmp(scope->name, name) == 0)
            return scope->value;
    return NULL;
}

static size_t visible_count(const Scope *scope)
{
    while (scope && scope->name)
        scope = scope->outer;
    return scope ? scope->visible : SIZE_MAX;
}

const Binding *reader_find(const Reader *reader, const Scope *scope, const char *name)
{
    const Binding *binding = g_hash_table_lookup(reader->names, name);
    return binding && binding->order < visible_count(scope) ? binding : NULL;
}

bool reader_declares(const Reader *reader, const Scope *scope, const char *name)
{
    return scope_find(scope, name) || reader_find(reader, scope, name);
}

bool reader_sees_loss(const Reader *reader, const Scope *scope)
{
    return reader->loss && visible_count(scope) >= reader->declared_before_loss;
}

ExprList reader_parameters(Reader *reader, Place place)
{
    if (reader->parameters->len == 0) {
        fail_at(reader->error, place, "no parameter is declared yet");
        suggest(reader->error, "put a line such as 'param theta' above this one");
    } else if (!reader->used_parameters) {
        reader->used_parameters = place_brief(reader->dag, place);
        reader->model.parameters = expr_list(
            reader->dag, (const Expr *)(void *)reader->parameters->data, reader->parameters->len);
    }
    return reader->model.parameters;
}

ExprList reader_point(Reader *reader, const Value *value, Place place, bool fill, const char *what)
{
    size_t count = reader_parameters(reader, place).count;
    if (count > 0 && value_count(value) != count && !(fill && value_is_scalar(value))) {
        fail_at(reader->error, place, "%s is %s, but there %s %zu parameter%s", what,
                value_shape_text(reader->dag, value), count == 1 ? "is" : "are", count,
                count == 1 ? "" : "s");
        suggest(reader->error, "give one entry for each parameter, in their order: [a, b]");
        return (ExprList){0};
    }
    Expr *items = DAG_NEW(reader->dag, Expr, count);
    for (size_t i = 0; i < count; i++)
        items[i] = value_item(value, i).value;
    return (ExprList){items, count};
}

Value *reader_variables(Reader *reader, const Syntax *name, Role role, size_t first, size_t rows,
                        size_t columns, const Signs *signs)
{
    Site site = reader_site(reader, name->place);
    size_t limit = role == ROLE_RANDOM ? CASE_RANDOM_LIMIT : CASE_PARAMETER_LIMIT;
    if (first + rows * columns > limit)
        return SITE_FAIL(&site, "'%s' goes past the limit of %zu %s", name->text, limit,
                         role == ROLE_RANDOM ? "random variables" : "parameters");
    Value *value = value_new(&site, rows, columns);
    for (size_t i = 0; value && i < rows * columns; i++) {
        const char *text = name->text;
        if (columns > 1)
            text = dag_printf(site.dag, "%s[%zu,%zu]", text, i / columns + 1, i % columns + 1);
        else if (rows > 1)
            text = dag_printf(site.dag, "%s[%zu]", text, i + 1);
        value->items[i].value =
            expr_variable(site.dag, role, first + i, text, signs ? signs[i] : SIGNS_ANY);
    }
    return value;
}

bool reader_declarator(Reader *reader, Declarator *declarator, const Syntax *syntax)
{
    bool has_shape = syntax->kind == SYNTAX_INDEX;
    *declarator = (Declarator){has_shape ? syntax->children[0] : syntax, 1, 1, has_shape};
    if (declarator->name->kind != SYNTAX_NAME ||
        (has_shape && syntax->count != 2 && syntax->count != 3)) {
        fail_at(reader->error, syntax->place, "expected a name to declare, not '%s'",
                place_brief(reader->dag, syntax->place));
        return suggest(reader->error, "a scalar is 'a', a vector 'w[4]' and a matrix 'W[2,3]'");
    }
    return !has_shape || (evaluate_size(reader, NULL, &declarator->rows, syntax->children[1]) &&
                          (syntax->count == 2 ||
                           evaluate_size(reader, NULL, &declarator->columns, syntax->children[2])));
}
