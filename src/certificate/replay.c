#include "case/source.h"
#include "certificate/account.h"
#include "certificate/certificate.h"
#include "certificate/stored_case.h"
#include "certificate/summary.h"
#include "expr/print.h"
#include "proof/arithmetic.h"

enum { DIGITS_LIMIT = 1000, SHOWN_GUARD_DIGITS = 9 };

static bool replay_steps(Ledger *ledger, ObjectReader *reader, const json_t *steps, Error *error)
{
    for (size_t i = 0; i < json_array_size(steps); i++) {
        const json_t *step = json_array_get(steps, i);
        const char *name = json_string_value(json_object_get(step, "statement"));
        const Statement *statement = name ? model_statement(reader->model, name) : NULL;
        if (!statement)
            return error_set(error, "step %zu is about a statement that the case lacks", i + 1);
        if (!ledger_submit(ledger, statement, read_proof(reader, json_object_get(step, "proof"))))
            return error_set(error, "the proof about %s does not hold", statement->name);
    }
    return true;
}

static const Entry *read_entry(ObjectReader *reader, const json_t *item)
{
    EntryKey key = 0;
    const char *name = json_string_value(json_object_get(item, "key"));
    while (key < ENTRY_DRIFT && g_strcmp0(name, entry_names[key]) != 0)
        key++;
    Expr radius = read_expr(reader, json_object_get(item, "radius"));
    if (key == ENTRY_DRIFT || !expr_is_rational(radius) || fmpq_sgn(radius->value) <= 0)
        return NULL;
    Entry *entry = entry_new(reader->model->dag, key, radius);
    entry->at = read_exprs(reader, json_object_get(item, "at"));
    entry->to = read_exprs(reader, json_object_get(item, "to"));
    entry->proof = read_proof(reader, json_object_get(item, "proof"));
    return read_interval(&entry->value, item) && !reader->damaged ? entry : NULL;
}

static bool replay_table(const Entry **extrema, Ledger *ledger, ObjectReader *reader,
                         const json_t *table, Error *error)
{
    Dag *dag = ledger_dag(ledger);
    for (size_t i = 0; i < json_array_size(table); i++) {
        const Entry *entry = extrema[i] = read_entry(reader, json_array_get(table, i));
        if (!entry)
            return error_set(error, "entry %zu of its table is damaged", i + 1);
        if (!entry_is_proved(ledger, entry) || deadline_passed(ledger_deadline(ledger)))
            return error_set(error, "the bounds on %s at radius %s do not follow from their proof",
                             entry_names[entry->key], expr_text(dag, entry->radius));
    }
    return true;
}

static bool is_sealed(json_t *certificate, Error *error)
{
    g_autofree char *seal = certificate_seal(certificate);
    return g_strcmp0(seal, json_string_value(json_object_get(certificate, "seal"))) == 0 ||
           error_set(error, "it has been changed since it was written: its seal does not match");
}

static bool replay(GString *report, json_t *certificate, const char *file, const Deadline *deadline,
                   Error *error)
{
    json_int_t format = json_integer_value(json_object_get(certificate, "certificate"));
    if (format > CERTIFICATE_FORMAT)
        return error_set(error,
                         "it has format %lld, and this version reads up to %d: upgrade verify",
                         (long long)format, CERTIFICATE_FORMAT);
    json_t *description, *verdicts, *table, *steps, *proofs, *expressions;
    json_int_t digits = 0;
    if (format < 1 ||
        json_unpack(certificate, "{s:o, s:I, s:o, s:o, s:o, s:o, s:o}", "case", &description,
                    "digits", &digits, "verdicts", &verdicts, "table", &table, "steps", &steps,
                    "proofs", &proofs, "expressions", &expressions) != 0 ||
        digits <= SHOWN_GUARD_DIGITS || digits > DIGITS_LIMIT)
        return error_set(error, "it is not a certificate, or a part of it is missing");

    g_autoptr(Model) model = stored_case_read(description, file, deadline, error);
    if (!model)
        return false;
    dag_set_deadline(model->dag, deadline);
    ObjectReader reader = object_reader_new(model, expressions, proofs);
    if (reader.damaged)
        return error_set(error, "its proofs are damaged, or belong to another case");

    Ledger *ledger = ledger_new(derived_new(model), deadline);
    const Entry **extrema = DAG_NEW(model->dag, const Entry *, json_array_size(table));
    if (!replay_steps(ledger, &reader, steps, error) ||
        !summary_follows(ledger, verdicts, (slong)digits, error) ||
        !replay_table(extrema, ledger, &reader, table, error) || !is_sealed(certificate, error))
        return false;
    account_append(report, ledger, description, extrema, json_array_size(table),
                   (slong)digits - SHOWN_GUARD_DIGITS);
    return true;
}

/* Replays the JSON values of the text one after another. */
static bool replay_all(GString *report, const char *file, const char *text, size_t length,
                       const Deadline *deadline, Error *error)
{
    size_t at = 0;
    do {
        json_error_t fault;
        g_autoptr(json_t) certificate = json_loadb(
            text + at, length - at, JSON_DISABLE_EOF_CHECK | JSON_REJECT_DUPLICATES, &fault);
        if (!certificate)
            return error_set(error, "it is truncated, or is not JSON: %s", fault.text);
        if (at > 0)
            g_string_append_c(report, '\n');
        if (!replay(report, certificate, file, deadline, error))
            return false;
        at += (size_t)fault.position;
        while (at < length && g_ascii_isspace(text[at]))
            at++;
    } while (at < length);
    return true;
}

Replay certificate_check(GString *report, const char *file, const char *text, size_t length,
                         const Deadline *deadline, Error *error)
{
    Error fault = {0};
    if (replay_all(report, file, text, length, deadline, &fault))
        return REPLAY_ACCEPTED;
    bool stopped = deadline_passed(deadline);
    if (stopped)
        error_set(error, "the replay was stopped before its end, and shows nothing");
    else
        error_set(error, "the certificate is rejected: %s", fault.message);
    error_clear(&fault);
    if (!error->file)
        error->file = g_strdup(file);
    return stopped ? REPLAY_STOPPED : REPLAY_REJECTED;
}

Replay certificate_check_file(GString *report, const char *file, const Deadline *deadline,
                              Error *error)
{
    size_t length = 0;
    g_autofree char *text =
        source_read_file(file, "certificate", CERTIFICATE_MEGABYTES_LIMIT, &length, error);
    return text ? certificate_check(report, file, text, length, deadline, error)
                : REPLAY_UNREADABLE;
}
