/* Properties 1 to 4, S and the theorems. */
#include "support/cases.h"
#include "support/suite.h"

#include "proof/steps/schedule.h"
#include "search/strategy.h"

#include <math.h>

static Ledger *decide_steps(const char *step, const char *alpha)
{
    const Model *model =
        test_model(test_printf("param a, b\nloss a^2\nalpha %s\nstep %s", alpha, step));
    Ledger *ledger = test_ledger(model);
    for (Stage stage = STAGE_QUICK; stage <= STAGE_THOROUGH; stage++)
        for (StatementKind kind = STATEMENT_P1; kind <= STATEMENT_P4; kind++)
            if (ledger_verdict(ledger, kind) == VERDICT_UNKNOWN)
                find_step_property(ledger, &model->statements[kind], stage, &(Effort){0});
    return ledger;
}

/* `verdicts` has y, n or ? (unknown) for each of P1 to P4. S, if given, is a closed form or a long
 * direct sum.
 */
static const struct {
    const char *step, *alpha, *verdicts;
    double sum;
} schedules[] = {
    {"1/(k+1)", "1", "yyyy", 1.6449340668482264},
    {"3/(2*k+1)", "1", "yyyy", 11.103304951225528},
    {"1/(k+1)^0.75", "1", "yyyy", 2.6123753486854883},
    {"1/(k+1)", "1/2", "yyyy", 2.6123753486854883},
    {"1/sqrt(k+1)", "1", "ynyy", 0},
    {"1/(k+1)^(2/3)", "1/2", "ynyy", 0},
    {"1/(k+1)^1.0001", "1", "yyny", 0},
    {"1/(k+1)^(1/sqrt(2))", "1", "yyyy", 3.020737679486033},
    {"0.1", "1", "ynyn", 0},
    {"0.1 + 1/(k+1)", "1", "ynyn", 0},
    {"0.9^k", "1", "yyny", 1 / 0.19},
    {"exp(-sqrt(k))", "1", "yyny", 0},
    {"1/(sqrt(k+2)*log(k+2))", "1", "yyyy", 2.1097428012368919},
    {"1/sqrt((k+2)*log(k+2))", "1", "ynyy", 0},
    {"1/((k+2)*log(k+2))", "1", "yyyy", 0.6926058146742493},
    {"1/((k+2)*log(k+2)^2)", "1", "yyny", 0},
    {"1/((k+3)*log(k+3)*log(log(k+3)))", "1", "yyyy", 0},
    {"log(k+1)/(k+1)", "1", "nyyy", 1.9892802342989010},
    {"1/log(k+2)", "1", "ynyy", 0},
    {"1/sqrt(k^2+1)", "1", "yyyy", 2.0766740474685812},
    {"1 - cos(1/(k+1))", "1", "yyny", 0},
    {"log(1 + 1/(k+1))", "1", "yyyy", 0.9771891832689365},
    {"sin(1/(k+1))", "1", "yyyy", 0},
    {"1/(k+1) - 1/(k+2)", "1", "yyny", 0.2898681336964529},
    {"sqrt(k+1) - sqrt(k)", "1", "ynyy", 0},
    {"1/(k+1) - sin(1/(k+1))", "1", "yyny", 0},
    {"min(0.1, 1/(k+1))", "1", "yyyy", 0.19516633568168574},
    {"if(k < 1000, (k+1)/1000, 1000/k)", "1", "yyyy", 1334.3336666666333},
    {"if(k == 0, 1, 1/k)", "1", "yyyy", 2.6449340668482264},
    {"(2 + sin(k))/(k+1)", "1", "yyyy", 0},
    {"(1 + (-1)^k)/(k+1)", "1", "nyyn", 0},
    {"(1 + cos(pi*k/1000))/(k+1)", "1", "nyyn", 0},
    {"0.05*(1 + cos(pi*k/100))", "1", "nnyn", 0},
    {"if(k < 100, (k+1)/1000, (1 + cos(pi*(k-100)/900))/20)", "1", "nnyn", 0},
    {"abs(sin(pi*k/50))/(k+1)^2", "1", "nynn", 0},
    {"(1 + cos(2*pi*k/7))/(k+1)^0.5", "1", "?nyy", 0},
    {"min((k+1)/4000^1.5, 1/sqrt(k+1))", "1", "ynyy", 0},
    {"1/cosh(k)", "1", "yyny", 0},
    {"1/k", "1", "nnny", 0},
    {"1/(k - 123456)^2", "1", "nnny", 0},
    {"1/(k+1) - 1e-9", "1", "nnnn", 0},
    {"((k - 5000)^2 - 1/2)/(k+1)^3", "1", "nyyy", 0},
    {"((k - 5000.5)^2 - 1/5)/(k+1)^3", "1", "yyyy", 0},
    {"max(0, 1 - k/10)", "1", "nynn", 3.85},
    {"diag([1/(k+1), 2/(k+1)])", "1", "yyyy", 6.5797362673929057},
    {"diag([1/(k+1)^0.6, 1/(k+1)^1.3])", "1", "yynn", 5.5915824411777508},
    {"diag([1/(k+1)^0.5, 1/(k+1)])", "1", "ynyn", 0},
    {"diag([1/(k+1)^0.6, 1/(k+1)])", "1", "yyyy", 5.5915824411777508},
    {"diag([1/(k+1), 0])", "1", "nynn", 1.6449340668482264},
};

START_TEST(properties_are_decided)
{
    Ledger *ledger = decide_steps(schedules[_i].step, schedules[_i].alpha);
    char found[5] = "";
    for (StatementKind kind = STATEMENT_P1; kind <= STATEMENT_P4; kind++)
        found[kind - STATEMENT_P1] = "?yn"[ledger_verdict(ledger, kind)];
    ck_assert_msg(strcmp(found, schedules[_i].verdicts) == 0, "%s: %s", schedules[_i].step, found);
    if (found[1] != 'y')
        return;
    const Interval *sum =
        ledger_conclusion(ledger, &ledger_model(ledger)->statements[STATEMENT_P2])->best;
    double lo = arf_get_d(sum->lo, ARF_RND_FLOOR), hi = arf_get_d(sum->hi, ARF_RND_CEIL),
           truth = schedules[_i].sum;
    bool oscillates = g_regex_match_simple("sin\\((k|pi)|\\(-1\\)", schedules[_i].step, 0, 0);
    ck_assert_msg(hi - lo <= (oscillates ? 1e-2 : 1e-6) * lo &&
                      (truth == 0 || (lo <= truth * (1 + 1e-12) && truth * (1 - 1e-12) <= hi)),
                  "%s: [%.15g, %.15g]", schedules[_i].step, lo, hi);
}
END_TEST

/* The ratio must hold at the start, near it and far beyond. */
static const char *const rays[] = {
    "1 - cos(1/(k+1))", "log(k+2)/(k+7)^0.6", "sqrt(k+1) - sqrt(k)", "k^2 - 3*k + log(k)",
    "exp(-k/3)*(k+1)",  "max(1/k, 100/k^2)",  "softplus(k)",         "log(log(k+5))",
    "(k+1)^(-1/k)/k",   "sigmoid(-k)",        "atan(1/k) - 1/(k+1)",
};

START_TEST(bounds_on_a_ray_contain_the_values)
{
    const Model *model = test_model(test_printf("param a\nloss a\nstep %s", rays[_i]));
    const Schedule *schedule = schedule_of(test_ledger(model));
    Expr e = schedule_along(schedule, model->step.items[0], EVERY_INDEX);
    LOCAL_FMPZ(start);
    LOCAL_INTERVAL(value);
    fmpz_set_ui(start, 16);
    g_autoptr(Ray) ray = ray_new(model->dag, schedule->real, model->t, start);
    const RayBound *bound = ray_bound(ray, e);
    ck_assert_msg(bound && interval_signs(&bound->ratio) & SIGNS_POSITIVE &&
                      interval_is_finite(&bound->ratio),
                  "%s", rays[_i]);
    Expr ratio = expr_div(model->dag, e, expr_exp(model->dag, bound->exponent));
    for (ulong k = 16; k < 100000000; k += k / 3) {
        fmpz_set_ui(start, k);
        g_autoptr(Ray) point = ray_new(model->dag, schedule->real, model->t, start);
        ray_value_at_start(&value, point, ratio);
        ck_assert(interval_is_finite(&value));
        ck_assert_msg(interval_intersect(&value, &value, &bound->ratio), "%s at %lu", rays[_i], k);
    }
}
END_TEST

static const struct {
    const char *step, *rule, *hint;
    StatementKind kind;
} false_proofs[] = {
    {"1/(k+1) - 1e-9", "positive_steps", "0", STATEMENT_P1},
    {"abs(k - 10^6)", "positive_steps", "0", STATEMENT_P1},
    {"(k - 7)/(k - 7)", "positive_steps", "0", STATEMENT_P1},
    {"1/(k+1)", "positive_steps", "0", STATEMENT_P2},
    {"1/(k+1)", "step_index", "3", STATEMENT_P1},
    {"1/(k+1)", "step_index", "-1", STATEMENT_P1},
    {"1/(2*k-1)^2", "step_index", "1/2", STATEMENT_P1},
    {"(k-1)/(k+1)^2", "step_index", "0", STATEMENT_P3},
    {"1/k", "step_index", "0", STATEMENT_P4},
    {"1/(k+1)", "step_asymptotics", "0", STATEMENT_P3},
    {"1/(k+1)", "step_asymptotics", "1", STATEMENT_P1},
    {"1/(k+1)", "step_asymptotics", "1", STATEMENT_A1},
    {"1/(k - 50)", "step_asymptotics", "1", STATEMENT_P2},
    {"(-1)^k/(k+1)", "step_asymptotics", "2", STATEMENT_P3},
};

START_TEST(false_proofs_are_rejected)
{
    const Model *model = test_model(test_printf("param a\nloss a\nstep %s", false_proofs[_i].step));
    const Proof *proof = proof_new(model->dag, false_proofs[_i].rule,
                                   EXPR_LIST(model->dag, test_expr(model, false_proofs[_i].hint)));
    ck_assert(!ledger_submit(test_ledger(model), &model->statements[false_proofs[_i].kind], proof));
}
END_TEST

/* One class of indices settles a property in one direction only. */
static const struct {
    const char *step;
    slong modulus, residue;
    StatementKind kind;
} false_classes[] = {
    {"1 + cos(pi*k/100)", 200, 100, STATEMENT_P2},
    {"1 + cos(pi*k/100)", 200, 100, STATEMENT_P3},
    {"cos(pi*k/100)", 200, 0, STATEMENT_P3},
    {"(1 + cos(pi*k/100))/(k+1)", 200, 0, STATEMENT_P4},
    {"1 - k", -1, 0, STATEMENT_P3},
    {"1", 0, 0, STATEMENT_P3},
};

START_TEST(one_class_does_not_speak_for_all)
{
    const Model *model =
        test_model(test_printf("param a\nloss a\nstep %s", false_classes[_i].step));
    Dag *dag = model->dag;
    ExprList hints = EXPR_LIST(dag, expr_integer(dag, false_classes[_i].modulus),
                               expr_integer(dag, false_classes[_i].residue));
    ck_assert(!ledger_submit(test_ledger(model), &model->statements[false_classes[_i].kind],
                             proof_new(dag, "step_asymptotics", hints)));
}
END_TEST

START_TEST(the_first_good_index_is_the_least)
{
    const Model *model = test_model("param a\nloss a\nstep 1 - 1000/(k+1)^0.6");
    LOCAL_FMPZ(first);
    ck_assert(schedule_holds_from(first, schedule_of(test_ledger(model)), model->step.items[0],
                                  SIGNS_NONNEGATIVE));
    ck_assert_int_eq(fmpz_get_si(first), 99999);
}
END_TEST

START_TEST(theorems_name_what_blocks_them)
{
    StepResult result = check_theorems(decide_steps("0.1", "1"));
    ck_assert(!result.theorems[0].applies && result.theorems[1].blocked_count == 7 &&
              !result.index);
    ck_assert_str_eq(result.theorems[0].sentence, "The convergence theorem does not apply: P2 is "
                                                  "refuted, and A1, A2, A3 and A4 are unknown.");
    result = check_theorems(test_ledger(test_model("param a\nloss a\nalpha 1/2")));
    ck_assert_ptr_nonnull(strstr(result.advice, "2/3 < γ ≤ 1"));
}
END_TEST

/* K is the least k with (2 C3 / (1 + alpha)) 100 / (k + 1) <= 1, and the bound is 1 - 100^2 times
 * the sum of 1 / n^2 over n >= K + 2, which lies between 1 / (K + 2) and 1 / (K + 1). */
START_TEST(stability_comes_with_its_index_and_bound)
{
    const Model *model =
        test_model("param a\nrandom Z ~ normal(0, 1)\nloss (a - Z)^2/2\nstep 100/(k+1)\nradius 1");
    const Result *result = test_decide(model, NULL);
    ck_assert(result->steps.theorems[0].applies && result->steps.theorems[1].applies);
    ck_assert_ptr_nonnull(strstr(result->steps.theorems[0].sentence, "∇F → 0"));
    double c3 = fmpq_get_d(ledger_constant(result->ledger, STATEMENT_A5, "C3")->value);
    double index = fmpq_get_d(result->steps.index->value);
    ck_assert_double_eq(index, MAX(ceil(100 * c3 - 1 - 1e-9), 0));
    ck_assert_double_ge(arf_get_d(result->steps.stay_bound->lo, ARF_RND_NEAR),
                        1 - 1e4 / (index + 1));
    ck_assert_double_le(arf_get_d(result->steps.stay_bound->hi, ARF_RND_NEAR),
                        1 - 1e4 / (index + 2));
}
END_TEST

TEST_SUITE(steps)
{
    tcase_add_test(tests, stability_comes_with_its_index_and_bound);
    tcase_add_loop_test(tests, properties_are_decided, 0, G_N_ELEMENTS(schedules));
    tcase_add_loop_test(tests, bounds_on_a_ray_contain_the_values, 0, G_N_ELEMENTS(rays));
    tcase_add_loop_test(tests, false_proofs_are_rejected, 0, G_N_ELEMENTS(false_proofs));
    tcase_add_loop_test(tests, one_class_does_not_speak_for_all, 0, G_N_ELEMENTS(false_classes));
    tcase_add_test(tests, the_first_good_index_is_the_least);
    tcase_add_test(tests, theorems_name_what_blocks_them);
}
