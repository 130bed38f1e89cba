#include "case/model.h"

#include "case/evaluate.h"
#include "case/limits.h"
#include "case/statement.h"

/* Reading may take this long whatever the deadline, so that a short one gives a report. */
static const double least_reading_seconds = 0.5;

static bool read_option(Reader *reader, StatementReader *read, const char *name, const char *text)
{
    Parser parser;
    return !text || (parser_for_text(reader, &parser, name, text) && read(reader, &parser));
}

static bool check_settings_used(Reader *reader)
{
    for (const char *const *setting = reader->overrides.settings; setting && *setting; setting++) {
        if (g_hash_table_contains(reader->settings_used, *setting))
            continue;
        Parser parser;
        if (!parser_for_text(reader, &parser, "--set", *setting))
            return false;
        fail_at(reader->error, parser.next->place, "the case has no constant '%s'",
                place_brief(reader->dag, parser.next->place));
        return suggest(reader->error, "--set NAME=VALUE overrides a line 'const NAME = ...'");
    }
    return true;
}

static bool check_required_lines(Reader *reader, const Source *source)
{
    size_t length = strlen(source->text);
    while (length > 0 && g_ascii_isspace(source->text[length - 1]))
        length--;
    Place end = {source, length, length};
    if (reader->parameters->len == 0) {
        fail_at(reader->error, end, "the case has no 'param' line%s",
                reader->loss ? "" : " and no 'loss' line");
        return suggest(reader->error, "the shortest case is 'param theta', then 'loss theta^2'");
    }
    if (!reader->loss) {
        fail_at(reader->error, end, "the case has no 'loss' line");
        return suggest(reader->error, "add the loss of one sample, as in 'loss (theta - Z)^2'");
    }
    return reader_parameters(reader, end).count > 0;
}

static void finish_model(Reader *reader)
{
    Model *model = &reader->model;
    if (model->center.count == 0) {
        Expr *origin = DAG_NEW(reader->dag, Expr, model->parameters.count);
        for (size_t i = 0; i < model->parameters.count; i++)
            origin[i] = expr_integer(reader->dag, 0);
        model->center = (ExprList){origin, model->parameters.count};
    }
    if (model->start.count == 0)
        model->start = model->center;
    model->laws = reader_laws(reader);
    model->curves = (const ExprList *)(void *)reader->curves->data;
    model->curve_count = reader->curves->len;
    model->data_files = (const DataFile *)(void *)reader->data_files->data;
    model->data_file_count = reader->data_files->len;
    finish_statements(reader);
}

static bool read_case(Reader *reader, const Source *source)
{
    g_autoptr(GArray) postponed = g_array_new(false, false, sizeof(Parser));
    if (!read_option(reader, read_alpha, "--alpha", reader->overrides.alpha))
        return false;
    reader->alpha_is_fixed = reader->overrides.alpha;
    if (!read_lines(reader, source, postponed) || !check_required_lines(reader, source) ||
        !check_settings_used(reader) ||
        !read_option(reader, read_radius, "--radius", reader->overrides.radii))
        return false;
    finish_model(reader);
    for (guint i = 0; i < postponed->len; i++)
        if (!read_expect(reader, &g_array_index(postponed, Parser, i)))
            return false;
    finish_expectations(reader);
    return true;
}

static GArray *owned_array(Dag *dag, size_t item_size)
{
    return dag_adopt(dag, g_array_new(false, false, (guint)item_size),
                     (GDestroyNotify)g_array_unref);
}

static GHashTable *owned_table(Dag *dag)
{
    return dag_adopt(dag, g_hash_table_new(g_str_hash, g_str_equal),
                     (GDestroyNotify)g_hash_table_unref);
}

static Reader *reader_new(Dag *dag, const Source *source, Error *error)
{
    Reader *reader = DAG_NEW(dag, Reader, 1);
    g_autofree char *base_name = g_filename_display_basename(source->name);
    if (g_str_has_suffix(base_name, ".case"))
        *strrchr(base_name, '.') = '\0';
    *reader = (Reader){
        .model = {.dag = dag,
                  .file = source->name,
                  .source = source->text,
                  .title = dag_printf(dag, "%s", base_name),
                  .batch = 1,
                  .alpha = expr_integer(dag, 1),
                  .radii = EXPR_LIST(dag, expr_integer(dag, 1), expr_integer(dag, 2),
                                     expr_integer(dag, 4)),
                  .k = expr_variable(dag, ROLE_SYMBOL, SYMBOL_K, "k", SIGNS_NONNEGATIVE),
                  .t = expr_variable(dag, ROLE_SYMBOL, SYMBOL_T, "t", SIGNS_POSITIVE),
                  .f_star = expr_variable(dag, ROLE_SYMBOL, SYMBOL_F_STAR, "F_star", SIGNS_ANY)},
        .dag = dag,
        .error = error,
        .operations = CASE_OPERATION_LIMIT,
        .names = owned_table(dag),
        .definitions = owned_table(dag),
        .indicators =
            dag_adopt(dag, g_hash_table_new(NULL, NULL), (GDestroyNotify)g_hash_table_unref),
        .parameters = owned_array(dag, sizeof(Expr)),
        .laws = owned_array(dag, sizeof(Law)),
        .data_files = owned_array(dag, sizeof(DataFile)),
        .statements = owned_array(dag, sizeof(Statement)),
        .curves = owned_array(dag, sizeof(ExprList)),
    };
    return reader;
}

static Model *read_model(Dag *dag, const Source *source, const Overrides *overrides, Error *error)
{
    Reader *reader = reader_new(dag, source, error);
    g_autoptr(GHashTable) settings_used = g_hash_table_new(g_str_hash, g_str_equal);
    reader->settings_used = settings_used;
    if (overrides)
        reader->overrides = *overrides;
    Deadline deadline;
    if (reader->overrides.deadline) {
        deadline = deadline_in(least_reading_seconds, reader->overrides.deadline->cancelled);
        deadline.end = MAX(deadline.end, reader->overrides.deadline->end);
        reader->deadline = &deadline;
    }
    dag_set_deadline(dag, reader->deadline);
    bool valid = read_case(reader, source) && !error->message;
    reader->deadline = NULL;
    dag_set_deadline(dag, NULL);
    return valid ? &reader->model : NULL;
}

Model *model_parse(const char *file, const char *text, size_t length, const Overrides *overrides,
                   Error *error)
{
    if (length > (size_t)CASE_MEGABYTES_LIMIT << 20) {
        error_set(error, "the case %s is past the size limit of %d MB", file, CASE_MEGABYTES_LIMIT);
        return NULL;
    }
    Dag *dag = dag_new();
    const Source *source = source_new(dag, file, text, length, error);
    Model *model = source ? read_model(dag, source, overrides, error) : NULL;
    if (!model)
        dag_free(dag);
    return model;
}

Model *model_load(const char *file, const Overrides *overrides, Error *error)
{
    size_t length = 0;
    g_autofree char *text = source_read_file(file, "case", CASE_MEGABYTES_LIMIT, &length, error);
    return text ? model_parse(file, text, length, overrides, error) : NULL;
}

void model_free(Model *model)
{
    if (model)
        dag_free(model->dag);
}

Expr model_parse_expression(const Model *model, const char *what, const char *text, Error *error)
{
    Reader reader = *(const Reader *)model;
    reader.error = error;
    reader.operations = CASE_OPERATION_LIMIT;
    Parser parser;
    const Syntax *syntax =
        parser_for_text(&reader, &parser, what, text) ? parse_to_end(&parser) : NULL;
    if (!syntax)
        return NULL;
    const Value *value = evaluate_scalar(&reader, NULL, syntax, "this");
    if (value && !expr_is_valid(value->items[0].value))
        return fail_at(error, syntax->place, "this is undefined");
    return value ? value->items[0].value : NULL;
}
