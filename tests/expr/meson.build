test_sources += files('print.c')
