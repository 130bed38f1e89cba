trusted_sources += files('near.c', 'pairs.c', 'powers.c')
