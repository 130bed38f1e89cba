/* The report as one rectangular table, with a record for each verdict, constant and bound. */
#include "proof/constants.h"
#include "proof/gloss.h"
#include "report/phrases.h"

#include <csv.h>

typedef struct {
    const char *title, *alpha;
    const char *kind, *name, *radius, *verdict, *lo, *hi, *converged, *detail;
    const Summary *summary; /* fills the columns of the matrix */
} Record;

/* A spreadsheet would run a cell that starts like a formula, unless an apostrophe comes first. */
static void write_text(GString *out, const char *text)
{
    if (!text || !*text)
        return;
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    bool is_formula = strspn(valid + strspn(valid, " "), "=+-@\t\r");
    g_autofree char *cell = g_strconcat(is_formula ? "'" : "", valid, NULL);
    size_t length = strlen(cell), room = 2 * length + 2;
    g_autofree char *quoted = g_malloc0(room + 1);
    csv_write(quoted, room, cell, length);
    g_string_append(out, strpbrk(cell, ",\";\t\r\n") ? quoted : cell);
}

static void write_record(Report *report, const Record *record)
{
    const char *texts[] = {record->title, record->alpha, record->kind, record->name};
    const char *plain[] = {record->radius, record->verdict, record->lo, record->hi,
                           record->converged};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_string_append(report->out, i ? "," : "");
        write_text(report->out, texts[i]);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(plain); i++)
        g_string_append_printf(report->out, ",%s", plain[i] ? plain[i] : "");
    g_string_append_c(report->out, ',');
    write_text(report->out, record->detail);
    for (StatementKind kind = 0; report->several && kind < STATEMENT_CONDITION; kind++) {
        const Summary *summary = record->summary;
        bool shown = summary && summary->shown[kind];
        g_string_append_printf(report->out, ",%s",
                               shown ? verdict_names[summary->verdicts[kind]] : "");
    }
    g_string_append_c(report->out, '\n');
}

static void write_interval(Report *report, Record record, const Interval *value,
                           Precision precision)
{
    g_auto(Rounded) rounded = round_interval(value, precision);
    record.lo = rounded.lo;
    record.hi = rounded.hi;
    record.converged = rounded.converged ? "true" : "false";
    write_record(report, &record);
}

static void write_statement(Report *report, Record record, const Findings *findings,
                            const Statement *statement)
{
    const Conclusion *conclusion = ledger_conclusion(findings->result->ledger, statement);
    g_autofree char *reason = plain_reason(findings, statement);
    record.name = statement->name;
    Record verdict = record;
    verdict.kind = statement->kind == STATEMENT_CLAIM ? "claim" : "verdict";
    verdict.verdict = verdict_names[conclusion->verdict];
    verdict.detail = reason;
    write_record(report, &verdict);

    record.kind = "constant";
    for (size_t i = 0; i < conclusion->constant_count; i++) {
        const Constant *constant = &conclusion->constants[i];
        g_autofree char *value = round_constant(statement, constant, findings->precision);
        Record line = record;
        line.detail = constant->name;
        *(constant_is_lower_bound(statement, constant) ? &line.lo : &line.hi) = value;
        write_record(report, &line);
    }
    if (conclusion->best) {
        record.kind = "best";
        record.detail = best_name(statement, conclusion);
        write_interval(report, record, conclusion->best, findings->precision);
    }
}

static void write_row(Report *report, Record record, const Findings *findings, const Row *row)
{
    g_autofree char *radius = exact_text(row->radius);
    record.kind = "entry";
    record.radius = radius;
    for (EntryKey key = 0; key < ENTRY_COUNT; key++) {
        if (!row->entries[key])
            continue;
        record.name = entry_names[key];
        record.detail = row->entries[key]->reason;
        write_interval(report, record, &row->entries[key]->value, findings->precision);
    }
}

static void write_result(Report *report, Record record, const Findings *findings)
{
    const Result *result = findings->result;
    for (size_t i = 0; i < result->statement_count; i++)
        if (statement_is_shown(result, result->statements[i]))
            write_statement(report, record, findings, result->statements[i]);
    for (size_t i = 0; i < result->row_count; i++)
        write_row(report, record, findings, &result->rows[i]);
    record.kind = "theorem";
    for (size_t i = 0; i < result->steps.theorem_count; i++) {
        const Theorem *theorem = &result->steps.theorems[i];
        record.name = theorem->name;
        record.verdict = theorem->applies ? "applies" : "blocked";
        record.detail = theorem->sentence;
        write_record(report, &record);
    }
}

static void write_box(Report *report, Record record, const Findings *findings)
{
    record.kind = "box";
    for (size_t i = 0; i < BOX_PART_COUNT; i++) {
        BoxPart part = box_part(findings->box, i);
        record.detail = part.enclosure->reason;
        for (size_t item = 0; item < part.enclosure->count; item++) {
            g_autofree char *label = box_part_label(findings->box, part, item);
            record.name = label;
            write_interval(report, record, &part.enclosure->values[item], findings->precision);
        }
    }
}

static void write_point(Report *report, Record record, const char *kind, ExprList point,
                        const Model *model)
{
    record.kind = kind;
    for (size_t i = 0; i < point.count; i++) {
        g_autofree char *value = exact_text(point.items[i]);
        record.lo = record.hi = value;
        record.detail = model->parameters.items[i]->name;
        write_record(report, &record);
    }
}

static void write_witness(Report *report, Record record, const Findings *findings)
{
    const Counterexample *found = findings->witness->found;
    if (!found)
        return;
    Precision precision = precision_to_separate(found->lhs, found->rhs, findings->precision);
    record.name = findings->witness->statement->name;
    write_point(report, record, "at", found->at, findings->model);
    write_point(report, record, "to", found->to, findings->model);
    for (int right = 0; right < 2; right++) {
        record.kind = right ? "rhs" : "lhs";
        record.detail = right ? found->rhs_text : found->lhs_text;
        write_interval(report, record, right ? found->rhs : found->lhs, precision);
    }
}

static void write_check(Report *report, const CertificateCheck *check)
{
    for (const char *const *line = check->lines; *line; line++)
        write_record(report, &(Record){.title = check->file, .kind = "checked", .detail = *line});
    write_record(report, &(Record){.title = check->file,
                                   .kind = "certificate",
                                   .verdict = check->objection ? "rejected" : "accepted",
                                   .detail = check->objection});
}

static void begin(Report *report)
{
    g_string_append(report->out, "case,alpha,kind,name,radius,verdict,lo,hi,converged,detail");
    for (StatementKind kind = 0; report->several && kind < STATEMENT_CONDITION; kind++)
        g_string_append_printf(report->out, ",%s", statement_glosses[kind].key);
    g_string_append_c(report->out, '\n');
}

static void add(Report *report, const Findings *findings)
{
    if (findings->check) {
        write_check(report, findings->check);
        return;
    }
    const Model *model = findings->model;
    Record record = {.title = findings_title(findings),
                     .alpha = expr_text(model->dag, model->alpha)};
    if (findings->box)
        write_box(report, record, findings);
    else if (findings->witness)
        write_witness(report, record, findings);
    else
        write_result(report, record, findings);
    g_autofree char *reproduction = findings_reproduction(findings);
    record.kind = "reproduce";
    record.detail = reproduction;
    write_record(report, &record);
}

static void end(Report *report)
{
    for (size_t i = 0; report_has_matrix(report) && i < report->summaries->len; i++) {
        const Summary *summary = &g_array_index(report->summaries, Summary, i);
        write_record(report, &(Record){.title = summary->title,
                                       .alpha = summary->alpha,
                                       .kind = "matrix",
                                       .summary = summary});
    }
}

const Format format_csv = {"csv", begin, add, end, NULL};
