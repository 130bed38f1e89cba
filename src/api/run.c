/* The runs of a handle. */
#include "api/handle.h"

static Effort effort_of(Verify *verify)
{
    unsigned threads = (unsigned)options_number(&verify->options, OPTION_THREADS);
    return (Effort){
        .tolerance = options_number(&verify->options, OPTION_TOL),
        .threads = threads ? threads : g_get_num_processors(),
        .arithmetic = (Arithmetic)options_choice(&verify->options, OPTION_ARITHMETIC),
        .deadline = &verify->deadline,
        .progress = verify->progress,
        .progress_context = verify->progress_context,
    };
}

/* Starts the findings of `verify COMMAND FILE WORDS...`; the command may be NULL. */
static Findings *start_findings(Verify *verify, const char *command, const char *const *words)
{
    const Options *options = &verify->options;
    GString *line = g_string_new(command);
    append_argument(line, verify->file);
    for (; words && *words; words++)
        append_argument(line, *words);
    options_append(line, options);
    verify->findings = (Findings){
        .model = verify->model,
        .precision = {(slong)options_number(options, OPTION_DIGITS),
                      options_number(options, OPTION_TOL)},
        .command = handle_keep(verify, g_string_free(line, false)),
    };
    return &verify->findings;
}

static VerifyStatus run(Verify *verify, bool table_only)
{
    DEFAULT_FLOATING_POINT;
    Error error = {0};
    if (!handle_begin(verify, &error))
        return handle_end(verify, &error);
    Dag *dag = verify->model->dag;
    Findings *findings = start_findings(verify, table_only ? "table" : NULL, NULL);
    findings->table_only = table_only;
    findings->explain = join_names(dag, options_values(&verify->options, OPTION_EXPLAIN), NULL);
    Request request = {
        .effort = effort_of(verify),
        .table_only = table_only,
        .cross_check = options_choice(&verify->options, OPTION_CROSS_CHECK),
        .only = join_names(dag, options_values(&verify->options, OPTION_ONLY), findings->explain),
    };
    request.effort.keep_proofs = verify->keep_proofs;
    findings->result = decide(verify->model, &request, &error);
    verify->has_proofs = findings->result && verify->keep_proofs;
    return handle_end(verify, &error);
}

VerifyStatus verify_run(Verify *verify) { return run(verify, false); }
VerifyStatus verify_run_table(Verify *verify) { return run(verify, true); }

static bool enclose_box(Verify *verify, const char *text, Error *error)
{
    const Model *model = verify->model;
    g_auto(GStrv) sides = g_strsplit(text, ",", -1);
    size_t count = g_strv_length(sides);
    Expr *lo = DAG_NEW(model->dag, Expr, count), *hi = DAG_NEW(model->dag, Expr, count);
    for (size_t i = 0; i < count; i++) {
        g_auto(GStrv) ends = g_strsplit(sides[i], ":", 2);
        lo[i] = model_parse_expression(model, "--box", ends[0] ? ends[0] : "", error);
        hi[i] = lo[i] && ends[0] && ends[1] ? model_parse_expression(model, "--box", ends[1], error)
                                            : lo[i];
        if (!hi[i])
            return false;
    }
    Effort effort = effort_of(verify);
    Findings *findings = start_findings(verify, "eval", (const char *const[]){"--box", text, NULL});
    findings->box = decide_box(model, (ExprList){lo, count}, (ExprList){hi, count}, &effort, error);
    return findings->box;
}

VerifyStatus verify_run_box(Verify *verify, const char *box)
{
    DEFAULT_FLOATING_POINT;
    Error error = {0};
    if (handle_begin(verify, &error))
        enclose_box(verify, box ? box : "", &error);
    return handle_end(verify, &error);
}

/* NULL, with `error` set, unless `text` is a rational number. */
static Expr parse_rational(const Model *model, const char *option, const char *text, Error *error)
{
    Expr value = model_parse_expression(model, option, text, error);
    if (value && !expr_is_rational(value)) {
        error_set(error, "%s needs rational numbers, such as 10, 1e6 or 1/3, not '%s'", option,
                  text);
        return NULL;
    }
    return value;
}

static bool parse_constants(GArray *constants, const Model *model, const char *text, Error *error)
{
    g_auto(GStrv) items = g_strsplit(text, ",", -1);
    for (char **item = items; *item; item++) {
        char *equals = strchr(*item, '=');
        if (!equals)
            return error_set(error, "--constants needs NAME=VALUE,..., not '%s'", *item);
        *equals = '\0';
        Constant constant = {dag_printf(model->dag, "%s", g_strstrip(*item)),
                             parse_rational(model, "--constants", equals + 1, error)};
        if (!constant.value)
            return false;
        g_array_append_val(constants, constant);
    }
    return true;
}

static bool may_mention_lower_bound(const Statement *statement)
{
    return statement->kind == STATEMENT_A5 || statement->kind == STATEMENT_EXPECTED_SMOOTHNESS ||
           statement->kind >= STATEMENT_CONDITION;
}

/* What is known of the statement guides the search, and gives F_lb. */
static Ledger *prepare_ledger(Verify *verify, const char *name, Error *error)
{
    const Model *model = verify->model;
    const Statement *statement = model_statement(model, name);
    const char *const only[] = {name, statement && may_mention_lower_bound(statement) ? "A1" : NULL,
                                NULL};
    Request request = {.effort = effort_of(verify), .half_time = true, .only = only};
    const Result *result = decide(model, &request, error);
    dag_set_deadline(model->dag, &verify->deadline);
    return result ? result->ledger : NULL;
}

static bool search_witness(Verify *verify, const char *name, const char *given, Error *error)
{
    const Model *model = verify->model;
    g_autoptr(GArray) constants = g_array_new(false, false, sizeof(Constant));
    Ledger *ledger = parse_constants(constants, model, given, error)
                         ? prepare_ledger(verify, name, error)
                         : NULL;
    if (!ledger)
        return false;
    const Statement *statement = model_statement(model, name);
    if (!statement)
        return error_set(error, "'%s' is an entry of the table, not a statement", name);

    const char *const words[] = {name, *given ? "--constants" : NULL, given, NULL};
    Findings *findings = start_findings(verify, "witness", words);
    WitnessSearch *search = DAG_NEW(model->dag, WitnessSearch, 1);
    *search = (WitnessSearch){
        .statement = statement,
        .conclusion = ledger_conclusion(ledger, statement),
        .found = find_counterexample(ledger, statement, (const Constant *)constants->data,
                                     constants->len, error),
    };
    findings->witness = search;
    return !error->message;
}

VerifyStatus verify_run_witness(Verify *verify, const char *statement, const char *constants)
{
    DEFAULT_FLOATING_POINT;
    Error error = {0};
    g_autofree char *name = g_strdup(statement ? statement : ""); /* it may be the handle's own */
    if (handle_begin(verify, &error))
        search_witness(verify, name, constants ? constants : "", &error);
    return handle_end(verify, &error);
}
