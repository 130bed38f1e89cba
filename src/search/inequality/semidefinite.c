/* A barrier method: maximise t / mu + log det(base + sum of y_k B_k - t I), for falling mu. */
#include "search/inequality/semidefinite.h"

#include "search/numeric/dense.h"
#include "search/numeric/vector.h"

#include <math.h>
#include <string.h>

enum { NEWTON_STEP_LIMIT = 150, FLOPS_PER_WORK = 1000 };

typedef struct {
    size_t order, count; /* of unknowns: the last is t */
    const GArray **directions;
    double *slack, *inverse, *hessian, *step;
} Barrier;

static const SparseEntry *entry_at(const GArray *direction, guint i)
{
    return &g_array_index(direction, SparseEntry, i);
}

/* Halved on the diagonal, where an entry is its own mirror image. */
static double weight_of(const SparseEntry *entry)
{
    return entry->row == entry->column ? entry->value / 2 : entry->value;
}

static bool invert_slack(Barrier *barrier, const double *base, const double *y)
{
    size_t n = barrier->order;
    vector_copy(barrier->slack, base, n * n);
    for (size_t k = 0; k < barrier->count; k++) {
        for (guint i = 0; i < barrier->directions[k]->len; i++) {
            const SparseEntry *entry = entry_at(barrier->directions[k], i);
            barrier->slack[entry->row * n + entry->column] += y[k] * weight_of(entry);
            barrier->slack[entry->column * n + entry->row] += y[k] * weight_of(entry);
        }
    }
    if (!cholesky_factor(barrier->slack, n))
        return false;
    memset(barrier->inverse, 0, n * n * sizeof(double));
    for (size_t i = 0; i < n; i++) {
        barrier->inverse[i * n + i] = 1;
        cholesky_solve(barrier->slack, barrier->inverse + i * n, n);
    }
    return true;
}

/* trace(W A W B), for the inverse W of the slack. */
static double curvature(const Barrier *barrier, const GArray *a, const GArray *b)
{
    size_t n = barrier->order;
    double sum = 0;
    for (guint i = 0; i < a->len; i++) {
        const SparseEntry *p = entry_at(a, i);
        const double *row = barrier->inverse + p->row * n;
        const double *column = barrier->inverse + p->column * n;
        for (guint j = 0; j < b->len; j++) {
            const SparseEntry *q = entry_at(b, j);
            sum += 2 * weight_of(p) * weight_of(q) *
                   (row[q->row] * column[q->column] + row[q->column] * column[q->row]);
        }
    }
    return sum;
}

/* Sets the Newton step, and returns its length in the barrier's own norm; NAN on failure. */
static double newton_step(Barrier *barrier, double mu)
{
    size_t m = barrier->count;
    g_autofree double *gradient = g_new0(double, m);
    gradient[m - 1] = 1 / mu;
    for (size_t k = 0; k < m; k++) {
        for (guint i = 0; i < barrier->directions[k]->len; i++) {
            const SparseEntry *p = entry_at(barrier->directions[k], i);
            gradient[k] += 2 * weight_of(p) * barrier->inverse[p->row * barrier->order + p->column];
        }
        for (size_t j = 0; j <= k; j++)
            barrier->hessian[k * m + j] =
                curvature(barrier, barrier->directions[k], barrier->directions[j]);
        barrier->hessian[k * m + k] *= 1 + 1e-14;
    }
    if (!cholesky_factor(barrier->hessian, m))
        return (double)NAN;
    vector_copy(barrier->step, gradient, m);
    cholesky_solve(barrier->hessian, barrier->step, m);
    return sqrt(vector_dot(gradient, barrier->step, m));
}

/* On the central path the best t is within order * mu of the present one. */
static void follow_path(Barrier *barrier, double *y, const double *base, Budget *budget)
{
    size_t m = barrier->count, n = barrier->order;
    int64_t work = 1 + (int64_t)(m * m * (m / 3 + 20) + 2 * n * n * n) / FLOPS_PER_WORK;
    double mu = 1;
    for (int round = 0; round < NEWTON_STEP_LIMIT && mu > 1e-13; round++) {
        if (!budget_spend(budget, work) || !invert_slack(barrier, base, y))
            return;
        double length = newton_step(barrier, mu), gap = (double)n * mu;
        if (isnan(length))
            return;
        for (size_t k = 0; k < m; k++)
            y[k] += barrier->step[k] / (1 + length);
        if (length < 0.5 && (y[m - 1] > gap / 4 || y[m - 1] < -2 * gap))
            return;
        mu *= length < 0.5 ? 0.2 : 1;
    }
}

double raise_least_eigenvalue(double *y, const double *base, size_t order,
                              const GPtrArray *directions, Budget *budget)
{
    size_t count = directions->len + 1;
    g_autoptr(GArray) identity = g_array_new(FALSE, FALSE, sizeof(SparseEntry));
    for (size_t i = 0; i < order; i++)
        g_array_append_val(identity, ((SparseEntry){i, i, -1}));
    g_autofree const GArray **all = g_new(const GArray *, count);
    for (size_t k = 0; k < count; k++)
        all[k] = k < directions->len ? directions->pdata[k] : identity;
    g_autofree double *space = g_new0(double, 2 * order * order + count * (count + 2));
    double *hessian = space + 2 * order * order, *step = hessian + count * count;
    double *unknowns = step + count;
    unknowns[count - 1] = -(double)order - 1;
    follow_path(&(Barrier){order, count, all, space, space + order * order, hessian, step},
                unknowns, base, budget);
    vector_copy(y, unknowns, directions->len);
    return unknowns[count - 1];
}
