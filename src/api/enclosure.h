/* The enclosures that a handle hands out. */
#pragma once
#include "report/rounding.h"

#include <verify/verify.h>

VerifyEnclosure *enclosure_new(const Interval *value, Precision precision);
VerifyEnclosure *enclosure_of_rational(const fmpq_t value, Precision precision);
void enclosure_free(void *enclosure);
