test_sources += files('data.c', 'errors.c', 'expressions.c', 'notation.c', 'statements.c')
