test_sources += files('limits.c', 'means.c', 'pointwise.c')
