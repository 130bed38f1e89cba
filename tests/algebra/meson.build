test_sources += files('normal.c')
