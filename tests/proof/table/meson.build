test_sources += files('bounder.c', 'reduction.c')
