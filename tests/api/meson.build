test_sources += files('api.c', 'threads.c')
