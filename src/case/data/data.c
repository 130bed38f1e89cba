/* csv(...) and libsvm(...): a uniformly drawn row of a file. */
#include "case/data/features.h"
#include "case/data/options.h"
#include "case/limits.h"

#include <pthread.h>

enum { THREADED_DIGEST_BYTES = 1 << 22 };

static const char *path_beside(Dag *dag, const char *case_file, const char *typed)
{
    g_autofree char *folder = g_path_get_dirname(case_file);
    if (g_path_is_absolute(typed) || strcmp(folder, ".") == 0)
        return typed;
    return dag_adopt(dag, g_build_filename(folder, typed, NULL), g_free);
}

/* A file in memory. Its digest takes a third as long as its cells, so it is made beside them. */
typedef struct {
    char *bytes, *converted, *digest;
    size_t length;
    pthread_t hasher;
    bool is_hashing;
} Contents;

static void *compute_digest(void *argument)
{
    Contents *contents = argument;
    contents->digest = g_compute_checksum_for_data(
        G_CHECKSUM_SHA256, (const guchar *)contents->bytes, contents->length);
    return NULL;
}

static bool read_contents(Contents *contents, const RandomLine *line, const char *path)
{
    Error failure = {0}, *error = line->reader->error;
    contents->bytes =
        source_read_file(path, "data", DATA_MEGABYTES_LIMIT, &contents->length, &failure);
    if (!contents->bytes) {
        fail_at(error, line->law->children[0]->place, "%s", failure.message);
        error_clear(&failure);
        if (!g_file_test(path, G_FILE_TEST_EXISTS))
            suggest(error, "a path is relative to the folder of the case");
        return false;
    }
    contents->is_hashing = contents->length >= THREADED_DIGEST_BYTES &&
                           pthread_create(&contents->hasher, NULL, compute_digest, contents) == 0;
    if (!contents->is_hashing)
        compute_digest(contents);
    return true;
}

/* Records the file in the model, and frees the rest. */
static void finish_contents(Contents *contents, const RandomLine *line, const char *path)
{
    if (contents->is_hashing)
        pthread_join(contents->hasher, NULL);
    DataFile file = {line->law->children[0]->text, path,
                     dag_adopt(line->reader->dag, contents->digest, g_free)};
    g_array_append_val(line->reader->data_files, file);
    g_free(contents->bytes);
    g_free(contents->converted);
}

/* Points the sheet at its text, in UTF-8 and after the byte order mark. */
static bool set_text(Sheet *sheet, Contents *contents, Place place)
{
    const char *text = contents->bytes, *encoding = sheet->options.encoding;
    size_t length = contents->length;
    if (*encoding)
        text = contents->converted =
            g_convert(text, (gssize)length, "UTF-8", encoding, NULL, &length, NULL);
    if (!text)
        return fail_at(sheet->error, place, "%s cannot be read in the encoding %s", sheet->path,
                       encoding);
    if (memchr(text, '\0', length)) {
        fail_at(sheet->error, place, "%s is not UTF-8 text", sheet->path);
        return suggest(sheet->error, "save it as CSV in UTF-8, uncompressed; for Excel's \"Unicode "
                                     "text\", add encoding = \"UTF-16\"");
    }
    size_t mark = byte_order_mark_length(text, length);
    sheet->text = text + mark;
    sheet->length = length - mark;
    return true;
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

bool read_data_law(const RandomLine *line)
{
    Reader *reader = line->reader;
    Sheet sheet = {.dag = reader->dag, .error = reader->error};
    g_autofree const Syntax **forms = g_new0(const Syntax *, line->count);
    if (!data_read_arguments(line, &sheet.options, forms))
        return false;
    sheet.path = path_beside(reader->dag, reader->model.file, line->law->children[0]->text);

    Contents contents = {0};
    if (!read_contents(&contents, line, sheet.path))
        return false;
    bool is_open = set_text(&sheet, &contents, line->law->children[0]->place) &&
                   open_sheet(&sheet, forms, line->count, data_is_libsvm(line));
    g_autoptr(GArray) picks = is_open ? selection_picks(reader, &sheet, forms, line->count) : NULL;
    g_autoptr(Cells) cells = cells_new(sheet.width);
    for (guint i = 0; picks && i < picks->len; i++) {
        Pick pick = g_array_index(picks, Pick, i);
        cells->columns[pick.column].is_number |= pick.kind == PICK_NUMBER;
        cells->columns[pick.column].is_label |= pick.kind != PICK_NUMBER;
    }
    bool is_read = picks && cells_read(cells, &sheet, reader->deadline);
    sheet_close(&sheet);
    finish_contents(&contents, line, sheet.path);
    return is_read && features_declare(line, &sheet, cells, picks);
}
