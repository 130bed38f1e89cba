engine_sources += files('find.c', 'implication.c')
