#include "report/phrases.h"

#include "base/decimal.h"
#include "proof/gloss.h"

enum { SHORT_FRACTION_BITS = 7 };

const Tone verdict_tones[] = {
    [VERDICT_UNKNOWN] = TONE_DOUBT,
    [VERDICT_PROVED] = TONE_GOOD,
    [VERDICT_REFUTED] = TONE_BAD,
};

static const Conclusion *conclusion_of(const Findings *findings, const Statement *statement)
{
    return ledger_conclusion(findings->result->ledger, statement);
}

const char *phrase_interval(Page *page, const Interval *value, Precision precision)
{
    g_auto(Rounded) rounded = round_interval(value, precision);
    if (g_str_equal(rounded.lo, rounded.hi))
        return page_number(page, rounded.lo);
    return page_phrase(page, "[%s, %s]", page_number(page, rounded.lo),
                       page_number(page, rounded.hi));
}

static bool is_short_fraction(Expr e)
{
    return expr_is_rational(e) && fmpq_height_bits(e->value) <= SHORT_FRACTION_BITS;
}

static const char *phrase_constant(Page *page, const Findings *findings, const Statement *statement,
                                   const Constant *constant)
{
    Expr value = constant->value;
    LOCAL_DECIMAL(decimal);
    if (!expr_is_rational(value) ||
        (is_short_fraction(value) && !decimal_set_exact(&decimal, value->value)))
        return page_expr(page, value);
    g_autofree char *rounded = round_constant(statement, constant, findings->precision);
    return page_number(page, rounded);
}

const char *phrase_constants(Page *page, const Findings *findings, const Statement *statement)
{
    const Conclusion *conclusion = conclusion_of(findings, statement);
    const char *list = "";
    for (size_t i = 0; i < conclusion->constant_count; i++) {
        const Constant *constant = &conclusion->constants[i];
        list = page_join(page, list, ", ",
                         page_phrase(page, "%s = %s", page_variable(page, constant->name),
                                     phrase_constant(page, findings, statement, constant)));
    }
    return list;
}

const char *phrase_best(Page *page, const Findings *findings, const Statement *statement)
{
    const Conclusion *conclusion = conclusion_of(findings, statement);
    if (!conclusion->best)
        return "";
    const char *name = page_variable(page, best_name(statement, conclusion));
    if (statement->kind == STATEMENT_A1)
        name = page_phrase(page, "inf %s", page_variable(page, "F"));
    else if (statement->kind != STATEMENT_P2)
        name = page_phrase(page, "the least %s", name);
    const char *interval = phrase_interval(page, conclusion->best, findings->precision);
    g_auto(Rounded) rounded = round_interval(conclusion->best, findings->precision);
    if (g_str_equal(rounded.lo, rounded.hi))
        return page_phrase(page, "%s = %s", name, interval);
    Expr exact = conclusion->best_exact;
    if (exact)
        name = page_phrase(page, "%s = %s", name, page_expr(page, exact));
    return exact && is_short_fraction(exact) ? name : page_phrase(page, "%s ∈ %s", name, interval);
}

static const char *phrase_assignment(Page *page, const char *name, ExprList values)
{
    if (values.count == 0)
        return "";
    return page_phrase(page, "%s = %s", page_variable(page, name), page_math(page, values));
}

const char *phrase_witness(Page *page, const Statement *statement, const Witness *witness)
{
    const char *place = page_join(page, phrase_assignment(page, "θ", witness->at), " and ",
                                  phrase_assignment(page, "φ", witness->to));
    size_t next = 0;
    for (size_t i = 0; i < statement->region.range_count && next < witness->extra.count; i++) {
        Expr variable = statement->region.ranges[i].variable;
        if (variable->role == ROLE_PARAMETER)
            continue;
        ExprList value = {&witness->extra.items[next++], 1};
        place = page_join(page, place, ", ", phrase_assignment(page, variable->name, value));
    }
    if (!*place)
        return "";
    if (!witness->is_curve)
        return page_phrase(page, "at %s", place);
    return page_phrase(page, witness->integers ? "along %s, for whole t" : "along %s", place);
}

const char *phrase_leading_terms(Page *page, const Witness *witness)
{
    if (!witness->lhs_leading || !witness->rhs_leading || !page_fits(page, witness->lhs_leading) ||
        !page_fits(page, witness->rhs_leading))
        return "";
    return page_phrase(page, "%s against %s", page_expr(page, witness->lhs_leading),
                       page_expr(page, witness->rhs_leading));
}

const char *phrase_bare_reason(Page *page, const Conclusion *conclusion)
{
    g_autofree char *reason = g_strdup(conclusion->reason ? conclusion->reason : "");
    if (g_str_has_suffix(reason, ".") && !g_str_has_suffix(reason, ".."))
        reason[strlen(reason) - 1] = '\0';
    return page_prose(page, reason);
}

const char *phrase_conclusion(Page *page, const Statement *statement, const Conclusion *conclusion)
{
    const char *witness = page_join(page, phrase_witness(page, statement, &conclusion->witness),
                                    ": ", phrase_leading_terms(page, &conclusion->witness));
    const char *reason = phrase_bare_reason(page, conclusion);
    g_auto(GStrv) halves = g_strsplit(reason, "at this point", 2);
    if (*witness && halves[0] && halves[1])
        return page_phrase(page, "%s%s%s", halves[0], witness, halves[1]);
    return page_join(page, reason, "; ", witness);
}

const char *phrase_reason(Page *page, const Findings *findings, const Statement *statement)
{
    return phrase_conclusion(page, statement, conclusion_of(findings, statement));
}

char *plain_reason(const Findings *findings, const Statement *statement)
{
    g_auto(Page) page = page_open(format_text.layout, NULL, false);
    return g_strdup(phrase_reason(&page, findings, statement));
}
