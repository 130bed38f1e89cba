test_sources += files('step.c')
