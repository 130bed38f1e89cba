test_sources += files('decimal.c')
