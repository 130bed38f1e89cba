engine_sources += files('find.c')
