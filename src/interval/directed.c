/* Exact arithmetic on double words, followed by one rounding. */
#include "interval/directed.h"

_Static_assert(FLINT_BITS == 64, "a word has 64 bits");
__extension__ typedef unsigned __int128 DoubleWord;

/* +-0.mantissa 2^exponent, with the top bit set. */
typedef struct {
    bool negative;
    ulong mantissa;
    slong exponent;
} Word;

/* Sums of two such exponents are still small integers. */
static inline bool is_word(const arf_t x) { return ARF_SIZE(x) == 1 && ARF_IS_LAGOM(x); }

static inline Word word_of(const arf_t x)
{
    return (Word){ARF_SGNBIT(x), ARF_NOPTR_D(x)[0], ARF_EXP(x)};
}

static inline bool words_apply(const arf_t z, const arf_t a, const arf_t b, slong prec)
{
    return is_word(a) && is_word(b) && prec <= FLINT_BITS && !arf_has_memory(z);
}

/* Rounds +-0.mantissa 2^exponent, whose top bit is set. */
static inline void set_rounded(arf_t z, bool negative, DoubleWord mantissa, slong exponent,
                               slong prec, Direction way)
{
    ulong unit = UWORD(1) << (FLINT_BITS - prec), kept = (ulong)(mantissa >> FLINT_BITS) & -unit;
    bool grows = (negative == (way == DOWN)) & (mantissa != (DoubleWord)kept << FLINT_BITS);
    kept += unit * grows;
    ARF_EXP(z) = exponent + (kept == 0);
    ARF_XSIZE(z) = ARF_MAKE_XSIZE(1, negative);
    ARF_NOPTR_D(z)[0] = kept | UWORD(1) << (FLINT_BITS - 1);
}

static inline bool is_smaller(Word a, Word b)
{
    return (a.exponent < b.exponent) | ((a.exponent == b.exponent) & (a.mantissa < b.mantissa));
}

/* The larger operand starts at bit 126. If the smaller loses bits, the sum reaches bit 125, so it
 * is rounded far above the lowest bit; that bit then stands for those lost. */
static inline void add_words(arf_t z, Word a, Word b, slong prec, Direction way)
{
    bool swaps = is_smaller(a, b);
    Word larger = swaps ? b : a, smaller = swaps ? a : b;
    slong shift = MIN(larger.exponent - smaller.exponent, 2 * FLINT_BITS - 1);
    DoubleWord sum = (DoubleWord)larger.mantissa << (FLINT_BITS - 1);
    DoubleWord term = (DoubleWord)smaller.mantissa << (FLINT_BITS - 1) >> shift;
    term |= shift >= FLINT_BITS + __builtin_ctzl(smaller.mantissa);
    sum += a.negative == b.negative ? term : -term;
    if (sum == 0) {
        arf_zero(z);
        return;
    }
    ulong high = (ulong)(sum >> FLINT_BITS);
    int zeros = high ? __builtin_clzl(high) : FLINT_BITS + __builtin_clzl((ulong)sum);
    set_rounded(z, larger.negative, sum << zeros, larger.exponent + 1 - zeros, prec, way);
}

void directed_add(arf_t z, const arf_t a, const arf_t b, slong prec, Direction way)
{
    if (words_apply(z, a, b, prec))
        add_words(z, word_of(a), word_of(b), prec, way);
    else
        arf_add(z, a, b, prec, rounding_towards(way));
}

void directed_sub(arf_t z, const arf_t a, const arf_t b, slong prec, Direction way)
{
    if (!words_apply(z, a, b, prec)) {
        arf_sub(z, a, b, prec, rounding_towards(way));
        return;
    }
    Word negated = word_of(b);
    negated.negative = !negated.negative;
    add_words(z, word_of(a), negated, prec, way);
}

void directed_mul(arf_t z, const arf_t a, const arf_t b, slong prec, Direction way)
{
    if (!words_apply(z, a, b, prec)) {
        arf_mul(z, a, b, prec, rounding_towards(way));
        return;
    }
    Word x = word_of(a), y = word_of(b);
    DoubleWord product = (DoubleWord)x.mantissa * y.mantissa;
    bool is_short = !(product >> (2 * FLINT_BITS - 1));
    set_rounded(z, x.negative != y.negative, product + (product & -(DoubleWord)is_short),
                x.exponent + y.exponent - is_short, prec, way);
}

/* The quotient fills a word. The remainder stands below it, and only makes it inexact. */
void directed_div(arf_t z, const arf_t a, const arf_t b, slong prec, Direction way)
{
    if (!words_apply(z, a, b, prec)) {
        arf_div(z, a, b, prec, rounding_towards(way));
        return;
    }
    Word x = word_of(a), y = word_of(b);
    bool is_long = x.mantissa >= y.mantissa;
    DoubleWord dividend = (DoubleWord)x.mantissa << (FLINT_BITS - is_long);
    ulong quotient = (ulong)(dividend / y.mantissa);
    ulong remainder = (ulong)dividend - quotient * y.mantissa;
    set_rounded(z, x.negative != y.negative, (DoubleWord)quotient << FLINT_BITS | remainder,
                x.exponent - y.exponent + is_long, prec, way);
}

bool directed_less(const arf_t a, const arf_t b)
{
    if (!is_word(a) || !is_word(b))
        return arf_cmp(a, b) < 0;
    Word x = word_of(a), y = word_of(b);
    return x.negative != y.negative ? x.negative : x.negative ? is_smaller(y, x) : is_smaller(x, y);
}
