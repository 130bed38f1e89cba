#include "search/table/crew.h"

#include "search/table/lanes.h"

enum {
    COST_PER_THREAD = 1000000, /* about a third of a millisecond */
    ARB_SLOWDOWN = 100,
    SCRATCH_BYTES_LIMIT = 96 << 20, /* of all threads together */
    SCRATCH_BYTES_PER_TERM = 128,
};

static Bounder *bounder_for(Crew *crew, size_t thread)
{
    while (crew->bounders->len <= thread)
        g_ptr_array_add(crew->bounders,
                        crew->back_end.create(crew->dag, crew->plan, &crew->accuracy));
    return crew->bounders->pdata[thread];
}

Crew *crew_new(Dag *dag, const Plan *plan, Accuracy accuracy, Arithmetic arithmetic)
{
    Isa isa = arithmetic_isa(arithmetic);
    bool in_doubles = accuracy.precision == PRECISION_OF_DOUBLES && arithmetic != ARITHMETIC_ARB &&
                      isa_rounds_outward(isa);
    Crew *crew = g_new(Crew, 1);
    *crew = (Crew){dag,         plan,
                   accuracy,    in_doubles ? KERNEL_FOR(back_end_lanes, isa)() : back_end_arb,
                   !in_doubles, g_ptr_array_new()};
    return crew;
}

void crew_free(Crew *crew)
{
    for (guint i = 0; i < crew->bounders->len; i++)
        crew->back_end.destroy(crew->bounders->pdata[i]);
    g_ptr_array_unref(crew->bounders);
    g_free(crew);
}

uint64_t crew_box_cost(const Crew *crew)
{
    return crew->plan->cost *
           (crew->on_arb ? ARB_SLOWDOWN * (uint64_t)(1 + crew->accuracy.precision / 512) : 1);
}

void crew_bound(Crew *crew, BoxBound *bounds, const Box *boxes, size_t count, const arf_t threshold)
{
    size_t lanes = crew->back_end.lanes;
    for (size_t i = 0; i < count; i += lanes)
        crew->back_end.run(bounder_for(crew, 0), bounds + i, boxes + i, MIN(lanes, count - i),
                           threshold);
}

typedef struct {
    Work *work;
    void *context;
    size_t count;
    atomic_size_t *next;
    Bounder *bounder;
    GThread *thread;
} Worker;

static void take_tasks(const Worker *worker)
{
    for (size_t task; (task = atomic_fetch_add(worker->next, 1)) < worker->count;)
        worker->work(worker->context, task, worker->bounder);
}

static gpointer run_helper(gpointer worker)
{
    take_tasks(worker);
    flint_cleanup();
    return NULL;
}

/* Arb keeps every intermediate result of a box. */
static size_t affordable_threads(const Crew *crew)
{
    uint64_t bytes = crew->plan->term_count * SCRATCH_BYTES_PER_TERM;
    if (crew->on_arb)
        bytes += crew->plan->cost * (sizeof(arf_struct) + (size_t)crew->accuracy.precision / 8);
    return SCRATCH_BYTES_LIMIT / bytes;
}

void crew_share(Crew *crew, Work *work, void *context, size_t count, uint64_t cost,
                unsigned threads)
{
    size_t size = MIN(MIN(threads, count), MIN(cost / COST_PER_THREAD, affordable_threads(crew)));
    size = MAX(size, 1);
    atomic_size_t next = 0;
    g_autofree Worker *workers = g_new(Worker, size);
    for (size_t i = 0; i < size; i++)
        workers[i] = (Worker){work, context, count, &next, bounder_for(crew, i), NULL};
    for (size_t i = 1; i < size; i++)
        workers[i].thread = g_thread_try_new("search", run_helper, &workers[i], NULL);
    take_tasks(&workers[0]);
    for (size_t i = 1; i < size; i++) {
        if (workers[i].thread)
            g_thread_join(workers[i].thread);
    }
}
