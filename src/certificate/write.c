#include "certificate/certificate.h"
#include "certificate/summary.h"

#include <math.h>

enum { GUARD_DIGITS = 12 }; /* beyond the tolerance, so that reports' bounds follow from these */

static json_t *describe_case(const Model *model, const Overrides *overrides)
{
    json_t *settings = json_array(), *data = json_object();
    for (const char *const *setting = overrides->settings; setting && *setting; setting++)
        json_array_append_new(settings, json_string(*setting));
    for (size_t i = 0; i < model->data_file_count; i++)
        json_object_set_new(data, model->data_files[i].path,
                            json_string(model->data_files[i].sha256));
    g_autofree char *file = g_utf8_make_valid(model->file, -1);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, model->source, -1);
    return json_pack("{s:s, s:s, s:s, s:o, s:o, s:s?, s:s?}", "file", file, "source", model->source,
                     "sha256", digest, "data", data, "set", settings, "alpha", overrides->alpha,
                     "radius", overrides->radii);
}

static json_t *write_steps(ObjectWriter *writer, const Ledger *ledger)
{
    size_t count = 0;
    const LedgerEntry *entries = ledger_entries(ledger, &count);
    json_t *steps = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(steps,
                              json_pack("{s:s, s:o}", "statement", entries[i].statement->name,
                                        "proof", write_proof(writer, entries[i].proof)));
    return steps;
}

static json_t *write_entry(ObjectWriter *writer, const Entry *entry, slong digits)
{
    json_t *item = summarise_interval(&entry->value, digits);
    json_object_update_new(
        item,
        json_pack("{s:s, s:o, s:o, s:o, s:o}", "key", entry_names[entry->key], "radius",
                  write_expr(writer, entry->radius), "at", write_exprs(writer, entry->at), "to",
                  write_exprs(writer, entry->to), "proof", write_proof(writer, entry->proof)));
    return item;
}

char *certificate_write(Ledger *ledger, const Overrides *overrides, const Entry *const *extrema,
                        size_t extremum_count, double tolerance)
{
    slong digits = GUARD_DIGITS + (slong)CLAMP(round(-log10(tolerance)), 0, 300);
    g_auto(ObjectWriter) writer = object_writer_new();
    json_t *steps = write_steps(&writer, ledger), *table = json_array();
    for (size_t i = 0; i < extremum_count; i++)
        json_array_append_new(table, write_entry(&writer, extrema[i], digits));

    g_autoptr(json_t) certificate = json_pack(
        "{s:i, s:s, s:o, s:i, s:o, s:o, s:o, s:O, s:O}", "certificate", CERTIFICATE_FORMAT,
        "version", VERIFY_VERSION, "case", describe_case(ledger_model(ledger), overrides), "digits",
        (int)digits, "verdicts", summarise_verdicts(ledger, digits), "table", table, "steps", steps,
        "proofs", writer.proofs, "expressions", writer.expressions);
    g_autofree char *seal = certificate_seal(certificate);
    json_object_set_new(certificate, "seal", json_string(seal));
    g_autofree char *line = json_dumps(certificate, JSON_COMPACT);
    return g_strconcat(line, "\n", NULL);
}
