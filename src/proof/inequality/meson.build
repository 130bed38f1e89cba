trusted_sources += files('rules.c')
