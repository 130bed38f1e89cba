test_sources += files('counterexample.c', 'find.c')
