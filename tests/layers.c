/* A folder of src/ includes only itself and the folders before it in src/meson.build. */
#include "support/suite.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

static int layer_index(char *const *layers, const char *name)
{
    for (int i = 0; layers[i]; i++)
        if (g_str_equal(layers[i], name))
            return i;
    ck_abort_msg("src/%s is not a layer", name);
    return -1;
}

/* The program is a client of the public headers alone. */
static bool may_include(char *const *layers, const char *user, const char *used)
{
    if (g_str_equal(user, "cli"))
        return g_str_equal(used, "cli");
    return layer_index(layers, used) <= layer_index(layers, user);
}

static size_t check_includes(char *const *layers, const char *layer, const char *path)
{
    static const char directive[] = "#include \"";
    g_autofree char *text = NULL;
    ck_assert(g_file_get_contents(path, &text, NULL, NULL));
    size_t count = 0;
    for (const char *at = text; (at = strstr(at, directive)); count++) {
        at += strlen(directive);
        g_autofree char *used = g_strndup(at, strcspn(at, "/\""));
        ck_assert_msg(may_include(layers, layer, used), "%s includes %s/", path, used);
    }
    return count;
}

static size_t check_folder(char *const *layers, const char *layer, const char *folder)
{
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    ck_assert_ptr_nonnull(entries);
    size_t count = 0;
    for (const char *name; (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        const char *owner = layer ? layer : name;
        if (g_file_test(path, G_FILE_TEST_IS_DIR))
            count += check_folder(layers, owner, path);
        else if (g_str_has_suffix(name, ".c") || g_str_has_suffix(name, ".h"))
            count += check_includes(layers, owner, path);
    }
    return count;
}

START_TEST(includes_follow_the_layers)
{
    g_auto(GStrv) layers = g_strsplit(LAYERS, ",", -1);
    ck_assert_uint_gt(check_folder(layers, NULL, SOURCE_ROOT "/src"), 100);
}
END_TEST

TEST_SUITE(layers) { tcase_add_test(tests, includes_follow_the_layers); }
