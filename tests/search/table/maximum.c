#include "search/table/maximum.h"
#include "support/cases.h"
#include "support/suite.h"

#include <math.h>
#include <string.h>

static const Effort effort = {.tolerance = 1e-6, .threads = 1, .keep_proofs = true};

typedef struct {
    Dag *dag;
    Maximand maximand;
} Posed;

static Posed pose(const char *parameters, const char *objective)
{
    g_autofree char *text = g_strdup_printf("param %s\nloss 0", parameters);
    const Model *model = test_model(text);
    Posed posed = {model->dag,
                   maximand_on_ball(model->dag, model->laws, test_expr(model, objective),
                                    model->parameters, model->center, expr_integer(model->dag, 1))};
    posed.maximand.defined = true;
    return posed;
}

static void assert_encloses(const Posed *posed, const Maximum *found, double truth)
{
    double lo = arf_get_d(found->value.lo, ARF_RND_FLOOR),
           hi = arf_get_d(found->value.hi, ARF_RND_CEIL);
    ck_assert_msg(!found->reason, "[%.9g, %.9g]: %s", lo, hi, found->reason);
    ck_assert_double_le(lo, truth + 1e-14 * fabs(truth));
    ck_assert_double_ge(hi, truth - 1e-14 * fabs(truth));
    ck_assert_double_le(hi - lo, 1e-6 * fabs(truth) + 1e-30);
    ck_assert(check_attained(posed->dag, &posed->maximand, found->value.lo, found->at));
    ck_assert(check_maximum(posed->dag, &posed->maximand, found->value.hi, found->proof, NULL));
}

/* On the unit ball. The limit on boxes holds only if the structure is used. */
static const struct {
    const char *parameters, *objective;
    double supremum;
    uint64_t boxes;
} suprema[] = {
    {"x", "x*(1 - x^2)", 0.38490017945975050, 50},
    {"x, y", "-(3*x - 1)^2 - (7*y - 2)^4", 0, 1000},
    {"w[3]", "exp(w[1] + 2*w[2] + 2*w[3])", 20.085536923187668, 10},
    {"w[6]", "prod(w)", 1. / 216, 300},
    {"w[30]", "norm(w)*(1 - norm(w)^2)", 0.38490017945975050, 50},
    {"w[8]", "sum(w)^2 - 9*norm(w)^4", 16. / 9, 300},
    {"w[20]", "sum(i in 1..19, w[i]*w[i + 1])", 0.98883082622512852, 2}, /* cos(pi / 21) */
    {"w[20]", "lambda_max(diag(w .* w - w))", 2, 100},
    {"a[2], b[2]", "dot(a, b)*(1 - norm(a)^2 - norm(b)^2)", 1. / 8, 10000},
    {"x, y", "norm([[x, y], [y, -x]])", 1, 20000},
    {"x, y", "(sign(x - y) - sign(x + 2*y))^2 - 3*abs(sign(x - y))*abs(sign(x + 2*y)) + x/100",
     1.00894427190999916, 20000},
    {"x, y, z", "if(abs(2*x + y) <= 1, 2*x + y, 1)^2 + if(abs(x - 3*z) <= 1, x - 3*z, -1)^2", 2,
     200},
    {"x, y", "if(x + 3*y <= 1, 2 - (x + 3*y - 2)^2, 0) + if(x + 3*y <= 1, -x/2 - 1.5*y, 0)", 0.5,
     20000},
    {"x, y", "-abs(x - 0.3) - abs(y + x) + 1", 1, 2000},
};

START_TEST(suprema_are_enclosed_and_replayed)
{
    Posed posed = pose(suprema[_i].parameters, suprema[_i].objective);
    assert_encloses(
        &posed,
        find_maximum(posed.dag, &posed.maximand, &(Aim){.box_limit = suprema[_i].boxes}, &effort),
        suprema[_i].supremum);
}
END_TEST

START_TEST(regions_may_be_boxes_or_pairs_of_balls)
{
    Posed posed = pose("a[2], b[2]", "3*a[1] + 4*a[2] + b[1]*b[2]");
    posed.maximand.ball_count = posed.maximand.ball_size = 2;
    assert_encloses(&posed, find_maximum(posed.dag, &posed.maximand, &(Aim){0}, &effort), 5.5);
    posed.maximand.ball_count = 1;
    assert_encloses(&posed, find_maximum(posed.dag, &posed.maximand, &(Aim){0}, &effort), 6);
    posed.maximand.ball_count = 0;
    assert_encloses(&posed, find_maximum(posed.dag, &posed.maximand, &(Aim){0}, &effort), 8);
}
END_TEST

START_TEST(thresholds_are_decided_both_ways)
{
    Posed posed = pose("x, y", "x*y + sin(x)/10"); /* at most 0.5658... */
    LOCAL_ARF(threshold);
    arf_set_d(threshold, 0.57);
    const Maximum *found =
        find_maximum(posed.dag, &posed.maximand, &(Aim){.threshold = threshold}, &effort);
    ck_assert(check_maximum(posed.dag, &posed.maximand, threshold, found->proof, NULL));
    arf_set_d(threshold, 0.56);
    ck_assert(!check_maximum(posed.dag, &posed.maximand, threshold, found->proof, NULL));
    found = find_maximum(posed.dag, &posed.maximand, &(Aim){.threshold = threshold}, &effort);
    ck_assert(arf_cmp(found->value.lo, threshold) > 0 && !found->reason);
}
END_TEST

static const char *const RUGGED = "sin(9*x*y + z) + cos(7*y*z - x)*sin(5*w + x) + x*w";

START_TEST(a_search_that_is_cut_short_is_still_right)
{
    Posed posed = pose("x, y, z, w", RUGGED);
    const Maximum *full = find_maximum(posed.dag, &posed.maximand, &(Aim){0}, &effort);
    const Maximum *cut = find_maximum(posed.dag, &posed.maximand, &(Aim){.box_limit = 20}, &effort);
    ck_assert(cut->reason && cut->boxes <= 24);
    ck_assert(arf_cmp(cut->value.lo, full->value.hi) <= 0 &&
              arf_cmp(full->value.lo, cut->value.hi) <= 0);
    ck_assert(check_maximum(posed.dag, &posed.maximand, cut->value.hi, cut->proof, NULL));
}
END_TEST

START_TEST(threads_change_nothing)
{
    Posed posed = pose("x, y, z, w, v",
                       "sin(9*x*y + z) + cos(7*y*z - x)*sin(5*w + x) + cos(20*v*w + y)*x - v*z");
    Effort shared = effort;
    shared.threads = 3;
    const Maximum *one = find_maximum(posed.dag, &posed.maximand, &(Aim){0}, &effort);
    const Maximum *three = find_maximum(posed.dag, &posed.maximand, &(Aim){0}, &shared);
    ck_assert_uint_gt(one->boxes, 2000);
    ck_assert(arf_equal(one->value.lo, three->value.lo) &&
              arf_equal(one->value.hi, three->value.hi));
    const Proof *a = one->proof->premises[0], *b = three->proof->premises[0];
    ck_assert(a->byte_count == b->byte_count && memcmp(a->bytes, b->bytes, a->byte_count) == 0);
}
END_TEST

START_TEST(a_pole_ends_the_search)
{
    Posed posed = pose("x, y", "1/(3*x - y - 1)^2");
    const Maximum *found = find_maximum(posed.dag, &posed.maximand, &(Aim){0}, &effort);
    ck_assert(found->reason && arf_is_pos_inf(found->value.hi));
    ck_assert_uint_lt(found->boxes, 100000);
}
END_TEST

/* Whatever the tree, it covers the ball; so no damage lets it prove what is false. */
START_TEST(damaged_trees_prove_nothing_false)
{
    Posed posed = pose("x, y", "x^3*y + x/3");
    const Maximum *found = find_maximum(posed.dag, &posed.maximand, &(Aim){0}, &effort);
    const Proof *cover = found->proof->premises[0];
    g_autofree uint8_t *bytes = g_memdup2(cover->bytes, cover->byte_count);
    Proof damaged = *cover, whole = *found->proof;
    const Proof *premise = &damaged;
    damaged.bytes = bytes;
    whole.premises = &premise;
    LOCAL_ARF(low);
    arf_set_d(low, arf_get_d(found->value.lo, ARF_RND_FLOOR) - 1e-7);
    for (size_t i = 0; i < cover->byte_count; i += 5) {
        bytes[i] = (uint8_t)(i * 37 % 5 ? i % 4 : 255 - i);
        ck_assert(!check_maximum(posed.dag, &posed.maximand, low, &whole, NULL));
        bytes[i] = cover->bytes[i];
    }
    ck_assert(check_maximum(posed.dag, &posed.maximand, found->value.hi, &whole, NULL));
    damaged.byte_count--;
    ck_assert(!check_maximum(posed.dag, &posed.maximand, found->value.hi, &whole, NULL));
    ck_assert(!check_maximum(posed.dag, &posed.maximand, found->value.hi, NULL, NULL));
}
END_TEST

START_TEST(points_outside_the_ball_attain_nothing)
{
    Posed posed = pose("x, y", "x + y");
    Dag *dag = posed.dag;
    LOCAL_ARF(one);
    arf_one(one);
    Expr x = expr_fraction(dag, 3, 5), y = expr_fraction(dag, 4, 5);
    ck_assert(check_attained(dag, &posed.maximand, one, EXPR_LIST(dag, x, y)));
    y = expr_add(dag, y, expr_from_double(dag, 1e-40));
    ck_assert(!check_attained(dag, &posed.maximand, one, EXPR_LIST(dag, x, y)));
    ck_assert(!check_attained(dag, &posed.maximand, one, EXPR_LIST(dag, x)));
}
END_TEST

TEST_SUITE(table_maximum)
{
    tcase_add_loop_test(tests, suprema_are_enclosed_and_replayed, 0, G_N_ELEMENTS(suprema));
    tcase_add_test(tests, regions_may_be_boxes_or_pairs_of_balls);
    tcase_add_test(tests, thresholds_are_decided_both_ways);
    tcase_add_test(tests, a_search_that_is_cut_short_is_still_right);
    tcase_add_test(tests, threads_change_nothing);
    tcase_add_test(tests, a_pole_ends_the_search);
    tcase_add_test(tests, damaged_trees_prove_nothing_false);
    tcase_add_test(tests, points_outside_the_ball_attain_nothing);
}
