test_sources += files('data.c', 'errors.c', 'expressions.c', 'statements.c', 'support.c')
