/* The report in JSON: one object for each case. Bounds are strings, as they outgrow doubles. */
#include "proof/gloss.h"
#include "report/phrases.h"

#include <jansson.h>

enum { FORMAT_VERSION = 1, FORMULA_LIMIT = 2000 };

static json_t *text_value(const char *text)
{
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    return json_string(valid);
}

static json_t *owned_text_value(char *text)
{
    g_autofree char *owned = text;
    return text_value(owned);
}

static json_t *lines_value(const char *const *lines, size_t count)
{
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(array, text_value(lines[i]));
    return array;
}

/* A NULL value leaves the key out. */
static void put(json_t *object, const char *key, json_t *value)
{
    if (value)
        json_object_set_new(object, key, value);
}

static json_t *exact_value(Expr e) { return e ? owned_text_value(exact_text(e)) : NULL; }

static json_t *point_value(ExprList point)
{
    json_t *array = point.count ? json_array() : NULL;
    for (size_t i = 0; i < point.count; i++)
        json_array_append_new(array, exact_value(point.items[i]));
    return array;
}

static json_t *formula_value(Expr e, size_t limit)
{
    g_autoptr(GString) text = g_string_new(NULL);
    expr_list_write(text, (ExprList){&e, 1}, &notation_text, limit);
    return text_value(text->str);
}

static json_t *interval_value(const Interval *value, Precision precision)
{
    if (!value)
        return NULL;
    g_auto(Rounded) rounded = round_interval(value, precision);
    return json_pack("{s:s, s:s}", "lo", rounded.lo, "hi", rounded.hi);
}

static json_t *witness_value(const Witness *witness)
{
    if (witness->at.count == 0 && witness->extra.count == 0)
        return NULL;
    json_t *object = json_object();
    put(object, witness->is_curve ? "curve" : "at", point_value(witness->at));
    put(object, "to", point_value(witness->to));
    put(object, "variables", point_value(witness->extra));
    put(object, "limit", text_value(witness->limit));
    put(object, "integers", witness->integers ? json_true() : NULL);
    put(object, "lhs_leading", exact_value(witness->lhs_leading));
    put(object, "rhs_leading", exact_value(witness->rhs_leading));
    return object;
}

static void put_constants(json_t *object, const Findings *findings, const Statement *statement,
                          const Conclusion *conclusion)
{
    json_t *rounded = json_object(), *exact = json_object();
    for (size_t i = 0; i < conclusion->constant_count; i++) {
        const Constant *constant = &conclusion->constants[i];
        put(rounded, constant->name,
            owned_text_value(round_constant(statement, constant, findings->precision)));
        put(exact, constant->name, exact_value(constant->value));
    }
    put(object, "constants", rounded);
    put(object, "exact_constants", exact);
}

static json_t *statement_value(const Findings *findings, const Statement *statement)
{
    const Conclusion *conclusion = ledger_conclusion(findings->result->ledger, statement);
    json_t *object = json_pack("{s:s}", "verdict", verdict_names[conclusion->verdict]);
    if (statement->expected != VERDICT_UNKNOWN)
        put(object, "expected", json_string(verdict_names[statement->expected]));
    if (conclusion->verdict == VERDICT_PROVED)
        put_constants(object, findings, statement, conclusion);
    put(object, statement->kind == STATEMENT_P2 ? "S" : "best",
        interval_value(conclusion->best, findings->precision));
    put(object, "best_exact", exact_value(conclusion->best_exact));
    put(object, "witness", witness_value(&conclusion->witness));
    put(object, "reason", owned_text_value(plain_reason(findings, statement)));
    put(object, "steps", lines_value(conclusion->steps, conclusion->step_count));
    return object;
}

static json_t *entry_value(const Entry *entry, Precision precision)
{
    g_auto(Rounded) rounded = round_interval(&entry->value, precision);
    json_t *object = json_pack("{s:s, s:s, s:b}", "lo", rounded.lo, "hi", rounded.hi, "converged",
                               rounded.converged);
    put(object, "at", point_value(entry->at));
    put(object, "to", point_value(entry->to));
    put(object, "reason", text_value(entry->reason));
    put(object, "boxes", json_integer((json_int_t)entry->boxes));
    return object;
}

static json_t *table_value(const Findings *findings)
{
    json_t *table = json_array();
    for (size_t i = 0; i < findings->result->row_count; i++) {
        const Row *row = &findings->result->rows[i];
        json_t *object = json_pack("{s:o}", "radius", exact_value(row->radius));
        for (EntryKey key = 0; key < ENTRY_COUNT; key++)
            if (row->entries[key])
                put(object, entry_names[key], entry_value(row->entries[key], findings->precision));
        json_array_append_new(table, object);
    }
    return table;
}

static json_t *theorem_value(const Theorem *theorem)
{
    json_t *object = json_pack("{s:b}", "applies", theorem->applies);
    json_t *blockers = theorem->applies ? NULL : json_array();
    for (size_t i = 0; blockers && i < theorem->blocked_count; i++)
        json_array_append_new(blockers, text_value(theorem->blocked_by[i]->name));
    put(object, "blocked_by", blockers);
    put(object, "reason", text_value(theorem->sentence));
    return object;
}

static void put_steps(json_t *object, const Findings *findings)
{
    const StepResult *steps = &findings->result->steps;
    json_t *theorems = steps->theorem_count ? json_object() : NULL;
    for (size_t i = 0; i < steps->theorem_count; i++)
        put(theorems, steps->theorems[i].name, theorem_value(&steps->theorems[i]));
    json_t *stability = json_object_get(theorems, "stability");
    if (stability) {
        put(stability, "K", exact_value(steps->index));
        put(stability, "stay_bound", interval_value(steps->stay_bound, findings->precision));
    }
    put(object, "theorems", theorems);
    put(object, "step_advice", text_value(steps->advice));
}

static json_t *quantity_value(const Quantity *quantity, bool is_vector)
{
    if (!quantity || quantity->obstacle)
        return NULL;
    ExprList values = quantity->values;
    if (!is_vector)
        return formula_value(values.items[0], FORMULA_LIMIT);
    json_t *array = json_array();
    for (size_t i = 0; i < values.count; i++)
        json_array_append_new(array,
                              formula_value(values.items[i], 1 + FORMULA_LIMIT / values.count));
    return array;
}

static void put_result(json_t *object, const Findings *findings)
{
    const Result *result = findings->result;
    if (!findings->table_only) {
        json_t *derived = json_object(), *verdicts = json_object(), *claims = json_object();
        put(derived, "F", quantity_value(result->objective, false));
        put(derived, "grad", quantity_value(result->gradient, true));
        put(derived, "G", quantity_value(result->moment, false));
        for (size_t i = 0; i < result->statement_count; i++) {
            const Statement *statement = result->statements[i];
            put(statement->kind == STATEMENT_CLAIM ? claims : verdicts, statement->name,
                statement_value(findings, statement));
        }
        put(object, "derived", derived);
        put(object, "verdicts", verdicts);
        put(object, "claims", claims);
    }
    put(object, "table", table_value(findings));
    put_steps(object, findings);
    put(object, "stopped", json_boolean(result->stopped));
}

/* A scalar, a list, or a list of rows, starting at `first`. */
static json_t *tensor_value(const Findings *findings, const Enclosure *enclosure, int rank,
                            size_t first)
{
    size_t order = findings->model->parameters.count;
    if (rank == 0) {
        json_t *object = interval_value(&enclosure->values[first], findings->precision);
        put(object, "reason", text_value(enclosure->reason));
        return object;
    }
    json_t *array = json_array();
    for (size_t i = 0; i < order; i++)
        json_array_append_new(array, tensor_value(findings, enclosure, rank - 1,
                                                  first + (rank == 2 ? i * order : i)));
    return array;
}

static void put_box(json_t *object, const Findings *findings)
{
    const BoxResult *box = findings->box;
    put(object, "box",
        json_pack("{s:o, s:o}", "lo", point_value(box->lo), "hi", point_value(box->hi)));
    for (size_t i = 0; i < BOX_PART_COUNT; i++) {
        BoxPart part = box_part(box, i);
        put(object, part.key, tensor_value(findings, part.enclosure, part.rank, 0));
    }
}

static void put_witness(json_t *object, const Findings *findings)
{
    const Counterexample *found = findings->witness->found;
    put(object, "statement", text_value(findings->witness->statement->name));
    put(object, "found", json_boolean(found));
    if (!found)
        return;
    json_t *constants = json_object();
    for (size_t i = 0; i < found->constant_count; i++)
        put(constants, found->constants[i].name, exact_value(found->constants[i].value));
    put(object, "constants", constants);
    put(object, "at", point_value(found->at));
    put(object, "to", point_value(found->to));
    put(object, "variables", point_value(found->extra));
    Precision precision = precision_to_separate(found->lhs, found->rhs, findings->precision);
    put(object, "lhs", interval_value(found->lhs, precision));
    put(object, "rhs", interval_value(found->rhs, precision));
    put(object, "lhs_text", text_value(found->lhs_text));
    put(object, "rhs_text", text_value(found->rhs_text));
}

static json_t *reproduction_value(const Findings *findings)
{
    const Model *model = findings->model;
    json_t *data = json_object();
    for (size_t i = 0; i < model->data_file_count; i++)
        put(data, model->data_files[i].path, json_string(model->data_files[i].sha256));
    return json_pack("{s:s, s:o, s:o, s:o}", "version", VERIFY_VERSION, "arguments",
                     text_value(findings->command), "sha256",
                     owned_text_value(findings_digest(findings)), "data", data);
}

static json_t *matrix_value(const GArray *summaries)
{
    json_t *matrix = json_array();
    for (size_t i = 0; i < summaries->len; i++) {
        const Summary *summary = &g_array_index(summaries, Summary, i);
        json_t *row = json_pack("{s:s, s:s}", "title", summary->title, "alpha", summary->alpha);
        for (StatementKind kind = 0; kind < STATEMENT_CONDITION; kind++)
            if (summary->shown[kind])
                put(row, statement_glosses[kind].key,
                    json_string(verdict_names[summary->verdicts[kind]]));
        json_array_append_new(matrix, row);
    }
    return matrix;
}

/* Takes the object. */
static void write_line(GString *out, json_t *object, bool indent)
{
    g_autofree char *line = json_dumps(object, JSON_INDENT(indent ? 2 : 0));
    g_string_append_printf(out, "%s\n", line);
    json_decref(object);
}

static void put_check(json_t *object, const CertificateCheck *check)
{
    put(object, "file", text_value(check->file));
    put(object, "accepted", json_boolean(!check->objection));
    put(object, "reason", text_value(check->objection));
    put(object, "checked", lines_value(check->lines, g_strv_length((char **)check->lines)));
}

static void put_case(json_t *object, const Findings *findings)
{
    const Model *model = findings->model;
    put(object, "title", text_value(findings_title(findings)));
    put(object, "file", text_value(model->file));
    put(object, "dimension", json_integer((json_int_t)model->parameters.count));
    put(object, "parameters", point_value(model->parameters));
    put(object, "alpha", text_value(expr_text(model->dag, model->alpha)));
    if (findings->box)
        put_box(object, findings);
    else if (findings->witness)
        put_witness(object, findings);
    else
        put_result(object, findings);
    put(object, "reproduce", reproduction_value(findings));
}

/* Each line is one case, so the matrix goes into the last; a line is held until the next comes. */
static void add(Report *report, const Findings *findings)
{
    json_t *object = json_pack("{s:i}", "format", FORMAT_VERSION);
    if (findings->check)
        put_check(object, findings->check);
    else
        put_case(object, findings);
    g_string_append(report->out, report->held->str);
    g_string_truncate(report->held, 0);
    write_line(report->held, object, report->terminal && !report->several);
}

static void end(Report *report)
{
    if (!report_has_matrix(report)) {
        g_string_append(report->out, report->held->str);
        return;
    }
    json_t *last = json_loads(report->held->str, 0, NULL);
    put(last, "matrix", matrix_value(report->summaries));
    write_line(report->out, last, false);
}

const Format format_json = {"json", NULL, add, end, NULL};
