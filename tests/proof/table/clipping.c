#include "proof/table/clipping.h"
#include "support/cases.h"
#include "support/suite.h"

#include <math.h>

/* The vector is `scale` times v, and n is the norm of v. */
static const struct {
    const char *scale;
    double supremum; /* of its square */
} vectors[] = {
    {"1/max(1, n)", 1},
    {"min(1, 3/n)", 9},
    {"if(n <= 2, 1, 2/n)", 4},
    {"if(n <= 2, 1, 1/n)", 4},
    {"if(n == 2, 5, 1/(1 + n))", 100},
    {"if(n == 0, 0, 1/n)", 1},
    {"1/(n + 1e-8)", 1},
    {"1/min(1, n)", INFINITY},
    {"1/n^2", INFINITY},
    {"x/max(1, n)", INFINITY},
};

START_TEST(the_bound_is_the_supremum)
{
    const Model *model = test_model("param x, y\nloss x");
    g_auto(GStrv) parts = g_regex_split_simple("\\bn\\b", vectors[_i].scale, 0, 0);
    g_autofree char *text = g_strjoinv("norm([x*y, y - 1])", parts);
    Dag *dag = model->dag;
    Expr scale = test_expr(model, text);
    LOCAL_ARF(hi);
    bound_clipped_square(hi, dag,
                         EXPR_LIST(dag, expr_mul(dag, scale, test_expr(model, "x*y")),
                                   expr_mul(dag, scale, test_expr(model, "y - 1"))));
    double bound = arf_get_d(hi, ARF_RND_CEIL);
    ck_assert_double_ge(bound, vectors[_i].supremum);
    ck_assert_double_le(bound, vectors[_i].supremum * (1 + 1e-12));
}
END_TEST

TEST_SUITE(table_clipping)
{
    tcase_add_loop_test(tests, the_bound_is_the_supremum, 0, G_N_ELEMENTS(vectors));
}
