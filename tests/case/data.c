/* Data files: every form of column, and files as people save them. */
#include "support/cases.h"
#include "support/suite.h"

#include "expr/print.h"
#include "expr/transform.h"
#include "law/rows.h"

static const char *case_for(const char *contents, const char *reader, const char *arguments)
{
    return test_printf("random (y, x) ~ %s(\"%s\"%s%s)\nparam w[len(x)]\nloss dot(w, x) - y",
                       reader, test_file(contents), *arguments ? ", " : "", arguments);
}

/* [y, x] for each row. */
static const char *rows_text(const Model *model)
{
    Dag *dag = model->dag;
    const Law *law = model->laws.items;
    size_t width = law->variables.count;
    Expr *values = DAG_NEW(dag, Expr, width), *cells = DAG_NEW(dag, Expr, width);
    for (size_t i = 0; i < width; i++)
        values[i] = test_expr(model, test_printf("[y, x][%zu]", i + 1));
    const char *text = "";
    LOCAL_FMPQ(cell);
    for (size_t row = 0; row < law->table->rows; row++) {
        for (size_t i = 0; i < width; i++) {
            table_cell(cell, law->table, row, i);
            cells[i] = expr_rational(dag, cell);
        }
        ExprList shown = expr_substitute_all(dag, (ExprList){values, width}, law->variables,
                                             (ExprList){cells, width});
        text = dag_printf(dag, "%s%s", text, expr_list_text(dag, shown));
    }
    return text;
}

typedef struct {
    const char *contents, *arguments, *expected;
} Example;

#define PLAIN "y = \"y\", x = rest"
#define ROWS "[1, 1/2, 1200][-1, -9/4, 3]"

static const Example readable[] = {
    {"y,a,b\n1,0.5,1200\n-1,-2.25,3\n", PLAIN, ROWS},
    {"\uFEFFy,a,b\r\n1,0.5,1200\r\n-1,-2.25,3", PLAIN, ROWS},
    {"y,a,b\r1,.5,1.2E3\r−1,-225e-2,+3\r", PLAIN, ROWS},
    {"\"y\", \"a\" ,\"b\"\n\n \"1\" , 0.5\u00A0,1200\n,,\n-1,-2.25,3,\n\n", PLAIN, ROWS},
    {"\"\",a,Y,b\nr1,0.5,1,1200\n\"r,\n2\",-2.25,-1,3\n", PLAIN, ROWS},
    {"y;a;b\n1;0,5;1200\n-1;-2,25;3\n", PLAIN, ROWS},
    {"y,a,b\n1,\"0,5\",1200\n-1,\"-2,25\",3\n", PLAIN, ROWS},
    {"y\ta\tb\n1\t0.5\t1200\n-1\t-2.25\t3\n", PLAIN, ROWS},
    {"  y    a     b\n  1   0.5  1200\n -1 -2.25     3\n", PLAIN, ROWS},
    {"sep=;\nMy \"data\", 2nd try;;\n\ny;a;b\n1;0.5;1200\n-1;-2.25;3\n", PLAIN, ROWS},
    {"y;a;b\n1;0,5;1.200\n-1;-2,25;3\n", PLAIN ", thousands = \".\"", ROWS},
    {"y,a,b\n1,0.5,1\u202F200\n-1,-2.25,3\n", PLAIN ", thousands = \" \"", ROWS},
    {"7,8,9\ny,a,b\n1,0.5,1200\n-1,-2.25,3\n0,0,0\n\n", PLAIN ", skip = 1, footer = 1", ROWS},
    {"y,a,b\n1,0.5,1200\n1,NA,1\n,1,1\n-1,-2.25,3\n", PLAIN ", missing = \"drop\"", ROWS},
    {"0.5,1,1200\n-2.25,-1,3\n", "y = column(2), x = rest, header = \"no\"", ROWS},
    {"id,y,a,b\n\xE9,1,0.5,1200\n,-1,-2.25,3\n", "y = “y”, x = rest except [\"id\"]", ROWS},
    {"\xE9,a,b\n1,0.5,1200\n-1,-2.25,3\n", "y = \"é\", x = rest, encoding = \"latin1\"", ROWS},
    {"X,y\n2,1\n", "", "[1, 2]"},
    {"y,a\n1e-30,123456789012345678901.5\n1,-1\n", PLAIN,
     "[1e-30, 246913578024691357803/2][1, -1]"},
    {"s,c,a\nu,L,1\nv,M,2\nu,H,3\nv,M,4\n", "y = \"s\" == \"v\", x = [onehot(\"c\"), rest]",
     "[0, 0, 0, 1][1, 1, 0, 2][0, 0, 1, 3][1, 1, 0, 4]"},
    {"Kind Of,a\n\u00E9,5\ne\u0301,6\n", "y = \"kind_of\" == \"é\", x = rest", "[1, 5][1, 6]"},
    {"s,a\n1.0,5\n-1.0,6\n", "y = \"s\" != -1, x = \"a\"", "[1, 5][0, 6]"},
    {"s,a\nYes,5\nyes,6\nno,7\n", "y = \"s\" == \"yes\", x = \"a\", labels = \"loose\"",
     "[1, 5][1, 6][0, 7]"},
    {"s,a\nYes,5\nyes,6\nNA,7\n", "y = \"s\" == \"yes\", x = \"a\", labels = \"exact\"",
     "[0, 5][1, 6][0, 7]"},
    {"y,a\n1,0\n2,0\n3,0.3\n", "y = \"y\", x = standardize(rest)",
     "[1, -sqrt(2)/2][2, -sqrt(2)/2][3, sqrt(2)]"},
    {"y,a,b\n1,0.1,7\n2,0.5,3\n", "y = \"y\", x = standardize(rest)", "[1, -1, 1][2, 1, -1]"},
};

START_TEST(csv_files_are_read)
{
    Example example = readable[_i];
    ck_assert_str_eq(rows_text(test_model(case_for(example.contents, "csv", example.arguments))),
                     example.expected);
}
END_TEST

static const Example unreadable[] = {
    {"y,a\n1,2\n3,\n", PLAIN, ":3:3: error: row 2, column \"a\": the cell is empty"},
    {"y,a\n1,2\n3,NaN\n", PLAIN, "missing = \"drop\""},
    {"y,a\n1,red\n", PLAIN, "onehot(\"a\")"},
    {"y,a\n1,5%\n", PLAIN, "\"5%\" is not a number"},
    {"y,a\n1,1e999\n", PLAIN, "past the limit of 400"},
    {"y,a\n1,\"1,234\"\n", PLAIN, "add decimal = \",\" or thousands = \",\""},
    {"y;a\n1;1.234\n", PLAIN, "add decimal = \".\" or thousands = \".\""},
    {"y;a\n1,5;1.234\n", PLAIN, "does not have the decimal mark"},
    {"y;a\n1;1,23\n", PLAIN ", thousands = \",\"", "is not a number"},
    {"y,a\n1,2\n1,2,5\n1,2\n", PLAIN, "row 2 has 3 cells, but the header has 2"},
    {"y,a,b\n1,2,3\n1,2\n", "y = \"y\", x = \"a\"", "row 2 has 2 cells"},
    {"y,a\n1,2\n3,\"4\n5,6\n", PLAIN, ":3:1: error: a quote"},
    {"1,2\ny,a\n3,4\n", PLAIN, "skip = 1"},
    {"1,2\n3,4\n", "y = column(1), x = rest", "header = \"no\""},
    {",y,a\nr,1,2\ns,3,4\nTotal,4,6\n", PLAIN, "footer = 1"},
    {"id,y,a\nr,1,2\nTotal,1,\n", "y = \"y\", x = \"a\"", "footer = 1"},
    {"y,a\n1,#DIV/0!\n", PLAIN, "correct the cell"},
    {"y,a\n1,\"1,250.5\"\n", PLAIN, "add thousands"},
    {"y,,a\n1,2,3\n", PLAIN, "column 2 of"},
    {"y,a,y\n1,2,3\n", PLAIN, "several columns \"y\""},
    {"label,a\n1,2\n", "y = \"lable\", x = rest", "did you mean 'label'?"},
    {"y,a\n", PLAIN, "has no rows"},
    {"y\n1\n", PLAIN, "is left for 'x'"},
    {"s,a\nYes,5\nyes,6\n", "y = \"s\" == \"yes\", x = rest", "labels = \"loose\""},
    {"s,a\nSun,5\nSun.,6\n", "y = \"a\", x = onehot(\"s\")", "may or may not be the same"},
    {"s,a\nu,5\nv,6\n", "y = \"s\" == \"w\", x = rest", "it has \"u\", \"v\""},
    {"y,a\n1,5\n2,5\n", "y = \"y\", x = standardize(rest)", "\"a\" is constant"},
    {"y,a\n1,5\n", "y = \"y\", x = [1, rest]", "for an intercept"},
    {"y,a\n1,5\n", "y = y, x = rest", "has quotes"},
    {"y,a\n1,5\n", "y = \"y\"", "'x' is given no column"},
    {"y,a\n1,5\n", PLAIN ", sep = \";\"", "write delimiter"},
};

START_TEST(doubtful_csv_files_are_refused)
{
    Example example = unreadable[_i];
    assert_refused(case_for(example.contents, "csv", example.arguments), NULL, example.expected);
}
END_TEST

START_TEST(utf16_needs_its_option)
{
    static const char contents[] = "\xFF\xFEy\0\t\0a\0\n\0"
                                   "1\0\t\0"
                                   "2\0";
    const char *path = test_file("");
    ck_assert(g_file_set_contents(path, contents, sizeof contents - 1, NULL));
    const char *start = test_printf("param w\nloss w\nrandom (y, x) ~ csv(\"%s\", " PLAIN, path);
    assert_refused(test_printf("%s)", start), NULL, "encoding = \"UTF-16\"");
    ck_assert_str_eq(rows_text(test_model(test_printf("%s, encoding = \"UTF-16\")", start))),
                     "[1, 2]");
}
END_TEST

static const Example sparse[] = {
    {"+1 1:0.5 3:2 \r\n\n# a comment\n-1 qid:4 2:-1 # more\n", "", "[1, 1/2, 0, 2][-1, 0, -1, 0]"},
    {"1 1:5\n2 0:7\n3", "", "[1, 0, 5][2, 7, 0][3, 0, 0]"},
    {"1 1:5\n2 1:7\n", "y = \"label\" == 2, features = 2", "[0, 5, 0][1, 7, 0]"},
};

START_TEST(libsvm_files_are_read)
{
    Example example = sparse[_i];
    ck_assert_str_eq(rows_text(test_model(case_for(example.contents, "libsvm", example.arguments))),
                     example.expected);
}
END_TEST

START_TEST(bad_libsvm_files_are_refused)
{
    assert_refused(case_for("1 1:2\n1 2 3\n", "libsvm", ""), NULL,
                   ":2:3: error: expected index:value");
    assert_refused(case_for("1 1:2 1:3\n", "libsvm", ""), NULL, "given twice");
    assert_refused(case_for("1,2 1:2\n", "libsvm", ""), NULL, "\"1,2\" is not a number");
    assert_refused(case_for("1 99999999999999999999:1\n", "libsvm", ""), NULL, "past the limit");
    g_autoptr(GString) sparse_rows = g_string_new(NULL);
    for (int row = 0; row < 4000; row++)
        g_string_append(sparse_rows, "1 15000:1\n");
    assert_refused(case_for(sparse_rows->str, "libsvm", ""), NULL, "limit of 50000000 cells");
    assert_refused("random (y, x) ~ libsvm(\"absent\")", NULL, "m.case:1:24: error: cannot read");
}
END_TEST

START_TEST(a_label_that_indexes_gets_columns_of_indicators)
{
    const Model *model =
        test_model(test_printf("y, x ~ csv(\"%s\")\nparam w[3]\nloss (w[y + 1] - x)^2 + w[y + 1]\n"
                               "claim c: abs(at(F, [1, 5, 2]) - 19/4) < 1e-9",
                               test_file("y,x\n0,0.5\n2,2\n2,-1\n")));
    ck_assert_uint_eq(model->laws.items[0].table->columns, 2 + 3);
    ck_assert(!expr_has(model->loss, HAS_SWITCH));
    const Conclusion *conclusion =
        ledger_conclusion(test_decide(model, "c")->ledger, model_statement(model, "c"));
    ck_assert_int_eq(conclusion->verdict, VERDICT_PROVED);
}
END_TEST

START_TEST(a_file_has_its_digest_and_columns_their_signs)
{
    const Model *model = test_model(case_for("y,a\n1,0\n2,-3\n", "csv", PLAIN));
    g_autofree char *digest =
        g_compute_checksum_for_string(G_CHECKSUM_SHA256, "y,a\n1,0\n2,-3\n", -1);
    ck_assert_str_eq(model->data_files[0].sha256, digest);
    ck_assert_int_eq(test_expr(model, "y")->signs, SIGNS_POSITIVE);
    ck_assert_int_eq(test_expr(model, "x")->signs, SIGNS_NONPOSITIVE);
}
END_TEST

TEST_SUITE(case_data)
{
    tcase_add_loop_test(tests, csv_files_are_read, 0, G_N_ELEMENTS(readable));
    tcase_add_loop_test(tests, doubtful_csv_files_are_refused, 0, G_N_ELEMENTS(unreadable));
    tcase_add_test(tests, utf16_needs_its_option);
    tcase_add_loop_test(tests, libsvm_files_are_read, 0, G_N_ELEMENTS(sparse));
    tcase_add_test(tests, bad_libsvm_files_are_refused);
    tcase_add_test(tests, a_label_that_indexes_gets_columns_of_indicators);
    tcase_add_test(tests, a_file_has_its_digest_and_columns_their_signs);
}
