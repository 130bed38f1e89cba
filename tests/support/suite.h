/* Registers each file's tests with the one test program. CK_RUN_SUITE=NAME runs a single suite. */
#pragma once
#include <check.h>

/* Returns the test case of a new suite, for `tcase_add_test`. */
TCase *suite_register(const char *name);

/* Destroys `object` when the running test ends. */
void suite_free_later(void *object, void (*destroy)(void *));

/* TEST_SUITE(name) { tcase_add_test(tests, ...); } */
#define TEST_SUITE(name)                                                                           \
    static void add_tests(TCase *tests);                                                           \
    __attribute__((constructor)) static void register_tests(void)                                  \
    {                                                                                              \
        add_tests(suite_register(#name));                                                          \
    }                                                                                              \
    static void add_tests(TCase *tests)
