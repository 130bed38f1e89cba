test_sources += files('replay.c')
