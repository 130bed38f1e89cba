test_sources += files('construction.c', 'print.c')
