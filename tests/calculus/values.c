#include "calculus/values.h"
#include "enclose/enclose.h"
#include "expr/print.h"
#include "expr/transform.h"
#include "support/cases.h"

#include <check.h>
#include <math.h>

double value_at(const Model *model, Expr e, double x)
{
    Dag *dag = model->dag;
    for (size_t i = 0; i < model->parameters.count; i++) {
        Expr share = expr_fraction(dag, (slong)i + 1, 2 * i + 1);
        e = expr_replace(dag, e, model->parameters.items[i],
                         expr_mul(dag, share, expr_from_double(dag, x)));
    }
    LOCAL_INTERVAL(range);
    enclose_range(&range, dag, model->laws, e, 64);
    double lo = arf_get_d(range.lo, ARF_RND_FLOOR), hi = arf_get_d(range.hi, ARF_RND_CEIL);
    ck_assert_msg(isfinite(lo) && hi - lo <= 1e-6 * (1 + fabs(lo)), "%s is in [%g, %g]",
                  expr_text(dag, e), lo, hi);
    return (lo + hi) / 2;
}

void assert_close(double found, double expected, double tolerance, const char *what)
{
    ck_assert_msg(fabs(found - expected) <= tolerance * (1 + fabs(expected)),
                  "%s: %.12g, not %.12g", what, found, expected);
}

const Model *model_with(const char *random, const char *loss)
{
    g_autofree char *text = g_strdup_printf("param x\n%s\nloss %s\n", random, loss);
    return test_model(text);
}
