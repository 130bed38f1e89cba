engine_sources += files('existence.c', 'find.c', 'kink.c', 'places.c')
