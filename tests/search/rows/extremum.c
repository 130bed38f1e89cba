#include "search/rows/extremum.h"

#include "generated.h"
#include "proof/arithmetic.h"
#include "search/table/extremum.h"
#include "support/cases.h"
#include "support/suite.h"

static const Effort effort = {.tolerance = 1e-6, .threads = 1, .keep_proofs = true};

static const struct {
    const char *parameters, *rest;
    bool is_quadratic;
} small_models[] = {
    {"w[2]", "loss (dot(w, x) - y)^2/2", true},
    {"b, w", "loss (b + w*x[1]^2 - y)^2 + w^2/10\ncenter [1, -1]\nbatch 4", true},
    {"w[2]", "loss log(1 + exp(-y*dot(w, x))) + norm(w)^2/20", false},
    {"w[2]", "loss exp(dot(w, x)) - y*dot(w, x)\ncenter [0.5, 0]", false},
    {"w[2]", "loss log(1 + (y - dot(w, x))^2) + sum(w.*w./(1 + w.*w))", false},
    {"a, v", "loss (v*tanh(a*x[1] + x[2]) - y)^2", false},
    {"w[2]", "loss logsumexp([w[1]*x[1], w[2]*x[2], 0]) - y*w[1]", false},
    {"w[2]", "loss logsumexp([dot(w, x), w[2]*x[2], 1]) - y*dot(w, x)/2", false},
    {"w[2]", "loss sin(dot(w, x))*cos(w[1] - y*w[2])", false},
    {"w[2]", "loss (dot(w, x) - y)^2\ngradient tanh(grad(f))", false},
};

static double to_double(const arf_t x) { return arf_get_d(x, ARF_RND_NEAR); }

/* Boxes are an independent route to the same number; and the proof must replay on Arb, tightly. */
START_TEST(rows_agree_with_boxes_and_replay)
{
    const Model *model = model_on_data(small_models[_i].parameters, 12, 2, small_models[_i].rest);
    Ledger *ledger = test_ledger(model), *on_arb = test_ledger(model);
    Expr radius = expr_fraction(model->dag, 3, 2);
    for (EntryKey key = 0; key < ENTRY_DRIFT; key++) {
        const Entry *rows = find_extremum_by_rows(ledger, key, radius, &effort);
        if (!rows && model->gradient.count && key == ENTRY_VARIANCE)
            continue;
        const Entry *boxes = find_extremum(ledger, key, radius, NULL, 0, &effort);
        ck_assert_msg(rows && interval_is_finite(&rows->value), "%s", entry_names[key]);
        LOCAL_INTERVAL(both);
        ck_assert_msg(!boxes->reason && interval_intersect(&both, &rows->value, &boxes->value),
                      "%s: [%g, %g] misses %g", entry_names[key], to_double(rows->value.lo),
                      to_double(rows->value.hi), to_double(boxes->value.lo));
        ck_assert_msg(!small_models[_i].is_quadratic || !rows->reason, "%s", entry_names[key]);
        ck_assert_msg(entry_is_proved(on_arb, rows), "%s", entry_names[key]);

        Entry *forged = entry_new(model->dag, key, radius);
        forged->at = rows->at;
        forged->proof = rows->proof;
        arf_set_d(forged->value.hi, to_double(boxes->value.lo) - 1e-3);
        arf_neg_inf(forged->value.lo);
        ck_assert(!entry_is_proved(on_arb, forged));
    }
}
END_TEST

static const struct {
    const char *parameters, *loss;
    EntryKey key;
    double ratio;
} large_models[] = {
    {"w[20]", "softplus(-y*dot(w, x))", ENTRY_L, 1 + 1e-6},
    {"w[20]", "softplus(-y*dot(w, x))", ENTRY_G, 2},
    {"w[20]", "softplus(-y*dot(w, x))", ENTRY_GRAD, 2},
    {"w[20]", "softplus(-y*dot(w, x))", ENTRY_VARIANCE, 2},
    {"w[20]", "(y - dot(w, x))^2 + norm(w)^2", ENTRY_G, 1 + 1e-6},
    {"w[20]", "relu(1 - y*dot(w, x))", ENTRY_G, 1.1},
    {"W[3,20]", "logsumexp(W*x) - y*(W*x)[1]", ENTRY_L, 2},
    {"W[3,20]", "logsumexp(W*x) - (y + 1)/2*(W*x)[1] - (1 - y)/2*(W*x)[2]", ENTRY_G, 2.5},
    {"W[3,20], v[3]", "(dot(v, tanh(W*x)) - y)^2", ENTRY_L, 50},
};

START_TEST(many_parameters_get_useful_bounds)
{
    g_autofree char *rest = g_strdup_printf("loss %s\nradius 1", large_models[_i].loss);
    const Model *model = model_on_data(large_models[_i].parameters, 80, 20, rest);
    EntryKey key = large_models[_i].key;
    const Interval *value = &test_decide(model, entry_names[key])->rows->entries[key]->value;
    ck_assert_double_gt(to_double(value->lo), 0);
    ck_assert_double_le(to_double(value->hi), large_models[_i].ratio * to_double(value->lo));
}
END_TEST

/* A kink makes L infinite, though every formal second derivative is 0. */
START_TEST(a_kink_gets_no_lipschitz_constant)
{
    const Model *model = model_on_data("w[9]", 20, 9, "loss relu(1 - y*dot(w, x))");
    const Entry *entry =
        find_extremum_by_rows(test_ledger(model), ENTRY_L, expr_integer(model->dag, 4), &effort);
    ck_assert(!entry || !arf_is_finite(entry->value.hi));
}
END_TEST

/* The loss is 0, but at w = 0 the conventions at kinks make each component of g equal to -1. */
START_TEST(nested_kinks_keep_their_slopes)
{
    const Model *model =
        test_model("param w[9]\nlet u = sum(w)\nloss abs(max(u, 0)) - abs(max(-u, 0)) - u");
    const Entry *entry =
        find_extremum_by_rows(test_ledger(model), ENTRY_G, expr_integer(model->dag, 1), &effort);
    ck_assert_double_ge(to_double(entry->value.hi), 9);
}
END_TEST

TEST_SUITE(rows_extremum)
{
    tcase_add_loop_test(tests, rows_agree_with_boxes_and_replay, 0, G_N_ELEMENTS(small_models));
    tcase_add_loop_test(tests, many_parameters_get_useful_bounds, 0, G_N_ELEMENTS(large_models));
    tcase_add_test(tests, a_kink_gets_no_lipschitz_constant);
    tcase_add_test(tests, nested_kinks_keep_their_slopes);
}
