test_sources += files('replay.c', 'stored.c')
