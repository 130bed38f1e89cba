#include "generated.h"

#include "support/cases.h"

const Model *model_on_data(const char *parameters, size_t rows, size_t features, const char *rest)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    g_autoptr(GString) data = g_string_new("y");
    for (size_t j = 0; j < features; j++)
        g_string_append_printf(data, ",x%zu", j);
    for (size_t i = 0; i < rows; i++) {
        g_string_append(data, g_rand_int_range(random, 0, 3) ? "\n1" : "\n-1");
        for (size_t j = 0; j < features; j++)
            g_string_append_printf(data, ",%de-3", g_rand_int_range(random, -700, 1000));
    }
    g_autofree char *text =
        g_strdup_printf("param %s\nrandom (y, x) ~ csv(\"%s\", y = \"y\", x = rest)\n%s",
                        parameters, test_file(data->str), rest);
    return test_model(text);
}
