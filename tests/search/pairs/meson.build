test_sources += files('extremum.c')
