test_sources += files('distribution.c', 'gaussian.c')
