/* The statements that give one part of the model: loss, gradient, balls, steps and curves. */
#include "case/statement.h"

#include "case/evaluate.h"
#include "case/limits.h"
#include "case/settled.h"

/* `1, 2` stands for [1, 2]. */
static const Syntax *whole_list(Parser *parser)
{
    const Syntax *list = parse_expressions(parser);
    if (!list || !parser_finish(parser))
        return NULL;
    return list->count == 1 ? list->children[0] : list;
}

static bool keep_domain(Reader *reader, Domain *domain, const Value *value, Place place)
{
    Site site = reader_site(reader, place);
    return value_domain(&site, domain, &value, 1);
}

/* What a loss and a gradient may hold: all but g and F_star. */
static const ExprTraits sample_traits = HAS_PARAMETER | HAS_RANDOM | HAS_EXPECT | HAS_PENDING;

bool read_loss(Reader *reader, Parser *parser)
{
    const Syntax *syntax = parse_to_end(parser);
    if (!syntax && parser->next->kind == TOKEN_ASSIGN)
        suggest(reader->error, "write the formula alone, as in 'loss (theta - Z)^2'");
    const Value *value = syntax ? evaluate_scalar(reader, NULL, syntax, "the loss") : NULL;
    if (!value)
        return false;
    Site site = reader_site(reader, syntax->place);
    reader->loss = value_of_scalar(&site, value->items[0]); /* a value that only `f` names */
    reader->declared_before_loss = g_hash_table_size(reader->names);
    reader->model.loss = value->items[0].value;
    return reader->loss && keep_domain(reader, &reader->model.loss_domain, value, syntax->place);
}

bool read_gradient(Reader *reader, Parser *parser)
{
    const Syntax *syntax = parse_to_end(parser);
    const Value *value = syntax ? evaluate(reader, NULL, syntax) : NULL;
    if (!value)
        return false;
    if (!value_holds_only(reader, value, sample_traits, NULL, syntax->place, "a gradient line"))
        return suggest(reader->error, "the gradient of the loss is grad(f)");
    reader->model.gradient = reader_point(reader, value, syntax->place, false, "the gradient");
    return reader->model.gradient.count > 0 &&
           keep_domain(reader, &reader->model.gradient_domain, value, syntax->place);
}

bool read_batch(Reader *reader, Parser *parser)
{
    const Syntax *syntax = parse_to_end(parser);
    slong size = 0;
    if (!syntax || !evaluate_integer(reader, NULL, &size, syntax, "the batch size"))
        return false;
    reader->model.batch = (ulong)size;
    return size > 0 || fail_at(reader->error, syntax->place, "the batch size must be at least 1");
}

static const Value *rationals(Reader *reader, const Syntax *syntax, const char *what)
{
    const Value *value = evaluate_constant(reader, syntax, what);
    for (size_t i = 0; value && i < value_count(value); i++) {
        if (!expr_is_rational(value->items[i].value)) {
            fail_at(reader->error, syntax->place, "%s must be rational", what);
            return suggest(reader->error, "write a fraction or a decimal, such as 1.415");
        }
    }
    return value;
}

bool read_alpha(Reader *reader, Parser *parser)
{
    const Syntax *syntax = parse_to_end(parser);
    const Value *value = rationals(reader, syntax, "alpha");
    if (!value)
        return false;
    Expr alpha = value->items[0].value;
    if (!value_is_scalar(value) || fmpq_sgn(alpha->value) <= 0 ||
        fmpq_cmp_ui(alpha->value, 1) > 0) {
        fail_at(reader->error, syntax->place, "alpha must lie in (0, 1], and %s does not",
                place_brief(reader->dag, syntax->place));
        return suggest(reader->error,
                       "alpha is the Hölder exponent of the gradient; 1 is Lipschitz");
    }
    if (fmpz_cmp_ui(fmpq_denref(alpha->value), CASE_ALPHA_LIMIT) > 0)
        return fail_at(reader->error, syntax->place,
                       "the denominator of alpha is past the limit of %d", CASE_ALPHA_LIMIT);
    if (reader->alpha_is_fixed)
        return true;
    if (reader->used_alpha) {
        fail_at(reader->error, syntax->place, "alpha is set after it is used");
        return suggest(reader->error, "move this line up");
    }
    reader->model.alpha = alpha;
    return true;
}

bool read_center(Reader *reader, Parser *parser)
{
    const Syntax *syntax = whole_list(parser);
    const Value *value = rationals(reader, syntax, "the centre");
    if (value)
        reader->model.center = reader_point(reader, value, syntax->place, true, "the centre");
    return reader->model.center.count > 0;
}

bool read_radius(Reader *reader, Parser *parser)
{
    const Syntax *syntax = whole_list(parser);
    const Value *value = rationals(reader, syntax, "a radius");
    if (!value)
        return false;
    if (value_count(value) > CASE_LIST_LIMIT)
        return fail_at(reader->error, syntax->place, "this is past the limit of %d radii",
                       CASE_LIST_LIMIT);
    for (size_t i = 0; i < value_count(value); i++)
        if (fmpq_sgn(value->items[i].value->value) <= 0)
            return fail_at(reader->error,
                           syntax->count == value_count(value) ? syntax->children[i]->place
                                                               : syntax->place,
                           "a radius must be positive");
    reader->model.radii = value_expressions(reader->dag, value);
    return true;
}

bool read_start(Reader *reader, Parser *parser)
{
    const Syntax *syntax = whole_list(parser);
    const Value *value = evaluate_constant(reader, syntax, "the start");
    if (value)
        reader->model.start = reader_point(reader, value, syntax->place, true, "the start");
    return reader->model.start.count > 0;
}

/* A function of `symbol` alone. Only a constant of the same name hides the symbol. */
static const Value *function_of(Reader *reader, Expr symbol, const Syntax *syntax, const char *what)
{
    if (!syntax)
        return NULL;
    Site site = reader_site(reader, syntax->place);
    const Binding *declared = reader_find(reader, NULL, symbol->name);
    bool hidden =
        declared && declared->value && !expr_has(declared->value->items[0].value, HAS_VARIABLE);
    Scope scope = {symbol->name, value_of_expr(&site, symbol), NULL, 0};
    const Value *value = scope.value ? evaluate(reader, hidden ? NULL : &scope, syntax) : NULL;
    return value && value_holds_only(reader, value, 0, symbol, syntax->place, what) ? value : NULL;
}

static bool keep_diagonal(Reader *reader, const Value *matrix, Place place)
{
    size_t order = reader_parameters(reader, place).count;
    if (order == 0)
        return false;
    bool diagonal = matrix->rows == order && matrix->columns == order;
    Expr *items = DAG_NEW(reader->dag, Expr, order);
    for (size_t i = 0; diagonal && i < order * order; i++) {
        if (i / order == i % order)
            items[i / order] = matrix->items[i].value;
        else
            diagonal = expr_is_zero(matrix->items[i].value);
    }
    reader->model.step = (ExprList){items, order};
    if (diagonal)
        return true;
    fail_at(reader->error, place, "a step must be a scalar or a diagonal %zu×%zu matrix", order,
            order);
    return suggest(reader->error, "write diag([...]), with one entry for each parameter");
}

bool read_step(Reader *reader, Parser *parser)
{
    const Syntax *syntax = parse_to_end(parser);
    const Value *value = function_of(reader, reader->model.k, syntax, "a step");
    if (!value)
        return false;
    if (value_is_scalar(value))
        reader->model.step = value_expressions(reader->dag, value);
    else if (!keep_diagonal(reader, value, syntax->place))
        return false;
    return keep_domain(reader, &reader->model.step_domain, value, syntax->place);
}

bool read_curve(Reader *reader, Parser *parser)
{
    const Syntax *syntax = whole_list(parser);
    const Value *value = function_of(reader, reader->model.t, syntax, "a curve");
    ExprList curve =
        value ? reader_point(reader, value, syntax->place, false, "the curve") : (ExprList){0};
    if (curve.count == 0)
        return false;
    g_array_append_val(reader->curves, curve);
    return reader->curves->len <= CASE_LIST_LIMIT ||
           fail_at(reader->error, syntax->place, "this is past the limit of %d curves",
                   CASE_LIST_LIMIT);
}
