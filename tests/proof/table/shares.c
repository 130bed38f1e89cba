#include "proof/table/shares.h"
#include "enclose/enclose.h"
#include "expr/primitive.h"
#include "expr/transform.h"
#include "support/cases.h"
#include "support/suite.h"

static const char *const quotients[] = {
    "exp(x)/(exp(x) + 2*exp(y) + exp(z)/3)",
    "exp(x + y + 1)/(3 + exp(x) + exp(y))^3",
    "(z*exp(2*x + y) - exp(y - 2*x))^2/(exp(2*x + y) + exp(y - 2*x))^2",
    "(2 + z*exp(x*y))/(1 + exp(x*y) + exp(z))",
    "exp(x + z)/((exp(x) + exp(y))*(exp(z) + exp(2*y)))",
    "log(5 + exp(x) + 2*exp(y - z))",
    "softmax([x, y, z])[2]*log(softmax([x, y, z])[1])",
};

static bool has_exponential(Expr e)
{
    g_autoptr(GPtrArray) nodes = expr_nodes((ExprList){&e, 1}, NULL);
    for (guint i = 0; i < nodes->len; i++) {
        Expr node = nodes->pdata[i];
        if (expr_is_application(node, PRIMITIVE(EXP)) && expr_has(node, HAS_PARAMETER))
            return true;
    }
    return false;
}

START_TEST(shares_replace_exponentials_and_keep_the_value)
{
    const Model *model = test_model("param x, y, z\nloss x");
    Dag *dag = model->dag;
    Expr e = test_expr(model, quotients[_i]), form = in_shares(dag, e);
    ck_assert(!has_exponential(form));
    ExprList point =
        EXPR_LIST(dag, expr_fraction(dag, 3, 7), expr_integer(dag, -1), expr_fraction(dag, 5, 4));
    Expr ratio = expr_substitute(dag, expr_div(dag, form, e), model->parameters, point);
    LOCAL_INTERVAL(value);
    enclose_range(&value, dag, model->laws, ratio, 128);
    ck_assert_double_eq(arf_get_d(value.lo, ARF_RND_NEAR), 1);
    ck_assert_double_eq(arf_get_d(value.hi, ARF_RND_NEAR), 1);
}
END_TEST

START_TEST(a_quotient_that_is_no_share_stays)
{
    const Model *model = test_model("param x, y, z\nloss x");
    Expr e = test_expr(model, "(exp(x) + z)/(exp(x) + exp(y))");
    ck_assert(in_shares(model->dag, e) == e);
}
END_TEST

TEST_SUITE(table_shares)
{
    tcase_add_loop_test(tests, shares_replace_exponentials_and_keep_the_value, 0,
                        G_N_ELEMENTS(quotients));
    tcase_add_test(tests, a_quotient_that_is_no_share_stays);
}
