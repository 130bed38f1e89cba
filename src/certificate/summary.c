#include "certificate/summary.h"

#include "base/decimal.h"
#include "expr/print.h"

json_t *summarise_interval(const Interval *value, slong digits)
{
    g_autofree char *lo = decimal_text_of_arf(value->lo, digits, ROUND_DOWN);
    g_autofree char *hi = decimal_text_of_arf(value->hi, digits, ROUND_UP);
    return json_pack("{s:s, s:s}", "lo", lo, "hi", hi);
}

static void add_point(json_t *summary, Dag *dag, const char *key, ExprList point)
{
    if (point.count == 0)
        return;
    json_t *coordinates = json_array();
    for (size_t i = 0; i < point.count; i++)
        json_array_append_new(coordinates, json_string(expr_text(dag, point.items[i])));
    json_object_set_new(summary, key, coordinates);
}

static json_t *summarise(Dag *dag, const Conclusion *conclusion, slong digits)
{
    json_t *constants = json_object();
    for (size_t i = 0; i < conclusion->constant_count; i++) {
        g_autofree char *text = decimal_text_or_fraction(conclusion->constants[i].value->value);
        json_object_set_new(constants, conclusion->constants[i].name, json_string(text));
    }
    json_t *summary = json_pack("{s:s, s:o}", "verdict",
                                conclusion->verdict == VERDICT_PROVED ? "proved" : "refuted",
                                "constants", constants);
    if (conclusion->best)
        json_object_set_new(summary, "best", summarise_interval(conclusion->best, digits));
    add_point(summary, dag, conclusion->witness.is_curve ? "curve" : "at", conclusion->witness.at);
    add_point(summary, dag, "to", conclusion->witness.to);
    add_point(summary, dag, "with", conclusion->witness.extra);
    return summary;
}

json_t *summarise_verdicts(Ledger *ledger, slong digits)
{
    const Model *model = ledger_model(ledger);
    json_t *verdicts = json_object();
    for (size_t i = 0; i < model->statement_count; i++) {
        const Conclusion *conclusion = ledger_conclusion(ledger, &model->statements[i]);
        if (conclusion->verdict != VERDICT_UNKNOWN)
            json_object_set_new(verdicts, model->statements[i].name,
                                summarise(model->dag, conclusion, digits));
    }
    return verdicts;
}

char *certificate_seal(json_t *certificate)
{
    g_autoptr(json_t) unsealed = json_copy(certificate);
    json_object_del(unsealed, "seal");
    g_autofree char *text = json_dumps(unsealed, JSON_COMPACT | JSON_SORT_KEYS);
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
}
