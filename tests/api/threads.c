#include "support/suite.h"

#include <glib.h>
#include <pthread.h>
#include <verify/verify.h>

typedef struct {
    const char *threads;
    char *report;
} Job;

static void *run_job(void *context)
{
    Job *job = context;
    Verify *verify = verify_new();
    if (verify_set(verify, "threads", job->threads) && verify_set(verify, "time", "500") &&
        verify_set(verify, "radius", "2") &&
        verify_load_file(verify, SOURCE_ROOT "/cases/rnn.case") &&
        verify_run(verify) != VERIFY_BAD_INPUT)
        job->report = g_strdup(verify_render(verify, "json"));
    verify_free(verify);
    verify_thread_cleanup();
    return NULL;
}

START_TEST(handles_on_separate_threads_agree)
{
    Job jobs[] = {{"1", NULL}, {"2", NULL}, {"5", NULL}};
    pthread_t threads[G_N_ELEMENTS(jobs)];
    for (size_t i = 0; i < G_N_ELEMENTS(jobs); i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, run_job, &jobs[i]), 0);
    for (size_t i = 0; i < G_N_ELEMENTS(jobs); i++) {
        pthread_join(threads[i], NULL);
        suite_free_later(jobs[i].report, g_free);
        ck_assert_ptr_nonnull(jobs[i].report);
        ck_assert(g_strcmp0(jobs[i].report, jobs[0].report) == 0);
    }
}
END_TEST

TEST_SUITE(threads) { tcase_add_test(tests, handles_on_separate_threads_agree); }
