/* How rules write down what they have shown. */
#include "proof/ledger.h"

#include <string.h>

/* A copy of the array with one more item at its end. */
static void *appended(Dag *dag, const void *items, size_t count, const void *item, size_t size)
{
    char *longer = dag_alloc(dag, (count + 1) * size);
    if (count)
        memcpy(longer, items, count * size);
    memcpy(longer + count * size, item, size);
    return longer;
}

Interval *dag_intervals(Dag *dag, size_t count)
{
    Interval *intervals = DAG_NEW(dag, Interval, count);
    for (size_t i = 0; i < count; i++)
        interval_init(dag_adopt(dag, &intervals[i], (GDestroyNotify)interval_clear));
    return intervals;
}

void conclusion_add_step(Conclusion *conclusion, Dag *dag, const char *step)
{
    conclusion->steps =
        appended(dag, conclusion->steps, conclusion->step_count++, &step, sizeof step);
}

void conclusion_add_constant(Conclusion *conclusion, Dag *dag, const char *name, Expr value)
{
    conclusion->constants = appended(dag, conclusion->constants, conclusion->constant_count++,
                                     &(Constant){name, value}, sizeof(Constant));
}

void conclusion_set_best(Conclusion *conclusion, Dag *dag, const Interval *best)
{
    Interval *copy = dag_intervals(dag, 1);
    interval_set(copy, best);
    conclusion->best = copy;
}
