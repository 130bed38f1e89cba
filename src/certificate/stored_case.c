#include "certificate/stored_case.h"

#include <string.h>

/* The path by which the case finds its data: beside the certificate if all of it is there. */
static char *place_of_case(const char *original, json_t *data, const char *certificate_file)
{
    g_autofree char *folder = g_path_get_dirname(certificate_file);
    for (void *at = json_object_iter(data); at; at = json_object_iter_next(data, at)) {
        g_autofree char *beside = g_build_filename(folder, json_object_iter_key(at), NULL);
        if (!g_file_test(beside, G_FILE_TEST_IS_REGULAR))
            return g_strdup(original);
    }
    g_autofree char *name = g_path_get_basename(original);
    return g_build_filename(folder, name, NULL);
}

static bool has_same_data(const Model *model, const json_t *data, Error *error)
{
    for (size_t i = 0; i < model->data_file_count; i++) {
        const DataFile *file = &model->data_files[i];
        if (g_strcmp0(json_string_value(json_object_get(data, file->path)), file->sha256) != 0)
            return error_set(error, "the data file \"%s\" has changed: its SHA-256 is now %s",
                             file->path, file->sha256);
    }
    return true;
}

Model *stored_case_read(json_t *description, const char *certificate_file, const Deadline *deadline,
                        Error *error)
{
    const char *file = NULL, *source = NULL, *digest = NULL;
    json_t *data = NULL, *set = NULL;
    if (json_unpack(description, "{s:s, s:s, s:s, s:o, s:o}", "file", &file, "source", &source,
                    "sha256", &digest, "data", &data, "set", &set) != 0) {
        error_set(error, "its case is incomplete");
        return NULL;
    }
    g_autofree char *actual = g_compute_checksum_for_string(G_CHECKSUM_SHA256, source, -1);
    if (strcmp(actual, digest) != 0) {
        error_set(error, "its case has changed: the text does not have the recorded SHA-256");
        return NULL;
    }

    g_autofree const char **settings = g_new0(const char *, json_array_size(set) + 1);
    for (size_t i = 0; i < json_array_size(set); i++)
        settings[i] = json_string_value(json_array_get(set, i));
    Overrides overrides = {
        .settings = settings,
        .alpha = json_string_value(json_object_get(description, "alpha")),
        .radii = json_string_value(json_object_get(description, "radius")),
        .deadline = deadline,
    };
    g_autofree char *place = place_of_case(file, data, certificate_file);
    Error fault = {0};
    g_autoptr(Model) model = model_parse(place, source, strlen(source), &overrides, &fault);
    if (!model)
        error_set(error, "its case or data cannot be read: %s", fault.message);
    error_clear(&fault);
    return model && has_same_data(model, data, error) ? g_steal_pointer(&model) : NULL;
}
