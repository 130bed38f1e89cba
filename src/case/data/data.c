/* csv(...) and libsvm(...): a uniformly drawn row of a file. */
#include "case/data/features.h"
#include "case/data/options.h"
#include "case/limits.h"

static bool read_arguments(const RandomLine *line, DataOptions *options, const Syntax **forms)
{
    Reader *reader = line->reader;
    const Syntax *law = line->law;
    if (law->count == 0 || law->children[0]->kind != SYNTAX_STRING) {
        fail_at(reader->error, law->place, "%s needs the name of a file, in quotes", law->text);
        return suggest(reader->error,
                       "write csv(\"d.csv\", y = \"label\", x = rest) or libsvm(\"d\")");
    }
    g_autoptr(GHashTable) given = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 1; i < law->count; i++) {
        const Syntax *option = law->children[i];
        if (option->kind != SYNTAX_OPTION) {
            fail_at(reader->error, option->place, "expected NAME = COLUMNS after the file");
            return suggest(reader->error, "write y = \"label\", or x = [\"a\", \"b\"] for several");
        }
        if (!g_hash_table_add(given, (void *)option->text))
            return fail_at(reader->error, option->place, "'%s' is given twice", option->text);
        size_t owner = 0;
        while (owner < line->count && strcmp(line->names[owner].name->text, option->text) != 0)
            owner++;
        if (owner < line->count)
            forms[owner] = option->children[0];
        else if (!data_read_option(line, options, option))
            return false;
    }
    return data_finish_options(line, options);
}

/* Of two names for a LIBSVM file, the first is the label and the second the rest, unless given. */
static bool complete_forms(const RandomLine *line, const Syntax **forms, bool is_libsvm)
{
    for (size_t i = 0; i < line->count; i++) {
        const Syntax *name = line->names[i].name;
        if (forms[i])
            continue;
        if (!is_libsvm || line->count != 2) {
            fail_at(line->reader->error, name->place, "'%s' is given no column", name->text);
            return suggest(line->reader->error, "add %s = \"COLUMN\" or %s = rest to %s(...)",
                           name->text, name->text, line->law->text);
        }
        Syntax *form = DAG_NEW(line->reader->dag, Syntax, 1);
        *form = (Syntax){.kind = i == 0 ? SYNTAX_STRING : SYNTAX_NAME,
                         .place = name->place,
                         .text = i == 0 ? "label" : "rest"};
        forms[i] = form;
    }
    return true;
}

static const char *path_beside(Dag *dag, const char *case_file, const char *typed)
{
    g_autofree char *folder = g_path_get_dirname(case_file);
    if (g_path_is_absolute(typed) || strcmp(folder, ".") == 0)
        return typed;
    return dag_adopt(dag, g_build_filename(folder, typed, NULL), g_free);
}

/* Points the sheet at its text, in UTF-8 and after the byte order mark. Returns what to free. */
static char *load_text(const RandomLine *line, Sheet *sheet)
{
    Reader *reader = line->reader;
    const Syntax *typed = line->law->children[0];
    Error failure = {0};
    size_t length = 0;
    g_autofree char *bytes =
        source_read_file(sheet->path, "data", DATA_MEGABYTES_LIMIT, &length, &failure);
    if (!bytes) {
        fail_at(reader->error, typed->place, "%s", failure.message);
        error_clear(&failure);
        return g_file_test(sheet->path, G_FILE_TEST_EXISTS)
                   ? NULL
                   : suggest(reader->error, "a path is relative to the folder of the case");
    }
    char *digest = g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)bytes, length);
    DataFile file = {typed->text, dag_adopt(reader->dag, digest, g_free)};
    g_array_append_val(reader->data_files, file);

    if (sheet->options.encoding) {
        g_autofree char *encoded = g_steal_pointer(&bytes);
        bytes = g_convert(encoded, (gssize)length, "UTF-8", sheet->options.encoding, NULL, &length,
                          NULL);
        if (!bytes)
            return fail_at(reader->error, typed->place, "%s cannot be read in the encoding %s",
                           sheet->path, sheet->options.encoding);
    }
    if (memchr(bytes, '\0', length)) {
        fail_at(reader->error, typed->place, "%s is not UTF-8 text", sheet->path);
        return suggest(reader->error,
                       "save it as CSV in UTF-8, uncompressed; for Excel's \"Unicode "
                       "text\", add encoding = \"UTF-16\"");
    }
    size_t mark = g_str_has_prefix(bytes, "\uFEFF") ? strlen("\uFEFF") : 0;
    sheet->text = bytes + mark;
    sheet->length = length - mark;
    return g_steal_pointer(&bytes);
}

static bool open_sheet(Sheet *sheet, const Syntax *const *forms, size_t count, bool is_libsvm)
{
    if (is_libsvm)
        return sheet_open_libsvm(sheet);
    g_autoptr(GPtrArray) wanted = g_ptr_array_new();
    for (size_t i = 0; i < count; i++)
        selection_names(wanted, forms[i]);
    return sheet_open_csv(sheet, wanted);
}

static bool read_data_law(const RandomLine *line, bool is_libsvm)
{
    Reader *reader = line->reader;
    Sheet sheet = {.dag = reader->dag, .error = reader->error};
    g_autofree const Syntax **forms = g_new0(const Syntax *, line->count);
    if (!read_arguments(line, &sheet.options, forms) || !complete_forms(line, forms, is_libsvm))
        return false;
    sheet.path = path_beside(reader->dag, reader->model.file, line->law->children[0]->text);

    char *bytes = load_text(line, &sheet);
    bool is_open = bytes && open_sheet(&sheet, forms, line->count, is_libsvm);
    g_autoptr(GArray) picks = is_open ? selection_picks(reader, &sheet, forms, line->count) : NULL;
    g_autoptr(Cells) cells = cells_new(sheet.width);
    for (guint i = 0; picks && i < picks->len; i++) {
        Pick pick = g_array_index(picks, Pick, i);
        cells->columns[pick.column].is_number |= pick.kind == PICK_NUMBER;
        cells->columns[pick.column].is_label |= pick.kind != PICK_NUMBER;
    }
    bool is_read = picks && cells_read(cells, &sheet, reader->deadline);
    sheet_close(&sheet);
    g_free(bytes);
    return is_read && features_declare(line, &sheet, cells, picks);
}

bool read_csv_law(const RandomLine *line) { return read_data_law(line, false); }
bool read_libsvm_law(const RandomLine *line) { return read_data_law(line, true); }
