/* Vectors and matrices of balls that start at zero and clear themselves after their block. */
#pragma once
#include "base/flint.h"

typedef struct {
    arb_ptr items;
    size_t count;
} BallVector;

static inline BallVector ball_vector_new(size_t count)
{
    return (BallVector){_arb_vec_init((slong)count + 1), count + 1};
}

static inline void ball_vector_clear(BallVector *vector)
{
    _arb_vec_clear(vector->items, (slong)vector->count);
}

static inline void local_matrix_clear(arb_mat_t *matrix) { arb_mat_clear(*matrix); }
static inline void local_mag_clear(mag_t *x) { mag_clear(*x); }

#define LOCAL_MAG(name) LOCAL_OF(mag, name)
#define LOCAL_VECTOR(name, count)                                                                  \
    __attribute__((cleanup(ball_vector_clear))) BallVector name##_store = ball_vector_new(count);  \
    arb_ptr name = name##_store.items
#define LOCAL_MATRIX(name, rows, columns)                                                          \
    __attribute__((cleanup(local_matrix_clear))) arb_mat_t name;                                   \
    arb_mat_init(name, (slong)(rows), (slong)(columns))

static inline arb_ptr matrix_at(const arb_mat_t matrix, size_t row, size_t column)
{
    return arb_mat_entry(matrix, (slong)row, (slong)column);
}
