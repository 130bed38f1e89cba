/* finite {outcome: weight, ...} */
#include "case/random.h"

#include "algebra/normal.h"
#include "case/limits.h"
#include "case/settled.h"
#include "expr/print.h"
#include "law/table.h"

/* The outcomes that can occur, one after another. */
typedef struct {
    const RandomLine *line;
    Value *shapes; /* of each name's part, without items */
    GArray *outcomes, *probabilities;
} Draft;

static const Expr *items_of(const GArray *array) { return (const Expr *)(void *)array->data; }

static Expr read_weight(Reader *reader, const Syntax *syntax)
{
    const Value *value = random_argument(reader, syntax);
    if (!value)
        return NULL;
    if (!value_is_scalar(value) || reader_signs(reader, value->items[0].value) & SIGNS_NEGATIVE)
        return fail_at(reader->error, syntax->place, "a probability must be a number ≥ 0");
    return value->items[0].value;
}

/* The part of an outcome, with or without its probability, for one name; NULL on bad input. */
static const Syntax *part_of(const RandomLine *line, const Syntax *item, size_t index)
{
    const Syntax *outcome = item->kind == SYNTAX_PAIR ? item->children[0] : item;
    size_t count = outcome->kind == SYNTAX_TUPLE ? outcome->count : 1;
    if (count == line->count)
        return count > 1 ? outcome->children[index] : outcome;
    fail_at(line->reader->error, outcome->place, "this outcome has %zu part%s, for %zu name%s",
            count, count == 1 ? "" : "s", line->count, line->count == 1 ? "" : "s");
    return suggest(line->reader->error,
                   "write (Y, X) ~ finite {(0, [1, 2]): 1/2, (1, [2, 0]): 1/2}");
}

static bool read_shapes(Draft *draft, const Syntax *first)
{
    for (size_t i = 0; i < draft->line->count; i++) {
        const Syntax *part = part_of(draft->line, first, i);
        const Value *value = part ? random_argument(draft->line->reader, part) : NULL;
        if (!value)
            return false;
        draft->shapes[i] = (Value){value->rows, value->columns};
    }
    return true;
}

static bool read_outcome(Draft *draft, const Syntax *item, bool can_occur)
{
    const RandomLine *line = draft->line;
    Reader *reader = line->reader;
    for (size_t i = 0; i < line->count; i++) {
        const Syntax *part = part_of(line, item, i);
        const Value *value = part ? random_argument(reader, part) : NULL;
        if (!value)
            return false;
        if (!value_same_shape(value, &draft->shapes[i]))
            return fail_at(reader->error, part->place,
                           "'%s' is %s here, but %s in the first outcome",
                           line->names[i].name->text, value_shape_text(reader->dag, value),
                           value_shape_text(reader->dag, &draft->shapes[i]));
        for (size_t j = 0; can_occur && j < value_count(value); j++)
            g_array_append_val(draft->outcomes, value->items[j].value);
    }
    return true;
}

static bool read_outcomes(Draft *draft, const Syntax *set)
{
    Reader *reader = draft->line->reader;
    Dag *dag = reader->dag;
    bool weighted = set->children[0]->kind == SYNTAX_PAIR;
    for (size_t i = 0; i < set->count; i++) {
        const Syntax *item = set->children[i];
        if (weighted != (item->kind == SYNTAX_PAIR))
            return fail_at(reader->error, item->place, "give every outcome a probability, or none");
        Expr weight =
            weighted ? read_weight(reader, item->children[1]) : expr_fraction(dag, 1, set->count);
        bool can_occur = weight && reader_signs(reader, weight) != SIGNS_ZERO;
        if (!weight || !read_outcome(draft, item, can_occur))
            return false;
        if (can_occur)
            g_array_append_val(draft->probabilities, weight);
    }
    Expr total = expr_sum(dag, items_of(draft->probabilities), NULL, draft->probabilities->len);
    Expr excess = expr_sub(dag, total, expr_integer(dag, 1));
    if (draft->probabilities->len > 0 &&
        (algebra_is_zero(dag, excess) || reader_signs(reader, excess) == SIGNS_ZERO))
        return true;
    fail_at(reader->error, set->place, "the probabilities sum to %s, not 1", expr_text(dag, total));
    return suggest(reader->error, "numbers are exact, so write 1/3, not 0.33; without "
                                  "probabilities, outcomes are equally likely");
}

/* The law without its variables. */
static Law law_of(Dag *dag, const Draft *draft)
{
    ExprList outcomes = expr_list(dag, items_of(draft->outcomes), draft->outcomes->len);
    ExprList weights = expr_list(dag, items_of(draft->probabilities), draft->probabilities->len);
    const Table *table = weights.count > CASE_WRITTEN_OUT_OUTCOMES
                             ? table_of_outcomes(dag, outcomes, weights)
                             : NULL;
    if (table)
        return (Law){.kind = LAW_TABLE, .table = table};
    return (Law){.kind = LAW_FINITE, .outcomes = outcomes, .probabilities = weights};
}

/* A scalar law with a shape after its name gives independent copies. In a joint law, a shape only
 * repeats that of the component. */
static bool check_declared_shapes(const Draft *draft, size_t *copies)
{
    const RandomLine *line = draft->line;
    *copies = 1;
    for (size_t i = 0; i < line->count; i++) {
        const Declarator *name = &line->names[i];
        const Value *shape = &draft->shapes[i];
        if (line->count == 1 && value_is_scalar(shape)) {
            *copies = name->rows * name->columns;
        } else if (name->has_shape && (line->count == 1 || name->rows != shape->rows ||
                                       name->columns != shape->columns)) {
            fail_at(line->reader->error, name->name->place,
                    "'%s' takes its shape from the outcomes, where it is %s", name->name->text,
                    value_shape_text(line->reader->dag, shape));
            return suggest(line->reader->error, "leave out the brackets after the name");
        }
    }
    return true;
}

/* `set` with each range, such as 1..n, written out; NULL on bad input. */
static const Syntax *without_ranges(Reader *reader, const Syntax *set)
{
    g_autoptr(GPtrArray) items = g_ptr_array_new();
    for (size_t i = 0; i < set->count; i++) {
        const Syntax *item = set->children[i];
        if (item->kind != SYNTAX_RANGE) {
            g_ptr_array_add(items, (void *)item);
            continue;
        }
        slong ends[2];
        Site site = reader_site(reader, item->place);
        if (!evaluate_range(reader, NULL, ends, item))
            return NULL;
        if (ends[0] > ends[1])
            return SITE_FAIL(&site, "this range is empty");
        if (!site_spend(&site, (size_t)(ends[1] - ends[0]) + 1))
            return NULL;
        for (slong n = ends[0]; n <= ends[1]; n++)
            g_ptr_array_add(items, syntax_new(site.dag, SYNTAX_NUMBER, site.place,
                                              dag_printf(site.dag, "%ld", n), NULL, 0));
    }
    return syntax_new(reader->dag, SYNTAX_SET, set->place, NULL,
                      (const Syntax *const *)items->pdata, items->len);
}

static bool declare(const Draft *draft, size_t copies)
{
    const RandomLine *line = draft->line;
    Reader *reader = line->reader;
    size_t width = draft->outcomes->len / draft->probabilities->len;
    g_autofree Signs *signs = g_new0(Signs, width * copies);
    for (guint i = 0; i < draft->outcomes->len; i++)
        signs[i % width] |= reader_signs(reader, items_of(draft->outcomes)[i]);
    for (size_t copy = 1; copy < copies; copy++)
        signs[copy] = signs[0];

    Expr *variables = DAG_NEW(reader->dag, Expr, width * copies);
    for (size_t i = 0, used = 0; i < line->count; i++) {
        const Declarator *name = &line->names[i];
        const Value *value =
            random_variables(reader, name->name, copies > 1 ? name->rows : draft->shapes[i].rows,
                             copies > 1 ? name->columns : draft->shapes[i].columns, signs + used);
        if (!random_declare(reader, name->name, value))
            return false;
        for (size_t j = 0; j < value_count(value); j++)
            variables[used++] = value->items[j].value;
    }
    Law law = law_of(reader->dag, draft);
    for (size_t copy = 0; copy < copies; copy++) {
        law.variables = (ExprList){variables + copy * width, width};
        g_array_append_val(reader->laws, law);
    }
    return true;
}

bool read_finite_law(const RandomLine *line)
{
    Reader *reader = line->reader;
    g_autofree Value *shapes = g_new0(Value, line->count);
    g_autoptr(GArray) outcomes = g_array_new(false, false, sizeof(Expr));
    g_autoptr(GArray) probabilities = g_array_new(false, false, sizeof(Expr));
    Draft draft = {line, shapes, outcomes, probabilities};
    const Syntax *set = random_braces(line, "finite {0: 1/4, 1: 3/4}");
    set = set ? without_ranges(reader, set) : NULL;
    size_t copies = 1;
    if (!set || !read_shapes(&draft, set->children[0]) || !read_outcomes(&draft, set) ||
        !check_declared_shapes(&draft, &copies))
        return false;
    return declare(&draft, copies);
}
