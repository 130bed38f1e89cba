test_sources += files('find.c')
