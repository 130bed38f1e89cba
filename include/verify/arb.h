/* Enclosures as Arb values, for programs that link the same FLINT as libverify. */
#pragma once
#include <verify/verify.h>

#include <flint/flint.h>
#if __FLINT_VERSION >= 3
#include <flint/arb.h>
#else
#include <arb.h>
#endif

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* The ends before they were rounded to decimals. The caller initialises the outputs. */
void verify_get_arf(arf_t lo, arf_t hi, const VerifyEnclosure *enclosure);

/* A ball that contains the enclosure. */
void verify_get_arb(arb_t ball, const VerifyEnclosure *enclosure, slong prec);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
