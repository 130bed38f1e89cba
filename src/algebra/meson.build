trusted_sources += files('atoms.c', 'fractions.c', 'normal.c', 'simplex.c', 'zero.c')
