test_sources += files('growth.c', 'implication.c')
