#include "certificate/certificate.h"
#include "certificate/summary.h"
#include "support/cases.h"
#include "support/suite.h"

#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const wavy = "param x, y\n"
                                "random S ~ rademacher\n"
                                "loss x^2 + y^2/2 + sin(3*x + y) + S*x*y\n"
                                "radius 1\n";

static char *certify(const Model *model, const char *only)
{
    const Result *result = test_decide(model, only);
    return certificate_write(result->ledger, &(Overrides){0}, result->extrema,
                             result->extremum_count, result->tolerance);
}

/* Returns the message, or the report of an accepted certificate. */
static char *replayed(const char *text, Replay expected)
{
    GString *report = g_string_new(NULL);
    Error error = {0};
    Replay outcome = certificate_check(report, "test.json", text, strlen(text), NULL, &error);
    ck_assert_msg(outcome == expected, "%s", error.message ? error.message : "accepted");
    if (error.message)
        g_string_assign(report, error.message);
    error_clear(&error);
    return g_string_free(report, FALSE);
}

static void assert_mentions(const char *text, const char *words)
{
    ck_assert_msg(strstr(text, words), "\"%s\" is not in: %.300s", words, text);
}

START_TEST(a_whole_report_replays_and_is_stated)
{
    g_autofree char *text = certify(test_model(wavy), NULL);
    g_autofree char *twice = g_strconcat(text, text, NULL);
    g_autofree char *report = replayed(twice, REPLAY_ACCEPTED);
    assert_mentions(report, "lipschitz is proved");
    assert_mentions(report, "bounded_variance is refuted");
    assert_mentions(report, "drift at radius 1 is in [");
}
END_TEST

static json_t *at_path(json_t *value, const char *path)
{
    g_auto(GStrv) keys = g_strsplit(path, ".", -1);
    for (char **key = keys; *key; key++)
        value = json_is_array(value) ? json_array_get(value, g_ascii_strtoull(*key, NULL, 10))
                                     : json_object_get(value, *key);
    ck_assert_ptr_nonnull(value);
    return value;
}

/* A forger can renew the seal, so the proofs must refuse these on their own. */
static char *resealed(json_t *certificate)
{
    g_autofree char *seal = certificate_seal(certificate);
    json_object_set_new(certificate, "seal", json_string(seal));
    return json_dumps(certificate, JSON_COMPACT);
}

static const struct {
    const char *path, *value, *complaint;
} forgeries[] = {
    {"table.0.hi", "11.5", "bounds on L at radius 1"},
    {"table.0.lo", "12.5", "bounds on L at radius 1"},
    {"table.0.hi", "twelve", "entry 1 of its table"},
    {"table.0.key", "G", "bounds on G"},
    {"case.source", "param x, y\nloss x", "case has changed"},
    {"verdicts.lipschitz.constants.L", "1", "lipschitz (\"constants\")"},
    {"verdicts.lipschitz.best.hi", "1", "lipschitz (\"best\")"},
    {"verdicts.A1.constants.F_lb", "100", "A1 (\"constants\")"},
    {"verdicts.bounded_variance.verdict", "proved", "bounded_variance (\"verdict\")"},
    {"verdicts.bounded_variance.curve.0", "t^7", "bounded_variance (\"curve\")"},
    {"steps.0.statement", "convex", "proof about convex"},
    {"expressions.0.kind", "failed", "damaged"},
};

START_TEST(a_forgery_is_rejected_by_name)
{
    g_autofree char *text = certify(test_model(wavy), "L,lipschitz,bounded_variance");
    g_autoptr(json_t) certificate = json_loads(text, 0, NULL);
    ck_assert_int_eq(json_string_set(at_path(certificate, forgeries[_i].path), forgeries[_i].value),
                     0);
    g_autofree char *forged = resealed(certificate);
    g_autofree char *message = replayed(forged, REPLAY_REJECTED);
    assert_mentions(message, forgeries[_i].complaint);
}
END_TEST

/* That is how an old certificate looks to a release whose rules have become sharper. */
START_TEST(claims_weaker_than_their_proofs_are_accepted)
{
    g_autofree char *text = certify(test_model(wavy), "lipschitz");
    g_autoptr(json_t) certificate = json_loads(text, 0, NULL);
    json_string_set(at_path(certificate, "verdicts.lipschitz.constants.L"), "1000/3");
    json_string_set(at_path(certificate, "verdicts.lipschitz.best.hi"), "400");
    json_string_set(at_path(certificate, "verdicts.A1.constants.F_lb"), "-1e+9");
    g_autofree char *weaker = resealed(certificate);
    g_free(replayed(weaker, REPLAY_ACCEPTED));
}
END_TEST

START_TEST(a_tree_with_a_missing_leaf_is_rejected)
{
    g_autofree char *text = certify(test_model(wavy), "grad");
    g_autoptr(json_t) certificate = json_loads(text, 0, NULL);
    json_t *proofs = at_path(certificate, "proofs"), *tree = NULL;
    for (size_t i = 0; i < json_array_size(proofs); i++) {
        json_t *bytes = at_path(json_array_get(proofs, i), "bytes");
        tree = json_string_length(bytes) > json_string_length(tree) ? bytes : tree;
    }
    gsize length = 0;
    g_autofree guchar *bytes = g_base64_decode(json_string_value(tree), &length);
    ck_assert_uint_gt(length, 1);
    g_autofree char *shorter = g_base64_encode(bytes, length - 1);
    json_string_set(tree, shorter);
    g_autofree char *forged = resealed(certificate);
    g_autofree char *message = replayed(forged, REPLAY_REJECTED);
    assert_mentions(message, "bounds on grad");
}
END_TEST

START_TEST(another_case_with_a_matching_digest_is_rejected)
{
    g_autofree char *text = certify(test_model(wavy), "L");
    g_autoptr(json_t) certificate = json_loads(text, 0, NULL);
    const char *steeper = "param x, y\nloss 9*x^2 + y^2/2 + sin(3*x + y)\n";
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, steeper, -1);
    json_string_set(at_path(certificate, "case.source"), steeper);
    json_string_set(at_path(certificate, "case.sha256"), digest);
    g_autofree char *forged = resealed(certificate);
    g_autofree char *message = replayed(forged, REPLAY_REJECTED);
    assert_mentions(message, "bounds on L");
}
END_TEST

START_TEST(damage_and_newer_formats_are_named)
{
    g_autofree char *text = certify(test_model(wavy), "L");
    g_autoptr(json_t) certificate = json_loads(text, 0, NULL);
    json_string_set(at_path(certificate, "table.0.hi"), "1000");
    g_autofree char *loosened = json_dumps(certificate, JSON_COMPACT);
    json_integer_set(at_path(certificate, "certificate"), CERTIFICATE_FORMAT + 1);
    g_autofree char *newer = resealed(certificate);
    text[strlen(text) / 2] = '\0';

    const char *const faults[][2] = {{loosened, "has been changed"},
                                     {newer, "upgrade"},
                                     {text, "truncated"},
                                     {"{}", "not a certificate"}};
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        g_autofree char *message = replayed(faults[i][0], REPLAY_REJECTED);
        assert_mentions(message, faults[i][1]);
    }
}
END_TEST

START_TEST(changed_data_is_rejected)
{
    const char *path = test_file("y,x\n1,2\n0,-1\n");
    g_autofree char *source = g_strdup_printf(
        "param w\nrandom (y, x) ~ csv(\"%s\", y = \"y\", x = \"x\")\nloss (w*x - y)^2", path);
    g_autofree char *text = certify(test_model(source), "L");
    g_free(replayed(text, REPLAY_ACCEPTED));
    ck_assert(g_file_set_contents(path, "y,x\n1,2\n1,-1\n", -1, NULL));
    g_autofree char *message = replayed(text, REPLAY_REJECTED);
    assert_mentions(message, "data file");
}
END_TEST

TEST_SUITE(certificate)
{
    tcase_add_test(tests, a_whole_report_replays_and_is_stated);
    tcase_add_loop_test(tests, a_forgery_is_rejected_by_name, 0, G_N_ELEMENTS(forgeries));
    tcase_add_test(tests, claims_weaker_than_their_proofs_are_accepted);
    tcase_add_test(tests, a_tree_with_a_missing_leaf_is_rejected);
    tcase_add_test(tests, another_case_with_a_matching_digest_is_rejected);
    tcase_add_test(tests, damage_and_newer_formats_are_named);
    tcase_add_test(tests, changed_data_is_rejected);
}
