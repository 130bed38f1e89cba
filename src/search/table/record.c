#include "search/table/record.h"

#include "enclose/enclose.h"
#include "expr/transform.h"
#include "search/short_numbers.h"

#include <math.h>

enum { POINT_PRECISION = 128, SPARE_BITS = 6 };

void record_try(const Record *record, ExprList point)
{
    LOCAL_ARF(lo);
    slong bits = SPARE_BITS - (slong)floor(log2(record->effort->tolerance));
    maximand_lower_bound(lo, record->dag, record->maximand, point, bits, record->effort->deadline);
    if (arf_cmp(lo, record->lo) > 0) {
        arf_set(record->lo, lo);
        *record->at = point;
    }
}

/* A way to round a point. Distances are in unit coordinates. */
typedef struct {
    double reach;  /* how far a coordinate may move; or, if negative, by what share of itself */
    double inward; /* by what share the point first moves towards the centre */
    double aside;  /* and how far off any switch, in an arbitrary direction */
    bool fraction; /* the simplest fraction, rather than the shortest decimal */
} Rounder;

/* The maximand's variables at the point, to POINT_PRECISION bits about the centre. */
static ExprList original_point(const Record *record, const Problem *problem, const Point *point,
                               const Rounder *rounder)
{
    Dag *dag = record->dag;
    size_t n = problem->variables.count;
    Expr *values = DAG_NEW(dag, Expr, n);
    for (size_t i = 0; i < n; i++)
        values[i] = expr_from_double(dag, point->x[i] * (1 - rounder->inward));
    ExprList exact =
        expr_substitute_all(dag, problem->originals, problem->variables, (ExprList){values, n});
    Expr *near = DAG_NEW(dag, Expr, exact.count);
    LOCAL_INTERVAL(range);
    for (size_t i = 0; i < exact.count; i++) {
        Expr center = record->maximand->center.items[i];
        Expr offset = expr_sub(dag, exact.items[i], center);
        if (expr_is_valid(offset) && !expr_is_rational(offset)) {
            enclose_range(&range, dag, problem->laws, offset, POINT_PRECISION);
            offset = expr_from_arf(dag, range.lo);
        }
        Expr aside = expr_from_double(dag, rounder->aside * cos((double)(i * i + 1)));
        near[i] = expr_add(dag, expr_add(dag, center, offset),
                           expr_mul(dag, aside, record->maximand->radii.items[i]));
    }
    return (ExprList){near, exact.count};
}

static Expr round_coordinate(const Record *record, Expr x, size_t i, const Rounder *rounder)
{
    Dag *dag = record->dag;
    Expr scale = rounder->reach > 0 ? record->maximand->radii.items[i]
                                    : expr_sub(dag, x, record->maximand->center.items[i]);
    Expr reach = expr_abs(dag, expr_mul(dag, scale, expr_from_double(dag, rounder->reach)));
    return (rounder->fraction ? simplest_between : shortest_between)(dag, expr_sub(dag, x, reach),
                                                                     expr_add(dag, x, reach));
}

static bool lists_equal(ExprList a, ExprList b)
{
    for (size_t i = 0; i < a.count && a.count == b.count; i++) {
        if (a.items[i] != b.items[i])
            return false;
    }
    return a.count == b.count;
}

/* Near a maximum inside the region half the digits do; on its boundary all are needed. */
void record_try_near(const Record *record, const Problem *problem, const Point *point,
                     const arf_t enough)
{
    double width = 2 * sqrt((double)record->maximand->variables.count);
    double fine = fmax(record->effort->tolerance / 1024 / width, 0x1p-52), finest = 0x1p-50;
    const Rounder rounders[] = {
        {.reach = sqrt(record->effort->tolerance) / 16},
        {.reach = fine},
        {.reach = fine, .inward = width * fine},
        {.reach = -0x1p-40, .fraction = true},
        {.reach = fine / 8, .inward = 2 * width * fine, .aside = fine},
        {.reach = -finest, .inward = width * finest},
        {.reach = -0x1p-60},
        {.reach = 0x1p-26, .fraction = true},
        {.reach = finest / 8, .inward = 2 * width * finest, .aside = finest},
    };
    ExprList last = {0};
    for (size_t r = 0; r < G_N_ELEMENTS(rounders) && (r == 0 || arf_cmp(record->lo, enough) < 0);
         r++) {
        ExprList near = original_point(record, problem, point, &rounders[r]);
        Expr *rounded = DAG_NEW(record->dag, Expr, near.count);
        for (size_t i = 0; i < near.count; i++)
            rounded[i] = round_coordinate(record, near.items[i], i, &rounders[r]);
        ExprList candidate = {rounded, near.count};
        if (!lists_equal(candidate, last))
            record_try(record, candidate);
        last = candidate;
    }
}
