#include "interval/directed.h"
#include "support/suite.h"

/* Runs of equal bits, and exponents near each other or a word apart, reach every carry and tie. */
static void sample_float(arf_t x, GRand *rng)
{
    ulong mantissa = 0;
    for (int runs = g_rand_int_range(rng, 0, 6); runs > 0; runs--)
        mantissa ^= UWORD_MAX >> g_rand_int_range(rng, 0, 64);
    if (g_rand_boolean(rng))
        mantissa ^= (ulong)g_rand_int(rng) << 32 | g_rand_int(rng);
    arf_set_ui(x, mantissa);
    arf_mul_2exp_si(x, x, 64 * g_rand_int_range(rng, -1, 2) + g_rand_int_range(rng, -3, 4));
    int oddity = g_rand_int_range(rng, 0, 50);
    if (oddity == 0)
        arf_pos_inf(x);
    else if (oddity == 1)
        arf_mul_2exp_si(x, x, ARF_MAX_LAGOM_EXP * g_rand_int_range(rng, -4, 5));
    else if (oddity == 2)
        arf_mul(x, x, x, ARF_PREC_EXACT, ARF_RND_DOWN);
    if (g_rand_boolean(rng))
        arf_neg(x, x);
}

static int multiply(arf_t z, const arf_t a, const arf_t b, slong prec, arf_rnd_t rounding)
{
    return arf_mul(z, a, b, prec, rounding);
}

static const struct {
    DirectedOperation *operation;
    int (*reference)(arf_t, const arf_t, const arf_t, slong, arf_rnd_t);
} operations[] = {{directed_add, arf_add},
                  {directed_sub, arf_sub},
                  {directed_mul, multiply},
                  {directed_div, arf_div}};

START_TEST(results_are_those_of_arb)
{
    g_autoptr(GRand) rng = g_rand_new_with_seed((guint32)_i);
    LOCAL_ARF(a);
    LOCAL_ARF(b);
    LOCAL_ARF(truth);
    for (int trial = 0; trial < 200000; trial++) {
        sample_float(a, rng);
        sample_float(b, rng);
        slong prec = trial % 2 ? 64 : g_rand_int_range(rng, 2, 70);
        Direction way = g_rand_boolean(rng) ? UP : DOWN;
        bool is_ordered = directed_less(a, b) == (arf_cmp(a, b) < 0) && !directed_less(a, a);
        operations[_i].reference(truth, a, b, prec, rounding_towards(way));
        operations[_i].operation(a, a, b, prec, way);
        if (!is_ordered || !arf_equal(a, truth))
            ck_abort_msg("trial %d", trial);
    }
}
END_TEST

TEST_SUITE(directed)
{
    tcase_add_loop_test(tests, results_are_those_of_arb, 0, G_N_ELEMENTS(operations));
}
