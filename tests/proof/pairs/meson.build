test_sources += files('powers.c')
