/* Means over the rows of a table. */
#include "law/rows.h"
#include "expr/transform.h"
#include "series/expander.h"

enum { DEGREE_LIMIT = 8, POLYNOMIAL_DEPTH_LIMIT = 4, ROWS_PER_WORK = 16, FIRST_ROWS = 12 };
enum { WRITTEN_ROWS_LIMIT = 4000 };

static Expr share_of_row(Dag *dag, const Law *law, Expr body, size_t row)
{
    const Table *table = law->table;
    Expr value = expr_substitute(dag, body, law->variables, table_row(dag, table, row));
    return table->weights ? expr_scale(dag, &table->weights[row], value)
                          : expr_mul(dag, value, expr_fraction(dag, 1, table->rows));
}

Expr rows_written_out(Expander *expander, const Law *law, Expr body)
{
    Dag *dag = expander->dag;
    const Table *table = law->table;
    g_autoptr(GPtrArray) nodes = expr_nodes((ExprList){&body, 1}, NULL);
    if (table->rows > WRITTEN_ROWS_LIMIT ||
        !expander_spend(expander, table->rows * (nodes->len + table->columns)))
        return NULL;

    g_autofree Expr *terms = g_new(Expr, table->rows);
    for (size_t row = 0; row < table->rows; row++)
        terms[row] = share_of_row(dag, law, body, row);
    return expr_sum(dag, terms, NULL, table->rows);
}

static Expr write_out(ExprMap *map, Expr node, void *context)
{
    (void)map;
    Expander *expander = context;
    if (node->kind != EXPR_EXPECT)
        return expr_has(node, HAS_EXPECT) ? NULL : node;
    const Law *law = laws_table_of(expander->dag, expander->laws, node->operands[0]);
    Expr sum = law ? rows_written_out(expander, law, node->operands[0]) : NULL;
    return sum ? sum : node;
}

Expr with_rows_written_out(Expander *expander, Expr e)
{
    g_autoptr(ExprMap) map = expr_map_new(expander->dag, write_out, expander);
    return expr_map_apply(map, e);
}

Expr rows_part(Expander *expander, const Law *law, Expr body, const GArray *rows)
{
    Dag *dag = expander->dag;
    Expr sum = expander->zero;
    size_t first = MIN(FIRST_ROWS, law->table->rows), last = 0;
    for (size_t row = 0; row < first; row++)
        sum = expr_add(dag, sum, share_of_row(dag, law, body, row));
    for (guint i = 0; i < rows->len; i++) { /* in rising order only, so that none counts twice */
        size_t row = g_array_index(rows, size_t, i);
        if (row >= first && row > last) {
            sum = expr_add(dag, sum, share_of_row(dag, law, body, row));
            last = row;
        }
    }
    return expander_spend(expander, first * law->table->columns) && expr_is_valid(sum) ? sum : NULL;
}

/* False unless `e` is a polynomial of modest degree in the law's variables. */
static bool evaluate(fmpq_t value, Expr e, const Law *law, size_t row)
{
    if (e->kind == EXPR_VARIABLE && e->role == ROLE_RANDOM) {
        size_t column;
        laws_find((Laws){law, 1}, e, &column);
        table_cell(value, law->table, row, column);
        return true;
    }
    if (e->kind != EXPR_SUM && e->kind != EXPR_PRODUCT)
        return false;
    LOCAL_FMPQ(part);
    fmpq_one(value);
    if (e->kind == EXPR_SUM)
        fmpq_set(value, e->value);
    for (size_t i = 0; i < e->count; i++) {
        const fmpq *weight = &e->weights[i];
        if (!evaluate(part, e->operands[i], law, row))
            return false;
        if (e->kind == EXPR_SUM) {
            fmpq_addmul(value, weight, part);
            continue;
        }
        if (!rational_is_integer(weight) || fmpq_sgn(weight) < 0 ||
            fmpq_cmp_ui(weight, DEGREE_LIMIT) > 0)
            return false;
        fmpq_pow_si(part, part, fmpz_get_si(fmpq_numref(weight)));
        fmpq_mul(value, value, part);
    }
    return true;
}

static const void *compute_peak(Expander *expander, Expr polynomial)
{
    const Law *law = laws_table_of(expander->dag, expander->laws, polynomial);
    if (!law || polynomial->depth > POLYNOMIAL_DEPTH_LIMIT ||
        !expander_spend(expander, law->table->rows * (polynomial->count + 1) / ROWS_PER_WORK))
        return NULL;
    LOCAL_FMPQ(value);
    LOCAL_FMPQ(first);
    LOCAL_FMPQ(second);
    if (!evaluate(first, polynomial, law, 0))
        return NULL;
    Peak *peak = EXPANDER_NEW(expander, Peak, 1);
    fmpq_sub_ui(second, first, 1);
    for (size_t row = 1; row < law->table->rows; row++) {
        evaluate(value, polynomial, law, row);
        if (fmpq_cmp(value, first) > 0) {
            fmpq_swap(value, first);
            peak->row = row;
        }
        if (fmpq_cmp(value, first) < 0 && fmpq_cmp(value, second) > 0)
            fmpq_set(second, value);
    }
    fmpq_add(second, second, first);
    fmpq_div_2exp(second, second, 1);
    peak->maximum = expr_rational(expander->dag, first);
    peak->threshold = expr_rational(expander->dag, second);
    return peak;
}

const Peak *rows_peak(Expander *expander, Expr polynomial)
{
    return expander_recall(expander, MEMO_PEAK, polynomial, compute_peak);
}
