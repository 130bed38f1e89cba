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
    Interval *copy = dag_adopt(dag, DAG_NEW(dag, Interval, 1), (GDestroyNotify)interval_clear);
    interval_init(copy);
    interval_set(copy, best);
    conclusion->best = copy;
}
