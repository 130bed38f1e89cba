#include "report/report.h"
#include "support/cases.h"
#include "support/suite.h"

#include <jansson.h>

enum { FORMAT_COUNT = 6 };

static const char *render(const Format *format, const Result *result, slong digits, int copies)
{
    Findings findings = {.model = result->model,
                         .result = result,
                         .precision = {digits, 1e-6},
                         .command = "m.case",
                         .spare_seconds = 100};
    g_autoptr(Report) report = report_new(format, copies > 1, false);
    GString *whole = g_string_new(NULL);
    for (int i = 0; i < copies; i++)
        g_string_append(whole, report_add(report, &findings));
    char *text = g_string_free(g_string_append(whole, report_end(report)), false);
    suite_free_later(text, g_free);
    return text;
}

static void assert_has(const char *text, const char *part, bool expected)
{
    ck_assert_msg((strstr(text, part) != NULL) == expected, "'%s' should %sbe in:\n%.1500s", part,
                  expected ? "" : "not ", text);
}

START_TEST(every_format_is_tested)
{
    ck_assert_ptr_nonnull(formats[FORMAT_COUNT - 1]);
    ck_assert_ptr_null(formats[FORMAT_COUNT]);
}
END_TEST

/* Rounding to nearest, inward or towards zero would get some of these wrong. */
START_TEST(no_bound_is_on_the_wrong_side)
{
    const Model *model = test_model("param a, b, c\nloss a^2\nradius 1");
    const Result *result = test_decide(model, "A1,lipschitz,L,F_min");
    Dag *dag = model->dag;
    interval_set_doubles(&((Entry *)result->rows[0].entries[ENTRY_L])->value, 1.119, 1.221);
    interval_set_doubles(&((Entry *)result->rows[0].entries[ENTRY_F_MIN])->value, -2.331, -2.119);
    LOCAL_INTERVAL(best);
    interval_set_doubles(&best, 5.119, 5.221);
    Constant constants[] = {{"F_lb", expr_fraction(dag, 3119, 1000)},
                            {"L", expr_fraction(dag, 4221, 1000)}};
    for (int i = 0; i < 2; i++)
        *(Conclusion *)ledger_conclusion(result->ledger, result->statements[i]) =
            (Conclusion){.verdict = VERDICT_PROVED,
                         .constants = &constants[i],
                         .constant_count = 1,
                         .best = &best};

    g_auto(GStrv) around_figures = g_strsplit(render(formats[_i], result, 3, 1), "<svg", 2);
    const char *text = around_figures[0]; /* the ticks of an axis are no bounds */
    const char *right[] = {"1.11", "1.23", "2.34", "2.11", "3.11", "4.23", "5.11", "5.23"};
    const char *wrong[] = {"1.12", "1.22", "2.33", "2.12", "3.12", "4.22", "5.12", "5.22"};
    for (size_t i = 0; i < G_N_ELEMENTS(right); i++) {
        g_autofree char *pattern = g_strdup_printf("\\Q%s\\E(?!\\d)", wrong[i]);
        assert_has(text, right[i], true);
        ck_assert_msg(!g_regex_match_simple(pattern, text, 0, 0), "%s is printed", wrong[i]);
    }
    ck_assert(strstr(text, "1.11") < strstr(text, "1.23"));
    ck_assert(strstr(text, "2.34") < strstr(text, "2.11"));
}
END_TEST

static const struct {
    const Format *format;
    const char *title, *written, *absent;
} escapes[] = {
    {&format_html, "<script>a & b</script>", "&lt;script&gt;a &amp; b", "<script>"},
    {&format_latex, "5% \\input{x} a_b $", "5\\% \\textbackslash{}input\\{x\\} a\\_b \\$",
     "\\input"},
    {&format_latex, "θ 数", "\\theta}} {[U+6570]}", "数"},
    {&format_markdown, "a|b *c* [d](e) <f>", "a\\|b \\*c\\* \\[d\\](e) \\<f\\>", "<f>"},
    {&format_csv, "=SUM(A1, \"x\")", "\"'=SUM(A1, \"\"x\"\")\"", "\"=SUM"},
    {&format_json, "say \"x\"", "say \\\"x\\\"", "say \"x"},
    {&format_text, "a\033[31mb\xff", "a [31mb", "\033"},
};

START_TEST(titles_stay_text)
{
    Model *model = (Model *)test_model("param x\nloss x^2");
    model->title = escapes[_i].title;
    const char *text = render(escapes[_i].format, test_decide(model, "A1"), 0, 2);
    ck_assert(g_utf8_validate(text, -1, NULL));
    assert_has(text, escapes[_i].written, true);
    assert_has(text, escapes[_i].absent, false);
}
END_TEST

static const char poisson[] = "param theta\nrandom Y ~ poisson(1)\nrandom Z ~ poisson(1)\n"
                              "loss -Y*Z*theta + exp(theta*Z)\nradius 1, 8, 200\nstep 1/(k+1)\n";

START_TEST(text_fits_eighty_columns)
{
    g_auto(GStrv) lines =
        g_strsplit(render(&format_text, test_decide(test_model(poisson), NULL), 0, 2), "\n", -1);
    ck_assert_uint_gt(g_strv_length(lines), 60);
    for (char **line = lines; *line; line++)
        ck_assert_msg(g_utf8_strlen(*line, -1) <= 80 && !g_str_has_suffix(*line, " "), "%s", *line);
}
END_TEST

START_TEST(several_cases_end_with_a_matrix)
{
    const Result *result = test_decide(test_model("param x\nloss x^2"), "A1");
    const char *sign = formats[_i]->layout ? "Models against assumptions" : "matrix";
    g_autofree char *digest =
        g_compute_checksum_for_string(G_CHECKSUM_SHA256, result->model->source, -1);
    digest[12] = '\0';
    const char *several = render(formats[_i], result, 0, 2);
    ck_assert_ptr_nonnull(strstr(g_strrstr(several, digest), sign));
    assert_has(render(formats[_i], result, 0, 1), formats[_i]->layout ? sign : "matrix", false);
}
END_TEST

START_TEST(json_has_a_line_for_each_case)
{
    const Result *result = test_decide(test_model(poisson), NULL);
    g_auto(GStrv) lines = g_strsplit(render(&format_json, result, 0, 2), "\n", -1);
    ck_assert_uint_eq(g_strv_length(lines), 3);
    json_t *last = json_loads(lines[1], 0, NULL);
    const char *verdict, *limit, *lo, *sum, *at;
    int format, converged, applies;
    ck_assert_int_eq(
        json_unpack(
            last,
            "{s:i, s:{s:{s:s, s:{s:s}}, s:{s:{s:s}}}, s:[{s:{s:s, s:b, s:[s]}}], s:{s:{s:b}}}",
            "format", &format, "verdicts", "lipschitz", "verdict", &verdict, "witness", "limit",
            &limit, "P2", "S", "lo", &sum, "table", "L", "lo", &lo, "converged", &converged, "at",
            &at, "theorems", "convergence", "applies", &applies),
        0);
    ck_assert(format == 1 && converged && applies);
    ck_assert_str_eq(verdict, "refuted");
    ck_assert_str_eq(limit, "inf");
    ck_assert(g_str_has_prefix(lo, "56.347") && g_str_has_prefix(sum, "1.64493"));
    json_decref(last);
}
END_TEST

/* Apart from its <meta> lines, the page is also well-formed XML. */
START_TEST(html_is_balanced_and_has_its_figures)
{
    const char *text = _i ? "param a, b\nloss (a*b - 1)^2\nradius 1, 2" : poisson;
    const char *page = render(&format_html, test_decide(test_model(text), NULL), 0, 1);
    g_autofree char *body = g_strconcat("<html>", strstr(page, "<body>"), NULL);
    g_autoptr(GMarkupParseContext) parser =
        g_markup_parse_context_new(&(GMarkupParser){0}, 0, NULL, NULL);
    g_autoptr(GError) error = NULL;
    bool parsed = g_markup_parse_context_parse(parser, body, -1, &error) &&
                  g_markup_parse_context_end_parse(parser, &error);
    ck_assert_msg(parsed, "%s", error ? error->message : "");
    const char *parts[] = {"<math>", "class=\"band", "Along the witness curves", "maximiser"};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        assert_has(page, parts[i], true);
    assert_has(page, "http", false);
    assert_has(page, "-2147483648", false);
}
END_TEST

TEST_SUITE(report)
{
    tcase_add_test(tests, every_format_is_tested);
    tcase_add_loop_test(tests, no_bound_is_on_the_wrong_side, 0, FORMAT_COUNT);
    tcase_add_loop_test(tests, titles_stay_text, 0, G_N_ELEMENTS(escapes));
    tcase_add_test(tests, text_fits_eighty_columns);
    tcase_add_loop_test(tests, several_cases_end_with_a_matrix, 0, FORMAT_COUNT);
    tcase_add_test(tests, json_has_a_line_for_each_case);
    tcase_add_loop_test(tests, html_is_balanced_and_has_its_figures, 0, 2);
}
