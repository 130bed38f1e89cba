/* Everything is built anew through the constructors, so a file cannot forge a node's signs. */
#include "certificate/objects.h"
#include "expr/primitive.h"

#include <string.h>

enum { PROOF_DEPTH_LIMIT = 500 }; /* checkers recurse on premises */

static Expr damaged(ObjectReader *reader)
{
    reader->damaged = true;
    return expr_failed(reader->model->dag);
}

/* `limit` if it is not an integer below that. */
static size_t read_index(const json_t *number, size_t limit)
{
    json_int_t index = json_is_integer(number) ? json_integer_value(number) : -1;
    return index >= 0 && (size_t)index < limit ? (size_t)index : limit;
}

static size_t read_name(const json_t *string, const char *const *names, size_t count)
{
    size_t i = 0;
    while (i < count && !(names[i] && g_strcmp0(json_string_value(string), names[i]) == 0))
        i++;
    return i;
}

static bool read_rational(fmpq_t value, const json_t *string)
{
    const char *text = json_string_value(string);
    bool is_rational = text && strlen(text) <= EXPR_BITS_LIMIT / 3 &&
                       fmpq_set_str(value, text, 10) == 0 && !fmpz_is_zero(fmpq_denref(value));
    if (is_rational)
        fmpq_canonicalise(value);
    else
        fmpq_zero(value);
    return is_rational;
}

Expr read_expr(ObjectReader *reader, const json_t *place)
{
    size_t index = read_index(place, reader->expression_count);
    return index < reader->expression_count ? reader->expressions[index] : damaged(reader);
}

ExprList read_exprs(ObjectReader *reader, const json_t *places)
{
    size_t count = json_array_size(places);
    Expr *items = DAG_NEW(reader->model->dag, Expr, count);
    for (size_t i = 0; i < count; i++)
        items[i] = read_expr(reader, json_array_get(places, i));
    return (ExprList){items, count};
}

/* A parameter or a random variable must be one of the case's own. */
static Expr read_variable(ObjectReader *reader, const json_t *item)
{
    const Model *model = reader->model;
    size_t role = read_name(json_object_get(item, "role"), role_names, G_N_ELEMENTS(role_names));
    size_t index = read_index(json_object_get(item, "index"), UINT32_MAX);
    size_t signs = read_index(json_object_get(item, "signs"), SIGNS_ANY + 1);
    const char *name = json_string_value(json_object_get(item, "name"));
    if (role > ROLE_SYMBOL || !name || signs == SIGNS_NONE || signs > SIGNS_ANY)
        return damaged(reader);
    Expr variable = expr_variable(model->dag, (Role)role, index, name, (Signs)signs);
    bool is_known = role == ROLE_SYMBOL || expr_list_contains(model->parameters, variable);
    for (size_t i = 0; !is_known && i < model->laws.count; i++)
        is_known = expr_list_contains(model->laws.items[i].variables, variable);
    return is_known ? variable : damaged(reader);
}

/* Fills in what else a node of this kind has, and says whether the item is such a node. */
static bool read_shape(struct ExprNode *node, fmpq *weights, const json_t *item,
                       const Expr *operands)
{
    const json_t *listed = json_object_get(item, "weights");
    const char *name = json_string_value(json_object_get(item, "name"));
    switch (node->kind) {
    case EXPR_SUM:
    case EXPR_PRODUCT:
        for (size_t i = 0; i < node->count; i++) {
            if (!read_rational(weights + i, json_array_get(listed, i)))
                return false;
        }
        node->weights = weights;
        return node->kind == EXPR_PRODUCT ||
               read_rational(node->value, json_object_get(item, "value"));
    case EXPR_APPLY:
        node->primitive = name ? primitive_named(name) : NULL;
        return node->primitive && node->count == 1;
    case EXPR_LAMBDA_MAX:
    case EXPR_SPECTRAL:
        node->index = n_sqrt(node->count);
        if (node->count == 0 || node->index * node->index != node->count)
            return false;
        for (size_t i = 0; i < node->count; i++) {
            if (operands[i] != operands[i % node->index * node->index + i / node->index])
                return false;
        }
        return true;
    case EXPR_NORM:
        return true;
    default:
        return node->count == (node->kind == EXPR_SELECT ? 4 : node->kind == EXPR_MAX ? 2 : 1);
    }
}

static Expr read_compound(ObjectReader *reader, ExprKind kind, const json_t *item)
{
    ExprList operands = read_exprs(reader, json_object_get(item, "of"));
    struct ExprNode node = {.kind = kind, .count = operands.count};
    fmpq_init(node.value);
    fmpq *weights = _fmpq_vec_init((slong)operands.count + 1);
    Expr e = read_shape(&node, weights, item, operands.items)
                 ? expr_rebuild(reader->model->dag, &node, operands.items)
                 : damaged(reader);
    _fmpq_vec_clear(weights, (slong)operands.count + 1);
    fmpq_clear(node.value);
    return e;
}

static Expr read_node(ObjectReader *reader, const json_t *item)
{
    Dag *dag = reader->model->dag;
    LOCAL_FMPQ(value);
    size_t kind = read_name(json_object_get(item, "kind"), kind_names, G_N_ELEMENTS(kind_names));
    switch (kind) {
    case EXPR_RATIONAL:
        return read_rational(value, json_object_get(item, "value")) ? expr_rational(dag, value)
                                                                    : damaged(reader);
    case EXPR_PI:
        return expr_pi(dag);
    case EXPR_UNDEFINED:
        return expr_undefined(dag);
    case EXPR_VARIABLE:
        return read_variable(reader, item);
    case G_N_ELEMENTS(kind_names):
        return damaged(reader);
    default:
        return read_compound(reader, (ExprKind)kind, item);
    }
}

const Proof *read_proof(ObjectReader *reader, const json_t *place)
{
    size_t index = read_index(place, reader->proof_count);
    if (index < reader->proof_count)
        return reader->proofs[index];
    reader->damaged |= !json_is_null(place);
    return NULL;
}

static const Proof *read_proof_item(ObjectReader *reader, json_t *item, unsigned *depths)
{
    Dag *dag = reader->model->dag;
    const char *rule = NULL, *encoded = NULL;
    json_t *hints = NULL, *places = NULL;
    if (json_unpack(item, "{s:s, s:o, s:o, s:s}", "rule", &rule, "hints", &hints, "premises",
                    &places, "bytes", &encoded) != 0) {
        reader->damaged = true;
        return NULL;
    }
    Proof *proof = proof_new(dag, dag_printf(dag, "%s", rule), read_exprs(reader, hints));
    size_t count = json_array_size(places), self = reader->proof_count;
    g_autofree const Proof **premises = g_new(const Proof *, count);
    for (size_t i = 0; i < count; i++) {
        premises[i] = read_proof(reader, json_array_get(places, i));
        if (premises[i])
            depths[self] =
                MAX(depths[self], depths[read_index(json_array_get(places, i), self)] + 1);
    }
    reader->damaged |= depths[self] > PROOF_DEPTH_LIMIT;
    proof_set_premises(dag, proof, premises, count);
    gsize length = 0;
    g_autofree guchar *bytes = g_base64_decode(encoded, &length);
    proof_set_bytes(dag, proof, bytes, length);
    return proof;
}

ObjectReader object_reader_new(const Model *model, json_t *expressions, json_t *proofs)
{
    ObjectReader reader = {
        .model = model,
        .expressions = DAG_NEW(model->dag, Expr, json_array_size(expressions)),
        .proofs = DAG_NEW(model->dag, const Proof *, json_array_size(proofs)),
    };
    for (size_t i = 0; !reader.damaged && i < json_array_size(expressions); i++) {
        Expr e = read_node(&reader, json_array_get(expressions, i));
        reader.damaged |= e->kind == EXPR_FAILED;
        reader.expressions[reader.expression_count++] = e;
    }
    g_autofree unsigned *depths = g_new0(unsigned, json_array_size(proofs));
    for (size_t i = 0; !reader.damaged && i < json_array_size(proofs); i++) {
        const Proof *proof = read_proof_item(&reader, json_array_get(proofs, i), depths);
        reader.proofs[reader.proof_count++] = proof;
    }
    return reader;
}
