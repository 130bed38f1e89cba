test_sources += files('normal.c', 'simplex.c')
