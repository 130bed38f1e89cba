#include "base/flint.h"
#include "support/suite.h"

#include <stdio.h>

static SRunner *runner;
static GHookList teardowns;

void suite_free_later(void *object, void (*destroy)(void *))
{
    GHook *hook = g_hook_alloc(&teardowns);
    hook->data = object;
    hook->destroy = destroy;
    g_hook_prepend(&teardowns, hook);
}

static void set_up(void) { g_hook_list_init(&teardowns, sizeof(GHook)); }

static void tear_down(void)
{
    g_hook_list_clear(&teardowns);
    flint_cleanup();
}

TCase *suite_register(const char *name)
{
    Suite *suite = suite_create(name);
    TCase *tests = tcase_create(name);
    tcase_set_timeout(tests, 600); /* catches a hang; no test is timed */
    tcase_add_checked_fixture(tests, set_up, tear_down);
    suite_add_tcase(suite, tests);
    if (!runner)
        runner = srunner_create(NULL);
    srunner_add_suite(runner, suite);
    return tests;
}

int main(void)
{
    srunner_run_all(runner, CK_ENV);
    int run = srunner_ntests_run(runner);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    printf("%d passed, %d failed\n", run - failed, failed);
    return failed > 0 || run == 0;
}
