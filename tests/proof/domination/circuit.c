#include "proof/domination/circuit.h"
#include "support/suite.h"

static void set_random(fmpq_mat_t matrix, GRand *random, int size)
{
    for (slong i = 0; i < fmpq_mat_nrows(matrix); i++)
        for (slong j = 0; j < fmpq_mat_ncols(matrix); j++)
            fmpq_set_si(fmpq_mat_entry(matrix, i, j), g_rand_int_range(random, -size, size + 1),
                        (ulong)g_rand_int_range(random, 1, 4));
}

/* Whether each z_k^2 <= square |rows^T z|^2, for z = (rows x) times random weights >= 0. */
static bool bounds_a_sample(const fmpq_t square, const fmpq_mat_t rows, GRand *random)
{
    slong height = fmpq_mat_nrows(rows), width = fmpq_mat_ncols(rows);
    fmpq_mat_t x, z, across, total;
    fmpq_mat_init(x, width, 1);
    fmpq_mat_init(z, height, 1);
    fmpq_mat_init(across, 1, height);
    fmpq_mat_init(total, 1, width);
    set_random(x, random, 9);
    fmpq_mat_mul(z, rows, x);
    for (slong k = 0; k < height; k++) {
        slong weight = g_rand_int_range(random, 0, (gint32)height) < width
                           ? g_rand_int_range(random, 1, 30)
                           : 0;
        fmpq_mul_si(fmpq_mat_entry(across, 0, k), fmpq_mat_entry(z, k, 0), weight);
    }
    fmpq_mat_mul(total, across, rows);
    LOCAL_FMPQ(bound);
    LOCAL_FMPQ(entry);
    _fmpq_vec_dot(bound, fmpq_mat_entry(total, 0, 0), fmpq_mat_entry(total, 0, 0), width);
    fmpq_mul(bound, bound, square);
    bool holds = true;
    for (slong k = 0; k < height; k++) {
        fmpq_pow_si(entry, fmpq_mat_entry(across, 0, k), 2);
        holds = holds && fmpq_cmp(entry, bound) <= 0;
    }
    fmpq_mat_clear(x);
    fmpq_mat_clear(z);
    fmpq_mat_clear(across);
    fmpq_mat_clear(total);
    return holds;
}

/* The last is too large to enumerate. */
static const slong shapes[][2] = {{1, 1}, {4, 1}, {2, 2}, {5, 2}, {2, 4}, {6, 3}, {7, 4}, {60, 6}};

START_TEST(the_bound_holds_for_conforming_signs)
{
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)_i);
    fmpq_mat_t rows;
    fmpq_mat_init(rows, shapes[_i][0], shapes[_i][1]);
    LOCAL_FMPQ(square);
    for (int trial = 0; trial < 400; trial++) {
        if (trial % 40 == 0) {
            set_random(rows, random, 1 + trial / 160); /* small entries make dependent rows */
            circuit_bound(square, rows);
        }
        ck_assert(bounds_a_sample(square, rows, random));
    }
    fmpq_mat_clear(rows);
}
END_TEST

/* The rows (1, 0) and (-1, 1/10) nearly cancel: z = (101/100, 1) sums to a length of sqrt(101)/100.
 */
START_TEST(the_bound_of_a_small_matrix_is_attained)
{
    fmpq_mat_t rows;
    fmpq_mat_init(rows, 2, 2);
    fmpq_one(fmpq_mat_entry(rows, 0, 0));
    fmpq_set_si(fmpq_mat_entry(rows, 1, 0), -1, 1);
    fmpq_set_si(fmpq_mat_entry(rows, 1, 1), 1, 10);
    LOCAL_FMPQ(square);
    circuit_bound(square, rows);
    ck_assert(fmpq_equal_si(square, 101));
    fmpq_mat_clear(rows);
}
END_TEST

TEST_SUITE(circuit)
{
    tcase_add_loop_test(tests, the_bound_holds_for_conforming_signs, 0, G_N_ELEMENTS(shapes));
    tcase_add_test(tests, the_bound_of_a_small_matrix_is_attained);
}
