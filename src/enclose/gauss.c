#include "enclose/gauss.h"

#include <math.h>

/* Numbers of this length need no memory of their own, so the rules are never cleared. */
enum { PREC = 2 * FLINT_BITS };

/* reach >= (rho + 1/rho)/4 - 1/2 and height >= (rho - 1/rho)/4. With so few bits, 1 + reach is
 * exact. */
const Ellipse ellipses[ELLIPSES] = {
    {4, 144 / 256., 240 / 256., 2.28},
    {3, 76 / 256., 159 / 256., 2.44},
    {2, 32 / 256., 96 / 256., 2.85},
};

/* The Chebyshev coefficient a_k is at most 2 M rho^-k. The rule with n nodes is exact for odd k and
 * for k < 2 n; for the others, k >= 4, so it is off by at most |a_k| (1 + 1/15). */
double gauss_ellipse_factor(const GaussRule *rule, const Ellipse *ellipse)
{
    return ldexp(ellipse->constant, -ellipse->bits * (int)rule->count);
}

static void set_number(GaussNumber *number, const arb_t value)
{
    interval_init(&number->precise);
    interval_set_arb(&number->precise, value, PREC);
    interval_get_doubles(&number->lo, &number->hi, &number->precise);
}

/* Let node x_j stand for the part [c_(j-1), c_j] of [0, 1] whose length is its weight. Less a
 * linear function, for which the rule is exact, f has slopes of at most half the width of their
 * range. The integral of |x - x_j| over that part is at most ((c_(j-1) - x_j)^2 + (c_j - x_j)^2)/2.
 */
static double slope_factor(arb_srcptr nodes, arb_srcptr weights, size_t count)
{
    LOCAL_ARB(sum);
    LOCAL_ARB(border);
    LOCAL_ARB(gap);
    for (size_t j = 0; j < count; j++) {
        arb_sub(gap, border, nodes + j, PREC);
        arb_addmul(sum, gap, gap, PREC);
        arb_add(border, border, weights + j, PREC);
        arb_sub(gap, border, nodes + j, PREC);
        arb_addmul(sum, gap, gap, PREC);
    }
    LOCAL_ARF(hi);
    arb_get_ubound_arf(hi, sum, PREC);
    return arf_get_d(hi, ARF_RND_CEIL) / 4;
}

/* Arb gives the rule on [-1, 1], from the largest node down. */
static void compute_rule(GaussRule *rule, size_t count)
{
    arb_ptr nodes = _arb_vec_init(2 * (slong)count), weights = nodes + count;
    for (size_t j = 0; 2 * j < count; j++) {
        size_t mirror = count - 1 - j;
        arb_hypgeom_legendre_p_ui_root(nodes + mirror, weights + j, count, j, PREC);
        arb_neg(nodes + j, nodes + mirror);
        arb_set(weights + mirror, weights + j);
    }
    for (size_t j = 0; j < count; j++) {
        arb_add_ui(nodes + j, nodes + j, 1, PREC);
        arb_mul_2exp_si(nodes + j, nodes + j, -1);
        arb_mul_2exp_si(weights + j, weights + j, -1);
        set_number(&rule->nodes[j], nodes + j);
        set_number(&rule->weights[j], weights + j);
    }
    rule->count = count;
    rule->slope_factor = slope_factor(nodes, weights, count);
    _arb_vec_clear(nodes, 2 * (slong)count);
}

static gpointer compute_rules(gpointer unused)
{
    (void)unused;
    static const size_t counts[GAUSS_RULES] = {2, 3, 4, 5, 6, 8, 10, 12, 14, 16, 20, 24};
    GaussRule *rules = g_new0(GaussRule, GAUSS_RULES);
    for (size_t i = 0; i < GAUSS_RULES; i++)
        compute_rule(&rules[i], counts[i]);
    return rules;
}

const GaussRule *gauss_rules(void)
{
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, compute_rules, NULL);
}
