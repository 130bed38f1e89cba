/* Functions that choose: the least, the largest, or by a test. */
#include "case/builtin/builtin.h"

#include "case/arithmetic.h"
#include "case/evaluate.h"
#include "case/limits.h"

/* Of the elements of one argument, or of several arguments element by element. */
static const Value *extreme(const Call *call, Reduction *reduction)
{
    if (call->syntax->count == 1)
        return value_reduce(&call->site, call->arguments[0], NULL, reduction);
    return value_combine(&call->site, call->arguments, call->syntax->count, reduction);
}

static const Value *maximum(const Call *call) { return extreme(call, reduction_max); }
static const Value *minimum(const Call *call) { return extreme(call, reduction_min); }

static const Value *clip(const Call *call)
{
    const Value *sides[] = {value_combine(&call->site, call->arguments, 2, reduction_max),
                            call->arguments[2]};
    return sides[0] ? value_combine(&call->site, sides, 2, reduction_min) : NULL;
}

/* A test from its child `position` on, and what follows if it holds or fails. Without those it is
 * an expression. `a and b`, `a or b` and `a <= x <= b` are each one choice inside another. */
typedef struct Decision {
    const Syntax *syntax;
    size_t position;
    const struct Decision *yes, *no;
} Decision;

static const Value *follow(const Call *call, const Decision *decision);

/* A test that is a plain number skips the other branch, whose indices may then be out of range. */
static const Value *compare(const Call *call, const Syntax *const sides[2], const Decision *yes,
                            const Decision *no)
{
    const Value *left = evaluate(call->reader, call->scope, sides[0]);
    const Value *test =
        left ? value_difference(&call->site, left, evaluate(call->reader, call->scope, sides[1]))
             : NULL;
    if (!test)
        return NULL;
    Signs signs = comparison_signs(sides[1]->joint);
    Scalar first = test->items[0];
    if (value_is_scalar(test) && expr_is_rational(first.value) && first.domain.count == 0)
        return follow(call, first.value->signs & signs ? yes : no);
    const Value *then = follow(call, yes), *otherwise = then ? follow(call, no) : NULL;
    return otherwise ? value_if(&call->site, test, signs, then, otherwise) : NULL;
}

static const Value *follow_test(const Call *call, const Decision *decision)
{
    const Syntax *test = decision->syntax, *const *next = test->children + decision->position;
    Decision rest = {test, decision->position + 1, decision->yes, decision->no};
    switch (test->kind) {
    case SYNTAX_COMPARISON:
        return compare(call, next, rest.position + 1 < test->count ? &rest : decision->yes,
                       decision->no);
    case SYNTAX_AND:
        return follow(call,
                      &(Decision){*next, 0, rest.position < test->count ? &rest : decision->yes,
                                  decision->no});
    case SYNTAX_OR:
        return follow(call, &(Decision){*next, 0, decision->yes,
                                        rest.position < test->count ? &rest : decision->no});
    default:
        fail_at(call->site.error, test->place, "the test of an if must be a comparison");
        return suggest(call->site.error, "write if(a <= b, x, y), with <, <=, ==, !=, >= or >");
    }
}

static const Value *follow(const Call *call, const Decision *decision)
{
    Reader *reader = call->reader;
    if (!decision->yes)
        return evaluate(reader, call->scope, decision->syntax);
    if (reader->test_depth >= CASE_CALL_DEPTH_LIMIT)
        return SITE_FAIL(&call->site, "tests are past the nesting limit of %d levels",
                         CASE_CALL_DEPTH_LIMIT);
    reader->test_depth++;
    const Value *value = follow_test(call, decision);
    reader->test_depth--;
    return value;
}

static const Value *choose(const Call *call, const Syntax *then, const Syntax *otherwise)
{
    return follow(call, &(Decision){call->syntax->children[0], 0, &(Decision){.syntax = then},
                                    &(Decision){.syntax = otherwise}});
}

static const Value *choice(const Call *call)
{
    return choose(call, call->syntax->children[1], call->syntax->children[2]);
}

static const Value *indicator(const Call *call)
{
    return choose(call, &(Syntax){.kind = SYNTAX_NUMBER, .place = call->site.place, .text = "1"},
                  &(Syntax){.kind = SYNTAX_NUMBER, .place = call->site.place, .text = "0"});
}

const Builtin choice_builtins[] = {
    {"min", 1, SIZE_MAX, "min(a, b)", minimum, BUILTIN_PLAIN},
    {"max", 1, SIZE_MAX, "max(a, b)", maximum, BUILTIN_PLAIN},
    {"clip", 3, 3, "clip(x, lo, hi)", clip, BUILTIN_PLAIN},
    {"if", 3, 3, "if(a <= b, x, y)", choice, BUILTIN_SPECIAL},
    {"indicator", 1, 1, "indicator(a <= b)", indicator, BUILTIN_SPECIAL},
    {0},
};
