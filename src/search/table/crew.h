/* The bounders that work on one plan: one for each thread, all at one precision. */
#pragma once
#include "proof/table/bounder.h"
#include "search/effort.h"

enum { PRECISION_OF_DOUBLES = 64 }; /* the precision at which their results are replayed */

typedef struct {
    Dag *dag;
    const Plan *plan;
    Accuracy accuracy;
    BackEnd back_end;
    bool on_arb;
    GPtrArray *bounders;
} Crew;

/* PRECISION_OF_DOUBLES chooses SIMD doubles, if `arithmetic` allows them and they round as they
 * should; any other, Arb. */
Crew *crew_new(Dag *dag, const Plan *plan, Accuracy accuracy, Arithmetic arithmetic);
void crew_free(Crew *crew);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Crew, crew_free)

/* Of one box, in operations on doubles. */
uint64_t crew_box_cost(const Crew *crew);

/* Bounds any number of boxes on the calling thread. */
void crew_bound(Crew *crew, BoxBound *bounds, const Box *boxes, size_t count,
                const arf_t threshold);

/* Calls `work` for each task from 0 to count - 1, in any order, on at most `threads` threads: as
 * many as `cost`, that of all the tasks, warrants. The DAG must not be touched meanwhile. */
typedef void Work(void *context, size_t task, Bounder *bounder);
void crew_share(Crew *crew, Work *work, void *context, size_t count, uint64_t cost,
                unsigned threads);
