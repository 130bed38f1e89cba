trusted_sources += files('atoms.c', 'fractions.c', 'normal.c', 'zero.c')
