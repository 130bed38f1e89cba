test_sources += files('step_test.c')
