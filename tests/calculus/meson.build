test_sources += files('derivative.c', 'expectation.c', 'values.c')
