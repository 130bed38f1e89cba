engine_sources += files('ascent.c', 'dense.c', 'vector.c')
