/* Elements and parts of vectors and matrices. An index may be random, as a label is. */
#include "case/evaluate.h"

#include "case/arithmetic.h"
#include "case/indicators.h"
#include "case/outcomes.h"
#include "case/settled.h"
#include "expr/primitive.h"

/* The rows or the columns that an index selects. A random one may select any of them. */
typedef struct {
    size_t first, count;  /* from 0 */
    const Scalar *random; /* or NULL */
} Selection;

static bool check_random_index(Reader *reader, const Value *index, Place place, size_t size)
{
    Dag *dag = reader->dag;
    Expr e = index->items[0].value;
    if (!value_is_scalar(index) || !outcome_is_integer(reader_laws(reader), e))
        return fail_at(reader->error, place, "an index must be an integer, and %s may not be",
                       place_brief(dag, place));
    Signs above_first = reader_signs(reader, expr_sub(dag, e, expr_integer(dag, 1)));
    Signs below_last = reader_signs(reader, expr_sub(dag, expr_integer(dag, (slong)size), e));
    if (!((above_first | below_last) & SIGNS_NEGATIVE))
        return true;
    fail_at(reader->error, place, "the index %s may be outside 1..%zu", place_brief(dag, place),
            size);
    return suggest(reader->error, "indices start at 1, so add 1 to a label that counts from 0");
}

static bool read_selection(Reader *reader, const Scope *scope, Selection *selection,
                           const Syntax *index, size_t size)
{
    slong ends[2] = {0};
    if (index->kind == SYNTAX_RANGE) {
        if (!evaluate_range(reader, scope, ends, index))
            return false;
    } else {
        const Value *value = evaluate(reader, scope, index);
        if (value && expr_has(value->items[0].value, HAS_RANDOM)) {
            *selection = (Selection){0, size, value->items};
            return check_random_index(reader, value, index->place, size);
        }
        if (!value_get_integer(reader, ends, value, index->place, "an index"))
            return false;
        ends[1] = ends[0];
    }
    if (ends[0] > ends[1])
        return fail_at(reader->error, index->place, "this range of indices is empty");
    if (ends[0] < 1 || ends[1] > (slong)size) {
        fail_at(reader->error, index->place, "the index %ld is outside 1..%zu",
                ends[0] < 1 ? ends[0] : ends[1], size);
        return suggest(reader->error, "indices start at 1, and the last one here is %zu", size);
    }
    *selection = (Selection){(size_t)ends[0] - 1, (size_t)(ends[1] - ends[0]) + 1, NULL};
    return true;
}

/* Item `index` of `count`, as the sum of each times its indicator: a linear form, if the items are
 * parameters. An item that may be undefined stands in a branch. */
static Expr sum_over_indicators(Reader *reader, const Site *site, Expr index, const Scalar *items,
                                size_t count)
{
    Dag *dag = site->dag;
    g_autofree Expr *terms = g_new(Expr, count);
    indicators_of(reader, site, terms, index, count);
    for (size_t i = 0; i < count; i++)
        terms[i] = items[i].domain.count > 0 ? expr_if(dag, terms[i], SIGNS_POSITIVE,
                                                       items[i].value, expr_integer(dag, 0))
                                             : expr_mul(dag, terms[i], items[i].value);
    return expr_sum(dag, terms, NULL, count);
}

/* Sets each exponents[i] to u with items[i] = items[0] exp(u), if there are such. */
static bool differ_by_exponentials(Dag *dag, Scalar *exponents, const Scalar *items, size_t count)
{
    exponents[0] = scalar_of(expr_integer(dag, 0));
    for (size_t i = 0; i < count; i++) {
        if (items[i].domain.count > 0 || items[i].value->signs != SIGNS_POSITIVE)
            return false;
        Expr ratio = expr_div(dag, items[i].value, items[0].value);
        if (i > 0 && !expr_is_application(ratio, PRIMITIVE(EXP)))
            return false;
        if (i > 0)
            exponents[i] = scalar_of(ratio->operands[0]);
    }
    return count > 1;
}

/* In softmax(z)[y] the choice goes into the exponent, where a logarithm can undo it. A choice of
 * indices becomes a choice of items. */
static Expr chosen_value(Reader *reader, const Site *site, Expr index, const Scalar *items,
                         size_t count)
{
    Dag *dag = site->dag;
    if (!site_spend(site, count))
        return expr_failed(dag);
    g_autofree Scalar *exponents = g_new(Scalar, count);
    if (differ_by_exponentials(dag, exponents, items, count))
        return expr_mul(dag, items[0].value,
                        expr_exp(dag, chosen_value(reader, site, index, exponents, count)));
    if (index->kind != EXPR_SELECT)
        return sum_over_indicators(reader, site, index, items, count);
    Expr branches[3];
    for (size_t i = 0; i < 3; i++)
        branches[i] = i > 0 && index->operands[i + 1] == index->operands[i]
                          ? branches[i - 1]
                          : chosen_value(reader, site, index->operands[i + 1], items, count);
    return expr_select(dag, index->operands[0], branches[0], branches[1], branches[2]);
}

/* One element of each row, as a column. Only the element that is chosen need be defined. */
static const Value *chosen_column(Reader *reader, const Site *site, const Value *matrix,
                                  Scalar index)
{
    size_t count = matrix ? matrix->columns : 0;
    Value *column = matrix ? value_new(site, matrix->rows, 1) : NULL;
    g_autofree Scalar *operands = g_new(Scalar, count + 1);
    operands[0] = index;
    for (size_t row = 0; column && row < matrix->rows; row++) {
        const Scalar *items = matrix->items + row * count;
        for (size_t i = 0; i < count; i++) {
            Expr test = expr_sub(site->dag, index.value, expr_integer(site->dag, (slong)i + 1));
            operands[i + 1] = scalar_in_branch(site, items[i], test, SIGNS_ZERO);
        }
        column->items[row] = scalar_from(
            site, chosen_value(reader, site, index.value, items, count), operands, count + 1);
    }
    return site->error->message ? NULL : column;
}

static const Value *block(const Site *site, const Value *whole, Selection rows, Selection columns)
{
    Value *part = value_new(site, rows.count, columns.count);
    for (size_t i = 0; part && i < value_count(part); i++)
        part->items[i] = whole->items[(rows.first + i / columns.count) * whole->columns +
                                      columns.first + i % columns.count];
    return part;
}

/* One row of a matrix is a vector. */
const Value *evaluate_element(Reader *reader, const Scope *scope, const Syntax *syntax)
{
    Site site = reader_site(reader, syntax->place);
    const Value *whole = evaluate(reader, scope, syntax->children[0]);
    if (!whole)
        return NULL;
    if (syntax->count != 2 && syntax->count != 3)
        return SITE_FAIL(&site, "a vector takes one index, and a matrix one or two");
    Selection rows = {0}, columns = {0, whole->columns, NULL};
    if (!read_selection(reader, scope, &rows, syntax->children[1], whole->rows) ||
        (syntax->count == 3 &&
         !read_selection(reader, scope, &columns, syntax->children[2], whole->columns)))
        return NULL;
    const Value *part = block(&site, whole, rows, columns);
    if (columns.random)
        part = chosen_column(reader, &site, part, *columns.random);
    if (!part || syntax->children[1]->kind == SYNTAX_RANGE || value_is_scalar(part))
        return part;
    part = value_transpose(&site, part);
    return rows.random ? chosen_column(reader, &site, part, *rows.random) : part;
}
