#include "certificate/objects.h"
#include "expr/primitive.h"

const char *const kind_names[EXPR_FAILED + 1] = {
    [EXPR_RATIONAL] = "number",     [EXPR_PI] = "pi",
    [EXPR_VARIABLE] = "variable",   [EXPR_SUM] = "sum",
    [EXPR_PRODUCT] = "product",     [EXPR_APPLY] = "apply",
    [EXPR_SELECT] = "select",       [EXPR_MAX] = "max",
    [EXPR_NORM] = "norm",           [EXPR_LAMBDA_MAX] = "lambda_max",
    [EXPR_SPECTRAL] = "spectral",   [EXPR_EXPECT] = "expect",
    [EXPR_UNDEFINED] = "undefined",
};

const char *const role_names[ROLE_SYMBOL + 1] = {
    [ROLE_PARAMETER] = "parameter",
    [ROLE_RANDOM] = "random",
    [ROLE_SYMBOL] = "symbol",
};

ObjectWriter object_writer_new(void)
{
    return (ObjectWriter){json_array(), json_array(), g_hash_table_new(NULL, NULL)};
}

void object_writer_clear(ObjectWriter *writer)
{
    json_decref(writer->expressions);
    json_decref(writer->proofs);
    g_hash_table_destroy(writer->places);
}

static json_t *rational_string(const fmpq_t value)
{
    char *text = fmpq_get_str(NULL, 10, value);
    json_t *string = json_string(text);
    flint_free(text);
    return string;
}

/* NULL if the object has none yet. */
static json_t *known_place(const ObjectWriter *writer, const void *object)
{
    gpointer place = NULL;
    if (!object)
        return json_null();
    return g_hash_table_lookup_extended(writer->places, object, NULL, &place)
               ? json_integer((json_int_t)GPOINTER_TO_SIZE(place))
               : NULL;
}

static json_t *new_place(ObjectWriter *writer, json_t *array, const void *object, json_t *item)
{
    g_hash_table_insert(writer->places, (gpointer)object, GSIZE_TO_POINTER(json_array_size(array)));
    json_array_append_new(array, item);
    return known_place(writer, object);
}

json_t *write_expr(ObjectWriter *writer, Expr e)
{
    json_t *place = known_place(writer, e);
    if (place)
        return place;
    json_t *item = json_pack("{s:s?}", "kind", kind_names[e->kind]);
    if (e->kind == EXPR_RATIONAL || e->kind == EXPR_SUM)
        json_object_set_new(item, "value", rational_string(e->value));
    if (e->primitive || e->name)
        json_object_set_new(item, "name", json_string(e->primitive ? e->primitive->name : e->name));
    if (e->kind == EXPR_VARIABLE)
        json_object_update_new(item, json_pack("{s:s?, s:I, s:i}", "role", role_names[e->role],
                                               "index", (json_int_t)e->index, "signs", e->signs));
    if (e->count)
        json_object_set_new(item, "of", write_exprs(writer, (ExprList){e->operands, e->count}));
    if (e->weights) {
        json_t *weights = json_array();
        for (size_t i = 0; i < e->count; i++)
            json_array_append_new(weights, rational_string(e->weights + i));
        json_object_set_new(item, "weights", weights);
    }
    return new_place(writer, writer->expressions, e, item);
}

json_t *write_exprs(ObjectWriter *writer, ExprList list)
{
    json_t *places = json_array();
    for (size_t i = 0; i < list.count; i++)
        json_array_append_new(places, write_expr(writer, list.items[i]));
    return places;
}

json_t *write_proof(ObjectWriter *writer, const Proof *proof)
{
    json_t *place = known_place(writer, proof);
    if (place)
        return place;
    json_t *premises = json_array();
    for (size_t i = 0; i < proof->premise_count; i++)
        json_array_append_new(premises, write_proof(writer, proof->premises[i]));
    g_autofree char *bytes = g_base64_encode(proof->bytes, proof->byte_count);
    json_t *item =
        json_pack("{s:s, s:o, s:o, s:s}", "rule", proof->rule, "hints",
                  write_exprs(writer, proof->hints), "premises", premises, "bytes", bytes);
    return new_place(writer, writer->proofs, proof, item);
}
