test_sources += files('result.c')
