#include "search/table/extremum.h"
#include "support/cases.h"
#include "support/suite.h"

#include <math.h>
#include <string.h>

#define NETWORK "param w[4]\nloss softplus(-prod(w))/2 + norm(w)^2/2"
#define GENERATING "param t\nrandom Z ~ exponential(2)\nloss exp(t*Z)"
#define PLACES "random Z ~ finite {[1, 0], [0, 2], [-3, -1]}\n"
#define SINC "param x\nloss if(abs(x) <= 0, 1, sin(x)/x)"

typedef struct {
    Ledger *ledger;
    const Entry *entry;
} Found;

static Found find(const char *text, EntryKey key, const char *radius, double tolerance)
{
    const Model *model = test_model(text);
    Ledger *ledger = test_ledger(model);
    Effort effort = {.tolerance = tolerance, .threads = 1, .keep_proofs = true};
    return (Found){ledger, find_extremum(ledger, key, test_expr(model, radius), NULL, 0, &effort)};
}

/* Each value has a closed form, at the point named. */
static const struct {
    const char *text;
    EntryKey key;
    const char *radius;
    double value;
} entries[] = {
    {NETWORK, ENTRY_GRAD, "2", 2.7310585786300049}, /* 2 + sigmoid(1), at (1, 1, 1, -1) */
    {NETWORK, ENTRY_F_MIN, "4", 0.34657359027997264},
    {"param w[3]\nloss (norm(w)^2 - 1)^2/4", ENTRY_L, "2", 11},
    {"param w[3]\nloss (norm(w)^2 - 1)^2/4", ENTRY_L, "0.5", 1},
    {"param w[3]\nloss norm(w)^3 + w[1]^4", ENTRY_L, "1", 18},
    {"param w[60]\nloss sum(i in 1..60, cosh(w[i]*i/60))", ENTRY_L, "1", 1.5430806348152437},
    {"param x, y\ncenter [1, -2]\nloss x^2 + y^2", ENTRY_F_MIN, "1", 1.5278640450004206},
    {"param x, y\nloss (1 - x)^2 + 100*(y - x^2)^2", ENTRY_F_MIN, "3", 0},
    {"param x\nloss x^2 - 1e-12*exp(-(1e8*(x - 0.7))^2)", ENTRY_L, "1", 20002},
    {"param x\nloss x^2 - 1e-330*x^4", ENTRY_L, "1e170", 119999999998},
    {"param x\nloss if(abs(x) <= 0.1, x^2, 3*x^2 - 0.4*abs(x) + 0.02)", ENTRY_L, "0.1", 2},
    {"param x\nloss if(abs(x) <= 0.1, x^2, 3*x^2 - 0.4*abs(x) + 0.02)", ENTRY_L, "0.2", 6},
    {"param x\nloss abs(x - 2) + x^2", ENTRY_L, "1", 2},
    {"param x\nloss abs(x - 2) + x^2", ENTRY_L, "2", INFINITY},
    {"param x\nloss abs(x - 2) + x^2", ENTRY_GRAD, "3", 7},
    {"param x\nloss abs(x)^1.5", ENTRY_L, "1", INFINITY},
    {"param x\nloss sqrt(abs(x))", ENTRY_GRAD, "1", INFINITY},
    {"param x\nloss if(3*x <= 1, if(3*x >= 1, 5, x), x)", ENTRY_F_MAX, "1", 5},
    {"param x\nloss log(x + 3)", ENTRY_L, "2", 1},
    {"param x\nloss -log(1 + erf(x))", ENTRY_L, "12", 1.9931961897290107},
    {"param x\nloss -log(1 - erf(x))", ENTRY_GRAD, "12", 24.08276442664215},
    {"param x\nloss if(x == 0, 0, exp(-1/x^2)/x^4)", ENTRY_F_MAX, "2", 0.54134113294645081},
    {"param w[2]\nrandom Z[2] ~ normal(0, 1)\nloss relu(1 - dot(w, Z))^2", ENTRY_L, "1", 2},
    {SINC, ENTRY_L, "5", 1. / 3},
    {SINC, ENTRY_F_MAX, "5", 1},
    {GENERATING, ENTRY_G, "0.5", 4},
    {GENERATING, ENTRY_G, "1", INFINITY},
    {GENERATING, ENTRY_F_MAX, "3", INFINITY},
    {GENERATING, ENTRY_F_MIN, "3", 0.4},
    {"param x\nrandom Z ~ rademacher\nloss x^2 + Z*x^3", ENTRY_VARIANCE, "2", 144},
    {"param x\nloss if(x <= 0, 0, x*log(x))", ENTRY_F_MIN, "2", -0.36787944117144233},
    {"param x\nloss if(x == 0, 0, x^2*log(x^2))", ENTRY_GRAD, "1/2", 0.89252064059371932},
    {"param x\nloss if(x == 0, 0, x*log(abs(x))^2)", ENTRY_F_MAX, "1", 0.54134113294645081},
    {"param w[3]\nloss logsumexp(w)", ENTRY_F_MAX, "30", 30.000000000000187},
    {"param w[3]\nloss softmax(w)[1]", ENTRY_F_MAX, "1", 0.6298556708364947},
    {"param w[2]\n" PLACES "loss norm(w - Z)", ENTRY_G, "2", 1},
    {"param w[2]\n" PLACES "loss norm(w - Z)^2\ngradient 3*grad(f)/max(3, norm(grad(f)))", ENTRY_G,
     "4", 9},
    {"param w[2]\n" PLACES
     "random N[2] ~ normal(0, 1)\nloss norm(w - Z)^2\ngradient grad(f)/max(1, norm(grad(f))) + 2*N",
     ENTRY_G, "4", 9},
    {"param w[2]\nloss norm(w)^3/3 - w[1]^2", ENTRY_L, "2", 4},
    {"param x, y\nloss if(x^2 + y^2 == 0, 0, x^2*y^2/(x^2 + y^2))", ENTRY_F_MAX, "2", 1},
};

START_TEST(entries_converge_and_replay)
{
    Found found = find(entries[_i].text, entries[_i].key, entries[_i].radius, 1e-6);
    double lo = arf_get_d(found.entry->value.lo, ARF_RND_FLOOR), truth = entries[_i].value;
    double hi = arf_get_d(found.entry->value.hi, ARF_RND_CEIL),
           slack = isinf(truth) ? 0 : 1e-13 * fabs(truth);
    ck_assert_msg(lo <= truth + slack && truth - slack <= hi, "[%g, %g]", lo, hi);
    ck_assert_msg(lo == hi || hi - lo <= 0.9e-6 * fabs(truth) + 1e-30, "[%.9g, %.9g]: %s", lo, hi,
                  found.entry->reason);
    ck_assert(isinf(truth) == (found.entry->reason != NULL));
    ck_assert(check_entry(found.ledger, found.entry));
}
END_TEST

START_TEST(precision_rises_with_the_tolerance)
{
    Found found = find("param x, y\nloss x^2*y + exp(x*y)", ENTRY_L, "1", 1e-14);
    LOCAL_ARF(gap);
    arf_sub(gap, found.entry->value.hi, found.entry->value.lo, 53, ARF_RND_CEIL);
    ck_assert_double_le(arf_get_d(gap, ARF_RND_CEIL), 1e-13);
    ck_assert(check_entry(found.ledger, found.entry));
}
END_TEST

START_TEST(values_outgrow_doubles)
{
    Found found = find("param x\nloss exp(exp(x)) - x", ENTRY_G, "100", 1e-6);
    ck_assert(!found.entry->reason && expr_is_rational(found.entry->at.items[0]));
    ck_assert(fmpq_cmp_ui(found.entry->at.items[0]->value, 100) == 0);
    ck_assert_uint_eq(fmpz_bits(ARF_EXPREF(found.entry->value.hi)), 146); /* 2 e^100 / log 2 */
    ck_assert(check_entry(found.ledger, found.entry));
}
END_TEST

START_TEST(a_ball_outside_the_domain_gives_the_reason)
{
    for (EntryKey key = 0; key <= ENTRY_GRAD; key++) {
        Found found = find("param x, y\nloss log(x + y + 1)", key, "1", 1e-6);
        ck_assert(arf_is_zero(found.entry->value.lo) && arf_is_pos_inf(found.entry->value.hi) &&
                  check_entry(found.ledger, found.entry));
        ck_assert_ptr_nonnull(strstr(found.entry->reason, "fails at"));
    }
}
END_TEST

START_TEST(false_entries_are_rejected)
{
    Found found = find("param x, y\nloss log(x + 2) + x*y^2", _i, "1", 1e-6);
    Dag *dag = ledger_dag(found.ledger);
    ck_assert(check_entry(found.ledger, found.entry));
    LOCAL_INTERVAL(shift);
    Entry *forged = entry_new(dag, _i, found.entry->radius);
    forged->at = found.entry->at;
    forged->proof = found.entry->proof;
    for (int sign = -1; sign <= 1; sign += 2) {
        interval_set_doubles(&shift, sign * 1e-4, sign * 1e-4);
        interval_add(&forged->value, &found.entry->value, &shift, 64);
        ck_assert(!check_entry(found.ledger, forged));
    }
    interval_set_entire(&forged->value);
    arf_zero(_i == ENTRY_F_MIN ? forged->value.hi : forged->value.lo);
    forged->radius = expr_integer(dag, 3); /* which leaves the domain */
    ck_assert(!check_entry(found.ledger, forged));
}
END_TEST

START_TEST(infinity_is_not_claimed_on_a_smaller_ball)
{
    static const struct {
        const char *text;
        EntryKey key;
    } cases[] = {{GENERATING, ENTRY_G},
                 {"param x\nloss abs(x - 1)", ENTRY_L},
                 {"param x\nloss sqrt(abs(x - 1))", ENTRY_GRAD}};
    Found found = find(cases[_i].text, cases[_i].key, "2", 1e-6);
    ck_assert(arf_is_pos_inf(found.entry->value.lo) && check_entry(found.ledger, found.entry));
    Entry forged = *found.entry;
    forged.radius = expr_fraction(ledger_dag(found.ledger), 1, 2);
    ck_assert(!check_entry(found.ledger, &forged));
}
END_TEST

TEST_SUITE(table_extremum)
{
    tcase_add_loop_test(tests, entries_converge_and_replay, 0, G_N_ELEMENTS(entries));
    tcase_add_test(tests, precision_rises_with_the_tolerance);
    tcase_add_test(tests, values_outgrow_doubles);
    tcase_add_test(tests, a_ball_outside_the_domain_gives_the_reason);
    tcase_add_loop_test(tests, false_entries_are_rejected, 0, ENTRY_DRIFT);
    tcase_add_loop_test(tests, infinity_is_not_claimed_on_a_smaller_ball, 0, 3);
}
