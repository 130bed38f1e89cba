#include "certificate/account.h"

#include "base/decimal.h"
#include "expr/print.h"
#include "proof/arithmetic.h"
#include "proof/gloss.h"
#include "proof/steps/theorems.h"

static void append_interval(GString *report, const Interval *value, slong digits)
{
    g_autofree char *lo = decimal_text_of_arf(value->lo, digits, ROUND_DOWN);
    g_autofree char *hi = decimal_text_of_arf(value->hi, digits, ROUND_UP);
    g_string_append_printf(report, "[%s, %s]", lo, hi);
}

/* The text comes from a file: control characters in it must not reach a terminal. */
static void append_quoted(GString *report, const char *text)
{
    g_string_append(report, "  | ");
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        if (c == '\n' && at[1])
            g_string_append(report, "\n  | ");
        else if (c != '\n' && c != '\r')
            g_string_append_unichar(report, g_unichar_iscntrl(c) ? ' ' : c);
    }
    g_string_append_c(report, '\n');
}

static void append_case(GString *report, const Model *model, const json_t *description)
{
    g_string_append_printf(report, "The case, with SHA-256 %s:\n",
                           json_string_value(json_object_get(description, "sha256")));
    append_quoted(report, model->source);
    const json_t *settings = json_object_get(description, "set");
    for (size_t i = 0; json_is_string(json_array_get(settings, i)); i++) {
        g_string_append(report, "with the setting\n");
        append_quoted(report, json_string_value(json_array_get(settings, i)));
    }
    for (size_t i = 0; i < model->data_file_count; i++)
        g_string_append_printf(report, "with data of SHA-256 %s\n", model->data_files[i].sha256);
    g_string_append_printf(report, "Checked, for α = %s:\n", expr_text(model->dag, model->alpha));
}

static void append_conclusion(GString *report, Dag *dag, const Statement *statement,
                              const Conclusion *conclusion, slong digits)
{
    bool is_own = statement->kind >= STATEMENT_CONDITION;
    g_string_append_printf(report, "  %s is %s: %s", statement->name,
                           conclusion->verdict == VERDICT_PROVED ? "proved" : "refuted",
                           is_own ? statement->text : statement_glosses[statement->kind].text);
    for (size_t i = 0; i < conclusion->constant_count; i++) {
        g_autofree char *text = decimal_text_or_fraction(conclusion->constants[i].value->value);
        g_string_append_printf(report, "%s%s = %s", i ? ", " : ", with ",
                               conclusion->constants[i].name, text);
    }
    if (conclusion->best) {
        g_string_append_printf(report, "; the exact %s is in ", best_name(statement, conclusion));
        append_interval(report, conclusion->best, digits);
    }
    const Witness *witness = &conclusion->witness;
    if (witness->at.count)
        g_string_append_printf(report, "; it fails %s %s", witness->is_curve ? "along" : "at",
                               expr_list_text(dag, witness->at));
    if (witness->to.count)
        g_string_append_printf(report, " and %s", expr_list_text(dag, witness->to));
    g_string_append_c(report, '\n');
}

static void append_table(GString *report, Ledger *ledger, const Entry *const *extrema, size_t count,
                         slong digits)
{
    g_autoptr(GHashTable) radii = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < count; i++) {
        Expr radius = extrema[i]->radius;
        if (!g_hash_table_add(radii, (gpointer)radius))
            continue;
        g_autofree char *radius_text = decimal_text_or_fraction(radius->value);
        for (EntryKey key = 0; key < ENTRY_COUNT; key++) {
            const Entry *entry = entry_combine(ledger, key, radius, extrema, count);
            if (!entry)
                continue;
            g_string_append_printf(report, "  %s at radius %s is in ", entry_names[key],
                                   radius_text);
            append_interval(report, &entry->value, digits);
            g_string_append_c(report, '\n');
        }
    }
}

void account_append(GString *report, Ledger *ledger, const json_t *description,
                    const Entry *const *extrema, size_t count, slong digits)
{
    const Model *model = ledger_model(ledger);
    append_case(report, model, description);
    for (size_t i = 0; i < model->statement_count; i++) {
        const Conclusion *conclusion = ledger_conclusion(ledger, &model->statements[i]);
        if (conclusion->verdict != VERDICT_UNKNOWN)
            append_conclusion(report, model->dag, &model->statements[i], conclusion, digits);
    }
    StepResult steps = check_theorems(ledger);
    for (size_t i = 0; i < steps.theorem_count; i++) {
        if (steps.theorems[i].applies)
            g_string_append_printf(report, "  the %s theorem applies\n", steps.theorems[i].name);
    }
    append_table(report, ledger, extrema, count, digits);
}
