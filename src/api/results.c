/* Reading what a run found. */
#include "api/enclosure.h"
#include "api/handle.h"
#include "report/phrases.h"

static const VerifyEnclosure *keep_interval(Verify *verify, const Interval *value)
{
    if (!value)
        return NULL;
    VerifyEnclosure *enclosure = enclosure_new(value, verify->findings.precision);
    g_ptr_array_add(verify->enclosures, enclosure);
    return enclosure;
}

static const VerifyEnclosure *keep_rational(Verify *verify, Expr value)
{
    if (!value || !expr_is_rational(value))
        return NULL;
    VerifyEnclosure *enclosure = enclosure_of_rational(value->value, verify->findings.precision);
    g_ptr_array_add(verify->enclosures, enclosure);
    return enclosure;
}

size_t verify_dimension(const Verify *verify)
{
    return verify->model ? verify->model->parameters.count : 0;
}

const char *verify_statement(const Verify *verify, size_t index)
{
    const Result *result = verify->findings.result;
    return result && index < result->statement_count ? result->statements[index]->name : NULL;
}

static const Statement *statement_named(const Verify *verify, const char *name)
{
    return verify->findings.result && name ? model_statement(verify->model, name) : NULL;
}

static const Conclusion *conclusion_named(const Verify *verify, const char *name)
{
    static const Conclusion none = {0};
    const Statement *statement = statement_named(verify, name);
    return statement ? ledger_conclusion(verify->findings.result->ledger, statement) : &none;
}

VerifyVerdict verify_verdict(const Verify *verify, const char *statement)
{
    Verdict verdict = conclusion_named(verify, statement)->verdict;
    return verdict == VERDICT_PROVED    ? VERIFY_PROVED
           : verdict == VERDICT_REFUTED ? VERIFY_REFUTED
                                        : VERIFY_UNKNOWN;
}

const char *verify_reason(Verify *verify, const char *statement)
{
    DEFAULT_FLOATING_POINT;
    const Statement *found = statement_named(verify, statement);
    return found ? handle_keep(verify, plain_reason(&verify->findings, found)) : NULL;
}

const VerifyEnclosure *verify_constant(Verify *verify, const char *statement, const char *name)
{
    const Conclusion *conclusion = conclusion_named(verify, statement);
    for (size_t i = 0; i < conclusion->constant_count; i++)
        if (g_strcmp0(conclusion->constants[i].name, name) == 0)
            return keep_rational(verify, conclusion->constants[i].value);
    return NULL;
}

const VerifyEnclosure *verify_best(Verify *verify, const char *statement)
{
    return keep_interval(verify, conclusion_named(verify, statement)->best);
}

static const Row *row_at(const Verify *verify, size_t row)
{
    const Result *result = verify->findings.result;
    return result && row < result->row_count ? &result->rows[row] : NULL;
}

const char *verify_radius(Verify *verify, size_t row)
{
    const Row *found = row_at(verify, row);
    return found ? handle_keep(verify, exact_text(found->radius)) : NULL;
}

const VerifyEnclosure *verify_entry(Verify *verify, size_t row, const char *key)
{
    const Row *found = row_at(verify, row);
    for (EntryKey i = 0; found && i < ENTRY_COUNT; i++)
        if (found->entries[i] && g_strcmp0(entry_names[i], key) == 0)
            return keep_interval(verify, &found->entries[i]->value);
    return NULL;
}

static const VerifyEnclosure *witness_value(Verify *verify, const Counterexample *found,
                                            const char *name, size_t index)
{
    if (g_str_equal(name, "at") || g_str_equal(name, "to")) {
        ExprList point = *name == 'a' ? found->at : found->to;
        return index < point.count ? keep_rational(verify, point.items[index]) : NULL;
    }
    if (index == 0 && (g_str_equal(name, "lhs") || g_str_equal(name, "rhs")))
        return keep_interval(verify, *name == 'l' ? found->lhs : found->rhs);
    return NULL;
}

const VerifyEnclosure *verify_value(Verify *verify, const char *name, size_t index)
{
    const Findings *findings = &verify->findings;
    if (name && findings->witness && findings->witness->found)
        return witness_value(verify, findings->witness->found, name, index);
    for (size_t i = 0; findings->box && i < BOX_PART_COUNT; i++) {
        BoxPart part = box_part(findings->box, i);
        if (g_strcmp0(part.key, name) == 0 && index < part.enclosure->count)
            return keep_interval(verify, &part.enclosure->values[index]);
    }
    return NULL;
}
