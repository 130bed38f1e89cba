/* Expressions and proofs as two flat JSON arrays, in which an item refers to earlier ones by place.
 */
#pragma once
#include "case/model.h"
#include "proof/proof.h"

#include <jansson.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

typedef struct {
    json_t *expressions, *proofs;
    GHashTable *places;
} ObjectWriter;

ObjectWriter object_writer_new(void);
void object_writer_clear(ObjectWriter *writer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ObjectWriter, object_writer_clear)

/* Each stores what is not stored yet, and returns a new reference. NULL is written as null. */
json_t *write_expr(ObjectWriter *writer, Expr e);
json_t *write_exprs(ObjectWriter *writer, ExprList list);
json_t *write_proof(ObjectWriter *writer, const Proof *proof);

/* The DAG owns what is read. After any fault `damaged` stays set, and results are not to be used.
 */
typedef struct {
    const Model *model;
    Expr *expressions;
    const Proof **proofs;
    size_t expression_count, proof_count;
    bool damaged;
} ObjectReader;

ObjectReader object_reader_new(const Model *model, json_t *expressions, json_t *proofs);
Expr read_expr(ObjectReader *reader, const json_t *place); /* never NULL */
ExprList read_exprs(ObjectReader *reader, const json_t *places);
const Proof *read_proof(ObjectReader *reader, const json_t *place); /* NULL for null */

/* The names of the kinds and roles in a certificate. NULL for kinds that no proof may hold. */
extern const char *const kind_names[EXPR_FAILED + 1];
extern const char *const role_names[ROLE_SYMBOL + 1];
