/* The one place that includes FLINT and Arb, whose headers and names differ between 2.9 and 3. */
#pragma once
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include <glib.h>
#include <mpfr.h> /* FLINT 3 declares its MPFR conversions only if this comes first */

#include <flint/arith.h>
#include <flint/flint.h>
#include <flint/fmpq.h>
#include <flint/fmpq_mat.h>
#include <flint/fmpq_mpoly.h>
#include <flint/fmpq_mpoly_factor.h>
#include <flint/fmpq_poly.h>
#include <flint/fmpq_vec.h>
#include <flint/fmpz.h>
#include <flint/fmpz_mat.h>
#include <flint/fmpz_poly.h>
#include <flint/fmpz_poly_factor.h>
#include <flint/fmpz_vec.h>
#include <flint/ulong_extras.h>

#if __FLINT_VERSION >= 3
#include <flint/acb.h>
#include <flint/acb_calc.h>
#include <flint/arb.h>
#include <flint/arb_fmpz_poly.h>
#include <flint/arb_hypgeom.h>
#include <flint/arb_mat.h>
#include <flint/arb_poly.h>
#include <flint/fmpz_factor.h>
#else
#include <acb.h>
#include <acb_calc.h>
#include <arb.h>
#include <arb_fmpz_poly.h>
#include <arb_hypgeom.h>
#include <arb_mat.h>
#include <arb_poly.h>
#endif

#if __FLINT_RELEASE < 30200
#define flint_rand_init flint_randinit
#define flint_rand_clear flint_randclear
#endif

static inline bool rational_is_integer(const fmpq_t x) { return fmpz_is_one(fmpq_denref(x)); }

/* Locals that start at zero and clear themselves at the end of their block: `LOCAL_FMPQ(sum);` */
static inline void local_fmpz_clear(fmpz_t *x) { fmpz_clear(*x); }
static inline void local_fmpq_clear(fmpq_t *x) { fmpq_clear(*x); }
static inline void local_arf_clear(arf_t *x) { arf_clear(*x); }
static inline void local_arb_clear(arb_t *x) { arb_clear(*x); }
#define LOCAL_OF(type, name)                                                                       \
    __attribute__((cleanup(local_##type##_clear))) type##_t name;                                  \
    type##_init(name)
#define LOCAL_FMPZ(name) LOCAL_OF(fmpz, name)
#define LOCAL_FMPQ(name) LOCAL_OF(fmpq, name)
#define LOCAL_ARF(name) LOCAL_OF(arf, name)
#define LOCAL_ARB(name) LOCAL_OF(arb, name)
