#include "search/inequality/points.h"

#include "expr/transform.h"
#include "search/numeric/vector.h"

#include <math.h>

enum { LANDMARK_LIMIT = 6 };

/* The finaliser of SplitMix64. */
double probe_noise(uint64_t index, uint64_t stream)
{
    uint64_t z = (index + 1) * UINT64_C(0x9e3779b97f4a7c15) + stream * UINT64_C(0xd1b54a32d192ed03);
    z = (z ^ z >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    z = (z ^ z >> 27) * UINT64_C(0x94d049bb133111eb);
    return ldexp((double)((z ^ z >> 31) >> 11), -53);
}

void probe_sample(const Probe *probe, double *point, size_t index)
{
    static const double sizes[] = {1, 2, 0.5, 4, 0.1, 1.5, 12, 3, 0.005, 100, 1, 1e5};
    for (size_t i = 0; i < probe->variables.count; i++) {
        double lo = probe->lo[i], hi = probe->hi[i], u = probe_noise(index, 2 * i);
        bool is_mixed = index % 3 == 2;
        size_t choice = is_mixed ? (size_t)(probe_noise(index, 2 * i + 1) * 64) : index;
        double size = fmin(sizes[choice % G_N_ELEMENTS(sizes)], probe->reach);
        if (index == 0)
            point[i] = lo < 0 && hi > 0 ? 0 : fabs(lo) < fabs(hi) ? lo : hi;
        else if (isfinite(lo) && isfinite(hi))
            point[i] = lo + (hi - lo) * (is_mixed ? CLAMP(2 * u - 0.5, 0, 1) : u);
        else if (isfinite(lo) || isfinite(hi))
            point[i] = isfinite(lo) ? lo + u * size * fmax(1, lo) : hi - u * size * fmax(1, -hi);
        else
            point[i] = (2 * u - 1) * size;
    }
}

ExprList landmarks_of(Dag *dag, Expr e, Expr variable)
{
    g_autoptr(GPtrArray) nodes = expr_nodes((ExprList){&e, 1}, NULL);
    g_autoptr(GPtrArray) zeros = g_ptr_array_new();
    array_push(zeros, expr_integer(dag, 0));
    LOCAL_FMPQ(slope);
    for (guint i = 0; i < nodes->len && zeros->len < LANDMARK_LIMIT; i++) {
        Expr zero = affine_offset(slope, dag, variable, nodes->pdata[i]);
        if (zero)
            array_push_new(zeros, zero);
    }
    return expr_list_of(dag, zeros);
}

static void add_point(GArray *grid, const Probe *probe, double x)
{
    if (probe->lo[0] <= x && x <= probe->hi[0] && isfinite(x) &&
        fabs(x - CLAMP(0, probe->lo[0], probe->hi[0])) <= probe->reach)
        g_array_append_val(grid, x);
}

/* Dense at distances from 1/16 to 16, and ever sparser beyond. */
static void add_around(GArray *grid, const Probe *probe, double centre, int density, int reach)
{
    add_point(grid, probe, centre);
    for (double octaves = 0; octaves <= reach;
         octaves += fmin(fmax(4, octaves) / density, density > 8 ? 1.5 : reach)) {
        for (int corner = 0; corner < (octaves > 0 ? 4 : 2); corner++) {
            double distance = exp2(corner < 2 ? octaves : -octaves) * 1.03125;
            if (corner < 2 || octaves <= 48)
                add_point(grid, probe, corner % 2 ? centre - distance : centre + distance);
        }
    }
}

GArray *probe_grid(const Probe *probe, int density)
{
    GArray *grid = g_array_new(FALSE, FALSE, sizeof(double));
    ExprList landmarks = landmarks_of(probe->scope.dag, probe->e, probe->variables.items[0]);
    for (size_t i = 0; i < landmarks.count; i++)
        add_around(grid, probe, approximate(&probe->scope, landmarks.items[i]),
                   i ? (density + 1) / 2 : density, i ? 32 : 50 * MIN(density, 5));
    double lo = probe->lo[0], hi = probe->hi[0];
    for (int i = 0; i <= 3 * density; i++) {
        double share = (double)i / (3 * density), far = exp2(6 * share) - 1;
        bool is_bounded = isfinite(lo) && isfinite(hi);
        add_point(grid, probe, is_bounded ? fmin(lo + (hi - lo) * share, hi) : lo + far * lo);
        add_point(grid, probe, is_bounded ? (double)NAN : hi + far * hi);
    }
    double *x = (double *)(void *)grid->data;
    vector_sort(x, grid->len);
    guint kept = 0;
    for (guint i = 0; i < grid->len; i++) {
        if (kept == 0 || x[i] != x[kept - 1])
            x[kept++] = x[i];
    }
    return g_array_set_size(grid, kept);
}
