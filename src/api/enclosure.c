#include "api/enclosure.h"

#include "api/handle.h"
#include "base/decimal.h"

#include <verify/arb.h>

struct VerifyEnclosure {
    Interval value;
    Rounded text;
    double lo, hi;
};

VerifyEnclosure *enclosure_new(const Interval *value, Precision precision)
{
    DEFAULT_FLOATING_POINT;
    VerifyEnclosure *enclosure = g_new(VerifyEnclosure, 1);
    interval_init(&enclosure->value);
    interval_set(&enclosure->value, value);
    enclosure->text = round_interval(value, precision);
    enclosure->lo = arf_get_d(value->lo, ARF_RND_FLOOR);
    enclosure->hi = arf_get_d(value->hi, ARF_RND_CEIL);
    return enclosure;
}

VerifyEnclosure *enclosure_of_rational(const fmpq_t value, Precision precision)
{
    DEFAULT_FLOATING_POINT;
    LOCAL_INTERVAL(interval);
    LOCAL_DECIMAL(decimal);
    interval_set_fmpq(&interval, value,
                      (slong)fmpq_height_bits(value) + 4 * precision.digits + 512);
    VerifyEnclosure *enclosure = enclosure_new(&interval, precision);
    if (decimal_set_exact(&decimal, value)) {
        rounded_clear(&enclosure->text);
        enclosure->text = (Rounded){decimal_text(&decimal), decimal_text(&decimal), true, true};
    }
    return enclosure;
}

void enclosure_free(void *enclosure)
{
    interval_clear(&((VerifyEnclosure *)enclosure)->value);
    rounded_clear(&((VerifyEnclosure *)enclosure)->text);
    g_free(enclosure);
}

const char *verify_lo_text(const VerifyEnclosure *enclosure) { return enclosure->text.lo; }
const char *verify_hi_text(const VerifyEnclosure *enclosure) { return enclosure->text.hi; }
double verify_lo(const VerifyEnclosure *enclosure) { return enclosure->lo; }
double verify_hi(const VerifyEnclosure *enclosure) { return enclosure->hi; }
bool verify_converged(const VerifyEnclosure *enclosure) { return enclosure->text.converged; }

void verify_get_arf(arf_t lo, arf_t hi, const VerifyEnclosure *enclosure)
{
    arf_set(lo, enclosure->value.lo);
    arf_set(hi, enclosure->value.hi);
}

void verify_get_arb(arb_t ball, const VerifyEnclosure *enclosure, slong prec)
{
    DEFAULT_FLOATING_POINT;
    arb_set_interval_arf(ball, enclosure->value.lo, enclosure->value.hi, MAX(prec, 2));
}
