#include "calculus/seam.h"

Smoothness smoothness_plain(Dag *dag, Expr value)
{
    return (Smoothness){.value = value, .holder = expr_integer(dag, 1), .smooth = true};
}

const Seam *smoothness_seam(Smoothness a, Expr value)
{
    for (size_t i = 0; i < a.seam_count; i++) {
        if (a.seams[i].value == value)
            return a.seams + i;
    }
    return NULL;
}

/* In time linear in the seams. */
Smoothness smoothness_join_all(Dag *dag, const Smoothness *parts, size_t count)
{
    Smoothness result = parts[0];
    size_t total = result.seam_count;
    for (size_t i = 1; i < count; i++) {
        result.holder = rational_min(result.holder, parts[i].holder);
        result.smooth = result.smooth && parts[i].smooth;
        total += parts[i].seam_count;
    }
    if (total == result.seam_count)
        return result;
    Seam *seams = DAG_NEW(dag, Seam, total);
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    result.seams = seams;
    result.seam_count = 0;
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < parts[i].seam_count; j++) {
            const Seam *seam = parts[i].seams + j;
            Seam *place = g_hash_table_lookup(places, seam->value);
            if (!place)
                g_hash_table_insert(places, (gpointer)seam->value,
                                    place = seams + result.seam_count++);
            *place = (Seam){seam->value, place->unbounded || seam->unbounded};
        }
    }
    return result;
}

Smoothness smoothness_join(Dag *dag, Smoothness a, Smoothness b)
{
    return smoothness_join_all(dag, (Smoothness[]){a, b}, 2);
}

Seam seam_at_zeros(Dag *dag, Expr e, bool unbounded)
{
    e = without_abs(dag, e);
    Expr root = e->kind == EXPR_SUM && e->signs == SIGNS_NONNEGATIVE ? expr_sqrt(dag, e) : e;
    return (Seam){root->kind == EXPR_NORM ? root : e, unbounded};
}

Smoothness smoothness_with_seam(Dag *dag, Smoothness a, Seam seam)
{
    return smoothness_join(dag, a, (Smoothness){a.value, a.holder, &seam, 1, false});
}

Smoothness smoothness_unknown(Dag *dag, Smoothness a, bool unbounded)
{
    return smoothness_with_seam(dag, a, (Seam){expr_integer(dag, 0), unbounded});
}

Smoothness smoothness_without_seam(Dag *dag, Smoothness a, Expr value)
{
    Seam *seams = DAG_NEW(dag, Seam, a.seam_count);
    size_t count = 0;
    for (size_t i = 0; i < a.seam_count; i++) {
        if (a.seams[i].value != value)
            seams[count++] = a.seams[i];
    }
    a.seams = seams;
    a.seam_count = count;
    return a;
}

Smoothness smoothness_with_all_seams(Dag *dag, Smoothness a, bool unbounded)
{
    Seam *seams = DAG_NEW(dag, Seam, a.seam_count);
    for (size_t i = 0; i < a.seam_count; i++)
        seams[i] = (Seam){a.seams[i].value, unbounded};
    a.seams = seams;
    return a;
}
