test_sources += files('program.c')
