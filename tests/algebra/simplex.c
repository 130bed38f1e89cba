#include "algebra/simplex.h"
#include "support/suite.h"

enum { COLUMNS = 3 };

/* Two equations in three unknowns, and the costs. */
static bool minimise(fmpq *solution, const slong cells[3][COLUMNS + 1], int64_t work)
{
    fmpq_mat_t tableau;
    fmpq_mat_init(tableau, 3, COLUMNS + 1);
    for (slong i = 0; i < 3; i++)
        for (slong j = 0; j <= COLUMNS; j++)
            fmpq_set_si(fmpq_mat_entry(tableau, i, j), cells[i][j], 1);
    bool solved = simplex_minimise(solution, tableau, &(Budget){work, NULL});
    fmpq_mat_clear(tableau);
    return solved;
}

START_TEST(takes_the_cheapest_solution)
{
    /* x = (1, 1, 0) and x = (0, 0, 1/2) both solve it. */
    const slong cost = _i == 0 ? 3 : 5;
    const slong cells[3][COLUMNS + 1] = {{1, 0, 2, 1}, {0, -1, -2, -1}, {1, 1, cost, 0}};
    fmpq solution[COLUMNS] = {{0, 1}, {0, 1}, {0, 1}};
    ck_assert(minimise(solution, cells, 1000));
    ck_assert(fmpq_equal_si(solution, _i) && fmpq_equal_si(solution + 1, _i));
    ck_assert(fmpq_equal(solution + 2, _i == 0 ? &(fmpq){1, 2} : &(fmpq){0, 1}));
    ck_assert(!minimise(solution, cells, 0));
}
END_TEST

START_TEST(needs_a_solution_without_negative_entries)
{
    const slong cells[3][COLUMNS + 1] = {{1, 1, 0, 1}, {0, 1, -1, 2}, {1, 1, 1, 0}};
    fmpq solution[COLUMNS] = {{0, 1}, {0, 1}, {0, 1}};
    ck_assert(!minimise(solution, cells, 1000));
}
END_TEST

TEST_SUITE(simplex)
{
    tcase_add_loop_test(tests, takes_the_cheapest_solution, 0, 2);
    tcase_add_test(tests, needs_a_solution_without_negative_entries);
}
