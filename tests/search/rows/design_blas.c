#include "search/rows/design_blas.h"

#include "generated.h"
#include "proof/rows/scratch.h"
#include "support/cases.h"
#include "support/suite.h"

enum { ROWS = 700, COLUMNS = 5 };

static void assert_agree(arb_srcptr fast, arb_srcptr exact, size_t count)
{
    LOCAL_MAG(allowed);
    _arb_vec_get_mag(allowed, exact, (slong)count);
    mag_mul_2exp_si(allowed, allowed, -30);
    for (size_t i = 0; i < count; i++) {
        ck_assert(arb_is_finite(exact + i) && arb_contains(fast + i, exact + i));
        ck_assert_int_le(mag_cmp(arb_radref(fast + i), allowed), 0);
    }
}

/* Columns and vectors far outside the range of doubles, too. */
START_TEST(products_in_doubles_contain_those_on_arb)
{
    const Model *model = model_on_data("w[5]", ROWS, 3, "loss dot(w, w)*y");
    const char *texts[COLUMNS] = {"x[1]", "1e400*(x[2] - 1/3)/sqrt(2)", "sin(x[3])*y", "pi",
                                  "x[3]/1e500"};
    static const size_t parameters[COLUMNS] = {0, 1, 2, 3, 4};
    Expr coefficients[COLUMNS];
    for (size_t j = 0; j < COLUMNS; j++)
        coefficients[j] = test_expr(model, texts[j]);
    Rows rows;
    ck_assert(rows_of_model(&rows, model));
    Design fast = design_new(&rows, parameters, (ExprList){coefficients, COLUMNS}, &design_on_blas);
    Design exact = design_new(&rows, parameters, (ExprList){coefficients, COLUMNS}, &design_on_arb);
    assert_agree(fast.squares, exact.squares, ROWS);

    LOCAL_VECTOR(weights, ROWS);
    for (size_t i = 0; i < ROWS; i++) {
        arb_set_ui(weights + i, i);
        arb_sin(weights + i, weights + i, ROWS_SUM_PRECISION);
        arb_mul_2exp_si(weights + i, weights + i, 3000 * (slong)(_i - 1));
    }
    LOCAL_VECTOR(a, ROWS);
    LOCAL_VECTOR(b, ROWS);
    design_on_blas.apply(a, &fast, weights);
    design_on_arb.apply(b, &exact, weights);
    assert_agree(a, b, ROWS);
    design_on_blas.sum(a, &fast, weights);
    design_on_arb.sum(b, &exact, weights);
    assert_agree(a, b, COLUMNS);
    LOCAL_MATRIX(fast_gram, COLUMNS, COLUMNS);
    LOCAL_MATRIX(exact_gram, COLUMNS, COLUMNS);
    design_on_blas.gram(fast_gram, &fast, weights);
    design_on_arb.gram(exact_gram, &exact, weights);
    for (size_t j = 0; j < COLUMNS; j++)
        assert_agree(matrix_at(fast_gram, j, 0), matrix_at(exact_gram, j, 0), COLUMNS);
}
END_TEST

TEST_SUITE(design_blas)
{
    tcase_add_loop_test(tests, products_in_doubles_contain_those_on_arb, 0, 3);
}
