/* Holds what a certificate states against what its proofs give. */
#include "certificate/summary.h"
#include "proof/constants.h"

#include <math.h>
#include <string.h>

enum { BOUND_CHARACTERS_LIMIT = 30000 };

/* The end of the decimal's enclosure that claims more: the upper one of a lower bound. */
static bool read_bound(arf_t bound, const json_t *string, bool is_lower)
{
    const char *text = json_string_value(string);
    if (!text || !*text || strlen(text) > BOUND_CHARACTERS_LIMIT)
        return false;
    if (strcmp(text, "inf") == 0 || strcmp(text, "-inf") == 0) {
        arf_set_d(bound, text[0] == '-' ? -HUGE_VAL : HUGE_VAL);
        return true;
    }
    slong precision = 128 + 4 * (slong)strlen(text);
    LOCAL_ARB(ball);
    if (text[strspn(text, "0123456789+-.e")] || arb_set_str(ball, text, precision) != 0)
        return false;
    (is_lower ? arb_get_ubound_arf : arb_get_lbound_arf)(bound, ball, precision);
    return arf_is_finite(bound);
}

bool read_interval(Interval *value, const json_t *summary)
{
    return read_bound(value->lo, json_object_get(summary, "lo"), true) &&
           read_bound(value->hi, json_object_get(summary, "hi"), false);
}

static bool best_follows(const Conclusion *conclusion, const json_t *claimed)
{
    LOCAL_INTERVAL(stated);
    return !claimed || (conclusion->best && read_interval(&stated, claimed) &&
                        interval_contains(&stated, conclusion->best));
}

static bool constant_follows(const Model *model, const Statement *statement,
                             const Constant *constant, const char *claimed)
{
    Error error = {0};
    Expr stated = claimed ? model_parse_expression(model, "constant", claimed, &error) : NULL;
    error_clear(&error);
    return stated && expr_is_rational(stated) &&
           (stated == constant->value || (constant_may_worsen(statement, constant) &&
                                          constant_compare(statement, constant, stated) > 0));
}

static bool constants_follow(const Ledger *ledger, const Statement *statement,
                             const json_t *claimed)
{
    const Conclusion *conclusion = ledger_conclusion(ledger, statement);
    for (size_t i = 0; i < conclusion->constant_count; i++) {
        const Constant *constant = &conclusion->constants[i];
        if (!constant_follows(ledger_model(ledger), statement, constant,
                              json_string_value(json_object_get(claimed, constant->name))))
            return false;
    }
    return json_object_size(claimed) == conclusion->constant_count;
}

static bool part_follows(const Ledger *ledger, const Statement *statement, const char *key,
                         const json_t *claimed, const json_t *checked)
{
    if (json_equal(claimed, checked))
        return true;
    if (g_str_equal(key, "best"))
        return best_follows(ledger_conclusion(ledger, statement), claimed);
    return g_str_equal(key, "constants") && constants_follow(ledger, statement, claimed);
}

/* The first key, of either summary, at which the claimed one does not follow; or NULL. */
static const char *first_unproved_part(const Ledger *ledger, const Statement *statement,
                                       json_t *claimed, json_t *checked)
{
    json_t *const both[] = {checked, claimed};
    for (size_t i = 0; i < G_N_ELEMENTS(both); i++) {
        for (void *at = json_object_iter(both[i]); at; at = json_object_iter_next(both[i], at)) {
            const char *key = json_object_iter_key(at);
            if (!part_follows(ledger, statement, key, json_object_get(claimed, key),
                              json_object_get(checked, key)))
                return key;
        }
    }
    return NULL;
}

bool summary_follows(Ledger *ledger, json_t *claimed, slong digits, Error *error)
{
    g_autoptr(json_t) checked = summarise_verdicts(ledger, digits);
    for (void *at = json_object_iter(checked); at; at = json_object_iter_next(checked, at)) {
        const char *name = json_object_iter_key(at);
        const char *part =
            first_unproved_part(ledger, model_statement(ledger_model(ledger), name),
                                json_object_get(claimed, name), json_object_iter_value(at));
        if (part)
            return error_set(error, "what it states about %s (\"%s\") is not what its proof gives",
                             name, part);
    }
    return (json_is_object(claimed) && json_object_size(claimed) == json_object_size(checked)) ||
           error_set(error, "it states a verdict for which it has no proof");
}
