#include "search/short_numbers.h"

#include "support/cases.h"
#include "support/suite.h"

#include <math.h>

static const struct {
    const char *lo, *hi, *simplest, *shortest;
} ranges[] = {
    {"0.3331", "0.3339", "1/3", "0.3331"},
    {"-0.3339", "-0.3329", "-1/3", "-0.333"},
    {"-5", "7", "0", "0"},
    {"-2", "0", "0", "0"},
    {"950", "1234", "950", "1000"},
    {"2/7", "2/7", "2/7", "2/7"},
    {"1.5e-400", "2.5e-400", "4e399^-1", "2e-400"},
};

START_TEST(chooses_the_short_number_of_a_range)
{
    const Model *model = test_model("param x\nloss x");
    Expr lo = test_expr(model, ranges[_i].lo), hi = test_expr(model, ranges[_i].hi);
    ck_assert(simplest_between(model->dag, lo, hi) == test_expr(model, ranges[_i].simplest));
    ck_assert(shortest_between(model->dag, lo, hi) == test_expr(model, ranges[_i].shortest));
}
END_TEST

START_TEST(rounds_to_the_side_asked_for)
{
    const Model *model = test_model("param x\nloss x");
    Dag *dag = model->dag;
    ck_assert(decimal_of_double(dag, -1234, 2, ROUND_UP) == expr_integer(dag, -1200));
    ck_assert(decimal_of_double(dag, -1234, 2, ROUND_DOWN) == expr_integer(dag, -1300));
    ck_assert(decimal_of_double(dag, NAN, 2, ROUND_UP) == expr_failed(dag));
    ck_assert(simplest_near(dag, INFINITY, 1) == expr_failed(dag));
}
END_TEST

TEST_SUITE(short_numbers)
{
    tcase_add_loop_test(tests, chooses_the_short_number_of_a_range, 0, G_N_ELEMENTS(ranges));
    tcase_add_test(tests, rounds_to_the_side_asked_for);
}
