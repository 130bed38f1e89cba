test_sources += files('ascent.c', 'dense.c')
