test_sources += files('find.c', 'slopes.c')
