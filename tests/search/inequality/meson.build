test_sources += files('bound.c', 'find.c')
