/* Handles, and the cases in them. */
#include "api/handle.h"

#include "api/enclosure.h"

const char *verify_version(void) { return VERIFY_VERSION; }

void verify_thread_cleanup(void) { flint_cleanup(); }

Verify *verify_new(void)
{
    Verify *verify = g_new0(Verify, 1);
    verify->strings = g_ptr_array_new_with_free_func(g_free);
    verify->enclosures = g_ptr_array_new_with_free_func(enclosure_free);
    return verify;
}

void handle_forget_results(Verify *verify)
{
    verify->findings = (Findings){0};
    verify->has_proofs = false;
    g_strfreev((char **)verify->check.lines);
    verify->check = (CertificateCheck){0};
    g_ptr_array_set_size(verify->strings, 0);
    g_ptr_array_set_size(verify->enclosures, 0);
    g_clear_pointer(&verify->error, g_free);
}

static void forget_case(Verify *verify)
{
    handle_forget_results(verify);
    g_clear_pointer(&verify->model, model_free);
    g_clear_pointer(&verify->file, g_free);
    g_clear_pointer(&verify->source, g_free);
}

void verify_free(Verify *verify)
{
    if (!verify)
        return;
    forget_case(verify);
    options_clear(&verify->options);
    g_ptr_array_unref(verify->strings);
    g_ptr_array_unref(verify->enclosures);
    g_free(verify);
}

const char *verify_error(const Verify *verify) { return verify->error; }

bool handle_fail(Verify *verify, Error *error)
{
    g_free(verify->error);
    verify->error = error_render(error);
    error_clear(error);
    return false;
}

const char *handle_keep(Verify *verify, char *string)
{
    g_ptr_array_add(verify->strings, string);
    return string;
}

bool verify_set(Verify *verify, const char *name, const char *value)
{
    DEFAULT_FLOATING_POINT;
    Error error = {0};
    bool changes_case = false;
    if (!options_set(&verify->options, name, value, &changes_case, &error))
        return handle_fail(verify, &error);
    verify->outdated |= changes_case;
    g_clear_pointer(&verify->error, g_free);
    return true;
}

void verify_on_progress(Verify *verify, VerifyProgress *progress, void *context)
{
    verify->progress = progress;
    verify->progress_context = context;
}

void verify_cancel(Verify *verify) { atomic_store(&verify->cancelled, true); }

const char *const *join_names(Dag *dag, const char *const *first, const char *const *second)
{
    if (!first && !second)
        return NULL;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (; first && *first; first++)
        g_strv_builder_add(builder, *first);
    for (; second && *second; second++)
        g_strv_builder_add(builder, *second);
    return dag_adopt(dag, g_strv_builder_end(builder), (GDestroyNotify)g_strfreev);
}

static Overrides copy_overrides(Dag *dag, const Overrides *overrides)
{
    return (Overrides){
        .settings = join_names(dag, overrides->settings, NULL),
        .alpha = overrides->alpha ? dag_printf(dag, "%s", overrides->alpha) : NULL,
        .radii = overrides->radii ? dag_printf(dag, "%s", overrides->radii) : NULL,
    };
}

/* From `text`, or from the file if that is NULL. */
static bool read_model(Verify *verify, const char *file, const char *text, Error *error)
{
    const Options *options = &verify->options;
    int64_t start = g_get_monotonic_time();
    verify->deadline = deadline_in(options_number(options, OPTION_TIME), &verify->cancelled);
    Overrides overrides = {
        .settings = options_values(options, OPTION_SET),
        .alpha = options_text(options, OPTION_ALPHA),
        .radii = options_text(options, OPTION_RADIUS),
        .deadline = &verify->deadline,
    };
    g_clear_pointer(&verify->model, model_free);
    verify->model = text ? model_parse(file, text, strlen(text), &overrides, error)
                         : model_load(file, &overrides, error);
    verify->load_seconds = (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
    if (verify->model)
        verify->overrides = copy_overrides(verify->model->dag, &overrides);
    verify->unused = true;
    verify->outdated = false;
    return verify->model;
}

static bool load(Verify *verify, const char *file, const char *text)
{
    DEFAULT_FLOATING_POINT;
    Error error = {0};
    forget_case(verify);
    if (!read_model(verify, file, text, &error)) {
        atomic_store(&verify->cancelled, false);
        return handle_fail(verify, &error);
    }
    verify->file = g_strdup(file);
    verify->source = g_strdup(verify->model->source);
    return true;
}

bool verify_load_file(Verify *verify, const char *path)
{
    return load(verify, path ? path : "", NULL);
}

bool verify_load_string(Verify *verify, const char *name, const char *text)
{
    return load(verify, name ? name : "case", text ? text : "");
}

const char *verify_data_file(const Verify *verify, size_t index)
{
    const Model *model = verify->model;
    return model && index < model->data_file_count ? model->data_files[index].location : NULL;
}

bool handle_begin(Verify *verify, Error *error)
{
    handle_forget_results(verify);
    if (!verify->source)
        return error_set(error, "no case is loaded");
    bool ready = verify->model && verify->unused && !verify->outdated;
    if (!ready && !read_model(verify, verify->file, verify->source, error))
        return false;
    double seconds = options_number(&verify->options, OPTION_TIME) - verify->load_seconds;
    verify->deadline = deadline_in(MAX(seconds, 0), &verify->cancelled);
    verify->unused = false;
    verify->load_seconds = 0;
    dag_set_deadline(verify->model->dag, &verify->deadline);
    return true;
}

VerifyStatus handle_end(Verify *verify, Error *error)
{
    static const VerifyStatus statuses[] = {
        [OUTCOME_MET] = VERIFY_OK,
        [OUTCOME_UNDECIDED] = VERIFY_UNDECIDED,
        [OUTCOME_CONTRADICTED] = VERIFY_CONTRADICTED,
    };
    if (!atomic_exchange(&verify->cancelled, false))
        verify->findings.spare_seconds =
            (double)(verify->deadline.end - g_get_monotonic_time()) / G_USEC_PER_SEC;
    if (error->message) {
        verify->findings = (Findings){0};
        handle_fail(verify, error);
        return VERIFY_BAD_INPUT;
    }
    dag_set_deadline(verify->model->dag, NULL);
    return statuses[findings_outcome(&verify->findings)];
}
