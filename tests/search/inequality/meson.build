test_sources += files('bound_test.c', 'find_test.c')
