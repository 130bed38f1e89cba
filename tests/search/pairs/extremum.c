#include "proof/arithmetic.h"
#include "support/cases.h"
#include "support/suite.h"

/* Each true value is the quotient at the ends of a diameter, unless it says otherwise. */
static const struct {
    const char *text;
    double truth;
} models[] = {
    {"param x\nloss x^4/4\nradius 1", 1.4142135623730951},
    {"param x, y\nloss x^2 + y^2/2\nradius 2", 4},
    {"param x\nloss abs(x)^1.5\nradius 3", 2.1213203435596424},
    {"param x\nloss relu(x)^1.5\nradius 3", 1.5}, /* at (0, x) */
    {"param x\nloss if(abs(x) <= 1, x^2/2, abs(x) - 1/2)\nradius 3",
     1.4142135623730951}, /* (-1, 1) */
    {"param x\nloss abs(x - 1)^1.5 + abs(x + 1)^1.5\nradius 2", 4.098076211353316},
    {"param x\nloss if(x == 0, 0, x^2*log(abs(x)))\nradius 0.2",
     1.6207158776185175}, /* at +-exp(-5/2) */
    {"param w[3]\nloss norm(w)^1.5\nradius 2", 2.1213203435596424},
    {"param x, y\nloss relu(4*x)^1.5 + y\nradius 1", 12}, /* from 0 */
    {"param x, y\nloss abs(x)^1.5 + abs(y)^1.5\nradius 1", 2.5226892457611436},
};

START_TEST(the_constant_is_enclosed_and_replays)
{
    g_autofree char *text = g_strconcat(models[_i].text, "\nalpha 1/2", NULL);
    const Model *model = test_model(text);
    const Result *result = test_decide(model, "L");
    const Entry *entry = result->extrema[0];
    double lo = arf_get_d(entry->value.lo, ARF_RND_NEAR),
           hi = arf_get_d(entry->value.hi, ARF_RND_NEAR);
    ck_assert_msg(lo <= models[_i].truth + 1e-14 && models[_i].truth - 1e-14 <= hi &&
                      hi - lo < 1e-6 * hi,
                  "[%.12g, %.12g]", lo, hi);
    ck_assert(entry_is_proved(result->ledger, entry));

    for (int side = 0; side < 2; side++) {
        Entry *forged = entry_new(model->dag, ENTRY_L, entry->radius);
        forged->at = entry->at;
        forged->to = entry->to;
        forged->proof = entry->proof;
        arf_set_d(side ? forged->value.hi : forged->value.lo,
                  models[_i].truth * (side ? 0.999 : 1.001));
        ck_assert(!entry_is_proved(result->ledger, forged));
    }
}
END_TEST

START_TEST(a_rougher_gradient_has_no_finite_constant)
{
    const Result *result = test_decide(test_model("param x\nloss abs(x)^1.25\nalpha 1/2"), "L");
    ck_assert(arf_is_pos_inf(result->rows->entries[ENTRY_L]->value.hi));
}
END_TEST

TEST_SUITE(pairs)
{
    tcase_add_loop_test(tests, the_constant_is_enclosed_and_replays, 0, G_N_ELEMENTS(models));
    tcase_add_test(tests, a_rougher_gradient_has_no_finite_constant);
}
