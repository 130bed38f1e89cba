engine_sources += files('extremum.c')
