test_sources += files('extremum.c', 'maximum.c')
