test_sources += files('steps.c')
